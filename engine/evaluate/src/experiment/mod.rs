//! An experiment: every generator answers the same items with the same seeds, and is measured.
//!
//! A row at a time, `harness` fills the generator's `journal` with what it lacks, and `scores`
//! measures what the journal then holds. `summary` makes tables of all the rows' scores. Measuring
//! reads only from journals, so it cannot tell how, when or where the outputs were made.

mod ask;
mod comparison;
mod harness;
mod item;
mod journal;
mod scores;
mod sheet;
mod summary;

use std::{ops::Range, path::PathBuf};

pub use ask::{Ask, Job, Output, Subject, Task};
pub use harness::{Harness, Shard, announce_device};
pub use item::{Item, Items, Labels};
use journal::Journal;
use serde_json::{Value, json};
pub use sheet::FIELDS;
use sheet::Sheet;
use storyloom_runtime::{Digest, Error, Result};
pub use summary::COUNTS;
use tempfile::TempDir;

use crate::{
    Table,
    metrics::{Metric, Needs},
};

pub struct Experiment<'a> {
    pub title: String,
    pub task: Task,
    pub items: Items,
    pub rows: Vec<Row<'a>>,
    pub metrics: Vec<Metric<'a>>,
    pub repeats: usize,
    /// The rows that the others are tested against.
    pub against: Vec<usize>,
    pub max_sentences: usize,
    pub notes: Vec<String>,
    /// Where its scores go, among the run's files.
    pub place: PathBuf,
}

pub struct Row<'a> {
    pub name: String,
    /// Whether it is given what follows the item's place, and not what precedes it.
    pub backwards: bool,
    pub source: Source<'a>,
}

/// A protocol's own function from an item and a seed.
pub type Script<'a> = Box<dyn Fn(&Item, u64) -> Result<Output> + 'a>;

pub enum Source<'a> {
    Generator(Box<Subject>),
    Script(Script<'a>),
}

/// How one row turns items into jobs. Unlike the row, it can go to other threads.
#[derive(Clone, Copy)]
struct Asking {
    task: Task,
    backwards: bool,
    plans: bool,
    max_sentences: usize,
    repeats: usize,
    seed: u64,
}

impl Asking {
    /// One for each repeat. No seed depends on the row, or on the other items.
    fn jobs(self, item: &Item) -> Vec<Job> {
        let side = if self.backwards { &item.before } else { &item.after };
        let unless =
            |is_left_out, text: &String| if is_left_out { String::new() } else { text.clone() };
        let ask = match self.task {
            Task::Suggest => Ask::Suggest {
                after: unless(self.backwards, &item.after),
                before: item.before.clone(),
            },
            Task::Tell => Ask::Tell {
                opening: unless(self.plans, &item.after),
                history: if self.plans { item.history.clone() } else { Vec::new() },
                max_sentences: self.max_sentences,
            },
            Task::Score => Ask::choices(item, Some(side.clone())),
            Task::Embed => Ask::Embed { text: side.clone() },
        };
        let job = |repeat| Job {
            item: item.id.clone(),
            ask: ask.clone(),
            seed: Digest::of(&(self.seed, &item.id, repeat)).short(),
        };
        (0..self.repeats).map(job).collect()
    }
}

/// The journals that hold all that one row's metrics read.
struct Answers {
    asking: Asking,
    own: Journal,
    /// For each metric, its judge's.
    judges: Vec<Option<Journal>>,
    /// Holds a script's outputs, which are never kept: the script may have changed.
    _scratch: Option<TempDir>,
}

