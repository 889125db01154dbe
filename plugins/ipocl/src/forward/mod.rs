//! Forward search, for all three rule sets.
//!
//! A node is a state together with a [`Commitment`] for each step that is not yet explained. Nodes
//! are ordered by g + 1.5h and judged only when they are taken from the queue. Most turns go to the
//! helpful steps, which are those of the relaxed plan.

mod commitment;
mod estimate;

use std::{cmp::Reverse, collections::BinaryHeap};

use commitment::{Commitment, Fate, Move, essential};
use rand::Rng;
use rustc_hash::FxHashMap;
use storyloom_story::{
    Branch, Effort, Halt, MOST_STEPS, Rules,
    ground::{Lit, OpId, Passed, State},
    validate::Imagined,
};

use crate::{
    relaxation::{Cost, NEVER, RelaxedPlan},
    search::{Attempt, Doubts, Finish},
};

/// The weight of a step that may only be imagined, which keeps it out of the way to the ending.
const UNREAL: Cost = 1_000;
/// One turn in so many goes to a step that is not helpful.
const HELPFUL_TURNS: usize = 8;
/// About what a node holds.
const NODE_BYTES: usize = 600;

/// Which commitments may go unkept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thwarting {
    /// None.
    Off,
    /// Those that a branch explains.
    On,
    /// Also those whose branches have shortcuts. This admits too much, but does not depend on the
    /// path to a node, so it serves to prove that there is no story.
    Lenient,
}

/// A variant of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forward {
    pub thwarting: Thwarting,
    /// Whether paths to equal nodes count as one. Shortcuts and idle steps depend on the path, so
    /// where either has turned up, only a search that keeps paths apart is exact.
    pub merge: bool,
    /// Whether it makes for the nearest deed of the relaxed plan, whatever that costs. In a long
    /// story the relaxation misses so much travel that nothing else shows progress.
    pub greedy: bool,
}

/// What the future of a node depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// How the state differs from the start.
    changes: Box<[Lit]>,
    commitments: Vec<Commitment>,
    passed: Passed,
    /// The length, as far as the least length makes it matter.
    length: usize,
}

struct Node {
    key: Key,
    via: Option<Edge>,
    length: usize,
    cost: Cost,
    /// Each commitment with the index of its step. Without thwarting the key's are enough.
    open: Vec<(usize, Commitment)>,
    /// The branches that fork here.
    branches: Vec<Branch>,
}

/// A step from a node, which is taken only when it leaves the queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    parent: u32,
    op: OpId,
}

/// The priority, then the estimate alone, then chance.
type Entry = Reverse<(Cost, Cost, u32, Edge)>;

struct Search<'s, 'a, 'w> {
    variant: Forward,
    attempt: &'s mut Attempt<'a, 'w>,
    relaxed: RelaxedPlan<'s>,
    nodes: Vec<Node>,
    /// The least length at which each node was reached.
    seen: FxHashMap<Key, usize>,
    /// The successors that are not helpful, and those that are.
    queues: [BinaryHeap<Entry>; 2],
    doubts: Doubts,
}

impl Forward {
    pub fn search(self, attempt: &mut Attempt, effort: &mut Effort) -> Result<Finish, Halt> {
        let unreal = if self.thwarting == Thwarting::Off { NEVER } else { UNREAL };
        let weights = attempt.weights.iter().map(|&it| if it == NEVER { unreal } else { it });
        let weights = Vec::from_iter(weights);
        let relaxed = RelaxedPlan::new(attempt.grounding, &weights);
        let (nodes, seen, queues, doubts) = Default::default();
        Search { variant: self, attempt, relaxed, nodes, seen, queues, doubts }.run(effort)
    }
}

