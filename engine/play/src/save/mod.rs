//! A game by name, which outlasts changes to its world. `replay` turns one back into a game.

mod file;
mod replay;

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use storyloom_story::{Goal, NamedStep, Part, Target, World};

pub use replay::Lapse;

use crate::{
    Cause, Deed, Event, Game,
    director::{Clock, Course, Director},
    turn::Reason,
};

/// The format of a save.
const VERSION: u32 = 1;

/// Every event of a game, and what was meant to happen next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The world's title.
    world: String,
    player: String,
    /// As text, since not every reader of JSON keeps 64 bits.
    seed: String,
    turns: Vec<Vec<SavedEvent>>,
    #[serde(default)]
    plans: Plans,
}

/// A step, or else what was `set`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEvent {
    cause: Cause,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<NamedStep>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<SavedReason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedReason {
    actor: String,
    goal: Vec<String>,
    next: Option<NamedStep>,
    lapses: bool,
}

/// A [`Director`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Plans {
    story: Option<SavedCourse>,
    errands: Vec<SavedCourse>,
    earlier: Vec<NamedStep>,
    closed: Vec<String>,
    clock: Clock,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCourse {
    target: SavedTarget,
    part: Part,
    steps: Vec<(NamedStep, Vec<SavedReason>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedTarget {
    Ending(String),
    Goal(Vec<String>),
}

fn known_version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match crate::whole::whole(from)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format!(
            "it has format {other}, and this storyloom reads only format {VERSION}"
        ))),
    }
}

impl Save {
    /// The name of the player's character.
    pub fn player(&self) -> &str {
        &self.player
    }
}

impl Game {
    /// The game by name. Turns that [did not apply](Lapse) are still in it, until play goes on.
    pub fn save(&self) -> Save {
        if let Some(save) = &self.shelved {
            return Save::clone(save);
        }
        let (world, turns) = (self.world(), self.turns());
        let events =
            |events: &[Event]| events.iter().map(|it| SavedEvent::new(world, it)).collect();
        Save {
            version: VERSION,
            world: world.name.clone(),
            player: world[self.player].name.clone(),
            seed: self.seed.to_string(),
            turns: turns[1..].iter().map(|turn| events(&turn.events)).collect(),
            plans: Plans::new(world, &self.turn.director),
        }
    }
}

impl SavedEvent {
    fn new(world: &World, event: &Event) -> Self {
        let set = match &event.deed {
            Deed::Set(all) => all.iter().map(|it| world.show_status(it)).collect(),
            Deed::Step(_) => Vec::new(),
        };
        let step = event.deed.step().map(|step| world.name_step(step));
        Self { cause: event.cause, step, set, reasons: reasons(world, &event.reasons) }
    }
}

impl Plans {
    fn new(world: &World, director: &Director) -> Self {
        let ending = |index: usize| world.endings[index].name.clone();
        let course = |course: &Course| SavedCourse {
            target: match &course.target {
                Target::Ending(index) => SavedTarget::Ending(ending(*index)),
                Target::Goal(wanted) => SavedTarget::Goal(goal(world, wanted)),
            },
            part: course.part,
            steps: (course.steps.iter())
                .map(|it| (world.name_step(&it.step), reasons(world, &it.reasons)))
                .collect(),
        };
        Self {
            story: director.story.as_ref().map(course),
            errands: director.errands.iter().map(course).collect(),
            earlier: director.earlier.iter().map(|step| world.name_step(step)).collect(),
            closed: director.closed.iter().copied().map(ending).collect(),
            clock: director.clock,
        }
    }
}

fn reasons(world: &World, reasons: &[Reason]) -> Vec<SavedReason> {
    let saved = |reason: &Reason| SavedReason {
        actor: world[reason.actor].name.clone(),
        goal: goal(world, &reason.goal),
        next: reason.next.as_ref().map(|step| world.name_step(step)),
        lapses: reason.lapses,
    };
    reasons.iter().map(saved).collect()
}

fn goal(world: &World, goal: &Goal) -> Vec<String> {
    goal.literals().iter().map(|part| world.show_literal(&part.clone().into())).collect()
}
