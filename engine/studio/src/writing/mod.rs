//! Creative Help: stories that are saved as they are typed, and suggestions that are tracked.
//!
//! A story's text is `runs`, each the writer's own or part of a suggestion. The editor keeps them
//! right through each edit; `stories` saves them, and `suggestions` says what has become of each.
//! `help` makes a new one. All of these serve any writer. The routes here are the author's.

mod asking;
pub mod help;
mod runs;
pub mod stories;
pub mod suggestions;

pub use asking::Asking;
use axum::{
    Json, Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::IntoResponse,
    routing::{get, post},
};
use help::{Ask, Help};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stories::Save;
use suggestions::Suggestion;

use crate::{
    live::Choices,
    reply::{Result, Sent},
    studio::Shared,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct WriterId(pub i64);

impl WriterId {
    pub const AUTHOR: Self = Self(1);
}

/// It is random, so that a browser's unsent draft cannot be taken for another database's story.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StoryId(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SuggestionId(pub i64);

const AUTHOR: WriterId = WriterId::AUTHOR;

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/stories", get(list).post(create))
        .route("/api/stories/{story}", get(read).put(save).patch(rename).delete(delete))
        .route("/api/stories/{story}/text", get(download))
        .route("/api/stories/{story}/help", post(ask))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Titled {
    #[serde(default)]
    title: String,
}

async fn list(State(studio): State<Shared>) -> Result<Json<Value>> {
    let stories = studio.store.run(|db| stories::list(db, AUTHOR)).await?;
    Ok(Json(json!({ "stories": stories })))
}

async fn create(
    State(studio): State<Shared>,
    Sent(new): Sent<Titled>,
) -> Result<impl IntoResponse> {
    let id = studio.store.run(move |db| stories::create(db, AUTHOR, &new.title)).await?;
    Ok((StatusCode::CREATED, Json(json!({ "id": id }))))
}

async fn read(State(studio): State<Shared>, Path(id): Path<StoryId>) -> Result<Json<Value>> {
    let both = studio
        .store
        .run(move |db| Ok((stories::read(db, AUTHOR, &id)?, suggestions::of_story(db, &id)?)));
    let (story, suggestions) = both.await?;
    let mut story = json!(story);
    story["suggestions"] = rated(&suggestions);
    Ok(Json(story))
}

async fn save(
    State(studio): State<Shared>,
    Path(id): Path<StoryId>,
    Sent(save): Sent<Save>,
) -> Result<Json<Value>> {
    let saved = studio.store.run(move |db| stories::save(db, AUTHOR, &id, save)).await?;
    Ok(Json(json!({ "revision": saved.revision, "suggestions": rated(&saved.changed) })))
}

fn rated(suggestions: &[Suggestion]) -> Value {
    Value::from_iter(suggestions.iter().map(|suggestion| {
        let mut record = json!(suggestion);
        record["deleted"] = suggestion.is_deleted().into();
        record["edit_rate"] = suggestion.edit_rate().into();
        record
    }))
}

async fn rename(
    State(studio): State<Shared>,
    Path(id): Path<StoryId>,
    Sent(new): Sent<Titled>,
) -> Result<StatusCode> {
    studio.store.run(move |db| stories::rename(db, AUTHOR, &id, &new.title)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn delete(State(studio): State<Shared>, Path(id): Path<StoryId>) -> Result<StatusCode> {
    studio.store.run(move |db| stories::delete(db, AUTHOR, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn download(
    State(studio): State<Shared>,
    Path(id): Path<StoryId>,
) -> Result<impl IntoResponse> {
    let story = studio.store.run(move |db| stories::read(db, AUTHOR, &id)).await?;
    let name = if story.title.is_empty() { "story" } else { &story.title };
    let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
    let attachment = format!("attachment; filename*=UTF-8''{name}.txt");
    Ok(([(header::CONTENT_DISPOSITION, attachment)], story.runs.text()))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Chosen {
    after: String,
    before: String,
    replaces: Option<SuggestionId>,
    generator: Option<String>,
    options: Choices,
}

async fn ask(
    State(studio): State<Shared>,
    Path(story): Path<StoryId>,
    Sent(Chosen { after, before, replaces, generator, options }): Sent<Chosen>,
) -> Result<Json<Help>> {
    let edition = studio.live.edition();
    let offered = edition.generator(generator.as_deref())?;
    let ask = Ask { after, before, replaces };
    help::give(&studio, AUTHOR, story, ask, &offered, edition.params(), options).await.map(Json)
}
