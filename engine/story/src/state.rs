//! A state as a game sees it: facts that hold and numbers with values, to be shown and to be set.

use std::collections::BTreeSet;

use crate::{
    Atom, Bound, Condition, Domain, Fact, Literal, NumberId, Param, Plan, Quantity, ThingId, Value,
    World,
};

/// One thing about a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    /// A fact holds, or does not.
    Fact(Literal<Fact>),
    /// A number has a value.
    Number(Quantity, i32),
}

impl World {
    /// The state in which just these facts hold: each of them that is no part of a number, in
    /// order, and then every number's value for every choice of its arguments.
    pub fn statuses(&self, facts: impl IntoIterator<Item = Fact>) -> Vec<Status> {
        let facts = BTreeSet::from_iter(facts);
        let plain = facts.iter().filter(|fact| self.bound(fact.predicate, true).is_none());
        let mut all = Vec::from_iter(
            plain.map(|fact| Status::Fact(Literal { atom: fact.clone(), positive: true })),
        );
        for (index, number) in self.numbers.iter().enumerate() {
            self.some_binding(&number.params, &mut Vec::new(), &mut |args| {
                let args = args.iter().filter_map(Value::thing).collect();
                let quantity = Quantity { number: NumberId(index), args };
                let value = self.value(&quantity, |fact| facts.contains(fact));
                all.push(Status::Number(quantity, value));
                false
            });
        }
        all
    }

    /// The literals to assert for a status to hold. For a one-of fact they unmake its other values,
    /// and a value beyond a number's bounds is taken as the bound.
    pub fn literals_for(&self, status: &Status) -> Vec<Literal<Fact>> {
        let literal = match status {
            Status::Number(quantity, value) => return self.valued(quantity, *value),
            Status::Fact(literal) => literal,
        };
        if let Some((number, Bound::AtLeast(value) | Bound::AtMost(value))) =
            self.bound(literal.atom.predicate, literal.positive)
        {
            let mut implied =
                self.valued(&Quantity { number, args: literal.atom.args.clone() }, value);
            implied.retain(|it| {
                it == literal
                    || self.outdoes((&literal.atom, literal.positive), (&it.atom, it.positive))
            });
            return implied;
        }
        let mut literals = vec![literal.clone()];
        let predicate = &self[literal.atom.predicate];
        if let Some(one) = predicate.one.filter(|_| literal.positive) {
            let values = self.things_in(&predicate.params[one]);
            for other in values.into_iter().filter(|&it| it != literal.atom.args[one]) {
                let mut atom = literal.atom.clone();
                atom.args[one] = other;
                literals.push(Literal { atom, positive: false });
            }
        }
        literals
    }

    /// Whether a condition holds with these values for its variables, given which atoms are true.
    pub fn holds(
        &self,
        condition: &Condition,
        args: &[Value],
        is_true: &dyn Fn(&Atom) -> bool,
    ) -> bool {
        let holds = |part| self.holds(part, args, is_true);
        let for_some = |params, inner, wanted| {
            let visit = &mut |args: &[Value]| self.holds(inner, args, is_true) == wanted;
            self.some_binding(params, &mut args.to_vec(), visit)
        };
        match condition {
            Condition::Atom(atom, _) => is_true(&atom.bind(args)),
            Condition::Goal(variable) => {
                let Literal { atom, positive } = variable.goal(args);
                is_true(&Atom::Fact(atom)) == positive
            }
            Condition::Equal(left, right) => left.bind(args) == right.bind(args),
            Condition::Not(inner) => !holds(inner),
            Condition::All(parts) => parts.iter().all(holds),
            Condition::Any(parts) => parts.iter().any(holds),
            Condition::ForAll(params, inner) => !for_some(params, inner, false),
            Condition::Exists(params, inner) => for_some(params, inner, true),
        }
    }

    /// The things that a variable can stand for.
    pub fn things_in(&self, param: &Param) -> Vec<ThingId> {
        match &param.domain {
            Domain::Things(kinds) => self.things_of(kinds),
            Domain::Goals => Vec::new(),
        }
    }

    /// Adds each binding of the variables to `scope` in turn, until one passes the test.
    fn some_binding(
        &self,
        params: &[Param],
        scope: &mut Vec<Value>,
        test: &mut dyn FnMut(&[Value]) -> bool,
    ) -> bool {
        let Some((first, rest)) = params.split_first() else { return test(scope) };
        self.things_in(first).into_iter().any(|thing| {
            scope.push(Value::Thing(thing));
            let passed = self.some_binding(rest, scope, test);
            scope.pop();
            passed
        })
    }
}

impl Plan {
    /// The atoms that are true just before an event, or at the end for an index past the last.
    pub fn state_before(&self, event: usize) -> BTreeSet<&Atom> {
        let branch = self.events.get(event).and_then(|it| it.branch);
        let before = self.events.iter().take(event);
        let taken = before.filter(|it| it.branch.is_none() || it.branch == branch);
        let mut state = BTreeSet::new();
        for Literal { atom, positive } in self.start.iter().chain(taken.flat_map(|it| &it.changes))
        {
            _ = if *positive { state.insert(atom) } else { state.remove(atom) };
        }
        state
    }
}
