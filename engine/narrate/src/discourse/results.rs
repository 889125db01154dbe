//! Which of an event's changes to tell, and how things stand at the end.

use std::collections::HashSet;

use storyloom_story::{Atom, Effect, Event, Fact, Frame, Goal, Literal, Plan, Term, Value};

use super::{Move, about_world, borrowed};
use crate::{
    cast::{Cast, Role},
    english::{among, lexicon::FATAL, words},
};

pub struct Results<'c, 'p> {
    cast: &'c Cast<'c>,
    plan: &'p Plan,
    /// What each event supplies to a later one or to the ending.
    used: HashSet<(usize, Literal<&'p Fact>)>,
    /// What the ending will tell.
    ending: HashSet<Literal<&'p Fact>>,
    last: Option<usize>,
}

impl<'c, 'p> Results<'c, 'p> {
    pub fn new(cast: &'c Cast, plan: &'p Plan) -> Self {
        let (mut used, mut ending) = (HashSet::new(), HashSet::new());
        for link in &plan.links {
            let Some((from, literal)) = link.from.zip(about_world(&link.literal)) else { continue };
            if link.to.is_none() {
                ending.insert(literal.clone());
            }
            used.insert((from, literal));
        }
        let last = plan.events.iter().rposition(|event| event.branch.is_none());
        Self { cast, plan, used, ending, last }
    }

    /// The changes that matter later, or reach one of these frames' goals, and that the event's
    /// own sentence would not convey.
    pub fn of(&self, index: usize, ends: &[&Frame]) -> Vec<Literal<&'p Fact>> {
        let event = &self.plan.events[index];
        let changes = event.changes.iter().filter_map(about_world).filter(|change| {
            let wording = &self.cast.world[change.atom.predicate].wording;
            let tellable = !self.cast.worded
                || !wording.says.is_empty()
                || !change.positive && !wording.says_not.is_empty();
            let mut goals = ends.iter().flat_map(|frame| frame.goal.literals());
            let matters = goals.any(|part| borrowed(part) == *change)
                || tellable && self.used.contains(&(index, change.clone()));
            let told_next = self.last == Some(index) && self.ending.contains(change);
            matters && !told_next && !self.is_conveyed(event, change)
        });
        distinct(changes)
    }

    /// Whether telling the event is enough to show that it reaches the goal.
    pub fn is_plain(&self, index: usize, goal: &Goal) -> bool {
        goal.literals()
            .iter()
            .any(|part| self.is_conveyed(&self.plan.events[index], &borrowed(part)))
    }

    /// An author's sentence conveys the action's unconditional effects. One made from the action's
    /// name conveys only those that relate the doer to something, that the name spells out, or
    /// that bring something to where the sentence says that the doer went.
    fn is_conveyed(&self, event: &Event, change: &Literal<&Fact>) -> bool {
        let action = &self.cast.world[event.step.action];
        let args = &event.step.args;
        let is = |term: &Term, thing| match *term {
            Term::Thing(named) => named == thing,
            Term::Variable(variable) => args[variable.0] == Value::Thing(thing),
        };
        let direct = action.effects.iter().any(|effect| match effect {
            Effect::Assert(Literal { atom: Atom::Fact(fact), positive }, _) => {
                (*positive, fact.predicate) == (change.positive, change.atom.predicate)
                    && fact.args.iter().zip(&change.atom.args).all(|(term, &thing)| is(term, thing))
            }
            _ => false,
        });
        let doer = event.actors.first().map(|&it| Value::Thing(it)).or(args.first().cloned());
        let relates_doer = change.atom.args.len() > 1
            && change.atom.args.iter().any(|&it| doer == Some(Value::Thing(it)));
        let name = self.cast.world[change.atom.predicate].name.to_lowercase();
        let death = name == if change.positive { "dead" } else { "alive" };
        let spells = |word: &String| {
            change.positive && word.len() > 3 && name.starts_with(word)
                || death && among(FATAL, word)
        };
        let spelt = change.atom.args.len() == 1 && words(&action.name).iter().any(spells);
        let to = action.params.iter().position(|param| param.name == "to").map(|at| &args[at]);
        let arrives = change.positive
            && matches!(change.atom.args[..], [_, place] if self.cast.is(place, Role::Place) && to == Some(&Value::Thing(place)));
        direct && (!action.wording.says.is_empty() || relates_doer || spelt || arrives)
    }

    pub fn ending(&self) -> Move<'p> {
        let links = |changed: bool| {
            let links = self.plan.links.iter();
            let links =
                links.filter(move |link| link.to.is_none() && link.from.is_some() == changed);
            links.filter_map(|link| about_world(&link.literal))
        };
        Move::Ending {
            changed: distinct(links(true)),
            still: distinct(links(false).filter(|it| it.positive)),
        }
    }
}

/// The literals, less those that only say an earlier one the other way round.
fn distinct<'p>(literals: impl Iterator<Item = Literal<&'p Fact>>) -> Vec<Literal<&'p Fact>> {
    let mut seen = HashSet::new();
    let is_new = |literal: &Literal<&Fact>| {
        let mut args = literal.atom.args.clone();
        args.sort();
        seen.insert((literal.atom.predicate, literal.positive, args))
    };
    literals.filter(is_new).collect()
}
