//! The chain from something that a story needs to the reasons why it can never come about.
//!
//! Each link takes an impossible pattern, lists every way to it, and names a need of each way that
//! is impossible too. It ends where nothing makes a pattern, where it runs in a circle, or in a
//! `refusal`: steps that could happen, but are forbidden or have no motive.

mod hindrance;
mod notes;
mod refusal;
mod target;
#[cfg(test)]
mod tests;

use hindrance::Hindrance;
use notes::Notes;
use storyloom_story::{Effort, Halt, Origin, ThingId};
pub use target::{disprove, disprove_in};

use crate::{
    outlook::{Lack, Outlook, Pattern, Relation, View, Way},
    words::{LISTED, Words, list},
};

/// How many patterns are explained.
const MOST_LINKS: usize = 300;

pub struct Chain<'a> {
    outlook: &'a Outlook<'a>,
    view: &'a View<'a>,
    words: &'a Words<'a>,
    /// When planning begins, in words.
    beginning: &'static str,
    /// The patterns that have been explained, and those whose explanation is under way.
    seen: Vec<Pattern>,
    path: Vec<Pattern>,
    /// The sources of each character's goals that have been looked into.
    givers: Vec<(ThingId, &'a Origin)>,
    /// Whether it has come to a step that is forbidden, or a character with no motive.
    has_refusal: bool,
    notes: Notes,
}

impl<'a> Chain<'a> {
    pub fn new(
        outlook: &'a Outlook<'a>,
        view: &'a View<'a>,
        words: &'a Words<'a>,
        beginning: &'static str,
    ) -> Self {
        let (seen, path, givers, has_refusal, notes) = Default::default();
        Self { outlook, view, words, beginning, seen, path, givers, has_refusal, notes }
    }

    fn has_seen(&self, pattern: &Pattern) -> bool {
        self.seen.iter().any(|seen| seen.covers(pattern))
    }

    /// Says that `subject` needs these, and why they can never be had.
    fn follow(
        &mut self,
        subject: &str,
        lacks: &[Lack],
        place: Option<&Origin>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let mut patterns = Vec::from_iter(lacks.iter().flat_map(Lack::patterns));
        let all =
            Vec::from_iter(patterns.iter().map(|&(it, at)| Lack::Pattern(it.clone(), at.clone())));
        let mut each = all.iter();
        patterns.retain(|_| {
            each.next().is_some_and(|it| !all.iter().any(|other| self.words.is_tighter(it, other)))
        });
        let needs = list(lacks.iter().map(|lack| self.words.lack(lack)), "and");
        let circle = match patterns[..] {
            [(only, _)] if self.path.iter().any(|it| it.covers(only)) => {
                format!(": a circle, of which no part is so {}", self.beginning)
            }
            _ => String::new(),
        };
        // A condition that the caller gave has no line of its own.
        // One that a function made, further up, is better found by the line that uses it.
        let origin = place.map(|place| match patterns.first() {
            Some((_, own)) if own.file == place.file && own.line > place.line => own,
            _ => place,
        });
        let message = format!("{subject} {needs}{circle}");
        match circle.is_empty() && !patterns.is_empty() {
            true => self.notes.link(origin, message),
            false => self.notes.end(origin, message),
        }
        patterns.iter().take(LISTED).try_for_each(|(pattern, _)| self.explain(pattern, effort))
    }

    /// Says why a pattern that the view does not allow can never hold.
    fn explain(&mut self, pattern: &Pattern, effort: &mut Effort) -> Result<(), Halt> {
        if self.has_seen(pattern) || self.seen.len() == MOST_LINKS {
            return Ok(());
        }
        self.seen.push(pattern.clone());
        self.path.push(pattern.clone());
        self.has_refusal |= pattern.relation == Relation::Motive;
        let (mut circular, mut others) = (Vec::new(), Vec::new());
        for (way, scope) in self.outlook.ways_to(pattern) {
            match self.hindrance(way, &scope, &self.making(way, pattern), effort)? {
                Hindrance::Needs(Lack::Pattern(it, _)) if pattern.covers(&it) => circular.push(way),
                hindrance => others.push((way, hindrance)),
            }
        }

        let (world, it, beginning) =
            (self.outlook.world, self.words.pattern(pattern), self.beginning);
        let declared = match pattern.relation {
            Relation::Fact(predicate) => Some(&world[predicate].origin),
            Relation::Motive => pattern.args[0].only().map(|who| &world[who].origin),
        };
        let names = |ways: &[&Way]| list(ways.iter().map(|way| format!("`{}`", way.name)), "or");
        let makers = names(&Vec::from_iter(others.iter().map(|(way, _)| *way)));
        let lead = match circular.is_empty() {
            true => format!("only {makers} could make {it}"),
            false => format!("only {makers} could first make {it}"),
        };
        match (&others[..], &circular[..]) {
            ([], []) => self
                .notes
                .end(declared, format!("nothing makes {it}, and it is not so {beginning}")),
            ([], ways) => self.notes.end(
                declared,
                format!(
                    "{it} is not so {beginning}, and {} needs it to be so already",
                    names(ways)
                ),
            ),
            ([(way, only)], _) => self.report(&format!("{lead}, and it"), way, only, effort)?,
            (several, _) => {
                self.notes.link(declared, lead);
                for (way, hindrance) in several {
                    self.report(&format!("to make {it}, `{}`", way.name), way, hindrance, effort)?;
                }
            }
        }
        self.path.pop();
        Ok(())
    }

    /// Says what hinders a way, in a sentence that begins with `subject`.
    fn report(
        &mut self,
        subject: &str,
        way: &Way,
        hindrance: &Hindrance,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let origin = Some(way.origin);
        match hindrance {
            Hindrance::Needs(lack) => {
                self.follow(&format!("{subject} needs"), std::slice::from_ref(lack), origin, effort)
            }
            Hindrance::Misses(lacks) => {
                let subject = format!("{subject} never has all that it needs; one way lacks");
                self.follow(&subject, lacks, origin, effort)
            }
            Hindrance::Refused(ops) => self.refuse(subject, way, ops, effort),
            Hindrance::Unknown => {
                self.notes.end(origin, format!("{subject} never has all that it needs"));
                Ok(())
            }
        }
    }
}
