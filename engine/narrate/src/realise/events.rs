//! Sentences that tell events, and tie them to their motives.

use storyloom_story::{ThingId, Value};

use super::{Clause, Filler, Last, Realiser, WHO, WISH};
use crate::{
    Reading, Sentence,
    discourse::{Motive, Narrate, Reason, Speech, Success},
    style::Phrase,
    template::{Piece, Template},
};

impl<'a> Realiser<'a> {
    /// Tells one event as the next sentence of prose that has been read.
    pub fn go_on(mut self, reading: &Reading, event: usize) -> Sentence {
        self.page.resume(reading.known.iter().copied(), &reading.last);
        let last = reading.narration.sentences.last();
        self.page.sentence.paragraph = last.map_or(0, |it| it.paragraph);
        self.under_way = last.is_some();
        if let Some(&told) = last.and_then(|it| it.steps.last()) {
            self.last =
                Last::Act(self.plan.events.get(told).and_then(|it| it.actors.first().copied()));
        }
        self.narrate(Narrate { event, reason: Reason::Unsaid, success: None, apart: false }, &[]);
        self.page.sentences.pop().unwrap_or_default()
    }

    pub(super) fn narrate(&mut self, first: Narrate<'a>, rest: &[Speech<'a>]) -> usize {
        let (acts, mut clauses) = self.acts(first, rest);
        let (doer, event) = (clauses[0].subject(), &self.plan.events[first.event]);
        // A template with an opening of its own needs no other.
        let opens = clauses[0].template.halves().is_none();
        self.page.sentence.steps = acts.iter().map(|it| it.event).collect();
        self.now = acts[acts.len() - 1].event + 1;
        let is_echo = self.echo(first.event).is_some();
        self.latest = clauses.last().map(|it| it.template);
        if is_echo {
            clauses = self.wrap(Phrase::Again, clauses);
        }
        clauses = match acts[acts.len() - 1].success {
            None => clauses,
            Some(Success::Ordered) => self.wrap(Phrase::Obeyed, clauses),
            Some(Success::Shared) => self.wrap(Phrase::SharedSuccess, clauses),
            // "As planned" would seem to go with the last part alone.
            Some(Success::Own(_)) if !clauses.iter().all(Clause::is_simple) => clauses,
            Some(Success::Own(motive)) => {
                let clear = self.stands_out(motive, &acts);
                let fillers = vec![Filler::one(motive.who), Filler::Clauses(clauses.clone())];
                let phrase = self.phrase(Phrase::Success, fillers, |it| clear || !it.uses(WHO));
                phrase.map_or(clauses, |it| vec![it])
            }
        };
        if let Reason::Serves(motive) = first.reason {
            clauses = self.purpose(motive, &acts, clauses, doer);
        }
        let has_begun = !self.page.sentences.is_empty();
        let opening = match first.reason {
            Reason::Follows => Some(Phrase::Follows),
            _ if opens => None,
            Reason::Unsaid if !self.under_way => has_begun.then_some(Phrase::FirstEvent),
            Reason::Unsaid if event.actors.is_empty() => Some(Phrase::Happening),
            Reason::Unsaid | Reason::Continues
                if doer.is_some() && self.last == Last::Act(doer) =>
            {
                Some(Phrase::NextEvent)
            }
            _ if first.apart && matches!(self.last, Last::Act(_) | Last::Result | Last::Pause) => {
                Some(Phrase::Meanwhile)
            }
            _ => None,
        };
        if let Some(opening) = opening {
            clauses = self.tie(opening, clauses);
        }
        self.sentence(clauses, Last::Act(doer));
        self.under_way = true;
        acts.len() - 1
    }

    /// For a step that is taken again, the words that have just told it, if "again" can follow them.
    fn echo(&self, event: usize) -> Option<&'a Template> {
        let latest = self.latest.filter(|&it| {
            self.repeats(event) && Clause::of_event(it, &self.plan.events[event]).is_simple()
        })?;
        self.templates_for(event).into_iter().find(|&it| std::ptr::eq(it, latest))
    }

    /// Whether an event is the same step as the one before it.
    fn repeats(&self, event: usize) -> bool {
        let before = self.plan.events[..event].iter().rfind(|it| it.branch.is_none());
        before.is_some_and(|it| it.step == self.plan.events[event].step)
    }

    /// The acts that share a sentence with the first, since they share its doer and its motive.
    fn acts(
        &mut self,
        first: Narrate<'a>,
        rest: &[Speech<'a>],
    ) -> (Vec<Narrate<'a>>, Vec<Clause<'a>>) {
        let event = |told: &Narrate| &self.plan.events[told.event];
        let has_purpose = matches!(first.reason, Reason::Serves(_));
        let mut acts = vec![first];
        for speech in
            rest.iter().take(self.style.joins.min(if has_purpose { 1 } else { usize::MAX }))
        {
            let (Speech::Narrate(next), before) = (speech, acts[acts.len() - 1]) else { break };
            let aimless = (before.reason, next.reason) == (Reason::Unsaid, Reason::Unsaid);
            let goes_on = next.reason == Reason::Continues
                && !(has_purpose && next.success.is_some())
                || aimless && next.success.is_none();
            let actors = &event(next).actors;
            if !goes_on
                || before.success.is_some()
                || actors.len() != 1
                || self.repeats(next.event)
                || self.repeats(before.event)
                || *actors != event(&before).actors
            {
                break;
            }
            acts.push(*next);
        }
        let events: Vec<_> = acts.iter().map(event).collect();
        let mut clauses = Vec::<Clause>::new();
        for (index, &event) in events.iter().enumerate() {
            let repeats =
                |at: usize| events.get(at).is_some_and(|it| it.step.action == event.step.action);
            let clause = match clauses.last() {
                None if let Some(template) = self.echo(first.event) => {
                    Clause::of_event(template, event)
                }
                Some(last)
                    if last.template.destination().is_some()
                        && self
                            .templates_for(acts[index].event)
                            .iter()
                            .any(|&it| std::ptr::eq(it, last.template)) =>
                {
                    Clause::of_event(last.template, event)
                }
                _ => self.event(acts[index].event, |it| {
                    !repeats(index + 1) || it.destination().is_some()
                }),
            };
            let joins = |last: &Clause| {
                let shared = last.subject().is_some() && last.subject() == clause.subject();
                shared && last.is_simple() && clause.template.is_simple()
            };
            if !clauses.last().is_none_or(joins) {
                break;
            }
            clauses.push(clause);
        }
        acts.truncate(clauses.len());
        (acts, clauses)
    }

    fn purpose(
        &mut self,
        motive: Motive<'a>,
        acts: &[Narrate<'a>],
        clauses: Vec<Clause<'a>>,
        doer: Option<ThingId>,
    ) -> Vec<Clause<'a>> {
        // "Hoping to ..." would dangle before a sentence with another subject.
        let phrase = if doer == Some(motive.who) { Phrase::Purpose } else { Phrase::Because };
        let clear = self.stands_out(motive, acts);
        let trails = clauses.iter().all(Clause::is_simple);
        let (mut fillers, is_state) = self.goal(motive.who, motive.parts().collect());
        fillers.push(Filler::Clauses(clauses.clone()));
        let suits = |it: &Template| {
            let leads = !matches!(it.pieces[0], Piece::Slot(_));
            (leads || trails) && if is_state { it.uses(WISH) } else { clear || !it.uses(WHO) }
        };
        let Some(clause) = self.phrase(phrase, fillers, suits) else { return clauses };
        self.page.sentence.facts.push(motive.literal());
        vec![clause]
    }

    /// Whether a character could be mentioned twice among some acts without repeating a name.
    fn stands_out(&self, motive: Motive, acts: &[Narrate]) -> bool {
        let args = acts.iter().flat_map(|it| &self.plan.events[it.event].step.args);
        let mut others =
            args.filter_map(Value::thing).chain(motive.parts().flat_map(|it| it.fact.args.clone()));
        self.book.cast.member(motive.who).pronoun.is_some()
            && !others.any(|other| self.page.is_rival(motive.who, other))
    }
}
