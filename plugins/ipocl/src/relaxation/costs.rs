//! What each node of the graph costs to reach from a state.

use std::{cmp::Reverse, collections::BinaryHeap};

use fixedbitset::FixedBitSet;
use storyloom_story::ground::State;

use super::{Graph, Node, graph::Gate};

/// A sum of the weights of steps.
pub type Cost = u32;

/// The cost of what cannot be reached, and the weight of a step that may not be used.
pub const NEVER: Cost = Cost::MAX;

/// Sums stop here, so that they can be added freely.
const CEILING: Cost = 1 << 20;

/// The costs from the state that was last explored.
pub struct Costs<'g> {
    graph: &'g Graph,
    costs: Vec<Cost>,
    /// For a disjunction its cheapest child, and for a conjunction the last to be reached.
    decisive: Vec<Node>,
    /// For each conjunction, the number of its children, and how many are not yet reached.
    arities: Vec<u32>,
    waiting: Vec<u32>,
    partial: Vec<Cost>,
    queue: BinaryHeap<Reverse<(Cost, Node)>>,
    ready: Vec<Node>,
}

impl<'g> Costs<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let nodes = graph.gates.len();
        let arity = |node| match graph.gates[node] {
            Gate::All => graph.children.of(Node(node as u32)).len() as u32,
            Gate::Any | Gate::Motive => 0,
        };
        Self {
            graph,
            costs: vec![NEVER; nodes],
            decisive: vec![Node(0); nodes],
            arities: (0..nodes).map(arity).collect(),
            waiting: vec![0; nodes],
            partial: vec![0; nodes],
            queue: BinaryHeap::new(),
            ready: Vec::new(),
        }
    }

    pub fn of(&self, node: Node) -> Cost {
        self.costs[node.index()]
    }

    pub(super) fn cheapest_child(&self, node: Node) -> Node {
        self.decisive[node.index()]
    }

    /// The additive estimate: a conjunction costs the sum of its parts.
    pub fn explore(&mut self, state: &State, weights: &[Cost]) {
        self.sweep(state, weights, |sum, part| (sum + part).min(CEILING));
    }

    /// Dijkstra's search on the and/or graph. `combine` says what a conjunction's parts come to.
    fn sweep(&mut self, state: &State, weights: &[Cost], combine: impl Fn(Cost, Cost) -> Cost) {
        let graph = self.graph;
        self.costs.fill(NEVER);
        self.partial.fill(0);
        self.waiting.copy_from_slice(&self.arities);
        for &lit in graph.lits.iter().filter(|&&lit| state.holds(lit)) {
            self.costs[graph.lit(lit).index()] = 0;
            self.ready.push(graph.lit(lit));
        }
        graph.roots.iter().for_each(|&root| self.complete(root, weights));
        // A conjunction's cost is final once its children's are, so only disjunctions are queued.
        while let Some(node) = self.ready.pop().or_else(|| self.cheapest()) {
            let cost = self.of(node);
            for &parent in graph.parents.of(node) {
                let index = parent.index();
                if self.waiting[index] > 0 {
                    if cost >= self.partial[index] {
                        self.decisive[index] = node;
                    }
                    self.partial[index] = combine(self.partial[index], cost);
                    self.waiting[index] -= 1;
                    if self.waiting[index] == 0 {
                        self.complete(parent, weights);
                    }
                } else if cost < self.costs[index] {
                    (self.costs[index], self.decisive[index]) = (cost, node);
                    self.queue.push(Reverse((cost, parent)));
                }
            }
        }
    }

    /// Settles a conjunction whose children are all reached.
    fn complete(&mut self, node: Node, weights: &[Cost]) {
        let weight = self.graph.as_op(node).map_or(0, |op| weights[op.index()]);
        if weight != NEVER {
            self.costs[node.index()] = self.partial[node.index()] + weight;
            self.ready.push(node);
        }
    }

    fn cheapest(&mut self) -> Option<Node> {
        let mut entries = std::iter::from_fn(|| self.queue.pop());
        entries.find(|Reverse((cost, node))| *cost == self.costs[node.index()]).map(|it| it.0.1)
    }

    /// Whether it takes more than `steps` steps to reach one node of each target: the landmark-cut
    /// bound, which never overestimates. Also gives the number of passes that it made.
    pub fn exceeds(
        &mut self,
        state: &State,
        weights: &[Cost],
        targets: &[Vec<Node>],
        steps: usize,
    ) -> (bool, usize) {
        let graph = self.graph;
        let mut weights: Vec<_> =
            weights.iter().map(|&it| if it == NEVER { it } else { 1 }).collect();
        for landmarks in 0..=steps {
            self.sweep(state, &weights, Cost::max);
            let cost =
                |target: &&Vec<Node>| target.iter().map(|&it| self.of(it)).min().unwrap_or(NEVER);
            let dearest = targets.iter().max_by_key(cost);
            let Some(dearest) = dearest.filter(|it| cost(it) > 0) else {
                return (false, landmarks + 1);
            };
            if cost(&dearest) as usize > steps - landmarks {
                return (true, landmarks + 1);
            }
            // Every way to the dearest target crosses one of the steps that still cost something.
            let mut seen = FixedBitSet::with_capacity(graph.gates.len());
            let mut pending = dearest.clone();
            while let Some(node) = pending.pop() {
                if self.of(node) == NEVER || seen.put(node.index()) {
                    continue;
                }
                match (graph.as_op(node), graph.gates[node.index()]) {
                    (Some(op), _) if weights[op.index()] > 0 => weights[op.index()] = 0,
                    (_, Gate::All) => pending.push(self.decisive[node.index()]),
                    _ => pending.extend(graph.children.of(node)),
                }
            }
        }
        unreachable!("with no steps to spare, a target either costs nothing or too much")
    }
}
