//! A QUEST knowledge structure: events, goals, and the arcs between them.

use std::ops::Index;

use storyloom_story::ThingId;

/// A node's position in [`Structure::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Something that happened.
    Event,
    /// Something that a character wanted.
    Goal,
}

/// An event or a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// What people call it.
    pub number: u32,
    /// Which of the two it is.
    pub kind: NodeKind,
    /// Where in a plan it comes from. None if it was written by hand.
    pub source: Option<Source>,
}

/// The part of a plan that a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The step's index in the plan.
    pub step: usize,
    /// For a goal, who wants to take the step.
    pub actor: Option<ThingId>,
}

/// How one node bears on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ArcKind {
    /// From an event to one that it causes or makes possible.
    Consequence,
    /// From a goal to the goal that it serves.
    Reason,
    /// From an event to a goal that it gives someone.
    Initiate,
    /// From a goal to the event that achieves it.
    Outcome,
    /// From an event to one that it implies.
    Implies,
}

impl ArcKind {
    /// In the order of the paper.
    pub const ALL: [Self; 5] =
        [Self::Consequence, Self::Reason, Self::Initiate, Self::Outcome, Self::Implies];

    /// Its label in a figure.
    pub fn letter(self) -> &'static str {
        ["C", "R", "I", "O", "Im"][self as usize]
    }

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        ["consequence", "reason", "initiate", "outcome", "implies"][self as usize]
    }

    /// What it goes from, and what to.
    pub fn joins(self) -> (NodeKind, NodeKind) {
        use NodeKind::{Event, Goal};
        match self {
            Self::Consequence | Self::Implies => (Event, Event),
            Self::Reason => (Goal, Goal),
            Self::Initiate => (Event, Goal),
            Self::Outcome => (Goal, Event),
        }
    }
}

impl NodeKind {
    /// `event` or `goal`.
    pub fn name(self) -> &'static str {
        ["event", "goal"][self as usize]
    }
}

/// A directed arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arc {
    /// The initiating node.
    pub from: NodeId,
    /// The terminal node.
    pub to: NodeId,
    /// The relation.
    pub kind: ArcKind,
}

/// One way of passing along arcs of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Forward(ArcKind),
    Backward(ArcKind),
}

/// A model of what a reader understands of a story.
#[derive(Clone, Debug)]
pub struct Structure {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    /// For each node, the moves that leave it and where they lead.
    moves: Vec<Vec<(Move, NodeId)>>,
}

impl Structure {
    /// An arc that is given twice counts once.
    pub(crate) fn new(nodes: Vec<Node>, mut arcs: Vec<Arc>) -> Self {
        arcs.sort_unstable();
        arcs.dedup();
        let mut moves = vec![Vec::new(); nodes.len()];
        for arc in &arcs {
            moves[arc.from.0].push((Move::Forward(arc.kind), arc.to));
            moves[arc.to.0].push((Move::Backward(arc.kind), arc.from));
        }
        Self { nodes, arcs, moves }
    }

    /// In the order of their numbers.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Each node's id, in the same order.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// In the order of the nodes that they leave.
    pub fn arcs(&self) -> &[Arc] {
        &self.arcs
    }

    /// The node that has this number.
    pub fn numbered(&self, number: u32) -> Option<NodeId> {
        self.nodes.binary_search_by_key(&number, |node| node.number).ok().map(NodeId)
    }

    /// Whether it is a goal, or the outcome of one.
    pub fn is_intentional(&self, node: NodeId) -> bool {
        self[node].kind == NodeKind::Goal || self.has(node, Move::Backward(ArcKind::Outcome))
    }

    /// The nodes that are one of these moves away.
    pub(crate) fn next(&self, node: NodeId, moves: &[Move]) -> impl Iterator<Item = NodeId> {
        self.moves[node.0].iter().filter(|(it, _)| moves.contains(it)).map(|&(_, to)| to)
    }

    pub(crate) fn has(&self, node: NodeId, step: Move) -> bool {
        self.next(node, &[step]).next().is_some()
    }
}

impl Index<NodeId> for Structure {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}
