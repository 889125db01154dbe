//! What a draft is about: its content words, and how near and how often each is used.

use std::io;

use rustc_hash::FxHashMap;

use super::{Draft, REACH, nearness};
use crate::{
    english::lists::FUNCTION_WORDS,
    index::{Index, Spread},
    terms::{Term, terms},
};

/// The clumping of a word that the corpus lacks, which is most often a name.
const UNSEEN_CLUMPING: f32 = 2.0;

pub struct Topic {
    uses: FxHashMap<Term, Use>,
}

pub struct Use {
    pub spread: Spread,
    /// The [`nearness`] of its nearest sentence.
    pub nearness: f32,
    /// The sentences that have it, by a number of no other meaning.
    sentences: Vec<usize>,
}

impl Use {
    /// How much the story as a whole dwells on it.
    pub fn keyness(&self) -> f32 {
        (self.sentences.len() as f32).ln_1p() * self.spread.clumping.unwrap_or(UNSEEN_CLUMPING)
    }
}

impl Topic {
    pub fn new(draft: &Draft, index: &Index) -> io::Result<Self> {
        let mut uses = FxHashMap::<Term, Use>::default();
        let sentences = draft.sides().flat_map(|side| draft.outwards(side).take(REACH).enumerate());
        for (number, (distance, sentence)) in sentences.enumerate() {
            for term in Self::content(sentence) {
                let used = match uses.get_mut(&term) {
                    Some(used) => used,
                    None => {
                        let spread = index.spread(term)?;
                        uses.entry(term).or_insert(Use { spread, nearness: 0.0, sentences: vec![] })
                    }
                };
                used.nearness = used.nearness.max(nearness(distance));
                used.sentences.push(number);
            }
        }
        Ok(Self { uses })
    }

    /// A text's distinct content words, sorted.
    pub fn content(text: &str) -> Vec<Term> {
        let mut terms = terms(text);
        terms.retain(|&term| !FUNCTION_WORDS.has(term));
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    pub fn get(&self, term: Term) -> Option<&Use> {
        self.uses.get(&term)
    }

    /// The words of the corpus that the next sentence is likeliest to owe to this story, weighed.
    pub fn key_words(&self, count: usize) -> Vec<(Term, f32)> {
        let known = self.uses.iter().filter(|(_, used)| used.spread.clumping.is_some());
        let weigh = |(&term, used): (&Term, &Use)| {
            (term, (0.25 + used.nearness) * (0.25 + used.keyness()).sqrt())
        };
        let mut words = Vec::from_iter(known.map(weigh));
        words.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        words.truncate(count);
        words
    }

    /// Whether one of the writer's sentences has most of these [`content`](Self::content) words.
    pub fn is_echoed_by(&self, content: &[Term]) -> bool {
        let used = content.iter().filter_map(|&term| self.get(term));
        let mut sentences = Vec::from_iter(used.flat_map(|used| &used.sentences));
        sentences.sort_unstable();
        let shared = sentences.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        shared >= 2 && 2 * shared > content.len() || shared >= 6
    }
}
