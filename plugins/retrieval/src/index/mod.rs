//! The case base: every sentence of the corpus in order, and an inverted index of their terms.
//!
//! Each training run writes one volume, a file of [`segment`]s that never changes again. Numbers
//! and statistics run across all the volumes, so how a corpus was cut up does not alter a search.

mod bm25;
mod sealed;
mod search;
mod segment;
#[cfg(test)]
mod tests;
mod writer;

use std::{
    io,
    ops::{Add, Range, Sub},
    path::PathBuf,
};

use bm25::{Impacts, Posting};
use sealed::Region;
pub use sealed::damage;
pub use search::Hit;
use segment::Segment;
pub use writer::Writer;

use crate::terms::{Term, terms};

/// How many segments, the largest, stand for the whole corpus where an estimate will do.
const SAMPLED_PARTS: usize = 2;

/// A sentence's place in the whole corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SentenceId(pub u64);

impl Add<u64> for SentenceId {
    type Output = Self;

    fn add(self, later: u64) -> Self {
        Self(self.0 + later)
    }
}

impl Sub<u64> for SentenceId {
    type Output = Self;

    fn sub(self, earlier: u64) -> Self {
        Self(self.0.saturating_sub(earlier))
    }
}

pub struct Index {
    parts: Vec<Part>,
    /// The places in `parts` of the largest.
    sampled: Vec<usize>,
    impacts: Impacts,
    pub sentences: u64,
    pub stories: u64,
}

/// A segment, and what comes before it.
struct Part {
    segment: Segment,
    first: SentenceId,
    first_story: u64,
    mean_length: f32,
}

/// Distinct terms, each weighed by its rarity too, heaviest first.
pub struct Query {
    terms: Vec<(Term, f32)>,
}

/// How a term is spread over the corpus.
#[derive(Clone, Copy)]
pub struct Spread {
    /// Its inverse frequency among sentences.
    pub rarity: f32,
    /// How far it keeps to a few stories, as a character does and an adverb does not: Church and
    /// Gale's residual IDF. None for a term that was not seen.
    pub clumping: Option<f32>,
}

/// Some sentences in a row, from one story.
pub struct Passage {
    pub first: SentenceId,
    /// All the sentences of that story.
    pub story: Range<SentenceId>,
    text: String,
    starts: Vec<usize>,
}

impl Index {
    /// Opens volumes, each given with its length.
    pub fn open(volumes: impl IntoIterator<Item = (PathBuf, u64)>) -> io::Result<Self> {
        let mut segments = Vec::new();
        for (path, bytes) in volumes {
            for region in Region::all(&path, bytes)? {
                segments.push(Segment::open(region)?);
            }
        }
        Ok(Self::new(segments))
    }

    /// An index of its largest segments alone, for work that must not grow with the corpus.
    pub fn into_sample(self) -> Self {
        let parts = self.parts.into_iter().enumerate();
        let sampled = parts.filter(|(place, _)| self.sampled.contains(place));
        Self::new(sampled.map(|(_, part)| part.segment).collect())
    }

    fn new(segments: Vec<Segment>) -> Self {
        let (mut parts, mut sentences, mut stories, mut terms) = (Vec::new(), 0, 0, 0u64);
        for segment in segments {
            let header = segment.header;
            let mean_length = bm25::mean_length(header.terms, header.sentences.into());
            let first = SentenceId(sentences);
            parts.push(Part { segment, first, first_story: stories, mean_length });
            sentences += u64::from(header.sentences);
            stories += u64::from(header.stories);
            terms = terms.saturating_add(header.terms);
        }
        let mut sampled = Vec::from_iter(0..parts.len());
        sampled.sort_by_key(|&place| !parts[place].segment.header.sentences);
        sampled.truncate(SAMPLED_PARTS);
        Self { parts, sampled, impacts: Impacts::new(terms, sentences), sentences, stories }
    }

    /// Checks every byte, a segment at a time.
    pub fn check(&self) -> impl Iterator<Item = io::Result<()>> {
        self.parts.iter().map(|part| part.segment.region.check_all())
    }

    /// The weight that BM25 gives a term.
    pub fn idf(&self, term: Term) -> io::Result<f32> {
        let mut holders = 0;
        for part in &self.parts {
            holders += part.segment.entry(term)?.map_or(0, |entry| u64::from(entry.sentences));
        }
        Ok(bm25::idf(holders, self.sentences))
    }

