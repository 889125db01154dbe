//! Where things go in the SVG: goals on the left, events on the right, and time running down.

use crate::{Arc, ArcKind, NodeId, NodeKind, Structure, structure::Move};

pub const NODE_WIDTH: f64 = 230.0;
pub const LINE_HEIGHT: f64 = 16.0;
const BETWEEN_COLUMNS: f64 = 150.0;
const BETWEEN_ROWS: f64 = 18.0;
const MARGIN: f64 = 20.0;

pub type Point = (f64, f64);

/// A node's box, by its top left corner.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub x: f64,
    pub y: f64,
    pub height: f64,
}

pub struct Layout {
    pub places: Vec<Place>,
    /// For each arc, the four points of a Bézier curve.
    pub curves: Vec<[Point; 4]>,
    /// The box about all of it: its top left corner, and its bottom right.
    pub corners: [Point; 2],
}

impl Layout {
    /// `lines` counts each node's lines of text.
    pub fn new(structure: &Structure, lines: impl Fn(NodeId) -> usize) -> Self {
        let (mut places, mut y) = (vec![Place::default(); structure.nodes().len()], 0.0);
        for row in rows(structure) {
            let most = row.iter().map(|&node| lines(node)).max().unwrap_or_default();
            let height = most as f64 * LINE_HEIGHT + 12.0;
            for node in row {
                let is_goal = structure[node].kind == NodeKind::Goal;
                let x = if is_goal { 0.0 } else { NODE_WIDTH + BETWEEN_COLUMNS };
                places[node.0] = Place { x, y, height };
            }
            y += height + BETWEEN_ROWS;
        }
        let curves = Vec::from_iter(structure.arcs().iter().map(|arc| curve(arc, &places)));
        let middles = curves.iter().map(|it| along(it, 0.5).0);
        let left = middles.clone().fold(0.0, f64::min);
        let right = middles.fold(2.0 * NODE_WIDTH + BETWEEN_COLUMNS, f64::max);
        Self { places, curves, corners: [(left - MARGIN, -MARGIN), (right + MARGIN, y)] }
    }
}

/// A goal shares its row with its outcome, if that is the next node.
fn rows(structure: &Structure) -> Vec<Vec<NodeId>> {
    let is_outcome = |&goal: &NodeId, &event: &NodeId| {
        structure.next(goal, &[Move::Forward(ArcKind::Outcome)]).any(|it| it == event)
    };
    Vec::from_iter(structure.ids()).chunk_by(is_outcome).map(<[_]>::to_vec).collect()
}

fn curve(arc: &Arc, places: &[Place]) -> [Point; 4] {
    let (from, to) = (places[arc.from.0], places[arc.to.0]);
    // An arc meets each box on the side of its middle that faces the other, so that few ends meet.
    let lean = (to.y - from.y).clamp(-1.0, 1.0) * 0.22;
    let (y1, y2) = (from.y + from.height * (0.5 + lean), to.y + to.height * (0.5 - lean));
    let bulge = 8.0 + 5.5 * (y2 - y1).abs().sqrt();
    let reach = BETWEEN_COLUMNS * 0.7;
    let (x1, out1, x2, out2) = match arc.kind {
        ArcKind::Reason => (from.x, -bulge, to.x, -bulge),
        ArcKind::Consequence => (from.x + NODE_WIDTH, bulge, to.x + NODE_WIDTH, bulge),
        ArcKind::Implies => (from.x + NODE_WIDTH, bulge + 30.0, to.x + NODE_WIDTH, bulge + 30.0),
        ArcKind::Outcome => (from.x + NODE_WIDTH, reach, to.x, -reach),
        ArcKind::Initiate => (from.x, -reach, to.x + NODE_WIDTH, reach),
    };
    [(x1, y1), (x1 + out1, y1), (x2 + out2, y2), (x2, y2)]
}

/// The point at `t`, from 0 to 1, along a curve.
pub fn along(curve: &[Point; 4], t: f64) -> Point {
    let u = 1.0 - t;
    let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
    curve.iter().zip(weights).fold((0.0, 0.0), |(x, y), (it, w)| (x + it.0 * w, y + it.1 * w))
}
