//! Draws a structure. What the two formats share is here: colours, labels and marks.

mod dot;
mod layout;
mod svg;

use crate::{ArcKind, NodeId, NodeKind, Quest, Question, figure::wrap};

/// How many columns of text a node is wide.
const COLUMNS: usize = 30;

const INK: &str = "#222222";

/// A node as it is shown.
struct Label {
    /// Such as `GOAL 4`.
    heading: String,
    lines: Vec<String>,
    mark: Mark,
}

/// What a node is to the question, or else what it is.
#[derive(Clone, Copy)]
enum Mark {
    Asked,
    Legal,
    Goal,
    Event,
}

impl Mark {
    fn name(self) -> &'static str {
        ["asked", "legal", "goal", "event"][self as usize]
    }

    fn fill(self) -> &'static str {
        ["#ffe08a", "#c9ecd0", "#eef4fa", "#ffffff"][self as usize]
    }
}

/// These stay apart for the colour-blind, and each arc has its letter too.
fn colour(kind: ArcKind) -> &'static str {
    match kind {
        ArcKind::Consequence => "#6b6b6b",
        ArcKind::Reason => "#0072b2",
        ArcKind::Initiate => "#d55e00",
        ArcKind::Outcome => "#007a5a",
        ArcKind::Implies => "#a8558a",
    }
}

impl Quest {
    /// Each node's label. With a question, what it is about and its legal answers are marked.
    fn labels(&self, question: Option<&Question>) -> Vec<Label> {
        let asked = question.iter().flat_map(|it| &it.nodes);
        let asked = Vec::from_iter(asked.flat_map(|&node| self.structure.action(node)));
        let legal = question.map(|it| self.legal(it)).unwrap_or_default();
        let label = |id: NodeId| {
            let node = self.structure[id];
            let (note, mark) = match legal.get(&id) {
                _ if asked.contains(&id) => (": asked".to_owned(), Mark::Asked),
                Some(distance) => (format!(": answer at {distance}"), Mark::Legal),
                None if node.kind == NodeKind::Goal => (String::new(), Mark::Goal),
                None => (String::new(), Mark::Event),
            };
            let heading = format!("{} {}{note}", node.kind.name().to_uppercase(), node.number);
            Label { heading, lines: wrap(&self.wording(id).statement, COLUMNS), mark }
        };
        self.structure.ids().map(label).collect()
    }
}
