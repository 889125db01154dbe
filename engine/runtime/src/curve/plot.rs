//! Draws the training and validation curves as an SVG that needs no other file.

use super::series::Point;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 420.0;
/// The edges of the area inside the axes.
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 32.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = HEIGHT - 56.0;

/// Each curve's name and colour. Blue and orange stay apart for the colour-blind.
const CURVES: [(&str, &str); 2] = [("training", "#0072b2"), ("validation", "#d55e00")];
/// A curve with no more points than this has each one marked.
const FEW: usize = 60;

pub fn svg(series: [&[Point]; 2], unit: &str) -> String {
    let points = || series.into_iter().flatten();
    let across = Axis::over(points().map(|point| point.done as f64).chain([0.0, 5.0]));
    let up = Axis::over(points().map(|point| point.loss));
    let x = |done: f64| LEFT + (RIGHT - LEFT) * across.share(done);
    let y = |loss: f64| BOTTOM - (BOTTOM - TOP) * up.share(loss);

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">"#
        ),
        "<title>The loss in training</title>".to_owned(),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#),
        text((LEFT + RIGHT) / 2.0, HEIGHT - 14.0, "middle", unit),
        text(LEFT - 8.0, TOP - 20.0, "end", "loss"),
    ];
    for (tick, label) in across.ticks() {
        parts.push(line([(x(tick), TOP), (x(tick), BOTTOM)], "#e4e4e4", 1.0));
        parts.push(text(x(tick), BOTTOM + 20.0, "middle", &label));
    }
    for (tick, label) in up.ticks() {
        parts.push(line([(LEFT, y(tick)), (RIGHT, y(tick))], "#e4e4e4", 1.0));
        parts.push(text(LEFT - 8.0, y(tick) + 4.0, "end", &label));
    }
    parts.push(line([(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], "#444444", 1.0));

    let mut key = LEFT + 40.0;
    for (points, (name, colour)) in series.into_iter().zip(CURVES) {
        let Some(last) = points.last() else { continue };
        let places = points.iter().map(|point| (x(point.done as f64), y(point.loss)));
        parts.push(line(places.clone(), colour, 1.5));
        if points.len() <= FEW {
            let dot =
                |(x, y)| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#);
            parts.extend(places.map(dot));
        }
        parts.push(line([(key, TOP - 24.0), (key + 24.0, TOP - 24.0)], colour, 3.0));
        let label = format!("{name}, last {}", number(last.loss, 0.001));
        parts.push(text(key + 32.0, TOP - 20.0, "start", &label));
        key += 220.0;
    }
    parts.join("\n") + "\n</svg>\n"
}

/// A range that begins and ends on a round number.
struct Axis {
    low: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        // A flat curve has a range too, and halving first keeps the widest one finite.
        let rough = ((high / 2.0 - low / 2.0) / 4.0).max(high.abs() * 1e-4).max(1e-6);
        let power = 10_f64.powf(rough.log10().floor());
        let round = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough);
        let step = round.unwrap_or(10.0) * power;
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        Self { low: first * step, step, steps: ((last - first) as u32).max(1) }
    }

    /// 0 at the low end, and 1 at the high.
    fn share(&self, value: f64) -> f64 {
        (value / self.step - self.low / self.step) / f64::from(self.steps)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let ticks = (0..=self.steps).map(|index| self.low + f64::from(index) * self.step);
        ticks.map(|tick| (tick, number(tick, self.step)))
    }
}

/// With as many digits as tell apart numbers that are `step` apart: `4.5`, `250k`.
fn number(value: f64, step: f64) -> String {
    if value.abs() >= 1e15 {
        return format!("{value:.1e}");
    } else if value.abs() < step / 2.0 {
        return "0".to_owned();
    }
    let scales = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let fits = |(scale, _): &(f64, _)| step * 10.0 >= *scale && value.abs() >= *scale;
    let (scale, suffix) = scales.into_iter().find(fits).unwrap_or((1.0, ""));
    let decimals = (-(step / scale).log10() - 1e-9).ceil().max(0.0) as usize;
    format!("{:.decimals$}{suffix}", value / scale)
}

fn line(places: impl IntoIterator<Item = (f64, f64)>, colour: &str, width: f64) -> String {
    let places =
        Vec::from_iter(places.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
    format!(r#"<polyline points="{places}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace(char::is_control, " ").replace('&', "&amp;");
    let words = words.replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers_that_cover_the_values() {
        let labels = |values: [f64; 2]| {
            Vec::from_iter(Axis::over(values.into_iter()).ticks().map(|tick| tick.1)).join(" ")
        };
        assert_eq!(labels([4.2, 9.1]), "4 5 6 7 8 9 10");
        assert_eq!(labels([0.93, 1.21]), "0.90 0.95 1.00 1.05 1.10 1.15 1.20 1.25");
        assert_eq!(labels([0.0, 2.4e6]), "0 500k 1.0M 1.5M 2.0M 2.5M");
    }

    #[test]
    fn one_point_a_flat_curve_and_a_diverged_one_are_all_drawn() {
        for losses in [&[3.0][..], &[0.0, 0.0], &[-2.0, -2.0], &[5.0, 1e38], &[-1e300, 1e300]] {
            let points =
                Vec::from_iter(losses.iter().zip(0..).map(|(&loss, done)| Point { done, loss }));
            let svg = svg([&points, &[]], "tokens");
            assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 8000, "{svg}");
            assert_eq!(svg.matches("<circle").count(), losses.len());
        }
    }

    #[test]
    fn a_plugins_unit_stays_text() {
        let svg = svg([&[Point { done: 1, loss: 1.0 }], &[]], "<script>&");
        assert!(svg.contains(">&lt;script&gt;&amp;</text>"));
    }
}
