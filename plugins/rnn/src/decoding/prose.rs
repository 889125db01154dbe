//! Symbols back to prose, with the writer's own capitals and quotation marks.

use rustc_hash::FxHashMap;
use storyloom_sdk::{Spacing, network::Token};
use storyloom_text::{detokenise, english::capitalised};

use super::brief::Brief;
use crate::text::{
    CLITICS, CLOSE, Capitals, Codec, OPEN, Quotes, SPACE, Side, Symbol, Unit, is_capitalised,
    is_spaced,
};

/// How the story is written.
pub struct Style<'a> {
    quotes: Quotes,
    /// As they stand at the place.
    capitals: Capitals,
    /// The writer's last spelling of each word, where that was a free choice: `the Fox`.
    spellings: FxHashMap<Token, &'a str>,
}

impl<'a> Style<'a> {
    pub fn new(codec: &Codec, texts: [&str; 2], sides: &'a [Side<'a>; 2]) -> Self {
        let mut capitals = Capitals::default();
        for symbol in sides[0].sentences().next_back().unwrap_or_default() {
            capitals.next(symbol);
        }
        let is_plain = |it: &Symbol| !it.is_name() && !is_capitalised(it.spelling());
        let chosen = |[before, word, after]: [&'a Symbol; 3]| {
            let spelling = word.spelling();
            let is_usual = is_capitalised(spelling) || spelling.starts_with(char::is_lowercase);
            (is_usual && before.is_word() && is_plain(before) && is_plain(after))
                .then(|| (codec.vocabulary.token(spelling), spelling))
        };
        let later = sides[1].symbols.windows(3).map(|run| [&run[2], &run[1], &run[0]]);
        let earlier = sides[0].symbols.windows(3).map(|run| [&run[0], &run[1], &run[2]]);
        let apostrophes = || texts.into_iter().find_map(Quotes::beside_apostrophes);
        Self {
            quotes: sides[1].speeches.style().or_else(apostrophes).unwrap_or(codec.usage.quotes),
            capitals,
            spellings: later.chain(earlier).filter_map(chosen).collect(),
        }
    }
}

/// Adds the quotation marks that lead from the speeches open on one side to those on the other.
pub fn balance(symbols: &mut Vec<Symbol>, [earlier, later]: &[Side; 2]) {
    let (mut depth, mut unopened) = (earlier.depth, 0);
    for symbol in symbols.iter() {
        match symbol {
            Symbol::Open => depth += 1,
            Symbol::Close if depth == 0 => unopened += 1,
            Symbol::Close => depth -= 1,
            _ => {}
        }
    }
    let opening = std::iter::repeat_n(Symbol::Open, unopened + later.depth.saturating_sub(depth));
    let start = symbols.iter().position(|symbol| !symbol.is_blank()).unwrap_or(0);
    symbols.splice(start..start, opening);
    let end = symbols.iter().rposition(|symbol| !symbol.is_blank()).map_or(0, |last| last + 1);
    symbols.splice(end..end, std::iter::repeat_n(Symbol::Close, depth.saturating_sub(later.depth)));
}

/// Closes a round bracket that the writer has opened in the sentence which these symbols finish.
pub fn close_bracket(symbols: &mut Vec<Symbol>, [earlier, later]: &[Side; 2]) {
    let begun = earlier.sentences().next_back().unwrap_or_default();
    let bracket = begun.iter().rposition(|it| matches!(it.spelling(), "(" | ")"));
    let Some(bracket) = bracket.filter(|&at| begun[at].spelling() == "(" && later.is_finished)
    else {
        return;
    };
    let is_quote = |it: &Symbol| matches!(it, Symbol::Open | Symbol::Close);
    // It ends with any speech that it is in. One around a whole sentence takes in the stop.
    let is_in_speech = earlier.depth > 0 && !begun[bracket..].iter().any(is_quote);
    let end = symbols.iter().position(|it| is_in_speech && is_quote(it)).unwrap_or(symbols.len());
    let is_inside = |it: &Symbol| {
        it.is_word()
            || is_quote(it)
            || !(it.is_blank() || begun[..bracket].iter().any(Symbol::is_word))
    };
    let place = symbols[..end].iter().rposition(is_inside).map_or(0, |last| last + 1);
    symbols.insert(place, ")".into());
}

/// The spaces around some symbols, which are in the text's order. Only their own marks can tell, as
/// the writer's may be ambiguous: `“` closes a speech in German.
pub fn spacing(brief: &Brief, symbols: &[Symbol]) -> Spacing {
    let unit = brief.codec.scheme.unit;
    let is_written = |it: &&Symbol| !matches!(it, Symbol::End(_));
    let is_parted = |side: &Side, first: Option<&Symbol>, second: Option<&Symbol>| {
        let Some((first, second)) = first.zip(second) else { return true };
        match unit {
            Unit::Token => true,
            Unit::Char if *first == SPACE || *second == SPACE => true,
            Unit::Char if !side.is_finished => false,
            Unit::Char | Unit::Word => is_spaced(&spell(brief, first), &spell(brief, second)),
        }
    };
    let [earlier, later] = brief.sides;
    let [before, after] = [earlier, later].map(|side| side.symbols.iter().rfind(is_written));
    Spacing {
        leading: is_parted(earlier, before, symbols.iter().find(is_written)),
        trailing: is_parted(later, symbols.iter().rfind(is_written), after),
    }
}

fn spell(brief: &Brief, symbol: &Symbol) -> String {
    match symbol {
        Symbol::Spelt(usual) => {
            let own = brief.style.spellings.get(&brief.codec.vocabulary.token(usual));
            own.map_or(&**usual, |own| own).into()
        }
        Symbol::Name(who) => brief.name(*who).into(),
        Symbol::Open => OPEN.into(),
        Symbol::Close => CLOSE.into(),
        Symbol::End(_) => String::new(),
    }
}

/// `symbols` are in the text's order.
pub fn write(brief: &Brief, symbols: &[Symbol]) -> String {
    let Brief { codec, style, .. } = brief;
    if codec.scheme.unit == Unit::Token {
        let tokens = symbols.iter().map(Symbol::spelling).filter(|token| !token.is_empty());
        return Vec::from_iter(tokens).join(" ");
    }
    let (mut capitals, mut words) = (style.capitals, Vec::<String>::new());
    for (index, symbol) in symbols.iter().enumerate() {
        let mut word = spell(brief, symbol);
        let next = symbols.get(index + 1).or(brief.sides[1].symbols.last());
        let is_title = next.is_some_and(|it| it.is_name() || is_capitalised(it.spelling()))
            && codec.scheme.unit == Unit::Word
            && codec.usage.titles.contains(&word);
        if capitals.next(symbol) || is_title {
            word = capitalised(&word);
        }
        let word = word.replace('\'', style.quotes.apostrophe());
        match words.last_mut() {
            Some(last) if CLITICS.contains(&symbol.spelling()) => last.push_str(&word),
            _ => words.push(word),
        }
    }

    // Spacing goes by marks that cannot be mistaken; then come the writer's.
    let text = if codec.scheme.unit == Unit::Char { words.concat() } else { detokenise(&words) };
    let mut open = brief.sides[0].speeches.open().to_vec();
    let restyle = |character: char| {
        if OPEN.contains(character) {
            open.push(style.quotes);
            style.quotes.0
        } else if CLOSE.contains(character) {
            open.pop().unwrap_or(style.quotes).1
        } else {
            character
        }
    };
    text.trim().chars().map(restyle).collect()
}
