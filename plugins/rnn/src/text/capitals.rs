//! Where a sentence calls for a capital letter. A model of words knows no case.

use super::Symbol;

/// Follows a text from the start of a sentence.
#[derive(Clone, Copy, Default)]
pub struct Capitals {
    /// Whether the next word goes on from those before it.
    running: bool,
    /// Whether the last symbol was a comma or semicolon.
    paused: bool,
    /// Whether the last speech broke off without a full stop, as in `“Come,” she said, “and see.”`
    interrupted: bool,
    /// Whether the last symbol was `?` or `!`.
    exclaimed: bool,
}

impl Capitals {
    /// Takes the next symbol, and says whether it is a word that needs a capital for its place.
    pub fn next(&mut self, symbol: &Symbol) -> bool {
        if symbol.ends_sentence() {
            *self = Self::default();
        }
        if symbol.is_blank() {
            return false;
        }
        let needed = symbol.is_word() && (!self.running || self.exclaimed);
        match symbol {
            Symbol::Open => self.running = self.paused && self.interrupted,
            Symbol::Close => self.interrupted = self.paused || self.exclaimed,
            _ => self.running = (self.running || symbol.is_word()) && symbol.spelling() != ".",
        }
        self.paused = matches!(symbol.spelling(), "," | ";");
        self.exclaimed = matches!(symbol.spelling(), "?" | "!");
        needed
    }
}

/// Whether a word is written as a name is: `Ada`, but not `I`, `I'm` or `NASA`.
pub fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{CLOSE, OPEN};

    #[test]
    fn a_sentence_and_a_new_speech_begin_with_capitals() {
        for sentence in [
            "“ Come , ” she said , “ and see . ”",
            "She said , “ 'Tis late ! Go ! ” and left .",
            "“ Why ? ” he asked . “ Élan , ” said she .",
            "“ Why ? ” he asked , “ and how ? ”",
        ] {
            let (lower, mut capitals) = (sentence.to_lowercase(), Capitals::default());
            let case = |word: &str| {
                let symbol = match word {
                    OPEN => Symbol::Open,
                    CLOSE => Symbol::Close,
                    _ => word.into(),
                };
                if capitals.next(&symbol) {
                    storyloom_text::english::capitalised(word)
                } else {
                    word.into()
                }
            };
            assert_eq!(lower.split(' ').map(case).collect::<Vec<_>>().join(" "), sentence);
        }
    }
}
