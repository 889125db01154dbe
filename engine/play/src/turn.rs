//! What has happened in a game: a chain of turns, each of which shares all those before it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use storyloom_story::{Atom, Goal, Literal, Status, Step, ThingId, ground::Lit};

use crate::{
    Position,
    director::Director,
    stage::{Machine, Outcome},
    telling::Audience,
};

/// The opening of a game, a move with what the others did after it, or a change by the game.
pub struct Turn {
    /// How many turns came before it.
    pub number: usize,
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The same in prose.
    pub text: String,
    /// How things stood afterwards.
    pub position: Position,
    /// The index of the ending that it brought about.
    pub ending: Option<usize>,
    /// How many events there have been by its end.
    pub(crate) count: usize,
    pub(crate) audience: Audience,
    pub(crate) director: Director,
    /// What has been set or forced so far, in order.
    pub(crate) imposed: Arc<Vec<Literal>>,
    pub(crate) previous: Option<Arc<Turn>>,
}

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Event {
    /// Its place in the game, from 1.
    pub number: usize,
    /// What it was.
    pub deed: Deed,
    /// Who did it.
    pub actors: Vec<ThingId>,
    /// Whose choice it was.
    pub cause: Cause,
    /// Whether it is kept from the player, and so from its turn's prose.
    pub secret: bool,
    /// The sentence that tells it.
    pub text: String,
    /// What it made true, with the triggers that it set off.
    pub changes: Vec<Literal>,
    /// How things stood afterwards.
    pub position: Position,
    pub(crate) needs: Vec<Lit>,
    pub(crate) asserts: Vec<Lit>,
    pub(crate) reasons: Vec<Reason>,
}

/// What an event was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deed {
    /// An action or a happening.
    Step(Step),
    /// The game set these facts and numbers.
    Set(Vec<Status>),
}

/// Whose choice an event was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The player's.
    Player,
    /// The game's, which set or forced it.
    Game,
    /// The plan's, on the way to an ending.
    Story,
    /// A character's, on the way to a goal that the plan has no need of.
    Errand,
    /// Nobody's: it is a happening that came by chance.
    Chance,
}

/// One actor's reason for a step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reason {
    pub actor: ThingId,
    pub goal: Goal,
    /// The actor's next step toward the goal, unless this is the last.
    pub next: Option<Step>,
    /// Whether the goal is false before the step, so that the step is pointless once it is true.
    pub lapses: bool,
}

impl Reason {
    pub fn intention(&self) -> Literal {
        Literal { atom: Atom::Intends { who: self.actor, goal: self.goal.clone() }, positive: true }
    }
}

impl Deed {
    /// The step, unless facts were set.
    pub fn step(&self) -> Option<&Step> {
        match self {
            Self::Step(step) => Some(step),
            Self::Set(_) => None,
        }
    }
}

impl Turn {
    /// This turn and those before it, the latest first.
    pub(crate) fn back(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |turn| turn.previous.as_deref())
    }
}

/// A long chain would overflow the stack if each turn dropped the one before.
impl Drop for Turn {
    fn drop(&mut self) {
        let mut previous = self.previous.take();
        while let Some(mut turn) = previous.and_then(Arc::into_inner) {
            previous = turn.previous.take();
        }
    }
}

/// A turn under way.
pub(crate) struct Draft {
    pub previous: Arc<Turn>,
    pub events: Vec<Event>,
    pub position: Position,
    pub ending: Option<usize>,
    pub imposed: Arc<Vec<Literal>>,
}

impl Draft {
    pub fn after(previous: &Arc<Turn>) -> Self {
        Self {
            previous: previous.clone(),
            events: Vec::new(),
            position: previous.position.clone(),
            ending: previous.ending,
            imposed: previous.imposed.clone(),
        }
    }

    pub fn record(
        &mut self,
        machine: &mut Machine,
        deed: Deed,
        (cause, reasons): (Cause, Vec<Reason>),
        outcome: Outcome,
    ) {
        let changes = machine.changes(&outcome.scene.after, &self.position.state);
        if cause == Cause::Game {
            let imposed = Arc::make_mut(&mut self.imposed);
            imposed.extend(changes.iter().cloned());
            imposed.sort();
            imposed.dedup();
        }
        let secret = cause != Cause::Player
            && outcome.ending.is_none()
            && deed.step().is_some_and(|step| {
                machine.is_secret(step, &self.position.state)
                    && machine.is_secret(step, &outcome.scene.after)
            });
        (self.position, self.ending) = (outcome.position(), outcome.ending);
        self.events.push(Event {
            number: self.previous.count + self.events.len() + 1,
            actors: deed.step().map(|step| machine.actors(step)).unwrap_or_default(),
            deed,
            cause,
            secret,
            text: String::new(),
            changes,
            position: self.position.clone(),
            needs: outcome.scene.needs,
            asserts: outcome.scene.asserts,
            reasons,
        });
    }

    /// Narrates it.
    pub fn finish(mut self, machine: &mut Machine, director: Director, seed: u64) -> Turn {
        let (text, audience) = machine.tell(&mut self, seed);
        let Self { previous, events, position, ending, imposed } = self;
        let (number, count) = (previous.number + 1, previous.count + events.len());
        let previous = Some(previous);
        Turn {
            number,
            events,
            text,
            position,
            ending,
            count,
            audience,
            director,
            imposed,
            previous,
        }
    }
}
