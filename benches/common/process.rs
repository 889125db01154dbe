//! What one whole process costs.

use std::{
    fs,
    process::{Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use wait4::Wait4;

pub struct Finished {
    pub seconds: f64,
    /// Peak resident memory, with the pages of mapped files.
    pub bytes: u64,
    /// `None` if the process had to be killed.
    pub status: Option<ExitStatus>,
    pub out: String,
}

/// Runs a command that must succeed, for as long as it takes.
pub fn run(command: &mut Command) -> Result<Finished> {
    let finished = measure(command, None)?;
    let status = finished.status.context("it was killed")?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(finished)
}

/// Runs a command, and kills it at the `deadline` if there is one.
pub fn measure(command: &mut Command, deadline: Option<Duration>) -> Result<Finished> {
    // A file, since a pipe that nobody reads would block the process.
    let out = NamedTempFile::new()?;
    command.stdin(Stdio::null()).stdout(out.reopen()?);

    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let (ended, is_killed) = loop {
        let Some(deadline) = deadline else { break (child.wait4()?, false) };
        if let Some(ended) = child.try_wait4()? {
            break (ended, false);
        } else if start.elapsed() > deadline {
            child.kill()?;
            break (child.wait4()?, true);
        }
        // Looking this often adds about half a percent to the time, at most.
        thread::sleep(start.elapsed() / 200);
    };
    Ok(Finished {
        seconds: start.elapsed().as_secs_f64(),
        bytes: ended.rusage.maxrss,
        status: (!is_killed).then_some(ended.status),
        out: fs::read_to_string(out)?,
    })
}
