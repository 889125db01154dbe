//! A Storyloom generator: each word is drawn from those that followed the last few in the corpus.

use std::{collections::HashMap, fs, path::Path};

use serde::Deserialize;
use storyloom_sdk::{corpus::Split, *};

/// The model's one file, with a story on each line.
const FILE: &str = "stories.txt";
/// The word that stands between two stories.
const EDGE: &str = "";
const MAX_WORDS: usize = 80;

struct Model {
    words: Vec<String>,
    /// For each word, the places in `words` that follow it.
    after: HashMap<String, Vec<usize>>,
}

/// The options of `continue`, as `describe` declares them.
#[derive(Deserialize)]
struct Settings {
    memory: usize,
}

export!(Model);

impl Generator for Model {
    fn describe() -> Declaration {
        Declaration {
            name: "@NAME@".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: env!("CARGO_PKG_DESCRIPTION").into(),
            requests: vec![RequestKind::Train, RequestKind::Continue],
            options: vec![OptionSpec {
                name: "memory".into(),
                accepts: OptionType::Integer { min: 1, max: 50 },
                default: Some(OptionValue::Integer(3)),
                help: "How many of the last words to go by".into(),
                requests: vec![RequestKind::Continue],
            }],
            concurrent: true,
            ..Declaration::default()
        }
    }

    /// For training there is no model yet.
    fn create(setup: Setup, _host: &dyn Host) -> Result<Self> {
        let stories = setup.model.map(|model| fs::read_to_string(model.join(FILE))).transpose();
        let stories = stories.map_err(|cause| Failure::error(format!("{FILE}: {cause}")))?;
        Ok(Self::new(&stories.unwrap_or_default()))
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        match call.request {
            Request::Train { out, .. } => train(&out, host),
            Request::Continue { after, count, .. } => {
                let Settings { memory } = call.options.parse()?;
                let (mut random, mut said) = (Random(call.seed), Vec::new());
                for _ in 0..count {
                    host.go_on()?;
                    let sentence = self.sentence(&after, memory, &mut random);
                    if !said.contains(&sentence.text) {
                        said.push(sentence.text.clone());
                        host.answer(Answer::Continuation(sentence));
                    }
                }
                Ok(())
            }
            _ => Err(Failure::error("this request is not declared")),
        }
    }
}

fn train(out: &Path, host: &dyn Host) -> Result<()> {
    let mut stories = String::new();
    for story in corpus::stories(host, Split::Train) {
        host.go_on()?;
        stories += &story?.paragraphs.concat().join(" ").replace('\n', " ");
        stories.push('\n');
    }
    fs::write(out.join(FILE), stories).map_err(Failure::error)
}

impl Model {
    fn new(stories: &str) -> Self {
        let words = stories.lines().flat_map(|story| story.split_whitespace().chain([EDGE]));
        let words = Vec::from_iter([EDGE].into_iter().chain(words).map(String::from));
        let mut after = HashMap::<_, Vec<_>>::new();
        for at in 1..words.len() {
            after.entry(words[at - 1].clone()).or_default().push(at);
        }
        Self { words, after }
    }

    fn sentence(&self, after: &str, memory: usize, random: &mut Random) -> Continuation {
        let mut story = Vec::from_iter([EDGE].into_iter().chain(after.split_whitespace()));
        let (start, mut ends_story) = (story.len(), true);
        while let Some(at) = self.draw(&story, memory, random) {
            let word = self.words[at].as_str();
            ends_story = word == EDGE || self.words[at + 1] == EDGE;
            story.extend(Some(word).filter(|&word| word != EDGE));
            let ends = word.trim_end_matches(['"', '\'', '”', '’']).ends_with(['.', '!', '?']);
            if ends || ends_story || story.len() - start == MAX_WORDS {
                break;
            }
        }
        let text = story[start..].join(" ");
        let (spacing, source) = (None, None);
        Continuation { text, score: 0.0, ends_story, stands_alone: false, spacing, source }
    }

    /// One of the places in the corpus that follow most of the story's last words.
    fn draw(&self, story: &[&str], memory: usize, random: &mut Random) -> Option<usize> {
        let places = self.after.get(*story.last()?).or(self.after.get(EDGE))?;
        let shared = |at: usize| {
            let pairs = self.words[..at].iter().rev().zip(story.iter().rev());
            pairs.take(memory).take_while(|(known, word)| known == word).count()
        };
        let most = places.iter().map(|&at| shared(at)).max()?;
        let best = Vec::from_iter(places.iter().filter(|&&at| shared(at) == most));
        Some(*best[random.below(best.len())])
    }
}

/// SplitMix64. Every choice comes from the call's seed, so that a result can be repeated.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) % bound as u64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_memory_keeps_two_stories_apart() {
        let model = Model::new("The fox ran home.\nThe hare ran away.");
        let endings = |memory| {
            let ending = |seed| model.sentence("The fox", memory, &mut Random(seed)).text;
            std::collections::BTreeSet::from_iter((0..20).map(ending))
        };
        assert_eq!(Vec::from_iter(endings(1)), ["ran away.", "ran home."]);
        assert_eq!(Vec::from_iter(endings(2)), ["ran home."]);
    }
}
