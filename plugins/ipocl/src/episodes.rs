//! Plans a long story, or one in a large world, an episode at a time.
//!
//! Each episode brings about one more of the author's moments or one more part of the ending, with
//! a cast that the scout draws for it. Its frames all close within it, so the episodes together are
//! a story. An early episode can spoil a later one, so failure proves nothing.

use rand::{RngExt, seq::SliceRandom};
use storyloom_story::{
    Condition, Constraint, Demand, Effort, Halt, Story, Validator, World,
    ground::{Cast, Task},
    validate::Imagination,
};

use crate::{
    grounding::Grounding,
    parts,
    polish::polish,
    portfolio::{Bans, Portfolio},
    scout::Scout,
    search::{Finish, Stage},
};

/// How many draws an episode gets before the whole story is begun again.
const DRAWS: u32 = 6;
/// The first allowance for grounding and searching a cast.
const ALLOWANCE: u64 = 8_000_000;

/// One try at a whole story, and the most steps that an episode had grounded. Later tries shuffle
/// the parts of the ending, take more of them at once, and search for longer.
pub fn plan(
    whole: &Stage,
    portfolio: &mut Portfolio,
    tries: u32,
    effort: &mut Effort,
) -> Result<Option<(Story, usize)>, Halt> {
    let (world, rules) = (whole.validator.simulator.world(), whole.validator.rules);
    let mut parts = parts::of(&world.ending(), whole);
    let mut stride = 1;
    if tries > 0 {
        parts.shuffle(&mut portfolio.random);
        stride = portfolio.random.random_range(1..=1 + tries as usize / 2);
    }
    let mut story =
        Story::from(Vec::from_iter(whole.beginning.run.operators().map(|it| it.step.clone())));
    let (moments, mut most_grounded) = (moments(world), 0);
    let all = moments + parts.len();
    for done in (0..all).step_by(stride).map(|before| all.min(before + stride)) {
        let world =
            so_far(world, done.min(moments), &parts[..done.saturating_sub(moments)], done == all);
        // This fails only if the history has passed a later moment, and so this one too.
        let Ok(mut stage) = Stage::new(&world, rules, &story.steps) else { continue };
        let searched = portfolio.search.rules(rules);
        let scout = Scout::new(&stage.validator.simulator, &stage.beginning, searched, effort)?;
        // The first scout can tell that the whole ending is out of reach, which saves the episodes.
        let is_first = story.steps.len() == whole.validator.history;
        if scout.is_hopeless() || is_first && scout.rules_out(&whole.validator.simulator) {
            return Ok(None);
        }
        let Some((mut longer, grounded)) = episode(&mut stage, &scout, portfolio, tries, effort)?
        else {
            return Ok(None);
        };
        longer.branches.append(&mut story.branches);
        (story, most_grounded) = (longer, most_grounded.max(grounded));
    }
    // Each episode has been cut with its own cast to imagine from. The whole needs no more branches.
    let mut validator = Validator::new(world, rules)?;
    validator.history = whole.validator.history;
    let nobody =
        Cast { things: Some(Default::default()), actors: None, goals: Some(Default::default()) };
    let start = validator.simulator.start().clone();
    let task = Task::new(&mut validator.simulator, &start, &nobody, effort)?;
    validator.imagination = Some(Imagination::new(task.into()));
    Ok(polish(&mut validator, &story, effort)?.map(|story| (story, most_grounded)))
}

/// Whether a story of this world could have more than one episode.
pub fn are_several(world: &World) -> bool {
    parts::count(world) + moments(world) > 1
}

/// The stage's story with one more episode, and how many steps were grounded for it.
fn episode(
    stage: &mut Stage,
    scout: &Scout,
    portfolio: &mut Portfolio,
    tries: u32,
    effort: &mut Effort,
) -> Result<Option<(Story, usize)>, Halt> {
    let rules = portfolio.search.rules(stage.validator.rules);
    let (mut cast, allowance) = (Cast::default(), ALLOWANCE << (tries / 2).min(20));
    for draw in 0..DRAWS {
        scout.draw(&mut cast, 2 + draw / 2 + tries.min(6), &mut portfolio.random, effort)?;
        let found = effort.within(allowance, |effort| {
            let grounding = Grounding::new(stage, &cast, rules, effort)?;
            let bans = Bans::on(&[]);
            Ok((portfolio.find(stage, &grounding, bans, effort)?, grounding.causal.operators.len()))
        })?;
        match found {
            Some((Finish::Found(story), grounded)) => return Ok(Some((story, grounded))),
            // Too small a cast grows with the next draw, and too large a one is dropped.
            Some((Finish::Exhausted(_), _)) => {}
            None => cast = Cast::default(),
        }
    }
    Ok(None)
}

/// How many moments must occur.
fn moments(world: &World) -> usize {
    let sequences = world.constraints.iter().filter(|it| matches!(it.demand, Demand::InOrder(_)));
    sequences.map(|it| it.demand.moments().len()).sum()
}

/// The world in which only the first few moments must occur and these parts of the ending hold.
fn so_far(world: &World, mut moments: usize, ending: &[Condition], is_last: bool) -> World {
    let mut demands = Vec::new();
    for Constraint { demand, .. } in &world.constraints {
        match demand {
            Demand::InOrder(all) => {
                let (due, later) = all.split_at(moments.min(all.len()));
                moments -= due.len();
                demands.push(Demand::InOrder(due.to_vec()));
                // The next may come early, but none after it.
                demands.extend(later.iter().skip(1).cloned().map(Demand::Never));
            }
            Demand::AtLeast(_) if !is_last => {}
            other => demands.push(other.clone()),
        }
    }
    World {
        constraints: demands
            .into_iter()
            .map(|demand| Constraint { demand, origin: None })
            .collect(),
        ..world.ending_in(Condition::All(ending.to_vec()))
    }
}
