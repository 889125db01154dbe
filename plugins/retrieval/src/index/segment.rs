//! A segment: a run of whole stories with its own postings, in one sealed region.
//!
//! The region starts with the sentences' text, each followed by a line feed if it ends a paragraph
//! and otherwise by a space. Then come the arrays, and last the [`Header`] that locates them.

use std::{io, ops::Range};

use bytemuck::{Pod, Zeroable};
use storyloom_text::mix;

use super::{
    bm25::Posting,
    sealed::{Region, damage},
};
use crate::terms::Term;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub sentences: u32,
    pub stories: u32,
    /// The sum of the sentences' lengths.
    pub terms: u64,
    /// Where each sentence starts in the text, and where the last one ends.
    pub sentence_starts: u64,
    /// Each story's first sentence, and then the number of sentences.
    pub story_starts: u64,
    /// Where each story's name starts in `names`, and where the last one ends.
    pub name_starts: u64,
    pub names: u64,
    /// The dictionary: a hash table of [`Entry`], with linear probing.
    pub entries: u64,
    pub entry_count: u64,
    /// Each term's [`Posting`]s, by rising sentence.
    pub postings: u64,
    /// For each sentence, a bit for each of the `common` terms that it has.
    pub signatures: u64,
    /// The terms that most sentences have.
    pub common: [u64; u64::BITS as usize],
}

/// A term's place in the dictionary. One that no sentence has is vacant.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub term: u64,
    /// Its first posting.
    pub start: u32,
    /// How many sentences have it, and so how many postings it has.
    pub sentences: u32,
    /// How many stories have it.
    pub stories: u32,
    /// Its greatest impact, by the segment's own mean length.
    pub peak: f32,
}

/// The places that a term may have in a dictionary, in the order in which they are tried.
pub fn probes(term: u64, entry_count: usize) -> impl Iterator<Item = usize> {
    let home = ((u128::from(mix(term)) * entry_count as u128) >> 64) as usize;
    (home..entry_count).chain(0..home)
}

pub struct Segment {
    pub region: Region,
    pub header: Header,
}

impl Segment {
    pub fn open(region: Region) -> io::Result<Self> {
        let start = region.len().checked_sub(size_of::<Header>()).ok_or_else(damage)?;
        let header = region.array(start as u64, 0..1)?[0];
        Ok(Self { region, header })
    }

    pub fn entry(&self, term: Term) -> io::Result<Option<Entry>> {
        for place in probes(term.0, self.header.entry_count as usize) {
            let entry: Entry = self.region.array(self.header.entries, place..place + 1)?[0];
            if entry.sentences == 0 {
                break;
            } else if entry.term == term.0 {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    pub fn postings(&self, entry: Entry) -> io::Result<&[Posting]> {
        let start = entry.start as usize;
        self.region.array(self.header.postings, start..start + entry.sentences as usize)
    }

    pub fn signatures(&self, sentences: Range<usize>) -> io::Result<&[u64]> {
        self.region.array(self.header.signatures, sentences)
    }

    /// A term's bit in a signature, or 0 if it has none.
    pub fn bit(&self, term: Term) -> u64 {
        self.header.common.iter().position(|&common| common == term.0).map_or(0, |bit| 1 << bit)
    }

    /// The story that a sentence is in.
    pub fn story_of(&self, sentence: usize) -> io::Result<usize> {
        let stories = 0..self.header.stories as usize;
        let starts: &[u32] = self.region.array(self.header.story_starts, stories)?;
        let later = starts.partition_point(|&start| start as usize <= sentence);
        later.checked_sub(1).ok_or_else(damage)
    }

    pub fn sentences_of(&self, story: usize) -> io::Result<Range<usize>> {
        self.span(self.header.story_starts, story)
    }

    pub fn name(&self, story: usize) -> io::Result<&str> {
        let span = self.span(self.header.name_starts, story)?;
        str::from_utf8(self.region.array(self.header.names, span)?).map_err(|_| damage())
    }

    /// The text of some sentences, and where in it each starts and the last ends.
    pub fn text(&self, sentences: Range<usize>) -> io::Result<(String, Vec<usize>)> {
        let bounds = sentences.start..sentences.end + 1;
        let starts: &[u32] = self.region.array(self.header.sentence_starts, bounds)?;
        let (&first, &last) = starts.first().zip(starts.last()).ok_or_else(damage)?;
        let bytes = self.region.copy(first as usize..last as usize)?;
        let text = String::from_utf8(bytes).map_err(|_| damage())?;
        let starts = Vec::from_iter(starts.iter().map(|start| start.wrapping_sub(first) as usize));
        let whole = starts.is_sorted() && starts.iter().all(|&at| text.is_char_boundary(at));
        whole.then_some((text, starts)).ok_or_else(damage)
    }

    fn span(&self, starts: u64, item: usize) -> io::Result<Range<usize>> {
        let bounds: &[u32] = self.region.array(starts, item..item + 2)?;
        Ok(bounds[0] as usize..bounds[1] as usize)
    }
}
