//! Closes frames in a relaxed plan: the cheapest chain of an actor's steps, each supplying the
//! next, from what a step has left behind to one of the actor's goals.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;
use storyloom_story::{
    ThingId,
    ground::{AimId, Asset, Lit, OpId},
};

use super::{Cost, NEVER, RelaxedPlan, relaxed_plan::Explained};

/// What a step is charged if it leads to no goal. It is no dead end: another step might do instead.
const UNEXPLAINED: Cost = 100;

/// The goals that a chain may end in.
#[derive(Clone, Copy)]
pub enum Goals<'a> {
    /// One of these, whose motives are seen to.
    Held(&'a [AimId]),
    /// Any, at the price of its motive.
    Any,
}

impl Goals<'_> {
    fn admit(self, aim: AimId) -> bool {
        match self {
            Self::Held(aims) => aims.contains(&aim),
            Self::Any => true,
        }
    }
}

/// A step in a chain, with the asset that it uses.
#[derive(Clone, Copy)]
struct Hop {
    op: OpId,
    from: Option<Asset>,
}

/// The state of one search for a chain.
#[derive(Default)]
pub(super) struct Chains {
    reached: FxHashMap<Asset, (Cost, Option<Hop>)>,
    queue: BinaryHeap<Reverse<(Cost, Asset)>>,
    best: Option<(Cost, Hop, AimId)>,
}

impl Chains {
    fn bound(&self) -> Cost {
        self.best.map_or(NEVER, |(cost, ..)| cost)
    }

    fn reach(&mut self, asset: Asset, cost: Cost, hop: Option<Hop>) {
        if cost < self.bound() && self.reached.get(&asset).is_none_or(|&(known, _)| cost < known) {
            self.reached.insert(asset, (cost, hop));
            self.queue.push(Reverse((cost, asset)));
        }
    }

    fn end(&mut self, cost: Cost, hop: Hop, aim: AimId) {
        if cost < self.bound() {
            self.best = Some((cost, hop, aim));
        }
    }
}

