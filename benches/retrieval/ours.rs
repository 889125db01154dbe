//! Storyloom's side: `storyloom train`, and suggestions through the engine's library.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result};
use clap::Args;
use serde::{Deserialize, Serialize};
use storyloom_runtime::{Engine, Gap, Generator, Params, Settings, Silent};
use storyloom_sdk::Continuation;

use crate::process::{self, Finished};

const STORYLOOM: &str = env!("CARGO_BIN_EXE_storyloom");

#[derive(Args)]
pub struct Options {
    model: PathBuf,
    /// A JSON list of texts to continue
    texts: PathBuf,
    count: usize,
    /// The plugin's options
    set: Vec<String>,
    /// Make all the requests once before timing them, as the peer does
    #[arg(long)]
    warm: bool,
}

/// What either side reports of its queries.
#[derive(Default, Serialize, Deserialize)]
pub struct Answers {
    pub seconds: Vec<f64>,
    pub scores: Vec<Vec<f64>>,
}

/// With the user's own settings, as the command has.
pub fn engine() -> Result<Engine> {
    Ok(Engine::new(storyloom_bundle::BUNDLE, Settings::default().load(None)?))
}

pub fn train(corpus: &Path, model: &Path, set: &[&str]) -> Result<Finished> {
    // A new build unpacks its plugins when it first runs.
    process::run(Command::new(STORYLOOM).arg("plugins"))?;
    let mut train = Command::new(STORYLOOM);
    train.args(["train", "retrieval"]).arg(corpus).arg("--out").arg(model);
    process::run(train.args(set.iter().flat_map(|option| ["--set", option])))
}

pub fn open(model: &Path) -> Result<Generator> {
    let name = model.to_str().context("the folder's name is not UTF-8")?;
    let generator = engine()?.open(name, None)?;
    generator.prepare(&Silent)?;
    Ok(generator)
}

pub fn params(set: &[String], seed: usize) -> Result<Params> {
    let options = set.iter().map(|option| option.parse().map_err(anyhow::Error::msg));
    Ok(Params { options: options.collect::<Result<_>>()?, seed: seed as u64, time_limit: None })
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

/// Times each request once.
pub fn ask(options: &Options) -> Result<()> {
    let texts: Vec<String> = serde_json::from_slice(&fs::read(&options.texts)?)?;
    let (generator, params) = (open(&options.model)?, params(&options.set, 0)?);
    for text in texts.iter().filter(|_| options.warm) {
        suggest(&generator, text, options.count, &params)?;
    }
    let mut answers = Answers::default();
    for text in &texts {
        let start = Instant::now();
        let found = suggest(&generator, text, options.count, &params)?;
        answers.seconds.push(start.elapsed().as_secs_f64());
        answers.scores.push(found.iter().map(|suggestion| suggestion.score).collect());
    }
    println!("{}", serde_json::to_string(&answers)?);
    Ok(())
}
