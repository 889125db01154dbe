//! `storyloom check`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use clap::builder::RangedU64ValueParser;
use serde::Serialize;
use storyloom_author::{
    Diagnosis, Review, review,
    testing::{Case, Player, Replay, Report, Tester, Trials},
};
use storyloom_play::Game;
use storyloom_runtime::{Engine, Error, Observer, Result, Settings, parse_seconds};
use storyloom_story::{Problem, Problems};

use crate::{
    console::Console,
    flags::{Budget, Framing, Reading, Shaping, Wording},
    record::{self, DiagnosisRecord, ProblemRecord},
    report,
};

#[derive(clap::Args)]
#[command(mut_arg("history", |history| history.requires("story")))]
pub struct Args {
    /// A Lua file, a PDDL domain, or the name of a bundled world
    world: PathBuf,
    #[command(flatten)]
    framing: Framing,
    /// Stories to judge: prose, the output of `tell --json`, or a Glaive solution file
    #[arg(long, value_name = "FILE")]
    story: Option<PathBuf>,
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
    #[command(flatten)]
    testing: Testing,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Story tests")]
struct Testing {
    /// How many stories to plan toward each ending [default: as many as are quick, up to 100]
    #[arg(long, value_name = "N", conflicts_with = "story", value_parser = up_to(1_000_000))]
    stories: Option<usize>,
    /// How many games to play [default: as many as are quick, up to 400]
    #[arg(long, value_name = "N", conflicts_with = "story", value_parser = up_to(1_000_000))]
    games: Option<usize>,
    /// The character to play [default: the world's `player`]
    #[arg(long = "as", value_name = "NAME", conflicts_with = "story")]
    character: Option<String>,
    /// How moves are chosen: mixed (strays, then makes for an ending), hints or random
    #[arg(long, value_name = "SORT", default_value = "mixed", conflicts_with = "story")]
    player: Player,
    /// The most turns in a game
    #[arg(long, value_name = "N", default_value_t = Trials::default().turns)]
    #[arg(conflicts_with = "story", value_parser = up_to(Game::MOST_TURNS))]
    turns: usize,
    #[command(flatten)]
    budget: Budget,
    /// The same seed gives the same report [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Tell and test only this one, such as game:17 or story:3
    #[arg(long, value_name = "CASE", conflicts_with = "story")]
    replay: Option<Case>,
    /// Save the replayed game, for `play --load`
    #[arg(long, value_name = "FILE", requires = "replay")]
    save: Option<PathBuf>,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(0..=most as u64)
}

#[derive(Serialize)]
struct Verdict<'a> {
    /// None if it was not decided.
    valid: Option<bool>,
    problems: Vec<ProblemRecord<'a>>,
    warnings: Vec<ProblemRecord<'a>>,
    diagnosis: Option<DiagnosisRecord<'a>>,
    tests: Option<&'a Report>,
}

/// What was found, short of a mistake that stops the check.
#[derive(Default)]
struct Findings {
    /// In words, for standard output.
    text: String,
    warnings: Vec<Problem>,
    diagnosis: Option<Diagnosis>,
    tests: Option<Report>,
}

pub fn run(args: &Args, console: &Arc<Console>) -> Result<()> {
    let mut found = Findings::default();
    let outcome = check(args, &mut found, console).and_then(|()| {
        let failures = found.tests.as_ref().map(Report::problems).unwrap_or_default();
        if failures.is_empty() { Ok(()) } else { Err(Problems(failures).into()) }
    });
    if args.json {
        let problems = outcome.as_ref().err().map(Error::problems).unwrap_or_default();
        let decided = !matches!(outcome, Err(Error::Limit(_) | Error::Interrupted));
        console.print_json(&Verdict {
            valid: decided.then_some(outcome.is_ok()),
            problems: record::problems(&problems),
            warnings: record::problems(&found.warnings),
            diagnosis: found.diagnosis.as_ref().map(record::diagnosis),
            tests: found.tests.as_ref(),
        });
    } else if !found.text.is_empty() {
        report::list("warning", &found.warnings, &**console);
        console.print(&found.text);
        found.diagnosis.iter().for_each(|diagnosis| console.log(&diagnosis.to_string()));
    }
    outcome
}

