//! Quotation marks. The network knows one that opens and one that closes, whatever their shape.

use serde::{Deserialize, Serialize};

/// How the vocabulary spells the mark that opens a speech.
pub const OPEN: &str = "“";
/// How it spells the mark that closes one.
pub const CLOSE: &str = "”";

/// A pair of quotation marks, as a writer types them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Quotes(pub char, pub char);

const PAIRS: [Quotes; 11] = [
    Quotes('"', '"'),
    Quotes('\'', '\''),
    Quotes('“', '”'),
    Quotes('‘', '’'),
    Quotes('„', '“'),
    Quotes('‚', '‘'),
    Quotes('«', '»'),
    Quotes('»', '«'),
    Quotes('‹', '›'),
    Quotes('「', '」'),
    Quotes('『', '』'),
];

impl Default for Quotes {
    fn default() -> Self {
        PAIRS[0]
    }
}

impl Quotes {
    /// The pair that goes with a text's apostrophes, if it has any.
    pub fn beside_apostrophes(text: &str) -> Option<Self> {
        text.contains('’').then_some(PAIRS[2]).or(text.contains('\'').then_some(PAIRS[0]))
    }

    /// The pair that this mark can open.
    pub fn opened_by(mark: char) -> Option<Self> {
        PAIRS.into_iter().find(|pair| pair.0 == mark)
    }

    /// The commonest pair that this mark can close.
    pub fn closed_by(mark: char) -> Option<Self> {
        PAIRS.into_iter().find(|pair| pair.1 == mark)
    }

    /// The character of a token that is a quotation mark.
    pub fn mark(token: &str) -> Option<char> {
        token.parse().ok().filter(|&mark| PAIRS.iter().any(|pair| pair.0 == mark || pair.1 == mark))
    }

    /// The apostrophe that goes with them.
    pub fn apostrophe(self) -> &'static str {
        if self.0.is_ascii() { "'" } else { "’" }
    }
}
