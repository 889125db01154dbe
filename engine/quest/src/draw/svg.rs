//! One SVG file that needs nothing else.

use super::{
    INK, Label, colour,
    layout::{LINE_HEIGHT, Layout, NODE_WIDTH, Place, Point, along},
};
use crate::{ArcKind, NodeKind, Quest, Question};

/// The room for the key, below the graph.
const KEY_HEIGHT: f64 = 36.0;

impl Quest {
    /// The graph as a picture. With a question, its legal answers are marked.
    pub fn svg(&self, question: Option<&Question>) -> String {
        let (structure, labels) = (&self.structure, self.labels(question));
        let layout = Layout::new(structure, |node| 1 + labels[node.0].lines.len());
        let [(left, top), (right, bottom)] = layout.corners;
        let (width, height) = (right - left, bottom + KEY_HEIGHT - top);
        let mut parts = vec![format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"{left:.0} {top:.0} {width:.0} {height:.0}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" text-anchor=\"middle\">\n\
             <title>QUEST knowledge structure</title>\n\
             <rect x=\"{left:.0}\" y=\"{top:.0}\" width=\"100%\" height=\"100%\" fill=\"white\"/>"
        )];
        parts.extend(ArcKind::ALL.map(arrowhead));
        let arcs = || structure.arcs().iter().zip(&layout.curves);
        parts.extend(arcs().map(|(arc, curve)| path(arc.kind, curve)));
        parts.extend(arcs().map(|(arc, curve)| letter(arc.kind, curve)));
        for ((node, label), place) in structure.nodes().iter().zip(&labels).zip(&layout.places) {
            parts.push(node_box(node.kind, label, place));
        }
        for (place, kind) in (0..).zip(ArcKind::ALL) {
            parts.push(format!(
                "<text x=\"{}\" y=\"{:.0}\" fill=\"{}\"><tspan font-weight=\"bold\">{}</tspan> {}</text>",
                60 + 122 * place,
                bottom + 14.0,
                colour(kind),
                kind.letter(),
                kind.name()
            ));
        }
        parts.join("\n") + "\n</svg>"
    }
}

fn arrowhead(kind: ArcKind) -> String {
    format!(
        "<marker id=\"{}\" markerWidth=\"7\" markerHeight=\"6\" refX=\"6\" refY=\"3\" \
         orient=\"auto\"><path d=\"M0 0L7 3L0 6z\" fill=\"{}\"/></marker>",
        kind.name(),
        colour(kind)
    )
}

fn path(kind: ArcKind, curve: &[Point; 4]) -> String {
    let [a, b, c, d] = curve.map(|(x, y)| format!("{x:.1} {y:.1}"));
    format!(
        "<path d=\"M{a}C{b} {c} {d}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.3\" \
         marker-end=\"url(#{})\"/>",
        colour(kind),
        kind.name()
    )
}

fn letter(kind: ArcKind, curve: &[Point; 4]) -> String {
    // Initiate arcs cross the outcome arcs at their middles.
    let (x, y) = along(curve, if kind == ArcKind::Outcome { 0.07 } else { 0.5 });
    let colour = colour(kind);
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"7.5\" fill=\"white\" stroke=\"{colour}\"/>\
         <text x=\"{x:.1}\" y=\"{:.1}\" \
         font-size=\"10\" font-weight=\"bold\" fill=\"{colour}\">{}</text>",
        y + 3.5,
        kind.letter()
    )
}

fn node_box(kind: NodeKind, label: &Label, &Place { x, y, height }: &Place) -> String {
    let Label { heading, lines, fill } = label;
    let (middle, round) = (x + NODE_WIDTH / 2.0, if kind == NodeKind::Goal { 14 } else { 0 });
    let line = |(at, line): (i32, &String)| {
        let y = y + 17.0 + LINE_HEIGHT * f64::from(at);
        format!("<text x=\"{middle}\" y=\"{y}\">{}</text>", escape(line))
    };
    format!(
        "<g fill=\"{INK}\"><rect x=\"{x}\" y=\"{y}\" width=\"{NODE_WIDTH}\" height=\"{height}\" \
         rx=\"{round}\" fill=\"{fill}\" stroke=\"{INK}\"/><text x=\"{middle}\" y=\"{}\" \
         font-size=\"10\" font-weight=\"bold\">{heading}</text>{}</g>",
        y + 16.0,
        String::from_iter((1..).zip(lines).map(line))
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
