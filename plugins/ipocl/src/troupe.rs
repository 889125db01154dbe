//! Plans in a grounded world with only those whom a relaxed plan gives a part.
//!
//! Every estimate passes over all the steps, though most are between bystanders. A troupe has a small
//! share of them, and smaller still when each part of the ending has its own. Failure proves nothing.

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use storyloom_story::{
    Effort, Halt, MOST_STEPS, Rules, Story, Value,
    ground::{Formula, Task},
};

use crate::{
    grounding::Grounding,
    portfolio::{Bans, Portfolio},
    relaxation::{NEVER, RelaxedPlan},
    search::{Beginning, Finish, Stage, finish},
};

/// A world is large if one pass over its graph is more work than this.
const LARGE: usize = 4_000;
/// How often a whole story is begun, and how many troupes one part of it gets each time.
const TRIES: u64 = 9;
const DRAWS: u32 = 2;
/// At first a troupe gets this many times the work of a search that seldom goes astray.
const STRIDES: u64 = 3;
/// A world that is not large gets this many before any troupe does.
const WHOLE_STRIDES: u64 = 9;

/// As [`Portfolio::find`], but troupes are tried in a large world, and where that gets lost.
pub fn find(
    portfolio: &mut Portfolio,
    stage: &mut Stage,
    whole: &Grounding,
    bans: Bans,
    effort: &mut Effort,
) -> Result<Finish, Halt> {
    let simulator = &stage.validator.simulator;
    let unmet = simulator.ending().conjuncts().iter().filter(|it| !it.holds(&whole.start));
    let is_bounded = bans.length.min(*simulator.monitor().lengths.end()) < MOST_STEPS;
    if is_bounded || !is_large(whole) && unmet.count() < 2 {
        return portfolio.find(stage, whole, bans, effort);
    }
    // Only the whole world lets the parts of a story weave together, so it goes first until it fails.
    if !is_large(whole) && !std::mem::replace(&mut portfolio.troupes_first, true) {
        let allowance = WHOLE_STRIDES * whole.stride;
        if let Some(finish) =
            effort.within(allowance, |it| portfolio.find(stage, whole, bans, it))?
        {
            portfolio.troupes_first = false;
            return Ok(finish);
        }
    }
    // The other way goes first next time unless this one succeeds. That is noted beforehand,
    // since the caller's allowance may end this at any point.
    portfolio.troupes_first = false;
    for tries in 0..TRIES {
        let (history, imagination) = (stage.validator.history, stage.validator.imagination.take());
        let (beginning, ending) =
            (stage.beginning.clone(), stage.validator.simulator.ending().clone());
        let story = in_parts(portfolio, stage, whole, bans, tries, effort);
        (stage.validator.history, stage.validator.imagination) = (history, imagination);
        stage.beginning = beginning;
        stage.validator.simulator.replace_ending(ending);
        if let Some(story) = story?
            && let Some(story) = finish(&mut stage.validator, whole, &story, effort)?
        {
            portfolio.troupes_first = true;
            return Ok(Finish::Found(story));
        }
    }
    portfolio.find(stage, whole, bans, effort)
}

fn is_large(whole: &Grounding) -> bool {
    whole.graph.size() > LARGE
}

