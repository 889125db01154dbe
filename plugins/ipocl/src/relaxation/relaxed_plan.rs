//! A set of steps that would reach some targets if nothing were ever undone.

use rustc_hash::FxHashMap;
use storyloom_story::{
    ThingId,
    ground::{AimId, Formula, Lit, OpId},
};

use super::{Cost, Costs, NEVER, Node, chain::Chains, graph::Gate};
use crate::grounding::Grounding;

/// What a new character is taken to add to a plan, since a whole frame may come with one step.
const STRANGER: Cost = 30;

/// A set of the steps of a partial plan, a bit for each.
pub type Steps = u128;

/// A step that is known to lead to one of its actor's aims.
#[derive(Clone, Copy)]
pub(super) struct Explained {
    pub op: OpId,
    pub actor: ThingId,
    pub aim: AimId,
}

/// A relaxed plan under construction. One is cleared and reused for every estimate of a search.
pub struct RelaxedPlan<'g> {
    pub(super) grounding: &'g Grounding,
    pub costs: Costs<'g>,
    pub weights: &'g [Cost],
    /// A node is in the plan if its stamp is the current one.
    stamps: Vec<u32>,
    stamp: u32,
    /// The steps, each consumer before its suppliers.
    pub ops: Vec<OpId>,
    /// The characters who have a part in it.
    cast: Vec<ThingId>,
    /// The total weight of the steps, with what the chains add and forgive.
    pub cost: Cost,
    pub(super) explained: Vec<Explained>,
    /// The steps of a partial plan that are each node, or assert it.
    offers: FxHashMap<Node, Steps>,
    /// Those of them whose effects can now be had for nothing, and those that a chain can go on to.
    pub suppliers: Steps,
    pub followers: Steps,
    pub(super) chains: Chains,
    /// The work done since it was last cleared.
    pub work: usize,
}

impl<'g> RelaxedPlan<'g> {
    pub fn new(grounding: &'g Grounding, weights: &'g [Cost]) -> Self {
        Self {
            grounding,
            costs: Costs::new(&grounding.graph),
            weights,
            stamps: vec![0; grounding.graph.gates.len()],
            stamp: 0,
            ops: Vec::new(),
            cast: Vec::new(),
            cost: 0,
            explained: Vec::new(),
            offers: FxHashMap::default(),
            suppliers: Steps::MAX,
            followers: Steps::MAX,
            chains: Chains::default(),
            work: 0,
        }
    }

    pub fn clear(&mut self) {
        self.stamp += 1;
        self.ops.clear();
        self.cast.clear();
        self.explained.clear();
        self.offers.clear();
        (self.cost, self.work) = (0, 0);
    }

    /// Lets the plan reuse a step of a partial plan, which is this node or asserts it.
    pub fn offer(&mut self, node: Node, step: Steps) {
        *self.offers.entry(node).or_default() |= step;
    }

    fn add(&mut self, node: Node) {
        self.stamps[node.index()] = self.stamp;
    }

    /// Whether a node is in the plan, or is offered by a step that can be used.
    pub fn contains(&self, node: Node) -> bool {
        let usable = if self.grounding.graph.as_op(node).is_some() {
            self.followers
        } else {
            self.suppliers
        };
        self.stamps[node.index()] == self.stamp
            || self.offers.get(&node).is_some_and(|it| it & usable != 0)
    }

    /// What it would add to reach a node.
    pub fn price(&self, node: Node) -> Cost {
        let cost = self.costs.of(node);
        if cost == 0 || self.contains(node) { 0 } else { cost }
    }

    /// What it would add to take a step, its motives aside.
    pub fn price_step(&self, op: OpId) -> Cost {
        let node = self.grounding.graph.op(op);
        match self.price(node) {
            price @ (0 | NEVER) => price,
            _ => self.price_again(op),
        }
    }

    /// As [`Self::price_step`], for a reachable step that is to be taken even if it is in the plan.
    fn price_again(&self, op: OpId) -> Cost {
        let needs = self.needs(self.grounding.graph.op(op)).map(|child| self.price(child));
        needs.fold(self.weights[op.index()], Cost::saturating_add)
    }

