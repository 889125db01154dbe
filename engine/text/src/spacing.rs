//! Tokens and continuations back to prose, with spaces where a writer would put them.

use crate::{
    english::{Class, ELISIONS, among},
    marks::{is_opener, is_quote, is_stop, is_trailing, is_unspaced},
};

/// Writes tokens out as prose. Letter case is left as it is.
pub fn detokenise(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let owned: Vec<_> = tokens.into_iter().collect();
    let tokens: Vec<&str> = owned.iter().map(AsRef::as_ref).filter(|t| !t.is_empty()).collect();
    let mut quotes = ["\"", "'"].map(|mark| StraightQuote::new(mark, &tokens));
    // In German the marks point inwards, or the first stands on the line.
    let first = |marks: [&str; 2]| tokens.iter().position(|token| marks.contains(token));
    let is_low = first(["„", "‚"]).is_some();
    let is_inward = first(["»", "«"]).is_some_and(|at| {
        tokens[at] == "»" && (at == 0 || tokens[at - 1] == ":" || tokens[at..].contains(&"«"))
    });
    let mut text = String::new();
    let mut tight = true;
    for (index, &token) in tokens.iter().enumerate() {
        let side = |opens: bool| (!opens, opens);
        let (left, right) = match token {
            _ if let Some(leads) = elision(&tokens, index) => side(leads),
            _ if let Some(quote) = quotes.iter_mut().find(|quote| quote.mark == token) => {
                side(quote.opens(&text, &tokens[index + 1..]))
            }
            "“" | "‘" if is_low => side(false),
            "»" | "«" if is_inward => side(token == "»"),
            _ => (clings_left(token), clings_right(token)),
        };
        if !tight && !left {
            text.push(' ');
        }
        text.push_str(token);
        tight = right;
    }
    text
}

/// If a token is an apostrophe for lost letters, whether it leads its word, as in `'tis`.
fn elision(tokens: &[&str], index: usize) -> Option<bool> {
    let is_any = |at: usize, words| tokens.get(at).is_some_and(|token| among(words, token));
    if !matches!(tokens[index], "'" | "’") {
        None
    } else if is_any(index + 1, ELISIONS) {
        Some(true)
    } else {
        (index > 0 && is_any(index - 1, "o wi th ha")).then_some(false)
    }
}

/// Appends a continuation to a text, with a space between them if one belongs there.
pub fn join(before: &str, next: &str) -> String {
    // A straight quote closes if nothing touches its right, and opens if nothing touches its left.
    let closes = |rest: &str| rest.chars().next().is_none_or(|c| c == ' ' || is_trailing(c));
    let opens = |rest: &str| rest.chars().last().is_none_or(|c| c.is_whitespace() || is_opener(c));
    let tight = before.is_empty()
        || next.is_empty()
        || clings_right(before)
        || clings_left(next)
        || before.strip_suffix(['"', '\'']).is_some_and(opens)
        || next.strip_prefix(['"', '\'']).is_some_and(closes);
    [before, if tight { "" } else { " " }, next].concat()
}

fn clings_left(text: &str) -> bool {
    let elides = text.strip_prefix('’').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    !elides && (text.starts_with("--") || text.starts_with(|c| is_trailing(c) || is_tight(c)))
}

fn clings_right(text: &str) -> bool {
    text.ends_with("--")
        || text.ends_with(|c| is_opener(c) || is_tight(c) || matches!(c, '$' | '£' | '€'))
}

/// Whether it takes a space on neither side.
fn is_tight(c: char) -> bool {
    c.is_whitespace() || is_unspaced(c) || matches!(c, '—' | '/')
}

/// Tells the opening uses of `"` or `'` from the closing ones, in order.
struct StraightQuote {
    mark: &'static str,
    /// Unknown before the first use, since the speech may have opened before these tokens begin.
    open: Option<bool>,
    remaining: usize,
}

impl StraightQuote {
    fn new(mark: &'static str, tokens: &[&str]) -> Self {
        let is_use = |&at: &usize| tokens[at] == mark && elision(tokens, at).is_none();
        Self { mark, open: None, remaining: (0..tokens.len()).filter(is_use).count() }
    }

    fn opens(&mut self, before: &str, after: &[&str]) -> bool {
        let unpaired = self.remaining % 2 == 1;
        self.remaining -= 1;
        let opens = match after.first() {
            None => false,
            Some(_) if self.open == Some(true) => false,
            Some(_) if elision(after, 0) == Some(true) => true,
            Some(next) if next.starts_with(is_trailing) && !next.starts_with("..") => false,
            Some(next) => {
                let names_speaker =
                    after.iter().take(2).any(|it| Class::of(it).contains(Class::SPEECH));
                let ends_speech = self.open.is_none()
                    && (unpaired || names_speaker || next.starts_with("--"))
                    && before.ends_with(|c| is_stop(c) || c == ',' || c == ';')
                    && !next.starts_with(|c: char| c.is_uppercase() || is_quote(c));
                let ends_inner = before.ends_with(is_stop) && next.starts_with(is_quote);
                let possesses = self.mark == "'" && before.ends_with('s');
                !(ends_speech || (unpaired && (ends_inner || possesses)))
            }
        };
        self.open = Some(opens);
        opens
    }
}
