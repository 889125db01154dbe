//! Finds the sentences of the corpus that could stand at the draft's place.
//!
//! A sentence can only if its own story has a sentence on each side on which the draft has text.

use std::{io, ops::Range};

use storyloom_text::mix;

use crate::{
    draft::{Draft, Side, nearness},
    index::{Hit, Index, Query, SentenceId},
    terms::terms,
};

/// Only so many of the nearest words are matched.
pub const MAX_QUERY_WORDS: usize = 256;

pub struct Finder<'a> {
    index: &'a Index,
    draft: &'a Draft,
    seed: u64,
    needs_earlier: bool,
    needs_later: bool,
    excluded: Range<SentenceId>,
}

impl<'a> Finder<'a> {
    pub fn new(index: &'a Index, draft: &'a Draft, seed: u64) -> Self {
        let (needs_earlier, needs_later) = (draft.has(Side::Earlier), draft.has(Side::Later));
        Self {
            index,
            draft,
            seed,
            needs_earlier,
            needs_later,
            excluded: SentenceId(0)..SentenceId(0),
        }
    }

    /// The same, but never in one story.
    pub fn outside(self, story: Range<SentenceId>) -> Self {
        Self { excluded: story, ..self }
    }

    /// For each side that has text, the words of its nearest few sentences at decaying weight.
    pub fn queries(&self, sentences: usize) -> io::Result<Vec<(Side, Query)>> {
        let query = |side| {
            let nearest = self.draft.outwards(side).take(sentences).enumerate();
            let words = nearest.flat_map(|(distance, text)| {
                let mut words = terms(text);
                if side == Side::Earlier {
                    words.reverse();
                }
                words.into_iter().map(move |term| (term, nearness(distance)))
            });
            Ok((side, self.index.query(words.take(MAX_QUERY_WORDS))?))
        };
        self.draft.sides().map(query).collect()
    }

    /// The sentences that best match a query themselves.
    pub fn matches(&self, query: &Query, limit: usize) -> io::Result<Vec<Hit>> {
        self.index
            .search(query, limit, self.seed, |id| Ok(self.suits(id, &self.index.story_around(id)?)))
    }

    /// The sentences whose neighbour on one side best matches a query, with that match's score.
    pub fn neighbours(&self, side: Side, query: &Query, limit: usize) -> io::Result<Vec<Hit>> {
        let has_neighbour = |id| Ok(self.beside(side, id)?.is_some());
        let hits = self.index.search(query, limit, self.seed, has_neighbour)?.into_iter();
        let moved =
            |hit: Hit| Some(Hit { sentence: side.opposite().step(hit.sentence, 1)?, ..hit });
        Ok(hits.filter_map(moved).collect())
    }

    /// The sentence that has `matched` next to it on this side, if it could stand at the place.
    pub fn beside(&self, side: Side, matched: SentenceId) -> io::Result<Option<SentenceId>> {
        let story = self.index.story_around(matched)?;
        Ok(side.opposite().step(matched, 1).filter(|&id| self.suits(id, &story)))
    }

    /// Sentences drawn by the seed, from `limit` tries. A blank draft gets openings.
    pub fn draw(&self, limit: usize) -> io::Result<Vec<SentenceId>> {
        let mut drawn = Vec::new();
        if self.draft.is_blank() {
            for story in shuffled(self.index.stories, self.seed).take(limit) {
                drawn.push(self.index.story(story)?.start);
            }
        } else {
            for id in shuffled(self.index.sentences, self.seed).take(limit).map(SentenceId) {
                drawn.extend(self.suits(id, &self.index.story_around(id)?).then_some(id));
            }
        }
        Ok(drawn)
    }

    fn suits(&self, id: SentenceId, story: &Range<SentenceId>) -> bool {
        let (first, end) =
            (story.start + self.needs_earlier.into(), story.end - self.needs_later.into());
        (first..end).contains(&id) && !self.excluded.contains(&id)
    }
}

/// Every number below `count` once, by a Fisher–Yates shuffle that stores only what it has moved.
fn shuffled(count: u64, seed: u64) -> impl Iterator<Item = u64> {
    let mut moved = rustc_hash::FxHashMap::default();
    (0..count).map(move |turn| {
        let pick = turn + mix(mix(seed) ^ turn) % (count - turn);
        let displaced = moved.remove(&turn).unwrap_or(turn);
        if pick == turn { displaced } else { moved.insert(pick, displaced).unwrap_or(pick) }
    })
}
