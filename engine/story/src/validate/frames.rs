//! The `intentional` rules: each actor of each step has a frame that holds that step.
//!
//! A frame of actor *a* for goal *g* has
//! - a motivating step (or the start) that makes `intends(a, g)`, which stands until the final step;
//! - a later, final step by *a*, before which *g* is false and after which it is true, and which
//!   also needs *g*'s other literals;
//! - as members, the final step and each step by *a* after the motivating one that supplies a
//!   member, or that motivates another frame whose final step supplies one.

use std::collections::BTreeSet;

use super::Run;
use crate::{
    Atom, Frame, Problem, ThingId,
    ground::{Intention, Lit},
};

impl Run<'_> {
    /// Every frame, by final step.
    pub fn frames(&self) -> Vec<Frame> {
        let steps = 0..self.scenes.len();
        let reached: Vec<Vec<_>> = steps.clone().map(|step| self.reached(step).collect()).collect();
        // What stands behind a need: its suppliers, and the motivating steps of their frames.
        let behind = |needs: &[Lit], consumer| -> BTreeSet<usize> {
            let suppliers = needs.iter().flat_map(|&need| self.suppliers(need, consumer).flatten());
            let motives = |last: usize| {
                reached[last].iter().flat_map(move |goal| self.suppliers(goal.lit, last).flatten())
            };
            suppliers.flat_map(|supplier| motives(supplier).chain([supplier])).collect()
        };
        let behind_step: Vec<_> =
            steps.map(|step| behind(&self.scenes[step].needs, step)).collect();

        let mut frames = Vec::new();
        for (last, intentions) in reached.iter().enumerate() {
            for intention in intentions {
                let motives: Vec<_> = self.suppliers(intention.lit, last).collect();
                let earliest = motives.last().copied().flatten();
                let eligible =
                    |&step: &usize| Some(step) > earliest && self.acts(intention.actor, step);
                let mut members = BTreeSet::new();
                let mut pending = Vec::from_iter(behind(&intention.goal, last));
                pending.retain(eligible);
                pending.push(last);
                while let Some(member) = pending.pop() {
                    if members.insert(member) {
                        pending.extend(behind_step[member].iter().copied().filter(eligible));
                    }
                }
                // Of several motives that precede every member, a reader thinks of the latest.
                let first = members.first().copied();
                let motive = motives.into_iter().find(|&motive| motive < first).flatten();
                if let Atom::Intends { who, goal } = self.simulator.literal(intention.lit).atom {
                    frames.push(Frame { actor: who, goal, motive, steps: Vec::from_iter(members) });
                }
            }
        }
        frames
    }

    /// The intentions for which this is a final step.
    fn reached(&self, step: usize) -> impl Iterator<Item = &Intention> {
        let (before, after) = (self.before(step), self.before(step + 1));
        self.simulator.intentions().iter().filter(move |intention| {
            before.holds(intention.lit)
                && self.acts(intention.actor, step)
                && !before.holds_all(&intention.goal)
                && after.holds_all(&intention.goal)
        })
    }

    fn acts(&self, actor: ThingId, step: usize) -> bool {
        self.operators[step].actors.contains(&actor)
    }

    /// A problem for each actor of each step that none of the actor's frames holds.
    pub fn orphans(&self, frames: &[Frame]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (step, operator) in self.operators.iter().enumerate() {
            for &actor in &operator.actors {
                let holds = |f: &Frame| f.actor == actor && f.steps.binary_search(&step).is_ok();
                if frames.iter().any(holds) {
                    continue;
                }
                let name = &self.simulator.world()[actor].name;
                let wants = |it: &Intention| it.actor == actor && self.before(step).holds(it.lit);
                let cause = if self.simulator.intentions().iter().any(wants) {
                    format!("has no motive: it serves no goal that {name} holds and then reaches")
                } else {
                    format!("has no motive: {name} wants nothing")
                };
                problems.push(self.fault(step, &cause));
            }
        }
        problems
    }
}
