//! One SVG file that needs nothing else.

use super::{
    INK, Label, colour,
    layout::{LINE_HEIGHT, Layout, NODE_WIDTH, Place, Point, along},
};
use crate::{Arc, ArcKind, Node, NodeKind, Quest, Question, figure::Element};

/// The room for the key, below the graph.
const KEY_HEIGHT: f64 = 36.0;

impl Quest {
    /// The graph as a picture. With a question, its legal answers are marked.
    pub fn svg(&self, question: Option<&Question>) -> String {
        self.drawing(question).to_string()
    }

    /// The same for a page, which finds nodes and arcs by their classes and numbers.
    pub fn drawing(&self, question: Option<&Question>) -> Element {
        let (structure, labels) = (&self.structure, self.labels(question));
        let layout = Layout::new(structure, |node| 1 + labels[node.0].lines.len());
        let [(left, top), (right, bottom)] = layout.corners;
        let bounds = [left, top, right - left, bottom + KEY_HEIGHT - top].map(|it| it as i32);
        let arcs = || structure.arcs().iter().zip(&layout.curves);
        let of_arc = |arc: &Arc, part: Element| {
            let ends = [("data-from", arc.from), ("data-to", arc.to)];
            part.with([("class", format!("arc {}", arc.kind.name()))])
                .with([("color", colour(arc.kind))])
                .with(ends.map(|(name, node)| (name, structure[node].number)))
        };
        let nodes = structure.nodes().iter().zip(&labels).zip(&layout.places);
        let key = (0..).zip(ArcKind::ALL).map(|(place, kind)| {
            let letter = Element::new("tspan").with([("font-weight", "bold")]);
            Element::text(60 + 122 * place, bottom + 14.0, "")
                .with([("class", "key"), ("color", colour(kind)), ("fill", "currentColor")])
                .holding([letter.saying(kind.letter())])
                .saying(&format!(" {}", kind.name()))
        });
        Element::picture("QUEST knowledge structure", bounds)
            .with([("class", "quest"), ("text-anchor", "middle")])
            .holding(ArcKind::ALL.map(arrowhead))
            .holding(arcs().map(|(arc, curve)| of_arc(arc, path(arc.kind, curve))))
            .holding(arcs().map(|(arc, curve)| of_arc(arc, letter(arc.kind, curve))))
            .holding(nodes.map(|((node, label), place)| node_box(node, label, place)))
            .holding(key)
    }
}

fn arrowhead(kind: ArcKind) -> Element {
    Element::new("marker")
        .with([("id", kind.name()), ("orient", "auto")])
        .with([("markerWidth", 7), ("markerHeight", 6), ("refX", 6), ("refY", 3)])
        .holding([Element::new("path").with([("d", "M0 0L7 3L0 6z"), ("fill", colour(kind))])])
}

fn path(kind: ArcKind, curve: &[Point; 4]) -> Element {
    let [a, b, c, d] = curve.map(|(x, y)| format!("{x:.1} {y:.1}"));
    Element::new("path")
        .with([
            ("d", format!("M{a}C{b} {c} {d}")),
            ("marker-end", format!("url(#{})", kind.name())),
        ])
        .with([("fill", "none"), ("stroke", "currentColor"), ("stroke-width", "1.3")])
}

fn letter(kind: ArcKind, curve: &[Point; 4]) -> Element {
    // Initiate arcs cross the outcome arcs at their middles.
    let (x, y) = along(curve, if kind == ArcKind::Outcome { 0.07 } else { 0.5 });
    let ring = [("r", "7.5"), ("fill", "white"), ("stroke", "currentColor")];
    let face = [("font-size", "10"), ("font-weight", "bold"), ("fill", "currentColor")];
    Element::new("g").with([("transform", format!("translate({x:.1} {y:.1})"))]).holding([
        Element::new("circle").with(ring),
        Element::text(0, 3.5, kind.letter()).with(face),
    ])
}

fn node_box(node: &Node, label: &Label, &Place { x, y, height }: &Place) -> Element {
    let Label { heading, lines, mark } = label;
    let middle = x + NODE_WIDTH / 2.0;
    let round = if node.kind == NodeKind::Goal { 14.0 } else { 0.0 };
    let frame = Element::new("rect")
        .with([("x", x), ("y", y), ("width", NODE_WIDTH), ("height", height), ("rx", round)])
        .with([("fill", mark.fill()), ("stroke", INK)]);
    let heading = Element::text(middle, y + 16.0, heading);
    let line = |(at, line): (i32, &String)| {
        Element::text(middle, y + 17.0 + LINE_HEIGHT * f64::from(at), line)
    };
    Element::new("g")
        .with([("class", &*format!("node {}", mark.name())), ("fill", INK)])
        .with([("data-node", node.number)])
        .holding([frame, heading.with([("font-size", "10"), ("font-weight", "bold")])])
        .holding((1..).zip(lines).map(line))
}
