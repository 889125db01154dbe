//! Trains a model on stories that the author sends, and then offers it as a generator.

mod school;
mod trainer;
mod upload;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Multipart, State, multipart::MultipartRejection},
    http::{HeaderMap, StatusCode, header},
    routing::get,
};
pub(crate) use school::School;
use serde_json::{Value, json};
use storyloom_runtime::{Engine, Silent};
use storyloom_sdk::{Declaration, RequestKind};
pub use trainer::{Trainer, learn};

use crate::{
    limits,
    live::{assignments, form},
    reply::{Refusal, Result, blocking},
    studio::Shared,
};

pub(crate) fn routes() -> Router<Shared> {
    let training = get(status).post(start).delete(cancel);
    Router::new()
        .route("/api/training", training.layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES)))
        .route("/api/training/plugins", get(plugins))
}

/// The installed plugins that can be trained to suggest.
fn learners(engine: &Engine) -> Result<Vec<Declaration>> {
    let plugins = engine.plugins(&Silent)?.into_iter().flatten();
    let able =
        plugins.filter(|it| it.answers(RequestKind::Train) && it.answers(RequestKind::Continue));
    Ok(able.map(|plugin| plugin.declaration().clone()).collect())
}

async fn plugins(State(studio): State<Shared>) -> Result<Json<Value>> {
    let engine = studio.live.edition().engine.clone();
    blocking(move || {
        let described = learners(&engine)?.into_iter().map(|plugin| {
            let options = form(&plugin, RequestKind::Train, engine.settings());
            json!({ "name": plugin.name, "about": plugin.about, "options": options })
        });
        Ok(Json(json!({ "plugins": Vec::from_iter(described) })))
    })
    .await
}

async fn status(State(studio): State<Shared>) -> Json<Value> {
    Json(json!({ "training": *studio.school.run() }))
}

async fn start(
    State(studio): State<Shared>,
    headers: HeaderMap,
    form: std::result::Result<Multipart, MultipartRejection>,
) -> Result<StatusCode> {
    let form = form.map_err(|wrong| Refusal::new(wrong.status(), wrong.body_text()))?;
    let length = headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    if length.is_some_and(|length: usize| length > limits::UPLOAD_BYTES) {
        return Err(upload::too_large());
    }
    studio.school.check_free()?;
    let scratch = tempfile::tempdir_in(studio.folder.scratch()).map_err(Refusal::fault)?;
    let corpus = scratch.path().join("corpus");
    tokio::fs::create_dir(&corpus).await.map_err(Refusal::fault)?;
    let received = tokio::time::timeout(limits::UPLOADING, upload::receive(form, &corpus)).await;
    let mut order = received.map_err(|_| Refusal::too_slow())??;
    order.out = scratch.path().join("model");

    blocking(move || {
        let learners = learners(&studio.live.edition().engine)?;
        let Some(plugin) = learners.iter().find(|plugin| plugin.name == order.plugin) else {
            let names = Vec::from_iter(learners.iter().map(|plugin| plugin.name.as_str()));
            return Err(Refusal::invalid(format!("`plugin` is one of {}", names.join(", "))));
        };
        assignments(plugin, &order.options)?;
        school::begin(&studio, order, scratch).map(|()| StatusCode::ACCEPTED)
    })
    .await
}

async fn cancel(State(studio): State<Shared>) -> StatusCode {
    studio.school.cancel();
    StatusCode::NO_CONTENT
}
