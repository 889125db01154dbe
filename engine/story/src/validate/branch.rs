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

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashSet;

use super::{Commitment, Run};
use crate::{
    Atom, Branch, Effort, Halt, Problem, Rules, ThingId, Value,
    ground::{Cast, Intention, Lit, Operator, Simulator},
};

/// A branch that meets the third condition.
#[derive(Clone, Debug)]
pub(super) struct Thwarted {
    pub(super) run: Run,
    pub(super) fork: usize,
    pub(super) frames: Vec<Commitment>,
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
        imagined: &[Rc<Operator>],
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
                if !self.has_shortcut(simulator, step, intention, effort)? {
                    self.explained.push((step, index));
                    return Ok(Explains::Yes);
                }
                verdict = Explains::Needlessly;
            }
        }
        Ok(verdict)
    }

    fn has_shortcut(
        &self,
        simulator: &mut Simulator,
        omitted: usize,
        intention: &Intention,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let used = self.frames.iter().map(|frame| frame.fulfilment.intention.lit);
        let surviving: Vec<Lit> = used.filter(|&lit| self.run.last().holds(lit)).collect();
        let cast = shortcut_cast(simulator, &self.run, &surviving);
        let mut seen = FxHashSet::default();
        let mut pending = vec![(omitted + 1, self.run.before(omitted).clone())];
        while let Some((step, state)) = pending.pop() {
            effort.spend(10)?;
            effort.hold(seen.len() * (100 + simulator.atom_count() / 8))?;
            if step == self.run.len() {
                if state.holds_all(&intention.goal) && state.holds_all(&surviving) {
                    return Ok(true);
                }
                continue;
            }
            if !seen.insert((step, state.clone())) {
                continue;
            }
            let kept = simulator.shared_operator(&self.run.operator(step).step);
            let free = step >= self.fork || kept.actors.contains(&intention.actor);
            if free || !kept.rule.condition.holds(&state) {
                pending.push((step + 1, state.clone()));
            }
            let mut variants = Vec::new();
            if free {
                let holds = |lit| state.holds(lit);
                simulator.steps(kept.step.action, &cast, &holds, effort, &mut |variant, _| {
                    variants.extend((*variant != kept.step).then(|| variant.clone()));
                    Ok(())
                })?;
            }
            for variant in variants.iter().chain([&kept.step]) {
                let operator = simulator.shared_operator(variant);
                if operator.rule.condition.holds(&state) {
                    pending.push((step + 1, simulator.apply(&operator, &state)?.after));
                }
            }
        }
        Ok(false)
    }
}

/// Whether the intention stands, and its goal is false, before each step from `first` to `last`.
pub(super) fn is_pursued(run: &Run, intention: &Intention, first: usize, last: usize) -> bool {
    (first..=last)
        .map(|step| run.before(step))
        .all(|state| state.holds(intention.lit) && !state.holds_all(&intention.goal))
}

/// The arguments that a shortcut tries. Where a goal can only give a motive, those of the
/// intentions that must survive are the only ones that matter, beside the ones already passed.
fn shortcut_cast(simulator: &Simulator, run: &Run, surviving: &[Lit]) -> Cast {
    let mut goals = BTreeSet::new();
    for arg in run.operators().flat_map(|operator| &operator.step.args) {
        if let Value::Goal(goal) = arg {
            goals.insert(goal.clone());
        }
    }
    if goals.is_empty() || simulator.world().reads_goals() {
        return Cast::default();
    }
    for &lit in surviving {
        if let Atom::Intends { goal, .. } = simulator.literal(lit).atom {
            goals.extend(goal.literals().iter().cloned());
        }
    }
    Cast { things: None, goals: Some(goals) }
}
