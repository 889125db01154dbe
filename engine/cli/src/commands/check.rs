//! `storyloom check`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use serde::Serialize;
use storyloom_runtime::{Engine, Error, Result, Settings, parse_seconds};
use storyloom_story::{Problem, Rules};

use crate::{
    console::Console,
    flags::{Reading, Shaping, Wording},
};

#[derive(clap::Args)]
#[command(mut_arg("history", |history| history.requires("story")))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: PathBuf,
    /// The problem file of a PDDL domain
    #[arg(long, value_name = "FILE")]
    problem: Option<PathBuf>,
    /// Stories to judge: prose, the output of `tell --json`, or a Glaive solution file
    #[arg(long, value_name = "FILE")]
    story: Option<PathBuf>,
    /// What counts as a story: causal, intentional or conflict [default: the world's]
    #[arg(long, value_name = "R")]
    rules: Option<Rules>,
    #[command(flatten)]
    shaping: Shaping,
    #[command(flatten)]
    wording: Wording,
    /// Give up judging after this long [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    reading: Reading,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict<'a> {
    /// None if it was not decided.
    valid: Option<bool>,
    problems: Vec<ProblemRecord<'a>>,
}

#[derive(Serialize)]
struct ProblemRecord<'a> {
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let outcome = check(args, console);
    if args.json {
        let problems = outcome.as_ref().err().map(Error::problems).unwrap_or_default();
        let problems = problems.iter().map(|Problem { message, origin }| ProblemRecord {
            message,
            file: origin.as_ref().map(|origin| &*origin.file),
            line: origin.as_ref().map(|origin| origin.line),
        });
        let decided = !matches!(outcome, Err(Error::Limit(_) | Error::Interrupted));
        let valid = decided.then_some(outcome.is_ok());
        console.print_json(&Verdict { valid, problems: problems.collect() });
    } else if let Ok(verdict) = &outcome {
        console.print(verdict);
    }
    outcome.map(drop)
}

/// Says in words what was found valid.
fn check(args: &Args, console: &Arc<Console>) -> Result<String> {
    let flags = Settings {
        rules: args.rules,
        style: args.wording.style.clone(),
        time_limit: args.time_limit,
        ..args.reading.settings()
    };
    let engine = Engine::new(storyloom_bundle::BUNDLE, flags.load(Some(&args.world))?);
    let world = args
        .wording
        .world(&engine, &args.world, args.problem.as_deref(), &console.sandbox())
        .world?;
    engine.style(None, &console.sandbox(), &mut Default::default())?;
    let world = args.shaping.constraints().apply(world)?;
    let Some(story) = &args.story else {
        return Ok(format!("{} is a valid world", args.world.display()));
    };
    let rules = engine.settings().rules_for(&world);
    let history = args.shaping.history();
    Ok(match console.patiently(|| engine.check(&world, story, &history, &**console))? {
        1 => format!("the story is valid under the {rules} rules"),
        count => format!("all {count} stories are valid under the {rules} rules"),
    })
}
