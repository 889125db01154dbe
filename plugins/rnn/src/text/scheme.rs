//! The choices of how stories are shown to a network.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use storyloom_sdk::{
    Failure, Result,
    network::{START, Token},
};

use super::{
    REVERSE,
    vocabulary::{CLAUSE, PARAGRAPH, SENTENCE},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Scheme {
    pub unit: Unit,
    /// The ends that are tokens.
    pub marks: BTreeSet<Level>,
    pub directions: Directions,
    /// Whether characters' names become slots.
    pub slots: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Word,
    Char,
    /// Whatever stands between spaces, unchanged.
    Token,
}

/// Something that can end. Each one's end is also the end of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Clause,
    Sentence,
    Paragraph,
    Story,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Reverse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Directions {
    Forward,
    Reverse,
    Both,
}

impl Scheme {
    /// The greatest mark that an end calls for.
    pub fn mark(&self, end: Level) -> Option<Level> {
        self.marks.range(..=end).next_back().copied()
    }
}

impl Unit {
    /// About how many tokens make a word.
    pub fn per_word(self) -> usize {
        if self == Self::Char { 4 } else { 1 }
    }
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Clause, Self::Sentence, Self::Paragraph, Self::Story];

    pub fn token(self) -> Token {
        [CLAUSE, SENTENCE, PARAGRAPH, START][self as usize]
    }

    /// Reads the option `marks`.
    pub fn list(text: &str) -> Result<BTreeSet<Self>> {
        let words = text.split([',', '+', ' ']).map(str::to_lowercase);
        let level = |word: String| {
            serde_json::from_value(word.as_str().into()).map_err(|_| {
                Failure::Error(format!(
                    "the option `marks` takes none, or any of clause, sentence, paragraph and \
                     story with commas between, not `{word}`"
                ))
            })
        };
        words.filter(|word| !word.is_empty() && word != "none").map(level).collect()
    }
}

impl Direction {
    /// The tokens that begin a story.
    pub fn opening(self) -> &'static [Token] {
        match self {
            Self::Forward => &[START],
            Self::Reverse => &[START, REVERSE],
        }
    }

    /// From the text's order to that of reading, or back.
    pub fn order<T>(self, mut items: Vec<T>) -> Vec<T> {
        if self == Self::Reverse {
            items.reverse();
        }
        items
    }
}

impl Directions {
    pub fn each(self) -> &'static [Direction] {
        match self {
            Self::Forward => &[Direction::Forward],
            Self::Reverse => &[Direction::Reverse],
            Self::Both => &[Direction::Forward, Direction::Reverse],
        }
    }

    pub fn require(self, direction: Direction) -> Result<()> {
        let (own, wanted) = match direction {
            _ if self.each().contains(&direction) => return Ok(()),
            Direction::Forward => ("in reverse", "after"),
            Direction::Reverse => ("forward", "before"),
        };
        Err(Failure::Unsupported(format!(
            "this model reads only {own}, so it cannot tell what comes {wanted} a text; train one \
             with `--set direction=both`, and add `--from` to start from this one"
        )))
    }
}
