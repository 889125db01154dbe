//! Stories to a volume: a file of segments. Only the open segment's postings are held in memory.

use std::{cmp::Reverse, io, path::Path};

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use storyloom_sdk::corpus::Story;

use super::{
    bm25::{Impacts, MAX_SENTENCES, Posting},
    sealed::Sealer,
    segment::{Entry, Header, probes},
};
use crate::terms::{Term, for_each_term};

/// With [`MAX_SENTENCES`], these bound the memory of a build and keep every offset within 32 bits.
const MAX_POSTINGS: usize = 1 << 24;
const MAX_TERMS: usize = 1 << 20;
const MAX_BYTES: usize = 1 << 28;

pub struct Writer {
    out: Sealer,
    open: Open,
    /// How many sentences a segment may hold.
    capacity: usize,
}

/// The segment being built. Its text has already gone to the file.
#[derive(Default)]
struct Open {
    sentence_starts: Vec<u32>,
    story_starts: Vec<u32>,
    name_starts: Vec<u32>,
    names: Vec<u8>,
    /// Each term's place in `tallies`.
    numbers: FxHashMap<Term, u32>,
    tallies: Vec<Tally>,
    /// The postings in the order of the text, each with its term's number.
    postings: Vec<(u32, Posting)>,
    terms: u64,
    /// The distinct terms of the sentence being read.
    distinct: Vec<u32>,
}

struct Tally {
    entry: Entry,
    /// The term's count in the sentence being read.
    count: u32,
    /// The last story that had it, counted from 1.
    story: u32,
}

impl Writer {
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::with_capacity(path, MAX_SENTENCES)
    }

    pub(super) fn with_capacity(path: &Path, capacity: usize) -> io::Result<Self> {
        Ok(Self { out: Sealer::create(path)?, open: Open::default(), capacity })
    }

    pub fn add(&mut self, story: &Story) -> io::Result<()> {
        let length: usize = story.paragraphs.iter().map(Vec::len).sum();
        if self.open.sentence_starts.len() + length > self.capacity
            || self.open.postings.len() > MAX_POSTINGS
            || self.open.tallies.len() > MAX_TERMS
            || self.open.names.len() + self.out.len() > MAX_BYTES
        {
            self.end_segment()?;
        }
        let mut opens = true;
        for paragraph in &story.paragraphs {
            for (place, sentence) in paragraph.iter().enumerate() {
                // A story longer than a segment goes on as another of the same name.
                if self.open.sentence_starts.len() == self.capacity {
                    self.end_segment()?;
                    opens = true;
                }
                if std::mem::take(&mut opens) {
                    self.open.start_story(&story.name);
                }
                self.open.add(sentence, offset(self.out.len())?);
                self.out.write(sentence.as_bytes())?;
                self.out.write(if place + 1 == paragraph.len() { b"\n" } else { b" " })?;
            }
        }
        Ok(())
    }

    /// Returns the volume's length.
    pub fn finish(mut self) -> io::Result<u64> {
        self.end_segment()?;
        self.out.finish()
    }

    fn end_segment(&mut self) -> io::Result<()> {
        let mut open = std::mem::take(&mut self.open);
        let (sentences, stories) = (open.sentence_starts.len(), open.story_starts.len());
        if sentences == 0 {
            return Ok(());
        }
        open.sentence_starts.push(offset(self.out.len())?);
        open.story_starts.push(sentences as u32);
        open.name_starts.push(offset(open.names.len())?);
        let (entries, postings) = open.invert(&Impacts::new(open.terms, sentences as u64));
        let (common, signatures) = open.sign(&postings, sentences);
        let header = Header {
            sentences: sentences as u32,
            stories: stories as u32,
            terms: open.terms,
            sentence_starts: self.out.array(&open.sentence_starts)?,
            story_starts: self.out.array(&open.story_starts)?,
            name_starts: self.out.array(&open.name_starts)?,
            names: self.out.array(&open.names)?,
            entries: self.out.array(&entries)?,
            entry_count: entries.len() as u64,
            postings: self.out.array(&postings)?,
            signatures: self.out.array(&signatures)?,
            common,
        };
        self.out.array(&[header])?;
        self.out.seal()
    }
}

fn offset(bytes: usize) -> io::Result<u32> {
    u32::try_from(bytes).map_err(|_| io::Error::other("a story is longer than 3 GiB"))
}

impl Open {
    fn start_story(&mut self, name: &str) {
        self.story_starts.push(self.sentence_starts.len() as u32);
        self.name_starts.push(self.names.len() as u32);
        self.names.extend_from_slice(name.as_bytes());
    }

    fn add(&mut self, sentence: &str, start: u32) {
        let mut length = 0;
        for_each_term(sentence, |term| {
            let number = *self.numbers.entry(term).or_insert_with(|| {
                let entry = Entry { term: term.0, ..Entry::zeroed() };
                self.tallies.push(Tally { entry, count: 0, story: 0 });
                self.tallies.len() as u32 - 1
            });
            let tally = &mut self.tallies[number as usize];
            if tally.count == 0 {
                self.distinct.push(number);
            }
            tally.count += 1;
            length += 1;
        });
        let (place, story) = (self.sentence_starts.len(), self.story_starts.len() as u32);
        for number in self.distinct.drain(..) {
            let tally = &mut self.tallies[number as usize];
            let count = std::mem::take(&mut tally.count) as usize;
            tally.entry.sentences += 1;
            tally.entry.stories += u32::from(std::mem::replace(&mut tally.story, story) != story);
            self.postings.push((number, Posting::new(place, count, length)));
        }
        self.terms += length as u64;
        self.sentence_starts.push(start);
    }

    /// The dictionary, and the postings sorted by term: a counting sort.
    fn invert(&mut self, impacts: &Impacts) -> (Vec<Entry>, Vec<Posting>) {
        let mut end = 0;
        for Tally { entry, .. } in &mut self.tallies {
            end += entry.sentences;
            entry.start = end;
        }
        let mut sorted = vec![Posting::zeroed(); self.postings.len()];
        for &(number, posting) in self.postings.iter().rev() {
            let entry = &mut self.tallies[number as usize].entry;
            entry.start -= 1;
            entry.peak = entry.peak.max(impacts.of(posting));
            sorted[entry.start as usize] = posting;
        }
        let mut entries = vec![Entry::zeroed(); self.tallies.len() * 3 / 2 + 1];
        for Tally { entry, .. } in &self.tallies {
            let mut places = probes(entry.term, entries.len());
            if let Some(vacant) = places.find(|&place| entries[place].sentences == 0) {
                entries[vacant] = *entry;
            }
        }
        (entries, sorted)
    }

    /// The commonest terms, and each sentence's signature of them.
    fn sign(&mut self, sorted: &[Posting], sentences: usize) -> ([u64; 64], Vec<u64>) {
        self.tallies.sort_by_key(|tally| Reverse(tally.entry.sentences));
        let (mut common, mut signatures) = ([0; _], vec![0; sentences]);
        for (bit, (term, Tally { entry, .. })) in common.iter_mut().zip(&self.tallies).enumerate() {
            *term = entry.term;
            for posting in &sorted[entry.start as usize..][..entry.sentences as usize] {
                signatures[posting.sentence()] |= 1 << bit;
            }
        }
        (common, signatures)
    }
}
