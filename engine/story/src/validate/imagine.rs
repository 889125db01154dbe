//! The search for branches. It only proposes them: `branch.rs` judges each one.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Run, Thwarted,
    branch::{Explains, is_imaginable, is_pursued, surviving},
};
use crate::{
    Effort, Halt, Rules, ThingId,
    ground::{Cast, Intention, Lit, OpId, Reach, Simulator, State, Task},
};

/// The cache is emptied when it holds this many states.
const MOST_REMEMBERED: usize = 500;

/// Steps that finish an intention from some state, and meet a branch's third condition.
type Sequence = Thwarted;

/// Finds the steps that would finish a character's plan.
pub struct Imagination {
    task: Arc<Task>,
    imaginable: Vec<OpId>,
    outlooks: FxHashMap<State, Outlook>,
}

/// The result of a search for a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Imagined<B> {
    /// This one explains the step.
    Branch(B),
    /// None does, but one fails only for a shortcut, which depends on the way to its fork.
    Shortcut,
    /// None does.
    Nothing,
}

/// One actor's part in one step of a run.
#[derive(Clone, Copy)]
pub(super) struct Act<'a> {
    pub run: &'a Run,
    pub step: usize,
    pub actor: ThingId,
}

impl Imagination {
    /// Imagines the steps of this task.
    pub fn new(task: Arc<Task>) -> Self {
        let imaginable = task.ops().filter(|&op| is_imaginable(&task[op].operator)).collect();
        Self { task, imaginable, outlooks: FxHashMap::default() }
    }

    /// The one in this slot, after filling an empty slot with one for the whole world.
    pub(super) fn of<'a>(
        slot: &'a mut Option<Self>,
        simulator: &mut Simulator,
        effort: &mut Effort,
    ) -> Result<&'a mut Self, Halt> {
        match slot {
            Some(imagination) => Ok(imagination),
            None => {
                let start = simulator.start().clone();
                let task = Task::new(simulator, &start, &Cast::default(), effort)?;
                Ok(slot.insert(Self::new(Arc::new(task))))
            }
        }
    }

    /// Looks for a branch of `length` imagined steps that forks at the end of the act's run.
    pub(super) fn find(
        &mut self,
        simulator: &mut Simulator,
        Act { run, step, actor }: Act,
        length: usize,
        hasty: bool,
        effort: &mut Effort,
    ) -> Result<Imagined<Thwarted>, Halt> {
        let intentions = simulator.minds().intentions();
        effort.spend(intentions.len() / 8)?;
        let pursued = |it: &&Intention| it.actor == actor && is_pursued(run, it, step, run.len());
        let mut verdict = Imagined::Nothing;
        let intentions = Vec::from_iter(intentions.iter().filter(pursued).cloned());
        let mut frames = None;
        for intention in intentions {
            // Whether there is a shortcut depends only on the actions and the surviving intentions.
            let mut needless = FxHashSet::default();
            for sequence in
                self.sequences(simulator, run.last(), &intention, length, effort)?.iter()
            {
                effort.spend(10)?;
                let frames =
                    frames.get_or_insert_with(|| run.frames(simulator.minds(), Rules::Conflict));
                let actions = Vec::from_iter(sequence.run.operators().map(|it| it.step.action));
                let shape = (
                    actions,
                    surviving(frames.iter().chain(&sequence.frames), sequence.run.last()),
                );
                if needless.contains(&shape) {
                    continue;
                }
                effort.spend(15 * (run.len() + length))?;
                let imagined = Vec::from_iter(sequence.run.operators().cloned());
                let Some(mut branch) = Thwarted::new(simulator, run.clone(), &imagined)? else {
                    continue;
                };
                match branch.explain(simulator, step, actor, effort)? {
                    Explains::Yes => return Ok(Imagined::Branch(branch)),
                    Explains::Needlessly if hasty => return Ok(Imagined::Shortcut),
                    Explains::Needlessly => {
                        needless.insert(shape);
                        verdict = Imagined::Shortcut;
                    }
                    Explains::No => {}
                }
            }
        }
        Ok(verdict)
    }

    /// Every sequence of this length that finishes an intention from a state, remembered.
    fn sequences(
        &mut self,
        simulator: &Simulator,
        state: &State,
        intention: &Intention,
        length: usize,
        effort: &mut Effort,
    ) -> Result<Arc<Vec<Sequence>>, Halt> {
        if self.outlooks.len() == MOST_REMEMBERED {
            self.outlooks.clear();
        }
        let outlook = self.outlooks.entry(state.clone()).or_default();
        if let Some(known) = outlook.sequences.get(&(intention.lit, length)) {
            return Ok(Arc::clone(known));
        }
        while outlook.layers.len() < length {
            effort.spend(self.imaginable.len())?;
            let before =
                outlook.layers.last().map_or_else(|| Reach::new(state), |it| it.after.clone());
            outlook.layers.push(Layer::new(&self.task, before, &self.imaginable));
        }
        let mut search = Search { task: &self.task, simulator, intention, found: Vec::new() };
        search.branch(&Run::new(state.clone()), &outlook.layers[..length], effort)?;
        let found = Arc::new(search.found);
        outlook.sequences.insert((intention.lit, length), Arc::clone(&found));
        Ok(found)
    }
}

