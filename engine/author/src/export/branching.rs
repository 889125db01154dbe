//! Forks a game into a graph of passages, one level of choices at a time.

use std::collections::{HashMap, hash_map::Entry};

use rayon::prelude::*;
use storyloom_play::{
    Game, Outlook,
    protocol::{EndingRecord, TurnRecord},
};
use storyloom_runtime::{Error, Observer, Result};
use storyloom_sdk::Progress;
use storyloom_story::World;
use storyloom_text::english::capitalised;

use super::{
    Branching, Choice, Passage,
    offers::{Line, offers},
    one_line,
};
use crate::{pilot::Pilot, words::list};

/// How much of a choice's label goes into the name of its passage.
const NAMING_WORDS: usize = 6;
/// How many branches of a level are tried toward an ending that none reaches.
const STEERING_TRIES: usize = 8;

/// The size of a branching story.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The most choices that a reader makes.
    pub depth: usize,
    /// The most moves on offer at each.
    pub choices: usize,
}

impl Default for Shape {
    fn default() -> Self {
        Self { depth: 4, choices: 3 }
    }
}

impl Shape {
    /// The most passages that a shape may allow.
    pub const MOST_PASSAGES: usize = 10_000;

    /// Refuses a shape that would pass the limit if no passages merged.
    pub fn check(self) -> Result<()> {
        let Self { depth, choices } = self;
        if choices < 2 {
            return Err(Error::Usage("a choice is among at least 2 moves".to_owned()));
        }
        let (mut passages, mut level) = (1usize, 1usize);
        for fitting in 0..depth {
            level = level.saturating_mul(choices);
            passages = passages.saturating_add(level);
            if passages > Self::MOST_PASSAGES {
                return Err(Error::Usage(format!(
                    "a depth of {depth} with {choices} choices may make more than {} passages; \
                     with so many choices the most is `--depth {fitting}`",
                    Self::MOST_PASSAGES
                )));
            }
        }
        Ok(())
    }
}

/// A passage that is still to be written.
struct Branch {
    name: String,
    /// Whether the hint leads to it.
    is_hinted: bool,
    line: Line,
}

impl Branching {
    /// Forks a game from where it stands, on all cores.
    pub fn new(game: &Game, shape: Shape, observer: &dyn Observer) -> Result<Self> {
        shape.check()?;
        let opening = Line::through(game.clone(), Pilot::default(), observer)?;
        let line = opening.ok_or_else(|| endless(game))?;
        let mut level = vec![Branch { name: "Start".to_owned(), is_hinted: true, line }];
        let (world, mut passages) = (game.world(), Vec::new());
        for depth in 0..=shape.depth {
            let left = Shape { depth: shape.depth - depth, ..shape };
            steer(&mut level, reached(world, &passages), observer)?;
            let run = |it: Branch| run_on(it.name, depth, it.line, left, observer);
            let runs = std::mem::take(&mut level).into_par_iter().map(run);
            let runs = runs.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
            // Positions merge only within a level, so that no path is longer than the depth.
            let (next, mut merged) = (passages.len() + runs.len(), HashMap::new());
            for (mut passage, game, lines) in runs {
                passage.choices = match merged.entry(game.position().clone()) {
                    _ if lines.is_empty() => Vec::new(),
                    Entry::Occupied(choices) => Vec::clone(choices.get()),
                    Entry::Vacant(place) => {
                        let choices = choices(&game, &lines, next + level.len())?;
                        level.extend(choices.iter().zip(lines).map(|(choice, line)| Branch {
                            name: choice.passage_name(),
                            is_hinted: choice.hinted,
                            line,
                        }));
                        place.insert(choices).clone()
                    }
                };
                passages.push(passage);
            }
            observer.progress(&Progress {
                stage: "branching".to_owned(),
                unit: "passages".to_owned(),
                done: passages.len() as u64,
                ..Progress::default()
            });
        }
        let missed = world.endings.iter().zip(reached(world, &passages)).filter(|it| it.1 == 0);
        let missed = list(missed.map(|it| format!("`{}`", it.0.name)), "or");
        if !missed.is_empty() {
            observer.log(&format!("no path ends in {missed}; one may with a greater `--depth`"));
        }
        Ok(Self { title: world.name.clone(), player: world[game.player()].name.clone(), passages })
    }
}

