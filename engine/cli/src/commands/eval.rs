//! `storyloom eval`.

use std::path::PathBuf;

use storyloom_evaluate::{Evaluation, Outcome, evaluate};
use storyloom_runtime::Result;

use crate::{console::Console, flags::Calling, watch};

#[derive(clap::Args)]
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
    let evaluation = Evaluation {
        protocol: args.protocol.clone(),
        options: args.calling.options(),
        out: args.out.clone(),
    };
    watch::run(
        Some(&args.protocol),
        &args.calling.settings(),
        args.watch,
        console,
        |engine, run| {
            let Outcome { tables, sources, result } =
                run.request(|| evaluate(engine, &evaluation, console));
            run.sources.extend(sources);
            for (index, table) in tables.iter().enumerate() {
                if args.json {
                    table.json_lines().for_each(|line| console.print(&line));
                } else {
                    let gap = if index == 0 { "" } else { "\n" };
                    console.print(&format!("{gap}{}", table.to_string().trim_end()));
                }
            }
            result
        },
    )
}
