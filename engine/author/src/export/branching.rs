//! Forks a game into a graph of passages, one level of choices at a time.

use std::collections::{HashMap, hash_map::Entry};

use rayon::prelude::*;
use serde::Serialize;
use storyloom_play::{
    Game, Outlook,
    protocol::{EndingRecord, TurnRecord},
};
use storyloom_runtime::{Error, Observer, Result};
use storyloom_sdk::Progress;
use storyloom_story::{Ending, NamedStep, Tag, Tags};

use super::{
    offers::{Line, offers},
    one_line,
};
use crate::pilot::Pilot;

/// How much of a choice's label goes into the name of its passage.
const NAMING_WORDS: usize = 6;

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

/// A story with choices. It has no loop, and every path through it reaches an ending.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Branching {
    /// The world's title.
    #[serde(skip)]
    pub title: String,
    /// The character who makes the choices.
    pub player: String,
    /// The opening first.
    pub passages: Vec<Passage>,
}

/// What follows a choice, up to the next or to an ending.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Passage {
    /// Unique, and made of ASCII letters, digits and underscores.
    pub name: String,
    /// How many choices lead to it.
    pub depth: usize,
    /// Its turns of the game.
    pub turns: Vec<TurnRecord>,
    /// At least two, or none if it ends the story.
    pub choices: Vec<Choice>,
    /// The ending that it reaches.
    pub ending: Option<EndingRecord>,
}

/// A move on offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// What to call it: `Slay the dragon`.
    pub label: String,
    /// Its step, or none for a wait.
    #[serde(rename = "move")]
    pub step: Option<NamedStep>,
    /// Its action's tags, filled in.
    pub tags: Tags,
    /// Whether it is what the engine's plan counts on.
    pub hinted: bool,
    /// The index of the passage that it leads to.
    pub to: usize,
}

/// A line of a passage, with the tags of what it tells.
pub(super) struct Paragraph {
    pub text: String,
    pub tags: Vec<(String, String)>,
}

impl Branching {
    /// Forks a game from where it stands, on all cores.
    pub fn new(game: &Game, shape: Shape, observer: &dyn Observer) -> Result<Self> {
        shape.check()?;
        let opening = Line::through(game.clone(), Pilot::default(), observer)?;
        let mut level = vec![("Start".to_owned(), opening.ok_or_else(|| endless(game))?)];
        let mut passages = Vec::new();
        for depth in 0..=shape.depth {
            let left = Shape { depth: shape.depth - depth, ..shape };
            let run = |(name, line): (String, Line)| run_on(name, depth, line, left, observer);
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
                        level.extend(choices.iter().map(Choice::passage_name).zip(lines));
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
        let world = game.world();
        Ok(Self { title: world.name.clone(), player: world[game.player()].name.clone(), passages })
    }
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
        let mut lines = match left.depth {
            0 => vec![next],
            _ => offers(&line.game, next, left, observer)?,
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
        let mut letters = label.chars();
        let label = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
        Choice {
            label: one_line(&String::from_iter(label)),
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
        let words = words.filter(|word| !word.is_empty()).take(NAMING_WORDS);
        words.fold(format!("p{}", self.to), |name, word| name + "_" + &word.to_ascii_lowercase())
    }
}

impl Passage {
    /// Its prose, and then the name of any ending. A turn's tags go with its first line.
    pub(super) fn paragraphs(&self) -> Vec<Paragraph> {
        let (mut paragraphs, mut tags) = (Vec::new(), Vec::new());
        for turn in &self.turns {
            tags.extend(turn.events.iter().flat_map(|event| &event.tags).map(spelt));
            for text in turn.text.lines().map(one_line).filter(|text| !text.is_empty()) {
                paragraphs.push(Paragraph { text, tags: std::mem::take(&mut tags) });
            }
        }
        if let Some(EndingRecord { name, tags: own, .. }) = &self.ending {
            let name = one_line(name);
            let text = match &*name {
                Ending::PLAIN => "The end".to_owned(),
                name => format!("The end: {name}"),
            };
            tags.extend([("ending".to_owned(), name)].into_iter().chain(own.iter().map(spelt)));
            paragraphs.push(Paragraph { text, tags });
        } else if !tags.is_empty() {
            paragraphs.push(Paragraph { text: String::new(), tags });
        }
        paragraphs
    }
}

fn spelt((name, tag): (&String, &Tag)) -> (String, String) {
    let value = match tag {
        Tag::Flag(flag) => flag.to_string(),
        Tag::Whole(number) => number.to_string(),
        Tag::Real(number) => number.to_string(),
        Tag::Text(text) => one_line(text),
    };
    (one_line(name), value)
}
