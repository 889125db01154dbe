//! Every step that might happen in a world, and which of them the author or the rules refuse.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use storyloom_story::{
    Effort, Halt, Moment, Rules, ThingId,
    ground::{Cast, Motives, OpId, Reach, Simulator, State, Task},
};

use super::Level;

pub struct Grounded {
    pub task: Arc<Task>,
    /// What each step could be for, if all the others could be taken.
    pub motives: Motives,
    rules: Rules,
    /// For each step, whether it can have a motive once those that cannot are left out.
    usable: Vec<bool>,
    /// For each step, a constraint that forbids it.
    bans: Vec<Option<usize>>,
}

impl Grounded {
    pub fn new(
        simulator: &mut Simulator,
        start: &State,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let task = Arc::new(Task::new(simulator, start, &Cast::default(), effort)?);
        let motives = Motives::new(&task, simulator.minds(), rules, effort)?;
        let (usable, _) = Motives::usable(&task, simulator.minds(), rules, effort)?;
        let usable = FxHashSet::from_iter(usable.operators.iter().map(|it| &it.operator.step));
        let steps = || task.operators.iter().map(|it| &it.operator.step);
        let bans = steps().map(|step| {
            let mut never = simulator.monitor().never.iter();
            let ban = never.find(|(_, it)| matches!(it, Moment::Event(it) if it.matches(step)));
            ban.map(|(constraint, _)| *constraint)
        });
        let (usable, bans) = (steps().map(|step| usable.contains(step)).collect(), bans.collect());
        Ok(Self { task, motives, rules, usable, bans })
    }

    /// The index of a constraint that forbids a step.
    pub fn ban(&self, op: OpId, level: Level) -> Option<usize> {
        self.bans[op.index()].filter(|_| level >= Level::Allowed)
    }

    pub fn admits(&self, op: OpId, level: Level) -> bool {
        self.ban(op, level).is_none() && (level < Level::Motivated || self.usable[op.index()])
    }

    /// Whether a step serves no goal of an actor's, whatever else happens.
    pub fn is_pointless_for(&self, op: OpId, actor: ThingId) -> bool {
        self.rules != Rules::Causal && self.motives.served(op, actor).next().is_none()
    }

    /// The same for any of its actors.
    pub fn is_pointless(&self, op: OpId) -> bool {
        self.task[op].operator.actors.iter().any(|&actor| self.is_pointless_for(op, actor))
    }

    /// What the steps that are admitted might bring about.
    pub fn reach(&self, level: Level) -> Reach {
        let ops = self.task.ops().filter(|&op| self.admits(op, level));
        let rules = ops.map(|op| &self.task[op].operator.rule).chain(&self.task.triggers);
        let (mut pending, mut reach) = (Vec::from_iter(rules), Reach::new(&self.task.start));
        loop {
            let size = reach.size();
            pending.retain(|rule| !reach.fire(rule));
            if reach.size() == size {
                return reach;
            }
        }
    }
}
