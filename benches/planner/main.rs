//! Runs `storyloom` and Glaive on the same problems, one process at a time, and prints a table.
#![forbid(unsafe_code)]

mod case;
#[allow(dead_code, reason = "it runs the command, and never the library")]
#[path = "../common/mod.rs"]
mod common;
mod glaive;
mod large;
mod measure;
mod ours;
mod sexp;
mod shuffle;
mod table;

use std::{fs, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};

use crate::{
    case::{Case, World},
    measure::{Outcome, Run},
};

/// Glaive is run again only while its runs on a case have taken less than this.
const GLAIVES_SHARE: Duration = Duration::from_secs(10);

/// Benchmarks the planner. Relative paths start from the repository's root.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench planner --")]
struct Options {
    /// Glaive's jar; without it only storyloom runs
    #[arg(long, value_name = "FILE")]
    glaive: Option<PathBuf>,
    /// The folder of Glaive's six problems, for the groups `glaive` and `shuffled`
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
    /// Run only the problems whose GROUP/NAME contains one of these. The groups are glaive,
    /// shuffled, written, large, unseen and variety
    #[arg(long, value_name = "NAME", num_args = 1..)]
    only: Vec<String>,
    /// Runs of each problem, with the seeds 0, 1, 2...
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(1..))]
    runs: u64,
    /// The seed of the shuffled and the generated worlds
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The limit on a run of storyloom
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    time_limit: u32,
    /// The limit on a run of Glaive
    #[arg(long, value_name = "SECONDS", default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    glaive_time_limit: u32,
    /// Run Glaive on the generated worlds too
    #[arg(long, requires = "glaive")]
    glaive_on_large: bool,
    /// Keep the shuffled and the generated worlds in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

fn main() -> Result<()> {
    common::start(run)
}

fn run(options: Options) -> Result<()> {
    if let Some(jar) = &options.glaive {
        ensure!(jar.is_file(), "there is no file {}", jar.display());
    }
    let scratch = tempfile::tempdir()?;
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let cases = case::chosen(&options, folder)?;

    println!("{}", table::HEADER);
    let mut unsolved = Vec::new();
    for case in &cases {
        let ours = run_ours(case, &options)?;
        println!("{}", table::row(&case.name, &ours, &run_glaive(case, &options)?));
        if ours.iter().any(|run| !matches!(run.outcome, Outcome::Story { .. })) {
            unsolved.push(&*case.name);
        }
    }
    ensure!(unsolved.is_empty(), "storyloom did not solve {}", unsolved.join(", "));
    Ok(())
}

fn run_ours(case: &Case, options: &Options) -> Result<Vec<Run>> {
    if let World::Files { witness: Some(witness), .. } = &case.world {
        ours::check(case, witness).with_context(|| format!("the witness of {}", case.name))?;
    }
    let limit = Duration::from_secs(options.time_limit.into());
    (0..options.runs).map(|seed| ours::run(case, seed, limit)).collect()
}

fn run_glaive(case: &Case, options: &Options) -> Result<Vec<Run>> {
    let (true, Some(jar), World::Files { domain, problem, .. }) =
        (case.with_glaive, &options.glaive, &case.world)
    else {
        return Ok(Vec::new());
    };
    let limit = Duration::from_secs(options.glaive_time_limit.into());
    let mut runs: Vec<Run> = Vec::new();
    for _ in 0..options.runs {
        runs.push(glaive::run(jar, domain, problem, limit)?);
        if runs.iter().map(|run| run.cost.time).sum::<Duration>() >= GLAIVES_SHARE {
            break;
        }
    }
    Ok(runs)
}
