//! A world with its variables bound and its atoms numbered, ready to run.
//!
//! The validator and the planners run steps through the same [`Simulator`]. It grounds a step when
//! it is asked to; a [`Task`] grounds all that a [`Cast`] can do.

mod bindings;
mod cast;
mod instantiate;
mod join;
mod logic;
mod minds;
mod monitor;
mod motives;
mod reach;
mod simulator;
mod task;

pub use cast::{Cast, Extents};
pub use logic::{Formula, Lit, Outcome, Rule, State};
pub use minds::{Fulfilment, Intention, Minds};
pub use monitor::{Breach, Monitor, Passed};
pub use motives::{Aim, AimId, Asset, Motives};
pub use reach::Reach;
pub use simulator::{Operator, Scene, Simulator};
pub use task::{Bounded, OpId, Task};
