//! Times narrating and reading back, on stories of growing length.
//!
//! `cargo bench --bench narration`

#[path = "planner/large/mod.rs"]
mod large;

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use storyloom_narrate::{Narrator, Order, Reader, Style, Telling, arrange};
use storyloom_runtime::{Engine, Settings};
use storyloom_story::{Effort, NamedStep, Step, World, pddl, validate};

const RUNS: usize = 21;

fn main() -> Result<()> {
    let engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let style = engine.style(None, &Default::default(), &mut Default::default())?;
    println!(
        "| Story | Steps | Words | Narrate, ms | µs a step | Make a reader, ms | Read, ms | µs a step |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");

    let world = engine.world(Path::new("aladdin"), None, &Default::default()).world?;
    let mut story: serde_json::Value =
        serde_json::from_str(include_str!("../worlds/aladdin/motivated.json"))?;
    let named: Vec<NamedStep> = serde_json::from_value(story["steps"].take())?;
    let steps: Vec<_> = named.iter().map(|it| world.parse_step(it)).collect::<Result<_, _>>()?;
    measure("aladdin", &world, &steps, &style)?;

    for (name, files) in large::worlds(0) {
        let source = |text| pddl::Source { file: &name, text };
        let world = pddl::read(source(&files.domain), source(&files.problem))?;
        let witness = files.witness.as_deref().context("the world has no story")?;
        measure(&name, &world, &pddl::read_solution(source(witness), &world)?, &style)?;
    }
    Ok(())
}

/// Narration is timed from the validated plan, with the making of the narrator and the ordering.
fn measure(name: &str, world: &World, steps: &[Step], style: &Style) -> Result<()> {
    let plan = validate(world, steps, world.rules)?;
    let (text, narrating) = median(|| {
        Narrator::new(world, style)
            .narrate(&arrange(&plan, Order::Threads), Telling::default())
            .text()
    });
    let (reader, making) = median(|| Reader::new(world, &[style]));
    let mut reader = reader?;
    let (reading, time) = median(|| reader.read(&text, &mut Effort::new(&|| false)));
    let told = arrange(&plan, Order::Threads).events.into_iter().filter(|it| it.branch.is_none());
    let same = reading.is_ok_and(|it| it.doubts.is_empty() && told.map(|it| it.step).eq(it.steps));
    ensure!(same, "{name} was not read back as it was told:\n{text}");

    let ms = |time: Duration| time.as_secs_f64() * 1e3;
    let each = |time| ms(time) * 1e3 / steps.len() as f64;
    println!(
        "| {name} | {} | {} | {:.2} | {:.0} | {:.2} | {:.2} | {:.0} |",
        steps.len(),
        text.split_whitespace().count(),
        ms(narrating),
        each(narrating),
        ms(making),
        ms(time),
        each(time)
    );
    Ok(())
}

fn median<T>(mut work: impl FnMut() -> T) -> (T, Duration) {
    let mut times = [(); RUNS].map(|()| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    });
    times.sort();
    (work(), times[RUNS / 2])
}
