//! The validator: the one judge of what counts as a story.

mod frames;
mod run;

use run::Run;

use crate::{Plan, Problem, Problems, Rules, Step, World, ground::Simulator};

/// The longest story that is judged.
pub const MOST_STEPS: usize = 2_000;

/// Judges a list of steps, and gives its structure if it is a story under these rules.
///
/// Under [`Rules::Causal`] nobody needs a reason, and the plan has no frames.
pub fn validate(world: &World, steps: &[Step], rules: Rules) -> Result<Plan, Problems> {
    Simulator::new(world)?.validate(steps, rules)
}

impl Simulator<'_> {
    /// As [`validate`], for one who judges many stories of one world.
    pub fn validate(&mut self, steps: &[Step], rules: Rules) -> Result<Plan, Problems> {
        if steps.len() > MOST_STEPS {
            let message = format!("the story has {} steps; the most is {MOST_STEPS}", steps.len());
            return Err(Problem { message, origin: None }.into());
        }
        let operators: Vec<_> = steps.iter().map(|step| self.operator(step)).collect();
        let run = Run::new(self, &operators)?;
        let mut problems = Vec::from_iter(run.unreached_ending());
        let mut frames = Vec::new();
        if rules == Rules::Intentional {
            frames = run.frames();
            problems.splice(..0, run.orphans(&frames));
        }
        if problems.is_empty() { Ok(run.plan(frames)) } else { Err(Problems(problems)) }
    }
}
