//! Creative Help's evaluation: what writers did with each generator's suggestions.
//!
//! [`read`] gives the [`Request`]s in a file, and [`analyse`] compares the generators.

mod analysis;
mod sheets;
mod tables;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, Measure, Rates, analyse};
pub use sheets::read;

/// One request for help.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Who asked.
    pub writer: String,
    /// In which of their stories.
    pub story: String,
    /// Which generator was asked.
    pub generator: String,
    /// What came of it.
    pub fate: Fate,
    /// From 0 to 1, if a suggestion reached the story.
    pub edit_rate: Option<f64>,
    /// Why the writer does not count, if they do not.
    pub left_out: Option<String>,
}

/// What came of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The suggestion is as it was made.
    Kept,
    /// It has been changed.
    Edited,
    /// Little or nothing is left of it.
    Deleted,
    /// The writer asked for another in its place.
    Replaced,
    /// It never reached the story, as when the page had closed.
    Unseen,
    /// The generator had nothing to add.
    Empty,
    /// The generator failed, or ran out of time.
    Failed,
}

impl Fate {
    const ALL: [Self; 7] = [
        Self::Kept,
        Self::Edited,
        Self::Deleted,
        Self::Replaced,
        Self::Unseen,
        Self::Empty,
        Self::Failed,
    ];

    fn name(self) -> &'static str {
        ["kept", "edited", "deleted", "replaced", "unseen", "empty", "failed"][self as usize]
    }

    fn was_seen(self) -> bool {
        !matches!(self, Self::Unseen | Self::Empty | Self::Failed)
    }
}
