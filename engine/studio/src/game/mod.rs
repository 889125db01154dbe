//! The part of the API that a game can call: `generators`, `tell`, `quest`, `suggest` and `play`.

mod play;
mod quest;
mod seat;
mod tables;
mod tell;

use axum::{
    Json, Router,
    extract::State,
    routing::{get, post},
};
pub use seat::tend;
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_runtime::{Gap, Params, parse_seconds};
pub use tables::Tables;
pub use tell::{Recent, Telling, Told};

use crate::{
    limits,
    live::{Choices, Edition, Offered, Turn},
    reply::{Refusal, Result, Sent, at_most},
    studio::Shared,
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/generators", get(generators))
        .route("/api/tell", post(tell::answer))
        .route("/api/quest", post(quest::answer))
        .route("/api/suggest", post(suggest))
        .route("/api/play", post(play::begin))
        .route("/api/play/{id}", post(play::answer).delete(play::end))
}

async fn generators(State(studio): State<Shared>) -> Json<Value> {
    let edition = studio.live.edition();
    let described = edition.generators.iter().map(|it| it.describe(edition.engine.settings()));
    Json(json!({ "generators": Vec::from_iter(described) }))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Suggesting {
    generator: Option<String>,
    options: Choices,
    count: Option<usize>,
    seed: Option<u64>,
    time_limit: Option<f64>,
    after: String,
    before: String,
}

async fn suggest(
    State(studio): State<Shared>,
    Sent(asked): Sent<Suggesting>,
) -> Result<Json<Value>> {
    let edition = studio.live.edition();
    let offered = edition.generator(asked.generator.as_deref())?;
    let params = params(&edition, &offered, &asked.options, asked.seed, asked.time_limit)?;
    let count = counted("count", asked.count.unwrap_or(1), limits::COUNT)?;
    let Suggesting { after, before, .. } = asked;
    let length = after.chars().count() + before.chars().count();
    at_most(length, limits::STORY_CHARACTERS, "characters in a story")?;
    let work = move |turn: &Turn| turn.suggest(Gap { after: &after, before: &before }, count);
    let (suggestions, log) = offered.suggesting.take_turn(params, work).await?;
    Ok(Json(json!({ "generator": offered.id, "suggestions": suggestions, "log": log })))
}

fn counted(field: &str, count: usize, most: usize) -> Result<usize> {
    let wrong = || Refusal::invalid(format!("`{field}` is a whole number from 1 to {most}"));
    (1..=most).contains(&count).then_some(count).ok_or_else(wrong)
}

/// A request can shorten the server's time limit, but not lengthen it.
fn params(
    edition: &Edition,
    offered: &Offered,
    options: &Choices,
    seed: Option<u64>,
    seconds: Option<f64>,
) -> Result<Params> {
    let usual = edition.params();
    let asked = seconds.map(|it| parse_seconds(&it.to_string()).map_err(Refusal::invalid));
    Ok(Params {
        options: offered.assignments(options)?,
        seed: seed.unwrap_or(usual.seed),
        time_limit: usual.time_limit.into_iter().chain(asked.transpose()?).min(),
        ..usual
    })
}
