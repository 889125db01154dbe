//! From the rows' scores to tables: means with intervals, and paired tests.

use storyloom_runtime::Result;

use super::{Experiment, scores::Scores};
use crate::{
    Cell, Column, Figure, Role, Table,
    metrics::{Measure, Novelty, Scale},
    statistics::{self, Estimate, Interval, Summary, Tail, Total, Undefined},
};

/// The columns of the main table that come before the metrics.
pub const COUNTS: [&str; 4] = ["generator", "requests", "failed", "timed_out"];

/// The adjusted p-value under which a difference is marked.
const LEVEL: f64 = 0.05;

/// A smaller difference is the arithmetic's.
const ROUNDING: f64 = 1e-12;

/// One row against another, on the items that both have a value for.
struct Comparison {
    metric: usize,
    row: usize,
    against: usize,
    items: usize,
    difference: Option<f64>,
    estimate: Option<Estimate>,
    effect: Option<f64>,
    p: Option<f64>,
    adjusted: Option<f64>,
}

impl Experiment<'_> {
    pub(super) fn tables(&self, scores: &[Scores], examples: Option<Table>) -> Result<Vec<Table>> {
        let comparisons = self.comparisons(scores)?;
        let counts = |(row, scores): (&super::Row, &Scores)| {
            let counts =
                [(self.items.len() * self.repeats) as i64, scores.failed, scores.timed_out];
            Vec::from_iter(
                [Cell::Text(row.name.clone())].into_iter().chain(counts.map(Cell::Integer)),
            )
        };
        let rows = self.rows.iter().zip(scores).map(counts).collect();
        let mut table = Table::new(self.title.clone(), COUNTS.map(Column::new).into(), rows);
        table.notes.push(self.method(comparisons.len()));

        for (at, metric) in self.metrics.iter().enumerate() {
            let (name, about) = (metric.name.clone(), metric.about.clone());
            table.columns.push(Column { name, digits: metric.digits, about });
            let mut figures = match metric.measure {
                Measure::Pooled { unit, .. } => {
                    let (count, shares) = Novelty::shares(scores.iter().map(|it| &it.novelty[at]));
                    let name = &metric.name;
                    table.notes.push(format!("{name} pools {count} {unit} of each row."));
                    shares.into_iter().map(|share| share.map(Figure::new)).collect()
                }
                _ => {
                    let is_binary = scores.iter().all(|it| it.is_binary[at]);
                    let is_share = metric.scale == Scale::Own && is_binary;
                    let scale = if is_share { Scale::Share } else { metric.scale };
                    scores
                        .iter()
                        .map(|it| self.figure(it, at, scale))
                        .collect::<Result<Vec<_>>>()?
                }
            };
            if metric.scale == Scale::Perplexity && letter_vocabularies(&mut figures, scores) {
                table.notes.push(format!(
                    "Each letter in {} is another vocabulary, and figures with different letters \
                     cannot be compared.",
                    metric.name
                ));
            }
            for (row, figure) in figures.into_iter().enumerate() {
                let is_own = |it: &&Comparison| {
                    (it.metric, it.row, it.against) == (at, row, self.against[0])
                };
                let p = comparisons.iter().find(is_own).and_then(|it| it.adjusted);
                let differs = p.is_some_and(|p| p < LEVEL);
                table.rows[row]
                    .push(figure.map_or(Cell::Empty, |it| Figure { differs, ..it }.into()));
            }
            table.notes.extend(metric.caveat.clone());
        }
        table.notes.extend(self.troubles(scores));
        table.notes.extend(self.notes.iter().cloned());
        let tests = (!comparisons.is_empty()).then(|| self.tests(&comparisons));
        Ok([Some(table), tests, examples].into_iter().flatten().collect())
    }

    fn figure(&self, scores: &Scores, metric: usize, scale: Scale) -> Result<Option<Figure>> {
        let mut stories = vec![Total::default(); self.items.story_count];
        for (total, &story) in scores.column(metric)?.zip(&self.items.stories) {
            add(&mut stories[story as usize], total?);
        }
        stories.retain(|story| story.weight > 0.0);
        let estimate = statistics::ratio(&stories);
        let interval = match scale {
            // One share in every story, such as that of chance, is exact unless it is none or all.
            Scale::Share if estimate.is_ok() || matches!(mean(&stories), Some(0.0 | 1.0)) => {
                statistics::clustered_share(&stories).ok()
            }
            _ => estimate.ok().map(|estimate| estimate.interval()),
        };
        let interval =
            interval.map(|it| Interval { low: scale.show(it.low), high: scale.show(it.high) });
        Ok(mean(&stories).map(|mean| Figure { interval, ..Figure::new(scale.show(mean)) }))
    }

    /// Timings are not tested, or every adjusted p-value would depend on the machine's load.
    fn comparisons(&self, scores: &[Scores]) -> Result<Vec<Comparison>> {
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
                add(&mut stories[0][story as usize], a);
                add(&mut stories[1][story as usize], b);
                differences.push(a.sum / a.weight - b.sum / b.weight);
            }
        }
        let difference = mean(&stories[0]).zip(mean(&stories[1])).map(|(a, b)| a - b);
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

    fn tests(&self, comparisons: &[Comparison]) -> Table {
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

    fn method(&self, tests: usize) -> String {
        let (items, stories, repeats) = (self.items.len(), self.items.story_count, self.repeats);
        let mut text = format!("Items: {items}. Stories: {stories}. Repeats: {repeats}. ");
        text += "Intervals are 95%, with the story as the unit.";
        if tests > 0 {
            let against = &self.rows[self.against[0]].name;
            text += &format!(
                " * differs from {against} at p < {LEVEL}, after Holm's correction for {tests} \
                 paired {}.",
                if tests == 1 { "test" } else { "tests" }
            );
        }
        text
    }

    fn troubles(&self, scores: &[Scores]) -> Vec<String> {
        let mut notes = Vec::new();
        for (row, scores) in self.rows.iter().zip(scores) {
            let name = &row.name;
            if let Some((item, cause)) = &scores.first_failure {
                notes.push(format!("{name} failed first on item {item}: {cause}"));
            }
            if scores.unjudged > 0 {
                let count = scores.unjudged;
                notes
                    .push(format!("A metric's own requests failed for {count} outputs of {name}."));
            }
        }
        let has_worst = self.metrics.iter().filter(|metric| metric.worst.is_some());
        let has_worst = Vec::from_iter(has_worst.map(|metric| metric.name.as_str()));
        match (&notes[..], &has_worst[..]) {
            ([], _) => {}
            (_, []) => notes.push("The metrics have no value for a failure.".into()),
            _ => notes.push(format!(
                "A failure scores the worst value in {}; other metrics have no value for it.",
                has_worst.join(", ")
            )),
        }
        notes
    }
}

/// Gives each vocabulary a letter, and says whether there are several.
fn letter_vocabularies(figures: &mut [Option<Figure>], scores: &[Scores]) -> bool {
    let mut known = Vec::new();
    for (_, Scores { vocabulary, .. }) in figures.iter().zip(scores).filter(|it| it.0.is_some()) {
        if !known.contains(vocabulary) {
            known.push(*vocabulary);
        }
    }
    for (figure, scores) in figures.iter_mut().zip(scores).filter(|_| known.len() > 1) {
        let letter = known.iter().zip('a'..).find(|it| *it.0 == scores.vocabulary).map(|it| it.1);
        figure.iter_mut().for_each(|figure| figure.vocabulary = letter);
    }
    known.len() > 1
}

fn add(total: &mut Total, more: Total) {
    total.sum += more.sum;
    total.weight += more.weight;
}

fn mean(totals: &[Total]) -> Option<f64> {
    let mut all = Total::default();
    totals.iter().for_each(|total| add(&mut all, *total));
    (all.weight > 0.0).then(|| all.sum / all.weight)
}
