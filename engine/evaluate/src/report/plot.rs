//! One column's estimates and intervals, on a common axis.

use super::{Cell, Column, Figure, Table, html::escape};

/// None if the column has no figures, or has some that must not be compared.
pub fn of(table: &Table, column: usize) -> Option<String> {
    let (Column { name, digits, about }, figures) = (&table.columns[column], table.figures(column));
    if figures.clone().any(|figure| figure.vocabulary.is_some()) {
        return None;
    }
    let axis = Axis::around(figures.flat_map(span).filter(|end| end.is_finite()))?;
    let grid = String::from_iter(axis.ticks().map(|tick| {
        format!(
            "<line class=\"tick\" x1=\"{0}\" x2=\"{0}\" y1=\"0\" y2=\"100%\"/>",
            axis.place(tick)
        )
    }));
    let line = |row: &Vec<Cell>| {
        let marks = row[column].figure().map_or_else(String::new, |figure| {
            let ([low, high], value) = (span(figure).map(|it| axis.place(it)), axis.place(figure.value));
            format!("<line x1=\"{low}\" x2=\"{high}\" y1=\"50%\" y2=\"50%\"/><circle cx=\"{value}\" cy=\"50%\" r=\"3.5\"/>")
        });
        let [label, value] = [&row[0], &row[column]].map(|cell| escape(&cell.parts(*digits).0));
        format!(
            "<span>{label}</span><svg aria-hidden=\"true\">{grid}{marks}</svg><data>{value}</data>\n"
        )
    };
    let decimals = (-axis.step.log10().floor()).max(0.0) as usize;
    let labels = String::from_iter(axis.ticks().map(|tick| {
        format!("<text x=\"{}\" y=\"70%\">{tick:.decimals$}</text>", axis.place(tick))
    }));
    Some(format!(
        "<figure><figcaption><b>{}</b> {}</figcaption><div class=\"plot\">\n{}\
         <span></span><svg aria-hidden=\"true\">{labels}</svg></div></figure>\n",
        escape(name),
        escape(about),
        String::from_iter(table.rows.iter().map(line)),
    ))
}

fn span(figure: &Figure) -> [f64; 2] {
    figure.interval.map_or([figure.value; 2], |it| [it.low, it.high])
}

/// From one multiple of a round step to another.
struct Axis {
    step: f64,
    first: i64,
    last: i64,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let (low, high) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
        let rough = (high - low).max(high.abs() * 1e-3).max(1e-3) / 3.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0, 10.0].map(|it| it * power).into_iter().find(|&it| it >= rough)?;
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        step.is_finite().then_some(Self { step, first, last })
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.first..=self.last).map(|tick| tick as f64 * self.step)
    }

    fn place(&self, value: f64) -> String {
        let share = (value / self.step - self.first as f64) / (self.last - self.first) as f64;
        format!("{:.1}%", 100.0 * share.clamp(0.0, 1.0))
    }
}
