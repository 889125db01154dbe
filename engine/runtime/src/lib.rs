//! Loads generators and calls them: `tell`, `suggest`, `score`, `embed` and `train`.
//!
//! An [`Engine`] opens worlds and [`Generator`]s and trains models. Each request takes [`Params`]
//! and an [`Observer`], which hears of its progress and can stop it.
//!
//! ```no_run
//! use std::{path::Path, sync::Arc};
//! use storyloom_runtime::{Bundle, Engine, Settings, Silent, Tell};
//!
//! let engine = Engine::new(Bundle::default(), Settings::default());
//! let world = engine.world(Path::new("fair.lua"), None, &Default::default()).world?;
//! let planner = engine.open("ipocl", Some(Arc::new(world)))?;
//! planner.tell(&Tell::default(), &engine.params(), &Silent, |story| println!("{}", story.text))?;
//! # Ok::<(), storyloom_runtime::Error>(())
//! ```

mod bundled;
mod check;
mod conformance;
mod constraints;
mod corpus;
mod curve;
mod embed;
mod engine;
mod error;
mod generator;
mod history;
mod host;
mod identity;
mod model;
mod options;
mod plugins;
mod prose;
mod quest;
mod replace;
mod replan;
mod score;
mod settings;
mod story_file;
mod style;
mod suggest;
mod tell;
mod toml_file;
mod train;
mod worker;
mod world;

pub use bundled::{Bundle, BundledPlugin, BundledScript};
pub use conformance::{Check, Finding, Verdict};
pub use constraints::{Constraints, Length};
pub use corpus::Stories;
pub use engine::Engine;
pub use error::{Error, Result};
pub use generator::{Generator, Params};
pub use history::History;
pub use host::{Observer, Silent};
pub use identity::{Digest, Identity, running_program};
pub use model::Start;
pub use options::{Assignment, accepted, check_options};
pub use plugins::Plugin;
pub use quest::{quest_of, with_one_wording};
pub use replace::replace_file;
pub use replan::{Replanned, STRANGER_LIMIT};
pub use score::Summary;
pub use settings::{OptionTables, Settings, parse_seconds};
pub use storyloom_compute::DeviceChoice;
pub use storyloom_sdk::Continuation;
pub use suggest::Gap;
pub use tell::{SentenceRecord, Story, StoryRecord, Tell};
pub use train::Training;
pub use worker::{Workers, serve};
pub use world::OpenedWorld;
