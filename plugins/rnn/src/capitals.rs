//! Where a sentence calls for a capital letter. The network itself knows no case.

use storyloom_text::is_word;

use crate::quotes::{CLOSE, OPEN};

/// Follows one sentence from its start.
#[derive(Clone, Copy, Default)]
pub struct Capitals {
    /// Whether the next word goes on from those before it.
    running: bool,
    /// Whether the last token was a comma or semicolon.
    paused: bool,
    /// Whether the last speech broke off at one, as in `“Come,” she said, “and see.”`
    interrupted: bool,
}

impl Capitals {
    /// Takes the next token, and says whether it is a word that needs a capital for its place.
    pub fn next(&mut self, token: &str) -> bool {
        let needed =
            is_word(token.trim_start_matches('\'')) && !std::mem::replace(&mut self.running, true);
        match token {
            OPEN => self.running = self.paused && self.interrupted,
            CLOSE => self.interrupted = self.paused,
            "." => self.running = false,
            _ => {}
        }
        self.paused = matches!(token, "," | ";");
        needed
    }
}

/// A word with its first letter a capital.
pub fn capitalise(word: &str) -> String {
    let (apostrophe, letters) = word.split_at(usize::from(word.starts_with('\'')));
    let mut letters = letters.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    apostrophe.chars().chain(first).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_and_a_new_speech_begin_with_capitals() {
        for sentence in [
            "“ Come , ” she said , “ and see . ”",
            "She said , “ 'Tis late ! ” and left .",
            "“ Why ? ” he asked . “ Élan , ” said she .",
        ] {
            let (lower, mut capitals) = (sentence.to_lowercase(), Capitals::default());
            let case =
                |token: &str| if capitals.next(token) { capitalise(token) } else { token.into() };
            assert_eq!(lower.split(' ').map(case).collect::<Vec<_>>().join(" "), sentence);
        }
    }
}
