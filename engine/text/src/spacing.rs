//! Tokens and continuations back to prose, with spaces where a writer would put them.

use crate::marks::{is_opener, is_quote, is_stop, is_trailing, is_unspaced};

/// Writes tokens out as prose. Letter case is left as it is.
pub fn detokenise(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let owned: Vec<_> = tokens.into_iter().collect();
    let tokens: Vec<&str> = owned.iter().map(AsRef::as_ref).filter(|t| !t.is_empty()).collect();
    let mut quotes = ["\"", "'"].map(|mark| StraightQuote::new(mark, &tokens));
    let mut text = String::new();
    let mut tight = true;
    for (index, &token) in tokens.iter().enumerate() {
        let (left, right) = match quotes.iter_mut().find(|quote| quote.mark == token) {
            Some(quote) => {
                let opens = quote.opens(&text, tokens.get(index + 1).copied());
                (!opens, opens)
            }
            None => (clings_left(token), clings_right(token)),
        };
        if !tight && !left {
            text.push(' ');
        }
        text.push_str(token);
        tight = right;
    }
    text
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
    open: bool,
    remaining: usize,
}

impl StraightQuote {
    fn new(mark: &'static str, tokens: &[&str]) -> Self {
        Self { mark, open: false, remaining: tokens.iter().filter(|&&token| token == mark).count() }
    }

    fn opens(&mut self, before: &str, next: Option<&str>) -> bool {
        let unpaired = self.remaining % 2 == 1;
        self.remaining -= 1;
        self.open = match next {
            None => false,
            Some(_) if self.open => false,
            Some(next) if next.starts_with(is_trailing) && !next.starts_with("..") => false,
            Some(next) => {
                // The speech may have opened before these tokens begin.
                let ends_speech = before.ends_with(|c| is_stop(c) || c == ',' || c == ';')
                    && !next.starts_with(|c: char| c.is_uppercase() || is_quote(c));
                let ends_inner = before.ends_with(is_stop) && next.starts_with(is_quote);
                let possesses = self.mark == "'" && before.ends_with('s');
                !(unpaired && (ends_speech || ends_inner || possesses))
            }
        };
        self.open
    }
}
