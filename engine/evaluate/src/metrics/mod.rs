//! What an experiment can measure. docs/metrics.md defines each metric.
//!
//! Most give each output a part of a ratio of sums, from which come both the mean and its interval.

pub(crate) mod likelihood;
mod novelty;
pub(crate) mod probe;
pub(crate) mod story;
pub(crate) mod text;

use std::cell::OnceCell;

pub(crate) use novelty::Novelty;
use storyloom_runtime::Result;
pub use text::edit_rate;

use crate::{
    experiment::{Ask, Item, Items, Job, Output, Subject, Task},
    statistics::Total,
};

/// One output, as a metric sees it.
pub(crate) struct Case<'a> {
    pub item: &'a Item,
    pub output: &'a Output,
    pub ms: Option<f64>,
    /// The answers to what the metric [`Needs`].
    pub further: Vec<Output>,
    /// What the choices were ranked by, in the first metric that ranks them.
    merits: OnceCell<Vec<f64>>,
    /// What the output tells of a world, which several metrics ask.
    reading: OnceCell<story::Reading>,
}

impl<'a> Case<'a> {
    pub fn new(item: &'a Item, output: &'a Output, ms: Option<f64>) -> Self {
        let (further, merits, reading) = Default::default();
        Self { item, output, ms, further, merits, reading }
    }

    /// What a generator wrote, or the choice that ranked first if there is one such.
    pub fn said(&self) -> Option<&'a str> {
        let Output::Scores(scores) = self.output else { return self.output.text() };
        let merits = self.merits.get_or_init(|| scores.iter().map(|it| it.score).collect());
        let best = merits.iter().copied().fold(f64::MIN, f64::max);
        let choices = self.item.truth.iter().chain(&self.item.foils).zip(merits);
        let mut chosen = choices.filter(|(_, merit)| **merit == best).map(|it| it.0.as_str());
        chosen.next().filter(|_| chosen.next().is_none())
    }

    fn text(&self) -> &'a str {
        self.output.text().unwrap_or_default()
    }
}

pub(crate) type Measurer<'a, T> = Box<dyn Fn(&Case) -> Result<T> + 'a>;

pub(crate) enum Measure<'a> {
    /// None is an output that there is nothing to measure in.
    Each(Measurer<'a, Option<Total>>),
    /// Different units ÷ all units, over a row's outputs together.
    Pooled { unit: &'static str, units: Measurer<'a, Vec<u64>> },
    /// How well a linear probe reads the items' labels of this name.
    Probe(String),
}

/// How values are summed up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Mean,
    /// A protocol's own: a share if all its values are 0 or 1, and otherwise a mean.
    Own,
    /// A mean of values from 0 to 1, whose interval is cut off there.
    Fraction,
    /// Hits among trials, whose interval stays between 0 and 1.
    Share,
    /// The values are losses, and what is shown is their mean's exponential.
    Perplexity,
    Timing,
}

impl Scale {
    pub fn show(self, mean: f64) -> f64 {
        match self {
            Self::Perplexity => mean.exp(),
            Self::Fraction => mean.clamp(0.0, 1.0),
            _ => mean,
        }
    }
}

/// The requests that a metric makes of its own. They are stored as any others are.
pub(crate) enum Needs {
    Nothing,
    /// A judge's scores for the output: after its own context, and after a stranger's.
    Judge(Box<Subject>),
    /// A language model's own scores for the choices, with no context.
    Unprompted,
}

impl Needs {
    pub fn jobs(
        &self,
        items: &Items,
        index: usize,
        item: &Item,
        output: &Output,
    ) -> Result<Vec<Job>> {
        let asks = match (self, output.text(), output.scores().first()) {
            (Self::Judge(_), Some(text), _) if !text.trim().is_empty() => {
                let score = |after| Ask::Score { after: Some(after), texts: vec![text.to_owned()] };
                vec![score(item.after.clone()), score(items.stranger(index)?.after)]
            }
            (Self::Unprompted, _, Some(truth)) if truth.tokens.is_some() => {
                vec![Ask::choices(item, Some(String::new()))]
            }
            _ => Vec::new(),
        };
        Ok(asks.into_iter().map(|ask| Job { item: item.id.clone(), ask, seed: 0 }).collect())
    }

    pub fn most_jobs(&self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Unprompted => 1,
            Self::Judge(_) => 2,
        }
    }
}

pub(crate) struct Metric<'a> {
    pub name: String,
    /// One line of definition, for the report.
    pub about: String,
    /// What a reader of any table must know.
    pub caveat: Option<String>,
    pub digits: usize,
    pub scale: Scale,
    /// What a failure scores, if the metric has a worst value.
    pub worst: Option<f64>,
    /// The tasks whose outputs it can measure.
    pub tasks: &'static [Task],
    pub needs: Needs,
    pub measure: Measure<'a>,
}

pub(crate) const ANY_TASK: &[Task] = &[Task::Suggest, Task::Tell, Task::Score, Task::Embed];
const WRITING: &[Task] = &[Task::Suggest, Task::Tell];

impl<'a> Metric<'a> {
    /// A mean, with no name yet.
    pub fn new(about: impl Into<String>, tasks: &'static [Task], measure: Measure<'a>) -> Self {
        Self {
            name: String::new(),
            about: about.into(),
            caveat: None,
            digits: 3,
            scale: Scale::Mean,
            worst: None,
            tasks,
            needs: Needs::Nothing,
            measure,
        }
    }

    /// The same from a function that cannot fail.
    fn each(
        about: impl Into<String>,
        tasks: &'static [Task],
        measure: impl Fn(&Case) -> Option<Total> + 'a,
    ) -> Self {
        Self::new(about, tasks, Measure::Each(Box::new(move |case| Ok(measure(case)))))
    }

    pub fn latency() -> Self {
        let about = "Milliseconds for a request, with the model already open";
        let metric = Self::each(about, ANY_TASK, |case| case.ms.map(Total::one));
        Self { digits: 1, scale: Scale::Timing, ..metric }
    }

    pub fn of_failure(&self, case: &Case) -> Option<Total> {
        if self.scale == Scale::Timing { case.ms } else { self.worst }.map(Total::one)
    }
}

/// So many hits in these trials.
fn hits(trials: impl IntoIterator<Item = bool>) -> Total {
    trials.into_iter().map(|hit| Total::one(hit.into())).sum()
}
