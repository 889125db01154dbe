//! Reads a request's data, and refuses what is malformed or past a limit.

use std::{fmt::Debug, ops::RangeInclusive};

use storyloom_sdk::{
    Failure, Result,
    network::{Cache, Description, Draw, PADDING, Sampling, Token, Update, Weight, values},
};

use crate::device::MAX_VALUES;

// With these, no shader's loops pass 65,535 turns in all, where Mesa's software driver stops them.
const MAX_VOCABULARY: usize = 1 << 18;
const MAX_WIDTH: usize = 1 << 12;
const MAX_ROWS: usize = 1 << 10;
const MAX_POSITIONS: usize = 1 << 14;
const MAX_CACHE: usize = 1 << 12;

const MAX_LAYERS: usize = 8;
const MAX_TAILS: usize = 8;
const MAX_NETWORKS: usize = 16;

pub fn new_network(description: &Description, networks: usize) -> Result<()> {
    let Description { vocabulary, embedding, hidden, layers, ref cutoffs, .. } = *description;
    within("the number of networks", networks + 1, 1..=MAX_NETWORKS)?;
    within("the vocabulary's size", vocabulary, 1..=MAX_VOCABULARY)?;
    within("the embedding's size", embedding, 1..=MAX_WIDTH)?;
    within("the hidden layer's size", hidden, 1..=MAX_WIDTH)?;
    within("the number of layers", layers, 1..=MAX_LAYERS)?;
    within("the number of cutoffs", cutoffs.len(), 0..=MAX_TAILS)?;
    for (&cutoff, last) in cutoffs.iter().zip([&0].into_iter().chain(cutoffs)) {
        within("a cutoff", cutoff, last + 1..=vocabulary - 1)?;
    }
    description.weights().into_iter().try_for_each(|(weight, [rows, columns])| {
        let what = format!("the number of `{weight}` weights ({rows} × {columns})");
        within(&what, rows * columns, 1..=MAX_VALUES)
    })
}

pub fn update(Update { learning_rate, clip, weight_decay, dropout, .. }: Update) -> Result<()> {
    within("the learning rate", learning_rate, 0.0..=1e30)?;
    within("the gradient's clip", clip, 1e-30..=1e30)?;
    within("the weight decay", weight_decay, 0.0..=1e3)?;
    within("the dropout", dropout, 0.0..=0.99)
}

/// A batch's inputs, which will fill `cache` if there is one.
pub fn inputs(
    description: &Description,
    rows: usize,
    cache: Option<Cache>,
    data: &[u8],
) -> Result<Vec<Token>> {
    let inputs: Vec<Token> = values(data)?;
    let widest = description.embedding.max(description.cell.gates() * description.hidden);
    let most = if cache.is_some() { MAX_CACHE } else { MAX_POSITIONS };
    let most = most.min(MAX_VALUES / widest - rows);
    within("the number of tokens in a batch", inputs.len(), 1..=most)?;
    if !inputs.len().is_multiple_of(rows) {
        return Err(Failure::Error(format!("{} tokens do not fill {rows} rows", inputs.len())));
    }
    if cache.is_some() {
        exactly("row to fill its cache", rows, 1)?;
    }
    tokens(description, &inputs)?;
    Ok(inputs)
}

pub fn inputs_and_targets(
    description: &Description,
    rows: usize,
    cache: Option<Cache>,
    data: &[u8],
) -> Result<(Vec<Token>, Vec<Token>)> {
    let (first, second) = data.split_at(data.len() / 8 * 4);
    let (inputs, targets) = (inputs(description, rows, cache, first)?, values(second)?);
    exactly("targets", targets.len(), inputs.len())?;
    tokens(description, targets.iter().filter(|&&target| target != PADDING))?;
    Ok((inputs, targets))
}

pub fn sample(
    description: &Description,
    rows: usize,
    inputs: &[Token],
    sampling: Sampling,
    draws: &[Draw],
) -> Result<()> {
    exactly("inputs", inputs.len(), rows)?;
    exactly("draws", draws.len(), rows)?;
    within("rows × vocabulary", rows * description.entries(), 1..=MAX_VALUES)?;
    within("the temperature", sampling.temperature, 0.0..=1e6)?;
    within("top-p", sampling.top_p, 0.0..=1.0)?;
    for Draw { chance, forbidden } in draws {
        within("a draw's chance", *chance, 0.0..=1f32.next_down())?;
        within("the number of forbidden tokens", forbidden.len(), 0..=description.vocabulary - 1)?;
        tokens(description, forbidden)?;
    }
    Ok(())
}

/// How many values a matrix has.
pub fn weight(description: &Description, weight: Weight) -> Result<usize> {
    (description.weights().into_iter())
        .find_map(|(known, [rows, columns])| (known == weight).then_some(rows * columns))
        .ok_or_else(|| Failure::Error(format!("the network has no weights `{weight}`")))
}

pub fn weights(description: &Description, name: Weight, data: &[u8]) -> Result<()> {
    exactly(&format!("bytes for `{name}`"), data.len(), 4 * weight(description, name)?)?;
    finite(data)
}

pub fn state(description: &Description, data: &[u8]) -> Result<Vec<f32>> {
    let state = values(data)?;
    let rows = state.len().div_ceil(description.state());
    exactly("values of state", state.len(), rows * description.state())?;
    within("the number of rows", rows, 1..=MAX_ROWS)?;
    finite(data).map(|()| state)
}

/// The cache's tokens and keys.
pub fn cache(
    description: &Description,
    settings: Option<Cache>,
    data: &[u8],
) -> Result<(Vec<Token>, Vec<f32>)> {
    if let Some(Cache { size, sharpness, share }) = settings {
        within("the cache's size", size, 1..=MAX_CACHE)?;
        within("the cache's sharpness", sharpness, 0.0..=1e3)?;
        within("the cache's share", share, 0.0..=0.99)?;
    }
    let count = data.len() / 4 / (1 + description.hidden);
    exactly("bytes of cache", data.len(), count * 4 * (1 + description.hidden))?;
    within("the number of cached tokens", count, 0..=MAX_CACHE)?;
    let (first, keys) = data.split_at(4 * count);
    let cached = values(first)?;
    tokens(description, &cached)?;
    finite(keys)?;
    Ok((cached, values(keys)?))
}

fn tokens<'a>(
    description: &Description,
    tokens: impl IntoIterator<Item = &'a Token>,
) -> Result<()> {
    let known = 0..=description.vocabulary - 1;
    tokens.into_iter().try_for_each(|&token| within("a token", token as usize, known.clone()))
}

fn finite(data: &[u8]) -> Result<()> {
    let values = data.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes));
    match values.enumerate().find(|(_, value)| !value.is_finite()) {
        Some((place, value)) => Err(Failure::Error(format!("value {place} is {value}"))),
        None => Ok(()),
    }
}

fn within<T: PartialOrd + Debug>(what: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Failure::Error(format!("{what} is {value:?}, but must be from {least:?} to {most:?}")))
}

fn exactly(what: &str, given: usize, needed: usize) -> Result<()> {
    if given == needed {
        return Ok(());
    }
    Err(Failure::Error(format!("the network needs {needed} {what}, but was given {given}")))
}
