//! Different units ÷ all units. That falls as a text grows, so rows are cut to one length.

use rustc_hash::FxHashSet;

/// The most units of a row that are pooled, which also bounds the memory.
const MOST_UNITS: usize = 100_000;

#[derive(Default)]
pub struct Novelty {
    seen: FxHashSet<u64>,
    /// For each unit in turn, whether it was the first of its kind.
    firsts: Vec<bool>,
}

impl Novelty {
    pub fn extend(&mut self, units: Vec<u64>) {
        let units = units.into_iter().take(MOST_UNITS - self.firsts.len());
        self.firsts.extend(units.map(|unit| self.seen.insert(unit)));
    }

    /// Frees what only [`Self::extend`] needs.
    pub fn close(&mut self) {
        self.seen = FxHashSet::default();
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
