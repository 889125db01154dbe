//! From the rows' scores to the main table: means with intervals, and the notes below them.

use storyloom_runtime::Result;

use super::{Experiment, comparison::Comparison, scores::Scores};
use crate::{
    Cell, Column, Figure, Table,
    metrics::{Measure, Novelty, Scale},
    statistics::{self, Interval, Total},
};

/// The columns of the main table that come before the metrics.
pub const COUNTS: [&str; 4] = ["generator", "requests", "failed", "timed_out"];

/// The adjusted p-value under which a difference is marked.
const LEVEL: f64 = 0.05;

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
            stories[story as usize] += total?;
        }
        stories.retain(|story| story.weight > 0.0);
        let (mean, estimate) =
            (stories.iter().copied().sum::<Total>().mean(), statistics::ratio(&stories));
        let interval = match scale {
            // One share in every story, such as that of chance, is exact unless it is none or all.
            Scale::Share if estimate.is_ok() || matches!(mean, Some(0.0 | 1.0)) => {
                statistics::clustered_share(&stories).ok()
            }
            _ => estimate.ok().map(|estimate| estimate.interval()),
        };
        let interval =
            interval.map(|it| Interval { low: scale.show(it.low), high: scale.show(it.high) });
        Ok(mean.map(|mean| Figure { interval, ..Figure::new(scale.show(mean)) }))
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