impl Experiment<'_> {
    /// Gives its tables and its part of the run's record. A shard only fills the journals.
    pub fn run(&self, harness: &Harness) -> Result<(Vec<Table>, Value)> {
        let range = harness.shard.map_or(0..self.items.len(), |shard| shard.of(self.items.len()));
        let mut sheet = Sheet::create(self, harness.folder)?;
        let (mut scores, mut rows) = (Vec::new(), Vec::new());
        for row in &self.rows {
            let answers = self.answer(row, range.clone(), harness)?;
            let identity = match &row.source {
                Source::Generator(subject) => Some(&subject.identity),
                Source::Script(_) => None,
            };
            let devices = answers.own.devices();
            rows.push(json!({ "name": row.name, "generator": identity, "devices": devices }));
            if harness.shard.is_none() {
                scores.push(self.score(row, &answers, &mut sheet, harness.observer)?);
            }
        }
        let judges = self.metrics.iter().filter_map(|metric| match &metric.needs {
            Needs::Judge(judge) => {
                Some(json!({ "metric": metric.name, "generator": judge.identity }))
            }
            _ => None,
        });
        let record = json!({
            "title": self.title,
            "task": self.task,
            "items": self.items.len(),
            "items_hash": self.items.digest()?,
            "repeats": self.repeats,
            "rows": rows,
            "judges": Vec::from_iter(judges),
        });
        let examples = sheet.finish()?;
        let tables = if scores.is_empty() { Vec::new() } else { self.tables(&scores, examples)? };
        Ok((tables, record))
    }

    fn answer(&self, row: &Row, range: Range<usize>, harness: &Harness) -> Result<Answers> {
        let plans = matches!(&row.source, Source::Generator(it) if it.generator.plans());
        let Self { task, max_sentences, repeats, .. } = *self;
        let (backwards, seed) = (row.backwards, harness.seed);
        let asking = Asking { task, backwards, plans, max_sentences, repeats, seed };
        let (items, total) = (&self.items, range.len() * repeats);

        let (own, _scratch) = match &row.source {
            Source::Generator(subject) => {
                let journal = harness.journal(subject)?;
                let jobs = jobs(items, range.clone(), |_, item| Ok(asking.jobs(item)))?;
                harness.fill(subject, &journal, jobs, row.name.clone(), total)?;
                (journal, None)
            }
            Source::Script(script) => {
                let scratch = TempDir::new().map_err(Error::file(std::env::temp_dir()))?;
                let journal = Journal::open(scratch.path().into(), None, Digest::of(&()), false)?;
                for item in items.read(range.clone())? {
                    let (_, item) = item?;
                    for job in asking.jobs(&item) {
                        journal.add(&job, script(&item, job.seed)?, None)?;
                    }
                }
                (journal, Some(scratch))
            }
        };

        let mut judges = Vec::new();
        for Metric { name, needs, .. } in &self.metrics {
            let (subject, journal) = match (needs, &row.source) {
                (Needs::Judge(judge), _) => (judge, Some(harness.journal(judge)?)),
                (Needs::Unprompted, Source::Generator(subject)) => (subject, None),
                _ => {
                    judges.push(None);
                    continue;
                }
            };
            let further = jobs(items, range.clone(), |index, item| {
                let each = |job: &Job| needs.jobs(items, index, item, &own.get(job)?.output);
                let jobs = asking.jobs(item).iter().map(each).collect::<Result<Vec<_>>>()?;
                Ok(jobs.into_iter().flatten().collect())
            })?;
            let (stage, total) = (format!("{name} of {}", row.name), total * needs.most_jobs());
            harness.fill(subject, journal.as_ref().unwrap_or(&own), further, stage, total)?;
            judges.push(journal);
        }
        Ok(Answers { asking, own, judges, _scratch })
    }
}

/// The jobs of some items, read as they are needed.
fn jobs(
    items: &Items,
    range: Range<usize>,
    of: impl Fn(usize, &Item) -> Result<Vec<Job>> + Send,
) -> Result<impl Iterator<Item = Result<Job>> + Send> {
    Ok(items.read(range)?.flat_map(move |item| {
        match item.and_then(|(index, item)| of(index, &item)) {
            Ok(jobs) => jobs.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        }
    }))
}
