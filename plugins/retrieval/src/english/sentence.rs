//! A sentence as tokens, each known to be speech or narration.

use super::{Case, Person, Quote, Speech};
use crate::terms::Term;

pub struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The speech that is open where it starts, and where it ends.
    pub before: Speech,
    pub after: Speech,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its first byte in the sentence.
    pub start: usize,
    /// The word without its [`clitic`](Self::clitic).
    pub stem: Term,
    /// The `'s` of `he's`, or nothing.
    pub clitic: &'a str,
    /// How many quotations it is in. A quotation mark is outside its own.
    pub depth: usize,
    pub quote: Option<Quote>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, before: Speech) -> Self {
        let mut after = before.clone();
        let token = |token: &'a str| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            let depth = after.0.len();
            let quote = token.chars().next().and_then(|first| after.step(text, start, first));
            let (stem, clitic) = match token.rsplit_once(['\'', '’']) {
                Some((stem, "s" | "d" | "m" | "ll" | "re" | "ve")) => token.split_at(stem.len()),
                _ => (token, ""),
            };
            let depth = depth.min(after.0.len());
            Token { text: token, start, stem: Term::new(stem), clitic, depth, quote }
        };
        let tokens = storyloom_text::tokens(text).map(token).collect();
        Self { text, tokens, before, after }
    }

    /// The token so far from another, if it is a word.
    pub fn word(&self, at: usize, offset: isize) -> Option<&Token<'a>> {
        self.tokens.get(at.checked_add_signed(offset)?).filter(|token| token.is_word())
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &Token<'a>> {
        self.tokens.iter().filter(|token| token.is_word())
    }

    /// The words outside quotation marks, with their places.
    pub fn narration(&self) -> impl Iterator<Item = (usize, &Token<'a>)> {
        self.tokens.iter().enumerate().filter(|(_, token)| token.depth == 0 && token.is_word())
    }

    /// The personal pronouns outside quotation marks, with their places.
    pub fn pronouns(&self) -> impl Iterator<Item = (usize, Person, Case)> {
        self.narration().filter_map(|(at, token)| {
            let (person, case) = Person::of(token.stem)?;
            // `the mine` is a hole.
            let noun = case == Case::Owned && self.word(at, -1).is_some_and(Token::is_determiner);
            (!noun).then_some((at, person, case))
        })
    }
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        storyloom_text::is_word(self.text)
    }

    /// Without its clitic.
    pub fn bare(&self) -> &str {
        &self.text[..self.text.len() - self.clitic.len()]
    }

    pub fn is_determiner(&self) -> bool {
        super::lists::DETERMINERS.has(self.stem)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    /// In lower case, and with a straight apostrophe.
    pub fn plain(&self) -> String {
        self.text.to_lowercase().replace('’', "'")
    }
}
