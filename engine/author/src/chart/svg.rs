//! A chart as SVG. Attributes give it its light colours, so that it needs no style sheet.

use storyloom_quest::figure::{Element, columns};

use super::{
    Chart, GREY, Link, LinkKind, Row, RowKind,
    layout::{Capsule, Headings, LINE, Layout, MARGIN, SMALL_LETTER},
};

const INK: &str = "#24262a";
const SOFT: &str = "#62666d";
const RULE: &str = "#dcd9d1";
/// How wide a file's picture is with no lanes, and how much each adds.
const WIDTH: (usize, usize) = (480, 44);

const DARK: &str = "@media (prefers-color-scheme: dark) { \
    .chart .ground, .chart .thwarted .mark { fill: #1d2023 } .chart .words { fill: #e7e5e0 } \
    .chart :is(.thwarted, .start, .ending, .key) .words { fill: #a1a5ab } \
    .chart .rule { stroke: #3a3f46 } \
    .chart .tinted { fill: color-mix(in srgb, currentColor 60%, white) } }";

impl Chart {
    /// A file that needs nothing else. In a browser it follows the light or dark theme, and shows
    /// all the links of the row under the pointer.
    pub fn svg(&self) -> String {
        let hovers = (0..self.rows.len()).map(|row| {
            format!(
                " .chart:has([data-row='{row}']:hover) .link:is([data-from='{row}'], \
                 [data-to='{row}']) {{ visibility: visible; stroke-width: 2.2 }}"
            )
        });
        let style = Element::new("style").saying(&(DARK.to_owned() + &String::from_iter(hovers)));
        let width = WIDTH.0 + WIDTH.1 * self.lanes.len();
        self.drawing(width.try_into().unwrap_or(u16::MAX)).holding([style]).to_string()
    }

    /// The same for a page, which has styles of its own and so many pixels across.
    pub fn drawing(&self, width: u16) -> Element {
        let layout = &Layout::new(self, width.into());
        let (key, bottom) = self.key(layout);
        let (top, end) = (layout.y(0), layout.y(self.rows.len() - 1));
        let lanes = (0..self.lanes.len()).map(|lane| {
            rule(format!("M{} {top}V{end}", layout.x(lane))).with([("data-lane", lane)])
        });
        Element::picture(&format!("The plan of {}", self.title), [0, 0, layout.width, bottom])
            .with([("class", "chart")])
            .holding(lanes)
            .holding(layout.capsules().iter().map(|it| self.frame(layout, it)))
            .holding(self.links.iter().map(|it| self.link(layout, it)))
            .holding(self.rows.iter().enumerate().map(|(at, row)| self.row(layout, at, row)))
            .holding([self.headings(layout), key])
    }

    fn headings(&self, layout: &Layout) -> Element {
        let bottom = layout.top - 8;
        let headings = self.lanes.iter().enumerate().map(|(index, lane)| {
            let (x, group) = (layout.x(index), group("tinted", lane.colour));
            let group = group.with([("data-lane", index)]);
            match &layout.headings {
                Headings::Level(all) => {
                    let widest = all[index].iter().map(|it| columns(it)).max().unwrap_or_default();
                    let x = x - (SMALL_LETTER * widest as i32 - layout.lane).max(0) / 2;
                    let lines = (1 - all[index].len() as i32..).zip(&all[index]);
                    let lines = lines.map(|(at, line)| Element::text(x, bottom + 13 * at, line));
                    group.with([("text-anchor", "middle")]).holding(lines)
                }
                Headings::Slanted(all) => group
                    .with([(
                        "transform",
                        format!("translate({} {}) rotate(-50)", x + 2, bottom + 4),
                    )])
                    .holding([Element::text(0, 0, &all[index])]),
            }
        });
        Element::new("g")
            .with([("class", "headings"), ("font-size", "10.5"), ("font-weight", "600")])
            .with([("data-height", layout.top)])
            .holding(headings)
    }

