//! The part of the API that a game can call: `generators`, `tell` and `suggest`.

use axum::{
    Json, Router,
    extract::State,
    routing::{get, post},
};
use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_runtime::{Constraints, Gap, History, Params, StoryRecord, Tell, parse_seconds};
use storyloom_story::{NamedStep, Rules};

use crate::{
    limits,
    live::{Choices, Edition, Offered, Turn},
    reply::{Refusal, Result, Sent, at_most},
    studio::Shared,
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/generators", get(generators))
        .route("/api/tell", post(tell))
        .route("/api/suggest", post(suggest))
}

async fn generators(State(studio): State<Shared>) -> Json<Value> {
    let edition = studio.live.edition();
    let described = edition.generators.iter().map(|it| it.describe(edition.engine.settings()));
    Json(json!({ "generators": Vec::from_iter(described) }))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Telling {
    generator: Option<String>,
    options: Choices,
    count: Option<usize>,
    seed: Option<u64>,
    time_limit: Option<f64>,
    rules: Option<Rules>,
    must: Vec<String>,
    never: Vec<String>,
    order: Vec<String>,
    length: Option<String>,
    history: Vec<NamedStep>,
    opening: String,
    max_sentences: Option<usize>,
}

async fn tell(State(studio): State<Shared>, Sent(asked): Sent<Telling>) -> Result<Json<Value>> {
    let edition = studio.live.edition();
    let planner = edition.generators.iter().find(|it| it.plans()).map(|it| it.id.as_str());
    let offered = edition.generator(asked.generator.as_deref().or(planner))?;
    let params = params(&edition, &offered, &asked.options, asked.seed, asked.time_limit)?;
    let Telling { rules, must, never, order, history, opening, .. } = asked;
    at_most(must.len() + never.len() + order.len(), limits::CONSTRAINTS, "constraints")?;
    at_most(opening.chars().count(), limits::STORY_CHARACTERS, "characters in a story")?;
    let length = asked.length.map(|it| it.parse()).transpose().map_err(Refusal::invalid)?;
    let max_sentences = asked.max_sentences.unwrap_or(Tell::default().max_sentences);
    let tell = Tell {
        count: counted("count", asked.count.unwrap_or(1), limits::COUNT)?,
        rules,
        ending: None,
        constraints: Constraints { must, never, order, length: length.unwrap_or_default() },
        history: History::Steps(history),
        opening,
        max_sentences: counted("max_sentences", max_sentences, limits::SENTENCES)?,
    };

    let engine = edition.engine.clone();
    let told = offered.telling.take_turn(params, move |turn| {
        let mut stories = Vec::new();
        let keep = |story| stories.push(StoryRecord::new(story, turn.generator.world()));
        let diagnosis =
            storyloom_author::tell(&engine, turn.generator, &tell, &turn.params, turn, keep)?;
        Ok((stories, diagnosis))
    });
    let ((stories, diagnosis), log) = told.await?;
    Ok(Json(json!({
        "generator": offered.id,
        "edition": edition.number,
        "stories": stories,
        "diagnosis": diagnosis.as_ref().map(storyloom_author::record::diagnosis),
        "log": log,
    })))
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
