//! Time, memory and disk: each side builds an index in one process and answers in another.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    Inputs,
    common::{
        engine,
        process::{self, Finished},
    },
    corpus,
    ours::Answers,
};

/// The lookup that both sides do: the successors of this many best matches.
const TOP: usize = 10;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// A Python that has bm25s and numba; without it only storyloom runs
    #[arg(long, value_name = "FILE")]
    python: Option<PathBuf>,
    /// Recombine the tales into a corpus of this size. The default is the tales as they are
    #[arg(long, value_name = "N")]
    sentences: Option<usize>,
    /// How many places of valid.jsonl to ask at
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..))]
    queries: u16,
}

struct Row {
    name: &'static str,
    build: Finished,
    disk: u64,
    answers: Answers,
    query_bytes: u64,
}

pub fn run(options: &Options) -> Result<()> {
    options.inputs.in_folder(|folder| {
        let (stories, split) = (folder.join("stories.jsonl"), folder.join("sentences.txt"));
        let mut prepare = crate::part("prepare")?;
        prepare.arg(options.inputs.data.join("train.jsonl")).arg(&stories);
        prepare.args(options.sentences.map(|size| format!("--sentences={size}")));
        if options.python.is_some() {
            prepare.arg("--split").arg(&split);
        }
        let sentences = process::run(&mut prepare)?.out;
        let (lasts, contexts) = write_queries(options, &folder)?;

        let our_row = |name, model: &str, build: &[&str], texts: &Path, ask: &[&str]| {
            let model = folder.join(model);
            let build = engine::train("retrieval", &stories, &model, build)?;
            let asked = process::run(crate::part("ask")?.arg(&model).arg(texts).args(ask))?;
            Row::new(name, build, &model, &asked)
        };
        let lookup = [&TOP.to_string(), "mode=words", "repeats=true", "--warm"];
        let mut rows = vec![
            our_row("Storyloom, default", "default", &[], &contexts, &["1"])?,
            our_row("Storyloom, plain", "plain", &["learn=false"], &lasts, &lookup)?,
        ];
        if let Some(python) = &options.python {
            rows.push(peer_row(python, &split, &folder.join("bm25s"), &lasts)?);
        }

        let kind = if options.sentences.is_some() { "recombined from" } else { "of" };
        println!("{} sentences {kind} the tales, {} queries\n", sentences.trim(), options.queries);
        print_table(&rows);
        match &rows[..] {
            [_, plain, peer] => compare_scores(&plain.answers, &peer.answers),
            _ => Ok(()),
        }
    })
}

/// Writes each place's last sentence to one file, and its whole story so far to another.
fn write_queries(options: &Options, folder: &Path) -> Result<(PathBuf, PathBuf)> {
    let places = corpus::places(&options.inputs.data.join("valid.jsonl"), options.queries.into())?;
    let (lasts, contexts): (Vec<_>, Vec<_>) =
        places.into_iter().map(|place| (place.last, place.context)).unzip();
    let files = (folder.join("lasts.json"), folder.join("contexts.json"));
    for (file, texts) in [(&files.0, lasts), (&files.1, contexts)] {
        serde_json::to_writer(std::io::BufWriter::new(fs::File::create(file)?), &texts)?;
    }
    Ok(files)
}

fn peer_row(python: &Path, split: &Path, index: &Path, queries: &Path) -> Result<Row> {
    let peer = |verb: &str| {
        let mut command = Command::new(python);
        command.args(["benches/retrieval/peer.py", verb]).arg(split).arg(index);
        command
    };
    let mut build = process::run(&mut peer("index"))?;
    // Its own clock leaves out starting Python, compiling, reading the corpus and saving.
    build.seconds = build.out.trim().parse()?;
    let asked = process::run(peer("ask").arg(queries).arg(TOP.to_string()))?;
    Row::new("bm25s", build, index, &asked)
}

impl Row {
    fn new(name: &'static str, build: Finished, model: &Path, asked: &Finished) -> Result<Self> {
        let sizes = fs::read_dir(model)?.map(|file| Ok(file?.metadata()?.len()));
        let disk = sizes.sum::<Result<u64>>()?;
        let answers = serde_json::from_str(&asked.out)?;
        Ok(Self { name, build, disk, answers, query_bytes: asked.bytes })
    }

    /// In the order and units of the table's columns.
    fn figures(&self) -> [f64; 6] {
        let mut times = Vec::from_iter(self.answers.seconds.iter().map(|seconds| seconds * 1e3));
        times.sort_by(f64::total_cmp);
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        let tail = times[(times.len() * 95).div_ceil(100) - 1];
        let [built, asked, disk] =
            [self.build.bytes, self.query_bytes, self.disk].map(|bytes| bytes as f64 / 1e6);
        [self.build.seconds, built, mean, tail, asked, disk]
    }
}

fn print_table(rows: &[Row]) {
    println!(
        "| | Indexing, s | Its memory, MB | Query, mean ms | 95th percentile | Its memory, MB \
         | Disk, MB |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for row in rows {
        let [index, built, mean, tail, asked, disk] = row.figures();
        println!(
            "| {} | {index:.2} | {built:.0} | {mean:.3} | {tail:.3} | {asked:.0} | {disk:.0} |",
            row.name
        );
    }
    if let [_, plain, peer] = rows {
        let ratios = peer.figures().into_iter().zip(plain.figures());
        let cells = String::from_iter(ratios.map(|(peer, ours)| format!(" {:.1} |", peer / ours)));
        println!("| bm25s ÷ plain |{cells}");
    }
}

/// Fails if the two sides did not do the same lookup. They may cut a rare word differently.
fn compare_scores(ours: &Answers, peer: &Answers) -> Result<()> {
    let same = |(ours, peer): &(&Vec<f64>, &Vec<f64>)| {
        // With no match we draw sentences at random, with a score of 0.
        let ours = Vec::from_iter(ours.iter().filter(|&&score| score > 0.0));
        ours.len() == peer.len() && ours.iter().zip(*peer).all(|(a, b)| (*a / b - 1.0).abs() < 1e-3)
    };
    let (agreed, all) =
        (ours.scores.iter().zip(&peer.scores).filter(same).count(), peer.scores.len());
    println!("\nAll top {TOP} scores agree within 0.1% for {agreed} of {all} queries.");
    ensure!(agreed * 100 >= all * 99, "the two sides disagree");
    Ok(())
}
