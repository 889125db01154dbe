//! Runs Glaive, and reads its answer.

use std::{path::Path, process::Command, time::Duration};

use anyhow::Result;

use crate::{
    measure::{Finished, Outcome, Run, measure},
    sexp::Sexp,
};

pub fn run(jar: &Path, domain: &Path, problem: &Path, limit: Duration) -> Result<Run> {
    let mut java = Command::new("java");
    java.arg("-jar").arg(jar).arg("-d").arg(domain).arg("-p").arg(problem);
    java.args(["-s", "-tl", &limit.as_millis().to_string()]);
    let finished = measure(&mut java, limit)?;
    Ok(Run { cost: finished.cost, outcome: outcome(&finished, limit) })
}

fn outcome(finished: &Finished, limit: Duration) -> Outcome {
    let Finished { cost, status, out, err } = finished;
    if let Some(steps) = length(out) {
        Outcome::Story { steps }
    } else if status.is_none() {
        Outcome::OutOfTime
    } else if out.contains("No solution was found") {
        // Glaive says the same whether it ran out of time or of states.
        if cost.time >= limit { Outcome::OutOfTime } else { Outcome::NoStory }
    } else {
        Outcome::Failed(err.lines().next().or(out.lines().last()).unwrap_or_default().into())
    }
}

/// How many steps happen in the plan that Glaive printed.
fn length(out: &str) -> Option<usize> {
    let (_, answer) = out.split_once("A solution was found")?;
    let plan = Sexp::parse(answer.split_once('\n')?.1).ok()?;
    let steps = plan.items().iter().find(|item| item.head() == Some(":steps"))?;
    Some(steps.items()[1..].iter().filter(|step| step.head() != Some("non-executed")).count())
}
