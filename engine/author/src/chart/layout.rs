//! Where things go in the SVG: lanes on the left, words on the right, and time running down.
//!
//! Only marks stand in the lanes, so that a dozen fit beside the words. A link runs down a lane or
//! the gutter beside it and then along the row that it leads to, where there is no other mark.

use storyloom_quest::figure::{columns, wrap};

use super::{Chart, Link, RowKind};

pub const MARGIN: i32 = 12;
pub const LINE: i32 = 16;
/// A generous width for ten columns of a row's words, and for one of a heading's.
const TEN_LETTERS: i32 = 66;
pub const SMALL_LETTER: i32 = 6;
/// A lane's least and greatest width.
const LANE: (i32, i32) = (24, 76);
const LEAST_WORDS: i32 = 170;
/// The most columns of a heading that is set at a slant.
const SLANTED: usize = 18;

pub struct Layout<'c> {
    chart: &'c Chart,
    pub width: i32,
    pub lane: i32,
    /// The radius of a step's mark.
    pub radius: i32,
    pub headings: Headings,
    /// Where the headings end.
    pub top: i32,
    pub bands: Vec<Band>,
    pub bottom: i32,
}

pub enum Headings {
    /// Each lane's lines.
    Level(Vec<Vec<String>>),
    Slanted(Vec<String>),
}

/// One row's place.
pub struct Band {
    pub middle: i32,
    pub height: i32,
    pub lines: Vec<String>,
}

/// The outline of a frame of commitment.
pub struct Capsule {
    pub goal: usize,
    pub last: usize,
    /// How far it reaches from its lane's middle. It is wider than those that it overlaps and outlasts.
    pub reach: i32,
}

impl<'c> Layout<'c> {
    /// It is `width` wide, unless the lanes leave too little for the words.
    pub fn new(chart: &'c Chart, width: i32) -> Self {
        let count = chart.lanes.len().max(1) as i32;
        let lane = ((width - 2 * MARGIN) * 53 / 100 / count).clamp(LANE.0, LANE.1);
        let words = (width - 3 * MARGIN - lane * count).max(LEAST_WORDS);
        let headings = headings(chart, lane);
        let top = match &headings {
            Headings::Level(all) => 13 * all.iter().map(Vec::len).max().unwrap_or(0) as i32,
            Headings::Slanted(all) => {
                5 * all.iter().map(|it| columns(it)).max().unwrap_or(0) as i32
            }
        } + 22;
        let mut bottom = top;
        let bands = Vec::from_iter(chart.rows.iter().map(|row| {
            let lines = wrap(&row.text, (10 * words / TEN_LETTERS) as usize);
            let height = (LINE * lines.len() as i32 + 8).max(32);
            bottom += height;
            Band { middle: bottom - height / 2, height, lines }
        }));
        let (width, radius) = (3 * MARGIN + lane * count + words, (lane / 3 + 1).min(10));
        Self { chart, width, lane, radius, headings, top, bands, bottom }
    }

    pub fn x(&self, lane: usize) -> i32 {
        MARGIN + self.lane * lane as i32 + self.lane / 2
    }

    pub fn y(&self, row: usize) -> i32 {
        self.bands[row].middle
    }

    /// Where the lanes end.
    pub fn edge(&self) -> i32 {
        MARGIN + self.lane * self.chart.lanes.len().max(1) as i32
    }

    /// The longest first, so that those within it are drawn over it.
    pub fn capsules(&self) -> Vec<Capsule> {
        let rows = &self.chart.rows;
        let spans = rows.iter().enumerate().filter_map(|(goal, row)| match &row.kind {
            RowKind::Goal { members, .. } => Some((goal, goal.max(*members.last()?))),
            _ => None,
        });
        let mut spans = Vec::from_iter(spans);
        spans.sort_by_key(|(goal, last)| last - goal);
        let mut capsules = Vec::<Capsule>::new();
        for (goal, last) in spans {
            let overlaps = |it: &&Capsule| {
                rows[it.goal].lanes == rows[goal].lanes && it.goal <= last && goal <= it.last
            };
            let inner = capsules.iter().filter(overlaps).map(|it| it.reach).max();
            let reach = (inner.unwrap_or(self.radius + 1) + 3).min(self.lane / 2);
            capsules.push(Capsule { goal, last, reach });
        }
        capsules.reverse();
        capsules
    }

    /// A link's line and its arrowhead, as the data of two paths.
    pub fn route(&self, &Link { from, to, .. }: &Link) -> (String, String) {
        let (rows, radius) = (&self.chart.rows, self.radius);
        let (sources, targets) = (&rows[from].lanes, &rows[to].lanes);
        let pairs = sources.iter().flat_map(|&a| targets.iter().map(move |&b| (a, b)));
        let only = sources.iter().chain(targets).next().copied().unwrap_or_default();
        let (a, b) = pairs.min_by_key(|(a, b)| a.abs_diff(*b)).unwrap_or((only, only));
        let (x1, y1, x2, y2) = (self.x(a), self.y(from), self.x(b), self.y(to));

        let is_clear = rows[from + 1..to].iter().all(|row| !row.lanes.contains(&a));
        let side = if b < a { -1 } else { 1 };
        // Links from one step share their line, and those from its neighbours run beside it.
        let aside = self.lane / 2 + (from as i32 % 3 - 1) * (self.lane / 12);
        let x = if is_clear { x1 } else { x1 + side * aside };
        let leaving = match (sources.is_empty(), is_clear) {
            (true, _) => format!("M{x} {y1}"),
            (false, true) => format!("M{x} {}", y1 + radius),
            (false, false) => format!("M{} {y1}Q{x} {y1} {x} {}", x1 + side * radius, y1 + 12),
        };
        let gap = match rows[to].kind {
            RowKind::Step { .. } => radius + 1,
            RowKind::Goal { .. } => 7,
            RowKind::Start | RowKind::Ending => 1,
        };
        if targets.is_empty() || x == x2 {
            let tip = y2 - gap;
            return (format!("{leaving}V{}", tip - 4), format!("M{x} {tip}l-3.5 -6h7z"));
        }
        let way = (x2 - x).signum();
        let tip = x2 - way * gap;
        let bend = ((tip - x).abs() - 4).clamp(0, 12);
        let turn = format!("V{}Q{x} {y2} {} {y2}H{}", y2 - 12, x + way * bend, tip - way * 4);
        (leaving + &turn, format!("M{tip} {y2}l{} -3.5v7z", -6 * way))
    }
}

/// Level, if no word need be broken.
fn headings(chart: &Chart, lane: i32) -> Headings {
    let (names, most) = (chart.lanes.iter().map(|it| &it.name), (lane / SMALL_LETTER) as usize);
    // The first can spread into the margin.
    let rooms =
        [most + (MARGIN / SMALL_LETTER) as usize].into_iter().chain(std::iter::repeat(most));
    let level = names.clone().zip(rooms).map(|(name, room)| {
        let is_whole = name.split_whitespace().all(|word| columns(word) <= room);
        Some(wrap(name, room)).filter(|lines| is_whole && lines.len() <= 3)
    });
    let shortened = |name: &String| match &wrap(name, SLANTED)[..] {
        [first, _, ..] => format!("{first}…"),
        whole => whole.concat(),
    };
    let slanted = || Headings::Slanted(names.map(shortened).collect());
    level.collect::<Option<_>>().map_or_else(slanted, Headings::Level)
}
