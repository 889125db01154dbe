//! Runs users' Lua: a [`Sandbox`] for any script, [`load_world`] for the world language, and
//! [`wait_for_change`] to know when to run one again.
#![forbid(unsafe_code)]

mod sandbox;
mod sources;
mod watch;
mod world;

pub use mlua;
pub use sandbox::{Clock, Limits, Options, Sandbox, check_keys, make_strict, origin};
pub use sources::{Script, Sources};
pub use watch::{Wake, WatchError, wait_for_change};
pub use world::{Loaded, load_world};
