//! Arc search: which nodes are legal answers to a question, and how far away they are.

use std::{collections::BTreeMap, fmt, str::FromStr};

use crate::{
    ArcKind::{Consequence, Implies, Initiate, Outcome, Reason},
    NodeId, NodeKind, Structure,
    structure::Move::{self, Backward, Forward},
};

/// What is asked about a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// Why did it happen?
    Why,
    /// How did it happen?
    How,
    /// When did it happen?
    When,
    /// What made it possible?
    Enablement,
    /// What came of it?
    Consequence,
}

impl Category {
    /// In the order of the paper.
    pub const ALL: [Self; 5] =
        [Self::Why, Self::How, Self::When, Self::Enablement, Self::Consequence];

    /// Whether a node of this kind can be put as an answer, good or poor.
    pub(crate) fn takes(self, answer: NodeKind) -> bool {
        answer == NodeKind::Event || matches!(self, Self::Why | Self::Consequence)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["why", "how", "when", "enablement", "consequence"][*self as usize])
    }
}

impl FromStr for Category {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!("a question asks why, how, when, enablement or consequence, and not `{name}`")
        })
    }
}

const MOTIVES: &[Move] = &[Forward(Reason), Backward(Initiate), Backward(Outcome)];
const CAUSES: &[Move] = &[Backward(Consequence)];
const ANTECEDENTS: &[Move] = &[
    Backward(Consequence),
    Backward(Outcome),
    Backward(Initiate),
    Forward(Implies),
    Backward(Implies),
];
const CONSEQUENTS: &[Move] = &[
    Forward(Consequence),
    Forward(Outcome),
    Forward(Initiate),
    Forward(Implies),
    Backward(Implies),
];

/// Nodes, each with its structural distance.
pub type Distances = BTreeMap<NodeId, usize>;

impl Structure {
    /// The legal answers. Each has its structural distance: the fewest arcs by which the search
    /// comes to it. An action's goal and event are asked about as one, and neither is an answer.
    pub fn search(&self, category: Category, node: NodeId) -> Distances {
        let asked = self.action(node);
        let reach = |moves| self.reach(&asked, moves);
        // The outcomes of the goals below or above the action's own.
        let achieved = |along| {
            let goals = self.reach(&asked, &[along]).into_iter();
            nearest(goals.flat_map(|(goal, distance)| {
                self.next(goal, &[Forward(Outcome)]).map(move |event| (event, distance + 1))
            }))
        };
        let either = |a: Distances, b: Distances| nearest(a.into_iter().chain(b));
        let mut found = match (category, self.is_intentional(node)) {
            (Category::Why, true) => reach(MOTIVES),
            (Category::Why, false) => reach(CAUSES),
            (Category::How, true) => achieved(Backward(Reason)),
            (Category::How, false) | (Category::When, _) => reach(ANTECEDENTS),
            (Category::Enablement, _) => either(reach(ANTECEDENTS), achieved(Backward(Reason))),
            (Category::Consequence, _) => either(reach(CONSEQUENTS), achieved(Forward(Reason))),
        };
        found.retain(|&it, _| !asked.contains(&it) && category.takes(self[it].kind));
        found
    }

    /// A node, with its outcome or with the goals whose outcome it is.
    pub(crate) fn action(&self, node: NodeId) -> Vec<NodeId> {
        let others = self.next(node, &[Forward(Outcome), Backward(Outcome)]);
        [node].into_iter().chain(others).collect()
    }

    /// Breadth first.
    fn reach(&self, start: &[NodeId], moves: &[Move]) -> Distances {
        let mut found = Distances::from_iter(start.iter().map(|&node| (node, 0)));
        let (mut frontier, mut distance) = (start.to_vec(), 0);
        while !frontier.is_empty() {
            distance += 1;
            let mut beyond = Vec::new();
            for node in frontier.into_iter().flat_map(|node| self.next(node, moves)) {
                found.entry(node).or_insert_with(|| {
                    beyond.push(node);
                    distance
                });
            }
            frontier = beyond;
        }
        found
    }
}

/// Keeps each node's least distance.
pub(crate) fn nearest(all: impl IntoIterator<Item = (NodeId, usize)>) -> Distances {
    let mut least = Distances::new();
    for (node, distance) in all {
        least.entry(node).and_modify(|it| *it = distance.min(*it)).or_insert(distance);
    }
    least
}
