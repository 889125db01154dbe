//! A world's stories as files that need no engine.
//!
//! `branching` forks a game into passages, among the moves that `offers` picks. Each format has a
//! writer of its own.

mod branching;
mod ink;
mod json;
mod offers;
mod passage;
mod twee;

use std::{collections::BTreeMap, fmt, path::Path, str::FromStr, sync::Arc};

pub use branching::Shape;
pub use passage::{Branching, Choice, Passage};
use storyloom_narrate::{Narrator, Telling};
use storyloom_play::{Game, Stage};
use storyloom_runtime::{Engine, Error, Generator, Observer, Params, Result, Story, Tell};
use storyloom_story::World;

use crate::chart::Chart;

/// What a file is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The cast, one story and the branching story.
    Json,
    /// The branching story, for inkle's ink.
    Ink,
    /// The branching story, as Twee 3 for Twine.
    Twee,
    /// The plan of the one story, as a picture.
    Svg,
    /// The same, for Graphviz.
    Dot,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Json, Self::Ink, Self::Twee, Self::Svg, Self::Dot];

    /// The name that users write, which is also its files' extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Ink => "ink",
            Self::Twee => "twee",
            Self::Svg => "svg",
            Self::Dot => "dot",
        }
    }

    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        extension.parse().ok().or(extension.eq_ignore_ascii_case("tw").then_some(Self::Twee))
    }

    /// Whether it has the one [story](Export::story).
    pub fn has_story(self) -> bool {
        !matches!(self, Self::Ink | Self::Twee)
    }

    /// Whether it has the [branching story](Export::branching).
    pub fn has_branches(self) -> bool {
        matches!(self, Self::Json | Self::Ink | Self::Twee)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> std::result::Result<Self, String> {
        let known = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("the formats are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

/// What to export.
pub struct Export<'a> {
    /// The engine, with its settings.
    pub engine: &'a Engine,
    /// A planner that was opened on the world.
    pub planner: Arc<Generator>,
    /// The seed, the style and the planner's options.
    pub params: Params,
    /// A file that holds the one story. With none, it is planned.
    pub story: Option<&'a Path>,
    /// The name of the ending that it is planned toward.
    pub ending: Option<String>,
    /// The name of the character who makes the choices, if not the world's `player`.
    pub player: Option<&'a str>,
    /// The size of the branching story.
    pub shape: Shape,
    /// The nodes that the planner may spend in one turn of it.
    pub budget: u64,
}

impl Export<'_> {
    /// The text of the file.
    pub fn write(&self, format: Format, observer: &dyn Observer) -> Result<String> {
        if format.has_branches() {
            self.shape.check()?;
        }
        match format {
            Format::Json => json::write(self, observer),
            Format::Ink => Ok(ink::write(&self.branching(observer)?)),
            Format::Twee => Ok(twee::write(&self.branching(observer)?)),
            Format::Svg => Ok(self.chart(observer)?.svg() + "\n"),
            Format::Dot => Ok(self.chart(observer)?.dot() + "\n"),
        }
    }

    /// The world.
    pub fn world(&self) -> Result<&World> {
        let name = self.planner.name();
        let world = self.planner.world().filter(|_| self.planner.plans());
        world.ok_or_else(|| Error::Usage(format!("an export needs a planner, which {name} is not")))
    }

    /// The story in the file, or else the one that `tell` gives. It has a plan.
    pub fn story(&self, observer: &dyn Observer) -> Result<Story> {
        let (world, params) = (self.world()?, &self.params);
        if let Some(file) = self.story {
            let plan = self.engine.plan_in(world, file, self.planner.rules(world), observer)?;
            let telling = Telling { seed: params.seed, ..Telling::default() };
            let ended = world.toward(world.ending_of(&plan).unwrap_or(0));
            let narration =
                Narrator::new(&ended, &*self.planner.style(params)?).narrate(&plan, telling);
            return Ok(Story::told(plan, narration, BTreeMap::new()));
        }
        let (tell, mut told) = (Tell { ending: self.ending.clone(), ..Tell::default() }, None);
        let keep = |story| told = Some(story);
        let diagnosis = crate::tell(self.engine, &self.planner, &tell, params, observer, keep)?;
        diagnosis.iter().try_for_each(crate::Diagnosis::outcome)?;
        told.ok_or_else(|| Error::Limit("no story was found".to_owned()))
    }

    /// The plan of that story.
    pub fn chart(&self, observer: &dyn Observer) -> Result<Chart> {
        let Story { plan, ending, .. } = self.story(observer)?;
        Ok(Chart::new(self.world()?, &plan.expect("a planner's story has a plan"), ending))
    }

    /// The world as a game of a few choices.
    pub fn branching(&self, observer: &dyn Observer) -> Result<Branching> {
        let stage = Stage::new(self.planner.clone(), &self.params, self.budget)?;
        let game = Game::new(&stage, self.player, self.params.seed)?;
        match Branching::new(&game, self.shape, observer) {
            // If there is no story to tell either, its diagnosis says more.
            Err(error @ Error::Exhausted(_)) => self.story(observer).and(Err(error)),
            outcome => outcome,
        }
    }
}

/// A text as one line, with nothing in it that either format would take for the end of one.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_control() || matches!(c, ' ' | '\u{2028}' | '\u{2029}'));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}
