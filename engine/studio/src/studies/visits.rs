//! A participant's routes, which anyone can call. A study's link lets them consent, and then their
//! visit's token is all that names them. Each reply is put together field by field, so that none
//! can come to hold a condition, a label, a generator or an early code.

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{get, post, put},
};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_evaluate::study::{Slot, Task};

use super::{
    answers::{self, Answer},
    blind,
    participants::{self, Arrival},
    versions::{self, Version},
};
use crate::{
    events::Topic,
    pages,
    reply::{Refusal, Result, Sent},
    studio::{Shared, Studio},
};

/// The author's pages hear of one answer in so many.
const ANNOUNCED: u32 = 10;

pub fn path(link: &str) -> String {
    format!("/s/{link}")
}

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/s/{link}", get(async || pages::plain("participant", "Study")))
        .route("/api/links/{link}", get(invite))
        .route("/api/links/{link}/visits", post(arrive))
        .route("/api/links/{link}/declines", post(decline))
        .route("/api/visits/{token}", get(show))
        .route("/api/visits/{token}/answers/{position}", put(answer))
        .route("/api/visits/{token}/finish", post(finish))
        .route("/api/visits/{token}/story", get(blind::read).put(blind::save))
        .route("/api/visits/{token}/story/help", post(blind::ask))
}

/// The version that a link leads to, if it takes new participants.
async fn open(studio: &Studio, link: String) -> Result<Version> {
    let version = studio.store.run(move |db| versions::linked(db, &link)).await?;
    if version.closed || !studio.studies.serves(version.id) {
        return Err(Refusal::new(StatusCode::GONE, "this study is not taking new participants"));
    }
    Ok(version)
}

async fn invite(State(studio): State<Shared>, Path(link): Path<String>) -> Result<Json<Value>> {
    let Version { id, materials, terms, .. } = open(&studio, link).await?;
    let (title, consent) = (materials.title, materials.consent);
    Ok(Json(
        json!({ "version": id, "title": title, "consent": consent, "declined": terms.declined }),
    ))
}

async fn decline(State(studio): State<Shared>, Path(link): Path<String>) -> Result<StatusCode> {
    let version = open(&studio, link).await?;
    studio.studies.declining.count(version.link, "declines")?;
    studio.store.run(move |db| versions::count_decline(db, version.id)).await?;
    studio.events.announce(Topic::Studies);
    Ok(StatusCode::NO_CONTENT)
}

async fn arrive(
    State(studio): State<Shared>,
    Path(link): Path<String>,
    Sent(arrival): Sent<Arrival>,
) -> Result<Json<Value>> {
    arrival.check()?;
    let id = arrival.prolific_pid.trim().to_lowercase();
    if !id.is_empty() {
        studio.studies.claiming.count(id, "tries with one id")?;
    }
    // Someone who has begun is let back in even if the study has closed.
    let welcome = match (arrival.consents_to, open(&studio, link.clone()).await) {
        (None, _) => Ok(None),
        (Some(agreed), Ok(version)) if agreed == version.id => Ok(Some(version)),
        (_, Ok(_)) => Err(Refusal::new(
            StatusCode::CONFLICT,
            "the study has changed; please reload this page",
        )),
        (_, Err(refusal)) => Err(refusal),
    };
    let consenting = studio.studies.consenting.clone();
    let found = studio.store.run(move |db| {
        if let Some(token) = participants::resume(db, &link, &arrival)? {
            return Ok((Some(token), false));
        }
        let Some(version) = welcome? else { return Ok((None, false)) };
        // Only now, so that nobody uses up the newcomers' share by consenting over and over.
        consenting.count(link, "arrivals")?;
        participants::admit(db, &version, &arrival)?;
        Ok((Some(arrival.token), true))
    });
    let (token, is_new) = found.await?;
    if is_new {
        studio.events.announce(Topic::Studies);
    }
    Ok(Json(json!({ "token": token })))
}

