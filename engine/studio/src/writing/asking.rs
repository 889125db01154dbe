//! Keeps any one writer from filling a generator's queue.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use axum::http::StatusCode;
use tokio::sync::{Mutex as Line, OwnedMutexGuard};

use super::StoryId;
use crate::{
    guard::Limiter,
    limits,
    reply::{Refusal, Result},
};

/// By story and generator. Each request holds its line from when it joins until it has ended.
type Lines = HashMap<(StoryId, String), Arc<Line<()>>>;

pub struct Asking {
    rate: Limiter<StoryId>,
    lines: Mutex<Lines>,
}

impl Default for Asking {
    fn default() -> Self {
        Self { rate: Limiter::new(limits::SUGGESTIONS), lines: Mutex::default() }
    }
}

impl Asking {
    /// Waits until the story has no other request at the generator. The next waits for the guard.
    pub async fn wait(&self, story: &StoryId, generator: &str) -> Result<OwnedMutexGuard<()>> {
        self.rate.count(story.clone(), "suggestions")?;
        Ok(self.join(story, generator)?.lock_owned().await)
    }

    fn join(&self, story: &StoryId, generator: &str) -> Result<Arc<Line<()>>> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        lines.retain(|_, line| Arc::strong_count(line) > 1);
        let line = lines.entry((story.clone(), generator.to_owned())).or_default();
        if Arc::strong_count(line) > limits::AWAITED {
            let message = format!("{} suggestions are on their way already", limits::AWAITED);
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        Ok(line.clone())
    }
}
