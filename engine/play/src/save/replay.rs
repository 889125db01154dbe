//! Replays a save by name, in a world that may have changed since.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Error, Result};
use storyloom_story::{Goal, Target, ThingId, World};

use super::{Plans, Save, SavedCourse, SavedEvent, SavedReason, SavedTarget};
use crate::{
    Cause, Deed, Game, Stage,
    director::{Course, Director, Planned},
    turn::Reason,
};

/// A saved turn has at most so many events, a course so many steps, and a game so many errands.
const MOST_EVENTS: usize = 16;
const MOST_PLANNED: usize = 500;

/// The first event of a save that no longer applies. The game stands at the turn before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lapse {
    /// The number of its turn.
    pub turn: usize,
    /// How many turns are set aside, its own included.
    pub shelved: usize,
    /// Which event it is, and what is in its way.
    pub message: String,
}

impl fmt::Display for Lapse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "turn {} no longer applies: {}", self.turn, self.message)
    }
}

impl Game {
    /// Replays a save's events, with no planning, as far as they apply to the stage's world.
    pub fn load(stage: &Arc<Stage>, save: &Save) -> Result<(Self, Option<Lapse>)> {
        let seed =
            save.seed.parse().map_err(|_| Error::input("the save's seed is no whole number"))?;
        if save.turns.len() > Self::MOST_TURNS || save.turns.iter().any(|it| it.len() > MOST_EVENTS)
        {
            let most = Self::MOST_TURNS;
            return Err(Error::input(format!(
                "a save has at most {most} turns of {MOST_EVENTS} events"
            )));
        }
        let mut game = Self::unplanned(stage, Some(&save.player), seed)?;
        let lapse = save.turns.iter().enumerate().find_map(|(index, events)| {
            let message = game.replay(events).err()?.to_string();
            Some(Lapse { turn: index + 1, shelved: save.turns.len() - index, message })
        });
        let director = lapse.is_none().then(|| save.plans.director(stage));
        game.settle(director.unwrap_or_default())?;
        game.shelved = lapse.is_some().then(|| Arc::new(save.clone()));
        Ok((game, lapse))
    }

    /// Moves the game to a stage whose world has been edited, and keeps the player's place as far
    /// as it can. Until play goes on, a later reload brings back the turns that lapse in this one.
    pub fn reload(&mut self, stage: &Arc<Stage>) -> Result<Option<Lapse>> {
        let (game, lapse) = Self::load(stage, &self.save())?;
        *self = game;
        Ok(lapse)
    }

    fn replay(&mut self, events: &[SavedEvent]) -> Result<()> {
        let (world, mut draft) = (self.world(), self.draft()?);
        for event in events {
            let deed = match &event.step {
                _ if draft.ending.is_some() => return Err(Error::input("the game ends sooner")),
                Some(named) => Deed::Step(world.parse_step(named).map_err(|problem| {
                    let names = [&named.action].into_iter().chain(&named.args).map(String::as_str);
                    Error::input(format!("in `{}`, {problem}", Vec::from_iter(names).join(", ")))
                })?),
                None if events.len() == 1 && event.cause == Cause::Game => Deed::Set(
                    event
                        .set
                        .iter()
                        .map(|it| Ok(world.parse_status(it)?))
                        .collect::<Result<_>>()?,
                ),
                None => return Err(Error::input("an event has no `step`")),
            };
            // A reason that has gone from the world takes nothing from what happened.
            let reasons = event.reasons.iter().filter_map(|it| it.parse(world)).collect();
            self.enact(&mut draft, deed, (event.cause, reasons))?;
        }
        self.commit(draft, Director::default());
        Ok(())
    }
}

impl Plans {
    /// Whatever no longer makes sense is left out, and will be planned again.
    fn director(&self, stage: &Stage) -> Director {
        let world = stage.world();
        let errands = self.errands.iter().take(MOST_PLANNED).filter_map(|it| it.parse(stage));
        let is_goal = |course: &Course| matches!(course.target, Target::Goal(_));
        Director {
            story: self.story.as_ref().and_then(|it| it.parse(stage)).filter(|it| !is_goal(it)),
            errands: errands.filter(is_goal).collect(),
            earlier: self
                .earlier
                .iter()
                .take(MOST_PLANNED)
                .flat_map(|it| world.parse_step(it))
                .collect(),
            closed: self.closed.iter().flat_map(|name| world.ending_named(name)).collect(),
            clock: self.clock,
        }
    }
}

impl SavedCourse {
    fn parse(&self, stage: &Stage) -> Option<Course> {
        let world = stage.world();
        let target = match &self.target {
            SavedTarget::Ending(name) => Target::Ending(world.ending_named(name).ok()?),
            SavedTarget::Goal(parts) => Target::Goal(goal(world, parts)?),
        };
        let steps = self.steps.iter().take(MOST_PLANNED).map(|(step, reasons)| {
            let step = world.parse_step(step).ok()?;
            let reasons = reasons.iter().map(|it| it.parse(world)).collect::<Option<_>>()?;
            let actors = stage.with(|machine| machine.actors(&step));
            Some(Arc::new(Planned { step, actors, reasons }))
        });
        Some(Course { target, part: self.part, steps: steps.collect::<Option<_>>()? })
    }
}

impl SavedReason {
    fn parse(&self, world: &World) -> Option<Reason> {
        Some(Reason {
            actor: ThingId(world.things.iter().position(|it| it.name == self.actor)?),
            goal: goal(world, &self.goal)?,
            next: self.next.as_ref().map(|it| world.parse_step(it)).transpose().ok()?,
            lapses: self.lapses,
        })
    }
}

fn goal(world: &World, parts: &[String]) -> Option<Goal> {
    let parts = parts.iter().map(|part| world.parse_literal(part).ok());
    parts.collect::<Option<Goal>>().filter(|goal| !goal.literals().is_empty())
}
