//! Measures one row's outputs, an item at a time.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read, Write},
};

use storyloom_runtime::{Digest, Error, Observer, Result};
use storyloom_sdk::Progress;
use tempfile::NamedTempFile;

use super::{Answers, Experiment, Output, Row, Sheet, Task};
use crate::{
    metrics::{Case, Measure, Novelty, probe},
    statistics::Total,
};

const VALUE_BYTES: usize = 2 * size_of::<f64>();

/// What is known of a row once it is measured.
pub struct Scores {
    /// For each item, each metric's total over the repeats.
    file: NamedTempFile,
    metrics: usize,
    /// For each metric. Only those that pool use theirs.
    pub novelty: Vec<Novelty>,
    /// For each metric, whether every value was 0 or 1.
    pub is_binary: Vec<bool>,
    pub failed: i64,
    pub timed_out: i64,
    /// The first failure's item and cause.
    pub first_failure: Option<(String, String)>,
    /// How many of the metrics' own requests failed.
    pub unjudged: u64,
    /// Equal for two language models if they count the same tokens, known and unknown, in each item.
    pub vocabulary: u64,
}

impl Scores {
    /// One metric's totals, in the order of the items.
    pub fn column(&self, metric: usize) -> Result<impl Iterator<Item = Result<Total>>> {
        let path = self.file.path();
        let mut file = BufReader::new(File::open(path).map_err(Error::file(path))?);
        let mut record = vec![0; self.metrics * VALUE_BYTES];
        Ok(std::iter::from_fn(move || match file.read_exact(&mut record) {
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => None,
            Err(cause) => Some(Err(Error::file(path)(cause))),
            Ok(()) => {
                let number = |at| f64::from_ne_bytes(record.as_chunks().0[2 * metric + at]);
                Some(Ok(Total { sum: number(0), weight: number(1) }))
            }
        }))
    }

    fn count(&mut self, item: &str, output: &Output) {
        self.failed += i64::from(matches!(output, Output::Failed(_)));
        self.timed_out += i64::from(matches!(output, Output::TimedOut(_)));
        if let Some(cause) = output.failure() {
            self.first_failure.get_or_insert_with(|| (item.to_owned(), cause.to_owned()));
        }
        if let Some(truth) = output.scores().first() {
            self.vocabulary = Digest::of(&(self.vocabulary, truth.tokens, truth.unknown)).short();
        }
    }
}

impl Experiment<'_> {
    pub(super) fn score(
        &self,
        row: &Row,
        answers: &Answers,
        sheet: &mut Sheet,
        observer: &dyn Observer,
    ) -> Result<Scores> {
        let unwritable = |cause| Error::file(std::env::temp_dir())(cause);
        let mut scores = Scores {
            file: NamedTempFile::new().map_err(unwritable)?,
            metrics: self.metrics.len(),
            novelty: self.metrics.iter().map(|_| Novelty::default()).collect(),
            is_binary: vec![true; self.metrics.len()],
            failed: 0,
            timed_out: 0,
            first_failure: None,
            unjudged: 0,
            vocabulary: 0,
        };
        let mut file = BufWriter::new(scores.file.reopen().map_err(unwritable)?);
        let probed = self.probe(answers, observer)?;
        for item in self.items.read(0..self.items.len())? {
            let (index, item) = item?;
            self.go_on(row, index, observer)?;
            let mut totals = vec![Total::default(); self.metrics.len()];
            for (repeat, job) in answers.asking.jobs(&item).iter().enumerate() {
                let entry = answers.own.get(job)?;
                scores.count(&item.id, &entry.output);
                let mut case = Case::new(&item, &entry.output, entry.ms);
                let mut values = Vec::new();
                for (at, metric) in self.metrics.iter().enumerate() {
                    let journal = answers.judges[at].as_ref().unwrap_or(&answers.own);
                    let jobs = metric.needs.jobs(&self.items, index, &item, &entry.output)?;
                    let further = jobs.iter().map(|job| Ok(journal.get(job)?.output));
                    case.further = further.collect::<Result<_>>()?;
                    let unjudged = case.further.iter().any(|it| it.failure().is_some());
                    scores.unjudged += u64::from(unjudged);
                    let value = match &metric.measure {
                        _ if unjudged || entry.output.failure().is_some() => {
                            metric.of_failure(&case)
                        }
                        Measure::Each(measure) => measure(&case)?,
                        Measure::Probe(_) => Some(Total::one(probed[at][index])),
                        Measure::Pooled { units, .. } => {
                            scores.novelty[at].add(job.seed, units(&case)?);
                            None
                        }
                    };
                    let value = value.filter(|value| value.weight > 0.0);
                    scores.is_binary[at] &= value.is_none_or(|it| matches!(it.sum, 0.0 | 1.0));
                    totals[at] += value.unwrap_or_default();
                    values.push(value.and_then(Total::mean).map(|it| metric.scale.show(it)));
                }
                sheet.add(&row.name, index, repeat, &case, &values)?;
            }
            let mut numbers = totals.iter().flat_map(|total| [total.sum, total.weight]);
            numbers.try_for_each(|it| file.write_all(&it.to_ne_bytes())).map_err(unwritable)?;
        }
        file.flush().map_err(unwritable)?;
        scores.novelty.iter_mut().for_each(Novelty::close);
        Ok(scores)
    }

    /// For each metric that is a probe, each item's score. A probe learns from all items at once.
    fn probe(&self, answers: &Answers, observer: &dyn Observer) -> Result<Vec<Vec<f64>>> {
        let (mut states, mut labels) = (probe::States::default(), Vec::new());
        if self.task == Task::Embed {
            for item in self.items.read(0..self.items.len())? {
                let (index, item) = item?;
                let output = answers.own.get(&answers.asking.jobs(&item)[0])?.output;
                let vector = if let Output::Vector(vector) = output { Some(vector) } else { None };
                states.push(self.items.stories[index], vector)?;
                labels.push(item.labels);
            }
        }
        let probe = |measure: &Measure| match measure {
            Measure::Probe(name) => {
                let labels = Vec::from_iter(labels.iter().map(|all| all.get(name)));
                states.probe(name, &labels, observer)
            }
            _ => Ok(Vec::new()),
        };
        self.metrics.iter().map(|metric| probe(&metric.measure)).collect()
    }

    fn go_on(&self, row: &Row, done: usize, observer: &dyn Observer) -> Result<()> {
        if done.is_multiple_of(64) {
            observer.progress(&Progress {
                stage: format!("measuring {}", row.name),
                unit: "items".into(),
                done: done as u64,
                total: Some(self.items.len() as u64),
                ..Progress::default()
            });
        }
        if observer.cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
