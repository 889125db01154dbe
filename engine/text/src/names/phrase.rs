//! Finds the runs of capitalised words in a text, and reads the cues on either side of each.

use std::ops::Range;

use crate::{
    english::Class,
    marks::{is_opener, is_quote, is_stop},
    tokens,
};

/// More capitalised tokens in a row than this are a heading.
const LONGEST: usize = 8;

/// The token on both sides of each passage and paragraph.
pub const BREAK: &str = "\n";

/// A text as tokens, which can be looked at in any order.
pub struct Text<'a> {
    pub tokens: Vec<&'a str>,
    /// Each passage, and where its tokens begin.
    passages: Vec<(usize, &'a str)>,
}

/// Capitalised words in a row, as places among the tokens.
#[derive(Clone, Copy)]
pub struct Phrase {
    pub start: usize,
    /// Where the titles end and the name begins; `end` if there are only titles.
    pub name: usize,
    pub end: usize,
}

impl<'a> Text<'a> {
    pub fn new(passages: impl IntoIterator<Item = &'a str>) -> Self {
        let mut text = Self { tokens: vec![BREAK], passages: Vec::new() };
        for passage in passages {
            text.passages.push((text.tokens.len(), passage));
            let mut end = 0;
            for token in tokens(passage) {
                let start = offset(token, passage);
                if start > end + 1 && passage[end..start].matches('\n').count() > 1 {
                    text.tokens.push(BREAK);
                }
                text.tokens.push(token);
                end = start + token.len();
            }
            text.tokens.push(BREAK);
        }
        text
    }

    /// The token at a place, or a break beyond either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).copied().unwrap_or(BREAK)
    }

    /// The token so many places before another.
    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        self.at(index.saturating_sub(distance))
    }

    /// The passage of some tokens, and their bytes in it without a final clitic.
    pub fn locate(&self, tokens: Range<usize>) -> (usize, Range<usize>) {
        let index = self.passages.partition_point(|&(first, _)| first <= tokens.start) - 1;
        let (passage, last) = (self.passages[index].1, stem(self.at(tokens.end - 1)));
        (index, offset(self.at(tokens.start), passage)..offset(last, passage) + last.len())
    }

    /// Some tokens as they are written, without a final clitic.
    pub fn spelling(&self, tokens: Range<usize>) -> &'a str {
        if tokens.len() == 1 {
            return stem(self.at(tokens.start));
        }
        let (passage, range) = self.locate(tokens);
        &self.passages[passage].1[range]
    }

    /// The capitalised words of a phrase's name.
    pub fn words(&self, phrase: Phrase) -> impl Iterator<Item = &'a str> + Clone {
        let words = self.tokens[phrase.name..phrase.end].iter().map(|token| stem(token));
        words.filter(|word| is_capitalised(word))
    }

    pub fn phrases(&self) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        let mut start = 0;
        while start < self.tokens.len() {
            if !self.may_name(start) {
                start += 1;
                continue;
            }
            let mut end = start + 1;
            while let Some(next) = self.continuation(end) {
                end = next + 1;
            }
            if end - start <= LONGEST && is_capitalised(self.at(end - 1)) {
                phrases.push(self.phrase(start, end));
            }
            start = end;
        }
        phrases
    }

    pub fn phrase(&self, start: usize, end: usize) -> Phrase {
        let in_title = |token| token == "." || Class::of(stem(token)).contains(Class::TITLE);
        Phrase { start, name: (start..end).find(|&at| !in_title(self.at(at))).unwrap_or(end), end }
    }

    fn may_name(&self, index: usize) -> bool {
        let token = self.at(index);
        token.starts_with(char::is_uppercase)
            && if is_initial(token) {
                token != "I" && self.at(index + 1) == "."
            } else {
                let word = stem(token);
                is_capitalised(word)
                    && !Class::of(word).contains(Class::FUNCTION)
                    && !is_negation(word)
            }
    }

    /// The next word of a phrase that so far ends here.
    fn continuation(&self, end: usize) -> Option<usize> {
        let last = self.at(end - 1);
        let is_short = || {
            is_initial(last)
                || matches!(last, "St" | "Mt")
                || Class::of(last).contains(Class::ABBREVIATED)
        };
        let is_particle = |word: &str| {
            word.starts_with(char::is_lowercase) && Class::of(word).contains(Class::PARTICLE)
        };
        let mut next = end + usize::from(self.at(end) == "." && is_short());
        next += usize::from(is_particle(self.at(next)));
        (stem(last) == last && self.may_name(next)).then_some(next)
    }

    /// Whether any word would have a capital here.
    pub fn opens(&self, index: usize) -> bool {
        let opens = |c| is_stop(c) || is_quote(c) || is_opener(c) || "\n:-–—_*•".contains(c);
        self.before(index, 1).starts_with(opens)
    }

    pub fn is_possessive(&self, phrase: Phrase) -> bool {
        let (last, next) = (self.at(phrase.end - 1), self.at(phrase.end));
        last.ends_with("'s")
            || last.ends_with("’s")
            || (last.ends_with('s')
                && matches!(next, "'" | "’")
                && self.at(phrase.end + 1).starts_with(char::is_lowercase))
    }

    /// Whether a verb follows, perhaps after an adverb.
    pub fn precedes_verb(&self, phrase: Phrase) -> bool {
        let next = self.at(phrase.end);
        let is_adverb = next.ends_with("ly")
            || matches!(next, "never" | "always" | "then" | "also" | "just" | "still" | "soon");
        is_verb(next) || (is_adverb && is_verb(self.at(phrase.end + 1)))
    }
}

fn offset(part: &str, whole: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// A word without `'s`, `'ll` or the like.
pub fn stem(word: &str) -> &str {
    match word.rsplit_once(['\'', '’']) {
        Some((stem, "s" | "d" | "m" | "ll" | "re" | "ve")) => stem,
        _ => word,
    }
}

/// Whether it has a capital first and is not all in capitals.
pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && stem(word).contains(char::is_lowercase)
}

fn is_initial(token: &str) -> bool {
    token.chars().nth(1).is_none()
}

fn is_negation(word: &str) -> bool {
    word.ends_with("n't") || word.ends_with("n’t")
}

/// Whether it looks like a finite verb.
pub fn is_verb(token: &str) -> bool {
    let class = Class::of(token);
    let is_present = token.ends_with('s') && !token.ends_with("ss") && stem(token) == token;
    token.starts_with(char::is_lowercase)
        && (class.contains(Class::VERB)
            || is_negation(token)
            || (!class.contains(Class::FUNCTION) && (token.ends_with("ed") || is_present)))
}
