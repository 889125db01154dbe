//! Whether a world is well formed, whichever reader it came from.

mod contradictions;
mod formulas;

use rustc_hash::FxHashMap;

use crate::{
    Condition, KindId, Moment, Origin, Param, Problem, Problems, StepPattern, World,
    ground::{Extents, Simulator},
    problem::wrong_arity,
};

const MOST_KINDS: usize = 1_000;
const MOST_THINGS: usize = 100_000;
/// How many literals one step, the start, the ending or all the triggers together may expand to.
const MOST_LITERALS: usize = 2_000_000;
/// These have a meaning of their own in an s-expression.
const RESERVED: [&str; 4] = ["and", "not", "intends", "delegated"];

impl World {
    /// Finds every wrong number or kind of argument, unbound variable and repeated name, a world
    /// too large to run, a trigger that never stops firing at the start, and constraints that
    /// contradict themselves.
    pub fn check(&self) -> Result<(), Problems> {
        let mut problems = self.misshapen();
        if problems.is_empty() {
            let simulator = Simulator::new(self)?;
            problems = contradictions::repeated_moments(&simulator);
            problems.extend(contradictions::crossed_lengths(&simulator));
        }
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
    }

    /// What [`Self::check`] finds without running the world, and so even in a part of one.
    pub(crate) fn misshapen(&self) -> Vec<Problem> {
        if let Some(kind) = self.kinds.get(MOST_KINDS) {
            return vec![Problem::at(&kind.origin, format!("over {MOST_KINDS} kinds"))];
        }
        if let Some(thing) = self.things.get(MOST_THINGS) {
            return vec![Problem::at(&thing.origin, format!("over {MOST_THINGS} things"))];
        }
        let lineages = (0..self.kinds.len()).map(|kind| self.lineage(KindId(kind))).collect();
        let mut checker = Checker {
            world: self,
            extents: Extents::new(self),
            lineages,
            scope: Vec::new(),
            place: self.ending_origin(),
            problems: Vec::new(),
        };
        checker.names();
        checker.bodies();
        checker.constraints();
        checker.problems
    }
}

struct Checker<'w> {
    world: &'w World,
    extents: Extents,
    lineages: Vec<Vec<KindId>>,
    scope: Vec<&'w Param>,
    /// The nearest place that is known.
    place: &'w Origin,
    problems: Vec<Problem>,
}

impl<'w> Checker<'w> {
    fn fault(&mut self, message: String) {
        self.problems.push(Problem::at(self.place, message));
    }

    /// Checks that each name is well formed and unique.
    fn names(&mut self) {
        let world = self.world;
        let kinds = world.kinds.iter().map(|it| ("kind", &it.name, 0, &it.origin));
        let things = world.things.iter().map(|it| ("thing", &it.name, 0, &it.origin));
        let actions = world.actions.iter().map(|it| ("action", &it.name, 0, &it.origin));
        let facts = world.plain_predicates().map(|it| &world[it]);
        let facts = facts.map(|it| ("fact", &it.name, it.params.len(), &it.origin));
        let numbers = world.numbers.iter().map(|it| ("number", &it.name, 0, &it.origin));
        let endings = world.endings.iter().map(|it| ("ending", &it.name, 0, &it.origin));
        let tests = world.assertions.iter().map(|it| ("test", &it.name, 0, &it.origin));
        let all = kinds.chain(things).chain(facts).chain(numbers).chain(actions);
        let mut seen = FxHashMap::default();
        for (what, name, arity, origin) in all.chain(endings).chain(tests) {
            self.place = origin;
            let key = name.to_lowercase();
            if name.trim().is_empty() || name.contains(char::is_control) {
                self.fault(format!("{name:?} cannot be the name of this {what}"));
            } else if what == "fact" && RESERVED.contains(&key.as_str()) {
                self.fault(format!("`{name}` is built in, and cannot be the name of a fact"));
            } else if what == "number"
                && let Ok(fact) = world.predicate_named(name, 0)
            {
                self.fault(format!("a fact is already called `{name}`, at {}", world[fact].origin));
            } else if let Some(first) = seen.insert((what, key, arity), origin) {
                self.fault(format!("another {what} is already called `{name}`, at {first}"));
            }
        }
    }

    /// Checks the predicates, actions, triggers, start and ending.
    fn bodies(&mut self) {
        let world = self.world;
        for predicate in &world.predicates {
            self.place = &predicate.origin;
            self.quantified(&predicate.params, |_| 0);
        }
        for action in &world.actions {
            self.place = &action.origin;
            self.scope.extend(&action.params);
            self.count_variables();
            action.actors.iter().for_each(|&actor| _ = self.thing(actor));
            let size = self.condition(&action.precondition);
            let size = size.saturating_add(self.effects(&action.effects));
            let cases = action.wording.conditions().map(|it| self.condition(it));
            let size = cases.fold(size, usize::saturating_add);
            self.scope.clear();
            self.limit(size, &action.origin, &format!("the action `{}`", action.name));
        }
        let mut total = 0_usize;
        for trigger in &world.triggers {
            self.place = &trigger.origin;
            let size = self.quantified(&trigger.params, |this| {
                this.condition(&trigger.condition).saturating_add(this.effects(&trigger.effects))
            });
            total = total.saturating_add(size);
            if !self.limit(total, &trigger.origin, &format!("the trigger `{}`", trigger.name)) {
                total = 0;
            }
        }
        self.place = world.ending_origin();
        let size = self.effects(&world.start);
        self.limit(size, self.place, "the start");
        for ending in &world.endings {
            self.place = &ending.origin;
            let size = self.condition(&ending.condition);
            self.limit(size, &ending.origin, "the ending");
        }
    }

    fn constraints(&mut self) {
        let world = self.world;
        self.place = world.ending_origin();
        if !(1..=World::MOST_IMAGINATION).contains(&world.imagination) {
            self.fault(format!(
                "a thwarted plan may lack from 1 to {} steps",
                World::MOST_IMAGINATION
            ));
        }
        for constraint in &world.constraints {
            let place = constraint.origin.as_ref().unwrap_or(world.ending_origin());
            for moment in constraint.demand.moments() {
                self.moment(moment.as_ref(), place, "the constraint");
            }
        }
        for assertion in &world.assertions {
            for moment in assertion.moments() {
                self.moment(moment, &assertion.origin, "the test");
            }
        }
    }

    fn moment(&mut self, moment: Moment<&'w Condition>, place: &'w Origin, what: &str) {
        self.place = place;
        match moment {
            Moment::State(condition) => {
                let size = self.condition(condition);
                self.limit(size, place, what);
            }
            Moment::Event(pattern) => self.step_pattern(&pattern),
        }
    }

    fn step_pattern(&mut self, pattern: &StepPattern) {
        let action = &self.world[pattern.action];
        let (wanted, given) = (action.params.len(), pattern.args.len());
        if given > wanted {
            self.fault(wrong_arity(&action.name, wanted, given));
        }
        for (param, arg) in action.params.iter().zip(&pattern.args) {
            if let Some(arg) = arg
                && let Err(fault) = self.world.fit(&action.name, param, arg)
            {
                self.fault(fault);
            }
        }
    }

    /// Whether something that expands to this many literals is small enough. If not, that is a fault.
    fn limit(&mut self, size: usize, origin: &'w Origin, what: &str) -> bool {
        if size > MOST_LITERALS {
            self.place = origin;
            self.fault(format!(
                "{what} ranges over too much: it comes to more than {MOST_LITERALS} literals; \
                 use fewer variables or narrower kinds"
            ));
        }
        size <= MOST_LITERALS
    }
}
