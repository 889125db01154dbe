//! The intentional story planner.
//!
//! A world is grounded and pruned to the steps that could have a motive (`grounding`), and then
//! relaxed (`relaxation`). Two searches share all that: `plan_space`, which is IPOCL, and
//! `forward`. The `portfolio` takes turns among them, `polish` cuts what is idle, and `variety`
//! keeps each story apart from the last. A long story, or a world too large to ground, is
//! planned in `episodes`, each with a cast that the `scout` picks.
//! [`Planner`] puts these together, [`Replanner`] does so for games, and `plugin` exports both.

mod episodes;
mod forward;
mod grounding;
mod no_story;
mod parts;
mod plan_space;
mod planner;
mod plugin;
mod polish;
mod portfolio;
mod relaxation;
mod replan;
mod scout;
mod search;
mod troupe;
mod variety;

pub use no_story::NoStory;
pub use planner::{Planner, Settings, Told};
pub use portfolio::Search;
pub use replan::Replanner;

storyloom_sdk::export!(plugin::Ipocl);