    /// A conjunction's children. Motives are left to the chains, which know the goal to choose.
    fn needs(&self, node: Node) -> impl Iterator<Item = Node> + use<'g> {
        let graph = &self.grounding.graph;
        let children = graph.children.of(node).iter().copied();
        children.filter(|child| graph.gates[child.index()] != Gate::Motive)
    }

    /// Adds the cheapest way to a node that can be reached.
    pub fn support(&mut self, node: Node) {
        let graph = &self.grounding.graph;
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            self.work += 1;
            if self.price(node) == 0 {
                continue;
            }
            self.add(node);
            if let Some(op) = graph.as_op(node) {
                self.count(op);
            } else if let Some(op) = self.repeated(node) {
                self.cost += self.weights[op.index()];
            }
            match graph.gates[node.index()] {
                Gate::All => pending.extend(self.needs(node)),
                Gate::Any | Gate::Motive => pending.push(self.supporter(node)),
            }
        }
    }

    /// The step of a conditional effect that builds on what the same step makes, as a second wage
    /// builds on the first. Such a step must be taken again.
    fn repeated(&self, node: Node) -> Option<OpId> {
        let graph = &self.grounding.graph;
        let (&step, conditions) = graph.children.of(node).split_first()?;
        let op = graph.as_op(step).filter(|_| graph.gates[node.index()] == Gate::All)?;
        let mut made = self.grounding.task[op].may_assert.iter().map(|&lit| graph.lit(lit));
        made.any(|it| self.costs.of(it) > 0 && conditions.contains(&it)).then_some(op)
    }

    /// The child that adds least to the plan, among those that cannot rest on the node itself.
    fn supporter(&mut self, node: Node) -> Node {
        let (graph, cheapest) = (&self.grounding.graph, self.costs.cheapest_child(node));
        let (cost, children) = (self.costs.of(node), graph.children.of(node));
        self.work += children.len() / 2;
        let price = |&child: &Node| {
            let Some(op) = graph.as_op(child) else { return self.price(child) };
            let strangers =
                self.grounding.task[op].operator.actors.iter().filter(|it| !self.cast.contains(it));
            self.price_step(op) + STRANGER * strangers.count() as Cost
        };
        let is_sound = |child: &Node| {
            self.costs.of(*child) != NEVER
                && graph.as_op(*child).is_some()
                && self.needs(*child).all(|need| self.costs.of(need) < cost)
        };
        [cheapest]
            .into_iter()
            .chain(children.iter().copied().filter(is_sound))
            .min_by_key(price)
            .unwrap_or(cheapest)
    }

    /// Gives a character a part.
    pub fn enlist(&mut self, actor: ThingId) {
        if !self.cast.contains(&actor) {
            self.cast.push(actor);
        }
    }

    /// Lists a step, casts its actors and charges its weight.
    fn count(&mut self, op: OpId) {
        self.ops.push(op);
        self.grounding.task[op].operator.actors.iter().for_each(|&actor| self.enlist(actor));
        self.cost += self.weights[op.index()];
    }

    /// Adds a new step that asserts a literal, although it may be true already, and says whether
    /// there is one.
    pub fn achieve(&mut self, lit: Lit) -> bool {
        let (graph, achievers) = (&self.grounding.graph, self.grounding.motives.achievers(lit));
        self.work += achievers.len();
        if self.ops.iter().any(|op| achievers.binary_search(op).is_ok()) {
            return true;
        }
        let reachable = achievers.iter().filter(|&&op| self.costs.of(graph.op(op)) != NEVER);
        let best = reachable.min_by_key(|&&op| (self.price_again(op), self.costs.of(graph.op(op))));
        let Some(&op) = best else { return false };
        self.add(graph.op(op));
        self.add(graph.lit(lit));
        self.count(op);
        self.needs(graph.op(op)).for_each(|need| self.support(need));
        true
    }

    /// Adds the cheapest way to a formula, as far as that can be reached.
    pub fn support_formula(&mut self, formula: &Formula) {
        match formula {
            Formula::Lit(_) if self.price_formula(formula) == NEVER => {}
            Formula::Lit(lit) => self.support(self.grounding.graph.lit(*lit)),
            Formula::All(parts) => parts.iter().for_each(|part| self.support_formula(part)),
            Formula::Any(parts) => {
                if let Some(part) = parts.iter().min_by_key(|part| self.price_formula(part)) {
                    self.support_formula(part);
                }
            }
        }
    }

    fn price_formula(&self, formula: &Formula) -> Cost {
        match formula {
            Formula::Lit(lit) => self.price(self.grounding.graph.lit(*lit)),
            Formula::All(parts) => {
                parts.iter().map(|it| self.price_formula(it)).fold(0, Cost::saturating_add)
            }
            Formula::Any(parts) => {
                parts.iter().map(|it| self.price_formula(it)).min().unwrap_or(NEVER)
            }
        }
    }
}