    /// A term that is given twice has the greater of its weights.
    pub fn query(&self, terms: impl IntoIterator<Item = (Term, f32)>) -> io::Result<Query> {
        let heaviest_first = |a: &(Term, f32), b: &(Term, f32)| b.1.total_cmp(&a.1);
        let mut terms = Vec::from_iter(terms);
        terms.sort_by(|a, b| a.0.cmp(&b.0).then(heaviest_first(a, b)));
        terms.dedup_by_key(|(term, _)| *term);
        for (term, weight) in &mut terms {
            *weight *= self.idf(*term)?;
        }
        terms.sort_by(heaviest_first);
        Ok(Query { terms })
    }

    /// The score that [`search`](Self::search) would give a text if the corpus had it.
    pub fn score(&self, query: &Query, text: &str) -> f32 {
        let mut terms = terms(text);
        terms.sort_unstable();
        query.terms.iter().fold(0.0, |sum, &(term, weight)| {
            let from = &terms[terms.partition_point(|&other| other < term)..];
            let count = from.partition_point(|&other| other == term);
            sum + weight * self.impacts.of(Posting::new(0, count, terms.len()))
        })
    }

    /// The share of its weight that a term earns by one use in a sentence of so many terms.
    pub fn single_use(&self, length: usize) -> f32 {
        self.impacts.of(Posting::new(0, 1, length))
    }

    /// Estimated from a sample, so that it costs the same in a corpus of any size.
    pub fn spread(&self, term: Term) -> io::Result<Spread> {
        let [mut all_sentences, mut all_stories, mut sentences, mut stories] = [0u64; 4];
        for segment in self.sampled.iter().map(|&place| &self.parts[place].segment) {
            all_sentences += u64::from(segment.header.sentences);
            all_stories += u64::from(segment.header.stories);
            if let Some(entry) = segment.entry(term)? {
                sentences += u64::from(entry.sentences);
                stories += u64::from(entry.stories);
            }
        }
        let by_chance = all_stories as f32 * -(-(sentences as f32) / all_stories as f32).exp_m1();
        let clumping = (stories > 0).then(|| (by_chance / stories as f32).ln().max(0.0));
        Ok(Spread { rarity: bm25::idf(sentences, all_sentences), clumping })
    }

    /// The sentences of the story that has this one.
    pub fn story_around(&self, sentence: SentenceId) -> io::Result<Range<SentenceId>> {
        let (part, story) = self.locate(sentence)?;
        part.sentences_of(story)
    }

    /// The sentences of a story, by its number.
    pub fn story(&self, number: u64) -> io::Result<Range<SentenceId>> {
        let earlier = self.parts.partition_point(|part| part.first_story <= number);
        let part = self.parts[..earlier].last().ok_or_else(damage)?;
        part.sentences_of((number - part.first_story) as usize)
    }

    /// The name of the story that has this sentence.
    pub fn story_name(&self, sentence: SentenceId) -> io::Result<&str> {
        let (part, story) = self.locate(sentence)?;
        part.segment.name(story)
    }

    /// A sentence with up to so many before and after it, as far as its story has them.
    pub fn passage(&self, sentence: SentenceId, before: u64, after: u64) -> io::Result<Passage> {
        let (part, story) = self.locate(sentence)?;
        let story = part.sentences_of(story)?;
        if !story.contains(&sentence) {
            return Err(damage());
        }
        let (first, end) =
            (story.start.max(sentence - before), story.end.min(sentence + after + 1));
        let (text, starts) = part.segment.text(part.place(first)..part.place(end))?;
        Ok(Passage { first, story, text, starts })
    }

    fn locate(&self, sentence: SentenceId) -> io::Result<(&Part, usize)> {
        let earlier = self.parts.partition_point(|part| part.first <= sentence);
        let part = self.parts[..earlier].last().ok_or_else(damage)?;
        Ok((part, part.segment.story_of(part.place(sentence))?))
    }
}

impl Part {
    fn place(&self, sentence: SentenceId) -> usize {
        (sentence.0 - self.first.0) as usize
    }

    fn sentences_of(&self, story: usize) -> io::Result<Range<SentenceId>> {
        let Range { start, end } = self.segment.sentences_of(story)?;
        Ok(self.first + start as u64..self.first + end as u64)
    }
}

impl Passage {
    /// Each sentence, and whether it ends a paragraph.
    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = (&str, bool)> + ExactSizeIterator {
        let texts = self.starts.windows(2).map(|bounds| &self.text[bounds[0]..bounds[1]]);
        texts.map(|text| (text.trim_end(), text.ends_with('\n')))
    }

    pub fn get(&self, sentence: SentenceId) -> Option<&str> {
        let place = sentence.0.checked_sub(self.first.0)?;
        self.sentences().nth(place as usize).map(|(text, _)| text)
    }
}
