//! The planner's verdicts when it has no story. The engine explains them to an author.

use std::ops::RangeInclusive;

use storyloom_story::{Effort, Halt, Moment, ground::Formula};

use crate::{
    grounding::Grounding,
    relaxation::{Costs, NEVER},
    scout::Scout,
    search::Stage,
};

/// Why there is no next story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoStory {
    /// A part of the ending or of a constraint, shown as an s-expression, can never come about.
    Unreachable(String),
    /// A complete search found none.
    Exhausted,
    /// There is none of these lengths.
    Length(RangeInclusive<usize>),
    /// The searches ended, but none of them was complete.
    Unproven,
    /// Many tries gave no new story.
    Fruitless,
    /// Work was halted.
    Halted(Halt),
}

impl From<Halt> for NoStory {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// A part of the ending, or a moment of the author's, that not even the relaxation reaches.
pub fn unreachable(stage: &Stage, grounding: &Grounding) -> Option<NoStory> {
    let (simulator, passed) = (&stage.validator.simulator, &stage.beginning.passed);
    let mut costs = Costs::new(&grounding.graph);
    costs.explore(&grounding.start, &grounding.unit_weights(&[]));
    let is_reached = |moment: &Moment<Formula>| match moment {
        Moment::State(formula) => {
            formula.evaluate(&|lit| costs.of(grounding.graph.lit(lit)) != NEVER)
        }
        Moment::Event(pattern) => grounding.task.ops().any(|op| {
            pattern.matches(&grounding.task[op].operator.step)
                && costs.of(grounding.graph.op(op)) != NEVER
        }),
    };
    let monitor = simulator.monitor();
    let ending = simulator.ending().conjuncts().iter().map(|part| Moment::State(part.clone()));
    let awaited = monitor.awaited(passed).map(|(it, index)| monitor.sequences[it].1[index].clone());
    let target = ending.chain(awaited).find(|moment| !is_reached(moment))?;
    Some(NoStory::Unreachable(simulator.show_moment(&target)))
}

/// As [`unreachable`], without grounding.
pub fn hopeless(stage: &Stage, effort: &mut Effort) -> Result<Option<NoStory>, Halt> {
    let simulator = &stage.validator.simulator;
    let scout = Scout::new(simulator, &stage.beginning, stage.validator.rules, effort)?;
    let mut parts = simulator.ending().conjuncts().iter();
    let part = parts.find(|part| !part.evaluate(&|lit| scout.allows(simulator.literal(lit))));
    let target = part
        .map_or("all that the ending and the constraints ask".to_owned(), |it| simulator.show(it));
    Ok(scout.is_hopeless().then_some(NoStory::Unreachable(target)))
}
