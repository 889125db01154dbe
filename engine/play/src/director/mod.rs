//! Chooses what everyone but the player does.
//!
//! The director keeps a `course` of steps to an ending, and errands for the goals of characters
//! whom that leaves idle. `planning` asks the planner for both, and `pacing` spends them a few
//! steps a turn.

mod course;
mod pacing;
mod planning;

use std::collections::BTreeSet;

pub use course::{Course, Planned};
use rand_chacha::ChaCha8Rng;
use storyloom_runtime::Result;
use storyloom_story::{Step, Target, ThingId, World};

use crate::{Outlook, Stage, turn::Draft};

/// After so many turns in which the story stands still, a way on is sought without the player.
const PATIENCE: u32 = 3;
/// After so many, the others no longer mind what their own goals do to the story.
const RESTLESS: u32 = 8;
/// One part in so many of a turn's budget is kept for errands, and no errand gets more.
const ERRAND_SHARE: u64 = 4;
/// How many turns' budgets go into the first plan of a game that is opened or loaded.
const OPENING: u64 = 10;

/// What is meant to happen. Each turn has its own, so an undo brings the plans back too.
#[derive(Clone, Debug, Default)]
pub struct Director {
    pub story: Option<Course>,
    pub errands: Vec<Course>,
    /// What was left of the story's course when it broke.
    pub earlier: Vec<Step>,
    /// The endings that are proven out of reach.
    pub closed: BTreeSet<usize>,
    pub clock: Clock,
}

/// What the pace depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Clock {
    /// The turns since the story last moved on, and the fewest steps that it has had left since.
    #[serde(deserialize_with = "crate::whole::whole")]
    stalled: u32,
    #[serde(deserialize_with = "crate::whole::whole")]
    nearest: usize,
    /// The turns since the last happening.
    #[serde(deserialize_with = "crate::whole::whole")]
    calm: u32,
}

/// What a director works with for one turn.
pub struct Round<'a> {
    pub stage: &'a Stage,
    pub player: ThingId,
    pub draft: &'a mut Draft,
    pub random: ChaCha8Rng,
    /// The nodes that are left to spend.
    pub budget: u64,
}

impl Director {
    pub fn outlook(&self, world: &World) -> Outlook {
        match self.heading() {
            Some(ending) => Outlook::Heading(ending),
            None if self.closed.len() == world.endings.len() => Outlook::DeadEnd,
            None => Outlook::Adrift,
        }
    }

    /// Whether the story has stood still for a while.
    pub fn is_stalled(&self) -> bool {
        self.clock.stalled >= PATIENCE
    }

    /// The others' part of a turn, after the player has moved or waited.
    pub fn respond(&mut self, round: &mut Round) -> Result<()> {
        if round.draft.ending.is_none() {
            self.review(round)?;
            // A fruitless search for an ending must leave the others something to plan with.
            let reserved = round.budget / ERRAND_SHARE;
            round.budget -= reserved;
            self.seek_ending(round)?;
            self.do_without_player(round)?;
            round.budget += reserved;
            self.send_errands(round)?;
            self.act(round)?;
        }
        Ok(())
    }

    /// Plans afresh after the game has set or forced something, which may have opened any ending.
    pub fn reconsider(&mut self, round: &mut Round) -> Result<()> {
        if round.draft.ending.is_none() {
            self.closed.clear();
            self.review(round)?;
            // The plan in hand may now be the long way round, so it serves only if none is as good.
            let (rank, old) = (self.heading(), self.story.take());
            self.earlier.extend(old.iter().flat_map(Course::plain_steps));
            self.seek_ending(round)?;
            if rank.is_some_and(|old| self.heading().is_none_or(|new| new > old)) {
                (self.story, self.earlier) = (old, Vec::new());
            }
        }
        Ok(())
    }

    /// Makes sure of a plan for a game that is opened or loaded. The world may not be the one in
    /// which a save's endings were closed, so each is tried again.
    pub fn take_stock(&mut self, round: &mut Round) -> Result<()> {
        if round.draft.ending.is_some() {
            return Ok(());
        }
        round.budget = round.budget.saturating_mul(OPENING);
        self.review(round)?;
        let mut open = Vec::new();
        for &ending in &self.closed {
            open.extend((!self.is_out_of_reach(ending, round)?).then_some(ending));
        }
        self.closed.retain(|ending| !open.contains(ending));
        if self.story.is_none() || !open.is_empty() {
            self.seek_ending(round)?;
        }
        Ok(())
    }

    fn heading(&self) -> Option<usize> {
        match self.story.as_ref()?.target {
            Target::Ending(ending) => Some(ending),
            Target::Goal(_) => None,
        }
    }

    /// Brings each course up to date with the turn's last event, and drops those that it has broken.
    fn review(&mut self, round: &mut Round) -> Result<()> {
        let taken = round.draft.events.last().and_then(|event| event.deed.step());
        round.stage.with(|machine| {
            let mut review = |course: &Course| course.after(taken, machine, &round.draft.position);
            if let Some(story) = self.story.take() {
                self.story = review(&story)?;
                self.earlier = if self.story.is_some() { Vec::new() } else { story.plain_steps() };
            }
            let errands = self.errands.iter().filter_map(|it| review(it).transpose());
            self.errands = errands.collect::<Result<_>>()?;
            Ok(())
        })
    }
}
