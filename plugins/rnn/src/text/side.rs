//! The text on one side of a place in a story, as it is read towards that place.

use storyloom_text::ends_sentence;

use super::{Direction, Level, Part, SPACE, Speeches, Symbol, Unit};

pub struct Side<'a> {
    /// In the order of reading, with the end of the nearest sentence if that is finished.
    pub symbols: Vec<Symbol<'a>>,
    /// Whether the place is between sentences, as far as this side shows.
    pub is_finished: bool,
    /// Whether the writer has typed a space at the place.
    pub is_spaced: bool,
    /// How many speeches are open at the place.
    pub depth: usize,
    pub speeches: Speeches,
}

impl<'a> Side<'a> {
    pub fn new(text: &str, part: Part<'a>, direction: Direction, unit: Unit) -> Self {
        let Part { symbols, mut speeches } = part;
        let (space, is_finished, depth) = match direction {
            Direction::Forward => {
                (&text[text.trim_end().len()..], ends_sentence(text), speeches.open().len())
            }
            Direction::Reverse => {
                let space = &text[..text.len() - text.trim_start().len()];
                (space, unit == Unit::Token || begins_sentence(&symbols), unopened(&symbols))
            }
        };
        let is_broken = space.matches('\n').count() > 1;
        if is_broken {
            speeches.new_paragraph();
        }
        let mut symbols = direction.order(symbols);
        let (is_finished, is_spaced) = (is_finished || is_broken, !space.is_empty());
        match symbols.last() {
            None => {}
            Some(_) if is_broken => symbols.push(Symbol::End(Level::Paragraph)),
            Some(_) if is_finished => symbols.push(Symbol::End(Level::Sentence)),
            Some(nearest) => {
                // Only the text before the place can stop in mid-word.
                let is_whole =
                    is_spaced || (direction == Direction::Reverse && is_spaced_word(nearest));
                symbols.extend((unit == Unit::Char && is_whole).then_some(SPACE));
            }
        }
        Self { symbols, is_finished, is_spaced, depth: if is_broken { 0 } else { depth }, speeches }
    }

    /// The symbols of each sentence. The last is unfinished, and may not have begun.
    pub fn sentences(&self) -> impl DoubleEndedIterator<Item = &[Symbol<'a>]> {
        self.symbols.split(Symbol::ends_sentence)
    }
}

/// Whether it is a word, or a letter of one, in a script that has spaces.
fn is_spaced_word(symbol: &Symbol) -> bool {
    symbol.is_name() || (symbol.is_word() && super::is_spaced(symbol.spelling(), symbol.spelling()))
}

fn begins_sentence(symbols: &[Symbol]) -> bool {
    symbols.iter().find(|&symbol| *symbol != Symbol::Open).is_none_or(|first| {
        first.is_word()
            && !first.spelling().trim_start_matches('\'').starts_with(char::is_lowercase)
    })
}

/// 1 if a text begins inside a speech.
fn unopened(symbols: &[Symbol]) -> usize {
    let tells =
        |it: &&Symbol| matches!(it, Symbol::Open | Symbol::Close | Symbol::End(Level::Paragraph));
    usize::from(symbols.iter().find(tells) == Some(&Symbol::Close))
}
