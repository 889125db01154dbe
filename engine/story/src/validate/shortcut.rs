//! The search for a shortcut: a way to a branch's goal that does without one of its steps.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashSet;

use super::Run;
use crate::{
    Atom, Effort, Halt, Step, ThingId, Value,
    ground::{Bounded, Cast, Lit, Reach, Simulator, State},
};

/// What a shortcut may do in the place of one step of the branch.
struct Place {
    /// The steps worth trying.
    steps: Vec<Arc<Bounded>>,
    /// Whether it chooses among them or omits the step; if not, the step happens if it can.
    free: bool,
    /// The literals that can matter from here on.
    wanted: Vec<Lit>,
}

/// A branch, one of its steps, and that step's actor.
pub(super) struct Omission<'a> {
    pub run: &'a Run,
    pub fork: usize,
    pub step: usize,
    pub actor: ThingId,
}

impl Omission<'_> {
    /// Whether some shortcut ends with all these literals true.
    pub fn reaches(
        &self,
        simulator: &mut Simulator,
        end: &[Lit],
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let Some(mut places) = self.places(simulator, end, effort)? else { return Ok(false) };
        keep_useful(&mut places, end);
        let mut seen = FxHashSet::default();
        let mut pending = vec![(0, self.run.before(self.step).clone())];
        while let Some((index, state)) = pending.pop() {
            let Some(place) = places.get(index) else {
                if state.holds_all(end) {
                    return Ok(true);
                }
                continue;
            };
            effort.spend(10 + place.steps.len() + place.wanted.len() / 4)?;
            effort.hold(seen.len() * (100 + place.wanted.len() / 8))?;
            let mut relevant = State::default();
            for (bit, &lit) in place.wanted.iter().enumerate() {
                relevant.set(Lit::new(bit, state.holds(lit)));
            }
            if !seen.insert((index, relevant)) {
                continue;
            }
            let operators = place.steps.iter().map(|it| &it.operator);
            let possible = Vec::from_iter(operators.filter(|it| it.rule.condition.holds(&state)));
            pending.extend((place.free || possible.is_empty()).then(|| (index + 1, state.clone())));
            for operator in possible {
                pending.push((index + 1, simulator.apply(operator, &state)?.after));
            }
        }
        Ok(false)
    }

    /// The steps that might happen in each place if nothing were undone, unless even they fall short.
    fn places(
        &self,
        simulator: &mut Simulator,
        end: &[Lit],
        effort: &mut Effort,
    ) -> Result<Option<Vec<Place>>, Halt> {
        let cast = self.cast(simulator, end);
        let mut reach = Reach::new(self.run.before(self.step));
        let mut places = Vec::new();
        for index in self.step + 1..self.run.len() {
            let kept = self.run.operator(index);
            let free = index >= self.fork || kept.actors.contains(&self.actor);
            let mut steps = Vec::new();
            if free {
                let mut note = |step: &Step, effort: &mut Effort| {
                    if *step != kept.step {
                        steps.push(step.clone());
                    }
                    effort.spend(10)?;
                    effort.hold(steps.len() * 1_000)
                };
                let possible = |lit| reach.allows(lit);
                simulator.steps(kept.step.action, &cast, &possible, &[], effort, &mut note)?;
            }
            // The step as it stands goes last, so that it is tried first.
            let mut steps =
                Vec::from_iter(steps.iter().chain([&kept.step]).map(|it| simulator.bounded(it)));
            steps.retain(|it| it.operator.rule.condition.evaluate(&|lit| reach.allows(lit)));
            steps.iter().flat_map(|it| &it.may_assert).for_each(|&lit| reach.add(lit));
            places.push(Place { steps, free, wanted: Vec::new() });
        }
        Ok(end.iter().all(|&lit| reach.allows(lit)).then_some(places))
    }

    /// The arguments to try. Where a goal can do no more than give a motive, the only ones that
    /// matter are those of the intentions that must survive.
    fn cast(&self, simulator: &Simulator, end: &[Lit]) -> Cast {
        let mut goals = BTreeSet::new();
        for arg in self.run.operators().flat_map(|operator| &operator.step.args) {
            if let Value::Goal(goal) = arg {
                goals.insert(goal.clone());
            }
        }
        if goals.is_empty() || simulator.world().reads_goals() {
            return Cast::default();
        }
        for &lit in end {
            if let Atom::Intends { goal, .. } = simulator.literal(lit).atom {
                goals.extend(goal.literals().iter().cloned());
            }
        }
        Cast { goals: Some(goals), ..Cast::default() }
    }
}

/// Drops each optional step that asserts nothing that could help later, since omitting it is as good.
fn keep_useful(places: &mut [Place], end: &[Lit]) {
    let mut wanted = BTreeSet::from_iter(end.iter().copied());
    for place in places.iter_mut().rev() {
        let free = place.free;
        let matters = |lit: &Lit| wanted.contains(lit) || !free && wanted.contains(&!*lit);
        place.steps.retain(|step| step.may_assert.iter().any(matters));
        for step in &place.steps {
            wanted.extend(&step.may_need);
            // Unless it only lets a chosen step happen, a condition may help by being false.
            if !free || !step.is_plain {
                wanted.extend(step.may_need.iter().map(|&lit| !lit));
            }
        }
        place.wanted = Vec::from_iter(wanted.iter().copied());
    }
}
