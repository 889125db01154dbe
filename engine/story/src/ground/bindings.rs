//! The ways of binding variables, and patterns under a binding.

use std::{borrow::Cow, ops::ControlFlow};

use crate::{
    Atom, AtomPattern, Condition, Domain, Effect, Fact, Goal, GoalPattern, KindId, Literal, Param,
    Term, ThingId, Value, Variable, World,
};

/// The things of each kind.
#[derive(Clone, Debug)]
pub(crate) struct Extents(Vec<Vec<ThingId>>);

impl Extents {
    pub fn new(world: &World) -> Self {
        let lineages: Vec<_> = (0..world.kinds.len()).map(|k| world.lineage(KindId(k))).collect();
        let mut extents = vec![Vec::new(); world.kinds.len()];
        for (index, thing) in world.things.iter().enumerate() {
            for kind in thing.kinds.iter().flat_map(|kind| &lineages[kind.0]) {
                if extents[kind.0].last() != Some(&ThingId(index)) {
                    extents[kind.0].push(ThingId(index));
                }
            }
        }
        Self(extents)
    }

    /// The things that a variable can stand for, in the order of their declaration.
    pub fn things(&self, domain: &Domain) -> Cow<'_, [ThingId]> {
        match domain {
            Domain::Goals => Cow::Borrowed(&[]),
            Domain::Things(kinds) if kinds.len() == 1 => Cow::Borrowed(&self.0[kinds[0].0]),
            Domain::Things(kinds) => {
                let mut things: Vec<_> = kinds.iter().flat_map(|k| self.0[k.0].clone()).collect();
                things.sort();
                things.dedup();
                Cow::Owned(things)
            }
        }
    }

    /// Calls `visit` with `scope` extended by each binding of these variables.
    pub fn each(
        &self,
        params: &[Param],
        scope: &mut Vec<Value>,
        visit: &mut dyn FnMut(&mut Vec<Value>),
    ) {
        let Some((first, rest)) = params.split_first() else { return visit(scope) };
        for &thing in self.things(&first.domain).iter() {
            scope.push(Value::Thing(thing));
            self.each(rest, scope, visit);
            scope.pop();
        }
    }
}

/// Enumerates bindings, and tests each plain conjunct of a condition as soon as it is bound.
pub(crate) struct Join<'w> {
    candidates: Vec<Vec<Value>>,
    /// For each number of bound variables, the conjuncts that it completes, with their signs.
    tests: Vec<Vec<(&'w Condition, bool)>>,
}

impl<'w> Join<'w> {
    /// `candidates` has the values to try for each variable.
    pub fn new(candidates: Vec<Vec<Value>>, condition: &'w Condition) -> Self {
        let mut join = Self { tests: vec![Vec::new(); candidates.len() + 1], candidates };
        join.schedule(condition, true);
        join
    }

    fn schedule(&mut self, condition: &'w Condition, positive: bool) {
        let terms = match condition {
            Condition::Not(inner) => return self.schedule(inner, !positive),
            Condition::All(parts) if positive => {
                return parts.iter().for_each(|part| self.schedule(part, true));
            }
            Condition::Equal(left, right) => vec![*left, *right],
            Condition::Atom(Atom::Fact(fact), _) => fact.args.clone(),
            _ => return,
        };
        let bound = terms.iter().filter_map(|term| term.variable()).map(|v| v.0 + 1).max();
        self.tests[bound.unwrap_or(0)].push((condition, positive));
    }

    /// Visits each binding for which `possible` admits every plain conjunct. The visitor is also
    /// called, with `None`, for each value that is tried, so that it can stop a fruitless search.
    pub fn run<C, B>(
        &self,
        context: &mut C,
        scope: &mut Vec<Value>,
        possible: &impl Fn(&C, &Fact<Term>, bool, &[Value]) -> bool,
        visit: &mut impl FnMut(&mut C, Option<&mut Vec<Value>>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let admitted = self.tests[scope.len()].iter().all(|&(test, positive)| match test {
            Condition::Equal(left, right) => (left.bind(scope) == right.bind(scope)) == positive,
            Condition::Atom(Atom::Fact(fact), _) => possible(context, fact, positive, scope),
            _ => true,
        });
        if !admitted {
            return visit(context, None);
        }
        let Some(values) = self.candidates.get(scope.len()) else {
            return visit(context, Some(scope));
        };
        for value in values {
            scope.push(value.clone());
            let flow = self.run(context, scope, possible, visit);
            scope.pop();
            flow?;
        }
        ControlFlow::Continue(())
    }
}

impl World {
    /// For each predicate, whether it is the same in every state.
    pub(crate) fn rigid_predicates(&self) -> Vec<bool> {
        let mut rigid = vec![true; self.predicates.len()];
        let effects = self.actions.iter().map(|action| &action.effects);
        let mut pending: Vec<_> = effects.chain(self.triggers.iter().map(|t| &t.effects)).collect();
        while let Some(effects) = pending.pop() {
            for effect in effects {
                match effect {
                    Effect::Assert(Literal { atom: Atom::Fact(fact), .. }, _) => {
                        rigid[fact.predicate.0] = false;
                    }
                    Effect::Assert(..) => {}
                    Effect::Goal(_) => rigid.fill(false),
                    Effect::When(_, inner) | Effect::ForAll(_, inner) => {
                        pending.push(inner);
                    }
                }
            }
        }
        rigid
    }
}

impl Term {
    pub(crate) fn variable(self) -> Option<Variable> {
        match self {
            Self::Thing(_) => None,
            Self::Variable(variable) => Some(variable),
        }
    }

    pub(crate) fn bind(self, scope: &[Value]) -> ThingId {
        match self {
            Self::Thing(thing) => thing,
            Self::Variable(variable) => match scope[variable.0] {
                Value::Thing(thing) => thing,
                Value::Goal(_) => unreachable!("a checked world uses no goal as a thing"),
            },
        }
    }
}

impl Variable {
    pub(crate) fn goal(self, scope: &[Value]) -> Literal<Fact> {
        match &scope[self.0] {
            Value::Goal(goal) => goal.clone(),
            Value::Thing(_) => unreachable!("a checked world uses no thing as a goal"),
        }
    }
}

impl Fact<Term> {
    pub(crate) fn bind(&self, scope: &[Value]) -> Fact {
        let args = self.args.iter().map(|term| term.bind(scope)).collect();
        Fact { predicate: self.predicate, args }
    }
}

impl GoalPattern {
    fn bind(&self, scope: &[Value]) -> Goal {
        match self {
            Self::Variable(variable) => Goal::from_iter([variable.goal(scope)]),
            Self::Literals(parts) => (parts.iter())
                .map(|part| Literal { atom: part.atom.bind(scope), positive: part.positive })
                .collect(),
        }
    }
}

impl AtomPattern {
    pub(crate) fn bind(&self, scope: &[Value]) -> Atom {
        match self {
            Self::Fact(fact) => Atom::Fact(fact.bind(scope)),
            Self::Intends { who, goal } => {
                Atom::Intends { who: who.bind(scope), goal: goal.bind(scope) }
            }
            Self::Delegated { by, goal, to } => {
                Atom::Delegated { by: by.bind(scope), goal: goal.bind(scope), to: to.bind(scope) }
            }
        }
    }
}
