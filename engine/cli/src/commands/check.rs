//! `storyloom check`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use serde::Serialize;
use storyloom_author::{Review, review};
use storyloom_runtime::{Engine, Error, Observer, Result, Settings, parse_seconds};
use storyloom_story::Rules;

use crate::{
    console::Console,
    flags::{Reading, Shaping, Wording},
    record::{self, DiagnosisRecord, ProblemRecord},
    report,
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
    /// Give up judging, or looking for a story, after this long [default: 60, or 1 with no --story]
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
    warnings: Vec<ProblemRecord<'a>>,
    diagnosis: Option<DiagnosisRecord<'a>>,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let outcome = check(args, console);
    let review = outcome.as_ref().ok().and_then(|(_, review)| review.as_ref());
    let warnings = review.map_or(&[][..], |review| &review.warnings);
    let diagnosis = review.and_then(|review| review.diagnosis.as_ref());
    if args.json {
        let problems = outcome.as_ref().err().map(Error::problems).unwrap_or_default();
        let decided = !matches!(outcome, Err(Error::Limit(_) | Error::Interrupted));
        console.print_json(&Verdict {
            valid: decided.then_some(outcome.is_ok()),
            problems: record::problems(&problems),
            warnings: record::problems(warnings),
            diagnosis: diagnosis.map(record::diagnosis),
        });
    } else if let Ok((verdict, _)) = &outcome {
        report::list("warning", warnings, &**console);
        console.print(verdict);
        diagnosis.iter().for_each(|diagnosis| console.log(&diagnosis.to_string()));
    }
    outcome.map(drop)
}

/// Says in words what was found valid, and reviews a world that comes with no story.
fn check(args: &Args, console: &Arc<Console>) -> Result<(String, Option<Review>)> {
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
        let review = console.patiently(|| review(&engine, &world, &**console))?;
        return Ok((format!("{} is a valid world", args.world.display()), Some(review)));
    };
    let rules = engine.settings().rules_for(&world);
    let history = args.shaping.history();
    let verdict = match console.patiently(|| engine.check(&world, story, &history, &**console))? {
        1 => format!("the story is valid under the {rules} rules"),
        count => format!("all {count} stories are valid under the {rules} rules"),
    };
    Ok((verdict, None))
}
