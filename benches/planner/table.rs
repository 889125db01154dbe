//! The Markdown table of results.

use std::time::Duration;

use crate::measure::{Cost, Outcome, Run};

pub const HEADER: &str = "\
| Problem | Time | Worst | Memory | Steps | Glaive's time | Glaive's memory | Glaive's steps \
| Times as fast | Times as small |
|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|";

/// `glaives` is empty where Glaive did not run.
pub fn row(name: &str, ours: &[Run], glaives: &[Run]) -> String {
    let us = Summary::of(ours);
    let mut cells =
        vec![name.into(), time(us.cost.time), time(us.worst), memory(us.cost.bytes), us.verdict()];
    if !glaives.is_empty() {
        let glaive = Summary::of(glaives);
        cells.extend([time(glaive.cost.time), memory(glaive.cost.bytes), glaive.verdict()]);
        // A search that was cut short gives a lower bound, and a wrong answer no ratio at all.
        let bound = match (us.failure, glaive.failure) {
            (None, None) => Some(""),
            (None, Some(Outcome::OutOfTime)) if glaive.lengths.is_empty() => Some("over "),
            _ => None,
        };
        let speed = glaive.cost.time.div_duration_f64(us.cost.time);
        let size = glaive.cost.bytes as f64 / us.cost.bytes as f64;
        cells
            .extend(bound.iter().flat_map(|bound| [speed, size].map(|x| format!("{bound}{x:.1}"))));
    }
    cells.resize(10, String::new());
    format!("| {} |", cells.join(" | "))
}

/// One planner's runs on one case.
struct Summary<'a> {
    /// The median time, and the most memory.
    cost: Cost,
    worst: Duration,
    /// Of the stories found, from the shortest.
    lengths: Vec<usize>,
    failure: Option<&'a Outcome>,
    runs: usize,
}

impl<'a> Summary<'a> {
    fn of(runs: &'a [Run]) -> Self {
        let mut times = Vec::from_iter(runs.iter().map(|run| run.cost.time));
        times.sort();
        let (mut lengths, mut failure) = (Vec::new(), None);
        for run in runs {
            match &run.outcome {
                Outcome::Story { steps } => lengths.push(*steps),
                other => failure = Some(other),
            }
        }
        lengths.sort();
        let last = runs.len() - 1;
        let cost = Cost {
            time: (times[last / 2] + times[last.div_ceil(2)]) / 2,
            bytes: runs.iter().map(|run| run.cost.bytes).fold(0, u64::max),
        };
        Self { cost, worst: times[last], lengths, failure, runs: runs.len() }
    }

    fn verdict(&self) -> String {
        let failure = match (self.failure, &self.lengths[..]) {
            (Some(Outcome::OutOfTime), _) => "out of time".into(),
            (Some(Outcome::NoStory), _) => "wrong: \"no solution\"".into(),
            (Some(Outcome::Failed(why)), _) => {
                format!("failed: {}", why.trim().replace(['\n', '|'], " "))
            }
            (_, [least, .., most]) if least != most => return format!("{least} to {most}"),
            (_, lengths) => return lengths[0].to_string(),
        };
        format!("{failure} ({} of {} runs)", self.runs - self.lengths.len(), self.runs)
    }
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

fn memory(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
