//! Planned stories toward each ending.
//!
//! They are asked for in batches. A planner keeps the stories of one batch apart, and each batch has
//! a seed of its own, so that any can be told again alone.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use rand::Rng;
use storyloom_narrate::{Narrator, Telling};
use storyloom_runtime::{Error, Observer, Params, Result, STRANGER_LIMIT, Tell};
use storyloom_sdk::{BUDGET_UNIT, Progress};
use storyloom_story::{Plan, Trial};

use super::{Case, Fate, Run, Tester, queue::in_order, tally::Tally};
use crate::probes::real;

/// The stories in a batch, and its budget in those of a turn.
const BATCH: usize = 4;
const BATCH_BUDGET: u64 = 10;
/// With no number given, batches go on until each ending has so many stories or they have taken so
/// many nodes. Each ending has at least one.
const MOST_STORIES: usize = 100;
const WORK: u64 = 20_000;
/// A batch takes as long as so many nodes, besides its search.
const BATCH_WORK: u64 = 100;

struct Batch {
    ending: usize,
    /// Its number among those toward the ending.
    round: usize,
    plans: Vec<Plan>,
    /// Whether another could give more.
    is_promising: bool,
    work: u64,
}

/// Hears how much of a budget was spent, and passes on the wish to stop.
struct Meter<'a>(AtomicU64, &'a dyn Observer);

impl Observer for Meter<'_> {
    fn progress(&self, progress: &Progress) {
        if progress.unit == BUDGET_UNIT {
            self.0.fetch_min(progress.done, Relaxed);
        }
    }

    fn cancelled(&self) -> bool {
        self.1.cancelled()
    }
}

impl Tester<'_> {
    pub(super) fn tell_stories(&self, tally: &mut Tally) -> Result<()> {
        let (wanted, endings) = (self.trials.stories, self.world.endings.len());
        let most = wanted.unwrap_or(MOST_STORIES);
        let (mut seen, mut work) = (HashSet::new(), 0);
        let mut take = |batch: Batch| {
            for (plan, index) in batch.plans.iter().zip(batch.round * BATCH..most) {
                let case = Case { sort: Trial::Stories, number: index * endings + batch.ending };
                let run = run_of(case, batch.ending, plan);
                if seen.insert((batch.ending, run.steps.clone())) {
                    tally.add(run)?;
                }
            }
            self.progress("stories", seen.len(), None);
            work += batch.work;
            Ok(wanted.is_some() || work < WORK)
        };
        let (mut open, mut has_time) = (Vec::new(), true);
        let first = |_: &mut Option<()>, ending| self.batch(ending, 0);
        in_order(if most == 0 { 0 } else { endings }, first, |batch| {
            open.extend(batch.is_promising.then_some(batch.ending));
            has_time = take(batch)?;
            Ok(true)
        })?;
        let rounds = if has_time { most.div_ceil(BATCH).saturating_sub(1) } else { 0 };
        let later = |_: &mut Option<()>, job: usize| {
            self.batch(open[job % open.len()], 1 + job / open.len())
        };
        in_order(rounds * open.len(), later, take)
    }

    pub(super) fn story_again(&self, case: Case) -> Result<(Run, String)> {
        let endings = self.world.endings.len();
        let (ending, index) = (case.number % endings, case.number / endings);
        let batch = self.batch(ending, index / BATCH)?;
        let missing = || Error::input(format!("there is no {case} with this world and seed"));
        let plan = batch.plans.get(index % BATCH).ok_or_else(missing)?;
        let (world, style) = (self.world.toward(ending), self.planner.style(&self.params)?);
        let telling = Telling { seed: self.params.seed, ..Telling::default() };
        let text = Narrator::new(&world, &style).narrate(plan, telling).text();
        Ok((run_of(case, ending, plan), text))
    }

    fn batch(&self, ending: usize, round: usize) -> Result<Batch> {
        let (world, budget) = (self.world.toward(ending), BATCH_BUDGET * self.trials.budget);
        let number = round * BATCH * self.world.endings.len() + ending;
        let seed = Case { sort: Trial::Stories, number }.random(self.params.seed).next_u64();
        let is_stranger = !self.planner.plugin().declaration().replans;
        let time_limit = self.params.time_limit.or(is_stranger.then_some(STRANGER_LIMIT));
        let params = Params { seed, time_limit, ..self.params.clone() };
        let (tell, mut plans) = (Tell { count: BATCH, ..Tell::default() }, Vec::new());
        let meter = Meter(AtomicU64::new(budget), self.observer);
        let keep = &mut |plan, _| {
            plans.push(plan);
            true
        };
        let planner = self.planner.in_world(world.clone());
        let is_promising = match planner.search(&world, &tell, &params, Some(budget), &meter, keep)
        {
            Ok(()) | Err(Error::Limit(_)) => !plans.is_empty(),
            Err(Error::Exhausted(_)) => false,
            Err(error) => return Err(error),
        };
        Ok(Batch { ending, round, plans, is_promising, work: BATCH_WORK + meter.0.into_inner() })
    }
}

fn run_of(case: Case, ending: usize, plan: &Plan) -> Run {
    Run { case, steps: real(plan).map(|it| it.step.clone()).collect(), fate: Fate::Ended(ending) }
}
