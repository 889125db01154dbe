//! What has been collected, as tables, plots and files.
//!
//! The analysis is `storyloom_evaluate`'s. `ratings` and `edits` only hand it the database's rows,
//! and write those same rows as CSV, so that `eval` finds the same.

mod edits;
mod ratings;

use axum::{
    Json, Router,
    extract::{Path, State},
    http::header,
    response::IntoResponse,
    routing::get,
};
use rusqlite::Connection;
use serde::Serialize;
use serde_json::{Value, json};
use storyloom_evaluate::{
    Table,
    statistics::Interval,
    study::{Slot, Task},
};
use storyloom_text::csv;

use crate::{
    reply::{Refusal, Result, blocking},
    studies::{
        answers::{self, Answer},
        participants::{self, Participant, Standing},
        versions::{self, Version, VersionId},
    },
    studio::Shared,
};

/// In place of a study's id, for the author's own writing.
const OWN: &str = "own";

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/results/{study}", get(show))
        .route("/api/results/{study}/{file}", get(download))
}

/// The rows that results are made from.
struct Collected {
    /// None for the author's own writing.
    version: Option<Version>,
    people: Vec<Person>,
    stories: Vec<edits::Written>,
}

type Person = (Participant, Vec<Answer>);

/// Tables and plots are empty while nobody counts.
#[derive(Default)]
struct Findings {
    simulated: bool,
    tables: Vec<Table>,
    plots: Vec<Plot>,
}

/// Means on one axis, each with its interval and the values that it is made from.
#[derive(Serialize)]
struct Plot {
    title: &'static str,
    about: String,
    ticks: &'static [f64],
    rows: Vec<Strip>,
}

#[derive(Serialize)]
struct Strip {
    /// Rows in a run with one group are shown together.
    group: &'static str,
    label: String,
    /// Which colour it has.
    series: usize,
    mean: Option<f64>,
    interval: Option<[f64; 2]>,
    points: Vec<f64>,
}

fn ends(Interval { low, high }: Interval) -> [f64; 2] {
    [low, high]
}

/// A file's name, and what writes it.
type File<'a> = (&'static str, Box<dyn Fn() -> Result<String> + 'a>);

impl Collected {
    fn read(db: &Connection, study: &str) -> Result<Self> {
        if study == OWN {
            return Ok(Self { version: None, people: Vec::new(), stories: edits::own(db)? });
        }
        let id = study.parse().map(VersionId).map_err(|_| Refusal::not_found("study"))?;
        let (version, people) = (versions::read(db, id)?, participants::of_version(db, id)?);
        let stories =
            people.iter().filter_map(|it| edits::of_participant(db, it)).collect::<Result<_>>()?;
        let with_answers =
            |it: Participant| answers::of(db, it.writer).map(|answers| (it, answers));
        let people = people.into_iter().map(with_answers).collect::<Result<_>>()?;
        Ok(Self { version: Some(version), people, stories })
    }

    fn questionnaire(&self) -> Option<ratings::Questionnaire<'_>> {
        match &self.version.as_ref()?.materials.task {
            Task::Reading { treatments, .. } => {
                Some(ratings::Questionnaire { treatments, people: &self.people })
            }
            Task::Writing { .. } => None,
        }
    }

    fn findings(&self) -> Result<Findings> {
        self.questionnaire().map_or_else(|| Ok(edits::findings(&self.stories)), |it| it.findings())
    }

    fn files(&self) -> Vec<File<'_>> {
        let mut files: Vec<File> = match self.questionnaire() {
            Some(it) => vec![
                ("ratings.csv", Box::new(move || it.csv())),
                ("key.csv", Box::new(move || Ok(it.key()?.csv()))),
            ],
            None => vec![
                ("suggestions.csv", Box::new(|| Ok(edits::suggestions_csv(&self.stories)))),
                ("stories.csv", Box::new(|| Ok(edits::stories_csv(&self.stories)))),
            ],
        };
        if let Some(version) = &self.version {
            let design =
                || json!({ "materials": version.materials, "generators": version.generators });
            files.push((
                "participants.csv",
                Box::new(|| Ok(participants_csv(version, &self.people))),
            ));
            files.push(("materials.json", Box::new(move || Ok(format!("{:#}\n", design())))));
        }
        files
    }
}

async fn show(State(studio): State<Shared>, Path(study): Path<String>) -> Result<Json<Value>> {
    let collected = studio.store.run(move |db| Collected::read(db, &study)).await?;
    let reply = blocking(move || {
        let Findings { simulated, tables, plots } = collected.findings()?;
        let people = collected.version.as_ref().map(|version| {
            let mut counts = Standing::tally(collected.people.iter().map(|it| &it.0));
            counts["declined"] = version.declined.into();
            counts
        });
        Ok(json!({
            "kind": collected.version.as_ref().map_or("writing", Version::kind),
            "participants": people,
            "simulated": simulated,
            "tables": Vec::from_iter(tables.iter().map(Table::to_json)),
            "plots": plots,
            "files": Vec::from_iter(collected.files().iter().map(|file| file.0)),
        }))
    });
    reply.await.map(Json)
}

async fn download(
    State(studio): State<Shared>,
    Path((study, name)): Path<(String, String)>,
) -> Result<impl IntoResponse> {
    let collected = studio.store.run(move |db| Collected::read(db, &study)).await?;
    let kind = if name.ends_with(".json") { "application/json" } else { "text/csv; charset=utf-8" };
    let text = blocking(move || {
        if let Some((_, write)) = collected.files().iter().find(|file| file.0 == name) {
            return write();
        }
        let mut tables = (1..).zip(collected.findings()?.tables);
        let table = tables.find(|(number, _)| name == format!("table-{number}.csv"));
        table.map(|it| it.1.csv()).ok_or_else(|| Refusal::not_found("file"))
    });
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], text.await?))
}

/// The one file that has their ids. Its last columns are what they chose in each attention check.
fn participants_csv(version: &Version, people: &[Person]) -> String {
    let (arms, checks) = (version.materials.arms(), 0..version.materials.checks.len());
    let columns =
        "participant prolific_pid study_id session_id arm standing started seconds failed_checks";
    let header = columns
        .split(' ')
        .map(String::from)
        .chain(checks.clone().map(|at| format!("check_{}", at + 1)));
    let row = |(it, answers): &Person| {
        let ids =
            [&it.prolific_pid, &it.study_id, &it.session_id, &arms[it.seat.arm]].map(String::clone);
        let outcome = [
            it.standing.name().into(),
            it.started.clone(),
            cell(it.seconds),
            cell(it.failed_checks),
        ];
        let chosen = |at| answers.iter().find(|it| it.slot == Slot::Check(at))?.choice;
        [&[it.name()][..], &ids, &outcome, &Vec::from_iter(checks.clone().map(chosen).map(cell))]
            .concat()
    };
    csv([header.collect()].into_iter().chain(people.iter().map(row)))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}
