//! Storyloom as its users reach it: the command, and the engine's library.

use std::{path::Path, process::Command};

use anyhow::{Context, Result};
use storyloom_runtime::{Engine, Gap, Generator, Params, Settings, Silent};
use storyloom_sdk::Continuation;

use super::process::{self, Finished};

const STORYLOOM: &str = env!("CARGO_BIN_EXE_storyloom");

/// With the user's own settings, as the command has.
pub fn engine() -> Result<Engine> {
    Ok(Engine::new(storyloom_bundle::BUNDLE, Settings::default().load(None)?))
}

/// `storyloom VERB`, with each of `set` as a `--set`.
pub fn command(verb: &str, set: &[&str]) -> Command {
    let mut command = Command::new(STORYLOOM);
    command.arg(verb).args(set.iter().flat_map(|option| ["--set", option]));
    command
}

pub fn train(plugin: &str, corpus: &Path, model: &Path, set: &[&str]) -> Result<Finished> {
    process::run(command("train", set).arg(plugin).arg(corpus).arg("--out").arg(model))
}

pub fn open(model: &Path) -> Result<Generator> {
    let name = model.to_str().context("the folder's name is not UTF-8")?;
    let generator = engine()?.open(name, None)?;
    generator.prepare(&Silent)?;
    Ok(generator)
}

pub fn params(set: &[String], seed: usize) -> Result<Params> {
    let options = set.iter().map(|option| option.parse().map_err(anyhow::Error::msg));
    Ok(Params { options: options.collect::<Result<_>>()?, seed: seed as u64, ..Params::default() })
}

pub fn suggest(
    generator: &Generator,
    after: &str,
    count: usize,
    params: &Params,
) -> Result<Vec<Continuation>> {
    let mut found = Vec::new();
    generator.suggest(Gap { after, before: "" }, count, params, &Silent, |suggestion| {
        found.push(suggestion)
    })?;
    Ok(found)
}
