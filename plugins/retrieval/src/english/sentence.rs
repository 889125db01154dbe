//! A sentence as tokens, each known to be speech or narration.

use storyloom_text::{
    english::{CLITICS, among},
    quotes::Quotes,
};

use super::{Case, Person, Quote, Speech, lists::pronoun};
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

/// Follows a sentence's quotation marks, without the cost of its tokens.
pub fn pass(speech: &mut Speech, text: &str) {
    for (at, mark) in text.match_indices(|c: char| matches!(c, '"' | '\'') || !c.is_ascii()) {
        quote(speech, text, at, mark);
    }
}

/// Passes over the token at a byte of a sentence, and says whether it is a quotation mark.
fn quote(speech: &mut Speech, text: &str, at: usize, token: &str) -> Option<Quote> {
    let mark = Quotes::mark(token)?;
    let (before, after) = (&text[..at], &text[at + token.len()..]);
    // Every mark is rewritten, so the doubtful ones get a closer look: `'Yes' said`, `goin' home`.
    let is_apostrophe = if matches!(mark, '\'' | '’') && before.ends_with(char::is_alphanumeric) {
        let one_word = before.trim_end_matches(char::is_alphanumeric).ends_with(['\'', '‘']);
        let clipped = ["s", "in", " o"].iter().any(|ending| before.ends_with(ending));
        !speech.awaits(mark)
            || after.starts_with(char::is_alphanumeric)
            || clipped && after.starts_with(' ') && !one_word
    } else {
        speech.apostrophe(before, mark, after).is_some()
    };
    (!is_apostrophe).then(|| speech.follow(before, mark, after))
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, before: Speech) -> Self {
        let mut after = before.clone();
        let token = |token: &'a str| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            let depth = after.open.len();
            let quote = quote(&mut after, text, start, token);
            let (stem, clitic) = match token.rsplit_once(['\'', '’']) {
                Some((stem, end)) if CLITICS.iter().any(|it| it[1..] == *end) => {
                    token.split_at(stem.len())
                }
                _ => (token, ""),
            };
            let depth = depth.min(after.open.len());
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
            let (person, case) = pronoun(token.stem)?;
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

    /// Whether it can stand between a subject and its verb.
    pub fn is_adverb(&self) -> bool {
        super::lists::ADVERBS.has(self.stem)
            || matches!(self.text, "then" | "now" | "once" | "all" | "both")
            || self.text.ends_with("self")
            || self.text.ends_with("ly")
                && !self.text.ends_with("ply")
                && !matches!(self.text, "fly" | "family")
                && !self.is_capitalised()
    }

    /// Whether no verb can follow it, as one can follow `that`.
    pub fn opens_noun_phrase(&self) -> bool {
        self.is_determiner() && !among("another each some that these this those", self.text)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    /// In lower case, and with a straight apostrophe.
    pub fn plain(&self) -> String {
        self.text.to_lowercase().replace('’', "'")
    }
}
