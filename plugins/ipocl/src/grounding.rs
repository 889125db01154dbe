//! One grounding of a world, with all that the searches work out from it beforehand.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use storyloom_story::{
    Atom, Effort, Halt, Moment, Rules, Step, ThingId,
    ground::{
        Cast, Formula, Lit, Monitor, Motives, OpId, Operator, Passed, Rule, Simulator, State, Task,
    },
    validate::Imagination,
};

use crate::{
    relaxation::{Cost, Graph, NEVER, Node, RelaxedPlan},
    search::Stage,
};

/// The steps of one cast, under one rule set, from one beginning.
#[derive(Clone)]
pub struct Grounding {
    pub rules: Rules,
    /// Whether it is a whole world that could be grounded, or a troupe of a small one.
    pub is_small: bool,
    /// Every step of the cast that might happen.
    pub causal: Arc<Task>,
    /// Those of them that could have a motive.
    pub task: Arc<Task>,
    pub motives: Arc<Motives>,
    pub graph: Arc<Graph>,
    /// The state to plan from, and the actors who need no motive there.
    pub start: State,
    pub free: Vec<ThingId>,
    /// The parts of the ending, and for each sequence of the author's its moments.
    pub ending: Vec<Node>,
    moments: Vec<Vec<Node>>,
    /// The steps that the author has ruled out, and those that would put the ending out of reach.
    /// They can still be imagined.
    pub forbidden: Vec<OpId>,
    /// The steps that only move something: each undoes a fact that it needs, for another like it.
    pub moves: FixedBitSet,
    /// The steps that can never change anything, such as a journey from a place to itself.
    pub idle: Vec<OpId>,
    /// How many steps a relaxed plan from the start has.
    pub distance: usize,
    /// The work that a search would take if it seldom went astray.
    pub stride: u64,
}

impl Grounding {
    /// Grounds a cast, which is from then on what the stage's validator imagines.
    pub fn new(
        stage: &mut Stage,
        cast: &Cast,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let simulator = &mut stage.validator.simulator;
        let causal = Task::new(simulator, stage.beginning.run.last(), cast, effort)?;
        Ok(Self { is_small: cast.things.is_none(), ..Self::of(stage, causal, rules, effort)? })
    }

    /// The same for a cast whose steps are grounded already.
    pub fn of(
        stage: &mut Stage,
        causal: Task,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let (simulator, causal) = (&stage.validator.simulator, Arc::new(causal));
        let (task, motives) = Motives::usable(&causal, simulator.minds(), rules, effort)?;
        let graph = Graph::new(&task, simulator, &motives, rules);
        let idle = task.ops().filter(|&op| is_idle(&task[op].operator.rule)).collect();
        let moves = task.ops().filter(|&op| is_move(simulator, &task[op].operator.rule));
        let moves = moves.map(OpId::index).collect();
        let (ending, moments) = (vec![graph.ending], graph.moments.clone());
        let grounding = Self {
            is_small: false,
            idle,
            moves,
            rules,
            causal,
            task,
            motives: Arc::new(motives),
            graph: Arc::new(graph),
            start: State::default(),
            free: Vec::new(),
            ending: Vec::new(),
            moments: Vec::new(),
            forbidden: Vec::new(),
            distance: 0,
            stride: 0,
        };
        Ok(grounding.redirected(stage, ending, moments))
    }

