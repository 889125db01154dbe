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
    /// The things that have been introduced.
    pub known: Arc<[ThingId]>,
    /// The atoms whose truth it knows. It hears of every change, so it never has to forget one.
    heard: State,
}

impl Machine<'_> {
    /// The opening: who the player is, and how things stand there.
    pub(crate) fn open(&mut self, player: ThingId, seed: u64) -> (String, Audience) {
        let around = self.around(player, self.simulator.start());
        let (narration, known) = self.narrator.open(&around, seed);
        let mut audience = Audience { known: known.into(), heard: self.obvious.clone() };
        self.hear(&mut audience, &around);
        (narration.text(), audience)
    }

    /// Tells a turn, and gives each of its events its sentence.
    pub(crate) fn tell(&mut self, draft: &mut Draft, seed: u64) -> (String, Audience) {
        let mut audience = draft.previous.audience.clone();
        let (narration, known) = match &draft.events[..] {
            [event @ Event { deed: Deed::Set(_), .. }] => {
                let news = Vec::from_iter(
                    event.changes.iter().filter(|it| self.is_news(it, event)).cloned(),
                );
                self.narrator.describe(&news, &audience.known, None, Some(seed))
            }
            _ => {
                let plan = self.instalment(draft);
                let has_heard = |literal: &Literal| {
                    let affirmed = Literal { atom: literal.atom.clone(), positive: true };
                    self.is_true(&affirmed, &audience.heard)
                };
                let (known, is_last) = (&audience.known, draft.ending.is_some());
                self.narrator
                    .instalment(&plan, &Instalment { known, has_heard: &has_heard, is_last, seed })
            }
        };
        if known.len() > audience.known.len() {
            audience.known = known.into();
        }
        narration.sentences.iter().for_each(|it| self.hear(&mut audience, &it.facts));
        for (index, event) in draft.events.iter_mut().enumerate() {
            self.hear(&mut audience, &event.changes);
            event.text = sentence_of(&narration, index, event);
        }
        (narration.text(), audience)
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
        for Literal { atom, .. } in literals {
            audience.heard.set(self.simulator.lit(Literal { atom: atom.clone(), positive: true }));
        }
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

    /// A turn's events as a plan of their own, in which every change matters.
    fn instalment(&self, draft: &Draft) -> Plan {
        let start = self.changes(&draft.previous.position.state, &State::default());
        let (events, links, frames, orderings) = Default::default();
        let mut plan = Plan { start, events, links, frames, orderings };
        let source = |literal: &Literal, before: usize| {
            draft.events[..before].iter().rposition(|it| it.changes.contains(literal))
        };
        for (index, event) in draft.events.iter().enumerate() {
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
                let is_recent = draft.previous.events.iter().any(|it| {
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
        if let Some(ending) = draft.ending {
            let (mut needs, state) = (Vec::new(), &draft.position.state);
            self.endings[ending].needs(state, &mut needs);
            for literal in self.literals(needs) {
                // The narrator asks only whether the story has brought it about.
                let is_new = !self.is_true(&literal, self.simulator.start());
                let from = is_new.then(|| source(&literal, plan.events.len()).unwrap_or(0));
                plan.links.push(CausalLink { from, to: None, literal });
            }
        }
        plan
    }
}

fn sentence_of(narration: &Narration, index: usize, event: &Event) -> String {
    let mut sentences = narration.sentences.iter();
    match event.deed {
        Deed::Set(_) => narration.text(),
        Deed::Step(_) => sentences
            .find(|it| it.steps.contains(&index))
            .map(|it| it.text.clone())
            .unwrap_or_default(),
    }
}
