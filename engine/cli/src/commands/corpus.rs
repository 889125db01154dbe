//! `storyloom corpus`.

use std::path::PathBuf;

use storyloom_runtime::Result;
use storyloom_text::Counts;

use crate::{
    console::Console,
    flags::{self, Reading},
};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of stories: .txt, .md or .jsonl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let counts = flags::engine(args.reading.settings())?.corpus(&args.files)?.counts()?;
    if args.json {
        console.print_json(&counts);
    } else {
        let Counts { stories, sentences, words } = counts;
        console.print(&format!("stories {stories}, sentences {sentences}, words {words}"));
    }
    Ok(())
}
