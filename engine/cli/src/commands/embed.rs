//! `storyloom embed`.

use serde::Serialize;
use storyloom_runtime::{Result, Settings, Stories};

use crate::{
    console::Console,
    flags::{self, Calling, Choosing, Gathering},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    calling: Calling,
    #[command(flatten)]
    gathering: Gathering,
    /// Print each story as a JSON object, as it does anyway
    #[arg(long = "json")]
    _json: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    story: &'a str,
    embedding: Vec<f32>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let generator = args.choosing.generator.clone();
    let engine = flags::engine(Settings { generator, ..args.calling.settings() })?;
    let generator = engine.open(engine.settings().generator(), None)?;
    let stories = Stories::Files(args.gathering.corpus(&engine)?);
    let params = args.calling.params(&engine);
    let print = |story: &str, embedding| {
        console.print_json(&Record { story, embedding });
        Ok(())
    };
    console.patiently(|| generator.embed_stories(&stories, &params, console, print))
}
