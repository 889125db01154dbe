//! The stock plugins, worlds and scripts and the SDK, embedded so that one file is a whole installation.
#![forbid(unsafe_code)]

mod sdk;
mod starter;

pub use starter::{Language, new_plugin, write_sdk};
use storyloom_runtime::Bundle;

/// Every crate in `plugins/`, and every Lua file in `worlds/` and `scripts/`. Hand it to
/// [`Engine::new`](storyloom_runtime::Engine::new).
pub static BUNDLE: Bundle = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));
