//! Different units ÷ all units. That falls as a text grows, so rows are cut to one length.
//!
//! Outputs are pooled in a scattered order, the same for every row. In the items' own order, a
//! wordy row would be cut to the first few stories, and seem to have fewer words for that.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

/// The most units of a row that are pooled, which also bounds the memory.
const MOST_UNITS: usize = 100_000;

#[derive(Default)]
pub struct Novelty {
    /// The units of the outputs that come first, by their place in the order.
    outputs: BTreeMap<u64, Vec<u64>>,
    held: usize,
    /// Once it is closed: for each unit in turn, whether it was the first of its kind.
    firsts: Vec<bool>,
}

impl Novelty {
    /// Takes one output's units. Its request's seed is its place in the order.
    pub fn add(&mut self, seed: u64, units: Vec<u64>) {
        if !units.is_empty() {
            self.held += units.len();
            self.outputs.entry(seed).or_default().extend(units);
        }
        while let Some(last) = self.outputs.last_entry()
            && self.held - last.get().len() >= MOST_UNITS
        {
            self.held -= last.remove().len();
        }
    }

    /// Pools what was added.
    pub fn close(&mut self) {
        let mut seen = FxHashSet::default();
        let units = std::mem::take(&mut self.outputs).into_values().flatten().take(MOST_UNITS);
        self.firsts = units.map(|unit| seen.insert(unit)).collect();
    }

    /// The fewest units that a row with any has, and each row's share of firsts among so many.
    pub fn shares<'a>(rows: impl Iterator<Item = &'a Self> + Clone) -> (usize, Vec<Option<f64>>) {
        let lengths = rows.clone().map(|row| row.firsts.len()).filter(|&length| length > 0);
        let count = lengths.min().unwrap_or_default();
        let share = |row: &Self| {
            let firsts = row.firsts.get(..count).filter(|_| count > 0)?;
            Some(firsts.iter().filter(|&&first| first).count() as f64 / count as f64)
        };
        (count, rows.map(share).collect())
    }
}
