//! The `intentional` rules: each actor of each step has a frame that holds that step.
//!
//! A frame of actor *a* for goal *g* has
//! - a motivating step (or the start) that makes `intends(a, g)`, which stands until the final step;
//! - a later, final step by *a*, before which *g* is false and after which it is true, and which
//!   also needs *g*'s other literals (see [`Minds::fulfilled`]);
//! - as members, the final step and each step by *a* after the motivating one that supplies a
//!   member, or that motivates another frame whose final step supplies one.

use std::collections::BTreeSet;

use super::Run;
use crate::{
    Rules, ThingId,
    ground::{Fulfilment, Lit, Minds},
};

/// A frame of commitment within a run.
#[derive(Clone, Debug)]
pub(super) struct RunFrame {
    pub fulfilment: Fulfilment,
    /// The final step.
    pub last: usize,
    /// The motivating steps, latest first.
    pub motives: Vec<Option<usize>>,
    pub members: BTreeSet<usize>,
}

impl RunFrame {
    pub fn holds(&self, step: usize, actor: ThingId) -> bool {
        self.fulfilment.intention.actor == actor && self.members.contains(&step)
    }
}

impl Run {
    /// Every frame, in the order of the final steps.
    pub(super) fn frames(&self, minds: &Minds, rules: Rules) -> Vec<RunFrame> {
        let mut frames = Vec::new();
        for last in 0..self.len() {
            let (before, after) = (self.before(last), self.before(last + 1));
            for fulfilment in minds.fulfilled(rules, &self.operator(last).actors, before, after) {
                let motives: Vec<_> = self.suppliers(fulfilment.intention.lit, last).collect();
                let earliest = motives.last().copied().flatten();
                let eligible = |&step: &usize| {
                    Some(step) > earliest
                        && self.operator(step).actors.contains(&fulfilment.intention.actor)
                };
                let mut members = BTreeSet::new();
                let mut pending = vec![last];
                pending.extend(self.behind(&fulfilment.needs, last, &frames).filter(eligible));
                while let Some(member) = pending.pop() {
                    if members.insert(member) {
                        let needs = &self.scene(member).needs;
                        pending.extend(self.behind(needs, member, &frames).filter(eligible));
                    }
                }
                frames.push(RunFrame { fulfilment, last, motives, members });
            }
        }
        frames
    }

    /// The steps that supply these needs, or motivate a frame whose final step does.
    fn behind(
        &self,
        needs: &[Lit],
        step: usize,
        frames: &[RunFrame],
    ) -> impl Iterator<Item = usize> {
        self.supplying(needs, step).flat_map(move |supplier| {
            let from = &frames[frames.partition_point(|frame| frame.last < supplier)..];
            let ended = from.iter().take_while(move |frame| frame.last == supplier);
            ended.flat_map(|frame| frame.motives.iter().flatten().copied()).chain([supplier])
        })
    }

    /// Each step from `first` on, with each of its actors for whom no frame holds it.
    pub(super) fn orphans(&self, frames: &[RunFrame], first: usize) -> Vec<(usize, ThingId)> {
        let acts = (first..self.len())
            .flat_map(|step| self.operator(step).actors.iter().map(move |&actor| (step, actor)));
        acts.filter(|&(step, actor)| !frames.iter().any(|it| it.holds(step, actor))).collect()
    }
}
