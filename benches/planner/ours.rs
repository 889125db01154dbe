//! Runs `storyloom tell`, and verifies what it told outside the timing.

use std::{collections::BTreeSet, fs, path::Path, process::Command, time::Duration};

use anyhow::{Result, ensure};
use serde::Deserialize;
use tempfile::NamedTempFile;

use crate::{
    case::{Case, World},
    common::engine,
    measure::{Outcome, Run, measure},
};

#[derive(Deserialize)]
struct Story {
    steps: Vec<Step>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    action: String,
    args: Vec<String>,
    happens: bool,
}

pub fn run(case: &Case, seed: u64, limit: Duration) -> Result<Run> {
    let mut tell = command("tell", case);
    tell.args(["--json", "--seed", &seed.to_string(), "--count", &case.count.to_string()]);
    tell.args(["--time-limit", &limit.as_secs().to_string()]);
    if case.plan_space {
        tell.args(["--set", "search=plan-space"]);
    }
    let told = measure(&mut tell, limit)?;
    let outcome = match told.status.map(|status| (status, status.code())) {
        Some((_, Some(0))) => match verify(case, &told.out) {
            Ok(steps) => Outcome::Story { steps },
            Err(error) => Outcome::Failed(error.to_string()),
        },
        Some((_, Some(3))) => Outcome::NoStory,
        Some((_, Some(4))) if told.cost.time >= limit => Outcome::OutOfTime,
        Some((status, _)) => {
            Outcome::Failed(told.err.lines().last().map_or(status.to_string(), String::from))
        }
        None => Outcome::OutOfTime,
    };
    Ok(Run { cost: told.cost, outcome })
}

/// Fails unless every story in the file is valid.
pub fn check(case: &Case, stories: &Path) -> Result<()> {
    let output = command("check", case).arg("--story").arg(stories).output()?;
    ensure!(output.status.success(), "check says: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// The first story's length, if the stories are valid, and enough differ as sets of steps.
fn verify(case: &Case, told: &str) -> Result<usize> {
    let file = NamedTempFile::new()?;
    fs::write(&file, told)?;
    check(case, file.path())?;
    let stories: Vec<Story> = told.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let events = Vec::from_iter(
        stories.iter().map(|story| Vec::from_iter(story.steps.iter().filter(|step| step.happens))),
    );
    let different = BTreeSet::from_iter(events.iter().map(BTreeSet::from_iter)).len();
    ensure!(
        stories.len() == case.count && different == case.count,
        "{} stories of {}, {different} different",
        stories.len(),
        case.count
    );
    Ok(events[0].len())
}

fn command(verb: &str, case: &Case) -> Command {
    let mut command = engine::command(verb, &[]);
    match &case.world {
        World::Bundled(name) => command.arg(name),
        World::Files { domain, problem, .. } => command.arg(domain).arg("--problem").arg(problem),
    };
    if case.plan_space {
        command.args(["--rules", "intentional"]);
    }
    command
}
