//! Which of the planned steps are taken in one turn, and what happens by chance.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use storyloom_runtime::Result;
use storyloom_story::{ActionId, Step};

use super::{Director, PATIENCE, Planned, RESTLESS, Round};
use crate::{
    Cause, Deed, Position,
    stage::{Machine, Outcome},
    turn::{Draft, Reason},
};

/// The most steps of the story that the others take in one turn, and the most of any sort.
const STORY_PACE: usize = 2;
const PACE: usize = 3;
/// So many turns pass after a happening before another comes by chance.
const CALM: u32 = 2;
/// The weight of nothing happening, against those of the happenings that could.
const NOTHING: f64 = 3.0;

impl Director {
    /// Takes the others' steps for this turn, and moves the clock on.
    pub(super) fn act(&mut self, round: &mut Round) -> Result<()> {
        let (begun, first) = (round.draft.position.clone(), round.draft.events.len());
        let has_room =
            |draft: &Draft, most| draft.ending.is_none() && draft.events.len() < first + most;
        while has_room(round.draft, STORY_PACE) && self.advance_story(round, &begun)? {}
        let advanced = round.draft.events.len() > first;
        let mut errands = self.errands.clone();
        errands.shuffle(&mut round.random);
        for planned in errands.iter().map(|errand| &errand.steps[0]) {
            if has_room(round.draft, PACE)
                && round.stage.with(|machine| is_free(planned, machine, round, &begun))?
            {
                self.digress(round, &planned.step, (Cause::Errand, planned.reasons.clone()))?;
            }
        }
        if has_room(round.draft, PACE) && self.clock.calm >= CALM && !has_happening(round.draft) {
            let is_dull = self.clock.stalled >= RESTLESS && round.draft.events.is_empty();
            self.chance(round, if is_dull { 0.0 } else { NOTHING })?;
        }

        let (clock, left) = (&mut self.clock, self.story.as_ref().map(|it| it.steps.len()));
        clock.calm = if has_happening(round.draft) { 0 } else { clock.calm.saturating_add(1) };
        match left {
            Some(left) if advanced || left < clock.nearest => {
                (clock.stalled, clock.nearest) = (0, left)
            }
            // Nobody should have to sit through one empty turn after another.
            _ if round.draft.events.is_empty() => {
                clock.stalled = clock.stalled.saturating_add(PATIENCE - clock.stalled % PATIENCE)
            }
            _ => clock.stalled = clock.stalled.saturating_add(1),
        }
        // An errand or a happening has broken the story's course.
        if self.story.is_none() && round.draft.ending.is_none() && round.draft.events.len() > first
        {
            self.seek_ending(round)?;
        }
        Ok(())
    }

    /// Takes the first step of the story that need not wait for the player, if there is one.
    fn advance_story(&mut self, round: &mut Round, begun: &Position) -> Result<bool> {
        let Some(story) = &self.story else { return Ok(false) };
        let now = &round.draft.position;
        let next = round.stage.with(|machine| {
            for (index, planned) in story.steps.iter().enumerate() {
                // A happening waits for its place, unless nothing else would happen for long.
                let is_early = planned.actors.is_empty() && index > 0 && self.clock.stalled == 0;
                if !is_early
                    && is_free(planned, machine, round, begun)?
                    && story.can_lead_with(index, machine, now)?
                    && let Ok(outcome) = machine.take(&planned.step, now)?
                    && self.may_end(&outcome)
                {
                    return Ok(Some((planned.clone(), outcome)));
                }
            }
            Result::Ok(None)
        })?;
        let Some((planned, outcome)) = next else { return Ok(false) };
        self.take(round, &planned.step, (Cause::Story, planned.reasons.clone()), outcome)?;
        Ok(true)
    }

    /// Draws among the happenings that could come now, by their weights and that of `nothing`.
    fn chance(&mut self, round: &mut Round, nothing: f64) -> Result<()> {
        let (world, now) = (round.stage.world(), &round.draft.position);
        let mut happenings = Vec::new();
        for (index, action) in world.actions.iter().enumerate().filter(|it| it.1.actors.is_empty())
        {
            let steps = round.stage.with(|it| it.legal(ActionId(index), None, now))?;
            happenings.extend((!steps.is_empty()).then_some((action.weight, steps)));
        }
        let all: f64 = happenings.iter().map(|it| it.0).sum();
        let mut drawn = round.random.random::<f64>() * (all + nothing);
        let chosen = happenings.iter().find(|it| {
            drawn -= it.0;
            drawn < 0.0
        });
        match chosen.and_then(|it| it.1.choose(&mut round.random)) {
            Some((step, _)) => self.digress(round, step, (Cause::Chance, Vec::new())),
            None => Ok(()),
        }
    }

    /// Takes a step that is no part of the story, unless that would spoil the story.
    fn digress(&mut self, round: &mut Round, step: &Step, why: (Cause, Vec<Reason>)) -> Result<()> {
        let Ok(outcome) = round.stage.with(|it| it.take(step, &round.draft.position))? else {
            return Ok(());
        };
        let (after, mut mended) = (outcome.position(), None);
        let spoils = match (&self.story, outcome.ending) {
            (_, Some(_)) => !self.may_end(&outcome),
            _ if self.clock.stalled >= RESTLESS => false,
            (Some(story), None) => {
                round.stage.with(|it| story.after(Some(step), it, &after))?.is_none()
            }
            (None, None) => false,
        };
        // A story that stands still should not hold everyone else up, if it can be mended.
        if spoils && outcome.ending.is_none() && self.is_stalled() {
            mended = self.way_round(round, &after)?;
        }
        if !spoils || mended.is_some() {
            self.take(round, step, why, outcome)?;
        }
        if mended.is_some() {
            (self.story, self.earlier) = (mended, Vec::new());
        }
        Ok(())
    }

    /// The others end a game only when no better ending is open, or the story has long stood still.
    fn may_end(&self, outcome: &Outcome) -> bool {
        let mut better = 0..outcome.ending.unwrap_or(0);
        self.clock.stalled >= RESTLESS || better.all(|ending| self.closed.contains(&ending))
    }

    fn take(
        &mut self,
        round: &mut Round,
        step: &Step,
        why: (Cause, Vec<Reason>),
        outcome: Outcome,
    ) -> Result<()> {
        round.stage.with(|it| round.draft.record(it, Deed::Step(step.clone()), why, outcome));
        self.review(round)
    }
}

/// Whether a step is the others' to take in this turn. Each acts once, and only on what was so when
/// their turn had `begun`, so the player can answer each link of a chain.
fn is_free(
    planned: &Planned,
    machine: &mut Machine,
    round: &Round,
    begun: &Position,
) -> Result<bool> {
    let mut acted =
        round.draft.events.iter().flat_map(|event| &event.actors).chain([&round.player]);
    let is_taken = match planned.actors.is_empty() {
        true => has_happening(round.draft),
        false => acted.any(|actor| planned.actors.contains(actor)),
    };
    Ok(!is_taken
        && planned.is_ready(machine, begun)?
        && planned.is_ready(machine, &round.draft.position)?)
}

fn has_happening(draft: &Draft) -> bool {
    draft.events.iter().any(|event| event.actors.is_empty())
}
