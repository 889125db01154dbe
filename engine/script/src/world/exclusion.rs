//! Sees that nothing gives a one-of fact or a number two values at once.
//!
//! The start is checked thing by thing. For an action or a trigger, two of its effects are supposed
//! to meet, and that is a mistake unless its conditions then contradict each other.

use std::collections::HashMap;

use storyloom_story::{
    Atom, Bound, Condition, Fact, NumberId, Origin, Param, PredicateId, Problem, Term, ThingId,
    Value, World,
};

/// An effect that gives a one-of fact or a number its value.
pub(super) struct Assignment {
    pub target: Target,
    /// Whose value it is.
    pub key: Vec<Term>,
    pub value: Given,
    /// All the variables in scope.
    pub params: Vec<Param>,
    /// The conditions of the `when`s around it, each with how many variables are in scope there.
    pub under: Vec<(Condition, usize)>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Fact(PredicateId),
    Number(NumberId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Given {
    Thing(Term),
    Fixed(i32),
    /// It depends on the state.
    Worked,
}

/// The plain conditions that must all hold for a condition to, each with its sign.
pub(super) fn conjuncts(condition: &Condition, positive: bool) -> Vec<(&Condition, bool)> {
    match (condition, positive) {
        (Condition::Not(inner), _) => conjuncts(inner, !positive),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => {
            parts.iter().flat_map(|part| conjuncts(part, positive)).collect()
        }
        _ => vec![(condition, positive)],
    }
}

impl Target {
    fn call(self, world: &World, key: impl Iterator<Item = String>) -> String {
        let name = match self {
            Self::Fact(predicate) => &world[predicate].name,
            Self::Number(number) => &world[number].name,
        };
        match Vec::from_iter(key) {
            key if key.is_empty() => format!("`{name}`"),
            key => format!("`{name}` of {}", key.join(" and ")),
        }
    }
}

/// Each value that the start gives where it has already given another.
pub(super) fn in_start(world: &World, assignments: &[Assignment]) -> Vec<Problem> {
    let (mut given, mut problems) = (HashMap::new(), Vec::new());
    for it in assignments {
        let mut scopes = vec![Vec::new()];
        for things in it.params.iter().map(|param| world.things_in(param)) {
            let longer = |scope: Vec<_>| {
                things.iter().map(move |&thing| [&scope[..], &[Value::Thing(thing)]].concat())
            };
            scopes = scopes.into_iter().flat_map(longer).collect();
        }
        let applies = |scope: &Vec<Value>| {
            it.under
                .iter()
                .all(|(condition, depth)| world.holds(condition, &scope[..*depth], &|_| false))
        };
        for scope in scopes.into_iter().filter(applies) {
            let name = |term: &Term| match *term {
                Term::Thing(thing) => world[thing].name.clone(),
                Term::Variable(at) => {
                    scope[at.0].thing().map(|it| world[it].name.clone()).unwrap_or_default()
                }
            };
            let value = match &it.value {
                Given::Thing(term) => name(term),
                Given::Fixed(value) => value.to_string(),
                Given::Worked => continue,
            };
            let key = Vec::from_iter(it.key.iter().map(name));
            let (first, place) =
                given.entry((it.target, key.clone())).or_insert((value.clone(), &it.origin));
            if *first != value {
                let what = it.target.call(world, key.into_iter());
                let hint = match it.target {
                    Target::Fact(_) => "it can have only one, so remove either",
                    Target::Number(_) => "remove either, or give the number a `default`",
                };
                let message = format!(
                    "the start gives {what} two values: {value} here, and {first} at {place}; {hint}"
                );
                problems.push(Problem::at(&it.origin, message));
                break;
            }
        }
    }
    problems
}

/// Each pair of a rule's effects that may meet. `shared` counts the rule's own variables.
pub(super) fn in_rule(
    world: &World,
    name: &str,
    (needs, shared): (&Condition, usize),
    assignments: &[Assignment],
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, second) in assignments.iter().enumerate() {
        let meets =
            |first: &&Assignment| Meeting::new(world, shared, [first, second]).clashes(needs);
        let Some(first) =
            assignments[..=index].iter().filter(|it| it.target == second.target).find(meets)
        else {
            continue;
        };
        let show = |it: &Assignment, term: &Term| match *term {
            Term::Thing(thing) => world[thing].name.clone(),
            Term::Variable(at) => it.params[at.0].name.clone(),
        };
        let what = second.target.call(world, second.key.iter().map(|it| show(second, it)));
        let apart = first.key.iter().zip(&second.key).find(|(a, b)| a != b);
        let hint = match apart {
            _ if std::ptr::eq(first, second) => {
                "once for each thing that `every` ranges over; narrow it with `when`".to_owned()
            }
            Some((a, b)) => {
                let (a, b) = (show(first, a), show(second, b));
                format!(
                    "here and at {}, if {a} is {b}; add `different({a}, {b})` to its needs",
                    first.origin
                )
            }
            None => format!(
                "here and at {}; keep one, or put them under `when`s that exclude each other",
                first.origin
            ),
        };
        problems.push(Problem::at(
            &second.origin,
            format!("`{name}` may give {what} two values at once: {hint}"),
        ));
    }
    problems
}

/// A thing, or a variable of the rule (on side 0) or of the `every`s around one of two effects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Thing(ThingId),
    Variable { side: usize, at: usize },
}

