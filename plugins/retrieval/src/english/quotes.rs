//! Which quotation marks open speech, which close it, and which are apostrophes.

/// What a quotation mark does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    Opens,
    Closes,
    /// It closes what nothing opened.
    Stray,
}

/// The marks that are open at a point in a paragraph, outermost first.
#[derive(Clone, Debug, Default)]
pub struct Speech(pub Vec<char>);

/// Speech within speech goes no deeper than this, so further marks were never closed.
const DEEPEST: usize = 4;

/// The mark that closes this one, if it can open speech.
pub fn closer(opener: char) -> Option<char> {
    Some(match opener {
        '"' | '\'' => opener,
        '“' => '”',
        '‘' => '’',
        '„' => '“',
        '«' => '»',
        '»' => '«',
        '「' => '」',
        '『' => '』',
        _ => return None,
    })
}

impl Speech {
    /// Passes over a whole sentence.
    pub fn pass(&mut self, text: &str) {
        for (at, c) in text.char_indices() {
            self.step(text, at, c);
        }
    }

    /// Passes over the character at a byte of a sentence, and says whether it is a quotation mark.
    #[inline]
    pub fn step(&mut self, text: &str, at: usize, c: char) -> Option<Quote> {
        if c.is_ascii() && !matches!(c, '"' | '\'') {
            return None;
        }
        let quote = self.judge(&text[..at], c, &text[at + c.len_utf8()..])?;
        match quote {
            Quote::Opens if self.0.len() < DEEPEST => self.0.push(c),
            Quote::Closes => while self.0.pop().is_some_and(|open| closer(open) != Some(c)) {},
            Quote::Opens | Quote::Stray => {}
        }
        Some(quote)
    }

    fn judge(&self, before: &str, mark: char, after: &str) -> Option<Quote> {
        let awaited = self.0.iter().any(|&open| closer(open) == Some(mark));
        let closes = if awaited { Quote::Closes } else { Quote::Stray };
        let opens_here = |c: char| c.is_whitespace() || "([—–-:\"'“‘".contains(c);
        let leads = before.chars().next_back().is_none_or(opens_here)
            && after.starts_with(|c: char| c.is_alphanumeric() || "\"'“‘’_*.…(".contains(c));
        match mark {
            '\'' | '’' => {
                let elides = ["tis ", "twas ", "em ", "em,", "em.", "twill ", "twould "];
                if leads || after.starts_with(char::is_alphanumeric) {
                    let elides = elides.iter().any(|word| after.starts_with(word));
                    (leads && mark == '\'' && !elides).then_some(Quote::Opens)
                } else if before.ends_with(char::is_alphanumeric) {
                    // `the boys' hats`, `goin'` and `o'`, but not `'Yes'`
                    let clipped = ["s", "in", " o"].iter().any(|ending| before.ends_with(ending));
                    let one_word =
                        before.trim_end_matches(char::is_alphanumeric).ends_with(['\'', '‘']);
                    let goes_on = clipped && after.starts_with(' ') && !one_word;
                    (awaited && !goes_on).then_some(Quote::Closes)
                } else {
                    Some(closes)
                }
            }
            '"' => Some(if leads && !after.starts_with('.') { Quote::Opens } else { closes }),
            _ if awaited => Some(Quote::Closes),
            '»' if !leads => Some(Quote::Stray),
            '”' | '」' | '』' => Some(Quote::Stray),
            _ => closer(mark).map(|_| Quote::Opens),
        }
    }
}