/// For each ending, how many passages reach it.
fn reached(world: &World, passages: &[Passage]) -> Vec<usize> {
    let mut counts = vec![0; world.endings.len()];
    passages.iter().flat_map(|it| &it.ending).for_each(|ending| counts[ending.rank] += 1);
    counts
}

/// Turns a branch toward each ending that nothing reaches yet, if one can be spared and gets there.
fn steer(level: &mut [Branch], mut counts: Vec<usize>, observer: &dyn Observer) -> Result<()> {
    level.iter().filter_map(|it| it.line.ending()).for_each(|ending| counts[ending] += 1);
    for wanted in 0..counts.len() {
        let is_spare = |it: &&mut Branch| {
            counts[wanted] == 0
                && !it.is_hinted
                && it.line.ending().is_some_and(|it| counts[it] > 1)
        };
        let spare = Vec::from_iter(level.iter_mut().filter(is_spare));
        let stride = spare.len().div_ceil(STEERING_TRIES).max(1);
        for branch in spare.into_iter().step_by(stride) {
            let line = Line::through(branch.line.game.clone(), Pilot::toward(wanted), observer)?;
            if let Some(line) = line.filter(|line| line.ending() == Some(wanted)) {
                let earlier = std::mem::replace(&mut branch.line, line).ending();
                earlier.into_iter().for_each(|ending| counts[ending] -= 1);
                counts[wanted] += 1;
                break;
            }
        }
    }
    Ok(())
}

/// Follows a line to its next real choice or its end. It gives the game there, and the lines from it.
fn run_on(
    name: String,
    depth: usize,
    mut line: Line,
    left: Shape,
    observer: &dyn Observer,
) -> Result<(Passage, Game, Vec<Line>)> {
    let mut turns = Vec::new();
    let lines = loop {
        turns.push(TurnRecord::new(&line.game, line.game.turn()));
        let Some(next) = line.next() else { break Vec::new() };
        // The choices that are left are spread over the turns that are.
        let is_due = depth == 0 || turns.len() * left.depth >= line.turns_left();
        let mut lines = match left.depth {
            0 => vec![next],
            _ => offers(&line.game, next, (left.choices, is_due), observer)?,
        };
        if lines.len() > 1 {
            break lines;
        }
        line = lines.remove(0);
    };
    let ending = line.game.turn().ending.map(|rank| EndingRecord::new(line.game.world(), rank));
    Ok((Passage { name, depth, turns, choices: Vec::new(), ending }, line.game, lines))
}

/// The choices of these lines, whose passages are numbered from `first`.
fn choices(game: &Game, lines: &[Line], first: usize) -> Result<Vec<Choice>> {
    let (world, moves, hint) = (game.world(), game.moves()?, game.hint()?);
    let choice = |(line, to): (&Line, usize)| {
        let step = line.step();
        let label = moves.iter().find(|it| Some(&it.step) == step).map_or("wait", |it| &it.label);
        Choice {
            label: one_line(&capitalised(label)),
            step: step.map(|step| world.name_step(step)),
            tags: step.map(|step| world.tags_of(step)).unwrap_or_default(),
            hinted: step == hint.as_ref(),
            to,
        }
    };
    Ok(lines.iter().zip(first..).map(choice).collect())
}

fn endless(game: &Game) -> Error {
    let name = &game.world()[game.player()].name;
    match game.outlook() {
        Outlook::DeadEnd => Error::Exhausted(format!("no game as {name} can reach an ending")),
        _ => Error::Limit(format!(
            "a game as {name} that follows the hints reached no ending; it may with a larger \
             `--budget`, or with another `--seed` or `--as`"
        )),
    }
}

impl Choice {
    fn passage_name(&self) -> String {
        let words = self.label.split(|c: char| !c.is_ascii_alphanumeric());
        let words = words.filter(|word| !["", "a", "an", "the"].contains(word)).take(NAMING_WORDS);
        words.fold(format!("p{}", self.to), |name, word| name + "_" + &word.to_ascii_lowercase())
    }
}
