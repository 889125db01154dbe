//! Splits sentences into symbols, telling quotation marks that open from those that close.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use storyloom_text::{
    english::CLITICS,
    quotes::{Apostrophe, Quote, Speech},
    tokens,
};

use super::{Quotes, Symbol, Who};

/// The network knows one mark that opens a speech, whatever its shape. The vocabulary spells it so.
pub const OPEN: &str = "“";
/// How it spells the mark that closes one.
pub const CLOSE: &str = "”";

/// The bytes of a sentence that name a character.
pub type Named = (Range<usize>, Who);

/// Follows a text's speeches from sentence to sentence.
#[derive(Clone, Default)]
pub struct Speeches {
    speech: Speech,
    /// How many outermost speeches each pair of marks has opened.
    styles: BTreeMap<Quotes, usize>,
}

impl Speeches {
    /// The speeches that are open, outermost first.
    pub fn open(&self) -> &[Quotes] {
        &self.speech.open
    }

    /// The pair of marks that the text has used most.
    pub fn style(&self) -> Option<Quotes> {
        self.styles.iter().max_by_key(|&(_, count)| count).map(|(&quotes, _)| quotes)
    }

    /// A speech that runs on is opened again in the next paragraph.
    pub fn new_paragraph(&mut self) {
        self.speech = Speech::default();
    }

    /// A sentence's words and punctuation, each with whether a space is before it. Apostrophes
    /// become straight and part of their word. `names` are in order.
    pub fn read<'a>(&mut self, sentence: &'a str, names: &[Named]) -> Vec<(Symbol<'a>, bool)> {
        let mut symbols: Vec<(Symbol, bool)> = Vec::new();
        let (mut rest, mut names) = (sentence, names.iter().peekable());
        while let Some(token) = tokens(rest).next() {
            let before = &sentence[..sentence.len() - rest.trim_start().len()];
            let spaced = rest.starts_with(char::is_whitespace);
            if let Some((range, who)) = names.next_if(|name| name.0.start <= before.len()) {
                symbols.push((Symbol::Name(*who), spaced));
                rest = &sentence[range.end.max(before.len())..];
                if let Some(clitic) = clitic(rest) {
                    symbols.push((clitic.into(), false));
                    rest = &rest.trim_start_matches(['\'', '’'])[clitic.len() - 1..];
                }
                continue;
            }
            rest = &sentence[before.len() + token.len()..];
            let Some(mark) = Quotes::mark(token) else {
                symbols.push((Symbol::Spelt(straighten(token)), spaced));
                continue;
            };
            match self.speech.apostrophe(before, mark, rest) {
                Some(Apostrophe::Trails) => match symbols.last_mut() {
                    Some((Symbol::Spelt(word), _)) => word.to_mut().push('\''),
                    _ => symbols.push((CLITICS[0].into(), false)),
                },
                Some(Apostrophe::Leads(word)) => {
                    symbols.push((Symbol::Spelt(format!("'{}", straighten(word)).into()), spaced));
                    rest = &rest[word.len()..];
                }
                None => symbols.push((self.follow(before, mark, rest), spaced)),
            }
        }
        symbols
    }

    fn follow(&mut self, before: &str, mark: char, after: &str) -> Symbol<'static> {
        let was_outside = self.open().is_empty();
        if self.speech.follow(before, mark, after) == Quote::Opens {
            if let [outermost] = *self.open() {
                *self.styles.entry(outermost).or_default() += 1;
            }
            return Symbol::Open;
        }
        // The text may have begun inside this speech.
        if let Some(pair) = Quotes::closed_by(mark).filter(|_| was_outside) {
            self.styles.entry(pair).or_default();
        }
        Symbol::Close
    }
}

/// The clitic that a text begins with.
fn clitic(text: &str) -> Option<&'static str> {
    let letters = text.strip_prefix(['\'', '’'])?.split(|c: char| !c.is_alphanumeric()).next()?;
    CLITICS.into_iter().find(|clitic| &clitic[1..] == letters)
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
            let mut speeches = Speeches::default();
            let spell = |(symbol, _): (Symbol, _)| match symbol {
                Symbol::Open => "“".to_owned(),
                Symbol::Close => "”".to_owned(),
                _ => symbol.spelling().to_owned(),
            };
            let spellings = Vec::from_iter(speeches.read(sentence, &[]).into_iter().map(spell));
            assert_eq!(spellings.join(" "), expected);
            assert_eq!(speeches.open().len(), open, "{sentence}");
        }
    }
}
