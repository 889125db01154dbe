//! Runs the network over texts, and keeps bookmarks so that it need not read one twice.

use std::sync::Arc;

use storyloom_sdk::{
    Host, Result,
    network::{Cache, Network, Token},
};

use crate::text::Direction;

/// Texts are always read in runs of this many tokens from their start. The arithmetic, and so the
/// result, is then the same whatever was read before.
const STRIDE: usize = 64;
/// How many bookmarks are kept, all near the end of the text.
const BOOKMARKS: usize = 8;
/// How many tokens are scored at once.
const RUN: usize = 512;

pub struct Reader {
    pub network: Network,
    /// One for each [`Direction`], since a gap is read from both sides.
    last: [Reading; 2],
}

#[derive(Default)]
struct Reading {
    tokens: Vec<Token>,
    cache: Option<Cache>,
    bookmarks: Vec<Arc<Bookmark>>,
}

/// The network as it was after some tokens.
pub struct Bookmark {
    read: usize,
    pub state: Vec<f32>,
    cache: Option<Cache>,
    cached: Vec<u8>,
}

impl Reader {
    pub fn new(network: Network) -> Self {
        Self { network, last: Default::default() }
    }

    pub fn read(
        &mut self,
        tokens: &[Token],
        direction: Direction,
        cache: Option<Cache>,
        host: &dyn Host,
    ) -> Result<Arc<Bookmark>> {
        let (network, last) = (&self.network, &mut self.last[direction as usize]);
        let shared = last.tokens.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        let holds =
            |read: usize| read <= shared && (read.is_multiple_of(STRIDE) || read == tokens.len());
        last.bookmarks.retain(|bookmark| last.cache == cache && holds(bookmark.read));
        (last.tokens, last.cache) = (tokens.into(), cache);

        let mut bookmark = last
            .bookmarks
            .last()
            .cloned()
            .unwrap_or_else(|| Bookmark::blank(network, cache).into());
        let mut read = bookmark.read;
        if read < tokens.len() {
            bookmark.restore(network, 1, host)?;
        }
        for run in tokens[read..].chunks(STRIDE) {
            host.go_on()?;
            network.step(host, run)?;
            read += run.len();
            if tokens.len() - read < BOOKMARKS * STRIDE {
                let (state, cached) = (network.state(host)?, network.cache(host)?);
                bookmark = Arc::new(Bookmark { read, state, cache, cached });
                last.bookmarks.push(bookmark.clone());
            }
        }
        last.bookmarks.drain(..last.bookmarks.len().saturating_sub(BOOKMARKS + 1));
        Ok(bookmark)
    }
}

impl Bookmark {
    /// Before any text.
    pub fn blank(network: &Network, cache: Option<Cache>) -> Self {
        Self { read: 0, state: vec![0.0; network.description().state()], cache, cached: Vec::new() }
    }

    /// Puts each of so many rows at this place.
    pub fn restore(&self, network: &Network, rows: usize, host: &dyn Host) -> Result<()> {
        network.set_state(host, &self.state.repeat(rows))?;
        network.set_cache(host, self.cache, &self.cached)
    }

    /// Reads on from here, and gives each target's log-probability.
    pub fn score(
        &self,
        network: &Network,
        inputs: &[Token],
        targets: &[Token],
        host: &dyn Host,
    ) -> Result<Vec<f32>> {
        self.restore(network, 1, host)?;
        let mut scores = Vec::with_capacity(targets.len());
        for (inputs, targets) in inputs[..targets.len()].chunks(RUN).zip(targets.chunks(RUN)) {
            host.go_on()?;
            scores.extend(network.score(host, inputs, targets)?);
        }
        Ok(scores)
    }
}
