//! Storyloom's side of the lookups, through the engine's library.

use std::{fs, path::PathBuf, time::Instant};

use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::common::engine::{open, params, suggest};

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
