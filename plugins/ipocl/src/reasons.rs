//! Why there is no story.

use storyloom_story::{
    Halt, Moment,
    ground::{Reach, Rule},
};

use crate::{
    ground::Ground,
    relaxation::{Costs, NEVER},
    search::Stage,
};

/// Why there is no next story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoStory {
    /// This part of the ending or of a constraint can never come about, for want of a motive if
    /// `unmotivated`.
    Unreachable {
        /// The part, as an s-expression.
        target: String,
        /// Whether it could if nobody needed a reason.
        unmotivated: bool,
    },
    /// The ending or a constraint can never come about, in a world too large to say which part.
    Hopeless,
    /// A complete search found none.
    Exhausted,
    /// There is none within this many steps.
    Length(usize),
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
pub fn unreachable(stage: &Stage, ground: &Ground) -> Option<NoStory> {
    let (simulator, passed) = (&stage.validator.simulator, &stage.beginning.passed);
    let mut costs = Costs::new(&ground.graph);
    costs.explore(&ground.task.start, &vec![1; ground.task.operators.len()]);
    let mut causal = Reach::new(&ground.task.start);
    let operators = || ground.task.operators.iter().map(|it| &it.operator);
    let rules = operators().map(|it| &it.rule).chain(&ground.task.triggers);
    rules.flat_map(Rule::writes).for_each(|lit| causal.add(lit));

    let monitor = simulator.monitor();
    let ending = simulator.ending().conjuncts().iter().map(|part| Moment::State(part.clone()));
    let awaited = monitor.awaited(passed).map(|(it, index)| monitor.sequences[it].1[index].clone());
    ending.chain(awaited).find_map(|moment| {
        let reached = |node| costs.of(node) != NEVER;
        let (motivated, possible) = match &moment {
            Moment::State(formula) => {
                let lit = |lit| ground.task.start.holds(lit) || reached(ground.graph.lit(lit));
                (formula.evaluate(&lit), formula.evaluate(&|lit| causal.allows(lit)))
            }
            Moment::Event(pattern) => {
                let mut ops =
                    ground.task.ops().filter(|&op| pattern.matches(&ground.task[op].operator.step));
                (
                    ops.any(|op| reached(ground.graph.op(op))),
                    operators().any(|it| pattern.matches(&it.step)),
                )
            }
        };
        let target = simulator.show_moment(&moment);
        (!motivated).then_some(NoStory::Unreachable { target, unmotivated: possible })
    })
}
