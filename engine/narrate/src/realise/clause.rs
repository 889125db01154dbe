//! Fills in templates: tense and agreement, lists of clauses, and goals as verb phrases.

use std::ptr;

use rand::seq::IndexedRandom;
use storyloom_story::{Atom, Event, Fact, ThingId, Value};

use super::Realiser;
use crate::{
    Tense,
    discourse::Truth,
    english::{among, nouns::Case, separator, verbs},
    template::{Number, Piece, Slot, Template, Verb},
};

/// What stands in a slot.
#[derive(Clone)]
pub enum Filler<'a> {
    /// Several are joined with `and`.
    Things(Vec<ThingId>),
    /// Anything that this noun names: `some room`.
    Any(&'a str),
    /// A goal that is left open: `do something`.
    AnyAim,
    /// A goal, as what someone is to do: `get him the lamp`.
    Aim(Vec<Truth<'a>>, Option<ThingId>),
    /// A goal, as what someone wants: `to marry her`, `the gate to be open`.
    Wish(Vec<Truth<'a>>, ThingId),
    Clauses(Vec<Clause<'a>>),
    /// Clauses without their subject.
    Predicates(Vec<Clause<'a>>, Form),
}

/// The form of a clause's main verbs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `was`
    Finite,
    /// `was still`
    Still,
    /// `be`
    Bare,
    /// `being`
    Gerund,
}

/// A template with all that it needs to be said.
#[derive(Clone)]
pub struct Clause<'a> {
    pub template: &'a Template,
    pub fillers: Vec<Filler<'a>>,
    pub form: Form,
}

impl<'a> Clause<'a> {
    pub fn new(template: &'a Template, fillers: Vec<Filler<'a>>) -> Self {
        Self { template, fillers, form: Form::Finite }
    }

    pub fn of_fact(template: &'a Template, fact: &Fact) -> Self {
        Self::new(template, fact.args.iter().copied().map(Filler::one).collect())
    }

    pub fn of_event(template: &'a Template, event: &'a Event) -> Self {
        let args = event.step.args.iter().map(|arg| match arg {
            Value::Thing(thing) => Filler::one(*thing),
            Value::Goal(task) => {
                let recipient = event.asserts.iter().find_map(|literal| match &literal.atom {
                    Atom::Intends { who, goal } if goal.literals().contains(task) => Some(*who),
                    _ => None,
                });
                Filler::Aim(vec![Truth::of(task)], recipient)
            }
        });
        Self::new(template, args.chain(event.actors.iter().copied().map(Filler::one)).collect())
    }

    pub fn things(&self, slot: usize) -> &[ThingId] {
        if let Some(Filler::Things(things)) = self.fillers.get(slot) { things } else { &[] }
    }

    /// The one thing that is the subject, if the verb comes straight after it.
    pub fn subject(&self) -> Option<ThingId> {
        if let [only] = self.things(self.template.subject()?) { Some(*only) } else { None }
    }

    /// Whether `and` and another verb can follow it.
    pub fn is_simple(&self) -> bool {
        self.template.is_simple() && self.template.slots().all(|it| !self.things(it.at).is_empty())
    }
}

impl Filler<'_> {
    pub fn one(thing: ThingId) -> Self {
        Self::Things(vec![thing])
    }
}

impl<'a> Realiser<'a> {
    /// One of some templates, from among the `preferred` if there are any, and not the last used.
    pub fn choose(
        &mut self,
        all: &'a [Template],
        preferred: impl Fn(&Template) -> bool,
    ) -> Option<&'a Template> {
        let mut fitting: Vec<_> = all.iter().filter(|it| preferred(it)).collect();
        if fitting.is_empty() {
            fitting.extend(all);
        }
        let Some(random) = &mut self.random else { return fitting.first().copied() };
        if let Some(&last) = self.used.get(&all.as_ptr()).filter(|_| fitting.len() > 1) {
            fitting.retain(|&it| !ptr::eq(it, last));
        }
        let chosen = *fitting.choose(random)?;
        self.used.insert(all.as_ptr(), chosen);
        Some(chosen)
    }

    pub fn fact(&mut self, Truth { fact, holds }: Truth) -> Clause<'a> {
        let says = &self.book.fact(fact.predicate, holds).says;
        Clause::of_fact(self.choose(says, |_| true).unwrap_or(&says[0]), fact)
    }

    /// A clause for the event with this index.
    pub fn event(&mut self, index: usize, preferred: impl Fn(&Template) -> bool) -> Clause<'a> {
        let (event, apt) = (&self.plan.events[index], self.templates_for(index));
        let says = &self.book.events[event.step.action.0];
        let picky = apt.iter().any(|it| preferred(it));
        let fits =
            |it: &Template| apt.iter().any(|&own| ptr::eq(own, it)) && (!picky || preferred(it));
        Clause::of_event(self.choose(says, fits).unwrap_or(&says[0]), event)
    }

    pub fn fill(&mut self, filler: &Filler<'a>, Slot { case, named, .. }: Slot) {
        match filler {
            Filler::Things(things) => {
                for (index, &thing) in things.iter().enumerate() {
                    self.page.write(separator(index, things.len()));
                    self.page.mention(thing, case, named || things.len() > 1);
                }
            }
            Filler::Any(noun) => self.page.mention_any(noun, case),
            Filler::AnyAim => self.page.write("do something"),
            Filler::Aim(goal, agent) => self.aims(goal, *agent),
            Filler::Wish(goal, who) => self.wish(goal, *who),
            Filler::Clauses(clauses) => self.clauses(clauses),
            Filler::Predicates(clauses, form) => self.predicates(clauses, Some(*form)),
        }
    }

    /// Says clauses as a list, in which a subject is said once for as long as it lasts.
    pub fn clauses(&mut self, clauses: &[Clause<'a>]) {
        let shared = |a: &Clause, b: &Clause| a.subject().is_some() && a.subject() == b.subject();
        let runs: Vec<_> = clauses.chunk_by(shared).collect();
        for (index, run) in runs.iter().enumerate() {
            self.page.write(if index > 0 { "," } else { "" });
            self.page.write(separator(index, runs.len()));
            match run[0].template.halves() {
                Some((subject, _)) => {
                    self.pieces(subject, &run[0], run[0].form, None);
                    self.predicates(run, None);
                }
                None => self.pieces(&run[0].template.pieces, &run[0], run[0].form, None),
            }
        }
    }

    /// Says clauses from their verbs on, and leaves out a verb that would only be repeated.
    fn predicates(&mut self, clauses: &[Clause<'a>], form: Option<Form>) {
        let goes_on = |a: &Clause, b: &Clause| {
            form.is_none() && ptr::eq(a.template, b.template) && a.template.destination().is_some()
        };
        let runs: Vec<_> = clauses.chunk_by(goes_on).collect();
        for (index, run) in runs.iter().enumerate() {
            let (clause, before) = (&run[0], index.checked_sub(1).map(|it| runs[it]));
            self.page.write(if before.is_some_and(|it| it.len() > 1) { "," } else { "" });
            self.page.write(separator(index, runs.len()));
            let alike =
                |it: &[Clause]| it[0].form == clause.form && it[0].template.quality().is_some();
            match clause.template.quality().filter(|_| runs.len() == 2 && before.is_some_and(alike))
            {
                Some(quality) => self.page.write(quality),
                None => self.predicate(clause, form.unwrap_or(clause.form), None),
            }
            for onward in &run[1..] {
                self.page.write(", then to ");
                let place = onward.template.destination().map_or(&[][..], |it| onward.things(it));
                place.iter().for_each(|&place| self.page.mention(place, Case::Object, true));
            }
        }
    }

    /// Says a clause from its verb on. `agent` is the subject of one that has none.
    pub fn predicate(&mut self, clause: &Clause<'a>, form: Form, agent: Option<ThingId>) {
        let pieces = clause.template.halves().map_or(&clause.template.pieces[..], |it| it.1);
        self.page.write(" ");
        self.pieces(pieces, clause, form, agent);
    }

    /// Says a clause's subject as the object of something else: wanted `him` to go.
    pub fn subject_as_object(&mut self, clause: &Clause<'a>) {
        for piece in clause.template.halves().map_or(&[][..], |it| it.0) {
            match piece {
                Piece::Slot(slot) => {
                    self.fill(&clause.fillers[slot.at], Slot { case: Case::Object, ..*slot });
                }
                piece => self.pieces(std::slice::from_ref(piece), clause, Form::Finite, None),
            }
        }
    }

    pub fn pieces(
        &mut self,
        pieces: &[Piece],
        clause: &Clause<'a>,
        mut form: Form,
        agent: Option<ThingId>,
    ) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.page.words(text),
                Piece::Slot(slot) => {
                    clause.fillers.get(slot.at).into_iter().for_each(|it| self.fill(it, *slot));
                }
                Piece::Verb(verb) => {
                    self.page.local = match verb.number {
                        // In `there [be] {who}`, the subject is yet to come.
                        Number::Of(slot)
                            if clause.template.slots().any(|it| {
                                it.at == slot && (it.named || it.case == Case::Subject)
                            }) =>
                        {
                            clause.things(slot).last().copied()
                        }
                        _ => agent.filter(|_| verb.main),
                    };
                    let own = if verb.main { form } else { Form::Finite };
                    self.page.write(&conjugate(
                        verb,
                        own,
                        self.tense,
                        self.is_plural(verb, clause),
                    ));
                    form = if form == Form::Still { Form::Finite } else { form };
                }
            }
        }
    }

    pub fn is_plural(&self, verb: &Verb, clause: &Clause) -> bool {
        match verb.number {
            Number::Singular => false,
            Number::Plural => true,
            Number::Of(slot) => match clause.things(slot) {
                [only] => self.page.is_plural(*only),
                things => things.len() > 1,
            },
        }
    }

    /// Says a goal as what `agent` is to do.
    pub fn aims(&mut self, goal: &[Truth<'a>], agent: Option<ThingId>) {
        self.page.coming = agent.filter(|&it| !self.page.has_mentioned(it));
        for (index, &part) in goal.iter().enumerate() {
            self.page.write(separator(index, goal.len()));
            let see_that = &self.book.fact(part.fact.predicate, part.holds).see_that;
            let all = self.aims_of(part, agent).map_or(&see_that[..], |it| it.0);
            let fits = |it: &Template| it.subject().map(|slot| part.fact.args[slot]);
            let subject = self.aims_of(part, agent).and_then(|it| it.1);
            if let Some(template) = self.choose(all, |it| fits(it) == subject) {
                self.predicate(&Clause::of_fact(template, part.fact), Form::Bare, agent);
            }
        }
        self.page.coming = None;
    }

    /// The best list that has a verb phrase for `agent`, and the subject that it has there.
    pub fn aims_of(
        &self,
        Truth { fact, holds }: Truth,
        agent: Option<ThingId>,
    ) -> Option<(&'a [Template], Option<ThingId>)> {
        let words = self.book.fact(fact.predicate, holds);
        let own = |it: &Template| it.subject().is_some_and(|slot| Some(fact.args[slot]) == agent);
        let lists = [&words.aims[..], &words.says[..]];
        let own = lists.into_iter().find(|list| list.iter().any(own)).map(|list| (list, agent));
        own.or_else(|| words.aims.iter().any(Template::is_predicate).then_some((lists[0], None)))
    }

    pub fn wish(&mut self, goal: &[Truth<'a>], who: ThingId) {
        let state = match goal {
            &[only] if self.aims_of(only, Some(who)).is_none() => Some(self.fact(only)),
            _ => None,
        };
        match state.filter(|it| it.template.halves().is_some()) {
            Some(state) => self.infinitive(&state),
            None => {
                self.page.write("to ");
                self.aims(goal, Some(who));
            }
        }
    }

    /// `the gate to be open`
    pub fn infinitive(&mut self, clause: &Clause<'a>) {
        self.subject_as_object(clause);
        self.page.write(" to");
        self.predicate(clause, Form::Bare, None);
    }
}

pub fn conjugate(verb: &Verb, form: Form, tense: Tense, plural: bool) -> String {
    let finite = |base: &str, past: &str| match (tense, plural) {
        (Tense::Past, true) if base == "be" => "were".to_owned(),
        (Tense::Past, _) => past.to_owned(),
        (Tense::Present, true) if base == "be" => "are".to_owned(),
        (Tense::Present, true) => base.to_owned(),
        (Tense::Present, false) => verbs::third_person(base),
    };
    let Verb { base, past, denied, .. } = verb;
    let not = if *denied { " not" } else { "" };
    let still = if form == Form::Still { " still" } else { "" };
    let modal = among(verbs::MODALS, base);
    let text = match form {
        Form::Bare if base == "can" => format!("{not} be able to"),
        Form::Bare => format!("{not} {base}"),
        Form::Gerund => format!("{not} {}", verbs::gerund(base)),
        _ if base == "be" || modal => format!("{}{still}{not}", finite(base, past)),
        _ if *denied => format!("{still} {} not {base}", finite("do", "did")),
        _ => format!("{still} {}", finite(base, past)),
    };
    text.trim_start().replace("can not", "cannot")
}
