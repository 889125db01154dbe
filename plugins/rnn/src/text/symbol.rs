//! What text is read as, before a vocabulary and a roster turn it into tokens.

use std::borrow::Cow;

use storyloom_text::is_word;

use super::{Level, Who};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol<'a> {
    /// A word, a punctuation mark or a character, as the text has it.
    Spelt(Cow<'a, str>),
    /// A quotation mark of any shape that opens a speech.
    Open,
    Close,
    Name(Who),
    End(Level),
}

/// Only a model of characters has it.
pub const SPACE: Symbol = Symbol::Spelt(Cow::Borrowed(" "));

impl<'a> From<&'a str> for Symbol<'a> {
    fn from(spelling: &'a str) -> Self {
        Self::Spelt(spelling.into())
    }
}

impl Symbol<'_> {
    /// Empty unless it is [`Self::Spelt`].
    pub fn spelling(&self) -> &str {
        match self {
            Self::Spelt(spelling) => spelling,
            _ => "",
        }
    }

    pub fn is_word(&self) -> bool {
        self.is_name() || is_word(self.spelling().trim_start_matches('\''))
    }

    pub fn is_name(&self) -> bool {
        matches!(self, Self::Name(_))
    }

    /// Whether it puts no ink on the page.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::End(_)) || *self == SPACE
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(*self, Self::End(level) if level >= Level::Sentence)
    }
}
