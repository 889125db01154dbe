//! Whether a world is well formed, whichever reader it came from.

mod contradictions;

use rustc_hash::FxHashMap;

use crate::{
    Atom, AtomPattern, Condition, Domain, Effect, Fact, GoalPattern, KindId, Moment, Origin, Param,
    Problem, Problems, Term, Variable, World,
    ground::{Extents, Simulator},
    problem::wrong_arity,
};

const MOST_KINDS: usize = 1_000;
const MOST_THINGS: usize = 100_000;
const MOST_VARIABLES: usize = 32;
/// How many literals one step, the start, the ending or all the triggers together may expand to.
const MOST_LITERALS: usize = 2_000_000;
/// These have a meaning of their own in an s-expression.
const RESERVED: [&str; 4] = ["and", "not", "intends", "delegated"];

impl World {
    /// Finds every wrong number or kind of argument, unbound variable and repeated name, a world
    /// too large to run, a trigger that never stops firing at the start, and constraints that
    /// contradict themselves.
    pub fn check(&self) -> Result<(), Problems> {
        if let Some(kind) = self.kinds.get(MOST_KINDS) {
            return Err(Problem::at(&kind.origin, format!("over {MOST_KINDS} kinds")).into());
        }
        if let Some(thing) = self.things.get(MOST_THINGS) {
            return Err(Problem::at(&thing.origin, format!("over {MOST_THINGS} things")).into());
        }
        let lineages = (0..self.kinds.len()).map(|kind| self.lineage(KindId(kind))).collect();
        let mut checker = Checker {
            world: self,
            extents: Extents::new(self),
            lineages,
            scope: Vec::new(),
            place: &self.ending_origin,
            problems: Vec::new(),
        };
        checker.names();
        checker.bodies();
        checker.constraints();
        if checker.problems.is_empty() {
            let simulator = Simulator::new(self)?;
            checker.problems = contradictions::repeated_moments(&simulator);
            checker.problems.extend(contradictions::crossed_lengths(&simulator));
        }
        checker.problems.dedup();
        if checker.problems.is_empty() { Ok(()) } else { Err(Problems(checker.problems)) }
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

    fn names(&mut self) {
        let world = self.world;
        let kinds = world.kinds.iter().map(|it| ("kind", &it.name, 0, &it.origin));
        let things = world.things.iter().map(|it| ("thing", &it.name, 0, &it.origin));
        let actions = world.actions.iter().map(|it| ("action", &it.name, 0, &it.origin));
        let facts =
            world.predicates.iter().map(|it| ("fact", &it.name, it.params.len(), &it.origin));
        let mut seen = FxHashMap::default();
        for (what, name, arity, origin) in kinds.chain(things).chain(facts).chain(actions) {
            self.place = origin;
            let key = name.to_lowercase();
            if name.trim().is_empty() || name.contains(char::is_control) {
                self.fault(format!("{name:?} cannot be the name of this {what}"));
            } else if what == "fact" && RESERVED.contains(&key.as_str()) {
                self.fault(format!("`{name}` is built in, and cannot be the name of a fact"));
            } else if let Some(first) = seen.insert((what, key, arity), origin) {
                self.fault(format!("another {what} is already called `{name}`, at {first}"));
            }
        }
    }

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
        self.place = &world.ending_origin;
        let size = self.effects(&world.start);
        self.limit(size, self.place, "the start");
        self.place = &world.ending_origin;
        let size = self.condition(&world.ending);
        self.limit(size, &world.ending_origin, "the ending");
    }

    fn constraints(&mut self) {
        let world = self.world;
        self.place = &world.ending_origin;
        if !(1..=World::MOST_IMAGINATION).contains(&world.imagination) {
            self.fault(format!(
                "a thwarted plan may lack from 1 to {} steps",
                World::MOST_IMAGINATION
            ));
        }
        for constraint in &world.constraints {
            let place = constraint.origin.as_ref().unwrap_or(&world.ending_origin);
            for moment in constraint.demand.moments() {
                self.place = place;
                match moment {
                    Moment::State(condition) => {
                        let size = self.condition(condition);
                        self.limit(size, place, "the constraint");
                    }
                    Moment::Event(pattern) => {
                        let action = &world[pattern.action];
                        let (wanted, given) = (action.params.len(), pattern.args.len());
                        if given > wanted {
                            self.fault(wrong_arity(&action.name, wanted, given));
                        }
                        for (param, arg) in action.params.iter().zip(&pattern.args) {
                            if let Some(Err(fault)) =
                                arg.as_ref().map(|it| world.fit(&action.name, param, it))
                            {
                                self.fault(fault);
                            }
                        }
                    }
                }
            }
        }
    }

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

    fn count_variables(&mut self) {
        if self.scope.len() > MOST_VARIABLES {
            self.fault(format!("more than {MOST_VARIABLES} variables are in use at once"));
        }
    }

