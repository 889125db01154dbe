//! Limits how often each client does something, by the generic cell rate algorithm.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::http::StatusCode;

use crate::reply::{Refusal, Result};

#[derive(Clone, Copy)]
pub struct Rate {
    pub each_second: u32,
    /// How many may come at once after a rest.
    pub burst: u32,
}

pub struct Limiter<K> {
    rate: Rate,
    /// When each client will have its whole burst again.
    rested: Mutex<HashMap<K, Instant>>,
}

impl<K: Hash + Eq> Limiter<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, rested: Mutex::default() }
    }

    /// Counts one of `what`, a plural, unless that would be too many.
    pub fn count(&self, client: K, what: &str) -> Result<()> {
        if self.allows(client, Instant::now()) {
            return Ok(());
        }
        let message = format!("too many {what}; the limit is {} a second", self.rate.each_second);
        Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message))
    }

    fn allows(&self, client: K, now: Instant) -> bool {
        let cost = Duration::from_secs(1) / self.rate.each_second;
        let mut all = self.rested.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == all.capacity() {
            all.retain(|_, rested| *rested > now);
        }
        let rested = all.entry(client).or_insert(now);
        let later = now.max(*rested) + cost;
        let allowed = later <= now + cost * self.rate.burst;
        if allowed {
            *rested = later;
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_has_its_own_burst_and_then_the_rate() {
        let (limiter, start) = (Limiter::new(Rate { each_second: 2, burst: 5 }), Instant::now());
        let allowed = |client, seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..20).filter(|_| limiter.allows(client, now)).count()
        };
        assert_eq!(
            [allowed('a', 0), allowed('b', 0), allowed('a', 1), allowed('a', 60)],
            [5, 5, 2, 5]
        );
    }
}
