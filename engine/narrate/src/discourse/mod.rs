//! The discourse planner, in the manner of Longbow. It chooses what to say, and picks no word.
//!
//! A communicative goal is a [`Belief`] that the audience should hold. Its operator has
//! preconditions, which are beliefs too, and either decomposes into further goals or is one
//! primitive [`Speech`] act. A goal that the audience already holds needs no step, so each thing is
//! said once, when it is first needed.

mod audience;
mod fabula;
mod operators;
mod serial;

use storyloom_story::{Atom, Fact, Frame, Goal, Literal, NumberId, ThingId};

use audience::Audience;
pub use fabula::Fabula;
use operators::{Body, Library, Operator};
pub use serial::instalment;

use crate::Style;

/// That a fact holds, or that it does not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Truth<'p> {
    pub fact: &'p Fact,
    pub holds: bool,
}

/// A character's goal, and the event that gave rise to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Motive<'p> {
    pub who: ThingId,
    pub goal: &'p Goal,
    pub source: Option<usize>,
}

/// What an audience can be brought to know. Events are given by their index in the plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Belief<'p> {
    /// The whole story.
    Story,
    /// That the story is about how this comes to be.
    Topic(Truth<'p>),
    /// An event, with what it rests on and what comes of it.
    Episode(usize),
    /// Whether a new scene begins at an event.
    Scene(usize),
    /// A thing, where it is, and what it has.
    Acquainted(ThingId),
    Exists(ThingId),
    Holds(Truth<'p>),
    /// That a number of these things has this value.
    Counted(NumberId, &'p [ThingId], i32),
    /// That someone is at this place. The first such is where the story is set.
    Setting(ThingId),
    /// That a fact is not as it was at the start.
    Changed(&'p Fact),
    Intends(Motive<'p>),
    /// A motive, in mind at the time of an event.
    Recalls(Motive<'p>, usize),
    Happened(usize),
    /// That the plan of a frame, given by its index, is never finished.
    Thwarted(usize),
    /// That this is so when the story ends, and whether it has come to be.
    Outcome(Truth<'p>, bool),
    /// How the story ends, in the words of the ending with this index.
    Closing(usize),
    Over,
}

/// A primitive communicative act.
#[derive(Clone)]
pub enum Speech<'p> {
    /// Begins a paragraph.
    Pause,
    Announce(Truth<'p>),
    Introduce(ThingId),
    State(Truth<'p>, Cue),
    Want(Motive<'p>, Source),
    Narrate(Narrate<'p>),
    /// A plan lacks the imagined events `meant`. It is `pending` if the story ends with it under way.
    Attempt {
        motive: Motive<'p>,
        meant: Vec<usize>,
        pending: bool,
    },
    /// Says the closing words of the ending with this index.
    Conclude(usize),
    Close,
}

/// Tells that an event happens.
#[derive(Clone, Copy)]
pub struct Narrate<'p> {
    pub event: usize,
    pub reason: Reason<'p>,
    pub success: Option<Success<'p>>,
    /// Whether it has nothing to do with the event before.
    pub apart: bool,
}

/// Why a fact is stated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// What comes next rests on it.
    Background,
    /// The last event brought it about.
    Result,
    /// It has come to be by the end.
    Ending,
    /// It is still so at the end.
    Still,
}

/// How a character comes by a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It has been held for a while, or an order has just given it.
    Given,
    /// The event just told.
    Event,
    /// The audience has been told before.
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
    /// It serves this goal, which the audience no longer has in mind.
    Serves(Motive<'p>),
    /// The actor goes back to the goal of his or her last act, which has been recalled once already.
    Resumes(Motive<'p>),
}

/// A goal is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Success<'p> {
    Own(Motive<'p>),
    Ordered,
    Shared,
}

/// What the planner has yet to do.
enum Task<'p> {
    /// Find an operator for a goal.
    Achieve(Belief<'p>),
    /// Apply that operator, whose preconditions now hold.
    Apply(Belief<'p>, Body<'p>, Vec<Belief<'p>>),
}

/// The speech acts that tell a story.
pub fn plan<'p>(fabula: &Fabula<'_, 'p>, style: &Style) -> Vec<Speech<'p>> {
    pursue(fabula, style, Audience::default(), vec![Belief::Story])
}

/// The speech acts that bring an audience to each of these beliefs in turn.
fn pursue<'p>(
    fabula: &Fabula<'_, 'p>,
    style: &Style,
    mut audience: Audience<'p>,
    goals: Vec<Belief<'p>>,
) -> Vec<Speech<'p>> {
    let (library, mut speeches) = (Library { fabula, style }, Vec::new());
    let mut agenda = Vec::from_iter(goals.into_iter().rev().map(Task::Achieve));
    while let Some(task) = agenda.pop() {
        match task {
            Task::Achieve(goal) | Task::Apply(goal, ..) if audience.believes(goal) => {}
            Task::Achieve(goal) => {
                let Operator { preconditions, body, effects } = library.operator(goal, &audience);
                agenda.push(Task::Apply(goal, body, effects));
                agenda.extend(preconditions.into_iter().rev().map(Task::Achieve));
            }
            Task::Apply(goal, body, effects) => {
                match body {
                    Body::Composite(goals) => {
                        agenda.extend(goals.into_iter().rev().map(Task::Achieve))
                    }
                    Body::Primitive(speech) => {
                        audience.hear(&speech);
                        speeches.push(speech);
                    }
                }
                [goal].into_iter().chain(effects).for_each(|effect| audience.learn(effect));
            }
        }
    }
    speeches
}

impl<'p> Truth<'p> {
    pub fn of(literal: &'p Literal<Fact>) -> Self {
        Self { fact: &literal.atom, holds: literal.positive }
    }

    /// The literal, if it is about the world and not a mind.
    pub fn about_world(literal: &'p Literal) -> Option<Self> {
        match &literal.atom {
            Atom::Fact(fact) => Some(Self { fact, holds: literal.positive }),
            _ => None,
        }
    }

    pub fn literal(self) -> Literal {
        Literal { atom: Atom::Fact(self.fact.clone()), positive: self.holds }
    }
}

impl<'p> Motive<'p> {
    pub fn of(frame: &'p Frame) -> Self {
        Self { who: frame.actor, goal: &frame.goal, source: frame.motive }
    }

    pub fn parts(self) -> impl Iterator<Item = Truth<'p>> {
        self.goal.literals().iter().map(Truth::of)
    }

    pub fn literal(self) -> Literal {
        Literal { atom: Atom::Intends { who: self.who, goal: self.goal.clone() }, positive: true }
    }
}