    /// Checks a body under more variables. Like the next two, returns the size of its expansion.
    fn quantified(&mut self, params: &'w [Param], body: impl FnOnce(&mut Self) -> usize) -> usize {
        let mut bindings = 1_usize;
        for param in params {
            if param.domain == Domain::Goals {
                self.fault(format!("`{}` is a goal, which only an action can take", param.name));
            }
            bindings = bindings.saturating_mul(self.extents.things(&param.domain).len().max(1));
        }
        self.scope.extend(params);
        self.count_variables();
        let size = body(self);
        self.scope.truncate(self.scope.len() - params.len());
        size.max(1).saturating_mul(bindings)
    }

    fn condition(&mut self, condition: &'w Condition) -> usize {
        match condition {
            Condition::Atom(atom, origin) => self.atom(atom, origin),
            Condition::Goal(variable) => self.goal_variable(*variable),
            Condition::Equal(left, right) => _ = (self.thing(*left), self.thing(*right)),
            Condition::Not(inner) => return self.condition(inner),
            Condition::All(parts) | Condition::Any(parts) => {
                return parts
                    .iter()
                    .map(|part| self.condition(part))
                    .fold(0, usize::saturating_add);
            }
            Condition::ForAll(params, inner) | Condition::Exists(params, inner) => {
                return self.quantified(params, |this| this.condition(inner));
            }
        }
        1
    }

    fn effects(&mut self, effects: &'w [Effect]) -> usize {
        let size = |effect: &'w Effect| match effect {
            Effect::Assert(literal, origin) => {
                self.atom(&literal.atom, origin);
                1
            }
            Effect::Goal(variable) => {
                self.goal_variable(*variable);
                1
            }
            Effect::When(condition, inner) => {
                // Each conditional effect within has its own copy of the condition.
                self.condition(condition).max(1).saturating_mul(self.effects(inner).max(1))
            }
            Effect::ForAll(params, inner) => self.quantified(params, |this| this.effects(inner)),
        };
        effects.iter().map(size).fold(0, usize::saturating_add)
    }

    fn atom(&mut self, atom: &AtomPattern, origin: &'w Origin) {
        self.place = origin;
        let (characters, goal) = match atom {
            Atom::Fact(fact) => return self.fact(fact),
            Atom::Intends { who, goal } => ([*who, *who], goal),
            Atom::Delegated { by, goal, to } => ([*by, *to], goal),
        };
        characters.into_iter().for_each(|character| _ = self.thing(character));
        match goal {
            GoalPattern::Variable(variable) => self.goal_variable(*variable),
            GoalPattern::Literals(parts) if parts.is_empty() => {
                self.fault("a goal must have at least one fact".to_owned());
            }
            GoalPattern::Literals(parts) => parts.iter().for_each(|part| self.fact(&part.atom)),
        }
    }

    fn fact(&mut self, fact: &Fact<Term>) {
        let predicate = &self.world[fact.predicate];
        if predicate.params.len() != fact.args.len() {
            return self.fault(wrong_arity(
                &predicate.name,
                predicate.params.len(),
                fact.args.len(),
            ));
        }
        for (param, &arg) in predicate.params.iter().zip(&fact.args) {
            let (Domain::Things(wanted), Some((name, own))) = (&param.domain, self.thing(arg))
            else {
                continue;
            };
            let has =
                |lineage: &[KindId], kinds: &[KindId]| kinds.iter().any(|k| lineage.contains(k));
            // A variable of a wider kind will do, since some of its things fit.
            let fits = own.iter().any(|kind| has(&self.lineages[kind.0], wanted))
                || matches!(arg, Term::Variable(_))
                    && self.lineages.iter().any(|it| has(it, wanted) && has(it, own));
            if !fits {
                let wanted = self.world.show_domain(&param.domain);
                let own = self.world.show_domain(&Domain::Things(own.to_vec()));
                self.fault(format!(
                    "the `{}` of `{}` must be {wanted}, but `{name}` is {own}",
                    param.name, predicate.name
                ));
            }
        }
    }

    /// The name and kinds of a term that must be a thing.
    fn thing(&mut self, term: Term) -> Option<(&'w str, &'w [KindId])> {
        let param = match term {
            Term::Thing(thing) => return Some((&self.world[thing].name, &self.world[thing].kinds)),
            Term::Variable(variable) => self.param(variable)?,
        };
        match &param.domain {
            Domain::Things(kinds) => return Some((&param.name, kinds)),
            Domain::Goals => self.fault(format!("`{}` is a goal, not a thing", param.name)),
        }
        None
    }

    fn goal_variable(&mut self, variable: Variable) {
        if let Some(param) = self.param(variable).filter(|param| param.domain != Domain::Goals) {
            self.fault(format!("`{}` is a thing, not a goal or a fact", param.name));
        }
    }

    fn param(&mut self, variable: Variable) -> Option<&'w Param> {
        let param = self.scope.get(variable.0).copied();
        if param.is_none() {
            self.fault("a variable is used where it is not bound".to_owned());
        }
        param
    }
}
