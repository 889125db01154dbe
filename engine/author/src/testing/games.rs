//! Games with a random player.

use std::{str::FromStr, sync::Arc};

use rand::{Rng, RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_play::{Game, Outlook, Stage};
use storyloom_runtime::{Error, Result};
use storyloom_story::{Step, Trial};

use super::{Case, Fate, Run, Tester, queue::in_order, tally::Tally};
use crate::pilot::{Pilot, move_in, play_on};

/// With no number given, games go on until there are so many or they have taken so much work.
const MOST_GAMES: usize = 400;
const WORK: u64 = 60_000;
/// Work is counted in the planner's nodes. A turn takes as long as this many, besides its search.
const TURN_WORK: u64 = 10;
/// A mixed player's chance of a random move, game by game, and the most turns for which it lasts.
const STRAYING: [f64; 4] = [0.0, 0.5, 1.0, 0.25];
const MOST_STRAYING: usize = 20;

/// How a tester chooses moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Player {
    /// Strays for a while, and then makes for one of the endings.
    #[default]
    Mixed,
    /// Always follows the hint.
    Hints,
    /// Never looks at it.
    Random,
}

impl FromStr for Player {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        match &*name.to_lowercase() {
            "mixed" => Ok(Self::Mixed),
            "hints" => Ok(Self::Hints),
            "random" => Ok(Self::Random),
            _ => Err("the players are mixed, hints and random"),
        }
    }
}

impl Tester<'_> {
    pub(super) fn play_games(&self, tally: &mut Tally) -> Result<()> {
        let wanted = self.trials.games;
        if wanted.is_none() && self.trials.character.is_none() && self.world.player.is_none() {
            return Ok(());
        }
        // Games on one stage would wait for each other.
        let job = |own: &mut Option<Arc<Stage>>, number| {
            let stage = match own {
                Some(stage) => stage,
                None => own.insert(self.stage()?),
            };
            self.play(stage, Case { sort: Trial::Playthroughs, number })
        };
        let mut all_work = 0;
        in_order(wanted.unwrap_or(MOST_GAMES), job, |(run, game, work)| {
            self.progress("games", run.case.number + 1, wanted);
            tally.played_as(game.player());
            tally.add(run)?;
            all_work += work;
            Ok(wanted.is_some() || all_work < WORK)
        })
    }

    pub(super) fn stage(&self) -> Result<Arc<Stage>> {
        Stage::new(self.planner.clone(), &self.params, self.trials.budget)
    }

    /// Plays a game on a stage that has no other under way, and says how much work that took.
    pub(super) fn play(&self, stage: &Arc<Stage>, case: Case) -> Result<(Run, Game, u64)> {
        let (mut random, spent) = (case.random(self.params.seed), stage.spent());
        let mut game = Game::new(stage, self.trials.character.as_deref(), random.next_u64())?;
        let (chance, until, aim) = match self.trials.player {
            Player::Hints => (0.0, 0, 0),
            Player::Random => (1.0, usize::MAX, 0),
            Player::Mixed => {
                // Each ending meets each chance, and both come round from the first games on.
                let (number, endings) = (case.number, self.world.endings.len());
                let chance = STRAYING[(number / endings) % STRAYING.len()];
                (chance, random.random_range(1..=MOST_STRAYING), number % endings)
            }
        };
        let mut pilot = Pilot::toward(aim);
        let outcome = play_on(&mut game, self.trials.turns, self.observer, |game| {
            match game.turn().number < until && random.random_bool(chance) {
                true => random_move(game, &mut random),
                false => pilot.choose(game),
            }
        });
        let fate = match (outcome, game.outlook()) {
            (Err(Error::Interrupted), _) => return Err(Error::Interrupted),
            (Err(error), _) => Fate::Broken(error),
            (Ok(()), Outlook::Ended(ending)) => Fate::Ended(ending),
            (Ok(()), Outlook::DeadEnd) => dead_end(game.clone()),
            (Ok(()), Outlook::Heading(_) | Outlook::Adrift) => Fate::Unfinished,
        };
        let steps = game.events().filter_map(|event| event.deed.step()).cloned().collect();
        let work = stage.spent() - spent + TURN_WORK * game.turn().number as u64;
        Ok((Run { case, steps, fate }, game, work))
    }
}

/// Draws an action or a wait, and then a step, so that one with many steps crowds out no other.
fn random_move(game: &Game, random: &mut ChaCha8Rng) -> Result<Option<Step>> {
    let steps = game.legal_steps()?;
    let actions = Vec::from_iter(steps.chunk_by(|a, b| a.action == b.action));
    let action = actions.get(random.random_range(0..=actions.len()));
    Ok(action.and_then(|steps| steps.choose(random)).cloned())
}

/// The proof may come some turns after the harm, so the blame is on the turn that lost the last plan.
fn dead_end(mut game: Game) -> Fate {
    loop {
        let (after, steps) = (move_in(game.turn()).cloned(), game.events().count());
        if !game.undo() {
            return Fate::Stillborn;
        }
        if matches!(game.outlook(), Outlook::Heading(_)) {
            return Fate::DeadEnd { after, steps };
        }
    }
}
