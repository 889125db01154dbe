//! QUEST, Graesser's model of how readers answer questions about a story.
//!
//! A [`Structure`] of events and goals is derived from a plan or read from a file, and its arc
//! search finds the legal answers to a question. A [`Quest`] is a structure with words for its
//! nodes: it makes question-answer pairs, finds a typed question, and draws itself.
#![forbid(unsafe_code)]

mod draw;
pub mod figure;
mod file;
mod lookup;
mod mapping;
mod pairs;
mod search;
mod structure;
mod wording;

use storyloom_story::Plan;

pub use lookup::Miss;
pub use pairs::{Answer, Question, Selection};
pub use search::{Category, Distances};
pub use structure::{Arc, ArcKind, Node, NodeId, NodeKind, Source, Structure};
pub use wording::Wording;

/// A structure, with words for each of its nodes.
#[derive(Clone, Debug)]
pub struct Quest {
    structure: Structure,
    wordings: Vec<Wording>,
}

impl Quest {
    /// The structure of a plan, in the words that a narrator gives.
    pub fn of_plan(plan: &Plan, word: impl FnMut(Source) -> Wording) -> Self {
        let structure = Structure::of_plan(plan);
        let wordings = structure.nodes().iter().filter_map(|node| node.source).map(word).collect();
        Self { structure, wordings }
    }

    /// Its nodes and arcs.
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// The words for one node.
    pub fn wording(&self, node: NodeId) -> &Wording {
        &self.wordings[node.0]
    }
}
