//! What one whole process costs, and what a planner's run came to.

use std::{
    fs,
    process::{Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use wait4::Wait4;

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
    // Files, since a pipe that nobody reads would block the process.
    let (out, err) = (NamedTempFile::new()?, NamedTempFile::new()?);
    command.stdin(Stdio::null()).stdout(out.reopen()?).stderr(err.reopen()?);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let (status, usage) = loop {
        if let Some(ended) = child.try_wait4()? {
            break (Some(ended.status), ended.rusage);
        }
        if start.elapsed() > limit + GRACE {
            child.kill()?;
            break (None, child.wait4()?.rusage);
        }
        // Looking this often adds about half a percent to the time, at most.
        thread::sleep(start.elapsed() / 200);
    };
    let cost = Cost { time: start.elapsed(), bytes: usage.maxrss };
    Ok(Finished { cost, status, out: fs::read_to_string(out)?, err: fs::read_to_string(err)? })
}
