//! A designer's tools: why a world has no story, and what in it looks like a slip.
//!
//! The `outlook` says what may ever come about if nothing is undone. Where that leaves out the
//! ending, the `chain` says why, in the world's `words`. Where it does not, `probes` ask the planner
//! about easier worlds. [`tell`] and [`review`] put these together, for any planner.
//!
//! [`testing`] runs a world's story tests, and [`export`] writes its stories as files. In both, a
//! `pilot` plays games.
#![forbid(unsafe_code)]

mod chain;
pub mod chart;
mod diagnosis;
pub mod export;
mod inquiry;
mod outlook;
mod pilot;
mod probes;
pub mod record;
pub mod testing;
mod warnings;
mod words;

pub use chain::disprove;
pub use diagnosis::{Cause, Diagnosis, Verdict};
pub use inquiry::{Review, review, review_by, suggest, tell};
pub use warnings::warnings;
