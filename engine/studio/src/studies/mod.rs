//! Studies with people. The routes here are the author's, and those of `visits` a participant's.
//!
//! `opening` runs each protocol when the server starts, and `versions` keeps what it defined.
//! `participants` and `answers` keep who took part and what they said, and `soundness` checks at the
//! start that these fit together. `blind` gives a writer help without saying whose it is.

pub mod answers;
mod blind;
mod opening;
pub mod participants;
mod soundness;
pub mod versions;
pub mod visits;

use axum::{
    Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{delete, get, patch, post},
};
pub use opening::Studies;
use participants::{Arrival, Participant, Standing};
use serde::Deserialize;
use serde_json::{Value, json};
use versions::{Version, VersionId};

use crate::{
    Site,
    events::Topic,
    folder::random_name,
    reply::{Refusal, Result, Sent},
    studio::Shared,
    writing::WriterId,
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/studies", get(list))
        .route("/api/studies/{study}", patch(close).delete(remove))
        .route("/api/studies/{study}/previews", post(preview))
        .route("/api/studies/{study}/participants", get(roll))
        .route("/api/studies/{study}/participants/{number}", delete(forget))
}

async fn list(State(studio): State<Shared>) -> Result<Json<Value>> {
    let all = studio.store.run(|db| {
        let with_people = |it: Version| Ok((participants::of_version(db, it.id)?, it));
        versions::all(db)?.into_iter().map(with_people).collect::<Result<Vec<_>>>()
    });
    let describe = |(people, version): &(Vec<Participant>, Version)| {
        let state = match version {
            Version { is_latest: false, .. } => "earlier",
            Version { closed: true, .. } => "closed",
            _ if studio.studies.serves(version.id) => "open",
            _ => "paused",
        };
        let arms = version.materials.arms().into_iter().enumerate().map(|(arm, name)| {
            let mut counts = Standing::tally(people.iter().filter(|it| it.seat.arm == arm));
            counts["name"] = name.into();
            counts
        });
        json!({
            "id": version.id,
            "name": version.name,
            "version": version.number,
            "title": version.materials.title,
            "kind": version.kind(),
            "state": state,
            "served": studio.studies.serves(version.id),
            "path": visits::path(&version.link),
            "wanted": version.terms.wanted,
            "code": version.code(),
            "redirect": version.terms.redirect,
            "declined": version.declined,
            "generators": Vec::from_iter(version.generators.keys()),
            "arms": Vec::from_iter(arms),
        })
    };
    let site = studio.config.access.public.first().map(Site::to_string);
    Ok(Json(json!({ "site": site, "studies": Vec::from_iter(all.await?.iter().map(describe)) })))
}

async fn roll(State(studio): State<Shared>, Path(id): Path<VersionId>) -> Result<Json<Value>> {
    let rows = studio.store.run(move |db| {
        let arms = versions::read(db, id)?.materials.arms();
        let describe = |it: &Participant| {
            let progress = answers::progress(db, it.writer)?;
            Ok(json!({
                "number": it.writer,
                "name": it.name(),
                "id": it.prolific_pid,
                "arm": arms[it.seat.arm],
                "standing": it.standing.name(),
                "started": it.started,
                "seconds": it.seconds,
                "failed_checks": it.failed_checks,
                "progress": progress,
            }))
        };
        participants::of_version(db, id)?.iter().map(describe).collect::<Result<Vec<_>>>()
    });
    Ok(Json(json!({ "participants": rows.await? })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Closing {
    closed: bool,
}

async fn close(
    State(studio): State<Shared>,
    Path(id): Path<VersionId>,
    Sent(Closing { closed }): Sent<Closing>,
) -> Result<StatusCode> {
    studio.store.run(move |db| versions::set_closed(db, id, closed)).await?;
    studio.events.announce(Topic::Studies);
    Ok(StatusCode::NO_CONTENT)
}

async fn remove(State(studio): State<Shared>, Path(id): Path<VersionId>) -> Result<StatusCode> {
    if studio.studies.serves(id) {
        let message = "this study is being served; start the server without it, and then delete it";
        return Err(Refusal::new(StatusCode::CONFLICT, message));
    }
    let erased = studio.store.erase(move |db| versions::delete(db, id)).await;
    studio.events.announce(Topic::Studies);
    erased.map(|()| StatusCode::NO_CONTENT)
}

async fn forget(
    State(studio): State<Shared>,
    Path((id, number)): Path<(VersionId, i64)>,
) -> Result<StatusCode> {
    let erased = studio.store.erase(move |db| participants::delete(db, id, WriterId(number))).await;
    studio.events.announce(Topic::Studies);
    erased.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Previewing {
    arm: Option<String>,
}

async fn preview(
    State(studio): State<Shared>,
    Path(id): Path<VersionId>,
    Sent(Previewing { arm }): Sent<Previewing>,
) -> Result<Json<Value>> {
    let token = random_name().map_err(Refusal::fault)?;
    let begun = studio.store.run(move |db| {
        let version = versions::read(db, id)?;
        let place = |name| version.materials.arms().iter().position(|it| *it == name);
        let arm =
            arm.map(|name| place(name).ok_or_else(|| Refusal::not_found("arm"))).transpose()?;
        let path = format!("{}#preview={token}", visits::path(&version.link));
        let arrival = Arrival { token: token.clone(), ..Arrival::default() };
        participants::preview(db, &version, &arrival, arm)?;
        Ok(Json(json!({ "token": token, "path": path })))
    });
    begun.await
}
