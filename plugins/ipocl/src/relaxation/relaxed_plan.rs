//! A set of steps that would reach some targets if nothing were ever undone.

use storyloom_story::{
    ThingId,
    ground::{Formula, Lit, OpId},
};

use super::{Cost, Costs, NEVER, Node, chain::Chains, graph::Gate};
use crate::{ground::Ground, motives::AimId};

pub struct RelaxedPlan<'g> {
    pub(super) ground: &'g Ground,
    pub costs: Costs<'g>,
    pub weights: &'g [Cost],
    /// A node is in the plan if its stamp is the current one.
    stamps: Vec<u32>,
    stamp: u32,
    /// The steps, each consumer before its suppliers.
    pub ops: Vec<OpId>,
    /// Their total weight.
    pub cost: Cost,
    /// The steps known to lead to one of their actor's aims.
    pub(super) explained: Vec<(OpId, ThingId, AimId)>,
    pub(super) chains: Chains,
    /// The work done since it was last cleared.
    pub work: usize,
}

impl<'g> RelaxedPlan<'g> {
    pub fn new(ground: &'g Ground, weights: &'g [Cost]) -> Self {
        Self {
            ground,
            costs: Costs::new(&ground.graph),
            weights,
            stamps: vec![0; ground.graph.gates.len()],
            stamp: 0,
            ops: Vec::new(),
            cost: 0,
            explained: Vec::new(),
            chains: Chains::default(),
            work: 0,
        }
    }

    pub fn clear(&mut self) {
        self.stamp += 1;
        self.ops.clear();
        self.explained.clear();
        (self.cost, self.work) = (0, 0);
    }

    /// Takes a node as reached, at no cost.
    pub fn assume(&mut self, node: Node) {
        self.stamps[node.index()] = self.stamp;
    }

    pub fn contains(&self, node: Node) -> bool {
        self.stamps[node.index()] == self.stamp
    }

    /// What it would add to reach a node.
    pub fn price(&self, node: Node) -> Cost {
        if self.contains(node) { 0 } else { self.costs.of(node) }
    }

    /// What it would add to take a step, its motives aside.
    pub fn price_step(&self, op: OpId) -> Cost {
        let node = self.ground.graph.op(op);
        match self.price(node) {
            price @ (0 | NEVER) => price,
            _ => self.price_again(op),
        }
    }

    /// As [`Self::price_step`], for a reachable step that is to be taken even if it is in the plan.
    fn price_again(&self, op: OpId) -> Cost {
        let needs = self.needs(self.ground.graph.op(op)).map(|child| self.price(child));
        needs.fold(self.weights[op.index()], Cost::saturating_add)
    }

    /// A conjunction's children. Motives are left to the chains, which know the goal to choose.
    fn needs(&self, node: Node) -> impl Iterator<Item = Node> + use<'g> {
        let graph = &self.ground.graph;
        let children = graph.children.of(node).iter().copied();
        children.filter(|child| graph.gates[child.index()] != Gate::Motive)
    }

    /// Adds the cheapest way to a node that can be reached.
    pub fn support(&mut self, node: Node) {
        let graph = &self.ground.graph;
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            self.work += 1;
            if self.price(node) == 0 {
                continue;
            }
            self.assume(node);
            if let Some(op) = graph.as_op(node) {
                self.count(op);
            }
            match graph.gates[node.index()] {
                Gate::All => pending.extend(self.needs(node)),
                Gate::Any | Gate::Motive => pending.push(self.costs.cheapest_child(node)),
            }
        }
    }

    fn count(&mut self, op: OpId) {
        self.ops.push(op);
        self.cost += self.weights[op.index()];
    }

    /// Adds a new step that asserts a literal, although it may be true already, and says whether
    /// there is one.
    pub fn achieve(&mut self, lit: Lit) -> bool {
        let (graph, achievers) = (&self.ground.graph, self.ground.motives.achievers(lit));
        self.work += achievers.len();
        if self.ops.iter().any(|op| achievers.binary_search(op).is_ok()) {
            return true;
        }
        let reachable = achievers.iter().filter(|&&op| self.costs.of(graph.op(op)) != NEVER);
        let best = reachable.min_by_key(|&&op| (self.price_again(op), self.costs.of(graph.op(op))));
        let Some(&op) = best else { return false };
        self.assume(graph.op(op));
        self.assume(graph.lit(lit));
        self.count(op);
        self.needs(graph.op(op)).for_each(|need| self.support(need));
        true
    }

    /// Adds the cheapest way to a formula, as far as that can be reached.
    pub fn support_formula(&mut self, formula: &Formula) {
        match formula {
            Formula::Lit(_) if self.price_formula(formula) == NEVER => {}
            Formula::Lit(lit) => self.support(self.ground.graph.lit(*lit)),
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
            Formula::Lit(lit) => self.price(self.ground.graph.lit(*lit)),
            Formula::All(parts) => {
                parts.iter().map(|it| self.price_formula(it)).fold(0, Cost::saturating_add)
            }
            Formula::Any(parts) => {
                parts.iter().map(|it| self.price_formula(it)).min().unwrap_or(NEVER)
            }
        }
    }
}
