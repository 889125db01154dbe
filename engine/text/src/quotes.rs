//! Quotation marks: their pairs, and which of a text's open speech, close it, or are apostrophes.

use serde::{Deserialize, Serialize};

use crate::{
    english::{ELISIONS, among},
    is_word, tokens,
};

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

/// What a quotation mark does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    /// It opens a speech.
    Opens,
    /// It closes one.
    Closes,
    /// It closes what nothing opened.
    Stray,
}

/// A mark that is part of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Apostrophe<'a> {
    /// As in `the boys' dog`.
    Trails,
    /// As in `'tis`, with the token after it.
    Leads(&'a str),
}

/// Follows a paragraph's speeches. It is shown each [mark](Quotes::mark) in turn, with the parts of
/// its sentence before and after it.
#[derive(Clone, Debug, Default)]
pub struct Speech {
    /// The speeches that are open, outermost first.
    pub open: Vec<Quotes>,
    /// The last mark, if it opened one.
    opened: Option<char>,
}

impl Speech {
    /// Whether a mark would close the innermost speech.
    pub fn awaits(&self, mark: char) -> bool {
        self.open.last().is_some_and(|pair| pair.1 == mark)
    }

    /// Whether a mark is an apostrophe, and so not one to [`follow`](Self::follow).
    pub fn apostrophe<'a>(
        &self,
        before: &str,
        mark: char,
        after: &'a str,
    ) -> Option<Apostrophe<'a>> {
        if !matches!(mark, '\'' | '’') {
            return None;
        }
        let possessive = before.ends_with('s') && tokens(after).next().is_some_and(is_word);
        if before.ends_with(char::is_alphanumeric) && (possessive || !self.awaits(mark)) {
            return Some(Apostrophe::Trails);
        }
        let elides = |word: &&str| {
            mark == '’' && is_word(word) && !self.awaits(mark) || among(ELISIONS, word)
        };
        touching(after).filter(elides).map(Apostrophe::Leads)
    }

    /// Passes over a quotation mark.
    pub fn follow(&mut self, before: &str, mark: char, after: &str) -> Quote {
        let free_on_left =
            before.chars().next_back().is_none_or(|c| c.is_whitespace() || Some(c) == self.opened);
        let opens = match (free_on_left, touching(after)) {
            (true, Some(next)) => is_word(next) || !self.awaits(mark),
            (false, None) => false,
            (true, None) => !self.awaits(mark),
            (false, Some(next)) => is_word(next) && !self.awaits(mark),
        };
        let pair = Quotes::opened_by(mark).filter(|_| opens);
        self.opened = pair.map(|pair| pair.0);
        if let Some(pair) = pair {
            // Marks do not nest in themselves: verse opens its speech again on each line.
            self.open.retain(|&open| open != pair);
            self.open.push(pair);
            return Quote::Opens;
        }
        // An inner speech may have been left open.
        let closed = self.open.iter().rposition(|pair| pair.1 == mark);
        self.open.truncate(closed.unwrap_or(self.open.len().saturating_sub(1)));
        if closed.is_some() { Quote::Closes } else { Quote::Stray }
    }
}

/// The token that a text begins with, unless a space comes first.
fn touching(text: &str) -> Option<&str> {
    tokens(text).next().filter(|next| text.starts_with(next))
}
