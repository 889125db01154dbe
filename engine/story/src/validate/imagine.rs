//! The search for branches. It only proposes them: `branch.rs` judges each one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Run, Thwarted,
    branch::{Explains, is_imaginable, is_pursued},
};
use crate::{
    Effort, Halt, ThingId,
    ground::{Cast, Intention, Lit, OpId, Operator, Reach, Simulator, State, Task},
};

/// The cache is emptied when it holds this many searches.
const MOST_REMEMBERED: usize = 50_000;

type Sequence = Vec<Rc<Operator>>;

/// Finds the steps that would finish a character's plan.
pub struct Imagination {
    task: Rc<Task>,
    imaginable: Vec<OpId>,
    /// The sequences of a given length that finish an intention from a state.
    known: FxHashMap<(State, Lit, usize), Rc<Vec<Sequence>>>,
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
    pub fn new(task: Rc<Task>) -> Self {
        let imaginable = task.ops().filter(|&op| is_imaginable(&task[op].operator)).collect();
        Self { task, imaginable, known: FxHashMap::default() }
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
                Ok(slot.insert(Self::new(Rc::new(task))))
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
        for intention in Vec::from_iter(intentions.iter().filter(pursued).cloned()) {
            for imagined in
                self.sequences(simulator, run.last(), &intention, length, effort)?.iter()
            {
                effort.spend(20 * (run.len() + length))?;
                let Some(mut branch) = Thwarted::new(simulator, run.clone(), imagined)? else {
                    continue;
                };
                match branch.explain(simulator, step, actor, effort)? {
                    Explains::Yes => return Ok(Imagined::Branch(branch)),
                    Explains::Needlessly if hasty => return Ok(Imagined::Shortcut),
                    Explains::Needlessly => verdict = Imagined::Shortcut,
                    Explains::No => {}
                }
            }
        }
        Ok(verdict)
    }

    fn sequences(
        &mut self,
        simulator: &Simulator,
        state: &State,
        intention: &Intention,
        length: usize,
        effort: &mut Effort,
    ) -> Result<Rc<Vec<Sequence>>, Halt> {
        let key = (state.clone(), intention.lit, length);
        if let Some(known) = self.known.get(&key) {
            return Ok(Rc::clone(known));
        }
        let mut search = Search { task: &self.task, simulator, intention, found: Vec::new() };
        search.extend(&Run::new(state.clone()), &vec![&self.imaginable[..]; length], effort)?;
        let found = Rc::new(search.found);
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
        }
        self.known.insert(key, Rc::clone(&found));
        Ok(found)
    }
}

struct Search<'a> {
    task: &'a Task,
    simulator: &'a Simulator<'a>,
    intention: &'a Intention,
    found: Vec<Sequence>,
}

impl Search<'_> {
    /// Tries each way of going on with one step from each pool.
    fn extend(&mut self, run: &Run, pools: &[&[OpId]], effort: &mut Effort) -> Result<(), Halt> {
        let reached = run.last().holds_all(&self.intention.goal);
        if pools.is_empty() {
            let imagined = Vec::from_iter(run.operators().cloned());
            effort.spend(20 * imagined.len())?;
            if reached && Thwarted::new(self.simulator, run.first(0), &imagined)?.is_some() {
                self.found.push(imagined);
            }
            return effort.hold(self.found.len() * 100);
        }
        if reached || !run.last().holds(self.intention.lit) {
            return Ok(());
        }
        effort.spend(10 + pools.iter().map(|pool| pool.len()).sum::<usize>())?;
        let pools = self.narrow(run.last(), pools);
        let rest: Vec<_> = pools[1..].iter().map(Vec::as_slice).collect();
        for &op in &pools[0] {
            let mut longer = run.clone();
            if longer.take(self.simulator, &self.task[op].operator)? {
                self.extend(&longer, &rest, effort)?;
            }
        }
        Ok(())
    }

    /// Keeps the steps that might happen in their turn, and then be of use to a later one.
    fn narrow(&self, state: &State, pools: &[&[OpId]]) -> Vec<Vec<OpId>> {
        let (task, minds) = (self.task, self.simulator.minds());
        let mut reach = Reach::new(state);
        let mut narrowed = Vec::new();
        for pool in pools {
            let may_happen =
                |op: &OpId| task[*op].operator.rule.condition.evaluate(&|l| reach.allows(l));
            let pool: Vec<_> = pool.iter().copied().filter(may_happen).collect();
            let before = reach.clone();
            pool.iter().flat_map(|&op| &task[op].may_assert).for_each(|&lit| reach.add(lit));
            narrowed.push((pool, before));
        }
        let mut wanted: FxHashSet<Lit> = self.intention.goal.iter().copied().collect();
        if !wanted.iter().all(|&lit| reach.allows(lit)) {
            return vec![Vec::new()];
        }
        // The intentions that a step from here on might fulfil.
        let mut served: Vec<&Intention> = Vec::new();
        for (pool, before) in narrowed.iter_mut().rev() {
            let fulfils = |op: OpId| task[op].may_assert.iter().flat_map(|&lit| minds.wanting(lit));
            pool.retain(|&op| {
                let has_motive = |actor: &ThingId| {
                    let mut intentions = fulfils(op).chain(served.iter().copied());
                    intentions.any(|it| it.actor == *actor && before.allows(it.lit))
                };
                task[op].may_assert.iter().any(|lit| wanted.contains(lit))
                    && task[op].operator.actors.iter().all(has_motive)
            });
            for &op in pool.iter() {
                wanted.extend(&task[op].may_need);
                for intention in fulfils(op).filter(|it| before.allows(it.lit)) {
                    let actors = &task[op].operator.actors;
                    let orders = minds.orders(intention, actors, |lit| before.allows(lit));
                    if actors.contains(&intention.actor) || !orders.is_empty() {
                        wanted
                            .extend(orders.iter().chain(&*intention.goal).chain([&intention.lit]));
                        if !served.contains(&intention) {
                            served.push(intention);
                        }
                    }
                }
            }
        }
        narrowed.into_iter().map(|(pool, _)| pool).collect()
    }
}
