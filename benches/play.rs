//! How long a turn of play and a reload take, and whether reloads leak.
//!
//! `cargo bench --bench play -- [WORLD...]`

#[expect(dead_code, reason = "the text benchmarks use the rest")]
mod common;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use clap::Parser;
use common::process::Running;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_play::{
    Game, Outlook, Stage, characters,
    protocol::{Reply, Request, Status},
};
use storyloom_runtime::Engine;

#[derive(Parser)]
struct Options {
    /// Lua files, or the names of bundled worlds [default: every bundled world]
    worlds: Vec<PathBuf>,
    /// How many turns to time in each way
    #[arg(long, default_value_t = 1_000)]
    turns: usize,
    /// How many turns a game lasts at most
    #[arg(long, default_value_t = 50)]
    length: usize,
    /// How many saves of the world to time under `tell --watch`
    #[arg(long, default_value_t = 20)]
    saves: usize,
    /// How many reloads to watch memory over
    #[arg(long, default_value_t = 1_000)]
    reloads: usize,
    /// The nodes that the planner may expand in one turn
    #[arg(long, default_value_t = Stage::BUDGET)]
    budget: u64,
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    common::start(|options: Options| {
        let engine = common::engine::engine()?;
        let bundled = storyloom_bundle::BUNDLE.worlds.iter().map(|it| PathBuf::from(it.name));
        let worlds =
            if options.worlds.is_empty() { bundled.collect() } else { options.worlds.clone() };
        println!(
            "Times are in ms, as median / 95th percentile / worst. The player moves at random.\n"
        );
        println!(
            "| World | Turn, library | Turn, protocol | Turns with no plan | Save to new story | Reload of a game | MB after a tenth of the reloads, and all |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|");
        for world in &worlds {
            let (turns, adrift) = through_library(&engine, world, &options)?;
            let lines = through_protocol(&engine, world, &options)?;
            let saves = saves(world, &options)?;
            let (reloads, [early, late]) = reloads(&engine, world, &options)?;
            let [turns, lines, saves, reloads] = [turns, lines, saves, reloads].map(spread);
            let world = world.display();
            println!(
                "| `{world}` | {turns} | {lines} | {adrift:.1}% | {saves} | {reloads} | {early:.1}, {late:.1} |"
            );
        }
        Ok(())
    })
}

fn stage(engine: &Engine, world: &Path, budget: u64) -> Result<Arc<Stage>> {
    let world = engine.world(world, None, &Default::default()).world?;
    let planner = engine.open(engine.settings().generator(), Some(Arc::new(world)))?;
    Ok(Stage::new(Arc::new(planner), &engine.params(), budget)?)
}

/// The world's own player in every other game, and else each character in turn.
fn player(stage: &Stage, game: usize) -> Result<String> {
    let (world, all) = (stage.world(), characters(stage.world()));
    let anyone = all.get(game / 2 % all.len().max(1)).copied();
    let player = world.player.filter(|_| game.is_multiple_of(2)).or(anyone);
    Ok(world[player.context("the world has no characters")?].name.clone())
}

/// Lists the moves, and makes one of them or waits.
fn move_at_random(game: &mut Game, random: &mut ChaCha8Rng) -> Result<()> {
    let moves = game.moves()?;
    match moves.get(random.random_range(0..=moves.len())) {
        Some(chosen) => game.play(&chosen.step)?,
        None => game.wait()?,
    };
    Ok(())
}

/// A game at a dead end has nothing to plan, so its turns would flatter the figures.
fn is_over(game: &Game) -> bool {
    matches!(game.outlook(), Outlook::Ended(_) | Outlook::DeadEnd)
}

/// Each turn's time, and the percentage of turns that left the game adrift.
fn through_library(engine: &Engine, world: &Path, options: &Options) -> Result<(Vec<f64>, f64)> {
    let (stage, mut random) = (stage(engine, world, options.budget)?, ChaCha8Rng::seed_from_u64(0));
    let (mut times, mut adrift) = (Vec::new(), 0);
    for seed in 0..options.turns {
        let mut game = Game::new(&stage, Some(&player(&stage, seed)?), seed as u64)?;
        while !is_over(&game) && game.turn().number < options.length {
            times.push(timed(|| move_at_random(&mut game, &mut random))?);
            adrift += usize::from(game.outlook() == Outlook::Adrift);
        }
        if times.len() >= options.turns {
            break;
        }
    }
    let share = 100.0 * adrift as f64 / times.len() as f64;
    Ok((times, share))
}

