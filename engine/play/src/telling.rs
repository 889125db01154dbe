//! Narrates each turn as the next part of one story.

use std::sync::Arc;

use storyloom_narrate::{Instalment, Narration};
use storyloom_story::{
    self as story, Atom, CausalLink, Fact, Frame, Literal, Plan, Step, ThingId, ground::State,
};

use crate::{Deed, Event, stage::Machine, turn::Draft};

/// What the player has been told.
#[derive(Clone, Debug)]
pub(crate) struct Audience {
    player: ThingId,
    /// The things that have been introduced.
    pub known: Arc<[ThingId]>,
    /// The atoms whose truth it knows.
    heard: State,
}

/// Events of one turn that are told together, since no secret one comes between them.
struct Stretch<'a> {
    before: &'a State,
    events: &'a [Event],
    /// Those of the turn before.
    recent: &'a [Event],
    /// The ending that holds after them.
    ending: Option<usize>,
}

impl Machine<'_> {
    /// The opening: who the player is, and how things stand there.
    pub(crate) fn open(&mut self, player: ThingId, seed: u64) -> (String, Audience) {
        let around = self.around(player, self.simulator.start());
        let (narration, known) = self.narrator.open(&around, seed);
        let mut audience = Audience { player, known: known.into(), heard: self.obvious.clone() };
        self.hear(&mut audience, &around);
        (narration.text(), audience)
    }

    /// Tells a turn, and gives each of its events its sentence.
    pub(crate) fn tell(&mut self, draft: &mut Draft, seed: u64) -> (String, Audience) {
        let (previous, last) = (&draft.previous, draft.events.last().map(|it| it.number));
        let (mut audience, recent) = (previous.audience.clone(), &previous.events[..]);
        let (mut before, mut told) = (previous.position.state.clone(), Vec::new());
        for events in draft.events.chunk_by_mut(|a, b| a.secret == b.secret) {
            let end = &events[events.len() - 1];
            let (after, is_last) = (end.position.state.clone(), Some(end.number) == last);
            let ending = draft.ending.filter(|_| is_last);
            match events {
                [Event { secret: true, .. }, ..] => self.withhold(events, &mut audience),
                [event @ Event { deed: Deed::Set(_), .. }] => {
                    event.text = self.announce(event, &mut audience, seed).text();
                    told.push(event.text.clone());
                    if ending.is_some() {
                        let close = Stretch { before: &after, events: &[], recent, ending };
                        told.push(self.narrate(&close, &mut audience, seed).text());
                    }
                }
                _ => {
                    let stretch = Stretch { before: &before, events, recent, ending };
                    let narration = self.narrate(&stretch, &mut audience, seed);
                    for (index, event) in events.iter_mut().enumerate() {
                        let own = narration.sentences.iter().find(|it| it.steps.contains(&index));
                        event.text = own.map(|it| it.text.clone()).unwrap_or_default();
                    }
                    told.push(narration.text());
                }
            }
            before = after;
        }
        // A turn of secrets reads like an empty one.
        if told.is_empty() {
            let nothing = Stretch { before: &before, events: &[], recent, ending: None };
            told.push(self.narrate(&nothing, &mut audience, seed).text());
        }
        told.retain(|it| !it.is_empty());
        (told.join(" "), audience)
    }

    fn narrate(&mut self, stretch: &Stretch, audience: &mut Audience, seed: u64) -> Narration {
        let mut plan = self.instalment(stretch);
        plan.frames.retain(|it| it.actor == audience.player || !self.is_telltale(&it.goal));
        let has_heard = |literal: &Literal| self.is_true(&affirmed(literal), &audience.heard);
        let (known, is_last) = (&audience.known, stretch.ending.is_some());
        let place = Instalment { known, has_heard: &has_heard, is_last, seed };
        let told = self.narrator.instalment(&plan, &place);
        self.listen(audience, told, stretch.events)
    }

    /// States what the game has set.
    fn announce(&mut self, event: &Event, audience: &mut Audience, seed: u64) -> Narration {
        let news =
            Vec::from_iter(event.changes.iter().filter(|it| self.is_news(it, event)).cloned());
        let told = self.narrator.describe(&news, &audience.known, None, Some(seed));
        self.listen(audience, told, std::slice::from_ref(event))
    }

    /// What secret events change is news again, when a step that is told comes to rest on it.
    fn withhold(&mut self, events: &mut [Event], audience: &mut Audience) {
        for event in events {
            event.text = self.sentence(event);
            event
                .changes
                .iter()
                .for_each(|it| audience.heard.set(!self.simulator.lit(affirmed(it))));
        }
    }

    /// Notes all that the audience learns from the telling of some events.
    fn listen(
        &mut self,
        audience: &mut Audience,
        (narration, known): (Narration, Vec<ThingId>),
        events: &[Event],
    ) -> Narration {
        if known.len() > audience.known.len() {
            audience.known = known.into();
        }
        narration.sentences.iter().for_each(|it| self.hear(audience, &it.facts));
        events.iter().for_each(|it| self.hear(audience, &it.changes));
        narration
    }

    /// A step as the narrator takes it, outside any story.
    pub(crate) fn imagined(&mut self, step: &Step) -> story::Event {
        let operator = self.simulator.shared_operator(step);
        story::Event {
            step: step.clone(),
            actors: operator.actors.clone(),
            needs: Vec::new(),
            asserts: self.literals(operator.rule.writes()),
            changes: Vec::new(),
            branch: None,
        }
    }

    fn hear(&mut self, audience: &mut Audience, literals: &[Literal]) {
        literals.iter().for_each(|it| audience.heard.set(self.simulator.lit(affirmed(it))));
    }

    /// Whether a change is worth telling. That one value of a fact has gone goes without saying
    /// when another has come, and so do a bound that a tighter one implies and the far end of a
    /// transfer.
    fn is_news(&self, change: &Literal, event: &Event) -> bool {
        let Atom::Fact(fact) = &change.atom else { return change.positive };
        let supersedes = |other: &Literal| {
            matches!(&other.atom, Atom::Fact(new)
                if other.positive && !change.positive && new.predicate == fact.predicate
                    && self.world.bound(fact.predicate, true).is_none()
                    || self.world.outdoes((new, other.positive), (fact, change.positive)))
        };
        let number = |fact: &Fact| self.world.bound(fact.predicate, true).map(|it| it.0);
        let is_actors = |fact: &Fact| fact.args.first().is_some_and(|it| event.actors.contains(it));
        let is_near_end = |other: &Literal| matches!(&other.atom, Atom::Fact(own) if is_actors(own) && number(own) == number(fact));
        let is_far_end =
            number(fact).is_some() && !is_actors(fact) && event.changes.iter().any(is_near_end);
        self.narrator.is_tellable(fact, change.positive)
            && !is_far_end
            && !event.changes.iter().any(supersedes)
    }

    /// A stretch as a plan of its own, in which every change matters.
    fn instalment(&self, stretch: &Stretch) -> Plan {
        let start = self.changes(stretch.before, &State::default());
        let (events, links, frames, orderings) = Default::default();
        let mut plan = Plan { start, events, links, frames, orderings };
        let source = |literal: &Literal, before: usize| {
            stretch.events[..before].iter().rposition(|it| it.changes.contains(literal))
        };
        for (index, event) in stretch.events.iter().enumerate() {
            let Deed::Step(step) = &event.deed else { continue };
            let (needs, to) = (self.literals(event.needs.iter().copied()), Some(index));
            for need in &needs {
                let from = source(need, index);
                plan.orderings.extend(from.zip(to));
                plan.links.push(CausalLink { from, to, literal: need.clone() });
            }
            for change in event.changes.iter().filter(|it| self.is_news(it, event)) {
                plan.links.push(CausalLink { from: to, to, literal: change.clone() });
                if let Atom::Intends { who, goal } = &change.atom {
                    plan.frames.push(Frame {
                        actor: *who,
                        goal: goal.clone(),
                        motive: to,
                        steps: Vec::new(),
                    });
                }
            }
            for reason in &event.reasons {
                // A purpose that was told a moment ago is still in mind.
                let intention = reason.intention();
                let is_recent = stretch.recent.iter().filter(|it| !it.secret).any(|it| {
                    it.changes.contains(&intention)
                        || it.reasons.iter().any(|it| it.intention() == intention)
                });
                if !is_recent || reason.next.is_none() {
                    let (actor, goal) = (reason.actor, reason.goal.clone());
                    plan.frames.push(Frame {
                        actor,
                        goal,
                        motive: source(&intention, index),
                        steps: vec![index],
                    });
                }
            }
            plan.events.push(story::Event {
                step: step.clone(),
                actors: event.actors.clone(),
                needs,
                asserts: self.literals(event.asserts.iter().copied()),
                changes: event.changes.clone(),
                branch: None,
            });
        }
        if let Some(ending) = stretch.ending {
            let last = stretch.events.last();
            let (mut needs, state) =
                (Vec::new(), last.map_or(stretch.before, |it| &it.position.state));
            self.endings[ending].needs(state, &mut needs);
            for literal in self.literals(needs) {
                // The narrator asks only whether the story has brought it about.
                let is_new = last.is_some() && !self.is_true(&literal, self.simulator.start());
                let from = is_new.then(|| source(&literal, plan.events.len()).unwrap_or(0));
                plan.links.push(CausalLink { from, to: None, literal });
            }
        }
        plan
    }
}

fn affirmed(literal: &Literal) -> Literal {
    Literal { atom: literal.atom.clone(), positive: true }
}
