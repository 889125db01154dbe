//! Words for a story that is told as it happens, and for the moves in it.

use storyloom_story::{Atom, Event, Literal, ThingId};

use super::{Clause, Form, Realiser};
use crate::{
    Narration,
    discourse::{Speech, Truth},
    template::Template,
};

impl<'a> Realiser<'a> {
    /// Goes on from prose that has introduced these things, if there has been any.
    pub fn resumed(mut self, known: &[ThingId]) -> Self {
        self.page.resume(known.iter().copied(), &[]);
        self.under_way = !known.is_empty() || !self.book.opening.is_empty();
        self
    }

    /// The prose, and all that has been introduced by its end.
    pub fn instalment(mut self, speeches: &[Speech<'a>]) -> (Narration, Vec<ThingId>) {
        self.speak(speeches);
        let mut known = Vec::from_iter(self.page.introduced.keys().copied());
        known.sort();
        (self.finish(), known)
    }

    /// `slay the dragon`, if some template has the actor for its subject.
    pub fn deed(mut self, event: &'a Event, actor: ThingId) -> Option<String> {
        let clauses = self.book.plain(event.step.action).iter();
        let clauses = clauses.map(|template| Clause::of_event(template, event));
        let is_own =
            |it: &Clause| it.template.subjects().iter().any(|&at| it.things(at) == [actor]);
        let mentions =
            |it: &Clause| it.template.slots().filter(|s| it.things(s.at) == [actor]).count();
        let clause = clauses.filter(is_own).min_by_key(mentions)?;
        self.page.coming = Some(actor);
        self.predicate(&clause, Form::Bare, Some(actor));
        Some(self.bare_clause())
    }

    /// `Aladdin slew the dragon`
    pub fn event_clause(mut self, event: &'a Event) -> String {
        let says = self.book.plain(event.step.action);
        let template = self.choose(says, Template::is_simple).unwrap_or(&says[0]);
        self.clauses(&[Clause::of_event(template, event)]);
        self.bare_clause()
    }

    /// The same for a step of the plan, in the words that suit the state before it.
    pub fn step_clause(mut self, step: usize) -> String {
        let clause = self.event(step, Template::is_simple);
        self.clauses(&[clause]);
        self.bare_clause()
    }

    /// `the dragon was dead`, or for an intention `to be rid of the genie`.
    pub fn literal_clause(mut self, literal: &'a Literal) -> String {
        match &literal.atom {
            Atom::Fact(fact) => {
                let clause = self.fact(Truth { fact, holds: literal.positive });
                self.clauses(&[clause]);
            }
            Atom::Intends { who, goal } | Atom::Delegated { goal, to: who, .. } => {
                self.wish(&Vec::from_iter(goal.literals().iter().map(Truth::of)), *who);
            }
        }
        self.bare_clause()
    }

    fn bare_clause(self) -> String {
        self.page.sentence.text.trim_start().trim_end_matches([' ', ',', '.']).to_owned()
    }
}
