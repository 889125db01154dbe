//! What a corpus holds and how it was read, so that a misreading is seen before training.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Corpus, Duplicates, Error, Overlap, for_each_paragraph, sentences, words};

/// How many sentences of a [`Sample`] are shown from its start.
const OPENING: usize = 3;

/// The counts and lengths of a corpus.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Survey {
    /// Stories that are not blank.
    pub stories: u64,
    /// Their paragraphs.
    pub paragraphs: u64,
    /// Their [`sentences`].
    pub sentences: u64,
    /// Their [`words`].
    pub words: u64,
    /// The words in a story.
    pub story_words: Lengths,
    /// The words in a sentence.
    pub sentence_words: Lengths,
    /// The first stories.
    pub first: Vec<Sample>,
    /// The stories that are under more than one of the corpus's paths.
    pub duplicates: Vec<Overlap>,
    /// Whether there were too many stories to look for all of them.
    pub duplicates_partial: bool,
}

/// How long things are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Lengths {
    pub least: u64,
    pub median: u64,
    pub most: u64,
}

/// How one story was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sample {
    /// Its file, and what that was taken for.
    pub source: String,
    /// Its name.
    pub name: String,
    /// How many sentences it has.
    pub sentences: usize,
    /// The first few of them.
    pub opening: Vec<String>,
    /// The last, unless that is among the first.
    pub ending: Option<String>,
}

/// How many things have each length.
#[derive(Default)]
struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    fn add(&mut self, length: u64) {
        *self.0.entry(length).or_default() += 1;
    }

    fn count(&self) -> u64 {
        self.0.values().sum()
    }

    fn lengths(&self) -> Lengths {
        let ranked = |rank: u64| {
            let mut seen = 0;
            let reaches = |&(_, count): &(&u64, &u64)| {
                seen += count;
                seen >= rank
            };
            self.0.iter().find(reaches).map_or(0, |(&length, _)| length)
        };
        let count = self.count();
        Lengths { least: ranked(1), median: ranked(count.div_ceil(2)), most: ranked(count) }
    }
}

impl Corpus {
    /// Reads it through, and keeps samples of its first `shown` stories.
    pub fn survey(&self, shown: usize) -> Result<Survey, Error> {
        let (mut first, mut stories) = (Vec::new(), self.stories());
        while first.len() < shown.max(1)
            && let Some(story) = stories.next().transpose()?
        {
            let mut opening = sentences(&story.text);
            let (source, sentences) = (stories.method().unwrap_or_default(), opening.len());
            let ending = opening.drain(sentences.min(OPENING)..).next_back();
            first.push(Sample { source, name: story.name, sentences, opening, ending });
        }
        first.truncate(shown);

        let (mut by_story, mut by_sentence) = (Histogram::default(), Histogram::default());
        let (mut paragraphs, mut total) = (0, 0);
        let mut duplicates = Duplicates::default();
        // The largest part comes last, and so is never remembered.
        let mut parts = Vec::from_iter(self.parts());
        parts.sort_by_key(|&(_, bytes, _)| bytes);
        let last = parts.len() - 1;
        for (index, (name, _, stories)) in parts.into_iter().enumerate() {
            duplicates.begin(name);
            for story in stories {
                let (story, before) = (story?, total);
                for_each_paragraph(&story.text, |sentences| {
                    paragraphs += 1;
                    for length in sentences.iter().map(|it| words(it).count() as u64) {
                        by_sentence.add(length);
                        total += length;
                    }
                });
                by_story.add(total - before);
                duplicates.check(&story);
                if index < last {
                    duplicates.remember(&story);
                }
            }
        }
        Ok(Survey {
            stories: by_story.count(),
            paragraphs,
            sentences: by_sentence.count(),
            words: total,
            story_words: by_story.lengths(),
            sentence_words: by_sentence.lengths(),
            first,
            duplicates_partial: duplicates.is_partial(),
            duplicates: duplicates.overlaps(),
        })
    }
}
