//! Text to tokens, the same in training and in use: sentences → [`Symbol`]s → tokens.

mod capitals;
mod clauses;
mod scheme;
mod side;
mod slots;
mod speeches;
mod symbol;
mod vocabulary;

use std::collections::BTreeSet;

pub use capitals::{Capitals, is_capitalised};
pub use scheme::{Direction, Directions, Level, Scheme, Unit};
use serde::{Deserialize, Serialize};
pub use side::Side;
pub use slots::{Roster, SLOTS, Slot, Who};
pub use speeches::{CLOSE, OPEN, Speeches};
use storyloom_sdk::network::Token;
use storyloom_text::names::{Cast, Gender, Lexicon};
pub use storyloom_text::{english::CLITICS, quotes::Quotes};
pub use symbol::{SPACE, Symbol};
pub use vocabulary::{CLOSING, OPENING, RESERVED, REVERSE, UNKNOWN, Vocabulary};

/// All that turns text into a model's tokens, and back.
pub struct Codec {
    pub scheme: Scheme,
    pub usage: Usage,
    pub vocabulary: Vocabulary,
}

/// How a corpus writes names and speech.
#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    pub lexicon: Lexicon,
    /// Words in lower case that take a capital before a name, as `king` does.
    pub titles: BTreeSet<String>,
    /// Words in lower case for those who speak, as in `said the king`.
    pub roles: BTreeSet<String>,
    /// Names to give to new characters.
    pub people: Vec<(String, Gender)>,
    /// Its usual quotation marks.
    pub quotes: Quotes,
}

/// Whether a space belongs between two texts that have none at their edges.
pub fn is_spaced(first: &str, second: &str) -> bool {
    storyloom_text::join(first, second).len() > first.len() + second.len()
}

/// A stretch of a story.
pub struct Part<'a> {
    /// In the text's order, with no end after the last sentence.
    pub symbols: Vec<Symbol<'a>>,
    /// As they stand at its end.
    pub speeches: Speeches,
}

impl Codec {
    /// Reads the parts of one story, each given as paragraphs of sentences. Only a model with
    /// slots finds a cast, whose passages are the sentences of all the parts.
    pub fn read<'a, const N: usize>(&self, parts: [&'a [Vec<String>]; N]) -> ([Part<'a>; N], Cast) {
        let sentences = parts.into_iter().flatten().flatten().map(String::as_str);
        let cast =
            if self.scheme.slots { self.usage.lexicon.cast(sentences) } else { Cast::default() };
        let mut mentions = cast.mentions.iter().peekable();
        let (mut speeches, mut passage) = (Speeches::default(), 0);
        let parts = parts.map(|paragraphs| {
            let mut symbols = Vec::new();
            for (index, paragraph) in paragraphs.iter().enumerate() {
                if index > 0 {
                    speeches.new_paragraph();
                    symbols.pop();
                    symbols.push(Symbol::End(Level::Paragraph));
                }
                for sentence in paragraph {
                    let names = std::iter::from_fn(|| mentions.next_if(|it| it.passage == passage));
                    let names: Vec<_> =
                        names.map(|it| (it.range.clone(), Who::of(&cast, it.character))).collect();
                    self.read_sentence(sentence, &names, &mut speeches, &mut symbols);
                    symbols.push(Symbol::End(Level::Sentence));
                    passage += 1;
                }
            }
            symbols.pop();
            Part { symbols, speeches: speeches.clone() }
        });
        (parts, cast)
    }

    fn read_sentence<'a>(
        &self,
        sentence: &'a str,
        names: &[speeches::Named],
        speeches: &mut Speeches,
        symbols: &mut Vec<Symbol<'a>>,
    ) {
        let Scheme { unit, ref marks, .. } = self.scheme;
        let words = match unit {
            Unit::Token => sentence.split_whitespace().map(|it| (it.into(), true)).collect(),
            Unit::Word | Unit::Char => speeches.read(sentence, names),
        };
        let has_clauses = marks.contains(&Level::Clause);
        let mut words = words.into_iter().peekable();
        while let Some((word, _)) = words.next() {
            let next = words.peek();
            let ends_clause = has_clauses && next.is_some_and(|it| clauses::divide(&word, &it.0));
            match word {
                Symbol::Spelt(word) if unit == Unit::Char => {
                    symbols.extend(word.chars().map(|it| Symbol::Spelt(it.to_string().into())));
                }
                word => symbols.push(word),
            }
            symbols.extend(ends_clause.then_some(Symbol::End(Level::Clause)));
            symbols.extend((unit == Unit::Char && next.is_some_and(|it| it.1)).then_some(SPACE));
        }
    }

    /// Appends the tokens of some symbols, which are in the order of reading.
    pub fn encode<'a>(
        &self,
        symbols: impl IntoIterator<Item = &'a Symbol<'a>>,
        roster: &mut Roster,
        tokens: &mut Vec<Token>,
    ) {
        for symbol in symbols {
            match *symbol {
                Symbol::Spelt(ref spelling) => tokens.push(self.vocabulary.token(spelling)),
                Symbol::Open => tokens.push(OPENING),
                Symbol::Close => tokens.push(CLOSING),
                Symbol::Name(who) => tokens.push(roster.mention(who)),
                Symbol::End(level) => {
                    let mark = self.scheme.mark(level);
                    tokens.extend(mark.map(Level::token));
                    let divides = matches!(level, Level::Sentence | Level::Paragraph);
                    if self.scheme.unit == Unit::Char && divides && mark < Some(Level::Sentence) {
                        tokens.push(self.vocabulary.token(" "));
                    }
                }
            }
        }
    }
}