    fn frame(&self, layout: &Layout, &Capsule { goal, last, reach }: &Capsule) -> Element {
        let row = &self.rows[goal];
        let (x, top) = (layout.x(row.lanes[0]) - reach, layout.y(goal) - reach);
        let height = layout.y(last) + reach - top;
        capsule([x, top, 2 * reach, height], row.thwarted)
            .with([("class", "frame"), ("color", self.colour(row))])
            .with([("data-goal", goal)])
    }

    fn link(&self, layout: &Layout, link: &Link) -> Element {
        let (line, head) = layout.route(link);
        let (name, colour) = match link.kind {
            LinkKind::Cause => ("cause", GREY),
            LinkKind::Motive => ("motive", self.colour(&self.rows[link.to])),
        };
        let is_imagined = self.rows[link.to].thwarted && link.kind == LinkKind::Cause;
        let class = format!("link {name}{}", if link.minor { " minor" } else { "" });
        arrow(group(&class, colour), link.kind, &line, &head)
            .with([("data-from", link.from), ("data-to", link.to)])
            .with(link.minor.then_some(("visibility", "hidden")))
            .with(is_imagined.then_some(("stroke-opacity", 0.45)))
    }

    fn row(&self, layout: &Layout, index: usize, row: &Row) -> Element {
        let (band, y) = (&layout.bands[index], layout.y(index));
        let is_imagined = row.thwarted && matches!(row.kind, RowKind::Step { .. });
        let (name, class, fill, slant) = match row.kind {
            RowKind::Start => ("start", "words", SOFT, "normal"),
            RowKind::Step { .. } if is_imagined => ("step", "words", SOFT, "italic"),
            RowKind::Step { .. } => ("step", "words", INK, "normal"),
            RowKind::Goal { .. } => ("goal", "tinted", "currentColor", "italic"),
            RowKind::Ending => ("ending", "words", SOFT, "normal"),
        };
        let shade = Element::new("rect")
            .with([("class", "band"), ("fill", GREY)])
            .with([("fill-opacity", if is_imagined { 0.09 } else { 0.0 })])
            .with([("x", 4), ("y", y - band.height / 2), ("rx", 6)])
            .with([("width", layout.width - 8), ("height", band.height)]);
        let (x, first) = (layout.edge() + MARGIN, y + 4 - LINE * (band.lines.len() as i32 - 1) / 2);
        let lines = (0..).zip(&band.lines).map(|(at, it)| Element::text(x, first + LINE * at, it));
        let words =
            Element::new("g").with([("class", class), ("fill", fill), ("font-style", slant)]);
        let step = match row.kind {
            RowKind::Step { step, .. } => Some(("data-step", step)),
            _ => None,
        };
        let class = format!("row {name}{}", if row.thwarted { " thwarted" } else { "" });
        group(&class, self.colour(row))
            .with([("data-row", index)].into_iter().chain(step))
            .holding([shade])
            .holding(across(layout, row, y))
            .holding(row.lanes.iter().map(|&lane| {
                mark(&row.kind, row.thwarted, layout.radius)
                    .with([("color", self.lanes[lane].colour)])
                    .with([("transform", format!("translate({} {y})", layout.x(lane)))])
            }))
            .holding([words.holding(lines)])
    }

    /// A sample of each sign that is used, and where the picture then ends.
    fn key(&self, layout: &Layout) -> (Element, i32) {
        let sample = |kind| arrow(group("sample", GREY), kind, "M0 0H18", "M22 0l-6 -3.5v7z");
        let has = |kind| self.links.iter().any(|it| it.kind == kind && !it.minor);
        let has_frames = self.rows.iter().any(|it| matches!(it.kind, RowKind::Goal { .. }));
        let imagined = RowKind::Step { step: 0, number: None, happening: false };
        let imagined = mark(&imagined, true, 7).with([("transform", "translate(14)")]);
        let signs = [
            (has(LinkKind::Cause), sample(LinkKind::Cause), "makes possible"),
            (has(LinkKind::Motive), sample(LinkKind::Motive), "motivates"),
            (has_frames, capsule([0, -6, 22, 12], false), "frame of commitment"),
            (self.rows.iter().any(|it| it.thwarted), imagined, "thwarted"),
        ];
        let (mut x, mut y) = (MARGIN, layout.bottom + 18);
        let signs = signs.into_iter().filter(|it| it.0).map(|(_, sign, meaning)| {
            let width = 40 + 6 * meaning.len() as i32;
            if x + width > layout.width {
                (x, y) = (MARGIN, y + 20);
            }
            let place = [("transform", format!("translate({x} {y})"))];
            x += width;
            let words = Element::text(28, 4, meaning).with([("class", "words"), ("fill", SOFT)]);
            Element::new("g").with(place).holding([sign, words])
        });
        let key = group("key", GREY).with([("font-size", 11)]).holding(signs);
        (key, y + 18)
    }
}

