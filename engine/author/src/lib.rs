//! A designer's tools: why a world has no story, and what in it looks like a slip.
//!
//! The `outlook` says what may ever come about if nothing is undone. Where that leaves out the
//! ending, the `chain` says why, in the world's `words`. Where it does not, `probes` ask the planner
//! about easier worlds. [`tell`] and [`review`] put these together, for any planner.
#![forbid(unsafe_code)]

mod chain;
mod diagnosis;
mod inquiry;
mod outlook;
mod probes;
pub mod record;
mod warnings;
mod words;

pub use chain::disprove;
pub use diagnosis::{Cause, Diagnosis, Verdict};
pub use inquiry::{Review, review, suggest, tell};
pub use warnings::warnings;
