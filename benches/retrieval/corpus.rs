//! The benchmark's inputs: the corpus, as it is or recombined, and places in held-out stories.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use clap::Args;
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use storyloom_text::paragraphs;

/// A place has at least this many sentences before it.
const LEAD: usize = 3;

/// A story's paragraphs, each a list of sentences.
type Tale = Vec<Vec<String>>;

#[derive(Args)]
pub struct Options {
    tales: PathBuf,
    /// Where to write the corpus: JSON Lines, as users have it
    stories: PathBuf,
    /// Where to write it as split for the peer: a sentence a line, and a blank line after a story
    #[arg(long)]
    split: Option<PathBuf>,
    /// Recombine the tales until there are so many sentences
    #[arg(long)]
    sentences: Option<usize>,
}

/// A point between two sentences of a story.
pub struct Place {
    pub story: usize,
    /// The story so far.
    pub context: String,
    pub last: String,
    pub next: String,
}

fn read(file: &Path) -> Result<Vec<Tale>> {
    let corpus = crate::common::engine::engine()?.corpus(&[file], &Default::default())?;
    corpus.stories().map(|story| Ok(paragraphs(&story?.text))).collect()
}

/// Places drawn evenly from all of a file's, always the same.
pub fn places(file: &Path, count: usize) -> Result<Vec<Place>> {
    let tales = read(file)?;
    let mut all = Vec::new();
    for (story, tale) in tales.iter().enumerate() {
        all.extend((LEAD..tale.iter().map(Vec::len).sum()).map(|at| (story, at)));
    }
    ensure!(all.len() >= count, "{} has only {} places", file.display(), all.len());
    all.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    Ok(all[..count].iter().map(|&(story, at)| Place::new(story, &tales[story], at)).collect())
}

impl Place {
    fn new(story: usize, tale: &Tale, at: usize) -> Self {
        let sentences = tale.iter().flat_map(|paragraph| paragraph.iter().enumerate());
        let sentences = Vec::from_iter(sentences);
        let gap = |place| if place == 0 { "\n\n" } else { " " };
        let spaced = sentences[..at].iter().flat_map(|&(place, text)| [gap(place), text]);
        let context = String::from_iter(spaced.skip(1));
        Self { story, context, last: sentences[at - 1].1.clone(), next: sentences[at].1.clone() }
    }
}

pub fn prepare(options: &Options) -> Result<()> {
    let tales = read(&options.tales)?;
    let donors = Vec::from_iter(tales.iter().flatten().flatten());
    let create = |path| File::create(path).map(BufWriter::new);
    let mut stories = create(&options.stories)?;
    let mut split = options.split.as_ref().map(create).transpose()?;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut sentences = 0;
    for (number, tale) in tales.iter().cycle().enumerate() {
        if sentences >= options.sentences.unwrap_or(donors.len()) {
            break;
        }
        let mut retell = |sentence: &String| match donors.choose(&mut rng) {
            Some(donor) if number >= tales.len() => splice(sentence, donor, rng.random()),
            _ => sentence.clone(),
        };
        let retold = tale.iter().map(|p| Vec::from_iter(p.iter().map(&mut retell)).join(" "));
        let text = Vec::from_iter(retold).join("\n\n");
        writeln!(stories, "{}", json!({ "title": format!("Tale {number}"), "text": text }))?;
        let lines = storyloom_text::sentences(&text);
        sentences += lines.len();
        if let Some(split) = &mut split {
            writeln!(split, "{}\n", lines.join("\n"))?;
        }
    }
    stories.flush()?;
    split.as_mut().map(BufWriter::flush).transpose()?;
    println!("{sentences}");
    Ok(())
}

/// The start of one sentence and the end of another, cut at the same share of their words. Mere
/// copies would make a large corpus all ties.
fn splice(head: &str, tail: &str, chance: f64) -> String {
    let [head, tail] = [head, tail].map(|sentence| Vec::from_iter(sentence.split(' ')));
    let cut = |words: &[&str]| (words.len() as f64 * (0.25 + chance / 2.0)) as usize;
    [&head[..cut(&head).max(1)], &tail[cut(&tail)..]].concat().join(" ")
}
