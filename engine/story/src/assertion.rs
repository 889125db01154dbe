//! Story tests: what an author expects of every story. Unlike constraints, they steer no planner.

use serde::{Deserialize, Serialize};

use crate::{Condition, Moment, Origin};

/// One story test. Steps that are only imagined do not count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assertion {
    /// What the author calls it.
    pub name: String,
    /// Each of these must be true of a story.
    pub claims: Vec<Claim>,
    /// It applies only to stories in which each of these occurs.
    pub given: Vec<Moment>,
    /// Unless there are none, it applies only to stories that reach an ending with one of these
    /// names. They are spelt as in [`World::endings`](crate::World::endings).
    pub endings: Vec<String>,
    /// The one sort of story that it applies to, if not to both.
    pub only: Option<Trial>,
    /// Where it was written.
    pub origin: Origin,
}

/// What a story test says of a story.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// If the second occurs, the first has occurred strictly before it first does.
    Before(Moment, Moment),
    /// This never occurs.
    Never(Moment),
    /// This holds at the start and after every step.
    Always(Condition),
    /// This has occurred by the time that an ending is reached.
    Sometime(Moment),
    /// This holds when an ending is reached.
    Finally(Condition),
}

/// How a story that is tested came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// A planner told it.
    Stories,
    /// A player made moves at random.
    Playthroughs,
}

impl Assertion {
    /// Every moment that it speaks of, with a condition as a state.
    pub fn moments(&self) -> Vec<Moment<&Condition>> {
        let claimed = self.claims.iter().flat_map(|claim| match claim {
            Claim::Before(first, second) => vec![first.as_ref(), second.as_ref()],
            Claim::Never(moment) | Claim::Sometime(moment) => vec![moment.as_ref()],
            Claim::Always(condition) | Claim::Finally(condition) => vec![Moment::State(condition)],
        });
        claimed.chain(self.given.iter().map(Moment::as_ref)).collect()
    }
}
