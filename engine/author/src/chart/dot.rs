//! A chart in Graphviz's DOT: a column for each lane, and a rank for each row.

use storyloom_quest::figure::{in_dot, wrap};

use super::{Chart, GREY, LinkKind, Row, RowKind};

/// How many columns of text a node is wide, and the label of an edge.
const COLUMNS: usize = 24;

impl Chart {
    /// The graph, for Graphviz to lay out. Minor links are left out.
    pub fn dot(&self) -> String {
        let mut lines = vec![
            "digraph plan {".to_owned(),
            format!("  graph [label=\"{}\", labelloc=t, fontname=Helvetica];", label(&self.title)),
            "  graph [ranksep=0.25, nodesep=0.4];".to_owned(),
            "  node [shape=box, fontname=Helvetica, fontsize=11];".to_owned(),
            format!("  edge [color=\"{GREY}\", arrowsize=0.7];"),
        ];
        for (index, lane) in self.lanes.iter().enumerate() {
            let (name, colour) = (label(&lane.name), lane.colour);
            lines.push(format!(
                "  lane{index} [label=\"{name}\", shape=plaintext, fontcolor=\"{colour}\", group={index}];"
            ));
            let own = self.rows.iter().enumerate().filter(|(_, row)| row.lanes.contains(&index));
            let own = String::from_iter(own.map(|(row, _)| format!(" -> r{row}_{index}")));
            lines.push(format!(
                "  lane{index}{own} [dir=none, color=\"{colour}30\", penwidth=6, weight=100];"
            ));
        }
        if self.lanes.len() > 1 {
            let all = Vec::from_iter((0..self.lanes.len()).map(|it| format!("lane{it}")));
            lines.push(format!("  {{ rank=same; {} [style=invis] }}", all.join(" -> ")));
        }
        let mut above = (!self.lanes.is_empty()).then(|| "lane0".to_owned());
        for (index, row) in self.rows.iter().enumerate().skip(1) {
            lines.extend(self.nodes(index, row));
            let above = above.replace(self.node(index));
            let order = above.map(|it| format!("  {it} -> {} [style=invis];", self.node(index)));
            lines.extend(order);
        }
        for link in self.links.iter().filter(|link| !link.minor) {
            let manner = match link.kind {
                LinkKind::Cause => format!("tooltip=\"{}\"", label(&link.facts.join("; "))),
                LinkKind::Motive => {
                    format!("style=dashed, color=\"{}\"", self.colour(&self.rows[link.to]))
                }
            };
            let (from, to) = (self.node(link.from), self.node(link.to));
            lines.push(format!("  {from} -> {to} [{manner}, constraint=false];"));
        }
        lines.join("\n") + "\n}"
    }

    /// A row's node in its first lane.
    fn node(&self, row: usize) -> String {
        format!("r{row}_{}", self.rows[row].lanes.first().copied().unwrap_or_default())
    }

    /// A joint step has its words in its first lane, and a dot in each of the others.
    fn nodes(&self, index: usize, row: &Row) -> Vec<String> {
        let (colour, node) = (self.colour(row), self.node(index));
        let (text, manner) = match &row.kind {
            RowKind::Step { number: Some(number), .. } => {
                (format!("{number}. {}", row.text), "style=rounded".to_owned())
            }
            RowKind::Step { .. } => (row.text.clone(), "style=\"rounded,dashed\"".to_owned()),
            RowKind::Goal { members, .. } => {
                let numbers = members.iter().filter_map(|&it| match self.rows[it].kind {
                    RowKind::Step { number, .. } => Some(number?.to_string()),
                    _ => None,
                });
                let notes = numbers.chain(row.thwarted.then(|| "thwarted".to_owned()));
                let text = format!("{} ({})", row.text, Vec::from_iter(notes).join(", "));
                (text, format!("shape=note, style=filled, fillcolor=\"{colour}22\""))
            }
            RowKind::Start | RowKind::Ending => (row.text.clone(), "peripheries=2".to_owned()),
        };
        let group = String::from_iter(row.lanes.first().map(|lane| format!(", group={lane}")));
        let text = label(&text);
        let mut lines =
            vec![format!("  {node} [label=\"{text}\", color=\"{colour}\", {manner}{group}];")];
        for &lane in row.lanes.iter().skip(1) {
            let (other, colour) = (format!("r{index}_{lane}"), self.lanes[lane].colour);
            lines.push(format!(
                "  {other} [shape=point, width=0.18, color=\"{colour}\", group={lane}];"
            ));
            lines.push(format!("  {{ rank=same; {node} -> {other} [dir=none, penwidth=3] }}"));
        }
        lines
    }
}

fn label(text: &str) -> String {
    in_dot(&wrap(text, COLUMNS))
}