async fn show(State(studio): State<Shared>, Path(token): Path<String>) -> Result<Json<Value>> {
    let least = least_requests(&studio, token.clone()).await?;
    studio.store.run(move |db| describe(db, &token, least)).await.map(Json)
}

/// How often a writer must ask for help. Nobody is held to that once the generators have gone.
async fn least_requests(studio: &Studio, token: String) -> Result<usize> {
    let version =
        studio.store.run(move |db| versions::read(db, participants::find(db, &token)?.version));
    let Version { materials, generators, .. } = version.await?;
    Ok(match materials.task {
        Task::Writing { requests, .. } if studio.studies.panel(&generators).is_some() => requests,
        _ => 0,
    })
}

fn describe(db: &Connection, token: &str, least_requests: usize) -> Result<Value> {
    let who = participants::find(db, token)?;
    let materials = versions::read(db, who.version)?.materials;
    if let Some(farewell) = &who.farewell {
        return Ok(
            json!({ "title": materials.title, "preview": who.preview, "finished": farewell }),
        );
    }
    let questions =
        answers::of(db, who.writer)?.into_iter().map(|Answer { slot, choice, .. }| {
            let mut question = json!(materials.question(who.seat, slot));
            question["choice"] = choice.into();
            question
        });
    let (examples, writing) = match &materials.task {
        Task::Reading { examples, .. } => (&examples[..], Value::Null),
        Task::Writing { words, another, .. } => {
            let done = answers::progress(db, who.writer)?;
            let least = json!({ "words": words, "requests": least_requests });
            (
                &[][..],
                json!({ "least": least, "another": another, "words": done.words, "requests": done.requests }),
            )
        }
    };
    Ok(json!({
        "title": materials.title,
        "preview": who.preview,
        "finished": null,
        "consent": materials.consent,
        "instructions": materials.instructions,
        "examples": examples,
        "text": materials.text(who.seat),
        "questions": Vec::from_iter(questions),
        "writing": writing,
    }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Chosen {
    choice: u32,
}

async fn answer(
    State(studio): State<Shared>,
    Path((token, position)): Path<(String, u32)>,
    Sent(Chosen { choice }): Sent<Chosen>,
) -> Result<StatusCode> {
    let record = move |db: &Connection| {
        answers::record(db, participants::at_work(db, &token)?.writer, position, choice)
    };
    studio.store.run(record).await?;
    if position.is_multiple_of(ANNOUNCED) {
        studio.events.announce(Topic::Studies);
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn finish(State(studio): State<Shared>, Path(token): Path<String>) -> Result<Json<Value>> {
    let least = least_requests(&studio, token.clone()).await?;
    let visit = studio.store.run(move |db| {
        let who = participants::find(db, &token)?;
        if who.farewell.is_none() {
            let version = versions::read(db, who.version)?;
            check_is_done(&version, &answers::progress(db, who.writer)?, least)?;
            let has_failed = |answer: &&Answer| match (answer.slot, answer.choice) {
                (Slot::Check(at), Some(choice)) => {
                    !version.materials.checks[at].passes.contains(&choice)
                }
                _ => false,
            };
            let failed = answers::of(db, who.writer)?.iter().filter(has_failed).count();
            participants::finish(db, &version, &who, failed)?;
        }
        describe(db, &token, least)
    });
    let visit = visit.await?;
    studio.events.announce(Topic::Studies);
    Ok(Json(visit))
}

fn check_is_done(version: &Version, done: &answers::Progress, least_requests: usize) -> Result<()> {
    let lack = match version.materials.task {
        _ if done.answered < done.questions => "not every question has been answered".to_owned(),
        Task::Writing { words, .. } if done.words < words => {
            format!("the story needs {words} words")
        }
        _ if done.requests < least_requests => {
            format!("the story needs {least_requests} requests for help")
        }
        _ => return Ok(()),
    };
    Err(Refusal::new(StatusCode::CONFLICT, lack))
}
