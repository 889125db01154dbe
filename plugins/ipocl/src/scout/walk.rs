//! Enumerates the bindings of a clause, testing each conjunct as soon as it is bound.

use std::cmp::Reverse;

use storyloom_story::{Effort, Halt, Term, ThingId, Variable};

use super::{
    clauses::{Clause, Pattern, Test},
    depths::{Depth, Depths},
    table::Row,
};

pub fn value(term: Term, binding: &[ThingId]) -> ThingId {
    match term {
        Term::Thing(thing) => thing,
        Term::Variable(variable) => binding[variable.0],
    }
}

/// The order in which a clause's variables are bound: those of the head, then those that say who
/// does what, then the rest; and within each group, next the one that completes most tests.
pub struct Order<'c> {
    pub clause: &'c Clause,
    variables: Vec<usize>,
    /// How many of them the head needs, and how many the actors and the effects.
    pub head: usize,
    pub deed: usize,
    /// For each number of bound variables, the tests that it completes, the widest first.
    tests: Vec<Vec<&'c Test>>,
}

impl<'c> Order<'c> {
    pub fn new(clause: &'c Clause) -> Self {
        let is_in = |terms: &[Term], variable| terms.contains(&Term::Variable(Variable(variable)));
        let is_bound = |test: &Test, unbound: &[usize]| {
            !test.mentions(&|_, terms| unbound.iter().any(|&variable| is_in(terms, variable)))
        };
        let in_head = |&it: &usize| is_in(&clause.head.args, it);
        let in_deed = |&it: &usize| {
            in_head(&it)
                || is_in(&clause.actors, it)
                || clause.effects.iter().any(|effect| is_in(&effect.args, it))
        };
        let mut unbound = Vec::from_iter(0..clause.domains.len());
        let head = unbound.iter().filter(|it| in_head(it)).count();
        let deed = unbound.iter().filter(|it| in_deed(it)).count();
        let mut pending = Vec::from_iter(&clause.body);
        let (mut variables, mut tests) = (Vec::new(), Vec::new());
        loop {
            let mut due = Vec::from_iter(pending.extract_if(.., |test| is_bound(test, &unbound)));
            due.sort_by_key(|test| match test {
                Test::Holds(it) => Reverse(it.args.len()),
                _ => Reverse(0),
            });
            tests.push(due);
            let merit = |variable: &usize| {
                let rest = Vec::from_iter(unbound.iter().copied().filter(|it| it != variable));
                // A test of several arguments rules out most, and more so if it is about the head.
                let strength = |test: &&Test| match test {
                    Test::Holds(it) if is_bound(test, &rest) => it.args.len().min(2).pow(2),
                    _ => 0,
                };
                let size = Reverse(clause.domains[*variable].len());
                (
                    in_head(variable),
                    in_deed(variable),
                    pending.iter().map(strength).sum::<usize>(),
                    size,
                )
            };
            let Some(next) = unbound.iter().copied().max_by_key(merit) else {
                return Self { clause, variables, head, deed, tests };
            };
            unbound.retain(|&it| it != next);
            variables.push(next);
        }
    }

    pub fn len(&self) -> usize {
        self.variables.len()
    }
}

/// What a visitor says to a binding: only those whose sum is below this are still of interest.
pub type Ceiling = Result<Depth, Halt>;

/// A binding under way.
pub struct Walk<'a> {
    depths: &'a Depths,
    order: &'a Order<'a>,
    pub binding: Vec<ThingId>,
    /// The variables that may take one value only.
    fixed: Vec<Option<ThingId>>,
    args: Vec<ThingId>,
}

impl<'a> Walk<'a> {
    pub fn new(depths: &'a Depths, order: &'a Order) -> Self {
        let (binding, fixed) = (vec![ThingId(0); order.len()], vec![None; order.len()]);
        Self { depths, order, binding, fixed, args: Vec::new() }
    }

    /// Has a term stand for this thing, and says whether it can.
    pub fn fix(&mut self, term: Term, thing: ThingId) -> bool {
        match term {
            Term::Thing(own) => own == thing,
            Term::Variable(variable) => {
                *self.fixed[variable.0].get_or_insert(thing) == thing
                    && self.order.clause.domains[variable.0].binary_search(&thing).is_ok()
            }
        }
    }

    pub fn depth(&mut self, pattern: &Pattern) -> Option<Depth> {
        self.args.clear();
        self.args.extend(pattern.args.iter().map(|&term| value(term, &self.binding)));
        self.depths.of(pattern.relation, &self.args)
    }

    /// The sum of the depths of the tests that this many variables complete, if they all pass.
    fn test(&mut self, bound: usize) -> Option<Depth> {
        self.order.tests[bound].iter().try_fold(0, |sum, test| Some(sum + self.pass(test)?))
    }

    fn pass(&mut self, test: &Test) -> Option<Depth> {
        match test {
            Test::Holds(pattern) => self.depth(pattern),
            Test::Equal(left, right, equal) => {
                ((value(*left, &self.binding) == value(*right, &self.binding)) == *equal)
                    .then_some(0)
            }
            Test::Any(alternatives) => {
                let sum =
                    |all: &Vec<Test>| all.iter().map(|it| self.pass(it)).sum::<Option<Depth>>();
                alternatives.iter().filter_map(sum).min()
            }
        }
    }

    /// The rows of the first few tests that the next variable completes, after this many are bound.
    fn sieve(&self, bound: usize) -> [Option<Row<'a>>; 3] {
        let next = Term::Variable(Variable(self.order.variables[bound]));
        let mut rows = self.order.tests[bound + 1].iter().filter_map(|test| {
            let Test::Holds(Pattern { relation, args }) = test else { return None };
            let args = args.iter().map(|&it| (it != next).then(|| value(it, &self.binding)));
            self.depths.table(*relation)?.row(args)
        });
        std::array::from_fn(|_| rows.next())
    }

    /// Visits each binding of the first `to` variables that passes its tests.
    pub fn begin(
        &mut self,
        to: usize,
        ceiling: Depth,
        effort: &mut Effort,
        visit: &mut impl FnMut(&mut Self, Depth, &mut Effort) -> Ceiling,
    ) -> Ceiling {
        self.test(0).map_or(Ok(ceiling), |sum| self.extend(0..to, sum, ceiling, effort, visit))
    }

    /// Binds more variables, and visits each result with the sum of its tests' depths.
    pub fn extend(
        &mut self,
        variables: std::ops::Range<usize>,
        sum: Depth,
        mut ceiling: Depth,
        effort: &mut Effort,
        visit: &mut impl FnMut(&mut Self, Depth, &mut Effort) -> Ceiling,
    ) -> Ceiling {
        if variables.is_empty() {
            return if sum < ceiling { visit(self, sum, effort) } else { Ok(ceiling) };
        }
        let (variable, rest) =
            (self.order.variables[variables.start], variables.start + 1..variables.end);
        let fixed = self.fixed[variable];
        let mut things =
            fixed.as_ref().map_or(&self.order.clause.domains[variable][..], std::slice::from_ref);
        let sieve = self.sieve(variables.start);
        while sum < ceiling && !things.is_empty() {
            let next = things.iter().position(|&it| sieve.iter().flatten().all(|row| row.has(it)));
            let tried = next.map_or(things.len(), |it| it + 1);
            effort.spend(tried)?;
            (self.binding[variable], things) = (things[tried - 1], &things[tried..]);
            if let Some(depth) = next.and_then(|_| self.test(rest.start)) {
                ceiling = self.extend(rest.clone(), sum + depth, ceiling, effort, visit)?;
            }
        }
        Ok(ceiling)
    }
}
