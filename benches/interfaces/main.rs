//! Every feature through each way in, at a usual size and at ten times that.
//!
//! `features` is the table of what to time, `inputs` makes the files, and `library` and `http` do
//! the work in those two ways.

#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "../../tests/end_to_end/studio/client.rs"]
mod client;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "../common/mod.rs"]
mod common;
mod features;
mod http;
mod inputs;
mod library;

use std::{
    env,
    fs::{self, File},
    path::PathBuf,
    process::Stdio,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use features::{FEATURES, Feature};

const SCALES: [usize; 2] = [1, 10];
/// A measurement is repeated until it has taken this many seconds, or has been made [`RUNS`] times.
const PATIENCE: f64 = 0.25;
const RUNS: usize = 9;

#[derive(Parser)]
struct Options {
    /// Time only the features whose names have one of these words
    features: Vec<String>,
    /// Take the stories from this corpus, again and again if it has too few [default: made-up ones]
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Makes the texts, the ratings and the edits
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Leave the inputs in this new folder, to profile a command on them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// What is timed. Whatever it needs has been opened.
type Work = Box<dyn FnMut() -> Result<()>>;

fn main() -> Result<()> {
    common::start(run)
}

fn run(options: Options) -> Result<()> {
    let is_wanted = |it: &&Feature| {
        options.features.is_empty() || options.features.iter().any(|word| it.name.contains(word))
    };
    let features = Vec::from_iter(FEATURES.iter().filter(is_wanted));
    ensure!(!features.is_empty(), "no feature has such a name");
    let scratch = tempfile::tempdir()?;
    let root = std::path::absolute(options.keep.as_deref().unwrap_or(scratch.path()))?;
    let corpus = options.corpus.map(std::path::absolute).transpose()?;
    let enter = |scale: usize| env::set_current_dir(root.join(scale.to_string()));
    fs::create_dir_all(&root)?;
    for scale in SCALES {
        fs::create_dir(root.join(scale.to_string())).context("`--keep` needs a new folder")?;
        enter(scale)?;
        inputs::make(scale, options.seed, corpus.as_deref(), &features)?;
    }

    println!("Each cell has the usual size, and then ten times that. Times are in ms.\n");
    println!("| Feature | Command | Lua | HTTP | Library |");
    println!("|---|--:|--:|--:|--:|");
    for feature in features {
        let [usual, tenfold] = SCALES.map(|scale| {
            enter(scale)?;
            figures(feature, scale).with_context(|| format!("{} at scale {scale}", feature.name))
        });
        let cells = usual?.into_iter().zip(tenfold?).map(|(usual, tenfold)| {
            usual.zip(tenfold).map(|(a, b)| format!("{} → {}", shown(a), shown(b)))
        });
        let cells = Vec::from_iter(cells.map(Option::unwrap_or_default));
        println!("| {} | {} |", feature.name, cells.join(" | "));
    }
    Ok(())
}

/// One for each column.
fn figures(feature: &Feature, scale: usize) -> Result<[Option<f64>; 4]> {
    let command = median(|| command(feature.command, feature.exit))?;
    let lua = feature.lua.map(|script| {
        fs::write("timed.lua", with_network(script, "", ", "))?;
        median(|| self::command("eval timed.lua", 0))
    });
    let http = feature.http.map(|open| median(open(scale)?));
    let library = median((feature.library)(scale)?)?;
    Ok([Some(command), lua.transpose()?, http.transpose()?, Some(library)])
}

/// Runs `storyloom` with these words, which may end in `< FILE`.
fn command(line: &str, exit: i32) -> Result<()> {
    let (words, input) = match line.split_once(" < ") {
        Some((words, file)) => (words, File::open(file)?.into()),
        None => (line, Stdio::null()),
    };
    let (verb, rest) = words.split_once(' ').context("a command has arguments")?;
    let mut command = common::engine::command(verb, &[]);
    command
        .args(with_network(rest, "--set ", " ").split(' '))
        .stdin(input)
        .stderr(File::create("messages")?);
    let finished = common::process::measure_fed(&mut command, None)?;
    let code = finished.status.and_then(|status| status.code());
    ensure!(code == Some(exit), "`{line}` failed: {}", fs::read_to_string("messages")?);
    Ok(())
}

fn with_network(text: &str, before_each: &str, between: &str) -> String {
    let options = inputs::NETWORK.map(|(name, value)| format!("{before_each}{name}={value}"));
    text.replace("$NETWORK", &options.join(between))
}

/// In ms. Of two runs it takes the quicker, since the first warms the caches.
fn median(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < RUNS && times.iter().sum::<f64>() < PATIENCE {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[(times.len() - 1) / 2] * 1e3)
}

fn shown(figure: f64) -> String {
    format!("{figure:.*}", usize::from(figure < 10.0))
}