/// What follows if two effects are for the same things.
struct Meeting<'a> {
    world: &'a World,
    shared: usize,
    pair: [&'a Assignment; 2],
    /// For a node that is known to be the same as another, that other.
    same: HashMap<Node, Node>,
    /// For the last node of such a chain, the things that it may be.
    things: HashMap<Node, Vec<ThingId>>,
    is_absurd: bool,
}

impl<'a> Meeting<'a> {
    fn new(world: &'a World, shared: usize, pair: [&'a Assignment; 2]) -> Self {
        Self { world, shared, pair, same: HashMap::new(), things: HashMap::new(), is_absurd: false }
    }

    fn clashes(mut self, needs: &'a Condition) -> bool {
        let [first, second] = self.pair;
        first.key.iter().zip(&second.key).for_each(|(&a, &b)| _ = self.unite((a, 0), (b, 1)));
        let (mut facts, mut unequal) = (Vec::<(&Fact<Term>, bool, usize)>::new(), Vec::new());
        let mut wholes = Vec::new();
        for (side, it) in self.pair.into_iter().enumerate() {
            let conditions = it.under.iter().map(|it| &it.0).chain((side == 0).then_some(needs));
            wholes.extend(
                conditions.clone().filter(|_| it.params.len() == self.shared).map(unsigned),
            );
            for part in conditions.flat_map(|it| conjuncts(it, true)) {
                match part {
                    (Condition::Atom(Atom::Fact(fact), _), positive) => {
                        facts.push((fact, positive, side))
                    }
                    (&Condition::Equal(a, b), true) => _ = self.unite((a, side), (b, side)),
                    (&Condition::Equal(a, b), false) => unequal.push(((a, side), (b, side))),
                    _ => {}
                }
            }
        }
        while facts.iter().any(|&a| facts.iter().any(|&b| self.compare(a, b))) {}

        let opposed = wholes.iter().any(|a| wholes.iter().any(|b| a.1 != b.1 && alike(a.0, b.0)));
        let mut variables = (self.shared..first.params.len())
            .map(|at| Term::Variable(storyloom_story::Variable(at)));
        let agree = match (first.value, second.value) {
            (Given::Thing(a), Given::Thing(b)) => self.are_one((a, 0), (b, 1)),
            (Given::Fixed(a), Given::Fixed(b)) => a == b,
            _ => std::ptr::eq(first, second) && variables.all(|it| self.are_one((it, 0), (it, 1))),
        };
        !(self.is_absurd || opposed || agree || unequal.iter().any(|&(a, b)| self.are_one(a, b)))
    }

    /// Draws what follows from two literals' both holding, and says whether that unites anything.
    fn compare(&mut self, a: (&Fact<Term>, bool, usize), b: (&Fact<Term>, bool, usize)) -> bool {
        let pairs =
            || a.0.args.iter().zip(&b.0.args).map(|(&own, &other)| ((own, a.2), (other, b.2)));
        let differing =
            Vec::from_iter(pairs().enumerate().filter(|&(_, (a, b))| !self.are_one(a, b)));
        let bounds = [a, b].map(|it| self.world.bound(it.0.predicate, it.1));
        match (&differing[..], bounds) {
            ([], [Some((own, Bound::AtLeast(least))), Some((other, Bound::AtMost(most)))]) => {
                self.is_absurd |= own == other && least > most;
            }
            _ if a.0.predicate != b.0.predicate => {}
            ([], _) => self.is_absurd |= a.1 != b.1,
            (&[(at, (own, other))], _)
                if a.1 && b.1 && self.world[a.0.predicate].one == Some(at) =>
            {
                return self.unite(own, other);
            }
            _ => {}
        }
        false
    }

    fn root(&self, (term, side): (Term, usize)) -> Node {
        let mut node = match term {
            Term::Thing(thing) => Node::Thing(thing),
            Term::Variable(it) => {
                Node::Variable { side: if it.0 < self.shared { 0 } else { side }, at: it.0 }
            }
        };
        while let Some(&next) = self.same.get(&node) {
            node = next;
        }
        node
    }

    fn are_one(&self, a: (Term, usize), b: (Term, usize)) -> bool {
        self.root(a) == self.root(b)
    }

    /// Takes two terms to be one thing, and says whether that is news.
    fn unite(&mut self, a: (Term, usize), b: (Term, usize)) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return false;
        }
        let [mut things, others] = [a, b].map(|node| {
            self.things.remove(&node).unwrap_or_else(|| match node {
                Node::Thing(thing) => vec![thing],
                Node::Variable { side, at } => self.world.things_in(&self.pair[side].params[at]),
            })
        });
        things.retain(|it| others.binary_search(it).is_ok());
        self.is_absurd |= things.is_empty();
        self.same.insert(a, b);
        self.things.insert(b, things);
        true
    }
}

/// A condition without the `no`s around it, and whether their number was even.
fn unsigned(condition: &Condition) -> (&Condition, bool) {
    match condition {
        Condition::Not(inner) => {
            let (inner, positive) = unsigned(inner);
            (inner, !positive)
        }
        _ => (condition, true),
    }
}

/// Whether two conditions are the same, wherever they were written.
fn alike(a: &Condition, b: &Condition) -> bool {
    use Condition::{All, Any, Atom, Exists, ForAll, Not};
    match (a, b) {
        (Atom(a, _), Atom(b, _)) => a == b,
        (Not(a), Not(b)) => alike(a, b),
        (All(a), All(b)) | (Any(a), Any(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b))
        }
        (ForAll(own, a), ForAll(other, b)) | (Exists(own, a), Exists(other, b)) => {
            own == other && alike(a, b)
        }
        _ => a == b,
    }
}
