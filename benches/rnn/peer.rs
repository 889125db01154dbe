//! Asks `peer.py`, which stays open so that PyTorch is loaded once.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// `device` is PyTorch's name for it.
    pub fn start(python: &Path, device: &str) -> Result<Self> {
        let mut command = Command::new(python);
        command.args(["-c", include_str!("peer.py"), device]);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.with_context(|| format!("cannot run {}", python.display()))?;
        let answers = BufReader::new(process.stdout.take().context("no pipe from PyTorch")?);
        Ok(Self { process, answers })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        writeln!(self.process.stdin.as_mut().context("no pipe to PyTorch")?, "{request}")?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        serde_json::from_str(&line).context("PyTorch gave no answer")
    }
}
