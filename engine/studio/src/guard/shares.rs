//! Whose share of the server each request is taken from.
//!
//! A whole class can have one address, and so can all who come through a proxy. So a participant's
//! requests are counted by their visit, and only those that name nobody by their address.

use std::{
    collections::HashSet,
    net::IpAddr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Audience, Limiter};
use crate::{limits, reply::Result};

/// What is under these paths is no more work to send than a refusal is.
const FREE: [&str; 2] = ["/assets/", "/s/"];

pub struct Shares {
    /// By role too, so that strangers cannot use up a game's share or the author's.
    addresses: Limiter<(IpAddr, Audience)>,
    visits: Limiter<String>,
    /// The tokens that have proved to be visits'. One that is made up gets no share.
    proven: Mutex<HashSet<String>>,
}

impl Shares {
    pub fn new() -> Self {
        Self {
            addresses: Limiter::new(limits::REQUESTS),
            visits: Limiter::new(limits::VISITING),
            proven: Mutex::default(),
        }
    }

    pub fn count(&self, path: &str, address: IpAddr, role: Audience) -> Result<()> {
        match visit(path).filter(|&token| self.proven().contains(token)) {
            Some(token) => self.visits.count(token.to_owned(), "requests"),
            None if FREE.iter().any(|start| path.starts_with(start)) => Ok(()),
            None => self.addresses.count((address, role), "requests"),
        }
    }

    /// Hears of a request that has succeeded.
    pub fn vouch(&self, path: &str) {
        if let Some(token) = visit(path) {
            self.proven().insert(token.to_owned());
        }
    }

    fn proven(&self) -> MutexGuard<'_, HashSet<String>> {
        self.proven.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// With escapes, one token would have many spellings and as many shares.
fn visit(path: &str) -> Option<&str> {
    path.strip_prefix("/api/visits/")?.split('/').next().filter(|token| !token.contains('%'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_from_their_address_does_not_reach_those_who_are_under_way() {
        let (shares, school) = (Shares::new(), IpAddr::from([192, 0, 2, 1]));
        let passes = |path: &str, role| shares.count(path, school, role).is_ok();
        let until_refused = |path: &dyn Fn(usize) -> String| {
            (0..1_000_000).position(|turn| !passes(&path(turn), Audience::Anyone)).unwrap()
        };
        for path in ["/api/visits/ada", "/api/visits/bob", "/api/visits/%62ob"] {
            shares.vouch(path);
        }
        assert!(until_refused(&|_| "/api/visits/bob/story".into()) >= 200);
        assert!(until_refused(&|turn| format!("/api/visits/{turn}")) >= 2000);
        assert_eq!(shares.proven().len(), 2);
        for path in ["/api/visits/ada/answers/1", "/s/link", "/assets/common/api.js"] {
            assert!((0..100).all(|_| passes(path, Audience::Anyone)), "{path}");
        }
        assert!((0..100).all(|_| passes("/api/tell", Audience::Game)));
    }
}
