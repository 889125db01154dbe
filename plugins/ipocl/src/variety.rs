//! Makes each story differ from all before it.
//!
//! A new story must leave out at least one step of every earlier one, so the search for it is given
//! a set of banned steps that hits them all. These sets form a tree (Reiter's hitting-set tree): a
//! set that misses some story has a child for each step of that story. When the tree is used up,
//! any further story would have to repeat every step of one already told.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use storyloom_story::{Effort, Halt, Step, ground::OpId};

use crate::grounding::Grounding;

/// The sets of banned steps that are still to be tried.
pub struct Variety {
    told: Vec<Vec<OpId>>,
    frontier: Vec<Vec<OpId>>,
    seen: FxHashSet<Vec<OpId>>,
    /// Sets under which there is no story, and so under none of their supersets.
    barren: Vec<Vec<OpId>>,
}

impl Variety {
    pub fn new() -> Self {
        Self {
            told: Vec::new(),
            frontier: vec![Vec::new()],
            seen: FxHashSet::default(),
            barren: Vec::new(),
        }
    }

    /// Notes a story that every later set must hit.
    pub fn tell(&mut self, grounding: &Grounding, steps: &[Step]) {
        self.told.push(grounding.ops_of(steps));
    }

    /// Puts a set back, to be grown or tried again.
    pub fn retry(&mut self, bans: Vec<OpId>) {
        self.frontier.push(bans);
    }

    /// Notes that there is no story under these bans.
    pub fn rule_out(&mut self, bans: Vec<OpId>) {
        self.barren.push(bans);
    }

    /// A set that hits every story told, and under which the ending is still `reachable`.
    pub fn next(
        &mut self,
        random: &mut ChaCha8Rng,
        effort: &mut Effort,
        mut reachable: impl FnMut(&[OpId], &mut Effort) -> Result<bool, Halt>,
    ) -> Result<Option<Vec<OpId>>, Halt> {
        // The children of the last set taken lie from here on. One of them goes next if it can.
        let mut first = 0;
        while !self.frontier.is_empty() {
            first = if first < self.frontier.len() { first } else { 0 };
            let drawn = [(); 2].map(|()| random.random_range(first..self.frontier.len()));
            let smaller =
                drawn.into_iter().min_by_key(|&it| self.frontier[it].len()).unwrap_or(first);
            let bans = self.frontier.swap_remove(smaller);
            let is_banned = |op: &OpId| bans.binary_search(op).is_ok();
            effort.spend(10 + self.barren.len() + self.told.len())?;
            if self.barren.iter().any(|barren| barren.iter().all(is_banned)) {
                continue;
            }
            if !reachable(&bans, effort)? {
                let mut core = bans;
                for op in core.clone() {
                    let fewer = Vec::from_iter(core.iter().copied().filter(|&other| other != op));
                    if !reachable(&fewer, effort)? {
                        core = fewer;
                    }
                }
                self.rule_out(core);
                continue;
            }
            let missed = self.told.iter().filter(|story| !story.iter().any(is_banned));
            let Some(missed) = missed.min_by_key(|story| story.len()) else {
                return Ok(Some(bans));
            };
            first = self.frontier.len();
            for &op in missed {
                let mut child = bans.clone();
                child.insert(child.partition_point(|&other| other < op), op);
                if self.seen.insert(child.clone()) {
                    self.frontier.push(child);
                }
            }
            effort.hold(self.seen.len() * (100 + 8 * bans.len()))?;
        }
        Ok(None)
    }
}

/// The share of two stories' steps that only one of them has, in percent: their Jaccard distance.
pub fn distance(first: &[Step], second: &[Step]) -> u64 {
    let (first, second) = (BTreeSet::from_iter(first), BTreeSet::from_iter(second));
    let (apart, all) = (first.symmetric_difference(&second).count(), first.union(&second).count());
    (100 * apart).div_ceil(all.max(1)) as u64
}
