//! The `conflict` rules: a plan may be thwarted.
//!
//! A step *s* may be explained for actor *a* by a *branch*: the story up to *s* or later, and then
//! a few imagined steps that can happen, such that for some goal *g*
//! 1. from just before *s* until the last step, *a* intends *g* and *g* is false;
//! 2. a frame of *a* for *g* holds *s* and ends at the last step;
//! 3. each imagined step has actors, each with a frame in the branch that holds it, and passes no
//!    goal as an argument; each but the last supplies a later step or motivates a frame;
//! 4. no *shortcut* also ends with *g*, and with the surviving intentions that the branch's frames
//!    use. A shortcut omits *s*; it omits, keeps or changes the arguments of each later step that
//!    is *a*'s or imagined; other steps happen if they still can.

use std::{collections::BTreeSet, sync::Arc};

use super::{Run, RunFrame, shortcut::Omission};
use crate::{
    Branch, Effort, Halt, Problem, Rules, ThingId,
    ground::{Intention, Lit, Operator, Simulator, State},
};

/// A branch that meets the third condition.
#[derive(Clone, Debug)]
pub(super) struct Thwarted {
    pub(super) run: Run,
    pub(super) fork: usize,
    pub(super) frames: Vec<RunFrame>,
    /// The steps that it has been found to explain, each with the index of the frame that does.
    pub(super) explained: Vec<(usize, usize)>,
}

/// Whether a branch explains a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Explains {
    Yes,
    No,
    /// It would, but for a shortcut.
    Needlessly,
}

impl Explains {
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }
}

/// Whether a step is of a sort that can be imagined.
pub(super) fn is_imaginable(operator: &Operator) -> bool {
    !operator.actors.is_empty() && operator.step.args.iter().all(|arg| arg.thing().is_some())
}

impl Thwarted {
    /// The branch in which these steps follow a run, if it meets the third condition.
    pub(super) fn new(
        simulator: &Simulator,
        mut run: Run,
        imagined: &[Arc<Operator>],
    ) -> Result<Option<Self>, Problem> {
        let fork = run.len();
        if !(1..=simulator.world().imagination).contains(&imagined.len()) {
            return Ok(None);
        }
        for operator in imagined {
            if !is_imaginable(operator) || !run.take(simulator, operator)? {
                return Ok(None);
            }
        }
        let frames = run.frames(simulator.minds(), Rules::Conflict);
        let mut useful = BTreeSet::new();
        for step in fork..run.len() {
            useful.extend(run.supplying(&run.scene(step).needs, step));
        }
        for frame in &frames {
            useful.extend(run.supplying(&frame.fulfilment.needs, frame.last));
            useful.extend(frame.motives.iter().flatten());
        }
        let sound = run.orphans(&frames, fork).is_empty()
            && (fork..run.len() - 1).all(|step| useful.contains(&step));
        Ok(sound.then_some(Self { run, fork, frames, explained: Vec::new() }))
    }

    /// The imagined steps, and where they fork.
    pub fn branch(&self) -> Branch {
        let steps = self.run.operators().skip(self.fork).map(|it| it.step.clone()).collect();
        Branch { fork: self.fork, steps }
    }

    /// Tests the other conditions for one step, and records a success.
    pub(super) fn explain(
        &mut self,
        simulator: &mut Simulator,
        step: usize,
        actor: ThingId,
        effort: &mut Effort,
    ) -> Result<Explains, Halt> {
        let mut verdict = Explains::No;
        for (index, frame) in self.frames.iter().enumerate() {
            let intention = &frame.fulfilment.intention;
            if step < self.fork
                && frame.last + 1 == self.run.len()
                && frame.holds(step, actor)
                && is_pursued(&self.run, intention, step, frame.last)
            {
                let mut end = surviving(&self.frames, self.run.last());
                end.extend(intention.goal.iter());
                let omission = Omission { run: &self.run, fork: self.fork, step, actor };
                if !omission.reaches(simulator, &end, effort)? {
                    self.explained.push((step, index));
                    return Ok(Explains::Yes);
                }
                verdict = Explains::Needlessly;
            }
        }
        Ok(verdict)
    }
}

/// The intentions of these frames that still stand in a state, in order.
pub(super) fn surviving<'a>(
    frames: impl IntoIterator<Item = &'a RunFrame>,
    state: &State,
) -> Vec<Lit> {
    let used = frames.into_iter().map(|frame| frame.fulfilment.intention.lit);
    Vec::from_iter(BTreeSet::from_iter(used.filter(|&lit| state.holds(lit))))
}

/// Whether the intention stands, and its goal is false, before each step from `first` to `last`.
pub(super) fn is_pursued(run: &Run, intention: &Intention, first: usize, last: usize) -> bool {
    (first..=last)
        .map(|step| run.before(step))
        .all(|state| state.holds(intention.lit) && !state.holds_all(&intention.goal))
}
