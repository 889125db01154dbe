//! Works out what each step could be for.
//!
//! Working backward from each goal that a character can come to hold gives the steps that could be
//! members of a frame for it. A step is usable only if each of its actors can hold such a goal.
//! Dropping steps drops goals, so this alternates with reachability until nothing changes.

use std::{collections::VecDeque, sync::Arc};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Aim, AimId, Asset, Motives};
use crate::{
    Effort, Halt, Rules,
    ground::{Formula, Lit, Minds, OpId, Reach, Task},
};

impl Motives {
    /// The task with only the steps that could have a motive, and what they could be for.
    pub fn usable(
        task: &Arc<Task>,
        minds: &Minds,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<(Arc<Task>, Self), Halt> {
        let mut task = Arc::clone(task);
        loop {
            let motives = Self::new(&task, minds, rules, effort)?;
            let (usable, _) = motives.reachable(&task, rules != Rules::Causal, effort)?;
            if usable.len() == task.operators.len() {
                return Ok((task, motives));
            }
            task = Arc::new(task.only(&usable));
        }
    }

    /// What each step could be for, if all the others could be taken.
    pub fn new(
        task: &Task,
        minds: &Minds,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let mut motives = Self { free: minds.free(&task.start).collect(), ..Self::default() };
        motives.index(task);
        if rules != Rules::Causal {
            let (_, reach) = motives.reachable(task, false, effort)?;
            motives.find_aims(task, minds, rules, &reach, effort)?;
            motives.propagate(task, effort)?;
        }
        Ok(motives)
    }

    /// The literals that the task's steps might bring about under the rules.
    pub fn reach(&self, task: &Task, rules: Rules, effort: &mut Effort) -> Result<Reach, Halt> {
        Ok(self.reachable(task, rules != Rules::Causal, effort)?.1)
    }

    /// The steps that might happen, if need be with a motive for each actor.
    fn reachable(
        &self,
        task: &Task,
        motivated: bool,
        effort: &mut Effort,
    ) -> Result<(Vec<OpId>, Reach), Halt> {
        let mut reach = Reach::new(&task.start);
        let mut pending = Vec::from_iter(task.ops());
        let mut fired = FixedBitSet::with_capacity(task.operators.len());
        loop {
            let size = reach.size();
            effort.spend(pending.len() + task.triggers.len() + self.aims.len())?;
            task.triggers.iter().for_each(|rule| _ = reach.fire(rule));
            let mut held = self.by_actor.clone();
            for (index, Aim { intention, .. }) in self.aims.iter().enumerate() {
                if let Some(aims) = held.get_mut(&intention.actor) {
                    aims.set(index, reach.allows(intention.lit));
                }
            }
            pending.retain(|&op| {
                let operator = &task[op].operator;
                let has_motive = |actor| {
                    held.get(actor).is_some_and(|it| !it.is_disjoint(&self.serves[op.index()]))
                        || self.free.contains(actor)
                };
                if !operator.rule.condition.evaluate(&|lit| reach.allows(lit))
                    || motivated && !operator.actors.iter().all(has_motive)
                {
                    return true;
                }
                fired.insert(op.index());
                !reach.fire(&operator.rule)
            });
            if reach.size() == size {
                return Ok((fired.ones().map(|op| OpId(op as u32)).collect(), reach));
            }
        }
    }

    /// Lists the achievers and the consumers of each literal.
    fn index(&mut self, task: &Task) {
        self.achievers = vec![Vec::new(); task.lit_count];
        self.serves = vec![FixedBitSet::new(); task.operators.len()];
        self.finishes = vec![Vec::new(); task.operators.len()];
        for op in task.ops() {
            for &actor in &task[op].operator.actors {
                task[op]
                    .may_need
                    .iter()
                    .for_each(|&lit| self.consumers.entry((actor, lit)).or_default().push(op));
            }
            task[op].may_assert.iter().for_each(|lit| self.achievers[lit.index()].push(op));
        }
    }

    /// Lists the intentions that can be held and have a final step.
    fn find_aims(
        &mut self,
        task: &Task,
        minds: &Minds,
        rules: Rules,
        reach: &Reach,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let allows = |lit| reach.allows(lit);
        for intention in minds.intentions() {
            let goal = &intention.goal;
            if !allows(intention.lit) || !goal.iter().all(|&lit| allows(lit)) {
                continue;
            }
            let aim = AimId(self.aims.len() as u32);
            let mut finals = Vec::new();
            for &lit in goal.iter().filter(|&&lit| allows(!lit)) {
                effort.spend(self.achievers[lit.index()].len())?;
                for &op in &self.achievers[lit.index()] {
                    let operator = &task[op].operator;
                    let own = operator.actors.contains(&intention.actor);
                    let mut needs = match rules {
                        Rules::Conflict => minds.orders(intention, &operator.actors, allows),
                        Rules::Causal | Rules::Intentional => Vec::new(),
                    };
                    if !own && needs.is_empty()
                        || operator.rule.condition.conjuncts().contains(&Formula::Lit(lit))
                    {
                        continue;
                    }
                    needs.extend(goal.iter().filter(|&&other| other != lit));
                    needs.extend(task[op].may_need.iter().filter(|_| !own));
                    needs
                        .iter()
                        .for_each(|&it| self.closers.entry(it).or_default().push((aim, op)));
                    if self.finishes[op.index()].last() != Some(&aim) {
                        self.finishes[op.index()].push(aim);
                        finals.push(op);
                    }
                }
            }
            if !finals.is_empty() {
                finals.sort_unstable();
                self.by_intention.insert(intention.lit, aim);
                self.by_actor.entry(intention.actor).or_default().grow_and_insert(aim.index());
                self.aims.push(Aim { intention: intention.clone(), finals });
            }
        }
        effort.hold(task.operators.len() * self.aims.len() / 8)
    }

    /// Carries sets of aims backward from their final steps.
    fn propagate(&mut self, task: &Task, effort: &mut Effort) -> Result<(), Halt> {
        let mut agenda = Agenda::default();
        let mut yields = FxHashMap::<Lit, Vec<AimId>>::default();
        let only = |aim: AimId| FixedBitSet::from_iter([aim.index()]);
        for index in 0..self.aims.len() {
            let aim = AimId(index as u32);
            for op in self.aims[index].finals.clone() {
                effort.spend(self.offer(task, op, &only(aim), &mut agenda))?;
                for &lit in &task[op].may_assert {
                    let aims = yields.entry(lit).or_default();
                    aims.extend((aims.last() != Some(&aim)).then_some(aim));
                }
            }
        }
        let mut closers = Vec::from_iter(&self.closers);
        closers.sort_unstable_by_key(|&(&lit, _)| lit);
        for (&lit, closers) in closers {
            let aims = closers.iter().map(|(aim, _)| aim.index()).collect();
            agenda.add(&mut self.useful, Asset::Fact(lit), &aims);
        }
        while let Some((asset, aims)) = agenda.pop() {
            let lit = self.lit(asset);
            for index in 0..self.achievers[lit.index()].len() {
                let op = self.achievers[lit.index()][index];
                effort.spend(self.offer(task, op, &aims, &mut agenda))?;
            }
            if let (Asset::Fact(_), Some(inspired)) = (asset, yields.get(&lit)) {
                for &aim in inspired {
                    agenda.add(&mut self.useful, Asset::Motive(aim), &aims);
                }
            }
        }
        Ok(())
    }

    /// Lets a step serve those of these aims that are its actors', and returns the work done.
    fn offer(&mut self, task: &Task, op: OpId, aims: &FixedBitSet, agenda: &mut Agenda) -> usize {
        let mut work = 1;
        for own in task[op].operator.actors.iter().filter_map(|actor| self.by_actor.get(actor)) {
            if own.is_disjoint(aims) {
                continue;
            }
            let mut new = own.clone();
            new.intersect_with(aims);
            new.difference_with(&self.serves[op.index()]);
            if !new.is_clear() {
                self.serves[op.index()].union_with(&new);
                for &lit in &task[op].may_need {
                    agenda.add(&mut self.useful, Asset::Fact(lit), &new);
                }
                work += task[op].may_need.len();
            }
        }
        work
    }
}

/// The assets that have become useful to more aims, with those aims.
#[derive(Default)]
struct Agenda {
    order: VecDeque<Asset>,
    news: FxHashMap<Asset, FixedBitSet>,
}

impl Agenda {
    fn add(
        &mut self,
        useful: &mut FxHashMap<Asset, FixedBitSet>,
        asset: Asset,
        aims: &FixedBitSet,
    ) {
        let known = useful.entry(asset).or_default();
        if !aims.is_subset(known) {
            known.union_with(aims);
            let news = self.news.entry(asset).or_insert_with(|| {
                self.order.push_back(asset);
                FixedBitSet::new()
            });
            news.union_with(aims);
        }
    }

    fn pop(&mut self) -> Option<(Asset, FixedBitSet)> {
        self.news.remove_entry(&self.order.pop_front()?)
    }
}
