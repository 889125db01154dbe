//! Pads a narration with sentences that tell no event and no intention.

use std::{iter, mem};

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Clause, Realiser};
use crate::{
    Sentence,
    discourse::{Fabula, Truth},
    style::Phrase,
};

/// The length of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// In sentences.
    Sentences(usize),
    /// In words.
    Words(usize),
}

impl Length {
    /// The length itself, and that of a sentence in the same unit.
    fn measure(self) -> (usize, fn(&Sentence) -> usize) {
        match self {
            Self::Sentences(count) => (count, |_| 1),
            Self::Words(count) => (count, |it| storyloom_text::words(&it.text).count()),
        }
    }
}

impl<'a> Realiser<'a> {
    /// Spreads filler through the story, up to a length, and leaves each of its own sentences as it is.
    ///
    /// First come traits that hold throughout and have gone untold, then the style's own, in rounds.
    pub fn pad(&mut self, fabula: &Fabula<'_, 'a>, length: Length) {
        let (story, leaning) =
            (mem::take(&mut self.page.sentences), mem::take(&mut self.page.leaning));
        let mut gaps: Vec<_> = (1..story.len()).filter(|&it| !leaning[it]).collect();
        if gaps.is_empty() {
            gaps.push(story.len());
        }
        let changes = self.plan.events.iter().flat_map(|it| &it.changes).map(|it| &it.atom);
        let told = story.iter().flat_map(|it| &it.facts).map(|it| &it.atom);
        let spent: FxHashSet<_> = changes.chain(told).collect();
        // Each sentence goes with the first gap that comes after its things are introduced.
        let mut traits = Vec::new();
        for literal in self.plan.start.iter().filter(|it| !spent.contains(&it.atom)) {
            if let Some(truth) =
                Truth::about_world(literal).filter(|&it| fabula.is_worth_stating(it))
                && self.book.world.bound(truth.fact.predicate, true).is_none()
                && let [thing] = truth.fact.args[..]
                && let Some(&first) = self.page.introduced.get(&thing)
                && let Some(gap) = gaps.iter().position(|&it| it > first)
            {
                let clause = self.fact(truth);
                self.page.sentence.facts.push(truth.literal());
                traits.push((self.alone(clause), gap));
            }
        }
        let stock = self.style.phrase(Phrase::Filler).iter();
        let mut stock: Vec<_> =
            stock.map(|it| (self.alone(Clause::new(it, Vec::new())), 0)).collect();
        self.shuffle(&mut stock);

        let (wanted, size) = length.measure();
        let mut room = wanted.saturating_sub(story.iter().map(size).sum());
        let mut chosen = Vec::new();
        for (index, round) in iter::once(&traits).chain(iter::repeat(&stock)).enumerate() {
            let before = room;
            for filler in round.iter().filter(|it| size(&it.0) > 0) {
                if let Some(left) = room.checked_sub(size(&filler.0)) {
                    room = left;
                    chosen.push(filler.clone());
                }
            }
            if index > 0 && room == before {
                break;
            }
        }
        self.shuffle(&mut chosen);
        let (count, mut before) = (chosen.len(), vec![Vec::new(); story.len() + 1]);
        for (index, (filler, earliest)) in chosen.into_iter().enumerate() {
            let gap = gaps[earliest.max((2 * index + 1) * gaps.len() / (2 * count))];
            let paragraph = story[..gap].last().map_or(0, |it| it.paragraph);
            before[gap].push(Sentence { paragraph, ..filler });
        }
        let mut story = story.into_iter();
        for fillers in before {
            self.page.sentences.extend(fillers.into_iter().chain(story.next()));
        }
    }

    /// A clause as a sentence that can stand anywhere.
    fn alone(&mut self, clause: Clause<'a>) -> Sentence {
        self.page.start_afresh();
        self.clauses(&[clause]);
        self.page.end_sentence();
        self.page.sentences.pop().unwrap_or_default()
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        self.random.iter_mut().for_each(|random| items.shuffle(random));
    }
}
