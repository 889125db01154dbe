//! `continue`: draws replies until there are enough different sentences.

use std::collections::HashSet;

use storyloom_sdk::{Answer, Continuation, Host, Result};
use storyloom_text::mix;

use crate::{
    model::Model,
    options::Sampling,
    place::Place,
    prompt::Prompt,
    sentence::{self, gist},
};

/// How many draws in a row may give nothing new.
const PATIENCE: usize = 4;
/// The least temperature after such a draw, since a cold model would only say the same again.
const WARM: f64 = 0.8;
/// How many of the latest suggestions a model that repeats itself is told to avoid.
const REMINDERS: usize = 10;

/// One request for each draw: many servers ignore or refuse the API's `n`.
pub fn suggest(
    model: &Model,
    place: Place,
    sampling: &Sampling,
    count: usize,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let (mut given, mut gists) = (Vec::new(), HashSet::new());
    let (mut sampling, mut has_repeated, mut misses) = (*sampling, false, 0);
    let (start, mut spare) = (place.unfinished(), None);
    for draw in 0.. {
        if given.len() == count || misses == PATIENCE {
            break;
        }
        let taken =
            if has_repeated { &given[given.len().saturating_sub(REMINDERS)..] } else { &[] };
        // A small model may keep repeating the story, until it sees only the sentence to finish.
        let after = start.as_deref().filter(|_| misses >= PATIENCE / 2).unwrap_or(place.after);
        let prompt = Prompt::new(sampling.api, Place { after, ..place }, taken);
        let reply = model.write(&prompt, &sampling, seed_of(seed, draw))?;
        misses += 1;
        let mut found = sentence::take(&reply, place, sampling.api);
        // A new sentence where an old one was to be finished is better only than none.
        spare = spare.or(found.take_if(|it| start.is_some() && it.stands_alone));
        match found.or_else(|| spare.take_if(|_| misses == PATIENCE && given.is_empty())) {
            Some(found) if gists.insert(gist(&found.text)) => {
                given.push(found.text.clone());
                let score = 1.0 / given.len() as f64;
                host.answer(Answer::Continuation(Continuation { score, ..found }));
                misses = 0;
            }
            found => {
                has_repeated |= found.is_some();
                sampling.temperature = sampling.temperature.max(WARM);
            }
        }
    }
    if given.len() < count {
        host.log(&format!("{PATIENCE} replies in a row had no new, whole sentence"));
    }
    Ok(())
}

/// In 31 bits, since servers read a seed into integers of any width, and take all ones as "any".
fn seed_of(seed: u64, draw: u64) -> u32 {
    (mix(mix(seed) ^ draw) >> 33) as u32
}
