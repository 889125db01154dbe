//! The bindings that a condition admits.

use crate::{Atom, Condition, Effort, Fact, Halt, Term, Value};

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

    /// Files each plain conjunct under the last of its variables.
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
