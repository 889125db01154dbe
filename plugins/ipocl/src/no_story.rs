//! Why there is no story.

use std::ops::RangeInclusive;

use storyloom_story::{
    Effort, Halt, Moment,
    ground::{Formula, Reach, Rule},
};

use crate::{
    grounding::Grounding,
    relaxation::{Costs, NEVER},
    scout::Scout,
    search::Stage,
};

/// What keeps something from ever coming about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No steps lead to it.
    Means,
    /// Nobody can have a motive for those that do.
    Motive,
    /// One of those two, in a world too large to say which.
    MeansOrMotive,
    /// The author has ruled out those that do.
    Constraint,
}

/// Why there is no next story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoStory {
    /// A part of the ending or of a constraint, shown as an s-expression, can never come about.
    Unreachable(String, Obstacle),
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
    let (mut motivated, mut allowed) = (Costs::new(&grounding.graph), Costs::new(&grounding.graph));
    motivated.explore(&grounding.task.start, &vec![1; grounding.task.operators.len()]);
    allowed.explore(&grounding.task.start, &grounding.unit_weights(&[]));
    let mut causal = Reach::new(&grounding.task.start);
    let operators = || grounding.causal.operators.iter().map(|it| &it.operator);
    let rules = operators().map(|it| &it.rule).chain(&grounding.task.triggers);
    rules.flat_map(Rule::writes).for_each(|lit| causal.add(lit));

    let is_possible = |moment: &Moment<Formula>| match moment {
        Moment::State(formula) => formula.evaluate(&|lit| causal.allows(lit)),
        Moment::Event(pattern) => operators().any(|it| pattern.matches(&it.step)),
    };
    let is_reached = |costs: &Costs, moment: &Moment<Formula>| match moment {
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
    let target = ending.chain(awaited).find(|moment| !is_reached(&allowed, moment))?;
    let obstacle = match (is_possible(&target), is_reached(&motivated, &target)) {
        (false, _) => Obstacle::Means,
        (true, false) => Obstacle::Motive,
        (true, true) => Obstacle::Constraint,
    };
    Some(NoStory::Unreachable(simulator.show_moment(&target), obstacle))
}

/// As [`unreachable`], without grounding.
pub fn hopeless(stage: &Stage, effort: &mut Effort) -> Result<Option<NoStory>, Halt> {
    let simulator = &stage.validator.simulator;
    let scout = Scout::new(simulator, &stage.beginning, stage.validator.rules, effort)?;
    let mut parts = simulator.ending().conjuncts().iter();
    let part = parts.find(|part| !part.evaluate(&|lit| scout.allows(simulator.literal(lit))));
    let target = part
        .map_or("all that the ending and the constraints ask".to_owned(), |it| simulator.show(it));
    Ok(scout.is_hopeless().then_some(NoStory::Unreachable(target, Obstacle::MeansOrMotive)))
}
