//! What terms and patterns stand for once their variables are bound.

use crate::{Atom, AtomPattern, Fact, Goal, GoalPattern, Literal, Term, ThingId, Value, Variable};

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
