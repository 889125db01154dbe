//! A world with its variables bound and its atoms numbered, ready to run.
//!
//! The validator and the planners run steps through the same [`Simulator`].

mod bindings;
mod instantiate;
mod logic;
mod simulator;

pub(crate) use bindings::Extents;
pub use logic::{Formula, Lit, Outcome, State};
pub use simulator::{Intention, Operator, Rule, Scene, Simulator};
