//! Chooses what to say about a plan, and in what order. Nothing here picks a word.

mod background;
mod results;

use std::collections::{HashMap, HashSet};

use storyloom_story::{Atom, Event, Fact, Frame, Goal, Literal, Plan, ThingId, Value};

use crate::cast::Cast;
use background::Background;
use results::Results;

/// A reader keeps a goal in mind through this many acts, and is then reminded.
const ATTENTION: usize = 5;
/// A paragraph tells at least this many things before a change of actor ends it. At three times
/// as many it ends anyway.
const PARAGRAPH: usize = 4;

/// One thing to tell the reader.
pub enum Move<'p> {
    /// These have been so since the start.
    Background(Vec<&'p Fact>),
    /// A character has a goal.
    Want { who: ThingId, goal: &'p Goal, source: Source },
    /// Something happens.
    Act { event: &'p Event, reason: Reason<'p>, success: Option<Success> },
    /// The last event also brought these about.
    Results(Vec<Literal<&'p Fact>>),
    /// A character's plan will not be finished. `meant` are the acts that it lacks, and `pending`
    /// is whether the story ends with the plan still under way.
    Thwarted { who: ThingId, goal: &'p Goal, meant: Vec<&'p Event>, pending: bool },
    /// How things stand at last: what has changed, and what is still so.
    Ending { changed: Vec<Literal<&'p Fact>>, still: Vec<Literal<&'p Fact>> },
}

/// How a character comes by a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Start,
    /// The event just told.
    Event,
    /// The event just told, which had the goal as an argument.
    Order,
    /// The reader has been told before.
    Reminder,
}

/// How an act is tied to its motive.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason<'p> {
    /// It has none, or its success will name it.
    Unsaid,
    /// The motive has only just been told.
    Follows,
    /// It serves the same goal as the act before.
    Continues,
    /// It serves this goal, which the reader no longer has in mind.
    Serves(&'p Goal),
}

/// A goal is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Success {
    Own(ThingId),
    Ordered,
    Shared,
}

/// The moves that tell a plan, in paragraphs.
pub fn outline<'p>(cast: &Cast, plan: &'p Plan) -> Vec<Vec<Move<'p>>> {
    let mut threads = vec![Threads::default(); plan.events.len()];
    let mut last_tries = HashMap::new();
    for frame in &plan.frames {
        let mut real =
            frame.steps.iter().filter(|&&step| plan.events[step].branch.is_none()).peekable();
        let (Some(_), Some(&last)) = (real.peek(), frame.steps.last()) else { continue };
        for &step in real.filter(|&&step| plan.events[step].actors.contains(&frame.actor)) {
            threads[step].serves.push(frame);
        }
        threads[last].ends.push(frame);
        let last_try = last_tries.entry((frame.actor, &frame.goal, frame.motive)).or_insert(last);
        *last_try = last.max(*last_try);
        if let Some(motive) = frame.motive {
            threads[motive].motivates.push(frame);
        }
    }
    // One who goes on pursuing a goal has only changed plans, and is not yet thwarted.
    for (index, threads) in threads.iter_mut().enumerate() {
        if plan.events[index].branch.is_some() {
            threads.ends.retain(|it| last_tries[&(it.actor, &it.goal, it.motive)] == index);
        }
    }
    let mut teller = Teller {
        plan,
        background: Background::new(cast, plan),
        results: Results::new(cast, plan),
        paragraphs: Vec::new(),
        moves: Vec::new(),
        wanted: HashSet::new(),
        focus: Vec::new(),
        acts_in_focus: 0,
        actors: &[],
    };
    for (index, threads) in threads.iter().enumerate() {
        match plan.events[index].branch {
            None => teller.event(index, threads),
            Some(_) => teller.thwarted(index, &threads.ends),
        }
    }
    let Teller { mut paragraphs, mut moves, results, .. } = teller;
    if length(&moves) >= PARAGRAPH {
        paragraphs.push(std::mem::take(&mut moves));
    }
    moves.push(results.ending());
    paragraphs.push(moves);
    paragraphs
}

/// How many things some moves tell, counted as far as a paragraph's worth.
fn length(moves: &[Move]) -> usize {
    let length = |told: &Move| if let Move::Background(facts) = told { facts.len() } else { 1 };
    moves.iter().take(PARAGRAPH).map(length).sum()
}

/// The frames that pass through one event.
#[derive(Clone, Default)]
struct Threads<'p> {
    serves: Vec<&'p Frame>,
    ends: Vec<&'p Frame>,
    motivates: Vec<&'p Frame>,
}

