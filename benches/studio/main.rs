//! Writers and raters at a real server: how long their requests take, alone and beside a slow
//! generator, and whether `kill -9` loses any of their work.

#[path = "../../tests/end_to_end/studio/client.rs"]
mod client;
#[allow(dead_code, reason = "each benchmark uses a part")]
#[path = "../common/mod.rs"]
mod common;
#[path = "../../tests/end_to_end/studio/crowd.rs"]
mod crowd;
#[path = "../../tests/end_to_end/studio/raters.rs"]
mod raters;

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use client::Client;
use crowd::Crowd;
use raters::Raters;
use serde_json::{Value, json};
use storyloom_runtime::Assignment;

/// The editor saves this often while someone types.
const PACE: Duration = Duration::from_millis(400);
const ASKING: Duration = Duration::from_secs(10);
const RATING: Duration = Duration::from_secs(3);
const HEAD_START: usize = 500;
const STORIES_TYPED: usize = 200;
/// How many keep the slow generator busy.
const HOGS: usize = 8;

#[derive(Parser)]
struct Options {
    /// The model that suggests
    model: PathBuf,
    /// Stories for the writers to type
    corpus: PathBuf,
    #[arg(long, default_value_t = 100)]
    writers: usize,
    /// How many answer a questionnaire meanwhile
    #[arg(long, default_value_t = 100)]
    raters: usize,
    /// How long each of the two rounds lasts
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The option that makes a second copy of the model slow
    #[arg(long, default_value = "best_of=1000")]
    slow: Assignment,
}

fn main() -> Result<()> {
    common::start(run)
}

fn run(options: Options) -> Result<()> {
    let corpus = common::engine::engine()?.corpus(&[&options.corpus], &Default::default())?;
    let stories = corpus.stories().take(STORIES_TYPED).collect::<Result<Vec<_>, _>>()?;
    let words = Vec::from_iter(stories.iter().flat_map(|story| story.text.split_whitespace()));
    println!("| Round | Request | Count | Median, ms | 95th | 99th | Most |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    round("Alone", 0, &options, &words)?;
    round("Beside a slow generator", HOGS, &options, &words)?;
    println!("\nAfter kill -9 in each round, every acknowledged edit and rating was there.");
    Ok(())
}

fn round(name: &str, hogs: usize, options: &Options, words: &[&str]) -> Result<()> {
    let data = tempfile::tempdir()?;
    let (server, client) = Server::start(&options.model, data.path())?;
    let generators = client.send("GET /api/generators", &Value::Null)?.json();
    let slow = json!({
        "generator": generators["generators"][1]["id"],
        "options": { &options.slow.name: options.slow.value },
    });
    let crowd = Crowd {
        writers: options.writers,
        words,
        head_start: HEAD_START,
        pace: PACE,
        asks_every: ASKING.div_duration_f64(PACE).round() as usize,
        choices: json!({}),
        helped: 0.into(),
    };
    let panel = Raters { count: options.raters, pace: RATING, rated: 0.into() };
    let (raters, writers) = thread::scope(|scope| {
        for _ in 0..hogs {
            scope.spawn(|| {
                while let Ok(reply) = client.send("POST /api/suggest", &slow) {
                    assert!(reply.status / 100 != 4, "`--slow` is refused: {}", reply.text);
                }
            });
        }
        panel.rate(&client, || {
            crowd.write(&client, || {
                thread::sleep(Duration::from_secs(options.seconds));
                drop(server);
            })
        })
    });

    report(name, "Suggestion", writers.iter().flat_map(|writer| &writer.suggestions))?;
    report(name, "Save", writers.iter().flat_map(|writer| &writer.saves))?;
    if !raters.is_empty() {
        report(name, "Rating", raters.iter().flat_map(|rater| &rater.ratings))?;
    }
    let refusals = Vec::from_iter(writers.iter().flat_map(|writer| &writer.refusals));
    ensure!(refusals.is_empty(), "suggestions were refused: {refusals:?}");
    let (_server, client) = Server::start(&options.model, data.path())?;
    ensure!(writers.iter().all(|it| it.lost_nothing(&client)), "an edit was lost");
    ensure!(raters.iter().all(|it| it.lost_nothing(&client)), "a rating was lost");
    Ok(())
}

fn report<'a>(round: &str, request: &str, times: impl Iterator<Item = &'a Duration>) -> Result<()> {
    let mut times = Vec::from_iter(times);
    ensure!(!times.is_empty(), "no request was answered");
    times.sort();
    let at = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
    let cells = [50, 95, 99, 100].map(|percent| format!("{:.1}", at(percent))).join(" | ");
    println!("| {round} | {request} | {} | {cells} |", times.len());
    Ok(())
}

/// Dropping it is `kill -9`.
struct Server(Child);

impl Server {
    fn start(model: &Path, data: &Path) -> Result<(Self, Client)> {
        let mut command = common::engine::command("serve", &[]);
        command.args(["--port", "0", "--data"]).arg(data).arg("-g").arg(model).arg("-g").arg(model);
        command.args(["--study", "believability"]);
        let mut server = Self(command.stdout(Stdio::piped()).spawn()?);
        let output = BufReader::new(server.0.stdout.take().context("no pipe")?);
        let link = output.lines().next().context("the server did not start")??;
        let (site, token) = link.split_once("?token=").context("the link has no token")?;
        let mut client = Client::new(site);
        client.headers.push(("authorization", format!("Bearer {token}")));
        Ok((server, client))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