/// Brings about one part of the ending after another, moving the stage on as it goes.
fn in_parts(
    portfolio: &mut Portfolio,
    stage: &mut Stage,
    whole: &Grounding,
    bans: Bans,
    tries: u64,
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    let simulator = &stage.validator.simulator;
    let (monitor, mut parts) = (simulator.monitor(), simulator.ending().conjuncts().to_vec());
    parts.shuffle(&mut portfolio.random);
    // What holds already is to be kept, or restored, by each episode.
    parts.sort_by_key(|part| !part.holds(&whole.start));
    let held = parts.partition_point(|part| part.holds(&whole.start));
    // The parts may hinder each other, so one try in three takes them all at once.
    let is_one = monitor.awaited(&stage.beginning.passed).next().is_some()
        || *monitor.lengths.start() > 0
        || tries % 3 == 2;
    let first = if is_one { parts.len() } else { parts.len().min(held + 1) };
    let mut story = Story::from(Vec::new());
    for done in first..=parts.len() {
        let ending = Formula::All(parts[..done].to_vec());
        if done > first && ending.holds(stage.beginning.run.last()) {
            continue;
        }
        stage.validator.simulator.replace_ending(ending);
        let Some(mut longer) = episode(portfolio, stage, whole, bans, tries, effort)? else {
            return Ok(None);
        };
        longer.branches.append(&mut story.branches);
        story = longer;
        stage.validator.history = story.steps.len();
        let Ok((run, passed)) = stage.validator.begin(&story.steps) else { return Ok(None) };
        stage.beginning = Beginning { run, passed };
    }
    Ok(Some(story))
}

/// The stage's story, carried on to its ending by one troupe.
fn episode(
    portfolio: &mut Portfolio,
    stage: &mut Stage,
    whole: &Grounding,
    bans: Bans,
    tries: u64,
    effort: &mut Effort,
) -> Result<Option<Story>, Halt> {
    let actors =
        FxHashSet::from_iter(whole.task.operators.iter().flat_map(|it| &it.operator.actors));
    // Places and things stay, since the relaxation overlooks what it takes to get back what is spent.
    let is_scenery = |value: &Value| value.thing().is_some_and(|it| !actors.contains(&it));
    let mut troupe = FxHashSet::<Value>::default();
    for _ in 0..DRAWS {
        let (simulator, start) = (&stage.validator.simulator, stage.beginning.run.last());
        let weights = portfolio.weights(simulator.world(), whole, bans);
        let mut relaxed = RelaxedPlan::new(whole, &weights);
        relaxed.clear();
        relaxed.costs.explore(start, &weights);
        relaxed.support_formula(simulator.ending());
        for &moment in
            &whole.targets(simulator.monitor(), &stage.beginning.passed)[whole.ending.len()..]
        {
            if relaxed.costs.of(moment) == NEVER {
                return Ok(None);
            }
            relaxed.support(moment);
        }
        if !whole.motives.aims.is_empty() {
            relaxed.explain_all(0);
        }
        let values = |op| {
            let operator = &whole.task[op].operator;
            operator
                .step
                .args
                .iter()
                .cloned()
                .chain(operator.actors.iter().map(|&it| Value::Thing(it)))
        };
        troupe.extend(relaxed.ops.iter().flat_map(|&op| values(op)));
        let ops = Vec::from_iter(
            whole
                .task
                .ops()
                .filter(|&op| values(op).all(|it| is_scenery(&it) || troupe.contains(&it))),
        );
        let banned = ops.iter().filter(|op| weights[op.index()] == NEVER);
        let banned = Vec::from_iter(banned.map(|&op| whole.task[op].operator.step.clone()));
        effort.spend(whole.graph.size() + relaxed.work + 4 * weights.len() + 30 * ops.len())?;
        let task = Task { start: start.clone(), ..whole.task.only(&ops) };
        let mut grounding = Grounding::of(stage, task, whole.rules, effort)?;
        // A part of a long story is searched as a long story is.
        grounding.distance = grounding.distance.max(whole.distance);
        grounding.is_small = !is_large(whole);
        let banned = grounding.ops_of(&banned);
        // Thwarting doubles the searches that take turns.
        let turns = if whole.rules == Rules::Conflict { 2 } else { 1 };
        let allowance = grounding.stride * (STRIDES + tries) * turns;
        let found =
            effort.within(allowance, |it| portfolio.find(stage, &grounding, Bans::on(&banned), it));
        match found? {
            Some(Finish::Found(story)) => return Ok(Some(story)),
            // Too small a troupe grows with the next draw, and one that got lost is dropped.
            Some(Finish::Exhausted(_)) => {}
            None => troupe.clear(),
        }
    }
    Ok(None)
}
