//! The games under way, each under a name that nobody can guess.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::http::StatusCode;

use super::seat::Seat;
use crate::{
    folder::random_name,
    reply::{Refusal, Result},
};

pub struct Tables<T = Arc<tokio::sync::Mutex<Seat>>> {
    most: usize,
    idle: Duration,
    /// Each with the time of its last request.
    games: Mutex<HashMap<String, (T, Instant)>>,
}

impl<T: Clone> Tables<T> {
    pub fn new(most: usize, idle: Duration) -> Self {
        Self { most, idle, games: Mutex::default() }
    }

    /// A full house refuses a new game, and never drops one that is being played.
    pub(super) fn add(&self, game: T, now: Instant) -> Result<String> {
        let mut games = self.current(now);
        if games.len() >= self.most {
            let message = format!("the limit is {} games at once; end one", self.most);
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
        let id = random_name().map_err(Refusal::fault)?;
        games.insert(id.clone(), (game, now));
        Ok(id)
    }

    pub(super) fn get(&self, id: &str, now: Instant) -> Result<T> {
        let mut games = self.current(now);
        let (game, used) = games.get_mut(id).ok_or_else(gone)?;
        *used = now;
        Ok(game.clone())
    }

    pub(super) fn remove(&self, id: &str, now: Instant) -> Result<T> {
        self.current(now).remove(id).map(|(game, _)| game).ok_or_else(gone)
    }

    /// The games that are still wanted. The others are forgotten.
    pub(super) fn all(&self, now: Instant) -> Vec<T> {
        self.current(now).values().map(|(game, _)| game.clone()).collect()
    }

    fn current(&self, now: Instant) -> MutexGuard<'_, HashMap<String, (T, Instant)>> {
        let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
        games.retain(|_, (_, used)| now.duration_since(*used) < self.idle);
        games
    }
}

fn gone() -> Refusal {
    Refusal::not_found("game; begin another, with its `save` if you have one")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_idle_game_gives_up_its_place() {
        let (tables, began) = (Tables::new(2, Duration::from_secs(10)), Instant::now());
        let at = |seconds| began + Duration::from_secs(seconds);
        let [played, idle] = ["played", "idle"].map(|it| tables.add(it, at(0)).unwrap());
        assert_eq!(tables.get(&played, at(9)).unwrap(), "played");
        assert_eq!(tables.add("third", at(9)).unwrap_err().status, 503);

        tables.add("third", at(10)).unwrap();
        assert_eq!(tables.get(&idle, at(10)).unwrap_err().status, 404);
        assert_eq!(tables.get(&played, at(18)).unwrap(), "played");
        assert_eq!(tables.all(at(20)), ["played"]);
    }
}
