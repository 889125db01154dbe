//! The `score` and `embed` requests. Each text has the network to itself, so no other affects it.

use rustc_hash::FxHashMap;
use storyloom_sdk::{Answer, Failure, Host, Result, Score};
use storyloom_text::{names::Cast, paragraphs};

use crate::{
    context::Context,
    model::Model,
    options::{Embedding, Scoring},
    text::{
        Codec, Direction, Directions, Level, Roster, SPACE, Side, Symbol, UNKNOWN, Unit, Who,
        is_spaced,
    },
};

pub fn score(
    model: &mut Model,
    context: Option<&str>,
    texts: &[String],
    options: &Scoring,
    host: &dyn Host,
) -> Result<()> {
    let Model { codec, settings, reader } = model;
    let direction = direction(codec, options.direction)?;
    let (is_whole, context) = (context.is_none(), context.unwrap_or_default());
    let in_reverse = direction == Direction::Reverse;
    if in_reverse && !context.is_empty() && options.direction != Some(Directions::Reverse) {
        return Err(Failure::error(
            "this model reads only in reverse, so it cannot score a text after another; with \
             `--set direction=reverse` it scores each text as coming before the other",
        ));
    }
    let given = paragraphs(context);
    let ([part], cast) = codec.read([&given]);
    let side = Side::new(context, part, direction, codec.scheme.unit);
    let cache = options.caching.over(settings.cache);
    let read = Context::read(reader, codec, &side.symbols, direction, cache, host)?;
    let given_sentences: usize = given.iter().map(Vec::len).sum();

    for text in texts {
        let own = paragraphs(text);
        // Names are found with the help of the context, whose own tokens stay as they are.
        let (part, joint, shift) = if in_reverse {
            let ([part, _], joint) = codec.read([&own, &given]);
            (part, joint, own.iter().map(Vec::len).sum())
        } else {
            let ([_, part], joint) = codec.read([&given, &own]);
            (part, joint, 0)
        };
        let known = same_characters(&cast, &joint, shift..shift + given_sentences);
        let mut symbols = direction.order(part.symbols);
        for symbol in &mut symbols {
            if let Symbol::Name(who) = symbol {
                let stranger = Who { id: cast.characters.len() + who.id, ..*who };
                *who = known.get(&who.id).copied().unwrap_or(stranger);
            }
        }
        let [first, second] = if in_reverse { [text, context] } else { [context, text] };
        if codec.scheme.unit == Unit::Char
            && !(side.is_finished || side.symbols.last() == Some(&SPACE))
            && is_spaced(first.trim(), second.trim())
        {
            symbols.insert(0, SPACE);
        }
        symbols.extend(is_whole.then_some(Symbol::End(Level::Story)));

        let mut tokens = Vec::new();
        codec.encode(&symbols, &mut read.roster.clone(), &mut tokens);
        host.answer(Answer::Score(Score {
            score: read.score(&reader.network, &tokens, host)?.into_iter().sum(),
            tokens: Some(tokens.len() as u64),
            unknown: Some(tokens.iter().filter(|&&token| token == UNKNOWN).count() as u64),
        }));
    }
    Ok(())
}

pub fn embed(
    model: &mut Model,
    texts: &[String],
    options: &Embedding,
    host: &dyn Host,
) -> Result<()> {
    let Model { codec, settings, reader } = model;
    let direction = direction(codec, options.direction)?;
    let skipped =
        if options.whole_state { 0 } else { settings.network.state() - settings.network.hidden };
    for text in texts {
        let own = paragraphs(text);
        let ([part], _) = codec.read([&own]);
        let side = Side::new(text, part, direction, codec.scheme.unit);
        let mut tokens = direction.opening().to_vec();
        codec.encode(&side.symbols, &mut Roster::default(), &mut tokens);
        let bookmark = reader.read(&tokens, direction, None, host)?;
        host.answer(Answer::Embedding(bookmark.state[skipped..].into()));
    }
    Ok(())
}

/// The direction that was asked for, or else the model's first.
fn direction(codec: &Codec, asked: Option<Directions>) -> Result<Direction> {
    let own = codec.scheme.directions;
    let direction = asked.filter(|&asked| asked != Directions::Both).unwrap_or(own).each()[0];
    own.require(direction).map(|()| direction)
}

/// Who each character of `joint` is in `alone`, the cast of only these of its passages.
fn same_characters(
    alone: &Cast,
    joint: &Cast,
    passages: std::ops::Range<usize>,
) -> FxHashMap<usize, Who> {
    let places: FxHashMap<_, _> = (alone.mentions.iter())
        .map(|it| ((passages.start + it.passage, it.range.end), Who::of(alone, it.character)))
        .collect();
    let mentions = joint.mentions.iter().filter(|it| passages.contains(&it.passage));
    mentions
        .filter_map(|it| Some((it.character.0, *places.get(&(it.passage, it.range.end))?)))
        .collect()
}
