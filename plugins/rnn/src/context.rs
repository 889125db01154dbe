//! What the network has made of the text on one side of a place in a story.

use std::sync::Arc;

use storyloom_sdk::{
    Host, Result,
    network::{Cache, Network, Token},
};

use crate::{
    reader::{Bookmark, Reader},
    text::{Codec, Direction, Roster, Symbol},
};

pub struct Context {
    pub direction: Direction,
    /// After all but the text's last token.
    pub bookmark: Arc<Bookmark>,
    /// That token, which the network reads next.
    pub input: Token,
    pub roster: Roster,
}

impl Context {
    /// `symbols` are in the order of reading.
    pub fn read(
        reader: &mut Reader,
        codec: &Codec,
        symbols: &[Symbol],
        direction: Direction,
        cache: Option<Cache>,
        host: &dyn Host,
    ) -> Result<Self> {
        let (mut tokens, mut roster) = (direction.opening().to_vec(), Roster::default());
        codec.encode(symbols, &mut roster, &mut tokens);
        let last = tokens.len() - 1;
        let bookmark = reader.read(&tokens[..last], direction, cache, host)?;
        Ok(Self { direction, bookmark, input: tokens[last], roster })
    }

    /// The log-probability of each of the tokens, if they come next.
    pub fn score(&self, network: &Network, tokens: &[Token], host: &dyn Host) -> Result<Vec<f64>> {
        let inputs = [&[self.input], tokens].concat();
        let scores = self.bookmark.score(network, &inputs, tokens, host)?;
        Ok(scores.into_iter().map(f64::from).collect())
    }
}