/// Judges the stories that come with a world, or else reviews and tests the world.
fn check(args: &Args, found: &mut Findings, console: &Arc<Console>) -> Result<()> {
    let flags = Settings {
        rules: args.framing.rules,
        style: args.wording.style.clone(),
        time_limit: args.time_limit,
        seed: args.testing.seed,
        ..args.reading.settings()
    };
    let engine = Engine::new(storyloom_bundle::BUNDLE, flags.load(Some(&args.world))?);
    let world = args
        .wording
        .world(&engine, &args.world, args.framing.problem.as_deref(), &console.sandbox())
        .world?;
    engine.style(None, &console.sandbox(), &mut Default::default())?;
    let world = args.shaping.constraints().apply(world)?;
    let trials = args.testing.trials(engine.params().seed);
    let tester = || Tester::new(&engine, &world, &trials, &**console);

    if let Some(story) = &args.story {
        let (rules, history) = (engine.settings().rules_for(&world), args.shaping.history());
        let count = console.patiently(|| engine.check(&world, story, &history, &**console))?;
        found.text = match count {
            1 => format!("the story is valid under the {rules} rules"),
            count => format!("all {count} stories are valid under the {rules} rules"),
        };
    } else if let Some(case) = args.testing.replay {
        let Replay { text, report, save } = console.patiently(|| tester()?.replay(case))?;
        (found.text, found.tests) = (text + &report.mishaps(), Some(report));
        if let Some(file) = &args.testing.save {
            let no_game = || Error::Usage(format!("{case} is no game, so it cannot be saved"));
            save.ok_or_else(no_game)?.write(file)?;
        }
    } else {
        let Review { warnings, diagnosis } =
            console.patiently(|| review(&engine, &world, &**console))?;
        let (name, is_testable) =
            (args.world.display(), trials.apply_to(&world, diagnosis.as_ref()));
        *found =
            Findings { text: format!("{name} is a valid world"), warnings, diagnosis, tests: None };
        if is_testable {
            let report = console.patiently(|| tester()?.run())?;
            found.text = match report.problems().is_empty() {
                true => format!("{}\n{report}", found.text),
                false => format!("{name} fails its story tests\n{report}"),
            };
            if report.player.is_none() && trials.games.is_none() {
                found.text += "\n\nThe world has no `player`; `--as NAME` tests games too.";
            }
            found.warnings.extend(report.warnings());
            found.tests = Some(report);
        }
    }
    Ok(())
}

impl Testing {
    fn trials(&self, seed: u64) -> Trials {
        Trials {
            stories: self.stories,
            games: self.games,
            character: self.character.clone(),
            player: self.player,
            turns: self.turns,
            budget: self.budget.nodes,
            command: command_line(seed),
        }
    }
}

/// The command as it was typed, with its seed, and less the flags that a replay has no use for.
fn command_line(seed: u64) -> String {
    const DROPPED: [&str; 5] = ["--seed", "--stories", "--games", "--replay", "--save"];
    let mut given = std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned());
    let mut words = vec!["storyloom".to_owned()];
    while let Some(word) = given.next() {
        match word.split('=').next().filter(|flag| DROPPED.contains(flag)) {
            Some(flag) if flag == word => drop(given.next()),
            Some(_) => {}
            None if word == "--json" => {}
            // Flags are to follow the world's name, which must then not look like one.
            None if word == "--" => {
                words.extend(
                    given.next().map(|world| {
                        if world.starts_with('-') { format!("./{world}") } else { world }
                    }),
                )
            }
            None => words.push(word),
        }
    }
    let line = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    format!("{line} --seed {seed}")
}