/// What is known of the future of one state.
#[derive(Default)]
struct Outlook {
    layers: Vec<Layer>,
    /// The sequences of a given length that finish an intention.
    sequences: FxHashMap<(Lit, usize), Arc<Vec<Sequence>>>,
}

/// The steps that might take one place in a sequence, if nothing is undone.
struct Layer {
    before: Reach,
    ops: Vec<OpId>,
    after: Reach,
}

impl Layer {
    fn new(task: &Task, before: Reach, pool: &[OpId]) -> Self {
        let may_happen =
            |op: &OpId| task[*op].operator.rule.condition.evaluate(&|it| before.allows(it));
        let ops = Vec::from_iter(pool.iter().copied().filter(may_happen));
        let mut after = before.clone();
        ops.iter().flat_map(|&op| &task[op].may_assert).for_each(|&lit| after.add(lit));
        Self { before, ops, after }
    }
}

/// A depth-first search for the sequences that finish one intention.
struct Search<'a> {
    task: &'a Task,
    simulator: &'a Simulator<'a>,
    intention: &'a Intention,
    found: Vec<Sequence>,
}

impl Search<'_> {
    /// Tries each way of going on with one step from each layer.
    fn branch(&mut self, run: &Run, layers: &[Layer], effort: &mut Effort) -> Result<(), Halt> {
        let goal = &self.intention.goal;
        if !layers.last().is_some_and(|last| goal.iter().all(|&lit| last.after.allows(lit))) {
            return Ok(());
        }
        effort.spend(10 + layers.iter().map(|layer| layer.ops.len()).sum::<usize>())?;
        let pools = self.useful(layers);
        for &op in &pools[0] {
            let mut run = run.clone();
            if !run.take(self.simulator, &self.task[op].operator)? {
                continue;
            }
            effort.spend(20 + pools.iter().map(Vec::len).sum::<usize>())?;
            let reached = run.last().holds_all(goal);
            if pools.len() == 1 && reached {
                let imagined = Vec::from_iter(run.operators().cloned());
                effort.spend(40 * imagined.len())?;
                effort.hold(self.found.len() * 2_000)?;
                self.found.extend(Thwarted::new(self.simulator, run.first(0), &imagined)?);
            } else if !reached && run.last().holds(self.intention.lit) {
                let mut layers: Vec<Layer> = Vec::new();
                for pool in &pools[1..] {
                    let before =
                        layers.last().map_or_else(|| Reach::new(run.last()), |it| it.after.clone());
                    layers.push(Layer::new(self.task, before, pool));
                }
                self.branch(&run, &layers, effort)?;
            }
        }
        Ok(())
    }

    /// The steps of each layer that could be of use to a later one, with a motive for each actor.
    fn useful(&self, layers: &[Layer]) -> Vec<Vec<OpId>> {
        let (task, minds) = (self.task, self.simulator.minds());
        let mut wanted: FxHashSet<Lit> = self.intention.goal.iter().copied().collect();
        // The intentions that a step from here on might fulfil.
        let mut served: Vec<&Intention> = Vec::new();
        let mut pools = Vec::new();
        for Layer { before, ops, .. } in layers.iter().rev() {
            let fulfils = |op: OpId| task[op].may_assert.iter().flat_map(|&lit| minds.wanting(lit));
            let is_useful = |&op: &OpId| {
                let has_motive = |actor: &ThingId| {
                    let mut intentions = served.iter().copied().chain(fulfils(op));
                    intentions.any(|it| it.actor == *actor && before.allows(it.lit))
                };
                task[op].may_assert.iter().any(|lit| wanted.contains(lit))
                    && task[op].operator.actors.iter().all(has_motive)
            };
            let pool = Vec::from_iter(ops.iter().copied().filter(is_useful));
            for &op in &pool {
                wanted.extend(&task[op].may_need);
                for intention in fulfils(op).filter(|it| before.allows(it.lit)) {
                    let actors = &task[op].operator.actors;
                    let orders = minds.orders(intention, actors, |lit| before.allows(lit));
                    if actors.contains(&intention.actor) || !orders.is_empty() {
                        wanted
                            .extend(orders.iter().chain(&*intention.goal).chain([&intention.lit]));
                        if !served.iter().any(|it| it.lit == intention.lit) {
                            served.push(intention);
                        }
                    }
                }
            }
            pools.insert(0, pool);
        }
        pools
    }
}
