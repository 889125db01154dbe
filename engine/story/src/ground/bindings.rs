//! The ways of binding variables, and patterns under a binding.

use std::{borrow::Cow, collections::BTreeSet};

use crate::{
    Atom, AtomPattern, Condition, Domain, Effort, Fact, Goal, GoalPattern, Halt, KindId, Literal,
    Param, PredicateId, Term, ThingId, Value, Variable, World,
};

/// The things of each kind.
#[derive(Clone, Debug)]
pub struct Extents(Vec<Vec<ThingId>>);

impl Extents {
    /// Sorts a world's things into their kinds.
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
    pub(crate) fn each(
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

/// The values that steps may take as arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    /// The things, or `None` for all of them. Quantifiers range over all of them regardless.
    pub things: Option<BTreeSet<ThingId>>,
    /// Those of them that may be actors, or `None` for all.
    pub actors: Option<BTreeSet<ThingId>>,
    /// The goals, or `None` for every literal that could matter.
    pub goals: Option<BTreeSet<Literal<Fact>>>,
}

impl Cast {
    /// The values that a variable can take.
    pub(crate) fn values(
        &self,
        world: &World,
        extents: &Extents,
        domain: &Domain,
        effort: &mut Effort,
    ) -> Result<Vec<Value>, Halt> {
        if let Domain::Things(_) = domain {
            let cast = |thing: &ThingId| self.things.as_ref().is_none_or(|it| it.contains(thing));
            return Ok(extents
                .things(domain)
                .iter()
                .copied()
                .filter(cast)
                .map(Value::Thing)
                .collect());
        }
        if let Some(goals) = &self.goals {
            return Ok(goals.iter().cloned().map(Value::Goal).collect());
        }
        // A goal that nothing can change gives no motive, so one of those stands for them all.
        let (rigid, all) = (world.rigid_predicates(), world.reads_goals());
        let mut goals = Vec::new();
        for (index, predicate) in world.predicates.iter().enumerate() {
            if rigid[index] && !all && !goals.is_empty() {
                continue;
            }
            let values =
                predicate.params.iter().map(|it| self.values(world, extents, &it.domain, effort));
            let anything = Condition::All(Vec::new());
            let join = Join::new(values.collect::<Result<_, _>>()?, &anything);
            join.run(&mut Vec::new(), &|_, _, _| true, effort, &mut |scope, effort| {
                let args = scope.iter().filter_map(Value::thing).collect();
                let goal =
                    Literal { atom: Fact { predicate: PredicateId(index), args }, positive: true };
                goals.extend([goal.clone(), goal.negated()].map(Value::Goal));
                effort.hold(goals.len() * 100)
            })?;
        }
        Ok(goals)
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

    /// Visits each binding for which `possible` admits every plain conjunct.
    pub fn run(
        &self,
        scope: &mut Vec<Value>,
        possible: &impl Fn(&Fact<Term>, bool, &[Value]) -> bool,
        effort: &mut Effort,
        visit: &mut impl FnMut(&mut Vec<Value>, &mut Effort) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let tests = &self.tests[scope.len()];
        effort.spend(1 + tests.len())?;
        let admitted = tests.iter().all(|&(test, positive)| match test {
            Condition::Equal(left, right) => (left.bind(scope) == right.bind(scope)) == positive,
            Condition::Atom(Atom::Fact(fact), _) => possible(fact, positive, scope),
            _ => true,
        });
        if !admitted {
            return Ok(());
        }
        let Some(values) = self.candidates.get(scope.len()) else { return visit(scope, effort) };
        for value in values {
            scope.push(value.clone());
            self.run(scope, possible, effort, visit)?;
            scope.pop();
        }
        Ok(())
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
