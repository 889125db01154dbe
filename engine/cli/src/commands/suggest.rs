//! `storyloom suggest`.

use serde::Serialize;
use storyloom_runtime::{Observer, Result, Settings};
use storyloom_sdk::{Continuation, Source};

use crate::{
    console::Console,
    flags::{self, After, Calling, Choosing},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    after: After,
    /// How many different suggestions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::count())]
    count: usize,
    #[command(flatten)]
    calling: Calling,
    /// Print each suggestion as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record {
    text: String,
    score: f64,
    ends_story: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let generator = args.choosing.generator.clone();
    let engine = flags::engine(Settings { generator, ..args.calling.settings() })?;
    let generator = engine.open(engine.settings().generator(), None)?;
    let after = args.after.read(engine.settings())?;
    let print = |Continuation { text, score, ends_story, source, .. }| {
        if args.json {
            console.print_json(&Record { text, score, ends_story, source });
        } else if text.is_empty() {
            console.log("(the story could end here)");
        } else {
            console.print(&text);
        }
    };
    let (text, params) = (after.as_deref().unwrap_or_default(), args.calling.params(&engine));
    console.patiently(|| generator.suggest(text, args.count, &params, console, print))?;
    if after.is_none() {
        console
            .log("with no `--after TEXT`, or `--after -` for standard input, this opens a story");
    }
    Ok(())
}
