//! Holds claims against the state of the story, which settles what the words leave open.

use storyloom_story::{
    Effort, Halt, Step,
    ground::{Formula, Operator, Simulator, State},
};

use super::claim::{Claim, Target, combinations};
use crate::phrasebook::Cast;

/// The work that one claim may take. A vaguer one is taken to fit many steps.
const ALLOWANCE: u64 = 200_000;
/// How many steps are tried, in looking for the one that comes nearest to happening.
const TRIED: usize = 200;

pub enum Verdict {
    Happens(Operator),
    /// These fit equally. With none, there are too many to list.
    Several(Vec<Step>),
    /// None can happen, for this reason.
    Impossible(String),
}

impl Claim {
    /// Whether a step is one that it may mean.
    pub fn admits(&self, step: &Step) -> bool {
        let mut args = self.slots.iter().zip(&step.args);
        self.target == Target::Event(step.action)
            && args.all(|(slot, arg)| slot.as_ref().is_none_or(|it| it.contains(arg)))
    }

    /// Whether the condition that its words stand under, if any, holds for a step.
    fn suits(&self, step: &Step, simulator: &Simulator, state: &State) -> bool {
        let world = simulator.world();
        let case = self.case.map(|it| &world[step.action].wording.cases[it]);
        case.is_none_or(|it| simulator.holds(&it.condition, &step.args, state))
    }
}

/// What becomes of some rival claims in a state. `None` if none is of an event.
pub fn settle(
    claims: &[Claim],
    cast: &Cast,
    simulator: &mut Simulator,
    state: &State,
    effort: &mut Effort,
) -> Result<Option<Verdict>, Halt> {
    let mut events: Vec<_> = claims
        .iter()
        .filter_map(
            |it| if let Target::Event(action) = it.target { Some((it, action)) } else { None },
        )
        .collect();
    events.sort_by_key(|(claim, _)| std::cmp::Reverse(claim.rank));
    for rivals in events.chunk_by(|a, b| a.0.rank == b.0.rank) {
        let (mut possible, mut unsuited) = (Vec::new(), Vec::new());
        for &(claim, action) in rivals {
            let candidates = claim.candidates(cast);
            if claim
                .slots
                .iter()
                .zip(&candidates)
                .any(|(slot, all)| slot.is_none() && all.is_empty())
            {
                return Ok(Some(Verdict::Several(Vec::new())));
            }
            match effort
                .within(ALLOWANCE, |it| simulator.possible(action, candidates, state, it))?
            {
                Some(mut operators) => {
                    let suited =
                        operators.extract_if(.., |it| claim.suits(&it.step, simulator, state));
                    possible.extend(suited);
                    unsuited.extend(operators);
                }
                None => return Ok(Some(Verdict::Several(Vec::new()))),
            }
        }
        // A writer may use the words of one state in another.
        if possible.is_empty() {
            possible = unsuited;
        }
        possible.sort_by(|a, b| a.step.cmp(&b.step));
        possible.dedup_by(|a, b| a.step == b.step);
        match possible.len() {
            0 => {}
            1 => return Ok(possible.pop().map(Verdict::Happens)),
            _ => {
                return Ok(Some(Verdict::Several(
                    possible.into_iter().map(|it| it.step).collect(),
                )));
            }
        }
    }
    let steps = events.iter().flat_map(|&(claim, action)| {
        combinations(&claim.candidates(cast), TRIED)
            .into_iter()
            .map(move |args| Step { action, args })
    });
    let unmet = |Operator { rule, .. }: &Operator| match &rule.condition {
        never if *never == Formula::FALSE => usize::MAX,
        condition => condition.conjuncts().iter().filter(|it| !it.holds(state)).count(),
    };
    let nearest = steps.take(TRIED).map(|step| simulator.operator(&step)).min_by_key(unmet);
    Ok(nearest.map(|Operator { step, rule, .. }| {
        let lack = simulator.lack(&rule.condition, state);
        Verdict::Impossible(format!("{} cannot happen: {lack}", cast.world.show_step(&step)))
    }))
}
