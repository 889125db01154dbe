//! The intentional story planner.
//!
//! A world is grounded (`ground`), pruned to the steps that could have a motive (`motives`) and
//! relaxed (`relaxation`). Two searches share all that: `plan_space`, which is IPOCL, and
//! `forward`. The `portfolio` takes turns among them, `polish` cuts what is idle, and `variety`
//! keeps each story apart from the last. [`Planner`] puts these together, and `plugin` exports it.

mod forward;
mod ground;
mod motives;
mod plan_space;
mod planner;
mod plugin;
mod polish;
mod portfolio;
mod relaxation;
mod search;
mod variety;

pub use planner::{NoStory, Planner, Settings, Told};
pub use portfolio::Search;

storyloom_sdk::export!(plugin::Ipocl);
