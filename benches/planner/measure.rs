//! What a planner's run cost, and what it came to.

use std::{
    fs,
    process::{Command, ExitStatus},
    time::Duration,
};

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::common::process;

/// How long a process may overrun its own time limit, which Glaive applies to its search alone.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    /// Peak resident memory.
    pub bytes: u64,
}

pub struct Run {
    pub cost: Cost,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// A story, of which so many steps happen.
    Story {
        steps: usize,
    },
    OutOfTime,
    /// Wrong, since every case has a story.
    NoStory,
    Failed(String),
}

pub struct Finished {
    pub cost: Cost,
    /// `None` if the process had to be killed.
    pub status: Option<ExitStatus>,
    pub out: String,
    pub err: String,
}

/// Runs a command that has been told to stop after `limit`.
pub fn measure(command: &mut Command, limit: Duration) -> Result<Finished> {
    let err = NamedTempFile::new()?;
    let process::Finished { seconds, bytes, status, out } =
        process::measure(command.stderr(err.reopen()?), Some(limit + GRACE))?;
    let cost = Cost { time: Duration::from_secs_f64(seconds), bytes };
    Ok(Finished { cost, status, out, err: fs::read_to_string(err)? })
}