    /// The same steps, from the stage's beginning and under its bans, to these targets.
    pub fn redirected(
        &self,
        stage: &mut Stage,
        ending: Vec<Node>,
        moments: Vec<Vec<Node>>,
    ) -> Self {
        let (simulator, task) = (&stage.validator.simulator, &self.task);
        // The relaxation undoes nothing, so it would not see that these are lost for good.
        let fatal =
            Vec::from_iter(simulator.ending().conjuncts().iter().filter_map(|part| match *part {
                Formula::Lit(lit) if self.motives.achievers(lit).is_empty() => Some(!lit),
                _ => None,
            }));
        let is_forbidden = |&op: &OpId| {
            let Operator { step, rule, .. } = &*task[op].operator;
            let mut never = simulator.monitor().never.iter();
            let plain = rule.outcomes.iter().filter(|it| it.condition == Formula::TRUE);
            never.any(|(_, it)| matches!(it, Moment::Event(it) if it.matches(step)))
                || plain.flat_map(|it| &it.lits).any(|lit| fatal.contains(lit))
        };
        let forbidden = task.ops().filter(is_forbidden).collect();
        let start = stage.beginning.run.last().clone();
        let free = simulator.minds().free(&start).collect();
        let grounding = Self { start, free, ending, moments, forbidden, ..self.clone() };
        if stage.validator.rules == Rules::Conflict {
            let imaginable = if self.rules == Rules::Conflict { task } else { &self.causal };
            stage.validator.imagination = Some(Imagination::new(Arc::clone(imaginable)));
        }
        let (distance, stride) =
            grounding.survey(&grounding.targets(simulator.monitor(), &stage.beginning.passed));
        Self { distance, stride, ..grounding }
    }

    /// Measures `distance` and `stride` by a relaxed plan to the targets.
    fn survey(&self, targets: &[Node]) -> (usize, u64) {
        let weights = vec![1; self.task.operators.len()];
        let mut relaxed = RelaxedPlan::new(self, &weights);
        relaxed.clear();
        relaxed.costs.explore(&self.start, &weights);
        for &target in targets {
            if relaxed.costs.of(target) != NEVER {
                relaxed.support(target);
            }
        }
        let distance = relaxed.ops.len();
        if self.rules != Rules::Causal {
            relaxed.explain_all(0);
        }
        let nodes = 30 + 6 * distance;
        (distance, (nodes * (self.graph.size() + relaxed.work / 2 + 200)) as u64)
    }

    /// A weight of 1 for each step, but `NEVER` for these and for those that the author forbids.
    pub fn unit_weights(&self, bans: &[OpId]) -> Vec<Cost> {
        let mut weights = vec![1; self.task.operators.len()];
        self.forbidden.iter().chain(bans).for_each(|op| weights[op.index()] = NEVER);
        weights
    }

    /// The operators of these steps, in their own order.
    pub fn ops_of(&self, steps: &[Step]) -> Vec<OpId> {
        let steps = FxHashSet::from_iter(steps);
        self.task.ops().filter(|&op| steps.contains(&self.task[op].operator.step)).collect()
    }

    /// The ending, and the author's moments that are still to come.
    pub fn targets(&self, monitor: &Monitor, passed: &Passed) -> Vec<Node> {
        let moments = monitor.awaited(passed).map(|(it, moment)| self.moments[it][moment]);
        self.ending.iter().copied().chain(moments).collect()
    }
}

/// Whether all that a rule asserts is so already, or is overruled by its own additions.
fn is_idle(rule: &Rule) -> bool {
    let is_given = |lit| rule.condition.conjuncts().contains(&Formula::Lit(lit));
    let is_overruled = |lit: Lit| {
        let mut plain = rule.outcomes.iter().filter(|it| it.condition == Formula::TRUE);
        plain.any(|it| it.lits.contains(&!lit))
    };
    rule.writes().all(|lit| is_given(lit) || !lit.is_positive() && is_overruled(lit))
}

/// Whether a rule adds something, and only facts of a predicate of which it uses one up.
fn is_move(simulator: &Simulator, rule: &Rule) -> bool {
    let predicate = |lit| match simulator.literal(lit).atom {
        Atom::Fact(fact) => Some(fact.predicate),
        _ => None,
    };
    let is_needed = |lit: Lit| rule.condition.conjuncts().contains(&Formula::Lit(lit));
    let used_up = Vec::from_iter(
        rule.writes().filter(|&it| !it.is_positive() && is_needed(!it)).map(predicate),
    );
    let mut added = rule.writes().filter(|it| it.is_positive()).peekable();
    added.peek().is_some() && added.all(|lit| used_up.contains(&predicate(lit)))
}
