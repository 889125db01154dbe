//! Sentences that introduce things and state facts.

use storyloom_story::{ThingId, Value};

use super::{Clause, Filler, Form, Last, Realiser};
use crate::{
    discourse::{Cue, Speech, Truth},
    english::{among, lexicon::ARTICLES, nouns::Case},
    phrasebook::Role,
    style::Phrase,
    template::{Piece, Template},
};

impl<'a> Realiser<'a> {
    pub(super) fn announce(&mut self, truth: Truth<'a>) {
        let clause = self.fact(truth);
        let subjects = clause.template.subjects().into_iter();
        let who: Vec<_> = subjects.flat_map(|slot| clause.things(slot)).copied().collect();
        if who.is_empty() {
            return;
        }
        let is_first = self.page.sentences.iter().all(|it| it.facts.is_empty());
        let phrase = if is_first { Phrase::Announce } else { Phrase::AnnounceMore };
        self.page.sentence.facts.push(truth.literal());
        let fillers = vec![Filler::Things(who), Filler::Predicates(vec![clause], Form::Bare)];
        self.aside(self.either(phrase, Phrase::Announce), fillers);
    }

    /// Where the style has no phrase that suits a thing, its first mention introduces it.
    pub(super) fn introduce(&mut self, thing: ThingId, rest: &[Speech<'a>]) -> usize {
        let member = self.book.cast.member(thing);
        if self.page.introduced.contains_key(&thing) {
            return 0;
        }
        let is_character = member.role == Role::Character;
        if member.is_indefinite() && is_character && !self.style.phrase(Phrase::Describe).is_empty()
        {
            let (facts, count) = self.statements(rest, Cue::Background, Some(thing));
            let more = self.last == Last::Description;
            // "A young woman was very beautiful" does not say that she is there.
            let places = facts.first().is_some_and(|it| it.fillers.len() > 1);
            let suits = |it: &Template| places || !matches!(it.pieces[0], Piece::Slot(_));
            let phrase = if more { Phrase::DescribeMore } else { Phrase::Describe };
            let fillers = vec![Filler::one(thing), Filler::Predicates(facts, Form::Finite)];
            if count > 0
                && let Some(it) = self.phrase(self.either(phrase, Phrase::Describe), fillers, suits)
            {
                self.page.leans |= more;
                self.sentence(vec![it], Last::Description);
                return count;
            }
        }
        let phrase = match member.is_indefinite() {
            true if member.is_described() && self.may_come_as_owner(thing, rest) => {
                self.either(Phrase::IntroduceOwner, Phrase::Introduce)
            }
            true => Phrase::Introduce,
            false if is_character && member.is_proper() => Phrase::IntroduceName,
            false => return 0,
        };
        if let Some(clause) = self.phrase(phrase, vec![Filler::one(thing)], |_| true) {
            self.sentence(vec![clause], Last::Other);
        }
        0
    }

    /// Whether a template for what is said, up to the next event, first has a thing as a possessive.
    fn may_come_as_owner(&self, thing: ThingId, speeches: &[Speech<'a>]) -> bool {
        let (mut events, mut truths) = (Vec::new(), Vec::new());
        for speech in speeches {
            match speech {
                Speech::State(truth, _) | Speech::Announce(truth) => truths.push(*truth),
                Speech::Want(motive, _) => truths.extend(motive.parts()),
                Speech::Narrate(told) => events.push(&self.plan.events[told.event]),
                Speech::Attempt { meant, .. } => {
                    events.extend(meant.iter().map(|&it| &self.plan.events[it]))
                }
                Speech::Pause | Speech::Introduce(_) | Speech::Conclude(_) | Speech::Close => {}
            }
            if !events.is_empty() {
                break;
            }
        }
        let mut clauses = Vec::new();
        for event in events {
            let says = &self.book.events[event.step.action.0];
            clauses.extend(says.iter().map(|it| Clause::of_event(it, event)));
            truths.extend(event.step.args.iter().filter_map(|arg| match arg {
                Value::Goal(task) => Some(Truth::of(task)),
                Value::Thing(_) => None,
            }));
        }
        for Truth { fact, holds } in truths {
            let words = self.book.fact(fact.predicate, holds);
            clauses
                .extend(words.says.iter().chain(&words.aims).map(|it| Clause::of_fact(it, fact)));
        }
        clauses.iter().any(|clause| {
            let first = clause.template.slots().find(|it| clause.things(it.at) == [thing]);
            first.is_some_and(|it| it.case == Case::Possessive)
        })
    }

    /// Writes a sentence of the first statements, and gives how many it took.
    pub(super) fn state(&mut self, cue: Cue, speeches: &[Speech<'a>]) -> usize {
        let (clauses, count) = self.statements(speeches, cue, None);
        let (clauses, about) = match cue {
            Cue::Background => (clauses, Last::Other),
            Cue::Result if self.last == Last::Result => (clauses, Last::Result),
            Cue::Result => (self.tie(Phrase::Result, clauses), Last::Result),
            Cue::Ending | Cue::Still if self.last == Last::Ending => (clauses, Last::Ending),
            Cue::Ending | Cue::Still => {
                self.page.start_afresh();
                (self.wrap(Phrase::Ending, clauses), Last::Ending)
            }
        };
        self.sentence(clauses, about);
        count
    }

    /// Clauses for as many of the first speech acts as one sentence can state, and how many that is.
    /// With a `subject`, only those about it.
    fn statements(
        &mut self,
        speeches: &[Speech<'a>],
        cue: Cue,
        mut subject: Option<ThingId>,
    ) -> (Vec<Clause<'a>>, usize) {
        let stated = |at: usize| match speeches.get(at) {
            Some(&Speech::State(truth, own))
                if own == cue || (cue, own) == (Cue::Ending, Cue::Still) =>
            {
                Some((truth, own))
            }
            _ => None,
        };
        let (mut clauses, mut count) = (Vec::<Clause>::new(), 0);
        while let Some((truth, own)) = stated(count).filter(|_| clauses.len() <= self.style.joins) {
            let (mut clause, value) = self.statement(truth);
            if subject.is_some() && clause.subject() != subject {
                break;
            }
            let mut truths = vec![truth];
            if subject.is_none() && value.is_none() && suits_several(&clause) {
                let later = (count + 1..).map_while(stated).take(2 * self.style.joins);
                let alike =
                    later.take_while(|&(it, like)| like == own && self.are_alike(truth, it));
                truths.extend(alike.map(|it| it.0));
                clause.fillers[0] =
                    Filler::Things(truths.iter().map(|it| it.fact.args[0]).collect());
            }
            clause.form = if own == Cue::Still { Form::Still } else { Form::Finite };
            count += truths.len();
            self.page.sentence.facts.extend(truths.iter().map(|it| it.literal()));
            // Background is a sentence to each subject.
            let is_closed =
                cue == Cue::Background && !(clause.is_simple() && clause.subject().is_some());
            subject = clause.subject().filter(|_| cue == Cue::Background);
            clauses.push(clause);
            if is_closed {
                break;
            }
        }
        (clauses, count)
    }

    /// Whether two facts differ only in their first arguments, and those are of one sort.
    fn are_alike(&self, a: Truth, b: Truth) -> bool {
        let key = |Truth { fact, holds }| {
            let role = fact.args.first().map(|&it| self.book.cast.member(it).role);
            (holds, fact.predicate, role, fact.args.get(1..))
        };
        key(a) == key(b)
    }
}

/// "Were a knight" and "drew his sword" cannot be said of several.
fn suits_several(clause: &Clause) -> bool {
    let singular = |piece: &Piece| match piece {
        Piece::Text(text) => text.split(' ').any(|it| among(ARTICLES, it)),
        Piece::Slot(slot) => slot.at == 0,
        Piece::Verb(_) => false,
    };
    clause.template.subject() == Some(0)
        && clause.template.halves().is_some_and(|(_, rest)| !rest.iter().any(singular))
}
