//! Follows a story against its author's constraints.

use std::ops::RangeInclusive;

use super::{Formula, State};
use crate::{Condition, Constraint, Demand, MOST_STEPS, Moment, Step};

/// A world's constraints, ready to run. The lists carry each one's index in the world.
#[derive(Clone, Debug)]
pub struct Monitor {
    /// What must not occur.
    pub never: Vec<(usize, Moment<Formula>)>,
    /// What must occur, and in which order.
    pub sequences: Vec<(usize, Vec<Moment<Formula>>)>,
    /// How many steps a story may have.
    pub lengths: RangeInclusive<usize>,
}

/// For each sequence, how many of its moments have occurred.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passed(Box<[usize]>);

impl Passed {
    /// The count for each sequence.
    pub fn counts(&self) -> &[usize] {
        &self.0
    }
}

/// A moment that occurred when it must not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breach {
    /// The constraint's index in the world.
    pub constraint: usize,
    /// The moment's index in the constraint.
    pub moment: usize,
}

impl Monitor {
    pub(super) fn new(
        constraints: &[Constraint],
        mut ground: impl FnMut(&Condition) -> Formula,
    ) -> Self {
        let mut ground = |moment: &Moment| match moment {
            Moment::Event(pattern) => Moment::Event(pattern.clone()),
            Moment::State(condition) => Moment::State(ground(condition)),
        };
        let (mut never, mut sequences, mut least, mut most) = (vec![], vec![], 0, MOST_STEPS);
        for (index, constraint) in constraints.iter().enumerate() {
            match &constraint.demand {
                Demand::Never(moment) => never.push((index, ground(moment))),
                Demand::InOrder(all) => {
                    sequences.push((index, all.iter().map(&mut ground).collect()))
                }
                Demand::AtLeast(steps) => least = least.max(*steps),
                Demand::AtMost(steps) => most = most.min(*steps),
            }
        }
        Self { never, sequences, lengths: least..=most }
    }

    /// What has occurred in the first state.
    pub fn begin(&self, start: &State) -> Result<Passed, Breach> {
        self.advance(Passed(vec![0; self.sequences.len()].into()), None, start)
    }

    /// What has occurred once `step` has led to `state`.
    pub fn advance(
        &self,
        mut passed: Passed,
        step: Option<&Step>,
        state: &State,
    ) -> Result<Passed, Breach> {
        let occurs = |moment: &Moment<Formula>| match moment {
            Moment::Event(pattern) => step.is_some_and(|step| pattern.matches(step)),
            Moment::State(formula) => formula.holds(state),
        };
        if let Some(&(constraint, _)) = self.never.iter().find(|(_, moment)| occurs(moment)) {
            return Err(Breach { constraint, moment: 0 });
        }
        for ((constraint, moments), count) in self.sequences.iter().zip(&mut passed.0) {
            if let Some(moment) = (*count + 1..moments.len()).find(|&it| occurs(&moments[it])) {
                return Err(Breach { constraint: *constraint, moment });
            }
            *count += usize::from(moments.get(*count).is_some_and(occurs));
        }
        Ok(passed)
    }

    /// The moments still to come, each as its sequence's index and its own within it.
    pub fn awaited<'a>(&'a self, passed: &'a Passed) -> impl Iterator<Item = (usize, usize)> + 'a {
        (self.sequences.iter().zip(&passed.0).enumerate())
            .flat_map(|(index, ((_, all), &count))| (count..all.len()).map(move |it| (index, it)))
    }
}
