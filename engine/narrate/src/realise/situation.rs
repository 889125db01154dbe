//! Wording that depends on the state: an action's cases, and the values of numbers.

use storyloom_story::{Atom, Quantity, Term, Value};

use super::{Clause, Last, Realiser};
use crate::{
    discourse::Truth,
    template::{Guard, Template},
};

impl<'a> Realiser<'a> {
    /// The templates that can tell an event: those of the first case that holds before it, with
    /// the amounts that it leaves.
    pub(super) fn templates_for(&self, index: usize) -> Vec<&'a Template> {
        let (world, event) = (self.book.world, &self.plan.events[index]);
        let all = &self.book.events[event.step.action.0];
        if all.iter().all(|it| it.guard == Guard::default()) {
            return all.iter().collect();
        }
        let mut state = self.plan.state_before(index);
        let case =
            world[event.step.action].wording.cases.iter().enumerate().position(|(at, case)| {
                all.iter().any(|it| it.guard.case == Some(at))
                    && world.holds(&case.condition, &event.step.args, &|atom| state.contains(atom))
            });
        for change in &event.changes {
            _ = if change.positive {
                state.insert(&change.atom)
            } else {
                state.remove(&change.atom)
            };
        }
        let value = |of: &Quantity| world.value(of, |it| state.contains(&Atom::Fact(it.clone())));
        all.iter()
            .filter(|it| it.guard.case == case && is_true(it, &event.step.args, value))
            .collect()
    }

    /// States a fact, or the present value of the number that it is part of.
    pub(super) fn statement(&mut self, truth: Truth<'a>) -> (Clause<'a>, Option<i32>) {
        let Some((number, _)) = self.book.world.bound(truth.fact.predicate, true) else {
            return (self.fact(truth), None);
        };
        let of = Quantity { number, args: truth.fact.args.clone() };
        let value = self.book.value_before(self.plan, self.now, &of);
        let says = self.book.value(number, value);
        (Clause::of_fact(self.choose(says, |_| true).unwrap_or(&says[0]), truth.fact), Some(value))
    }

    /// Says the world's opening words, as a paragraph of their own.
    pub fn open(&mut self) {
        let (book, plan) = (self.book, self.plan);
        let value = |of: &Quantity| book.value_before(plan, 0, of);
        if let Some(template) = self.choose(&book.opening, |it| is_true(it, &[], value)) {
            self.clauses(&[Clause::new(template, Vec::new())]);
            self.page.end_sentence();
            self.page.end_paragraph();
        }
    }

    /// Says an ending's closing words.
    pub(super) fn conclude(&mut self, ending: usize) {
        let (book, plan) = (self.book, self.plan);
        let value = |of: &Quantity| book.value_before(plan, plan.events.len(), of);
        if let Some(template) = self.choose(&book.closings[ending], |it| is_true(it, &[], value)) {
            self.page.start_afresh();
            self.sentence(vec![Clause::new(template, Vec::new())], Last::Ending);
        }
    }
}

/// Whether each amount in a template is right, given a step's arguments.
fn is_true(template: &Template, args: &[Value], value: impl Fn(&Quantity) -> i32) -> bool {
    template.guard.values.iter().all(|(of, told)| {
        let things = of.args.iter().filter_map(|term| match *term {
            Term::Thing(thing) => Some(thing),
            Term::Variable(at) => args[at.0].thing(),
        });
        value(&Quantity { number: of.number, args: things.collect() }) == *told
    })
}
