//! A plan as a chart: a lane for each character, a row for each step and goal, and links between rows.
//!
//! A [`Chart`] has all of it in the world's words. `layout` places it, and `svg` and `dot` draw it.

mod dot;
mod layout;
mod links;
mod rows;
mod svg;

use serde::Serialize;
use storyloom_narrate::Sentence;
use storyloom_story::{Literal, Origin, Plan, World};

/// A plan in words, from its start to its ending. Lanes and rows are referred to by index.
#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    /// The world's title.
    pub title: String,
    /// The one for happenings, if there are any, and then the characters as they come in.
    pub lanes: Vec<Lane>,
    /// In story order. A goal follows the step that gave it, or else comes before its first step.
    pub rows: Vec<Row>,
    /// At most one of each kind between two rows, in the order of the rows that they lead to.
    pub links: Vec<Link>,
}

/// Where one character's steps go, or the happenings.
#[derive(Clone, Debug, Serialize)]
pub struct Lane {
    /// Its heading.
    pub name: String,
    /// As in CSS. It shows on white and on black.
    pub colour: &'static str,
}

/// One line of a chart.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// What it stands for.
    #[serde(flatten)]
    pub kind: RowKind,
    /// A sentence with no full stop.
    pub text: String,
    /// Its lanes, from left to right. The start and the ending have none.
    pub lanes: Vec<usize>,
    /// Whether it is a step that is only imagined, or a goal whose last step is.
    pub thwarted: bool,
    /// Where its action or ending was written.
    pub origin: Option<Origin>,
}

/// What a row stands for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RowKind {
    /// How things stand at first.
    Start,
    /// An action or a happening.
    Step {
        /// Its index in the plan.
        step: usize,
        /// Its place among those that happen, from 1.
        number: Option<usize>,
        /// Whether nobody does it.
        happening: bool,
    },
    /// A frame of commitment. Those of one character for one goal and motive are one.
    Goal {
        /// The rows of the steps that are taken for it, in order.
        members: Vec<usize>,
        /// The character's wanting it.
        #[serde(skip)]
        intention: Literal,
    },
    /// What the author asked for.
    Ending,
}

/// How one row bears on a later one.
#[derive(Clone, Debug, Serialize)]
pub struct Link {
    /// Whether it supplies facts or gives a goal.
    pub kind: LinkKind,
    /// The earlier row.
    pub from: usize,
    /// The later row.
    pub to: usize,
    /// What it supplies: `the dragon was dead`.
    pub facts: Vec<String>,
    /// Whether it is shown only with a chosen row: it is from the start, or other links imply it.
    pub minor: bool,
    #[serde(skip)]
    literals: Vec<Literal>,
}

/// What a link does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// It stands for causal links.
    Cause,
    /// It gives a character a goal.
    Motive,
}

/// The rows that a sentence is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reference {
    /// Those that it tells.
    pub tells: Vec<usize>,
    /// If it tells none, those that need what it states.
    pub prepares: Vec<usize>,
}

impl Chart {
    /// Charts a plan toward the ending with this index or, with none, the best that it reaches.
    pub fn new(world: &World, plan: &Plan, ending: Option<usize>) -> Self {
        rows::chart(world, plan, ending.or_else(|| world.ending_of(plan)).unwrap_or_default())
    }

    /// Finds a sentence of the plan's narration in the chart.
    pub fn reference(&self, sentence: &Sentence) -> Reference {
        let is_told = |row: &usize| match &self.rows[*row].kind {
            RowKind::Step { step, .. } => sentence.steps.contains(step),
            RowKind::Goal { intention, .. } => {
                sentence.steps.is_empty() && sentence.facts.contains(intention)
            }
            RowKind::Start | RowKind::Ending => false,
        };
        let tells = Vec::from_iter((0..self.rows.len()).filter(is_told));
        let is_stated = |link: &&Link| link.literals.iter().any(|it| sentence.facts.contains(it));
        let mut prepares = Vec::from_iter(self.links.iter().filter(is_stated).map(|it| it.to));
        prepares.dedup();
        match tells.is_empty() {
            true => Reference { tells, prepares },
            false => Reference { tells, prepares: Vec::new() },
        }
    }

    /// The colour of a row's first lane.
    fn colour(&self, row: &Row) -> &'static str {
        row.lanes.first().map_or(GREY, |&lane| self.lanes[lane].colour)
    }
}

/// For whatever is nobody's.
const GREY: &str = "#787d85";
/// For the characters, in turn. Lanes are told apart by their places too.
const COLOURS: [&str; 12] = [
    "#2b78b8", "#c4533a", "#26866a", "#9459bb", "#a8740e", "#bf4a85", "#1b8599", "#6b8419",
    "#5f6bd0", "#9c6440", "#cc4256", "#4d7d78",
];
