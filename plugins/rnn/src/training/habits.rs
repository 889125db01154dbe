//! Learns how a corpus writes names and speech, a story at a time and in bounded memory.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use storyloom_text::{
    is_word,
    names::{Gender, Learner, Lexicon},
    tokens,
};

use crate::text::{Quotes, Usage, is_capitalised};

/// How many different words a [`Votes`] counts, and how long each may be in bytes.
const MOST_WORDS: usize = 100_000;
const LONGEST: usize = 32;
/// `said the door` outweighs this many other uses of `the door`.
const SPEECH: i64 = 60;
/// How many names of each gender are kept for new characters, and how few will do.
const PEOPLE: usize = 40;
const ENOUGH_PEOPLE: usize = 8;

#[derive(Default)]
pub struct Habits {
    names: Learner,
    /// For a capital on a word before a name, and against.
    titles: Votes,
    /// For a noun as a speaker, and against.
    roles: Votes,
    /// How many stories' first speech is in each pair of marks.
    quotes: BTreeMap<Quotes, u64>,
}

#[derive(Default)]
struct Votes(FxHashMap<String, i64>);

impl Habits {
    pub fn read(&mut self, story: &[Vec<String>]) {
        let sentences = story.iter().flatten().map(String::as_str);
        self.names.read(sentences.clone());
        // Inside a sentence, `'` is mostly an apostrophe.
        let opening = |sentence: &str| {
            let mut marks = sentence.char_indices().filter(|&(at, it)| at == 0 || it != '\'');
            marks.find_map(|(_, mark)| Quotes::opened_by(mark))
        };
        if let Some(quotes) = sentences.clone().find_map(opening) {
            *self.quotes.entry(quotes).or_default() += 1;
        }
        for sentence in sentences {
            let tokens: Vec<_> = tokens(sentence).collect();
            for start in 0..tokens.len() {
                match tokens[start..] {
                    // Only after another word does a capital show anything.
                    [word, title, name, ..]
                        if is_capitalised(name) && is_word(word) && is_word(title) =>
                    {
                        self.titles.add(title, if is_capitalised(title) { 1 } else { -1 });
                    }
                    [mark, quote, _, "the", role, "," | ".", ..]
                        if !is_word(mark) && Quotes::mark(quote).is_some() =>
                    {
                        self.roles.add(role, SPEECH);
                    }
                    ["the", noun, ..] => self.roles.add(noun, -1),
                    _ => {}
                }
            }
        }
    }

    pub fn finish(self) -> Usage {
        let lexicon = self.names.finish();
        let commonest = self.quotes.into_iter().max_by_key(|&(_, count)| count);
        let mut titles = self.titles.winners(1);
        titles.retain(|title| lexicon.is_ordinary(title));
        Usage {
            people: [Gender::Male, Gender::Female].map(|it| people(&lexicon, it)).concat(),
            titles,
            roles: self.roles.winners(2 * SPEECH),
            quotes: commonest.map(|it| it.0).unwrap_or_default(),
            lexicon,
        }
    }
}

/// The corpus's commonest names. Everyday ones fit any story, as those of its gods and heroes do not.
fn people(lexicon: &Lexicon, gender: Gender) -> Vec<(String, Gender)> {
    let fitting = lexicon.people().into_iter().filter(|person| person.1 == Some(gender));
    let all: Vec<_> = fitting.map(|person| (person.0.to_owned(), gender)).collect();
    // With no corpus and no pronoun to go by, only an everyday name has a gender.
    let is_everyday = |(name, _): &&(String, _)| {
        let cast = Lexicon::default().cast([format!("I met {name}.").as_str()]);
        cast.characters.iter().any(|character| character.gender == Some(gender))
    };
    let everyday: Vec<_> = all.iter().filter(is_everyday).take(PEOPLE).cloned().collect();
    if everyday.len() >= ENOUGH_PEOPLE { everyday } else { all.into_iter().take(PEOPLE).collect() }
}

impl Votes {
    fn add(&mut self, word: &str, vote: i64) {
        let word = word.to_lowercase();
        if word.len() <= LONGEST && (self.0.len() < MOST_WORDS || self.0.contains_key(&word)) {
            *self.0.entry(word).or_default() += vote;
        }
    }

    /// Those with so many votes, other than function words.
    fn winners(self, least: i64) -> BTreeSet<String> {
        let english = Lexicon::default();
        let wins = |(word, votes): &(String, i64)| {
            *votes >= least && is_word(word) && !english.is_ordinary(word)
        };
        self.0.into_iter().filter(wins).map(|(word, _)| word).collect()
    }
}
