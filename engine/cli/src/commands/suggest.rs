//! `storyloom suggest`.

use std::{path::PathBuf, sync::Arc};

use serde::Serialize;
use storyloom_runtime::{Engine, Error, Gap, Observer, Result, Settings};
use storyloom_sdk::{Continuation, Source, Spacing};

use crate::{
    console::Console,
    flags::{self, After, Before, Calling, Choosing, Framing, Wording},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    after: After,
    #[command(flatten)]
    before: Before,
    /// For a planner, the world of the story: a Lua file, a PDDL domain, or a bundled world's name
    #[arg(long, value_name = "WORLD")]
    world: Option<PathBuf>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    wording: Wording,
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
    spacing: Option<Spacing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    if args.after.given().is_piped() && args.before.given().is_piped() {
        let advice = "only one of `--after` and `--before` can come from standard input";
        return Err(Error::Usage(advice.to_owned()));
    }
    let generator = args.choosing.generator.clone();
    let (style, rules) = (args.wording.style.clone(), args.framing.rules);
    let flags = Settings { generator, style, rules, ..args.calling.settings() };
    let engine = Engine::new(storyloom_bundle::BUNDLE, flags.load(args.world.as_deref())?);
    let open = |name| {
        args.wording.world(&engine, name, args.framing.problem.as_deref(), &console.sandbox()).world
    };
    let world = args.world.as_deref().map(open).transpose()?;
    let generator = engine.open(engine.settings().generator(), world.map(Arc::new))?;
    if args.world.is_some() && !generator.plans() {
        console.log(&format!("{} does not plan, so it is not held to the world", generator.name()));
    }
    let after = args.after.given().read(engine.settings())?;
    let before = args.before.given().read(engine.settings())?;
    let gap = Gap {
        after: after.as_deref().unwrap_or_default(),
        before: before.as_deref().unwrap_or_default(),
    };
    let print = |Continuation { text, score, ends_story, spacing, source, .. }| {
        if args.json {
            console.print_json(&Record { text, score, ends_story, spacing, source });
        } else if text.is_empty() {
            console.log(nothing_to_add(gap));
        } else {
            console.print(&text);
            source.iter().for_each(|source| console.log(&credit(source, &text)));
        }
    };
    let params = args.calling.params(&engine);
    let suggest = || {
        storyloom_author::suggest(&engine, &generator, gap, args.count, &params, &**console, print)
    };
    console.patiently(suggest)?.map_or(Ok(()), |diagnosis| diagnosis.outcome())?;
    if after.is_none() && before.is_none() {
        console
            .log("with no `--after TEXT`, or `--after -` for standard input, this opens a story");
    }
    Ok(())
}

/// What an empty suggestion means.
fn nothing_to_add(Gap { after, before }: Gap) -> &'static str {
    match (after.trim(), before.trim()) {
        (_, "") => "(the story could end here)",
        ("", _) => "(the story could begin here)",
        _ => "(nothing need come between them)",
    }
}

/// It goes to standard error, so that a pipe gets the suggestions alone.
fn credit(Source { story, original, .. }: &Source, text: &str) -> String {
    if original == text {
        format!("    from {story}, unchanged")
    } else {
        format!("    from {story}, which has: {original}")
    }
}
