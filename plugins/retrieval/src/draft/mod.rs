//! The writer's text around the place to fill, and what is read from it.

mod topic;
mod voice;

use storyloom_text::paragraphs;
pub use topic::Topic;
pub use voice::{Member, Voice};

use crate::index::SentenceId;

/// Only so many sentences on each side are read for their topic and voice.
const REACH: usize = 400;

/// Which side of the place some text is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Earlier,
    Later,
}

impl Side {
    /// The sentence of the corpus that is so far to this side of another.
    pub fn step(self, from: SentenceId, steps: u64) -> Option<SentenceId> {
        match self {
            Self::Earlier => from.0.checked_sub(steps).map(SentenceId),
            Self::Later => Some(from + steps),
        }
    }

    pub fn opposite(self) -> Self {
        if self == Self::Earlier { Self::Later } else { Self::Earlier }
    }
}

pub struct Draft {
    earlier: Vec<Vec<String>>,
    later: Vec<Vec<String>>,
    /// Whether a blank line ends the earlier text.
    new_paragraph: bool,
}

impl Draft {
    pub fn new(earlier: &str, later: &str) -> Self {
        let new_paragraph = earlier[earlier.trim_end().len()..].matches('\n').count() > 1;
        Self { earlier: paragraphs(earlier), later: paragraphs(later), new_paragraph }
    }

    pub fn has(&self, side: Side) -> bool {
        self.outwards(side).next().is_some()
    }

    pub fn is_blank(&self) -> bool {
        self.sides().next().is_none()
    }

    /// The sides that have text, the earlier first.
    pub fn sides(&self) -> impl Iterator<Item = Side> {
        [Side::Earlier, Side::Later].into_iter().filter(|&side| self.has(side))
    }

    /// A side's sentences, from the place outwards.
    pub fn outwards(&self, side: Side) -> Box<dyn Iterator<Item = &str> + '_> {
        match side {
            Side::Earlier => Box::new(self.earlier.iter().flatten().rev().map(String::as_str)),
            Side::Later => Box::new(self.later.iter().flatten().map(String::as_str)),
        }
    }
}

/// The weight of a sentence with so many between it and the place. Say Anything's halves in three.
pub fn nearness(distance: usize) -> f32 {
    (-(distance as f32) / 3.0).exp2()
}
