//! Games over HTTP, with the requests and replies of the line protocol.

use std::{sync::Arc, time::Instant};

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use storyloom_play::{
    Game, Save, Stage,
    protocol::{Reply, Request, View},
};
use tokio::sync::Mutex;

use super::seat::Seat;
use crate::{
    live::{Edition, Offered},
    reply::{Refusal, Result, Sent, blocking},
    studio::Shared,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Opening {
    generator: Option<String>,
    player: Option<String>,
    seed: Option<u64>,
    save: Option<Save>,
}

#[derive(Serialize)]
pub struct Opened {
    game: String,
    #[serde(flatten)]
    reply: Reply,
}

pub async fn begin(
    State(studio): State<Shared>,
    Sent(opening): Sent<Opening>,
) -> Result<(StatusCode, Json<Opened>)> {
    let Opening { generator, player, seed, save } = opening;
    if save.is_some() && (player.is_some() || seed.is_some()) {
        return Err(Refusal::invalid("a `save` has its own `player` and `seed`"));
    }
    let edition = studio.live.edition();
    let offered = edition.planner(generator.as_deref())?;
    let stage = stage(&edition, &offered).await?;
    if let Some(world) = &edition.world
        && (player.is_none() && save.is_none() && world.player.is_none())
        && let [_, _, ..] = &storyloom_play::characters(world)[..]
    {
        return Err(Refusal::invalid("the world has no `player`, so send one"));
    }
    let opened = offered.playing.take_turn(edition.params(), move |turn| {
        let (game, lapse) = match &save {
            Some(save) => Game::load(&stage, save)?,
            None => (Game::new(&stage, player.as_deref(), seed.unwrap_or(turn.params.seed))?, None),
        };
        Ok((Reply::Turn(View::new(&game, lapse)?), game))
    });
    let ((reply, game), _) = opened.await?;
    let seat = Seat::new(game, offered.id.clone(), edition.number);
    let game = studio.games.add(Arc::new(Mutex::new(seat)), Instant::now())?;
    Ok((StatusCode::CREATED, Json(Opened { game, reply })))
}

/// A game takes its requests one at a time, and finishes one whose client has gone.
pub async fn answer(
    State(studio): State<Shared>,
    Path(id): Path<String>,
    Sent(request): Sent<Request>,
) -> Result<Json<Reply>> {
    let mut seat = studio.games.get(&id, Instant::now())?.lock_owned().await;
    let edition = studio.live.edition();
    let offered = edition.generator(Some(&seat.generator))?;
    if seat.is_current(&edition) && !may_plan(&request) {
        return blocking(move || Ok(Json(seat.answer(&request)))).await;
    }
    let (stage, number) = (stage(&edition, &offered).await?, edition.number);
    let replied = offered.playing.take_turn(edition.params(), move |_| {
        let news = seat.follow(&stage, number, &request);
        Ok(news.unwrap_or_else(|| seat.answer(&request)))
    });
    Ok(Json(replied.await?.0))
}

pub async fn end(State(studio): State<Shared>, Path(id): Path<String>) -> Result<StatusCode> {
    studio.games.remove(&id, Instant::now()).map(|_| StatusCode::NO_CONTENT)
}

/// The others need no worker, and so wait for none.
fn may_plan(request: &Request) -> bool {
    use Request::{Facts, Look, Save, Story, Turn, Undo, Why};
    !matches!(request, Turn {} | Undo {} | Look { .. } | Facts {} | Why { .. } | Story {} | Save {})
}

async fn stage(edition: &Edition, offered: &Arc<Offered>) -> Result<Arc<Stage>> {
    let mut params = edition.params();
    // A planner that knows nothing of games has a shorter limit of its own than the server's.
    if !offered.declaration().replans {
        params.time_limit = edition.engine.params().time_limit;
    }
    let offered = offered.clone();
    blocking(move || {
        let open = || Ok(Stage::new(offered.playing.generator.clone(), &params, Stage::BUDGET)?);
        offered.stage.get_or_init(open).clone()
    })
    .await
}
