//! Story tests: a world's assertions, over many planned stories and random games.
//!
//! `stories` and `games` make runs on all cores, and the `queue` hands them over in order, so that
//! one seed gives one [`Report`]. The `judge` reads each run, and the `tally` counts.

mod games;
mod judge;
mod queue;
mod report;
mod stories;
mod tally;

use std::{fmt, str::FromStr, sync::Arc};

pub use games::Player;
pub use judge::{Finding, Judge};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use report::{AssertionReport, Count, DeadEnd, EndingReport, Example, Incident, Report};
use storyloom_play::{Save, Stage};
use storyloom_runtime::{Engine, Error, Generator, Observer, Params, Result};
use storyloom_story::{Step, Trial, World};
use tally::Tally;

use crate::{Diagnosis, Verdict};

/// What to try.
#[derive(Clone, Debug)]
pub struct Trials {
    /// How many stories toward each ending. With none, as many as a short spell of work gives.
    pub stories: Option<usize>,
    /// The same for games.
    pub games: Option<usize>,
    /// The name of the character to play, if not the world's `player`. With neither, none is played.
    pub character: Option<String>,
    /// How the moves are chosen.
    pub player: Player,
    /// The most turns in a game.
    pub turns: usize,
    /// The nodes that the planner may spend in one turn. A story gets ten times as many.
    pub budget: u64,
    /// The command line that runs these trials. With `--replay`, it runs one again.
    pub command: String,
}

impl Default for Trials {
    fn default() -> Self {
        let (stories, games, character, player, command) = Default::default();
        Self { stories, games, character, player, turns: 100, budget: Stage::BUDGET, command }
    }
}

impl Trials {
    /// Whether to run them after a [`review`](crate::review). A world with no story is not kept
    /// waiting for its diagnosis, but one whose story is only slow to find does not escape its tests.
    pub fn apply_to(&self, world: &World, diagnosis: Option<&Diagnosis>) -> bool {
        let counts = [self.stories, self.games];
        let has_hope = diagnosis
            .is_none_or(|it| it.verdict != Verdict::Impossible && !world.assertions.is_empty());
        counts != [Some(0); 2] && (has_hope || counts.iter().flatten().any(|&count| count > 0))
    }
}

/// One story or game among those of a seed, however many are tried: `story:3` or `game:17`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// Which of the two it is.
    pub sort: Trial,
    /// Its number.
    pub number: usize,
}

impl Case {
    /// The source of all its chance.
    fn random(self, seed: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(2 * self.number as u64 + u64::from(self.sort == Trial::Stories));
        random
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", if self.sort == Trial::Stories { "story" } else { "game" }, self.number)
    }
}

impl FromStr for Case {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        const FORM: &str = "write it as `story:3` or `game:17`";
        let (sort, number) = text.split_once(':').ok_or(FORM)?;
        let sort = match &*sort.to_lowercase() {
            "story" => Trial::Stories,
            "game" => Trial::Playthroughs,
            _ => return Err(FORM),
        };
        Ok(Self { sort, number: number.parse::<u32>().map_err(|_| FORM)? as usize })
    }
}

/// What happened in a case.
struct Run {
    case: Case,
    steps: Vec<Step>,
    fate: Fate,
}

/// How a run came to its end.
enum Fate {
    Ended(usize),
    /// No plan was left after the turn with this move or wait, which ended with the `steps`th step.
    DeadEnd {
        after: Option<Step>,
        steps: usize,
    },
    /// It was dead before the first move.
    Stillborn,
    /// It ran out of turns, or was long without a plan.
    Unfinished,
    Broken(Error),
}

/// One case again.
pub struct Replay {
    /// Its prose.
    pub text: String,
    /// The report on it alone.
    pub report: Report,
    /// A game, to be loaded in `play`.
    pub save: Option<Save>,
}

/// Runs a world's story tests under an engine's settings.
pub struct Tester<'a> {
    world: &'a World,
    planner: Arc<Generator>,
    params: Params,
    trials: &'a Trials,
    observer: &'a dyn Observer,
}

impl<'a> Tester<'a> {
    /// Opens the planner.
    pub fn new(
        engine: &Engine,
        world: &'a World,
        trials: &'a Trials,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (planner, params) = (crate::inquiry::planner(engine, world)?, engine.params());
        let params = Params { style: Some(planner.style(&params)?), ..params };
        Ok(Self { world, planner: Arc::new(planner), params, trials, observer })
    }

    /// Tries them all.
    pub fn run(&self) -> Result<Report> {
        let mut tally = Tally::new(self)?;
        self.play_games(&mut tally)?;
        self.tell_stories(&mut tally)?;
        Ok(tally.report())
    }

    /// Tries one, as [`Self::run`] does.
    pub fn replay(&self, case: Case) -> Result<Replay> {
        let mut tally = Tally::new(self)?;
        let (run, text, save) = match case.sort {
            Trial::Stories => self.story_again(case).map(|(run, text)| (run, text, None))?,
            Trial::Playthroughs => {
                let (run, game, _) = self.play(&self.stage()?, case)?;
                tally.played_as(game.player());
                let turns = game.turns().into_iter().map(|turn| &*turn.text);
                let text = Vec::from_iter(turns.filter(|text| !text.is_empty())).join("\n");
                (run, text, Some(game.save()))
            }
        };
        tally.add(run)?;
        Ok(Replay { text, report: tally.report(), save })
    }

    fn progress(&self, unit: &str, done: usize, total: Option<usize>) {
        self.observer.progress(&storyloom_sdk::Progress {
            stage: format!("testing {unit}"),
            unit: unit.to_owned(),
            done: done as u64,
            total: total.map(|total| total as u64),
            ..Default::default()
        });
    }
}
