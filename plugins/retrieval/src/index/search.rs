//! The exact best matches of a query, by MaxScore (Turtle and Flood) over windows of sentences.
//!
//! Once enough matches are known, the lightest terms together cannot lift a sentence above the
//! worst of them. Only the other terms' postings are then walked, and the light terms are looked up
//! for the sentences that are still in the running. Terms are always summed heaviest first, so a
//! score does not depend on what was skipped or on how the corpus is cut into segments. Threads
//! share out the segments, and the score to beat.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    hint::select_unpredictable,
    io,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use storyloom_text::mix;

use super::{
    Index, Part, Query, SentenceId,
    bm25::{Impacts, Posting},
};

/// Windows start small, so that there is soon a score to beat, and grow to fill the L1 cache.
const FIRST_WINDOW: usize = 1 << 9;
const WINDOW: usize = 1 << 13;

/// About how many postings can be walked in the time that it takes to look one up.
const LOOKUP_COST: usize = 32;

/// The light terms reach less than this share of the threshold. At 1 the fewest postings would be
/// walked, but nearly every sentence among them would stay in the running.
const LIGHT_SHARE: f32 = 0.38;

/// Bounds are raised by this, which is more than any sum's rounding error.
const SLACK: f32 = 1.0001;

/// A sentence that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub sentence: SentenceId,
    pub score: f32,
}

/// One term's postings in a segment.
struct List<'a> {
    /// Those not yet passed.
    postings: &'a [Posting],
    weight: f32,
    /// Its bit in the sentences' signatures, or 0 if it has none.
    bit: u64,
    /// The most that it can add to a score.
    bound: f32,
    /// The most that this term and all the lighter ones can add to a score.
    reach: f32,
}

impl Index {
    /// The best `limit` sentences that `accept` allows, best first. The seed orders equal scores.
    pub fn search(
        &self,
        query: &Query,
        limit: usize,
        seed: u64,
        accept: impl Fn(SentenceId) -> io::Result<bool> + Sync,
    ) -> io::Result<Vec<Hit>> {
        let best = Best {
            heap: Mutex::default(),
            threshold: f32::MIN_POSITIVE.to_bits().into(),
            limit,
            seed: mix(seed),
        };
        let search = |part| self.search_part(part, query, &best, &accept);
        match &self.parts[..] {
            // Starting the threads would take longer than the search.
            [part] => search(part)?,
            parts => parts.par_iter().try_for_each(search)?,
        }
        let hit = |Reverse((bits, _, sentence))| Hit { sentence, score: f32::from_bits(bits) };
        let heap = best.heap.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(heap.into_sorted_vec().into_iter().map(hit).collect())
    }

    fn search_part(
        &self,
        part: &Part,
        query: &Query,
        best: &Best,
        accept: impl Fn(SentenceId) -> io::Result<bool>,
    ) -> io::Result<()> {
        // A longer mean length raises an impact by no more than its own ratio.
        let stretch = (self.impacts.mean_length / part.mean_length).max(1.0) * SLACK;
        let (mut lists, mut reach) = (Vec::new(), 0.0);
        for &(term, weight) in query.terms.iter().rev() {
            if let Some(entry) = part.segment.entry(term)? {
                let (postings, bit) = (part.segment.postings(entry)?, part.segment.bit(term));
                let bound = weight * entry.peak * stretch;
                reach += bound;
                lists.push(List { postings, weight, bit, bound, reach });
            }
        }
        lists.reverse();
        let mut window =
            Window { impacts: &self.impacts, scores: &mut [0.0; _], running: Vec::new() };
        let (mut start, end) = (0, part.segment.header.sentences as usize);
        while start < end && reach >= best.threshold() {
            // Each span lies within one multiple of the widest, so its slots never wrap round.
            let span = start..end.min(start + start.clamp(FIRST_WINDOW, WINDOW));
            let signatures = part.segment.signatures(span.clone())?;
            let found = window.score(&mut lists, &span, signatures, end, best.threshold());
            for (sentence, score) in found {
                best.offer(part.first + sentence as u64, score, &accept)?;
            }
            start = span.end;
        }
        Ok(())
    }
}

/// The best sentences so far: the score's bits, which order as positive scores do, and a lot.
/// That order is total, so it does not matter which thread offers which first.
struct Best {
    heap: Mutex<BinaryHeap<Reverse<(u32, u64, SentenceId)>>>,
    /// The bits of the least score that can enter.
    threshold: AtomicU32,
    limit: usize,
    seed: u64,
}

impl Best {
    fn threshold(&self) -> f32 {
        f32::from_bits(self.threshold.load(Relaxed))
    }

    fn offer(
        &self,
        sentence: SentenceId,
        score: f32,
        accept: impl Fn(SentenceId) -> io::Result<bool>,
    ) -> io::Result<()> {
        if score < self.threshold() || !accept(sentence)? {
            return Ok(());
        }
        let entrant = Reverse((score.to_bits(), mix(self.seed ^ sentence.0), sentence));
        let mut heap = self.heap.lock().unwrap_or_else(PoisonError::into_inner);
        if heap.len() < self.limit {
            heap.push(entrant);
        } else if let Some(mut worst) = heap.peek_mut().filter(|worst| entrant < **worst) {
            *worst = entrant;
        }
        if let Some(Reverse((bits, ..))) = heap.peek().filter(|_| heap.len() >= self.limit) {
            self.threshold.store(*bits, Relaxed);
        }
        Ok(())
    }
}

