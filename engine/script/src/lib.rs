//! Runs users' Lua: a [`Sandbox`] for any script, [`load_world`] for the world language,
//! [`load_words`] and [`load_style`] for wording, and [`wait_for_change`] to know when to run again.
#![forbid(unsafe_code)]

mod sandbox;
mod sources;
mod style;
mod watch;
mod world;

pub use mlua;
pub use sandbox::{Clock, Limits, Options, Sandbox, check_keys, make_strict, origin};
pub use sources::{Script, Sources};
pub use style::{STYLES, load_style};
pub use watch::{Wake, WatchError, wait_for_change};
pub use world::{Loaded, load_words, load_world};
