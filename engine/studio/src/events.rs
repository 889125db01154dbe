//! Tells open pages what has changed, as server-sent events. They then fetch what they show.

use std::collections::BTreeMap;

use axum::{
    extract::State,
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use serde::Serialize;
use tokio::sync::watch;

use crate::studio::Shared;

/// Something that a page can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    World,
    Generators,
    Training,
    Studies,
}

/// How often each topic has changed. Every event has all the counts, so a slow listener loses
/// nothing by missing some.
#[derive(Clone, Default)]
pub struct Events(watch::Sender<BTreeMap<Topic, u64>>);

impl Events {
    pub fn announce(&self, topic: Topic) {
        self.0.send_modify(|counts| *counts.entry(topic).or_default() += 1);
    }
}

pub async fn listen(State(studio): State<Shared>) -> impl IntoResponse {
    let mut counts = studio.events.0.subscribe();
    counts.mark_changed();
    let events = stream::unfold(counts, |mut counts| async {
        counts.changed().await.ok()?;
        let event = Event::default().json_data(&*counts.borrow_and_update());
        Some((event, counts))
    });
    // nginx would hold the events back until it had a buffer full.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}
