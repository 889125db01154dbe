//! Plays games with nobody at the keys, for story tests and exports.

use storyloom_play::{Aim, Cause, Game, Outlook, Turn};
use storyloom_runtime::{Error, Observer, Result};
use storyloom_story::Step;

/// A game is given up after so many turns in a row with no plan. Each costs a whole budget, and by
/// then the others have done all that they will.
const MOST_ADRIFT: usize = 10;
/// An aim is given up after so many turns in a row with no move toward it, or so many in all.
/// The first leaves time for an ending that comes of dawdling.
const MOST_IDLE: usize = 12;
const MOST_AIMING: usize = 40;

/// A player who makes for one ending while there is a way, and otherwise follows the hints.
#[derive(Default)]
pub struct Pilot {
    aim: Option<Aim>,
    idle: usize,
    turns: usize,
}

impl Pilot {
    /// The hints already lead to the best ending.
    pub fn toward(ending: usize) -> Self {
        Self { aim: (ending > 0).then(|| Aim::new(ending)), ..Self::default() }
    }

    pub fn is_aiming(&self) -> bool {
        self.aim.is_some()
    }

    /// The next move, or none to wait.
    pub fn choose(&mut self, game: &Game) -> Result<Option<Step>> {
        if let Some(aim) = &mut self.aim {
            let step = game.hint_toward(aim)?;
            self.idle = if step.is_some() { 0 } else { self.idle + 1 };
            self.turns += 1;
            if aim.is_in_sight() && self.idle <= MOST_IDLE && self.turns <= MOST_AIMING {
                return Ok(step);
            }
            self.aim = None;
        }
        game.hint()
    }
}

/// Makes a move or, with none, waits.
pub fn take(game: &mut Game, step: Option<&Step>) -> Result<()> {
    match step {
        Some(step) => game.play(step).map(drop),
        None => game.wait().map(drop),
    }
}

/// The player's move in a turn, unless it was a wait.
pub fn move_in(turn: &Turn) -> Option<&Step> {
    turn.events.iter().find(|event| event.cause == Cause::Player)?.deed.step()
}

/// Plays until the game ends, is at a dead end, has long been adrift, or has had `most_turns`.
pub fn play_on(
    game: &mut Game,
    most_turns: usize,
    observer: &dyn Observer,
    mut choose: impl FnMut(&Game) -> Result<Option<Step>>,
) -> Result<()> {
    let mut adrift = 0;
    while game.turn().number < most_turns {
        adrift = match game.outlook() {
            _ if observer.cancelled() => return Err(Error::Interrupted),
            Outlook::Heading(_) => 0,
            Outlook::Adrift if adrift < MOST_ADRIFT => adrift + 1,
            Outlook::Adrift | Outlook::DeadEnd | Outlook::Ended(_) => break,
        };
        let step = choose(game)?;
        take(game, step.as_ref())?;
    }
    Ok(())
}
