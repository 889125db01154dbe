//! What one run of a search is given, and what it gives back.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use storyloom_story::{
    Branch, Effort, Halt, Problems, Rules, Step, Story, Validator, World,
    ground::{OpId, Passed},
    validate::{Imagination, Run},
};

use crate::{
    grounding::Grounding,
    polish::{polish, straighten},
    relaxation::{Cost, NEVER},
};

/// Where a story stands before the planner adds to it.
#[derive(Clone)]
pub struct Beginning {
    /// The history, which may be empty.
    pub run: Run,
    pub passed: Passed,
}

/// A world to plan in, and the point from which to plan.
pub struct Stage<'w> {
    pub validator: Validator<'w>,
    pub beginning: Beginning,
}

impl<'w> Stage<'w> {
    pub fn new(world: &'w World, rules: Rules, history: &[Step]) -> Result<Self, Problems> {
        Self::of(Validator::new(world, rules)?, history)
    }

    pub fn of(mut validator: Validator<'w>, history: &[Step]) -> Result<Self, Problems> {
        validator.history = history.len();
        let (run, passed) = validator.begin(history)?;
        Ok(Self { validator, beginning: Beginning { run, passed } })
    }
}

/// One run of one search.
pub struct Attempt<'a, 'w> {
    pub grounding: &'a Grounding,
    pub beginning: &'a Beginning,
    pub validator: &'a mut Validator<'w>,
    /// What the search takes each step to cost, or `NEVER` for one that may not happen.
    pub weights: &'a [Cost],
    /// How many steps it may add.
    pub lengths: RangeInclusive<usize>,
    pub random: &'a mut ChaCha8Rng,
    /// Counts the nodes expanded.
    pub nodes: &'a mut u64,
}

/// How a search ended, if nothing halted it.
pub enum Finish {
    Found(Story),
    /// It tried everything, but for what its doubts say.
    Exhausted(Doubts),
}

/// Why a search that ran out of things to try may have missed a story.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubts {
    /// It left some paths because they grew too long.
    pub length: bool,
    /// It treated paths as alike, or left some out, on grounds that are not exact.
    pub inexact: bool,
}

impl Attempt<'_, '_> {
    /// The story that the history and these steps make once all that is idle is cut, if any.
    pub fn conclude(
        &mut self,
        ops: &[OpId],
        branches: Vec<Branch>,
        effort: &mut Effort,
    ) -> Result<Option<Story>, Halt> {
        let added = ops.iter().map(|&op| &self.grounding.task[op].operator);
        let steps = self.beginning.run.operators().chain(added).map(|it| it.step.clone()).collect();
        let Some(mut story) =
            finish(self.validator, self.grounding, &Story { steps, branches }, effort)?
        else {
            return Ok(None);
        };
        let (task, weights) = (&self.grounding.task, self.weights);
        let is_allowed = |step: &Step| {
            task.ops().any(|op| task[op].operator.step == *step && weights[op.index()] != NEVER)
        };
        effort.unhurried(|effort| {
            while let Some(direct) = straighten(self.validator, &story, is_allowed, effort)?
                && let Some(direct) = finish(self.validator, self.grounding, &direct, effort)?
            {
                story = direct;
            }
            Ok(Some(story))
        })
    }
}

/// The story once all that is idle is cut, if it is one.
pub fn finish(
    validator: &mut Validator,
    grounding: &Grounding,
    story: &Story,
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    // A story in hand is worth more than another turn of the search.
    effort.unhurried(|effort| match validator.rules {
        // No budget stretches to asking of each step whether some new thwarted plan makes it spare.
        Rules::Conflict if effort.budget_spent().is_some() => {
            let nothing = Imagination::new(grounding.task.only(&[]).into());
            let usual = validator.imagination.replace(nothing);
            let polished = polish(validator, story, effort);
            validator.imagination = usual;
            polished
        }
        _ => polish(validator, story, effort),
    })
}
