//! Draws a structure. What the two formats share is here: colours, labels and marks.

mod dot;
mod layout;
mod svg;

use unicode_width::UnicodeWidthChar;

use crate::{ArcKind, NodeId, NodeKind, Quest, Question};

/// How many columns of text a node is wide.
const COLUMNS: usize = 30;

const INK: &str = "#222222";
const ASKED: &str = "#ffe08a";
const LEGAL: &str = "#c9ecd0";

/// A node as it is shown.
struct Label {
    /// Such as `GOAL 4`.
    heading: String,
    lines: Vec<String>,
    fill: &'static str,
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
            let (mark, fill) = match legal.get(&id) {
                _ if asked.contains(&id) => (": asked".to_owned(), ASKED),
                Some(distance) => (format!(": answer at {distance}"), LEGAL),
                None if node.kind == NodeKind::Goal => (String::new(), "#eef4fa"),
                None => (String::new(), "#ffffff"),
            };
            let heading = format!("{} {}{mark}", node.kind.name().to_uppercase(), node.number);
            Label { heading, lines: wrap(&self.wording(id).statement), fill }
        };
        self.structure.ids().map(label).collect()
    }
}

/// Breaks at spaces, and inside a word that is longer than a line. What XML cannot hold is a space.
fn wrap(text: &str) -> Vec<String> {
    let is_gap =
        |it: char| it.is_whitespace() || it.is_control() || "\u{fffe}\u{ffff}".contains(it);
    let width = |it: char| it.width().unwrap_or_default();
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        if used > 0 && used + 1 + word.chars().map(width).sum::<usize>() <= COLUMNS {
            line.push(' ');
            used += 1;
        } else if used > 0 {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        for letter in word.chars() {
            if used + width(letter) > COLUMNS {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(letter);
            used += width(letter);
        }
    }
    lines.push(line);
    lines
}
