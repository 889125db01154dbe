//! `storyloom eval`.

use std::path::PathBuf;

use storyloom_evaluate::{Evaluation, Outcome, Role, Shard, evaluate};
use storyloom_runtime::{Engine, Result};

use crate::{
    commands::worker::Working,
    console::Console,
    flags::{self, Calling},
    watch::{self, Run},
};

#[derive(clap::Args)]
#[command(after_help = flags::bundled("protocols", storyloom_bundle::BUNDLE.scripts))]
pub struct Args {
    /// A Lua file, or the name of a bundled protocol
    protocol: PathBuf,
    /// Keep the run in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run again whenever the protocol, a file that it reads or its settings are saved
    #[arg(long)]
    watch: bool,
    /// Only store the outputs for one of N parts of the items, from 1
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["watch", "merge"])]
    shard: Option<Shard>,
    /// First copy in the models and outputs of these runs, such as shards from other machines
    #[arg(long, value_name = "DIR", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Make again the requests that are stored as failed or timed out
    #[arg(long, conflicts_with = "watch")]
    retry: bool,
    #[command(flatten)]
    working: Working,
    #[command(flatten)]
    calling: Calling,
    /// Print each row of each table as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let flags = args.calling.settings();
    let mut evaluation = Evaluation::new(args.protocol.clone(), args.working.workers()?);
    evaluation.options = args.calling.options();
    (evaluation.out, evaluation.merge) = (args.out.clone(), args.merge.clone());
    (evaluation.shard, evaluation.retry) = (args.shard, args.retry);
    watch::run(Some(&args.protocol), &flags, args.watch, console, |engine, run| {
        eval(args, &evaluation, engine, run, console)
    })
}

fn eval(
    args: &Args,
    evaluation: &Evaluation,
    engine: &Engine,
    run: &mut Run,
    console: &Console,
) -> Result<()> {
    let Outcome { tables, sources, result, .. } =
        run.request(|| evaluate(engine, evaluation, console));
    run.sources.extend(sources);
    // Half a run's tables are worth having, but not in place of the last good run's.
    if args.watch && result.is_err() && !console.interrupted() {
        return result;
    }
    let is_shown = |role| role == Role::Main || (args.json && role == Role::Detail);
    for (index, table) in tables.iter().filter(|table| is_shown(table.role)).enumerate() {
        if args.json {
            table.json_lines().for_each(|line| console.print(&line));
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            console.print(&format!("{gap}{}", table.to_string().trim_end()));
        }
    }
    result
}
