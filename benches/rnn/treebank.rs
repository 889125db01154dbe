//! Penn Treebank, Mikolov's split: whole runs of the command, beside Zaremba's small recipe.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use serde::Deserialize;
use serde_json::json;
use storyloom_compute::DeviceChoice;

use crate::{
    common::{engine::command, process},
    peer::Peer,
};

/// The files' own tokens, and one more for the end of each line.
const AS_GIVEN: &str = "unit=token marks=paragraph patience=0";

/// The test split had no part in choosing these.
const RECIPES: [(&str, &str); 2] = [
    ("quick", "epochs=2"),
    (
        "long",
        "epochs=15 embedding=400 hidden=400 dropout=0.35 weight_decay=0.15 learning_rate=0.005",
    ),
];

const ZAREMBAS_EPOCHS: u8 = 13;
const TEST_TOKENS: u64 = 82_430;

#[derive(Args)]
pub struct Options {
    /// The folder of ptb.train.txt, ptb.valid.txt and ptb.test.txt
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Which of Storyloom's recipes to run
    #[arg(long, num_args = 0.., default_values = ["quick", "long"], value_parser = ["quick", "long"])]
    recipes: Vec<String>,
    /// Stop PyTorch after so many of its 13 epochs, which all take the same work
    #[arg(long, value_name = "N", default_value_t = ZAREMBAS_EPOCHS, value_parser = value_parser!(u8).range(0..=13))]
    torch_epochs: u8,
}

#[derive(Deserialize)]
struct Trained {
    seconds: f64,
    perplexity: f64,
}

#[derive(Deserialize)]
struct Scored {
    tokens: u64,
    perplexity: f64,
}

pub fn run(device: DeviceChoice, peer: &mut Peer, options: &Options) -> Result<()> {
    let (scratch, device) = (tempfile::tempdir()?, format!("--device={device}"));
    // As in the literature, each file is one stream: here a story, with a paragraph for each line.
    let story = |split: &str| -> Result<PathBuf> {
        let file = options.data.join(format!("ptb.{split}.txt"));
        let text = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
        let story = scratch.path().join(format!("{split}.jsonl"));
        fs::write(&story, json!({ "text": text.trim().replace('\n', "\n\n") }).to_string())?;
        Ok(story)
    };
    let (train, valid, test) = (story("train")?, story("valid")?, story("test")?);

    println!("\n| Run | Training, s | Test perplexity | With the cache |\n|---|--:|--:|--:|");
    for (name, recipe) in
        RECIPES.iter().filter(|(name, _)| options.recipes.contains(&name.to_string()))
    {
        let model = scratch.path().join(name);
        let mut training =
            command("train", &Vec::from_iter(AS_GIVEN.split(' ').chain(recipe.split(' '))));
        training.args([&device, "rnn"]).arg(&train).arg("--valid").arg(&valid);
        let seconds = process::run(training.arg("--out").arg(&model))?.seconds;
        let perplexity = |set| -> Result<f64> {
            let mut score = command("score", set);
            score.args([&device, "--json", "--generator"]).arg(&model).arg(&test);
            let Scored { tokens, perplexity } =
                serde_json::from_str(&process::run(&mut score)?.out)?;
            ensure!(tokens == TEST_TOKENS, "{tokens} test tokens were scored, not {TEST_TOKENS}");
            Ok(perplexity)
        };
        let (plain, cached) = (perplexity(&["cache=0"])?, perplexity(&[])?);
        println!("| Storyloom, {name} | {seconds:.0} | {plain:.1} | {cached:.1} |");
    }

    let epochs = options.torch_epochs;
    if epochs > 0 {
        let request = json!({ "ask": "zaremba", "folder": options.data, "epochs": epochs });
        let Trained { seconds, perplexity } = peer.ask(request)?;
        println!(
            "| PyTorch, {epochs} of {ZAREMBAS_EPOCHS} epochs | {seconds:.0} | {perplexity:.1} | |"
        );
    }
    Ok(())
}