impl Search<'_, '_, '_> {
    fn run(mut self, effort: &mut Effort) -> Result<Finish, Halt> {
        let (changes, commitments, open, branches) = Default::default();
        let key =
            Key { changes, commitments, passed: self.attempt.beginning.passed.clone(), length: 0 };
        let root = Node { key, via: None, length: 0, cost: 0, open, branches };
        let mut next = Some((root, self.attempt.grounding.start.clone()));
        // A first turn for an unhelpful step would favour the very actions that weigh most.
        let actions = &self.attempt.validator.simulator.world().actions;
        for turn in usize::from(actions.iter().any(|action| action.weight != 1.0)).. {
            if let Some((node, state)) = next
                && let Some(finish) = self.visit(node, &state, effort)?
            {
                return Ok(finish);
            }
            let first = usize::from(turn % HELPFUL_TURNS != 0);
            let entry = self.queues[first].pop().or_else(|| self.queues[1 - first].pop());
            let Some(Reverse((.., edge))) = entry else { break };
            effort.spend(40)?;
            next = self.successor(edge)?;
        }
        Ok(Finish::Exhausted(self.doubts))
    }

    /// The node that an edge leads to, unless its step breaks a constraint or a commitment.
    fn successor(&self, edge: Edge) -> Result<Option<(Node, State)>, Halt> {
        let Attempt { grounding, validator, lengths, weights, .. } = &*self.attempt;
        let (parent, simulator) = (&self.nodes[edge.parent as usize], &validator.simulator);
        let operator = &grounding.task[edge.op].operator;
        let mut before = grounding.start.clone();
        parent.key.changes.iter().for_each(|&lit| before.set(lit));
        let scene = simulator.apply(operator, &before)?;
        let passed = parent.key.passed.clone();
        let Ok(passed) = simulator.monitor().advance(passed, Some(&operator.step), &scene.after)
        else {
            return Ok(None);
        };
        let thwarting = self.variant.thwarting != Thwarting::Off;
        let mut open = Vec::new();
        if grounding.rules != Rules::Causal {
            let (motives, actors) = (&grounding.motives, &operator.actors[..]);
            let fulfilled =
                &simulator.minds().fulfilled(grounding.rules, actors, &before, &scene.after);
            let step = Move {
                motives,
                op: edge.op,
                actors,
                before: &before,
                scene: &scene,
                fulfilled,
                thwarting,
            };
            let carried = parent.open.iter().map(|(index, old)| (*index, step.carry(old)));
            let bound = actors.iter().filter(|actor| !grounding.free.contains(actor));
            let made = bound.map(|&actor| (parent.length, step.commit(actor)));
            for (index, fate) in carried.chain(made) {
                match fate {
                    Fate::Open(commitment) => open.push((index, commitment)),
                    Fate::Kept => {}
                    Fate::Broken => return Ok(None),
                }
            }
        }
        let commitments = essential(open.iter().map(|(_, it)| it));
        if self.variant.thwarting != Thwarting::On {
            let mut wanted = commitments.clone();
            open.retain(|(_, it)| wanted.extract_if(.., |own| own == it).count() > 0);
        }
        let (length, cost) = (parent.length + 1, parent.cost + weights[edge.op.index()]);
        let changes = scene.after.changes_from(&grounding.start).collect();
        let key = Key { changes, commitments, passed, length: length.min(*lengths.start()) };
        Ok(Some((
            Node { key, via: Some(edge), length, cost, open, branches: Vec::new() },
            scene.after,
        )))
    }

    /// Whether the author, or the search for a shorter story, has limited the length.
    fn is_bounded(&self) -> bool {
        *self.attempt.lengths.end() + self.attempt.validator.history < MOST_STEPS
    }

    /// Whether no node like this has been seen, or under a bound, none so early.
    fn is_new(&mut self, node: &Node) -> bool {
        let length = if self.is_bounded() { node.length } else { 0 };
        let new = !self.variant.merge || self.seen.get(&node.key).is_none_or(|&seen| length < seen);
        if new && self.variant.merge {
            self.seen.insert(node.key.clone(), length);
        }
        new
    }

    /// Ends the search at a node that is a story, and otherwise queues its successors.
    fn visit(
        &mut self,
        mut node: Node,
        state: &State,
        effort: &mut Effort,
    ) -> Result<Option<Finish>, Halt> {
        if !self.is_new(&node) {
            return Ok(None);
        }
        if self.variant.thwarting != Thwarting::Off {
            let before = node.key.commitments.clone();
            self.thwart(&mut node, effort)?;
            if node.key.commitments != before && !self.is_new(&node) {
                return Ok(None);
            }
        }
        effort.expand()?;
        *self.attempt.nodes += 1;
        let simulator = &self.attempt.validator.simulator;
        let targets = self.attempt.grounding.targets(simulator.monitor(), &node.key.passed);
        if targets.len() == self.attempt.grounding.ending.len()
            && node.open.is_empty()
            && simulator.ending().holds(state)
            && self.attempt.lengths.contains(&node.length)
        {
            let path = self.path(&node);
            let branches = path.iter().flat_map(|node| node.branches.clone()).collect();
            let ops = Vec::from_iter(path.iter().filter_map(|node| Some(node.via?.op)));
            if let Some(story) = self.attempt.conclude(&ops, branches, effort)? {
                return Ok(Some(Finish::Found(story)));
            }
            self.doubts.inexact |= self.variant.merge;
            if self.variant.thwarting == Thwarting::Lenient {
                return Ok(Some(Finish::Exhausted(self.doubts)));
            }
        }
        let estimate = self.estimate(&node, state, &targets);
        effort.spend(self.attempt.grounding.graph.size() + self.relaxed.work)?;
        if let Some(estimate) = estimate {
            let seems_long = node.length + self.relaxed.ops.len() >= *self.attempt.lengths.end();
            let priority = if self.variant.greedy {
                self.focus(estimate)
            } else {
                2 * node.cost + 3 * estimate
            };
            let successors = self.next_steps(state);
            if seems_long && self.is_too_long(&node, state, &targets, effort)? {
                self.doubts.length |= !successors.is_empty();
                // With no bound, a shorter path to this node would have been taken for the same.
                self.doubts.inexact |= self.variant.merge && !self.is_bounded();
                return Ok(None);
            }
            self.enqueue(node, priority, estimate, successors);
        }
        effort
            .hold(self.nodes.len() * NODE_BYTES + self.queues[0].capacity() * size_of::<Entry>())?;
        Ok(None)
    }

    /// The nodes from the root to this one.
    fn path<'n>(&'n self, node: &'n Node) -> Vec<&'n Node> {
        let parent = |node: &&Node| node.via.map(|edge| &self.nodes[edge.parent as usize]);
        let mut path = Vec::from_iter(std::iter::successors(Some(node), parent));
        path.reverse();
        path
    }

    /// Drops the commitments that a branch from this node explains.
    fn thwart(&mut self, node: &mut Node, effort: &mut Effort) -> Result<(), Halt> {
        if node.open.iter().all(|(_, commitment)| commitment.pursued.is_empty()) {
            return Ok(());
        }
        let mut run = self.attempt.beginning.run.clone();
        for edge in self.path(node).into_iter().filter_map(|node| node.via) {
            run.take(
                &self.attempt.validator.simulator,
                &self.attempt.grounding.task[edge.op].operator,
            )?;
        }
        effort.spend(10 * node.length)?;
        let lenient = self.variant.thwarting == Thwarting::Lenient;
        let validator = &mut *self.attempt.validator;
        for (index, commitment) in std::mem::take(&mut node.open) {
            let step = validator.history + index;
            let verdict = validator.imagine(&run, step, commitment.actor, lenient, effort)?;
            match verdict {
                Imagined::Branch(branch) => node.branches.push(branch),
                Imagined::Shortcut if lenient => {}
                Imagined::Shortcut | Imagined::Nothing => {
                    self.doubts.inexact |= self.variant.merge && verdict == Imagined::Shortcut;
                    node.open.push((index, commitment));
                }
            }
        }
        node.key.commitments = essential(node.open.iter().map(|(_, it)| it));
        Ok(())
    }

    fn enqueue(
        &mut self,
        node: Node,
        priority: Cost,
        estimate: Cost,
        successors: Vec<(OpId, bool)>,
    ) {
        let parent = self.nodes.len() as u32;
        for (op, helpful) in successors {
            let entry =
                Reverse((priority, estimate, self.attempt.random.next_u32(), Edge { parent, op }));
            self.queues[usize::from(helpful)].push(entry);
        }
        self.nodes.push(node);
    }
}
