//! The words by which sentences are matched.

use std::{hint::select_unpredictable, sync::LazyLock};

use rustc_hash::FxHashSet;

/// Words too common to be worth their postings: Lucene's English list.
const STOP_WORDS: &str = "a an and are as at be but by for if in into is it no not of on or such \
    that the their then there these they this to was will with";

/// A word in lower case, as its 64-bit FNV-1a hash. Indexes store these, so the hash is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u64);

impl Term {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn new(word: &str) -> Self {
        if word.is_ascii() {
            word.bytes().fold(Self::EMPTY, Self::then)
        } else {
            word.to_lowercase().replace('’', "'").bytes().fold(Self::EMPTY, Self::then)
        }
    }

    fn then(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3))
    }
}

/// A fixed list of words, matched in any letter case.
pub struct WordSet(FxHashSet<Term>);

impl<'a> FromIterator<&'a str> for WordSet {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Self {
        Self(words.into_iter().map(Term::new).collect())
    }
}

impl WordSet {
    pub fn new(words: &str) -> Self {
        words.split_whitespace().collect()
    }

    pub fn has(&self, term: Term) -> bool {
        self.0.contains(&term)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.has(Term::new(word))
    }
}

/// Visits a text's terms in order. `king's` gives `king`, and `step-mother` two terms.
pub fn for_each_term(text: &str, mut visit: impl FnMut(Term)) {
    static STOP: LazyLock<WordSet> = LazyLock::new(|| WordSet::new(STOP_WORDS));
    let stop = &*STOP;
    let mut part = |part: &str| {
        let term = Term::new(part);
        if part.len() > 1 && !stop.has(term) {
            visit(term);
        }
    };
    for word in storyloom_text::words(text) {
        if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            part(word);
        } else {
            word.split(['\'', '’', '-', '.', ',', ':']).for_each(&mut part);
        }
    }
}

pub fn terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::with_capacity(text.len() / 6);
    for_each_term(text, |term| terms.push(term));
    terms
}

/// The same for sentences that differ only in their marks, spaces or letter case.
pub fn identity(sentence: &str) -> Term {
    let letter = |term: Term, c: char| {
        if c.is_ascii() {
            // A choice of value, since a branch would be missed at every word's end.
            select_unpredictable((c as u8).is_ascii_alphanumeric(), term.then(c as u8), term)
        } else if c.is_alphanumeric() {
            c.to_lowercase().to_string().bytes().fold(term, Term::then)
        } else {
            term
        }
    };
    sentence.chars().fold(Term::EMPTY, letter)
}
