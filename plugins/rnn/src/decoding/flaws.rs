//! What a writer would wince at, and so has a draft drawn again.

use rustc_hash::FxHashSet;
use storyloom_text::names::Kind;

use super::brief::Brief;
use crate::text::{CLITICS, Codec, Direction, Symbol, Unit, is_capitalised};

/// `symbols` are in the text's order.
pub fn is_sound(brief: &Brief, symbols: &[Symbol]) -> bool {
    let inked: Vec<_> = symbols.iter().filter(|symbol| !symbol.is_blank()).collect();
    is_whole(brief, &inked)
        && !nests_speech(brief, &inked)
        && !(brief.codec.scheme.slots && (misnames(brief, &inked) || has_outsider(brief, &inked)))
        && (brief.is_formulaic || !(stutters(brief, symbols) || is_in_story(brief, &inked)))
}

/// Whether it begins and ends as a sentence should, where the story leaves that to it.
fn is_whole(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let [earlier, later] = brief.sides;
    let first = symbols.iter().find(|it| ***it != Symbol::Open);
    let last = symbols.iter().rfind(|it| ***it != Symbol::Close);
    let stops = &brief.kinds.stops;
    let is_stop = |it: &&&Symbol| stops.contains(&brief.codec.vocabulary.token(it.spelling()));
    let is_given = brief.codec.scheme.unit == Unit::Token;
    (is_given || !earlier.is_finished || first.is_some_and(|first| first.is_word()))
        && if later.is_finished {
            stops.is_empty() || last.filter(is_stop).is_some()
        } else {
            last.is_some_and(|last| last.spelling() != ".")
        }
}

fn nests_speech(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let mut depth = brief.sides[0].depth;
    symbols.iter().any(|symbol| {
        depth = depth.saturating_sub(usize::from(**symbol == Symbol::Close));
        depth += usize::from(**symbol == Symbol::Open);
        **symbol == Symbol::Open && depth > 1
    })
}

/// `Ada saw Ada`, `the Ada`, `Ada Bram`, or a stray `'s`.
fn misnames(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let Brief { codec, sides, .. } = brief;
    let mut named = FxHashSet::default();
    let [before, after] = sides.each_ref().map(|side| side.symbols.last());
    let all: Vec<_> = before.into_iter().chain(symbols.iter().copied()).chain(after).collect();
    let jars = |pair: &[&Symbol]| {
        let first = pair[0].spelling().to_lowercase();
        let is_title = codec.usage.titles.contains(&first) && Some(pair[0]) != before;
        let is_article = codec.scheme.unit == Unit::Word && matches!(&*first, "the" | "a" | "an");
        match pair[1] {
            Symbol::Name(_) => pair[0].is_name() || is_article || is_title,
            second => CLITICS.contains(&second.spelling()) && !pair[0].is_name(),
        }
    };
    symbols.iter().any(|it| it.is_name() && !named.insert(it)) || all.windows(2).any(jars)
}

/// Whether it speaks of someone or somewhere from another story as if this one had them: `Troy`,
/// or `the old king` where there has been no king.
fn has_outsider(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let Codec { usage, vocabulary, .. } = brief.codec;
    let is_outsider = |(index, symbol): (usize, &&Symbol)| {
        let word = symbol.spelling().trim_end_matches("'s");
        let is_name = is_capitalised(word)
            && matches!(usage.lexicon.kind(word), Some(Kind::Person | Kind::Place));
        let is_definite =
            symbols[index.saturating_sub(3)..index].iter().any(|it| it.spelling() == "the");
        (is_name || (is_definite && usage.roles.contains(&*vocabulary.key(word))))
            && !brief.used.contains(&vocabulary.token(word))
    };
    brief.has_text() && symbols.iter().enumerate().any(is_outsider)
}

/// Whether it has the same three words in a row twice.
fn stutters(brief: &Brief, symbols: &[Symbol]) -> bool {
    let mut seen = FxHashSet::default();
    symbols.windows(3 * brief.codec.scheme.unit.per_word()).any(|run| !seen.insert(run))
}

fn is_in_story(brief: &Brief, symbols: &[&Symbol]) -> bool {
    let vocabulary = &brief.codec.vocabulary;
    let same = |(a, b): (&Symbol, &&Symbol)| match (a, b) {
        (Symbol::Spelt(a), Symbol::Spelt(b)) => vocabulary.key(a) == vocabulary.key(b),
        _ => a == *b,
    };
    [Direction::Forward, Direction::Reverse].into_iter().any(|direction| {
        let symbols = direction.order(symbols.to_vec());
        brief.near(direction).sentences().any(|sentence| {
            let inked = sentence.iter().filter(|symbol| !symbol.is_blank());
            inked.clone().zip(&symbols).all(same) && inked.count() == symbols.len()
        })
    })
}
