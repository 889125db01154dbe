//! The `continue` request: draws sentences side by side until enough of them are sound.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::{
    Answer, Continuation, Failure, Host, Result,
    network::{Draw, Sampling},
};

use crate::{
    draft::{Brief, Draft},
    model::Model,
    options::Decoding,
};

const MAX_ROWS: usize = 16;

/// After this many drafts in a row that add nothing, the model has no more to say.
const PATIENCE: usize = 48;

pub fn suggest(
    model: &mut Model,
    after: &str,
    count: usize,
    options: &Decoding,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let context = model.read(after, host)?;
    let brief = Brief::new(model, &context);
    if !brief.has_words() {
        return Err(Failure::error(
            "the model knows no words; train it with a larger `vocabulary`",
        ));
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    // One seed then serves for each sentence of a story, and does not repeat the same draws.
    random.set_stream(context.tokens.len() as u64);

    let (mut found, mut texts) = (Vec::<Continuation>::new(), HashSet::new());
    let (mut unsound, mut wasted, mut ending) = (None, 0, Ok(()));
    while found.len() < count && wasted < PATIENCE {
        let mut drafts =
            vec![Draft::new(&brief); (count - found.len()).saturating_add(wasted).min(MAX_ROWS)];
        ending = draw(model, &context.state, &mut drafts, options, &mut random, host);
        if ending.is_err() {
            break;
        }
        for draft in drafts {
            let (is_sound, suggestion) = (draft.is_sound(), draft.finish());
            wasted += 1;
            if !is_sound {
                unsound.get_or_insert(suggestion);
            } else if found.len() < count && texts.insert(suggestion.text.clone()) {
                found.push(suggestion);
                wasted = 0;
            }
        }
    }
    if found.is_empty() && ending.is_ok() {
        found.extend(unsound);
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found.into_iter().for_each(|suggestion| host.answer(Answer::Continuation(suggestion)));
    ending
}

/// Writes each draft on from `state`, to the end of its sentence or the limit on its length.
fn draw(
    model: &Model,
    state: &[f32],
    drafts: &mut [Draft],
    options: &Decoding,
    random: &mut ChaCha8Rng,
    host: &dyn Host,
) -> Result<()> {
    let network = &model.network;
    network.set_state(host, &state.repeat(drafts.len()))?;
    let mut going: Vec<&mut Draft> = drafts.iter_mut().collect();
    for length in 1..=options.max_tokens {
        host.go_on()?;
        let inputs: Vec<_> = going.iter().map(|draft| draft.input()).collect();
        let is_last = length == options.max_tokens;
        let draws = going
            .iter()
            .map(|draft| Draw { chance: random.random(), forbidden: draft.forbidden(is_last) });
        let sampling = Sampling { temperature: options.temperature, top_k: 0, top_p: 1.0 };
        let drawn = network.sample(host, &inputs, sampling, draws.collect())?;
        going.iter_mut().zip(drawn).for_each(|(draft, (token, score))| draft.push(token, score));

        if going.iter().all(|draft| draft.has_ended()) {
            break;
        }
        // A draft that has ended gives up its row.
        if going.iter().any(|draft| draft.has_ended()) {
            let states = network.state(host)?;
            let rows =
                states.chunks(state.len()).zip(&going).filter(|(_, draft)| !draft.has_ended());
            network.set_state(host, &rows.flat_map(|(row, _)| row).copied().collect::<Vec<_>>())?;
            going.retain(|draft| !draft.has_ended());
        }
    }
    Ok(())
}
