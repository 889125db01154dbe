//! What keeps one way from leading anywhere.

use storyloom_story::{
    Effort, Halt, StepPattern,
    ground::{Formula, OpId},
};

use super::Chain;
use crate::outlook::{Lack, Level, Pattern, Range, Way};

pub enum Hindrance {
    /// A need that fails whatever things are chosen.
    Needs(Lack),
    /// The needs fail only together. With one choice of things, these do.
    Misses(Vec<Lack>),
    /// These steps would do, but each is forbidden or has no motive. Any others lack a need.
    Refused(Vec<OpId>),
    /// The needs fail only together, and no near miss was found.
    Unknown,
}

/// A ground step that might do what is wanted.
pub struct Candidate {
    op: OpId,
    /// Whether the view allows all that it needs for that.
    is_ready: bool,
}

impl Chain<'_> {
    /// The steps of a way that might make a pattern hold.
    pub(super) fn making(&self, way: &Way, pattern: &Pattern) -> Vec<Candidate> {
        let Some((grounded, reach)) = &self.view.exact else { return Vec::new() };
        let allows = |formula: &Formula| formula.evaluate(&|lit| reach.allows(lit));
        let ops = grounded.task.ops().map(|op| (op, &grounded.task[op].operator));
        let own = ops.filter(|(_, operator)| Some(operator.step.action) == way.action);
        let candidates = own.filter_map(|(op, operator)| {
            let fits = |&lit: &_| pattern.has(&self.outlook.simulator.literal(lit));
            let outcomes = operator.rule.outcomes.iter().filter(|it| it.lits.iter().any(fits));
            let fires = outcomes.map(|it| allows(&it.condition)).max()?;
            Some(Candidate { op, is_ready: fires && allows(&operator.rule.condition) })
        });
        candidates.collect()
    }

    /// The steps that match a pattern.
    pub(super) fn matching(&self, pattern: &StepPattern) -> Vec<Candidate> {
        let Some((grounded, reach)) = &self.view.exact else { return Vec::new() };
        let task = &grounded.task;
        let is_ready = |op| task[op].operator.rule.condition.evaluate(&|lit| reach.allows(lit));
        let ops = task.ops().filter(|&op| pattern.matches(&task[op].operator.step));
        ops.map(|op| Candidate { op, is_ready: is_ready(op) }).collect()
    }

    /// Whether the view has one of these steps happen.
    pub(super) fn takes_any(&self, candidates: &[Candidate]) -> bool {
        let Some((grounded, _)) = &self.view.exact else { return false };
        candidates.iter().any(|it| it.is_ready && grounded.admits(it.op, self.view.level))
    }

    /// What hinders a way that is known to lead nowhere with these things.
    pub(super) fn hindrance(
        &self,
        way: &Way,
        scope: &[Range],
        candidates: &[Candidate],
        effort: &mut Effort,
    ) -> Result<Hindrance, Halt> {
        let prospects = &self.view.prospects;
        // Whoever has no reason to kill has none to fetch the knife, but the killing says more.
        if self.refuses_all(candidates) {
            return Ok(Hindrance::Refused(candidates.iter().map(|it| it.op).collect()));
        }
        let lacks = prospects.lacks(way, scope, effort)?;
        if let Some(lack) = lacks.into_iter().min_by_key(|lack| self.length_of(lack)) {
            return Ok(Hindrance::Needs(lack));
        }
        let ready = Vec::from_iter(candidates.iter().filter(|it| it.is_ready).map(|it| it.op));
        if !ready.is_empty() {
            return Ok(Hindrance::Refused(ready));
        }
        let miss = prospects.near_miss(way, scope, &|lack| self.dullness_of(lack), effort)?;
        Ok(miss.map_or(Hindrance::Unknown, Hindrance::Misses))
    }

    /// Whether there are steps, and each is forbidden or could serve no goal whatever else happened.
    fn refuses_all(&self, candidates: &[Candidate]) -> bool {
        let (Some((grounded, _)), level) = (&self.view.exact, self.view.level) else {
            return false;
        };
        let is_refused = |it: &Candidate| {
            grounded.ban(it.op, level).is_some()
                || level == Level::Motivated && grounded.is_pointless(it.op)
        };
        !candidates.is_empty() && candidates.iter().all(is_refused)
    }

    /// Any need that always fails is a whole proof, so the one with least left to say is best.
    fn length_of(&self, lack: &Lack) -> usize {
        match lack {
            Lack::Identity | Lack::Thing(_) => 0,
            Lack::Pattern(it, _) if self.path.last().is_some_and(|last| last.covers(it)) => 0,
            Lack::Pattern(it, _) if self.outlook.ways_to(it).is_empty() => 1,
            Lack::Pattern(it, _) if self.has_seen(it) => 2,
            // One who cannot get the oil has no reason to climb to the lamp, but the oil says more.
            Lack::Pattern(it, _) => {
                let ways = self.outlook.ways_to(it).into_iter();
                let steps = Vec::from_iter(ways.flat_map(|(way, _)| self.making(way, it)));
                if self.refuses_all(&steps) { 3 } else { 4 }
            }
            Lack::Either(_) => 5,
        }
    }

    /// A near miss is an example, so the best is the likeliest slip: a door that stays locked, then
    /// an earlier leg of the same journey, and only then a road that was never there.
    fn dullness_of(&self, lack: &Lack) -> usize {
        let Lack::Pattern(pattern, _) = lack else { return 1 };
        if self.has_seen(pattern) {
            3
        } else if self.outlook.ways_to(pattern).is_empty() {
            2
        } else {
            usize::from(self.path.last().is_some_and(|last| last.relation == pattern.relation))
        }
    }
}
