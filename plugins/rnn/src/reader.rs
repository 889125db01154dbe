//! Sentences to the words and marks that the vocabulary lists, the same in training and in use.

use std::{borrow::Cow, collections::BTreeMap};

use storyloom_text::{is_word, tokens};

use crate::quotes::{CLOSE, OPEN, Quotes};

/// Words that begin with an apostrophe, which would otherwise open a speech.
const ELISIONS: [&str; 7] = ["em", "til", "tis", "twas", "twere", "twill", "twould"];

/// Follows a text's speeches from sentence to sentence.
#[derive(Clone, Default)]
pub struct Reader {
    /// The speeches that are open, outermost first.
    pub open: Vec<Quotes>,
    /// How many outermost speeches each pair of marks has opened.
    styles: BTreeMap<Quotes, usize>,
}

impl Reader {
    /// The pair of marks that the text has used most.
    pub fn style(&self) -> Option<Quotes> {
        self.styles.iter().max_by_key(|&(_, count)| count).map(|(&quotes, _)| quotes)
    }

    /// A speech that runs on is opened again in the next paragraph.
    pub fn new_paragraph(&mut self) {
        self.open.clear();
    }

    /// The spellings of a sentence's tokens. Quotation marks become [`OPEN`] and [`CLOSE`], and
    /// apostrophes become straight and part of their word.
    pub fn read<'a>(&mut self, sentence: &'a str) -> Vec<Cow<'a, str>> {
        let mut spellings: Vec<Cow<str>> = Vec::new();
        let mut rest = sentence;
        while let Some(token) = tokens(rest).next() {
            let before = &sentence[..sentence.len() - rest.trim_start().len()];
            rest = &sentence[before.len() + token.len()..];
            let Some(mark) = Quotes::mark(token) else {
                spellings.push(straighten(token));
                continue;
            };
            let touching = tokens(rest).next().filter(|next| rest.starts_with(next));
            let after_word = before.ends_with(char::is_alphanumeric);
            let closes_speech = self.open.last().is_some_and(|pair| pair.1 == mark);
            if matches!(mark, '\'' | '’') {
                let possessive = before.ends_with('s') && tokens(rest).next().is_some_and(is_word);
                if after_word
                    && (possessive || !closes_speech)
                    && let Some(word) = spellings.last_mut()
                {
                    word.to_mut().push('\'');
                    continue;
                }
                let elides = |word: &&str| {
                    mark == '’' && is_word(word) && !closes_speech
                        || ELISIONS.iter().any(|elision| elision.eq_ignore_ascii_case(word))
                };
                if let Some(word) = touching.filter(elides) {
                    spellings.push(format!("'{}", straighten(word)).into());
                    rest = &rest[word.len()..];
                    continue;
                }
            }
            let follows_opening = spellings.last().is_some_and(|last| last == OPEN);
            let free_on_left =
                before.chars().last().is_none_or(|c| c.is_whitespace() || follows_opening);
            let opens = match (free_on_left, touching) {
                (true, Some(next)) => is_word(next) || !closes_speech,
                (false, None) => false,
                (true, None) => !closes_speech,
                (false, Some(next)) => is_word(next) && !closes_speech,
            };
            spellings.push(self.follow(mark, opens).into());
        }
        spellings
    }

    fn follow(&mut self, mark: char, opens: bool) -> &'static str {
        let Some(pair) = Quotes::opened_by(mark).filter(|_| opens) else {
            // An inner speech may have been left open.
            let closed = self.open.iter().rposition(|pair| pair.1 == mark);
            self.open.truncate(closed.unwrap_or(self.open.len().saturating_sub(1)));
            return CLOSE;
        };
        // Marks do not nest in themselves: verse opens its speech again on each line.
        self.open.retain(|&open| open != pair);
        if self.open.is_empty() {
            *self.styles.entry(pair).or_default() += 1;
        }
        self.open.push(pair);
        OPEN
    }
}

fn straighten(token: &str) -> Cow<'_, str> {
    if token.contains('’') { token.replace('’', "'").into() } else { token.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_of_any_shape_open_and_close_and_apostrophes_stay_with_their_words() {
        for (sentence, expected, open) in [
            (r#""Run," she said, "now!""#, "“ Run , ” she said , “ now ! ”", 0),
            ("‘Don’t take the boys’ dog,’ he said.", "“ Don't take the boys' dog , ” he said .", 0),
            ("'Tis o' no use, 'twas said.", "'Tis o' no use , 'twas said .", 0),
            (r#"He said: "'Go,' she cried"#, "He said : “ “ Go , ” she cried", 1),
            ("„Komm“, sagte er, « viens » .", "“ Komm ” , sagte er , “ viens ” .", 0),
            (r#"It ends here.""#, "It ends here . ”", 0),
            (r#"She said, ""#, "She said , “", 1),
        ] {
            let mut reader = Reader::default();
            assert_eq!(reader.read(sentence).join(" "), expected);
            assert_eq!(reader.open.len(), open, "{sentence}");
        }
    }
}