struct Teller<'c, 'p> {
    plan: &'p Plan,
    background: Background<'c, 'p>,
    results: Results<'c, 'p>,
    paragraphs: Vec<Vec<Move<'p>>>,
    /// The paragraph in progress.
    moves: Vec<Move<'p>>,
    /// The motives that the reader has been told.
    wanted: HashSet<(ThingId, &'p Goal, Option<usize>)>,
    /// The goals that the reader has in mind, and how many acts have served them.
    focus: Vec<(ThingId, &'p Goal)>,
    acts_in_focus: usize,
    /// Who acted last.
    actors: &'p [ThingId],
}

impl<'p> Teller<'_, 'p> {
    fn event(&mut self, index: usize, threads: &Threads<'p>) {
        let event = &self.plan.events[index];
        let follows =
            self.just_told(&threads.serves) && threads.serves.iter().all(|it| it.steps.len() == 1);
        let turns = event.actors != self.actors && length(&self.moves) >= PARAGRAPH;
        if (turns || self.moves.len() >= 3 * PARAGRAPH) && !follows {
            self.paragraphs.push(std::mem::take(&mut self.moves));
        }
        let goals = threads.serves.iter().chain(&threads.motivates).map(|frame| &frame.goal);
        let facts = self.background.before(event, goals);
        if !facts.is_empty() {
            self.moves.push(Move::Background(facts));
        }
        for frame in &threads.serves {
            self.want(frame, Source::Start);
        }

        let mut evident = threads.ends.clone();
        evident.retain(|frame| self.results.is_plain(index, &frame.goal));
        let reason = self.reason(event, &threads.serves, &evident);
        // Success is worth saying where nothing else names the motive, or an errand is over.
        let success = self.success(&evident).filter(|&success| match reason {
            Reason::Unsaid => true,
            Reason::Continues => success == Success::Ordered,
            Reason::Follows | Reason::Serves(_) => false,
        });
        self.moves.push(Move::Act { event, reason, success });
        let results = self.results.of(index, &threads.ends);
        if !results.is_empty() {
            self.moves.push(Move::Results(results));
        }
        self.background.after(event);
        self.actors = &event.actors;

        for frame in &threads.motivates {
            self.want(frame, if self.is_ordered(frame) { Source::Order } else { Source::Event });
        }
    }

    /// Tells a motive, unless the reader knows it.
    fn want(&mut self, frame: &'p Frame, source: Source) {
        if self.wanted.insert((frame.actor, &frame.goal, frame.motive))
            || source == Source::Reminder
        {
            if !self.after_want() {
                self.focus.clear();
            }
            self.focus.push((frame.actor, &frame.goal));
            self.acts_in_focus = 0;
            self.moves.push(Move::Want { who: frame.actor, goal: &frame.goal, source });
        }
    }

    fn after_want(&self) -> bool {
        let last = self.moves.last().or_else(|| self.paragraphs.last()?.last());
        matches!(last, Some(Move::Want { .. }))
    }

    fn in_focus(&self, frame: &Frame) -> bool {
        self.focus.contains(&(frame.actor, &frame.goal))
    }

    /// Whether the last thing said was the motive of one of these frames, and no other.
    fn just_told(&self, frames: &[&Frame]) -> bool {
        self.after_want()
            && self
                .focus
                .iter()
                .all(|&(who, goal)| frames.iter().any(|it| it.actor == who && it.goal == *goal))
    }

    /// Ties an act to a motive of each actor, with a reminder where that takes one.
    fn reason(&mut self, event: &Event, serves: &[&'p Frame], evident: &[&Frame]) -> Reason<'p> {
        let of = |actor: &ThingId| {
            let own = || serves.iter().copied().filter(|frame| frame.actor == *actor);
            own().find(|frame| self.in_focus(frame)).or_else(|| own().next())
        };
        let frames: Vec<_> = event.actors.iter().filter_map(of).collect();
        let is_evident = |frame: &Frame| evident.iter().any(|it| it.actor == frame.actor);
        let reason = match frames[..] {
            [] => Reason::Unsaid,
            [_] if self.just_told(serves) => Reason::Follows,
            [one] if self.in_focus(one) && (1..ATTENTION).contains(&self.acts_in_focus) => {
                Reason::Continues
            }
            [one] if is_evident(one) => Reason::Unsaid,
            [one] if event.actors.len() == 1 => Reason::Serves(&one.goal),
            _ if frames.iter().all(|frame| is_evident(frame)) => Reason::Unsaid,
            _ => {
                let told = self.after_want();
                let stale: Vec<_> =
                    frames.iter().filter(|it| !(told && self.in_focus(it))).collect();
                stale.into_iter().for_each(|frame| self.want(frame, Source::Reminder));
                Reason::Follows
            }
        };
        self.acts_in_focus = if reason == Reason::Continues { self.acts_in_focus + 1 } else { 1 };
        self.focus = frames.iter().map(|frame| (frame.actor, &frame.goal)).collect();
        reason
    }

    fn success(&self, frames: &[&Frame]) -> Option<Success> {
        let first = frames.first()?;
        Some(match frames.iter().all(|frame| frame.actor == first.actor) {
            true if self.is_ordered(first) => Success::Ordered,
            true => Success::Own(first.actor),
            false => Success::Shared,
        })
    }

    fn is_ordered(&self, frame: &Frame) -> bool {
        let mut args = frame.motive.iter().flat_map(|&motive| &self.plan.events[motive].step.args);
        args.any(|arg| matches!(arg, Value::Goal(task) if frame.goal.literals() == std::slice::from_ref(task)))
    }

    fn thwarted(&mut self, index: usize, frames: &[&'p Frame]) {
        let events = &self.plan.events;
        let pending = events[index..].iter().all(|event| event.branch.is_some());
        for frame in frames {
            if self.wanted.remove(&(frame.actor, &frame.goal, frame.motive)) {
                let steps = frame.steps.iter().map(|&step| &events[step]);
                let meant = steps.filter(|event| event.branch.is_some()).collect();
                let (who, goal) = (frame.actor, &frame.goal);
                self.moves.push(Move::Thwarted { who, goal, meant, pending });
            }
        }
    }
}

pub fn borrowed(literal: &Literal<Fact>) -> Literal<&Fact> {
    Literal { atom: &literal.atom, positive: literal.positive }
}

/// The literal, if it is about the world and not a mind.
fn about_world(literal: &Literal) -> Option<Literal<&Fact>> {
    match &literal.atom {
        Atom::Fact(atom) => Some(Literal { atom, positive: literal.positive }),
        _ => None,
    }
}
