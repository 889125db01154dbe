//! The best stories of a world that has several endings.
//!
//! Each ending in turn gets an allowance of work, and those that it does not settle get a larger
//! one in the next round. So a better ending that is out of reach costs little, and the clock
//! decides nothing unless the planner ignores allowances or the time is nearly up.

use std::{
    collections::{BTreeMap, HashSet},
    time::Instant,
};

use storyloom_story::{Plan, World};

use super::Tell;
use crate::{Error, Generator, Observer, Params, Result, host::SEARCH_LIMIT};

/// The nodes that an ending may take in each round for its first story. Each further story adds a tenth.
const ALLOWANCES: [Option<u64>; 3] = [Some(20_000), Some(1_000_000), None];

/// Takes a validated plan, the index of its ending, and the planner's counts.
pub(super) type Keep<'a> = dyn FnMut(Plan, usize, BTreeMap<String, u64>) + Send + 'a;

impl Generator {
    /// Hands over plans toward the ending that is asked for, or else toward the best.
    pub(super) fn find_endings(
        &self,
        world: &World,
        tell: &Tell,
        params: &Params,
        observer: &dyn Observer,
        each: &mut Keep,
    ) -> Result<()> {
        let named = tell.ending.as_deref().map(|name| world.ending_named(name)).transpose()?;
        let whole = params.time_limit.unwrap_or(SEARCH_LIMIT);
        if world.endings.len() == 1 {
            return self.search(world, tell, params, None, observer, &mut |plan, stats| {
                each(plan, 0, stats);
                true
            });
        }
        // A history is read once, since its file may be a pipe.
        let history = tell.history.steps(world, &self.settings)?;
        let history = crate::History::Steps(history.iter().map(|it| world.name_step(it)).collect());
        let tell = &Tell { history, ..tell.clone() };

        let mut open = named.map_or_else(|| Vec::from_iter(0..world.endings.len()), |it| vec![it]);
        let (began, mut told, mut reasons) = (Instant::now(), HashSet::new(), BTreeMap::new());
        let mut best = None;
        for allowance in ALLOWANCES {
            let turns = std::mem::take(&mut open);
            for (turn, &ending) in turns.iter().enumerate() {
                let left = turns.len() - turn;
                let is_alone = left == 1 && open.is_empty();
                let budget = allowance
                    .filter(|_| !is_alone)
                    .map(|it| it + it / 10 * (tell.count as u64).saturating_sub(1));
                let share = whole.saturating_sub(began.elapsed()) / left as u32;
                let params = Params { time_limit: Some(share), ..params.clone() };
                let toward = world.toward(ending);
                let mut keep = |plan: Plan, stats| {
                    let real = plan.events.iter().filter(|it| it.branch.is_none());
                    let mut steps = Vec::from_iter(real.map(|it| it.step.clone()));
                    steps.sort();
                    if told.insert(steps) {
                        if best.is_none() {
                            let passed = reasons
                                .range(..ending)
                                .map(|(&it, why)| passed_over(world, it, why));
                            passed.for_each(|line| observer.log(&line));
                        }
                        best.get_or_insert(ending);
                        each(plan, ending, stats);
                    }
                    told.len() < tell.count
                };
                let outcome = self
                    .in_world(toward.clone())
                    .search(&toward, tell, &params, budget, observer, &mut keep);
                match outcome {
                    _ if told.len() == tell.count => return Ok(()),
                    Ok(()) => {}
                    Err(error @ Error::Exhausted(_)) => _ = reasons.insert(ending, error),
                    Err(error @ Error::Limit(_)) => {
                        open.extend((!is_alone).then_some(ending));
                        reasons.insert(ending, error);
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if began.elapsed() >= whole {
            return Err(crate::host::out_of_time(whole));
        }
        // Nothing is proven unless it is for every ending.
        reasons.into_values().min_by_key(|it| !matches!(it, Error::Limit(_))).map_or(Ok(()), Err)
    }
}

fn passed_over(world: &World, ending: usize, why: &Error) -> String {
    let name = &world.endings[ending].name;
    let verdict = match why {
        Error::Exhausted(_) => "cannot be reached",
        _ => "was not reached in a short search",
    };
    format!("the ending `{name}` {verdict}; `--ending {name:?}` looks into it")
}