/// Sums scores for a run of sentences, each in the slot of its number modulo [`WINDOW`].
struct Window<'a> {
    impacts: &'a Impacts,
    scores: &'a mut [f32; WINDOW],
    /// The slots still in the running.
    running: Vec<usize>,
}

impl Window<'_> {
    /// The sentences of `span` that score `threshold` or more. The segment stops at `end`.
    fn score(
        &mut self,
        lists: &mut [List],
        span: &Range<usize>,
        signatures: &[u64],
        end: usize,
        threshold: f32,
    ) -> impl Iterator<Item = (usize, f32)> {
        let need = |rest: &[List]| threshold - rest.first().map_or(0.0, |list| list.reach);
        let heavy = lists.partition_point(|list| list.reach >= LIGHT_SHARE * threshold);
        let (heavy, mut light) = lists.split_at_mut(heavy);
        let (base, first) = (span.start / WINDOW * WINDOW, span.start % WINDOW);
        self.scores[first..first + span.len()].fill(0.0);
        heavy.iter_mut().for_each(|list| self.walk(list, span));
        let (scores, running) = (&self.scores[first..first + span.len()], &mut self.running);
        Arch::new().dispatch(Entrants { running, first, scores, least: need(light) });

        // A signature shows at one read which of the commonest terms a sentence cannot gain from.
        self.keep(|slot| {
            let signature = signatures.get(slot - first).copied().unwrap_or(0);
            let gain = |list: &List| {
                select_unpredictable(signature & list.bit == list.bit, list.bound, 0.0)
            };
            threshold - light.iter().map(gain).sum::<f32>()
        });

        while let [list, lighter @ ..] = light
            && !self.running.is_empty()
        {
            let expected = list.postings.len() * span.len() / (end - span.start);
            if expected < self.running.len() * LOOKUP_COST {
                self.walk(list, span);
            } else {
                for &slot in &self.running {
                    let impact = list.find(base + slot).map_or(0.0, |it| self.impacts.of(it));
                    self.scores[slot] += list.weight * impact;
                }
            }
            self.keep(|_| need(lighter));
            light = lighter;
        }
        let scores = &self.scores;
        self.running.iter().map(move |&slot| (base + slot, scores[slot]))
    }

    /// Adds a term's part to the score of every sentence of the span that has it.
    fn walk(&mut self, list: &mut List, span: &Range<usize>) {
        list.skip_to(span.start);
        let (weight, mut rest, impacts) = (list.weight, list.postings, self.impacts.table());
        let mut add = |posting: &Posting| {
            self.scores[posting.sentence() % WINDOW] += weight * impacts[posting.shape()];
        };
        // Most of a search is spent here, so the span's end is tested once for several postings.
        while let Some((some @ [.., last], more)) = rest.split_first_chunk::<8>()
            && last.sentence() < span.end
        {
            some.iter().for_each(&mut add);
            rest = more;
        }
        while let [posting, more @ ..] = rest
            && posting.sentence() < span.end
        {
            add(posting);
            rest = more;
        }
        list.postings = rest;
    }

    /// Drops the slots below their least score. It does not branch on them, as no predictor could guess right.
    fn keep(&mut self, least: impl Fn(usize) -> f32) {
        let mut kept = 0;
        for place in 0..self.running.len() {
            let slot = self.running[place];
            self.running[kept] = slot;
            kept += usize::from(self.scores[slot] >= least(slot));
        }
        self.running.truncate(kept);
    }
}

/// Starts the running with the slots, from `first` on, whose scores have reached `least`.
struct Entrants<'a> {
    running: &'a mut Vec<usize>,
    first: usize,
    scores: &'a [f32],
    least: f32,
}

impl WithSimd for Entrants<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        const RUN: usize = 64;
        let Self { running, first, scores, least } = self;
        running.clear();
        let (runs, rest) = scores.as_chunks::<RUN>();
        for (start, run) in (first..).step_by(RUN).zip(runs) {
            // Few runs have any entrant, and a whole one is compared in a few vectors.
            let mut any = false;
            for &score in run {
                any |= score >= least;
            }
            if !any {
                continue;
            }
            let mut bits = 0u64;
            for (bit, &score) in run.iter().enumerate() {
                bits |= u64::from(score >= least) << bit;
            }
            while bits != 0 {
                running.push(start + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
        let rest = (first + runs.len() * RUN..).zip(rest);
        running.extend(rest.filter(|&(_, &score)| score >= least).map(|(slot, _)| slot));
    }
}

impl List<'_> {
    /// Passes the postings before a sentence, by galloping.
    fn skip_to(&mut self, sentence: usize) {
        let before = |posting: &Posting| posting.sentence() < sentence;
        if self.postings.first().is_some_and(before) {
            let mut step = 64;
            while self.postings.get(step).is_some_and(before) {
                (self.postings, step) = (&self.postings[step..], 2 * step);
            }
            let near = &self.postings[..step.min(self.postings.len())];
            self.postings = &self.postings[near.partition_point(before)..];
        }
    }

    fn find(&mut self, sentence: usize) -> Option<Posting> {
        self.skip_to(sentence);
        self.postings.first().copied().filter(|posting| posting.sentence() == sentence)
    }
}
