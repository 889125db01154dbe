//! `storyloom eval`.

use std::path::PathBuf;

use storyloom_evaluate::{Evaluation, Outcome, evaluate};
use storyloom_runtime::{Engine, Result};

use crate::{
    console::Console,
    flags::{self, Calling},
    watch::{self, Run},
};

#[derive(clap::Args)]
#[command(after_help = flags::bundled("protocols", storyloom_bundle::BUNDLE.scripts))]
pub struct Args {
    /// A Lua file, or the name of a bundled protocol
    protocol: PathBuf,
    /// Keep the tables, stories and models in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run again whenever the protocol, a file that it reads or its settings are saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    calling: Calling,
    /// Print each row of each table as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let flags = args.calling.settings();
    watch::run(Some(&args.protocol), &flags, args.watch, console, |engine, run| {
        eval(args, engine, run, console)
    })
}

fn eval(args: &Args, engine: &Engine, run: &mut Run, console: &Console) -> Result<()> {
    let evaluation = Evaluation {
        protocol: args.protocol.clone(),
        options: args.calling.options(),
        out: args.out.clone(),
    };
    let Outcome { tables, sources, result } =
        run.request(|| evaluate(engine, &evaluation, console));
    run.sources.extend(sources);
    // Half a run's tables are worth having, but not in place of the last good run's.
    if args.watch && result.is_err() && !console.interrupted() {
        return result;
    }
    for (index, table) in tables.iter().enumerate() {
        if args.json {
            table.json_lines().for_each(|line| console.print(&line));
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            console.print(&format!("{gap}{}", table.to_string().trim_end()));
        }
    }
    result
}
