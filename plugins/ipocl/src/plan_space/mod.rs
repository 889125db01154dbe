//! Plan-space search: Riedl and Young's IPOCL, and with no frames its control, POCL.
//!
//! A best-first search over partial plans. They are ordered by g + 1.2h and then by their number of
//! flaws: a greedier order clings to wrong choices of goal. Each turn takes one flaw of the best
//! plan and queues every repair of it; a plan with no flaws is a story in any order that it allows.

mod estimate;
mod plan;
mod repair;
mod schema;

use std::{
    cell::{Cell, OnceCell},
    cmp::Reverse,
    collections::BinaryHeap,
};

use plan::{Flaw, PartialPlan};
use rand::Rng;
use repair::Repairer;
use storyloom_story::{Effort, Halt};

use crate::{
    relaxation::{Cost, NEVER, RelaxedPlan, Steps},
    search::{Attempt, Doubts, Finish},
};

/// The most steps that a partial plan holds besides its start and its end.
pub const CAPACITY: u32 = Steps::BITS - 2;
/// About what a queued plan holds.
const PLAN_BYTES: usize = 4_000;

pub fn search(attempt: &mut Attempt, effort: &mut Effort) -> Result<Finish, Halt> {
    let (grounding, weights) = (attempt.grounding, attempt.weights);
    let mut relaxed = RelaxedPlan::new(grounding, weights);
    relaxed.costs.explore(&grounding.task.start, weights);
    effort.spend(grounding.graph.size())?;
    let monitor = attempt.validator.simulator.monitor().clone();
    let passed = &attempt.beginning.passed;
    let mut doubts = Doubts::default();
    if grounding.targets(&monitor, passed).iter().any(|&it| relaxed.costs.of(it) == NEVER) {
        return Ok(Finish::Exhausted(doubts));
    }
    let repairer = Repairer {
        grounding,
        monitor: &monitor,
        passed,
        available: grounding
            .task
            .ops()
            .map(|op| relaxed.costs.of(grounding.graph.op(op)) != NEVER)
            .collect(),
        schemas: vec![OnceCell::new(); weights.len()],
        most: *attempt.lengths.end(),
        cramped: Cell::new(false),
        overflowed: Cell::new(false),
    };
    let mut plans: Vec<Option<PartialPlan>> = Vec::new();
    let mut queue = BinaryHeap::new();
    let mut children = Vec::from_iter(repairer.root(attempt.validator.simulator.ending()));
    loop {
        // A flaw with one repair leaves nothing to choose, so its child is taken at once.
        let mut plan = match <[_; 1]>::try_from(children) {
            Ok([only]) => only,
            Err(children) => {
                for child in children {
                    let estimate = repairer.estimate(&child, &mut relaxed);
                    effort.spend(50 + 10 * child.flaws.len() + relaxed.work)?;
                    let Some(estimate) = estimate else { continue };
                    let cost: Cost = child.events().map(|(_, it)| weights[it.op.index()]).sum();
                    let rank =
                        (5 * cost + 6 * estimate, child.flaws.len(), attempt.random.next_u32());
                    queue.push(Reverse((rank, plans.len())));
                    plans.push(Some(child));
                }
                effort.hold(queue.len() * PLAN_BYTES + plans.len() * size_of::<PartialPlan>())?;
                effort.expand()?;
                *attempt.nodes += 1;
                let Some(best) = queue.pop().and_then(|Reverse((_, index))| plans[index].take())
                else {
                    return Ok(Finish::Exhausted(Doubts {
                        length: repairer.cramped.get(),
                        inexact: doubts.inexact || repairer.overflowed.get(),
                    }));
                };
                best
            }
        };
        effort.spend(50)?;
        let flaw = match repairer.choose(&plan, &relaxed) {
            Some(index) => Some(plan.flaws.remove(index)),
            None if plan.events().count() < *attempt.lengths.start() => Some(Flaw::Short),
            None => repairer.intentional_threat(&plan),
        };
        // The rules do not ask that opposed frames be kept apart, so doing so can lose a story.
        doubts.inexact |= matches!(flaw, None | Some(Flaw::IntentionalThreat(_)));
        children = match flaw {
            Some(flaw) => repairer.repairs(&plan, &flaw),
            None => match attempt.conclude(&plan.linearise(), Vec::new(), effort)? {
                Some(story) => return Ok(Finish::Found(story)),
                None => Vec::new(),
            },
        };
    }
}