impl RelaxedPlan<'_> {
    /// Notes that a step leads to an aim, so that a chain may end on reaching that step.
    pub fn note_explained(&mut self, op: OpId, aim: AimId) {
        let actor = self.grounding.motives.aim(aim).intention.actor;
        self.explained.push(Explained { op, actor, aim });
    }

    /// The aim of an explained step that a chain could go on to, and that passes a test.
    fn known(&self, actor: ThingId, goals: Goals, test: impl Fn(OpId) -> bool) -> Option<AimId> {
        let mut own = self.explained.iter().filter(|it| it.actor == actor);
        let follows = |op| self.contains(self.grounding.graph.op(op));
        own.find(|it| goals.admit(it.aim) && test(it.op) && follows(it.op)).map(|it| it.aim)
    }

    /// Closes the frames that the plan's own steps open. The last `forgiven` steps that each takes
    /// are not charged, since a thwarted plan leaves them undone.
    pub fn explain_all(&mut self, forgiven: usize) {
        let mut next = 0;
        while let Some(&op) = self.ops.get(next) {
            for &actor in &self.grounding.task[op].operator.actors {
                if !self.grounding.free.contains(&actor)
                    && !self.explain(op, actor, Goals::Any, forgiven)
                {
                    self.cost += UNEXPLAINED;
                }
            }
            next += 1;
        }
    }

    /// Adds a chain that starts with this step, and says whether there is one.
    pub fn explain(&mut self, op: OpId, actor: ThingId, goals: Goals, forgiven: usize) -> bool {
        let task = &self.grounding.task;
        let supplies = |other: OpId| {
            task[op].may_assert.iter().any(|it| task[other].may_need.binary_search(it).is_ok())
        };
        self.work += self.explained.len();
        if let Some(aim) = self.known(actor, goals, |other| other == op || supplies(other)) {
            self.note_explained(op, aim);
            return true;
        }
        self.begin();
        self.visit(Hop { op, from: None }, 0, actor, goals);
        self.finish(actor, goals, forgiven)
    }

    /// Adds a chain that starts from any of these assets, and says whether there is one.
    pub fn close(
        &mut self,
        assets: &[Asset],
        actor: ThingId,
        goals: Goals,
        forgiven: usize,
    ) -> bool {
        self.begin();
        assets.iter().for_each(|&asset| self.chains.reach(asset, 0, None));
        self.finish(actor, goals, forgiven)
    }

    /// Adds a step of a chain.
    fn take(&mut self, op: OpId, aim: AimId) {
        self.support(self.grounding.graph.op(op));
        self.note_explained(op, aim);
    }

    fn begin(&mut self) {
        self.chains.reached.clear();
        self.chains.queue.clear();
        self.chains.best = None;
    }

    /// Goes on through one of the actor's own steps.
    fn visit(&mut self, hop: Hop, cost: Cost, actor: ThingId, goals: Goals) {
        let (task, motives) = (&self.grounding.task, &self.grounding.motives);
        if cost >= self.chains.bound() {
            return;
        }
        self.work += 4;
        if let Some(aim) = self.known(actor, goals, |op| op == hop.op) {
            return self.chains.end(cost, hop, aim);
        }
        for &aim in motives.finishes(hop.op) {
            self.try_end(hop, cost, aim, actor, goals);
        }
        for asset in motives.assets(&task[hop.op].may_assert) {
            self.chains.reach(asset, cost, Some(hop));
        }
    }

    fn try_end(&mut self, hop: Hop, cost: Cost, aim: AimId, actor: ThingId, goals: Goals) {
        if self.grounding.motives.aim(aim).intention.actor == actor && goals.admit(aim) {
            let prices =
                self.closing(hop.op, aim, goals).map(|it| self.price(self.grounding.graph.lit(it)));
            let cost = prices.fold(cost, Cost::saturating_add);
            self.chains.end(cost, hop, aim);
        }
    }

    /// What a step needs in order to be final for an aim, beyond its precondition.
    fn closing(&self, op: OpId, aim: AimId, goals: Goals) -> impl Iterator<Item = Lit> {
        let intention = &self.grounding.motives.aim(aim).intention;
        let falsity = intention.goal.iter().map(|&lit| !lit);
        let falsity = falsity.min_by_key(|&lit| self.price(self.grounding.graph.lit(lit)));
        let rule = &self.grounding.task[op].operator.rule;
        let plain = rule.outcomes.first().filter(|it| it.condition.conjuncts().is_empty());
        let rest =
            intention.goal.iter().filter(move |lit| plain.is_none_or(|it| !it.lits.contains(lit)));
        rest.copied().chain(falsity).chain(matches!(goals, Goals::Any).then_some(intention.lit))
    }

    /// Runs the search, and adds the chain that it finds to the plan.
    fn finish(&mut self, actor: ThingId, goals: Goals, forgiven: usize) -> bool {
        let (task, motives, graph) =
            (&self.grounding.task, &self.grounding.motives, &self.grounding.graph);
        while let Some(Reverse((cost, asset))) = self.chains.queue.pop() {
            if cost >= self.chains.bound() {
                break;
            }
            if self.chains.reached[&asset].0 < cost {
                continue;
            }
            let through = |plan: &Self, op| {
                (Hop { op, from: Some(asset) }, cost.saturating_add(plan.price_step(op)))
            };
            match asset {
                Asset::Fact(lit) => {
                    let consumers = motives.consumers(actor, lit);
                    self.work += consumers.len() + motives.closers(lit).len();
                    for &op in consumers {
                        if match goals {
                            Goals::Held(aims) => aims.iter().any(|&aim| motives.serves(op, aim)),
                            Goals::Any => true,
                        } {
                            let (hop, cost) = through(self, op);
                            self.visit(hop, cost, actor, goals);
                        }
                    }
                    for &(aim, op) in motives.closers(lit) {
                        if motives.aim(aim).intention.actor == actor {
                            let (hop, cost) = through(self, op);
                            self.try_end(hop, cost, aim, actor, goals);
                        }
                    }
                }
                Asset::Motive(inspired) => {
                    for &op in &motives.aim(inspired).finals {
                        let (hop, cost) = through(self, op);
                        self.work += 2;
                        for &lit in &task[op].may_assert {
                            self.chains.reach(Asset::Fact(lit), cost, Some(hop));
                        }
                    }
                }
            }
        }
        let Some((_, last, aim)) = self.chains.best else { return false };
        let (first_new, mut next) = (self.ops.len(), Some(last));
        if self.known(actor, Goals::Held(&[aim]), |op| op == last.op).is_none() {
            let closing = Vec::from_iter(self.closing(last.op, aim, goals));
            closing.into_iter().for_each(|lit| self.support(graph.lit(lit)));
        }
        while let Some(Hop { op, from }) = next {
            match from {
                Some(Asset::Motive(inspired)) => self.take(op, inspired),
                Some(Asset::Fact(_)) => self.take(op, aim),
                None => self.note_explained(op, aim),
            }
            next = from.and_then(|asset| self.chains.reached[&asset].1);
        }
        let undone =
            self.ops[first_new..].iter().filter(|&&op| !task[op].operator.actors.is_empty());
        self.cost -= undone.take(forgiven).map(|op| self.weights[op.index()]).sum::<Cost>();
        true
    }
}
