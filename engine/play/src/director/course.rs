//! Steps that are meant to be taken, and whether they still lead where they were meant to.

use std::sync::Arc;

use storyloom_runtime::Result;
use storyloom_story::{Frame, Literal, Part, Plan, Step, Target, ThingId, ground::State};

use crate::{Position, stage::Machine, turn::Reason};

/// A way to an ending, or to a character's goal.
#[derive(Clone, Debug)]
pub struct Course {
    pub target: Target,
    pub part: Part,
    pub steps: Vec<Arc<Planned>>,
}

/// A step of a course, with the reasons of its actors other than the player.
#[derive(Debug)]
pub struct Planned {
    pub step: Step,
    pub actors: Vec<ThingId>,
    pub reasons: Vec<Reason>,
}

impl Course {
    /// The steps that happen in a validated plan.
    pub fn new(
        plan: &Plan,
        target: Target,
        part: Part,
        player: ThingId,
        machine: &Machine,
        from: &Position,
    ) -> Self {
        let mut steps = Vec::new();
        for (index, event) in plan.events.iter().enumerate().filter(|it| it.1.branch.is_none()) {
            let reason = |frame: &Frame| {
                let earlier = plan.events[..index].iter().filter(|it| it.branch.is_none());
                let changes = Vec::from_iter(earlier.flat_map(|it| &it.changes));
                let is_met = frame.goal.literals().iter().all(|part| {
                    let part = Literal::from(part.clone());
                    let latest = changes.iter().rfind(|it| it.atom == part.atom);
                    latest.map_or_else(|| machine.is_true(&part, &from.state), |it| **it == part)
                });
                let next = frame.steps.iter().find(|&&later| later > index);
                let next = next.map(|&later| plan.events[later].step.clone());
                Reason { actor: frame.actor, goal: frame.goal.clone(), next, lapses: !is_met }
            };
            let others = event.actors.iter().filter(|&&actor| actor != player);
            let frames = others.filter_map(|&actor| {
                plan.frames.iter().find(|it| it.actor == actor && it.steps.contains(&index))
            });
            let (step, actors) = (event.step.clone(), event.actors.clone());
            steps.push(Arc::new(Planned { step, actors, reasons: frames.map(reason).collect() }));
        }
        Self { target, part, steps }
    }

    pub fn plain_steps(&self) -> Vec<Step> {
        self.steps.iter().map(|it| it.step.clone()).collect()
    }

    pub fn involves(&self, actor: ThingId) -> bool {
        self.steps.iter().any(|it| it.actors.contains(&actor))
    }

    /// What is left once a step has been `taken` and led to `now`, if that still reaches the target.
    pub fn after(
        &self,
        taken: Option<&Step>,
        machine: &mut Machine,
        now: &Position,
    ) -> Result<Option<Self>> {
        if let Some(index) = self.steps.iter().position(|it| Some(&it.step) == taken) {
            let mut rest = self.clone();
            rest.steps.remove(index);
            if let Some(rest) = rest.followed(machine, now)? {
                return Ok(Some(rest));
            }
        }
        self.followed(machine, now)
    }

    /// Whether one of the steps can be taken now, ahead of those before it, with nothing lost.
    pub fn can_lead_with(
        &self,
        index: usize,
        machine: &mut Machine,
        now: &Position,
    ) -> Result<bool> {
        if !self.steps[index].is_ready(machine, now)? {
            return Ok(false);
        }
        let mut hoisted = self.clone();
        hoisted.steps[..=index].rotate_right(1);
        Ok(hoisted.followed(machine, now)?.is_some_and(|it| it.steps.len() == self.steps.len()))
    }

    /// The course less the steps that cannot happen or have lost their point, if it still reaches
    /// its target and no worse ending first.
    pub fn followed(&self, machine: &mut Machine, from: &Position) -> Result<Option<Self>> {
        let is_reached = |machine: &Machine, state: &State| match &self.target {
            Target::Goal(goal) => machine.are_true(goal.literals(), state),
            Target::Ending(_) => false,
        };
        if is_reached(machine, &from.state) {
            return Ok(None);
        }
        let (mut now, mut steps) = (from.clone(), Vec::new());
        for planned in &self.steps {
            let Ok(outcome) = machine.take(&planned.step, &now)? else { continue };
            if !planned.has_motives(machine, &now) || machine.is_idle(&planned.step, &outcome, &now)
            {
                continue;
            }
            steps.push(planned.clone());
            match (&self.target, outcome.ending) {
                (&Target::Ending(wanted), Some(ending)) if ending > wanted => break,
                (_, None) if !is_reached(machine, &outcome.scene.after) => now = outcome.position(),
                _ => return Ok(Some(Self { target: self.target.clone(), part: self.part, steps })),
            }
        }
        Ok(None)
    }
}

impl Planned {
    /// Whether it can happen, and its actors want it to.
    pub fn is_ready(&self, machine: &mut Machine, now: &Position) -> Result<bool> {
        Ok(self.has_motives(machine, now) && machine.take(&self.step, now)?.is_ok())
    }

    pub fn has_motives(&self, machine: &Machine, now: &Position) -> bool {
        self.reasons.iter().all(|reason| {
            machine.is_true(&reason.intention(), &now.state)
                && !(reason.lapses && machine.are_true(reason.goal.literals(), &now.state))
        })
    }
}
