//! Graphviz's DOT.

use super::{INK, Label, colour};
use crate::{NodeKind, Quest, Question, figure::in_dot};

impl Quest {
    /// The graph, for Graphviz to lay out. With a question, its legal answers are marked.
    pub fn dot(&self, question: Option<&Question>) -> String {
        let structure = &self.structure;
        let mut lines = vec![
            "digraph quest {".to_owned(),
            format!("  node [shape=box, fontname=Helvetica, fontsize=11, color=\"{INK}\"];"),
            "  edge [fontname=Helvetica, fontsize=10];".to_owned(),
        ];
        for (node, label) in structure.nodes().iter().zip(self.labels(question)) {
            let Label { heading, lines: text, mark } = label;
            let (text, fill) = (in_dot(&text), mark.fill());
            let style = if node.kind == NodeKind::Goal { "filled,rounded" } else { "filled" };
            lines.push(format!(
                "  {} [label=\"{heading}\\n{text}\", style=\"{style}\", fillcolor=\"{fill}\"];",
                node.number
            ));
        }
        for arc in structure.arcs() {
            let (from, to) = (structure[arc.from].number, structure[arc.to].number);
            let (letter, colour) = (arc.kind.letter(), colour(arc.kind));
            lines.push(format!(
                "  {from} -> {to} [label=\"{letter}\", color=\"{colour}\", fontcolor=\"{colour}\"];"
            ));
        }
        lines.join("\n") + "\n}"
    }
}
