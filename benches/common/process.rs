//! What one whole process costs.

use std::{
    io::read_to_string,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Finished {
    pub seconds: f64,
    /// Peak resident memory, with the pages of mapped files.
    pub bytes: u64,
    pub out: String,
}

pub fn run(command: &mut Command) -> Result<Finished> {
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let out = read_to_string(child.stdout.take().context("no pipe")?)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} ended with {}", ended.status);
    Ok(Finished { seconds: start.elapsed().as_secs_f64(), bytes: ended.rusage.maxrss, out })
}
