//! Checks conditions and effects: their variables, the kinds of their arguments, and their size.

use super::Checker;
use crate::{
    Atom, AtomPattern, Condition, Domain, Effect, Fact, GoalPattern, KindId, Origin, Param, Term,
    Variable, problem::wrong_arity,
};

const MOST_VARIABLES: usize = 32;

impl<'w> Checker<'w> {
    pub(super) fn count_variables(&mut self) {
        if self.scope.len() > MOST_VARIABLES {
            self.fault(format!("more than {MOST_VARIABLES} variables are in use at once"));
        }
    }

    /// Checks a body under more variables. Like the next two, returns the size of its expansion.
    pub(super) fn quantified(
        &mut self,
        params: &'w [Param],
        body: impl FnOnce(&mut Self) -> usize,
    ) -> usize {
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

    pub(super) fn condition(&mut self, condition: &'w Condition) -> usize {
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

    pub(super) fn effects(&mut self, effects: &'w [Effect]) -> usize {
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
        let number = self.world.bound(fact.predicate, true).map(|(it, _)| &self.world[it].name);
        let owner = number.unwrap_or(&predicate.name);
        if predicate.params.len() != fact.args.len() {
            return self.fault(wrong_arity(owner, predicate.params.len(), fact.args.len()));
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
                    param.name, owner
                ));
            }
        }
    }

    /// The name and kinds of a term that must be a thing.
    pub(super) fn thing(&mut self, term: Term) -> Option<(&'w str, &'w [KindId])> {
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
