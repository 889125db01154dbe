//! Problems and diagnoses as JSON.

use serde::Serialize;
use storyloom_story::Problem;

use crate::{Diagnosis, Verdict};

/// A [`Problem`] with its place spelt out.
#[derive(Serialize)]
pub struct ProblemRecord<'a> {
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
}

/// The record of each.
pub fn problems(problems: &[Problem]) -> Vec<ProblemRecord<'_>> {
    let records = problems.iter().map(|Problem { message, origin }| ProblemRecord {
        message,
        file: origin.as_ref().map(|origin| &*origin.file),
        line: origin.as_ref().map(|origin| origin.line),
    });
    records.collect()
}

/// A [`Diagnosis`] by name.
#[derive(Serialize)]
pub struct DiagnosisRecord<'a> {
    /// Whether a story does; none if that was not decided.
    exists: Option<bool>,
    cause: &'static str,
    message: &'a str,
    notes: Vec<ProblemRecord<'a>>,
}

/// Its record.
pub fn diagnosis(Diagnosis { verdict, cause, summary, notes }: &Diagnosis) -> DiagnosisRecord<'_> {
    let exists = (*verdict != Verdict::Undecided).then_some(*verdict == Verdict::Empty);
    DiagnosisRecord { exists, cause: cause.name(), message: summary, notes: problems(notes) }
}
