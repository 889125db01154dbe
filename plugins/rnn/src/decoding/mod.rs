//! The `continue` request: draws sentences side by side until enough of them are sound.

mod brief;
mod draft;
mod flaws;
mod gap;
mod prose;
mod search;

use brief::Brief;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use search::Search;
use storyloom_sdk::{Answer, Continuation, Failure, Host, Result};
use storyloom_text::paragraphs;

use crate::{
    context::Context,
    model::Model,
    options::Decoding,
    text::{Direction, Side},
};

/// `texts` are the one before the place and the one after it.
pub fn suggest(
    model: &mut Model,
    texts: [&str; 2],
    count: usize,
    options: &Decoding,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let Model { codec, settings, reader } = model;
    let directions: &[Direction] = match texts.map(|text| text.trim().is_empty()) {
        [true, true] => &codec.scheme.directions.each()[..1],
        [false, true] => &[Direction::Forward],
        [true, false] => &[Direction::Reverse],
        [false, false] => &[Direction::Forward, Direction::Reverse],
    };
    directions.iter().try_for_each(|&direction| codec.scheme.directions.require(direction))?;

    let given = texts.map(paragraphs);
    let ([earlier, later], cast) = codec.read([&given[0], &given[1]]);
    let sides = [
        Side::new(texts[0], earlier, Direction::Forward, codec.scheme.unit),
        Side::new(texts[1], later, Direction::Reverse, codec.scheme.unit),
    ];
    let cache = options.caching.over(settings.cache);
    let read = |&direction: &Direction| {
        Context::read(reader, codec, &sides[direction as usize].symbols, direction, cache, host)
    };
    let contexts: Vec<_> = directions.iter().map(read).collect::<Result<_>>()?;

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    // One seed then serves for each sentence of a story, and does not repeat the same draws.
    random.set_stream(sides.iter().map(|side| side.symbols.len() as u64).sum());
    let brief = Brief::new(codec, settings, texts, &sides, &cast);
    if brief.kinds.marks.len() == codec.vocabulary.learned().len() {
        return Err(Failure::error(
            "the model knows no words; train it with a larger `vocabulary`",
        ));
    }
    let mut search = Search::new(&brief, &reader.network, options, random, host);
    // Free prose is often garbled, and a garbled sentence is mostly an unlikely one.
    let wanted =
        count.saturating_mul(options.best_of.unwrap_or(if settings.formulaic { 1 } else { 3 }));
    let ending = match &contexts[..] {
        [forward, reverse] => gap::fill(&mut search, [forward, reverse], wanted),
        _ => search.find(&contexts[0], wanted),
    };

    let mut found = search.finish(ending.is_ok());
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    for candidate in found.into_iter().take(count) {
        host.answer(Answer::Continuation(Continuation {
            text: candidate.text,
            score: candidate.score,
            ends_story: candidate.ends_story,
            stands_alone: false,
            spacing: Some(prose::spacing(&brief, &candidate.symbols)),
            source: None,
        }));
    }
    ending
}
