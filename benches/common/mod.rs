//! What the benchmarks share.

pub mod engine;
pub mod process;

use std::env;

use anyhow::Result;
use clap::Parser;

/// Runs a benchmark with its options, from the repository's root.
pub fn start<T: Parser>(run: impl FnOnce(T) -> Result<()>) -> Result<()> {
    // `cargo test --all-targets` starts benchmarks too, but without this flag.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    let options = T::parse_from(env::args_os().filter(|arg| arg != "--bench"));
    // A new build unpacks its plugins when it first runs.
    process::run(&mut engine::command("plugins", &[]))?;
    run(options)
}
