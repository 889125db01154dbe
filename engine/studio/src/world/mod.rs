//! What the World page asks besides the game API: the world's outline, its slips, and a `story`
//! beside its plan.

mod story;

use axum::{
    Json, Router,
    extract::State,
    routing::{get, post},
};
use serde_json::{Value, json};
use storyloom_runtime::{BundledScript, Settings};
use storyloom_script::STYLES;
use storyloom_story::World;

use crate::{
    reply::{Refusal, Result},
    studio::Shared,
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/api/world", get(describe))
        .route("/api/world/warnings", get(warnings))
        .route("/api/world/story", post(story::beside_plan))
        .route("/api/world/plan", post(story::files))
}

async fn describe(State(studio): State<Shared>) -> Json<Value> {
    let edition = studio.live.edition();
    let name = studio.config.world.as_ref().and_then(|world| world.name.file_name());
    Json(json!({
        "name": name.map(|name| name.to_string_lossy()),
        "edition": edition.number,
        "loaded": edition.world.is_some(),
        "problems": edition.drafts.problems(&edition.problems),
        "outline": edition.world.as_ref().map(|it| outline(it, edition.engine.settings())),
        "styles": STYLES.map(|(name, _)| name),
        "bundled": Vec::from_iter(studio.config.bundle.worlds.iter().map(blurb)),
    }))
}

fn outline(world: &World, settings: &Settings) -> Value {
    let characters = storyloom_play::characters(world);
    json!({
        "title": world.name,
        "rules": settings.rules_for(world),
        "seed": settings.seed.unwrap_or_default().to_string(),
        "endings": Vec::from_iter(world.endings.iter().map(|it| &it.name)),
        "things": Vec::from_iter(world.things.iter().map(|it| &it.name)),
        "characters": Vec::from_iter(characters.iter().map(|&it| &world[it].name)),
        "player": world.player.map(|it| &world[it].name),
    })
}

/// A bundled world's name, and the first paragraph of its opening comment.
fn blurb(world: &BundledScript) -> Value {
    let comment = world.text.lines().map_while(|line| line.strip_prefix("-- "));
    json!({ "name": world.name, "about": Vec::from_iter(comment).join(" ") })
}

async fn warnings(State(studio): State<Shared>) -> Result<Json<Value>> {
    let edition = studio.live.edition();
    let world = edition.world.clone().ok_or_else(|| Refusal::not_found("world"))?;
    let (planner, engine) = (edition.planner(None)?, edition.engine.clone());
    let review = planner.telling.take_turn(edition.params(), move |turn| {
        storyloom_author::review_by(&engine, Ok(turn.generator), &world, turn)
    });
    let (review, _) = review.await?;
    Ok(Json(json!({
        "edition": edition.number,
        "warnings": edition.texts.problems(&review.warnings),
    })))
}
