//! Asks a planner how a game under way could go on.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use storyloom_sdk::{Answer, BUDGET_UNIT, Call, Plotted, Progress, Request, RequestKind};
use storyloom_story::{Part, Plan, Rules, Situation, Story, World};

use crate::{
    Error, Generator, Observer, Params, Result,
    host::{Job, SEARCH_LIMIT},
};

/// How long a planner that does not declare `replans` may search, since it may ignore the budget.
pub const STRANGER_LIMIT: Duration = Duration::from_secs(1);

/// What came of a search in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Replanned {
    /// A validated story of [`Situation::world`].
    Found(Plan),
    /// It is proven that there is none.
    Impossible,
    /// A limit ran out first.
    Unknown,
}

/// Hears how much of a budget was spent.
struct Meter(AtomicU64);

impl Observer for Meter {
    fn progress(&self, progress: &Progress) {
        if progress.unit == BUDGET_UNIT {
            self.0.fetch_min(progress.done, Relaxed);
        }
    }
}

impl Generator {
    /// What counts as a story of its world: as the settings say, or else the world.
    pub fn rules(&self, world: &World) -> Rules {
        self.settings.rules_for(world)
    }

    /// Plans from a situation within a `budget` of nodes, and says how many were spent. A planner
    /// that does not count them has spent them all.
    pub fn replan(
        &self,
        situation: &Situation,
        budget: u64,
        params: &Params,
    ) -> Result<(Replanned, u64)> {
        let options = self.options(RequestKind::Plan, params)?;
        let world = self.world().ok_or_else(|| Error::Usage("a game needs a world".to_owned()))?;
        let (rules, replans) = (self.rules(world), self.plugin().declaration().replans);
        let request = Request::Plan {
            rules,
            count: 1,
            history: Vec::new(),
            budget: Some(budget),
            situation: replans.then(|| Box::new(situation.clone())),
        };
        let stranger;
        let (planner, limit) = if replans {
            (self, SEARCH_LIMIT)
        } else {
            stranger = self.in_world(situation.world(world)?);
            (&stranger, STRANGER_LIMIT)
        };
        let (meter, mut found) = (Meter(AtomicU64::new(budget)), None);
        let job = Job::new(&meter, params.time_limit.or(Some(limit)));
        let call = Call { request, options, seed: params.seed };
        let outcome = planner.call(&call, &job, &mut |answer| match answer {
            Answer::Plan(Plotted { steps, branches, .. }) if found.is_none() => {
                found = Some(Story { steps, branches });
                Ok(())
            }
            _ => Err(self.stray_answer()),
        });
        let judged = match found {
            Some(story) => self.judge(&situation.world(world)?, rules, &[], &story).map(Some),
            None => outcome.map(|()| None),
        };
        // A stranger gives the player motives, so its proof says nothing of a free one.
        let is_sound = replans || situation.part != Part::Free || rules == Rules::Causal;
        let replanned = match judged {
            Ok(Some(plan)) => Replanned::Found(plan),
            Err(Error::Exhausted(_)) if is_sound => Replanned::Impossible,
            Ok(None) | Err(Error::Exhausted(_) | Error::Limit(_)) => Replanned::Unknown,
            Err(error) => return Err(error),
        };
        Ok((replanned, meter.0.into_inner()))
    }
}
