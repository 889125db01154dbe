//! The tokens that a model knows: the reserved ones, and then the corpus's, commonest first.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use storyloom_sdk::network::Token;

use super::{CLOSE, OPEN, SLOTS, Unit, slots};

// The first token is the network's `START`, which begins a story and is the mark of its end.
pub const PARAGRAPH: Token = 1;
pub const SENTENCE: Token = 2;
pub const CLAUSE: Token = 3;
/// Follows `START` in a story that is read from its end. It is never predicted.
pub const REVERSE: Token = 4;
pub const UNKNOWN: Token = 5;
pub const OPENING: Token = 6;
pub const CLOSING: Token = 7;

/// How many tokens every vocabulary begins with: those above, and the [`SLOTS`].
pub const RESERVED: usize = SLOTS.end as usize;

/// A [`Unit::Word`] is one token in any letter case, and is listed by its usual spelling.
pub struct Vocabulary {
    unit: Unit,
    spellings: Vec<String>,
    tokens: FxHashMap<Box<str>, Token>,
}

impl Vocabulary {
    /// With only the reserved tokens.
    pub fn new(unit: Unit) -> Self {
        let first = [
            "<story>",
            "<paragraph>",
            "<sentence>",
            "<clause>",
            "<reverse>",
            "<unknown>",
            OPEN,
            CLOSE,
        ];
        let spellings = first.map(String::from).into_iter().chain(SLOTS.map(slots::spelling));
        Self { unit, spellings: spellings.collect(), tokens: FxHashMap::default() }
    }

    /// None unless the reserved tokens come first.
    pub fn from_spellings(unit: Unit, mut spellings: Vec<String>) -> Option<Self> {
        let mut vocabulary = Self::new(unit);
        spellings.starts_with(&vocabulary.spellings).then(|| {
            vocabulary.learn(spellings.split_off(RESERVED));
            vocabulary
        })
    }

    pub fn learn(&mut self, spellings: Vec<String>) {
        self.tokens.reserve(spellings.len());
        for spelling in spellings {
            self.tokens.insert(self.key(&spelling).into(), self.spellings.len() as Token);
            self.spellings.push(spelling);
        }
    }

    /// What the spellings of one token have in common.
    pub fn key<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        let folds = self.unit == Unit::Word && spelling.contains(char::is_uppercase);
        if folds { spelling.to_lowercase().into() } else { spelling.into() }
    }

    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    pub fn token(&self, spelling: &str) -> Token {
        self.tokens.get(&*self.key(spelling)).copied().unwrap_or(UNKNOWN)
    }

    /// The tokens that are not reserved, with their spellings.
    pub fn learned(&self) -> impl ExactSizeIterator<Item = (Token, &str)> {
        let all = self.spellings.iter().enumerate();
        all.skip(RESERVED).map(|(token, spelling)| (token as Token, spelling.as_str()))
    }
}
