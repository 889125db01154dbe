//! `storyloom score`.

use storyloom_runtime::{Result, Settings, Stories, Summary};

use crate::{
    console::Console,
    flags::{self, After, Calling, Choosing, Gathering},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    after: After,
    #[command(flatten)]
    calling: Calling,
    #[command(flatten)]
    gathering: Gathering,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let generator = args.choosing.generator.clone();
    let engine = flags::engine(Settings { generator, ..args.calling.settings() })?;
    let generator = engine.open(engine.settings().generator(), None)?;
    let stories = Stories::Files(args.gathering.corpus(&engine)?);
    let (after, params) =
        (args.after.given().read(engine.settings())?, args.calling.params(&engine));
    let summary = console
        .patiently(|| generator.score_stories(after.as_deref(), &stories, &params, console))?;
    if args.json {
        console.print_json(&summary);
        return Ok(());
    }
    let Summary { stories, score, tokens, perplexity, unknown_rate } = summary;
    let parts = [
        Some(format!("stories {stories}, score {score:.3}")),
        tokens.map(|tokens| format!("tokens {tokens}")),
        perplexity.map(|perplexity| format!("perplexity {perplexity:.2}")),
        unknown_rate.map(|rate| format!("unknown {:.2}%", 100.0 * rate)),
    ];
    console.print(&Vec::from_iter(parts.into_iter().flatten()).join(", "));
    Ok(())
}
