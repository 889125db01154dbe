//! What one whole process costs.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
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
    measure_fed(command.stdin(Stdio::null()), deadline)
}

/// The same for a command that has been given its input.
pub fn measure_fed(command: &mut Command, deadline: Option<Duration>) -> Result<Finished> {
    // A file, since a pipe that nobody reads would block the process.
    let out = NamedTempFile::new()?;
    command.stdout(out.reopen()?);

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

/// A command that answers in lines. Dropping it ends it.
pub struct Running {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Running {
    pub fn new(command: &mut Command) -> Result<Self> {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self { child, output })
    }

    pub fn line(&mut self) -> Result<String> {
        self.output.by_ref().lines().next().context("storyloom has stopped")?.map_err(Into::into)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
