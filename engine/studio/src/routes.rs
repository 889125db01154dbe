//! Who may reach what. A route can be added only under an audience.

use std::sync::Arc;

use axum::{Router, extract::DefaultBodyLimit, middleware::from_fn_with_state, routing::get};

use crate::{
    events, game,
    guard::{self, Audience, Guard},
    limits, pages,
    reply::Refusal,
    results, studies,
    studio::Shared,
    training, world, writing,
};

fn for_audience(audience: Audience) -> Router<Shared> {
    match audience {
        Audience::Author => Router::new()
            .merge(pages::routes())
            .route("/api/events", get(events::listen))
            .merge(world::routes())
            .merge(writing::routes())
            .merge(training::routes())
            .merge(studies::routes())
            .merge(results::routes()),
        Audience::Game => game::routes(),
        Audience::Anyone => studies::visits::routes().route("/assets/{*path}", get(pages::asset)),
    }
}

pub fn all(studio: Shared, guard: Arc<Guard>) -> Router {
    let admitted = |it| for_audience(it).route_layer(from_fn_with_state(it, guard::admit));
    [Audience::Author, Audience::Game, Audience::Anyone]
        .into_iter()
        .fold(Router::new(), |all, audience| all.merge(admitted(audience)))
        .fallback(async || Refusal::not_found("page"))
        .layer(DefaultBodyLimit::max(limits::BODY_BYTES))
        .layer(from_fn_with_state(guard, guard::screen))
        .with_state(studio)
}
