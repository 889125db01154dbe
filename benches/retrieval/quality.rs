//! Gathers each mode's suggestion at places in held-out stories, for `judge.py` to judge.

use std::{fs, path::PathBuf, process::Command};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::{
    Inputs,
    common::{engine, process},
    corpus,
};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// A Python that has PyTorch and transformers
    #[arg(long, value_name = "FILE")]
    python: PathBuf,
    /// The held-out stories. Tune on `valid`
    #[arg(long, default_value = "valid", value_parser = ["valid", "test"])]
    split: String,
    /// How many places to judge
    #[arg(long, value_name = "N", default_value_t = 300)]
    places: usize,
    /// The modes to judge, beside the last sentence repeated and the true next one
    #[arg(long, value_name = "MODE", num_args = 1..)]
    #[arg(default_values = ["random", "words", "bigrams", "context", "reranked", "adapted"])]
    modes: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    options.inputs.in_folder(|folder| {
        let (data, model) = (&options.inputs.data, folder.join("default"));
        engine::train("retrieval", &data.join("train.jsonl"), &model, &[])?;
        let generator = engine::open(&model)?;
        let places =
            corpus::places(&data.join(&options.split).with_extension("jsonl"), options.places)?;
        let mut lines = String::new();
        for (seed, place) in places.iter().enumerate() {
            let mut rows = Vec::new();
            for mode in &options.modes {
                let params = engine::params(&[format!("mode={mode}")], seed)?;
                let best = engine::suggest(&generator, &place.context, 1, &params)?.remove(0);
                rows.push(json!({ "name": mode, "text": best.text, "source": best.source }));
            }
            rows.push(json!({ "name": "the last sentence again", "text": place.last }));
            rows.push(json!({ "name": "the true next sentence", "text": place.next }));
            let line = json!({ "story": place.story, "context": place.context, "rows": rows });
            lines += &format!("{line}\n");
        }
        let suggestions = folder.join("suggestions.jsonl");
        fs::write(&suggestions, lines)?;
        let mut judge = Command::new(&options.python);
        judge.arg("benches/retrieval/judge.py").arg(suggestions).arg(folder.join("verdicts.json"));
        print!("{}", process::run(&mut judge)?.out);
        Ok(())
    })
}