fn group(class: &str, colour: &str) -> Element {
    Element::new("g").with([("class", class), ("color", colour), ("fill", "currentColor")])
}

fn rule(path: String) -> Element {
    Element::new("path").with([("class", "rule"), ("d", &path), ("stroke", RULE)])
}

fn arrow(group: Element, kind: LinkKind, line: &str, head: &str) -> Element {
    let line = Element::new("path")
        .with([("d", line), ("fill", "none"), ("stroke", "currentColor")])
        .with((kind == LinkKind::Motive).then_some(("stroke-dasharray", "4 3")));
    group.with([("stroke-width", 1.3)]).holding([line, Element::new("path").with([("d", head)])])
}

fn capsule([x, y, width, height]: [i32; 4], is_thwarted: bool) -> Element {
    Element::new("rect")
        .with([("x", x), ("y", y), ("width", width), ("height", height)])
        .with([("rx", width.min(height) / 2)])
        .with([("fill", "currentColor"), ("stroke", "currentColor")])
        .with([("fill-opacity", 0.13), ("stroke-opacity", if is_thwarted { 0.8 } else { 0.35 })])
        .with(is_thwarted.then_some(("stroke-dasharray", "2 3")))
}

/// The line of the start or the ending, or the bar of a joint step.
fn across(layout: &Layout, row: &Row, y: i32) -> Option<Element> {
    match row.lanes[..] {
        [] => Some(rule(format!("M{MARGIN} {y}H{}", layout.edge())).with([("stroke-width", 2)])),
        [_] => None,
        [first, .., last] => {
            let bar = format!("M{} {y}H{}", layout.x(first), layout.x(last));
            let bar =
                Element::new("path").with([("class", "joint"), ("d", &bar), ("stroke", GREY)]);
            Some(bar.with([("stroke-width", 7.0), ("stroke-opacity", 0.4)]))
        }
    }
}

/// A disc for a step, a square for a happening and a diamond for a goal, about the origin.
fn mark(kind: &RowKind, is_thwarted: bool, radius: i32) -> Element {
    let (shape, label) = match *kind {
        RowKind::Step { number, happening, .. } => {
            let shape = Element::new("rect")
                .with([
                    ("x", -radius),
                    ("y", -radius),
                    ("width", 2 * radius),
                    ("height", 2 * radius),
                ])
                .with([("rx", if happening { 4 } else { radius })]);
            (shape, Some(number.map_or("×".to_owned(), |it| it.to_string())))
        }
        _ => (Element::new("path").with([("d", "M0 -6L6 0L0 6L-6 0z")]), None),
    };
    let (fill, ink) =
        if is_thwarted { ("white", "currentColor") } else { ("currentColor", "white") };
    let shape = shape.with([("class", "mark"), ("fill", fill), ("stroke", "currentColor")]);
    let label = label.map(|label| {
        Element::text(0, 3.5, &label)
            .with([("fill", ink), ("text-anchor", "middle"), ("font-weight", "600")])
            .with([("font-size", if label.len() > 2 { 8 } else { 10 })])
    });
    let class = is_thwarted.then_some(("class", "thwarted"));
    Element::new("g").with(class).holding([shape]).holding(label)
}