fn through_protocol(engine: &Engine, world: &Path, options: &Options) -> Result<Vec<f64>> {
    let (stage, mut random) = (stage(engine, world, options.budget)?, ChaCha8Rng::seed_from_u64(0));
    let mut command = common::engine::command("play", &[]);
    command.arg(world).args(["--json", "--as", &player(&stage, 0)?]);
    let mut running = Running::new(command.args(["--budget", &options.budget.to_string()]))?;
    running.line()?;
    let mut ask = |request: &Request| {
        let input = running.child.stdin.as_mut().context("no pipe")?;
        input.write_all((serde_json::to_string(request)? + "\n").as_bytes())?;
        match serde_json::from_str(&running.line()?)? {
            Reply::Turn(view) => Ok(view),
            other => bail!("the reply was {other:?}"),
        }
    };
    let mut times = Vec::new();
    for seed in 0..options.turns {
        let (player, seed) = (Some(player(&stage, seed)?), Some(seed as u64));
        let mut view = ask(&Request::Restart { player, seed })?;
        while !matches!(view.status, Status::Ended | Status::DeadEnd)
            && view.turn.turn < options.length
        {
            let request = match view.moves.get(random.random_range(0..=view.moves.len())) {
                Some(it) => {
                    Request::Move { action: it.step.action.clone(), args: it.step.args.clone() }
                }
                None => Request::Wait {},
            };
            times.push(timed(|| ask(&request).map(|next| view = next))?);
        }
        if times.len() >= options.turns {
            break;
        }
    }
    Ok(times)
}

/// From each write of a copy of the world to the story that `tell --watch` prints for it.
fn saves(world: &Path, options: &Options) -> Result<Vec<f64>> {
    let bundled = storyloom_bundle::BUNDLE.worlds.iter().find(|it| Path::new(it.name) == world);
    let (text, copy) = match bundled.filter(|_| !world.is_file()) {
        Some(script) => {
            (script.text.to_owned(), tempfile::Builder::new().suffix(".lua").tempfile()?)
        }
        // Beside the original, where its modules are.
        None => {
            let folder = std::path::absolute(world)?.with_file_name("");
            (
                fs::read_to_string(world)?,
                tempfile::Builder::new().suffix(".lua").tempfile_in(folder)?,
            )
        }
    };
    fs::write(&copy, &text)?;
    let mut command = common::engine::command("tell", &[]);
    let mut running = Running::new(command.arg(copy.path()).args(["--watch", "--json"]))?;
    running.line()?;
    let save = |number| {
        timed(|| {
            fs::write(&copy, format!("{text}\n-- {number}\n"))?;
            running.line().map(drop)
        })
    };
    (0..options.saves).map(save).collect()
}

/// The time of each reload of a game of ten turns, and this process's memory early and late.
fn reloads(engine: &Engine, world: &Path, options: &Options) -> Result<(Vec<f64>, [f64; 2])> {
    let (first, mut random) = (stage(engine, world, options.budget)?, ChaCha8Rng::seed_from_u64(0));
    let mut game = Game::new(&first, Some(&player(&first, 0)?), 0)?;
    while !is_over(&game) && game.turn().number < 10 {
        move_at_random(&mut game, &mut random)?;
    }
    // A game that is over would ask nothing of the planner.
    if is_over(&game) {
        game.undo();
    }
    let (mut times, mut early) = (Vec::new(), f64::NAN);
    for done in 1..=options.reloads {
        times.push(timed(|| Ok(game.reload(&stage(engine, world, options.budget)?).map(drop)?))?);
        // A plan that still holds would leave the new planner with nothing grounded.
        Game::new(game.stage(), Some(&player(&first, 0)?), 0)?;
        if done == options.reloads / 10 {
            early = resident()?;
        }
    }
    Ok((times, [early, resident()?]))
}

/// This process's resident memory, in MB.
fn resident() -> Result<f64> {
    let mut ps = Command::new("ps");
    ps.args(["-o", "rss=", "-p", &std::process::id().to_string()]);
    Ok(common::process::run(&mut ps)?.out.trim().parse::<f64>()? * 1.024e-3)
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1));
    [50, 95, 100].map(|it| at(it).map_or("-".to_owned(), |ms| format!("{ms:.1}"))).join(" / ")
}
