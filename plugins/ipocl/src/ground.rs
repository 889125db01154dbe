//! One grounding of a world, with all that the searches work out from it beforehand.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use storyloom_story::{
    Effort, Halt, Moment, Rules, Step,
    ground::{Cast, Formula, Lit, Monitor, OpId, Passed, Rule, Task},
    validate::Imagination,
};

use crate::{
    motives::Motives,
    relaxation::{Graph, Node},
    search::Stage,
};

pub struct Ground {
    pub rules: Rules,
    pub task: Rc<Task>,
    pub motives: Motives,
    pub graph: Graph,
    /// The steps that the author has ruled out. They can still be imagined.
    pub forbidden: Vec<OpId>,
    /// The steps that can never change anything, such as a journey from a place to itself.
    pub idle: Vec<OpId>,
}

impl Ground {
    /// Grounds a cast, which is from then on what the stage's validator imagines.
    pub fn new(
        stage: &mut Stage,
        cast: &Cast,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let simulator = &mut stage.validator.simulator;
        let task = Rc::new(Task::new(simulator, stage.beginning.run.last(), cast, effort)?);
        let motives = Motives::new(&task, simulator.minds(), rules, effort)?;
        let graph = Graph::new(&task, simulator, &motives, rules);
        let is_forbidden = |&op: &OpId| {
            let mut never = simulator.monitor().never.iter();
            never.any(
                |(_, it)| matches!(it, Moment::Event(it) if it.matches(&task[op].operator.step)),
            )
        };
        let forbidden = task.ops().filter(is_forbidden).collect();
        let idle = task.ops().filter(|&op| is_idle(&task[op].operator.rule)).collect();
        stage.validator.imagination = Some(Imagination::new(Rc::clone(&task)));
        Ok(Self { idle, rules, task, motives, graph, forbidden })
    }

    /// The operators of these steps, in their own order.
    pub fn ops_of(&self, steps: &[Step]) -> Vec<OpId> {
        let steps = FxHashSet::from_iter(steps);
        let usable = self.motives.usable.iter().copied();
        usable.filter(|&op| steps.contains(&self.task[op].operator.step)).collect()
    }

    /// The ending, and the author's moments that are still to come.
    pub fn targets(&self, monitor: &Monitor, passed: &Passed) -> Vec<Node> {
        let moments = monitor.awaited(passed).map(|(it, moment)| self.graph.moments[it][moment]);
        [self.graph.ending].into_iter().chain(moments).collect()
    }
}

fn is_idle(rule: &Rule) -> bool {
    let is_given = |lit| rule.condition.conjuncts().contains(&Formula::Lit(lit));
    let is_overruled = |lit: Lit| {
        let mut plain = rule.outcomes.iter().filter(|it| it.condition == Formula::TRUE);
        plain.any(|it| it.lits.contains(&!lit))
    };
    rule.writes().all(|lit| is_given(lit) || !lit.is_positive() && is_overruled(lit))
}
