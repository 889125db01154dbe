//! Paired tests of one row against another, and their table.

use storyloom_runtime::Result;

use super::{Experiment, scores::Scores};
use crate::{
    Cell, Column, Figure, Role, Table,
    metrics::{Measure, Scale},
    statistics::{self, Estimate, Summary, Tail, Total, Undefined},
};

/// A smaller difference is the arithmetic's.
const ROUNDING: f64 = 1e-12;

/// One row against another, on the items that both have a value for.
pub struct Comparison {
    pub metric: usize,
    pub row: usize,
    pub against: usize,
    items: usize,
    difference: Option<f64>,
    estimate: Option<Estimate>,
    effect: Option<f64>,
    p: Option<f64>,
    pub adjusted: Option<f64>,
}

impl Experiment<'_> {
    /// Timings are not tested, or every adjusted p-value would depend on the machine's load.
    pub(super) fn comparisons(&self, scores: &[Scores]) -> Result<Vec<Comparison>> {
        let mut all = Vec::new();
        for (at, metric) in self.metrics.iter().enumerate() {
            if metric.scale == Scale::Timing || matches!(metric.measure, Measure::Pooled { .. }) {
                continue;
            }
            for (place, &against) in self.against.iter().enumerate() {
                let is_comparable = |&row: &usize| {
                    let is_alike = scores[row].vocabulary == scores[against].vocabulary;
                    !self.against[..=place].contains(&row)
                        && (metric.scale != Scale::Perplexity || is_alike)
                };
                for row in (0..scores.len()).filter(is_comparable) {
                    all.push(self.compare(scores, at, row, against)?);
                }
            }
        }
        all.retain(|comparison| comparison.items > 0);
        let adjusted = statistics::holm(&Vec::from_iter(all.iter().map(|it| it.p)));
        Ok(all
            .into_iter()
            .zip(adjusted)
            .map(|(it, adjusted)| Comparison { adjusted, ..it })
            .collect())
    }

    fn compare(
        &self,
        scores: &[Scores],
        metric: usize,
        row: usize,
        against: usize,
    ) -> Result<Comparison> {
        let mut stories = [(); 2].map(|()| vec![Total::default(); self.items.story_count]);
        let mut differences = Vec::new();
        let pairs = scores[row].column(metric)?.zip(scores[against].column(metric)?);
        for ((a, b), &story) in pairs.zip(&self.items.stories) {
            let (a, b) = (a?, b?);
            if a.weight > 0.0 && b.weight > 0.0 {
                stories[0][story as usize] += a;
                stories[1][story as usize] += b;
                differences.push(a.sum / a.weight - b.sum / b.weight);
            }
        }
        let [first, second] =
            stories.each_ref().map(|row| row.iter().copied().sum::<Total>().mean());
        let difference = first.zip(second).map(|(a, b)| a - b);
        let estimate = statistics::ratio_difference(&stories[0], &stories[1]);
        let p = match estimate {
            Ok(estimate) => Some(estimate.test(Tail::Both).p),
            Err(Undefined::NoVariance) if difference.is_some_and(|it| it.abs() < ROUNDING) => {
                Some(1.0)
            }
            // The sign test, for the chance that every story would lean the same way.
            Err(Undefined::NoVariance) => Some(
                0.5_f64.powi(stories[0].iter().filter(|it| it.weight > 0.0).count() as i32 - 1),
            ),
            Err(_) => None,
        };
        let estimate = estimate.ok();
        let spread = Summary::of(&differences).ok().filter(|it| it.deviation > 0.0);
        Ok(Comparison {
            metric,
            row,
            against,
            items: differences.len(),
            difference,
            estimate,
            effect: estimate.zip(spread).map(|(it, spread)| it.value / spread.deviation),
            p,
            adjusted: None,
        })
    }

    pub(super) fn tests(&self, comparisons: &[Comparison]) -> Table {
        let row = |it: &Comparison| {
            let interval = it.estimate.map(|estimate| estimate.interval());
            vec![
                Cell::Text(self.metrics[it.metric].name.clone()),
                Cell::Text(self.rows[it.row].name.clone()),
                Cell::Text(self.rows[it.against].name.clone()),
                Cell::Integer(it.items as i64),
                it.difference
                    .map_or(Cell::Empty, |it| Figure { interval, ..Figure::new(it) }.into()),
                it.effect.map_or(Cell::Empty, Cell::Number),
                it.p.map_or(Cell::Empty, Cell::Chance),
                it.adjusted.map_or(Cell::Empty, Cell::Chance),
            ]
        };
        let columns = ["metric", "row", "against", "items", "difference", "effect", "p", "p_holm"];
        let (title, rows) = (format!("{}: paired tests", self.title), comparisons.iter().map(row));
        let table = Table::new(title, columns.map(Column::new).into(), rows.collect());
        let mut notes = vec![
            "Two-sided tests on the items that both rows have a value for, with the story as the \
             unit. The effect is the difference over the standard deviation of the items' \
             differences. Where the difference is the same in every story, p is the sign test's."
                .to_owned(),
        ];
        if comparisons.iter().any(|it| self.metrics[it.metric].scale == Scale::Perplexity) {
            notes.push(
                "A difference in perplexity is that of its logarithm, in nats a token.".into(),
            );
        }
        Table { role: Role::Detail, notes, ..table }
    }
}
