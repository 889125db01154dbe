//! A task as an and/or graph.

use std::ops::Range;

use rustc_hash::FxHashMap;
use storyloom_story::{
    Moment, Rules,
    ground::{AimId, Formula, Lit, Motives, OpId, Rule, Simulator, Task},
};

/// A literal, a step, or a part of a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(super) u32);

impl Node {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// When a node is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    /// When all of its children are: a step, a conditional effect or a conjunction.
    All,
    /// When any child is: a literal or a disjunction.
    Any,
    /// As `Any`, over the intentions that a step could serve for one of its actors.
    Motive,
}

/// The literals come first, then the steps, then all else.
pub struct Graph {
    pub(super) gates: Vec<Gate>,
    pub(super) children: Edges,
    pub(super) parents: Edges,
    /// The literals that lead anywhere.
    pub(super) lits: Vec<Lit>,
    /// The conjunctions that have no children.
    pub(super) roots: Vec<Node>,
    ops: Range<u32>,
    pub ending: Node,
    /// For each sequence of the author's, its moments.
    pub moments: Vec<Vec<Node>>,
    /// For each aim, any of its final steps.
    finals: Vec<Node>,
}

impl Graph {
    pub fn new(task: &Task, simulator: &Simulator, motives: &Motives, rules: Rules) -> Self {
        let ops = task.lit_count as u32..(task.lit_count + task.operators.len()) as u32;
        let op_node = |op: OpId| Node(ops.start + op.0);
        let mut builder =
            Builder { gates: vec![Gate::Any; ops.end as usize], ..Builder::default() };
        let mut classes = FxHashMap::<(Vec<AimId>, Option<Lit>), Node>::default();
        for op in task.ops() {
            let (node, operator) = (op_node(op), &task[op].operator);
            builder.gates[node.index()] = Gate::All;
            builder.rule(node, &operator.rule);
            for &actor in operator.actors.iter().filter(|_| rules != Rules::Causal) {
                let class = (motives.served(op, actor).collect(), simulator.minds().whim(actor));
                let class = classes.entry(class).or_insert_with_key(|(aims, whim)| {
                    let lits = aims.iter().map(|&aim| motives.aim(aim).intention.lit).chain(*whim);
                    let intentions = lits.map(|lit| builder.lit(lit)).collect();
                    builder.add(Gate::Motive, intentions)
                });
                builder.edges.push((node, *class));
            }
        }
        for trigger in &task.triggers {
            let node = builder.add(Gate::All, Vec::new());
            builder.rule(node, trigger);
        }
        for &lit in motives.aims.iter().flat_map(|aim| aim.intention.goal.iter()) {
            builder.lits.extend([lit, !lit]);
        }
        let ending = builder.formula(simulator.ending());
        let mut moment = |moment: &Moment<Formula>| match moment {
            Moment::State(formula) => builder.formula(formula),
            Moment::Event(pattern) => {
                let steps = task.ops().filter(|&op| pattern.matches(&task[op].operator.step));
                builder.add(Gate::Any, steps.map(op_node).collect())
            }
        };
        let sequences = simulator.monitor().sequences.iter();
        let moments = sequences.map(|(_, all)| all.iter().map(&mut moment).collect()).collect();
        let finals = (motives.aims.iter())
            .map(|aim| builder.add(Gate::Any, aim.finals.iter().map(|&op| op_node(op)).collect()))
            .collect();

        let Builder { gates, edges, mut lits } = builder;
        lits.sort_unstable();
        lits.dedup();
        let children = Edges::new(gates.len(), edges.iter().copied());
        let parents = Edges::new(gates.len(), edges.iter().map(|&(parent, child)| (child, parent)));
        let is_root =
            |node: &Node| gates[node.index()] == Gate::All && children.of(*node).is_empty();
        let roots = (0..gates.len() as u32).map(Node).filter(is_root).collect();
        Self { gates, children, parents, lits, roots, ops, ending, moments, finals }
    }

    pub fn lit(&self, lit: Lit) -> Node {
        Node(lit.index() as u32)
    }

    pub fn op(&self, op: OpId) -> Node {
        Node(self.ops.start + op.0)
    }

    pub fn finals(&self, aim: AimId) -> Node {
        self.finals[aim.index()]
    }

    pub(super) fn as_op(&self, node: Node) -> Option<OpId> {
        self.ops.contains(&node.0).then(|| OpId(node.0 - self.ops.start))
    }

    /// The work of one pass over it.
    pub fn size(&self) -> usize {
        (self.gates.len() / 8 + self.children.targets.len()) / 4
    }
}

#[derive(Default)]
struct Builder {
    gates: Vec<Gate>,
    /// Parent and child.
    edges: Vec<(Node, Node)>,
    lits: Vec<Lit>,
}

impl Builder {
    fn add(&mut self, gate: Gate, children: Vec<Node>) -> Node {
        let node = Node(self.gates.len() as u32);
        self.gates.push(gate);
        self.edges.extend(children.into_iter().map(|child| (node, child)));
        node
    }

    fn lit(&mut self, lit: Lit) -> Node {
        self.lits.push(lit);
        Node(lit.index() as u32)
    }

    fn formula(&mut self, formula: &Formula) -> Node {
        let (gate, parts) = match formula {
            Formula::Lit(lit) => return self.lit(*lit),
            Formula::All(parts) => (Gate::All, parts),
            Formula::Any(parts) => (Gate::Any, parts),
        };
        let children = parts.iter().map(|part| self.formula(part)).collect();
        self.add(gate, children)
    }

    fn require(&mut self, node: Node, condition: &Formula) {
        for part in condition.conjuncts() {
            let child = self.formula(part);
            self.edges.push((node, child));
        }
    }

    fn rule(&mut self, node: Node, rule: &Rule) {
        self.require(node, &rule.condition);
        for outcome in &rule.outcomes {
            let mut source = node;
            if outcome.condition != Formula::TRUE {
                source = self.add(Gate::All, vec![node]);
                self.require(source, &outcome.condition);
            }
            self.edges.extend(outcome.lits.iter().map(|lit| (Node(lit.index() as u32), source)));
        }
    }
}

/// Each node's neighbours, packed in one array.
pub(super) struct Edges {
    starts: Vec<u32>,
    targets: Vec<Node>,
}

impl Edges {
    fn new(nodes: usize, edges: impl DoubleEndedIterator<Item = (Node, Node)> + Clone) -> Self {
        let mut starts = vec![0_u32; nodes + 1];
        edges.clone().for_each(|(from, _)| starts[from.index()] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut targets = vec![Node(0); starts[nodes] as usize];
        for (from, to) in edges.rev() {
            starts[from.index()] -= 1;
            targets[starts[from.index()] as usize] = to;
        }
        Self { starts, targets }
    }

    pub fn of(&self, node: Node) -> &[Node] {
        &self.targets[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}
