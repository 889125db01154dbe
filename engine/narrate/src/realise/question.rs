//! One event or goal as a question, and as an answer.

use storyloom_quest::Category;
use storyloom_story::{ThingId, Value};

use super::{Clause, Form, Realiser, clause::conjugate};
use crate::{
    discourse::Motive,
    english::{nouns::Case, separator},
    template::{Piece, Template},
};

/// What a question asks about, or an answer gives. Indices are those of the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// An event: "Aladdin slew the dragon".
    Event(usize),
    /// An actor's goal of taking part in an event: "Aladdin wanted to slay the dragon".
    Deed(usize, ThingId),
    /// The goal of a frame: "Aladdin wanted to be rid of the genie".
    Goal(usize),
}

impl<'a> Realiser<'a> {
    pub fn question(mut self, kind: Category, node: Node) -> String {
        let asks = match kind {
            Category::Why => "why",
            Category::How => "how",
            _ => "when",
        };
        match (self.told(node), kind) {
            (Err(who), _) => {
                let (before, after) = match kind {
                    Category::Enablement => ("what led ".to_owned(), " to want "),
                    Category::Consequence => {
                        ("what was the consequence of ".to_owned(), " wanting ")
                    }
                    Category::How => ("how did ".to_owned(), " come to want "),
                    _ => (format!("{asks} did "), " want "),
                };
                self.page.write(&before);
                self.wanting(who, after, node);
            }
            (Ok(clause), _)
                if clause.template.subjects().is_empty() && !clause.is_simple()
                    || clause.template.halves().is_none() =>
            {
                self.page.write(&match kind {
                    Category::Enablement => "what brought it about that ".to_owned(),
                    Category::Consequence => "what was the consequence when ".to_owned(),
                    _ => format!("{asks} was it that "),
                });
                self.clauses(&[clause]);
            }
            (Ok(clause), Category::Enablement) => {
                self.page.write("what enabled ");
                self.infinitive(&clause);
            }
            (Ok(clause), Category::Consequence) => {
                self.page.write("what was the consequence of ");
                self.subject_as_object(&clause);
                self.predicate(&clause, Form::Gerund, None);
            }
            (Ok(clause), _) => {
                self.page.write(asks);
                self.inverted(&clause);
            }
        }
        self.page.write("?");
        self.only_sentence()
    }

    pub fn answer(mut self, kind: Category, node: Node) -> String {
        self.page.write(match kind {
            Category::Why => "because ",
            Category::When => "after ",
            Category::Consequence => "as a result, ",
            Category::How | Category::Enablement => "",
        });
        match self.told(node) {
            Ok(clause) => self.clauses(&[clause]),
            Err(who) => self.wanting(who, " wanted ", node),
        }
        self.only_sentence()
    }

    /// The clause of an event, or else whose goal the node is.
    fn told(&mut self, node: Node) -> Result<Clause<'a>, ThingId> {
        self.page.resume(self.concerned(node), &[]);
        match node {
            Node::Event(event) => Ok(self.plain_event(event)),
            Node::Deed(_, who) => Err(who),
            Node::Goal(frame) => Err(self.plan.frames[frame].actor),
        }
    }

    /// All that a node's words may mention, none of which needs an introduction here.
    fn concerned(&self, node: Node) -> Vec<ThingId> {
        match node {
            Node::Event(event) | Node::Deed(event, _) => {
                let event = &self.plan.events[event];
                let things = event.step.args.iter().flat_map(|arg| match arg {
                    Value::Thing(thing) => std::slice::from_ref(thing),
                    Value::Goal(goal) => &goal.atom.args,
                });
                things.chain(&event.actors).copied().collect()
            }
            Node::Goal(frame) => {
                let motive = Motive::of(&self.plan.frames[frame]);
                motive.parts().flat_map(|it| it.fact.args.clone()).chain([motive.who]).collect()
            }
        }
    }

    fn plain_event(&mut self, event: usize) -> Clause<'a> {
        self.event(event, |it: &Template| it.halves().is_some())
    }

    /// `did Aladdin slay the dragon`, `was Aladdin seen`
    fn inverted(&mut self, clause: &Clause<'a>) {
        let Some((subject, predicate)) = clause.template.halves() else { return };
        let first = predicate.iter().position(|it| matches!(it, Piece::Verb(_)));
        match first.map(|at| (&predicate[at], &predicate[at + 1..])) {
            Some((Piece::Verb(verb), rest)) if verb.base == "be" => {
                let verb = conjugate(verb, Form::Finite, self.tense, self.is_plural(verb, clause));
                self.page.write(&format!(" {verb} "));
                self.pieces(subject, clause, Form::Finite, None);
                self.pieces(rest, clause, Form::Finite, None);
            }
            _ => {
                self.page.write(" did ");
                self.pieces(subject, clause, Form::Finite, None);
                self.predicate(clause, Form::Bare, None);
            }
        }
    }

    /// A character, a form of `want`, and what is wanted.
    fn wanting(&mut self, who: ThingId, verb: &str, node: Node) {
        self.page.mention(who, Case::Subject, true);
        self.page.write(verb);
        let clause = match node {
            Node::Goal(frame) => {
                return self
                    .wish(&Vec::from_iter(Motive::of(&self.plan.frames[frame]).parts()), who);
            }
            Node::Event(event) | Node::Deed(event, _) => self.plain_event(event),
        };
        let subjects = clause.template.subjects().into_iter();
        let mut others: Vec<_> = subjects.flat_map(|slot| clause.things(slot)).copied().collect();
        if others.contains(&who) {
            others.retain(|&it| it != who);
            self.page.write("to");
            self.predicate(&clause, Form::Bare, None);
            for (index, &other) in others.iter().enumerate() {
                self.page.write(if index == 0 { " with " } else { separator(index, others.len()) });
                self.page.mention(other, Case::Object, true);
            }
        } else if clause.template.halves().is_some() {
            self.infinitive(&clause);
        } else {
            self.page.write("to see that ");
            self.clauses(&[clause]);
        }
    }

    fn only_sentence(mut self) -> String {
        self.page.end_sentence();
        self.page.sentences.pop().unwrap_or_default().text
    }
}
