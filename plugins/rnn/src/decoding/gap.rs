//! Fills a gap: draws from both sides, and ranks by how well each candidate leads to the other side.

use storyloom_sdk::Result;

use super::search::Search;
use crate::{context::Context, text::Symbol};

/// At least this many candidates are compared.
const CANDIDATES: usize = 24;
/// How many words of each side a candidate must lead into.
const REACH: usize = 16;

pub fn fill(search: &mut Search, contexts: [&Context; 2], count: usize) -> Result<()> {
    // A draft can finish the sentence that it goes on from, but only by luck the one it runs into.
    let sources = match search.brief.sides.each_ref().map(|side| side.is_finished) {
        [false, true] => &contexts[..1],
        [true, false] => &contexts[1..],
        _ => &contexts[..],
    };
    let each = count.max(CANDIDATES).div_ceil(sources.len());
    let mut ranked = Vec::new();
    let mut rank = || {
        sources.iter().try_for_each(|context| search.find(context, each))?;
        for mut candidate in std::mem::take(&mut search.found) {
            let joins = contexts.iter().map(|context| join(search, context, &candidate.symbols));
            candidate.score = joins.sum::<Result<_>>()?;
            ranked.push(candidate);
        }
        Ok(())
    };
    let ending = rank();
    search.found = ranked;
    ending
}

/// Reading from one side: the candidate's mean log-probability a token, and the log-probability of
/// the other side's nearest words. Those are the same for all, so their sums can be compared.
fn join(search: &Search, context: &Context, symbols: &[Symbol]) -> Result<f64> {
    let (codec, direction) = (search.brief.codec, context.direction);
    let (mut roster, mut tokens) = (context.roster.clone(), Vec::new());
    codec.encode(direction.order(symbols.iter().collect()), &mut roster, &mut tokens);
    let length = tokens.len();
    let beyond = search.brief.far(direction).symbols.iter().rev();
    codec.encode(beyond.take(REACH * search.brief.per_word), &mut roster, &mut tokens);
    let scores = context.score(search.network, &tokens, search.host)?;
    let (own, beyond) = scores.split_at(length);
    Ok(own.iter().sum::<f64>() / length as f64 + beyond.iter().sum::<f64>())
}
