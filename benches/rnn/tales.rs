//! The plugin with no options: training, its memory on a larger corpus, and a writer's wait.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Result, ensure};
use clap::Args;

use crate::common::{
    engine::{self, command},
    process,
};

/// How much of a story a suggestion follows.
const WORDS: usize = 500;
const STORIES: usize = 40;

#[derive(Args)]
pub struct Options {
    /// The folder of train.jsonl and test.jsonl
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The model's folder. Unless it exists, it is trained first
    #[arg(long, value_name = "DIR")]
    model: PathBuf,
}

pub fn run(Options { data, model }: &Options) -> Result<()> {
    let train = data.join("train.jsonl");
    if !model.exists() {
        let run = engine::train("rnn", &train, model, &[])?;
        println!(
            "Training with no options took {:.0} s and {} MB.",
            run.seconds,
            run.bytes / 1_000_000
        );
    }
    print!(
        "{}",
        process::run(command("score", &[]).arg("-g").arg(model).arg(data.join("test.jsonl")))?.out
    );
    suggestions(model, &openings(&data.join("test.jsonl"))?)?;
    memory(&train)
}

/// The first sentences of some stories, up to [`WORDS`] words or just past them.
fn openings(file: &Path) -> Result<Vec<Vec<String>>> {
    let mut openings = Vec::new();
    for story in engine::engine()?.corpus(&[file], &Default::default())?.stories() {
        let (mut opening, mut words) = (Vec::new(), 0);
        for sentence in storyloom_text::paragraphs(&story?.text).concat() {
            words += sentence.split_whitespace().count();
            opening.push(sentence);
            if words >= WORDS {
                openings.push(opening);
                break;
            }
        }
    }
    ensure!(!openings.is_empty(), "no story has {WORDS} words");
    openings.truncate(STORIES);
    Ok(openings)
}

fn suggestions(model: &Path, openings: &[Vec<String>]) -> Result<()> {
    let (generator, params) = (engine::open(model)?, engine::params(&[], 0)?);
    let open = |sentences: &[String]| -> Result<f64> {
        let start = Instant::now();
        engine::suggest(&generator, &sentences.join(" "), 1, &params)?;
        Ok(start.elapsed().as_secs_f64())
    };
    let grown = |sentences: &[String]| open(&sentences[..sentences.len() - 1]).and(open(sentences));
    let whole = |sentences: &[String]| {
        let mut suggest = command("suggest", &[]);
        suggest.arg("-g").arg(model).arg(format!("--after={}", sentences.join(" ")));
        Ok(process::run(suggest.stderr(std::process::Stdio::null()))?.seconds)
    };

    println!("\n| A suggestion after {WORDS} words | Median, ms | Worst, ms |\n|---|--:|--:|");
    let row = |name: &str, time: &dyn Fn(&[String]) -> Result<f64>| -> Result<()> {
        let mut times = openings.iter().map(|text| time(text)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        let [median, worst] = [times.len() / 2, times.len() - 1].map(|place| times[place] * 1e3);
        println!("| {name} | {median:.0} | {worst:.0} |");
        Ok(())
    };
    row("The model is open, and the story new to it", &open)?;
    row("The story has grown by a sentence", &grown)?;
    row("The whole command", &whole)
}

/// Both runs read all of their corpus and train the same network for a few steps.
fn memory(train: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let corpus = scratch.path().join("corpus.jsonl");
    println!("\n| Copies of the corpus | Peak memory in training, MB |\n|--:|--:|");
    for copies in [1, 10] {
        let mut file = fs::File::create(&corpus)?;
        for _ in 0..copies {
            std::io::copy(&mut fs::File::open(train)?, &mut file)?;
        }
        let set = ["tokens=200000", "vocabulary=10000", "embedding=256", "hidden=256", "batch=32"];
        let run = engine::train("rnn", &corpus, &scratch.path().join("model"), &set)?;
        println!("| {copies} | {} |", run.bytes / 1_000_000);
    }
    Ok(())
}
