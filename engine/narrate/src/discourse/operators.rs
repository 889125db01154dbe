//! The library of discourse operators: for each goal, what must be known first and how to reach it.

use rustc_hash::FxHashSet;
use storyloom_story::{ThingId, Value};

use super::{
    Audience, Belief, Cue, Fabula, Motive, Narrate, Reason, Source, Speech, Success, Truth,
};
use crate::{Style, phrasebook::Role, style::Phrase};

/// A paragraph this many times as long as the style's least ends, whoever acts next.
const LONG_PARAGRAPH: usize = 3;

pub struct Operator<'p> {
    pub preconditions: Vec<Belief<'p>>,
    pub body: Body<'p>,
    /// What the audience learns besides the goal.
    pub effects: Vec<Belief<'p>>,
}

pub enum Body<'p> {
    /// Goals to reach in turn.
    Composite(Vec<Belief<'p>>),
    Primitive(Speech<'p>),
}

impl<'p> Operator<'p> {
    fn composite(goals: impl IntoIterator<Item = Belief<'p>>) -> Self {
        let body = Body::Composite(goals.into_iter().collect());
        Self { preconditions: Vec::new(), body, effects: Vec::new() }
    }

    fn primitive(speech: Speech<'p>) -> Self {
        Self { body: Body::Primitive(speech), ..Self::composite([]) }
    }

    /// A speech act, or nothing where it is not `wanted`.
    fn optional(wanted: bool, speech: Speech<'p>) -> Self {
        if wanted { Self::primitive(speech) } else { Self::composite([]) }
    }

    /// The same, for an audience that must know of these things first.
    fn about(self, things: impl IntoIterator<Item = ThingId>) -> Self {
        Self { preconditions: things.into_iter().map(Belief::Acquainted).collect(), ..self }
    }
}

pub struct Library<'a, 'p> {
    pub fabula: &'a Fabula<'a, 'p>,
    pub style: &'a Style,
}

impl<'p> Library<'_, 'p> {
    pub fn operator(&self, goal: Belief<'p>, audience: &Audience<'p>) -> Operator<'p> {
        let fabula = self.fabula;
        match goal {
            Belief::Story => self.tell_story(),
            Belief::Topic(truth) => Operator {
                preconditions: things(truth).map(Belief::Exists).collect(),
                ..Operator::primitive(Speech::Announce(truth))
            },
            Belief::Episode(event) => self.tell_episode(event),
            Belief::Scene(event) => Operator::optional(self.turns(event, audience), Speech::Pause),
            Belief::Acquainted(thing) => {
                let facts = fabula.situating(thing).iter();
                let facts = facts.filter(|it| !audience.believes(Belief::Changed(it.fact)));
                let facts = facts.copied().map(Belief::Holds);
                Operator::composite([Belief::Exists(thing)].into_iter().chain(facts))
            }
            Belief::Exists(thing) => Operator::optional(
                self.style.introduces_all || fabula.book.cast.is(thing, Role::Character),
                Speech::Introduce(thing),
            ),
            Belief::Holds(truth) => self.inform(truth, audience),
            Belief::Intends(motive) => {
                let is_new = motive.source.is_some() && motive.source == audience.event;
                let given = !is_new || fabula.is_ordered(motive);
                let source = if given { Source::Given } else { Source::Event };
                Operator::primitive(Speech::Want(motive, source)).about(concerned(motive))
            }
            Belief::Recalls(motive, _) => Operator::optional(
                !audience.has_in_mind(motive) && !self.style.phrase(Phrase::WantStill).is_empty(),
                Speech::Want(motive, Source::Reminder),
            ),
            Belief::Happened(event) => self.narrate(event, audience),
            Belief::Thwarted(frame) => self.tell_attempt(frame),
            Belief::Outcome(truth, changed) => Operator::primitive(Speech::State(
                truth,
                if changed { Cue::Ending } else { Cue::Still },
            )),
            Belief::Closing(ending) => Operator::primitive(Speech::Conclude(ending)),
            Belief::Over => Operator::primitive(Speech::Close),
            // Only ever an effect.
            Belief::Changed(_) | Belief::Setting(_) | Belief::Counted(..) => {
                Operator::composite([])
            }
        }
    }

    /// What it is about, if the style says so; then each event; then how it ends.
    fn tell_story(&self) -> Operator<'p> {
        let Fabula { plan, ending, threads, .. } = self.fabula;
        let announces = !self.style.phrase(Phrase::Announce).is_empty();
        let topics = ending.iter().filter(|&&(_, changed)| changed && announces);
        let mut goals: Vec<_> = topics.map(|it| Belief::Topic(it.0)).collect();
        for (index, event) in plan.events.iter().enumerate() {
            match event.branch {
                None => goals.extend([Belief::Scene(index), Belief::Episode(index)]),
                Some(_) => goals.extend(threads[index].ends.iter().copied().map(Belief::Thwarted)),
            }
        }
        let ending = if self.fabula.closing.is_some() { &[] } else { &ending[..] };
        goals.extend(ending.iter().flat_map(|it| things(it.0)).map(Belief::Exists));
        goals.push(Belief::Scene(plan.events.len()));
        goals.extend(ending.iter().map(|it| Belief::Outcome(it.0, it.1)));
        goals.extend(self.fabula.closing.map(Belief::Closing));
        goals.push(Belief::Over);
        Operator::composite(goals)
    }

    /// An event is understood by one who knows its cast, what it rests on and why it is done. Then
    /// come the event, its results, and the motives that it gives.
    fn tell_episode(&self, index: usize) -> Operator<'p> {
        let (fabula, event) = (self.fabula, &self.fabula.plan.events[index]);
        let (threads, results) = (&fabula.threads[index], fabula.results(index));
        let motives = |frames: &[usize]| Vec::from_iter(frames.iter().map(|&it| fabula.motive(it)));
        let (served, mut given) = (motives(&threads.serves), motives(&threads.motivates));
        // A bystander's motive waits for the first act that serves it, if another's comes first.
        let next = fabula.plan.events[index + 1..].iter().find(|it| it.branch.is_none());
        let acts_next = |it: &Motive| next.is_some_and(|next| next.actors.contains(&it.who));
        let takes_part = |who| event.step.args.contains(&Value::Thing(who));
        given.sort_by_key(|it| !takes_part(it.who));
        if given.iter().any(acts_next) {
            let is_pursued = |motive| {
                let mut served = fabula.threads.iter().flat_map(|it| &it.serves);
                served.any(|&frame| fabula.motive(frame) == motive)
            };
            given.retain(|it| acts_next(it) || takes_part(it.who) || !is_pursued(*it));
        }

        let mut cast = event.actors.clone();
        for arg in &event.step.args {
            match arg {
                Value::Thing(thing) => cast.push(*thing),
                Value::Goal(goal) => cast.extend(&goal.atom.args),
            }
        }
        cast.extend(results.iter().copied().flat_map(things));
        cast.extend(served.iter().chain(&given).copied().flat_map(concerned));
        let needs = event.needs.iter().filter_map(Truth::about_world);
        let mut needs: Vec<_> = needs.filter(|&need| fabula.is_worth_stating(need)).collect();
        let (mut preconditions, mut known) = (Vec::new(), FxHashSet::default());
        for thing in cast {
            if !known.insert(thing) {
                continue;
            }
            // A fact waits for the last of its things, whose own facts come first.
            let met = |need: &mut Truth| things(*need).all(|it| known.contains(&it));
            let mut ready: Vec<_> = needs.extract_if(.., met).collect();
            ready.sort_by_key(|need| need.fact.args.first() != Some(&thing));
            preconditions.push(Belief::Acquainted(thing));
            preconditions.extend(ready.into_iter().map(Belief::Holds));
        }
        preconditions.extend(needs.into_iter().map(Belief::Holds));
        preconditions.extend(served.iter().copied().map(Belief::Intends));
        // One sentence cannot give several actors' purposes.
        if event.actors.len() > 1 {
            let unclear = event.actors.iter().filter(|&&it| self.evident(index, it).is_none());
            let own = unclear.filter_map(|&actor| served.iter().find(|it| it.who == actor));
            preconditions.extend(own.map(|&motive| Belief::Recalls(motive, index)));
        }

        let goals = [Belief::Happened(index)].into_iter();
        let goals = goals.chain(results.into_iter().map(Belief::Holds));
        Operator {
            preconditions,
            ..Operator::composite(goals.chain(given.into_iter().map(Belief::Intends)))
        }
    }

    /// A character is taken to be where the story began, unless said to be elsewhere.
    fn inform(&self, truth: Truth<'p>, audience: &Audience<'p>) -> Operator<'p> {
        let (fabula, fact) = (self.fabula, truth.fact);
        let last = audience.event.map(|event| &fabula.plan.events[event].changes);
        let fresh = last.is_some_and(|changes| changes.contains(&truth.literal()));
        let cue = if fresh { Cue::Result } else { Cue::Background };
        if let Some(counted) = fabula.count(truth, audience.event.map_or(0, |it| it + 1)) {
            let said = Operator::optional(!audience.believes(counted), Speech::State(truth, cue));
            return Operator { effects: vec![counted], ..said.about(things(truth)) };
        }
        let is_character = |thing| fabula.book.cast.is(thing, Role::Character);
        let place = (fabula.locates(fact) && is_character(fact.args[0])).then(|| fact.args[1]);
        let assumed = place.is_some() && place == audience.setting && !self.style.introduces_all;
        Operator {
            effects: place.map(Belief::Setting).into_iter().collect(),
            ..Operator::optional(fresh || !assumed, Speech::State(truth, cue)).about(things(truth))
        }
    }

    /// From an event's sentence the audience learns what it conveys, and what an order asks for.
    fn narrate(&self, event: usize, audience: &Audience<'p>) -> Operator<'p> {
        let (fabula, mut effects) = (self.fabula, Vec::new());
        let results = fabula.results(event);
        for change in fabula.plan.events[event].changes.iter().filter_map(Truth::about_world) {
            let implied = !self.style.states_results || fabula.moves(change);
            effects.push(Belief::Changed(change.fact));
            if !results.contains(&change) || implied && fabula.conveys(event, change) {
                effects.push(Belief::Holds(change));
            }
        }
        // A change that goes untold is still taken in, and is not brought up later.
        let changes = fabula.plan.events[event].changes.iter().filter_map(Truth::about_world);
        let untold =
            changes.filter(|&it| !results.iter().any(|&told| fabula.is_same_number(it, told)));
        effects.extend(untold.filter_map(|it| fabula.count(it, event + 1)));
        let given = fabula.threads[event].motivates.iter().map(|&frame| fabula.motive(frame));
        let voiced = given.filter(|&it| !self.style.states_motives && fabula.is_voiced(it));
        effects.extend(voiced.map(Belief::Intends));

        let reason = self.reason(event, audience);
        // Success is worth saying where nothing else names the motive, or an errand is over.
        let success = self.success(event).filter(|&success| match reason {
            Reason::Unsaid => true,
            Reason::Continues => success == Success::Ordered,
            Reason::Follows | Reason::Serves(_) | Reason::Resumes(_) => false,
        });
        let apart = audience.event.is_some_and(|before| {
            let [theirs, ours] = [before, event].map(|it| &fabula.plan.events[it].actors);
            fabula.is_apart(before, event) && !ours.iter().any(|it| theirs.contains(it))
        });
        let speech = Speech::Narrate(Narrate { event, reason, success, apart });
        Operator { effects, ..Operator::primitive(speech) }
    }

    fn reason(&self, event: usize, audience: &Audience<'p>) -> Reason<'p> {
        let actors = &self.fabula.plan.events[event].actors;
        let served = self.fabula.threads[event].serves.iter().map(|&it| self.fabula.motive(it));
        let served: Vec<_> = served.collect();
        match (&actors[..], &served[..]) {
            (_, []) => Reason::Unsaid,
            _ if audience.expects(&served) => Reason::Follows,
            _ if served.iter().any(|&it| audience.is_following(it)) && actors.len() == 1 => {
                Reason::Continues
            }
            (&[actor], &[first, ..]) if self.evident(event, actor).is_none() => {
                if audience.knows_bent(first) {
                    Reason::Resumes(first)
                } else {
                    Reason::Serves(first)
                }
            }
            _ => Reason::Unsaid,
        }
    }

    /// An actor's goal that the event's own sentence shows to be reached.
    fn evident(&self, event: usize, actor: ThingId) -> Option<Motive<'p>> {
        let mut reached = self.fabula.threads[event].ends.iter().map(|&it| self.fabula.motive(it));
        reached.find(|it| it.who == actor && it.parts().any(|it| self.fabula.conveys(event, it)))
    }

    fn success(&self, event: usize) -> Option<Success<'p>> {
        let actors = self.fabula.plan.events[event].actors.iter();
        match actors.map(|&actor| self.evident(event, actor)).collect::<Option<Vec<_>>>()?[..] {
            [] => None,
            [motive] if self.fabula.is_ordered(motive) => Some(Success::Ordered),
            [motive] => Some(Success::Own(motive)),
            _ => Some(Success::Shared),
        }
    }

    fn tell_attempt(&self, frame: usize) -> Operator<'p> {
        let (plan, motive) = (self.fabula.plan, self.fabula.motive(frame));
        let steps = plan.frames[frame].steps.iter().copied();
        let meant: Vec<_> = steps.filter(|&it| plan.events[it].branch.is_some()).collect();
        let pending = meant.first().copied() > self.fabula.last;
        let args = meant.iter().flat_map(|&it| &plan.events[it].step.args);
        let cast: Vec<_> = args.filter_map(Value::thing).collect();
        Operator::primitive(Speech::Attempt { motive, meant, pending }).about(cast)
    }

    /// Whether a paragraph begins before an event or, past the last, before the ending.
    fn turns(&self, index: usize, audience: &Audience<'p>) -> bool {
        let Some(least) = self.style.paragraph else { return false };
        let (events, length) = (&self.fabula.plan.events, audience.paragraph);
        let (Some(before), Some(event)) = (audience.event, events.get(index)) else {
            return length >= if audience.event.is_some() { least } else { 1 };
        };
        // A motive and an act that at once fulfils it belong together.
        let mut frames = self.fabula.threads[index].serves.iter();
        let brief = frames.all(|&frame| self.fabula.threads[index].ends.contains(&frame));
        let at_once = brief && self.reason(index, audience) == Reason::Follows;
        let turn = event.actors != events[before].actors && length >= least;
        !at_once && (turn || length >= LONG_PARAGRAPH * least)
    }
}

fn things(truth: Truth) -> impl Iterator<Item = ThingId> {
    truth.fact.args.iter().copied()
}

fn concerned(motive: Motive) -> impl Iterator<Item = ThingId> {
    [motive.who].into_iter().chain(motive.parts().flat_map(things))
}
