//! The `causal` rules: every step can happen in its turn, and the ending holds.

use crate::{
    CausalLink, Event, Frame, Plan, Problem,
    ground::{Formula, Lit, Operator, Scene, Simulator, State},
};

/// Steps that have all happened, with what each did.
pub(super) struct Run<'a> {
    pub simulator: &'a Simulator<'a>,
    pub operators: &'a [Operator],
    pub scenes: Vec<Scene>,
}

impl<'a> Run<'a> {
    /// Takes the steps in turn, up to the first that cannot happen.
    pub fn new(simulator: &'a Simulator, operators: &'a [Operator]) -> Result<Self, Problem> {
        let mut run = Self { simulator, operators, scenes: Vec::new() };
        for (index, operator) in operators.iter().enumerate() {
            let state = run.before(index);
            if !operator.rule.condition.holds(state) {
                let lack = run.lack(&operator.rule.condition, state);
                return Err(run.fault(index, &format!("cannot happen: {lack}")));
            }
            run.scenes.push(simulator.apply(operator, state)?);
        }
        Ok(run)
    }

    /// The state before a step; before the step after the last, the final state.
    pub fn before(&self, step: usize) -> &State {
        step.checked_sub(1).map_or(self.simulator.start(), |previous| &self.scenes[previous].after)
    }

    /// The steps that assert a literal with nothing asserting the opposite from then until
    /// `consumer`, latest first. If it has held all along, the start comes last, as `None`.
    pub fn suppliers(&self, lit: Lit, consumer: usize) -> impl Iterator<Item = Option<usize>> {
        let standing = (0..=consumer).rev().take_while(move |&step| self.before(step).holds(lit));
        standing.map(|step| step.checked_sub(1)).filter(move |supplier| {
            supplier.is_none_or(|step| self.scenes[step].asserts.binary_search(&lit).is_ok())
        })
    }

    pub fn unreached_ending(&self) -> Option<Problem> {
        let (ending, last) = (self.simulator.ending(), self.before(self.scenes.len()));
        (!ending.holds(last)).then(|| {
            let message = format!("the ending is not reached: {}", self.lack(ending, last));
            Problem::at(&self.simulator.world().ending_origin, message)
        })
    }

    /// A problem with one step, placed at its action.
    pub fn fault(&self, index: usize, cause: &str) -> Problem {
        let (world, step) = (self.simulator.world(), &self.operators[index].step);
        let message = format!("step {}, {}, {cause}", index + 1, world.show_step(step));
        Problem::at(&world[step.action].origin, message)
    }

    /// Why a formula is false.
    fn lack(&self, formula: &Formula, state: &State) -> String {
        match formula.conjuncts().iter().find(|part| !part.holds(state)) {
            Some(part) if *part != Formula::FALSE => format!("it needs {}", self.show(part)),
            _ => "its conditions rule out these things".to_owned(),
        }
    }

    fn show(&self, formula: &Formula) -> String {
        const SHOWN: usize = 4;
        let (word, parts) = match formula {
            Formula::Lit(lit) => {
                return self.simulator.world().show_literal(&self.simulator.literal(*lit));
            }
            Formula::All(parts) => ("and", parts),
            Formula::Any(parts) => ("or", parts),
        };
        let shown: Vec<_> = parts.iter().take(SHOWN).map(|part| self.show(part)).collect();
        format!("({word} {}{})", shown.join(" "), if parts.len() > SHOWN { " ..." } else { "" })
    }

    /// The structure of a run that reaches the ending.
    pub fn plan(&self, frames: Vec<Frame>) -> Plan {
        let literals = |lits: &[Lit]| lits.iter().map(|&l| self.simulator.literal(l)).collect();
        let changes = |before, after: &State| literals(&Vec::from_iter(after.changes_from(before)));
        let events = self.operators.iter().zip(&self.scenes).enumerate();
        let events = events.map(|(index, (operator, scene))| Event {
            step: operator.step.clone(),
            actors: operator.actors.clone(),
            needs: literals(&scene.needs),
            asserts: literals(&scene.asserts),
            changes: changes(self.before(index), &scene.after),
        });
        let nothing = State::default();
        let start = changes(&nothing, self.simulator.start());
        Plan { start, events: events.collect(), links: self.links(), frames }
    }

    /// A link to each need from its latest supplier.
    fn links(&self) -> Vec<CausalLink> {
        let end = self.scenes.len();
        let mut ending = Vec::new();
        self.simulator.ending().needs(self.before(end), &mut ending);
        ending.sort_unstable();
        ending.dedup();
        let consumers = self.scenes.iter().map(|scene| &scene.needs).chain([&ending]).enumerate();
        let needs = consumers.flat_map(|(to, needs)| needs.iter().map(move |&lit| (to, lit)));
        needs
            .map(|(to, lit)| CausalLink {
                from: self.suppliers(lit, to).next().flatten(),
                to: (to < end).then_some(to),
                literal: self.simulator.literal(lit),
            })
            .collect()
    }
}
