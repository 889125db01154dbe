//! What is found out about a world that tells no story.

use std::fmt;

use storyloom_runtime::{Error, Result};
use storyloom_story::{Plan, Problem, World};

/// Why nothing was told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// What is known.
    pub verdict: Verdict,
    /// What the notes point to.
    pub cause: Cause,
    /// The verdict in one line.
    pub summary: String,
    /// The grounds, each a statement that is true by itself.
    pub notes: Vec<Problem>,
}

/// Whether a story exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is proven that none does.
    Impossible,
    /// A limit ran out first.
    Undecided,
    /// One does, in which nothing happens.
    Empty,
}

/// The part of a world to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No steps lead to something that is needed.
    Means,
    /// A character has no motive for a step.
    Motive,
    /// A constraint on what happens is in the way.
    Constraint,
    /// A constraint on length is.
    Length,
    /// There is a story if a plan may be thwarted.
    Thwarting,
    /// The ending holds already, or asks too much at once.
    Ending,
    /// Nothing is known but what the planner said.
    Unknown,
}

impl Cause {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Means => "means",
            Self::Motive => "motive",
            Self::Constraint => "constraint",
            Self::Length => "length",
            Self::Thwarting => "thwarting",
            Self::Ending => "ending",
            Self::Unknown => "unknown",
        }
    }
}

impl Diagnosis {
    /// For a story that adds no step to its history, which has so many.
    pub(crate) fn already_ended(world: &World, plan: &Plan, history: usize) -> Self {
        let ending = &world.endings[world.ending_of(plan).unwrap_or(0)];
        let name =
            if world.endings.len() > 1 { format!(" `{}`", ending.name) } else { String::new() };
        let note = format!("all that the ending{name} needs is so {}", beginning(history));
        Self {
            verdict: Verdict::Empty,
            cause: Cause::Ending,
            summary: "the ending already holds, so nothing needs to happen".to_owned(),
            notes: vec![Problem::at(&ending.origin, note)],
        }
    }

    /// The outcome of the request that it explains, with all of it as the error's message.
    pub fn outcome(&self) -> Result<()> {
        match self.verdict {
            Verdict::Impossible => Err(Error::Exhausted(self.to_string())),
            Verdict::Undecided => Err(Error::Limit(self.to_string())),
            Verdict::Empty => Ok(()),
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

/// When planning begins, given the length of the history.
pub(crate) fn beginning(history: usize) -> &'static str {
    if history == 0 { "at the start" } else { "after the history" }
}
