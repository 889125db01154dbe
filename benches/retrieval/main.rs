//! Benchmarks retrieval: its speed beside bm25s's, and the quality of its suggestions.
#![forbid(unsafe_code)]

#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod ours;
mod quality;
mod speed;

use std::{env, fs, path::PathBuf, process::Command};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};

/// Benchmarks retrieval. Relative paths start from the repository's root.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench retrieval --")]
struct Options {
    #[command(subcommand)]
    part: Part,
}

#[derive(Subcommand)]
enum Part {
    /// Time, memory and disk, beside bm25s on the same lookup
    Speed(speed::Options),
    /// Fit and outsiders, for each mode and the trivial baselines
    Quality(quality::Options),
    // These run in processes of their own, so that each one's memory is counted apart.
    #[command(hide = true)]
    Prepare(corpus::Options),
    #[command(hide = true)]
    Ask(ours::Options),
}

/// What both parts need.
#[derive(Args)]
struct Inputs {
    /// The folder of train.jsonl, valid.jsonl and test.jsonl
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Where to work; kept afterwards. The default is a temporary folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

impl Inputs {
    fn in_folder(&self, work: impl FnOnce(PathBuf) -> Result<()>) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder = self.keep.clone().unwrap_or_else(|| scratch.path().into());
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        work(folder)
    }
}

/// This benchmark again, for one of its hidden parts.
fn part(name: &str) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args([name, "--bench"]);
    Ok(command)
}

fn main() -> Result<()> {
    common::start(|options: Options| match options.part {
        Part::Speed(options) => speed::run(&options),
        Part::Quality(options) => quality::run(&options),
        Part::Prepare(options) => corpus::prepare(&options),
        Part::Ask(options) => ours::ask(&options),
    })
}
