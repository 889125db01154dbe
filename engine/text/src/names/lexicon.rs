//! What a corpus has shown about its words, in a form that a model can store.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Cast, Gender, Kind, characters, judge, phrase::Text};
use crate::english::Class;

/// What is known of a capitalised word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Known {
    Ordinary,
    Name(Kind, Option<Gender>),
    Not,
}

/// A lexicon, or as much of one as has been learnt.
pub(super) trait Knowledge {
    fn of(&self, word: &str) -> Known;

    /// Whether every noun has a capital, as in German, so that a capital is no sign of a name.
    fn capitalises_nouns(&self) -> bool;
}

/// Which words are ordinarily in lower case, and what the capitalised ones name.
///
/// The default has read no corpus, and knows only English function words and well-known names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Lexicon {
    pub(super) ordinary: FxHashSet<Box<str>>,
    /// With each name, its rank: 0 for the one in most stories.
    pub(super) names: FxHashMap<Box<str>, (Kind, Option<Gender>, usize)>,
    pub(super) capitalises_nouns: bool,
}

impl Lexicon {
    /// The cast of one story, given whole as `[text]` or in passages such as its sentences.
    pub fn cast<'a>(&self, passages: impl IntoIterator<Item = &'a str>) -> Cast {
        let text = Text::new(passages);
        characters::cast(&text, &judge::names(&text, self), self)
    }

    /// Whether a word, given in any letter case, is in lower case unless it begins a sentence.
    pub fn is_ordinary(&self, word: &str) -> bool {
        word != "I"
            && (Class::of(word).contains(Class::FUNCTION) || self.of(word) == Known::Ordinary)
    }

    /// What a capitalised word names in most of the corpus's stories, if it is not ordinary.
    pub fn kind(&self, word: &str) -> Option<Kind> {
        self.names.get(word).map(|&(kind, ..)| kind)
    }

    /// The one-word names of the corpus's characters, those in most stories first.
    pub fn people(&self) -> Vec<(&str, Option<Gender>)> {
        let people = self.ranked().into_values().filter(|name| name.1 == Kind::Person);
        people.map(|(word, _, gender)| (word, gender)).collect()
    }

    fn ranked(&self) -> BTreeMap<usize, (&str, Kind, Option<Gender>)> {
        let names = self.names.iter();
        names.map(|(word, &(kind, gender, rank))| (rank, (&**word, kind, gender))).collect()
    }
}

impl Knowledge for Lexicon {
    fn of(&self, word: &str) -> Known {
        match self.names.get(word) {
            Some(&(kind, gender, _)) => Known::Name(kind, gender),
            None if self.ordinary.contains(&*word.to_lowercase()) => Known::Ordinary,
            None => Known::Not,
        }
    }

    fn capitalises_nouns(&self) -> bool {
        self.capitalises_nouns
    }
}

/// A lexicon in a fixed order, so that one corpus always gives the same bytes.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// With a space between words.
    ordinary: String,
    names: Vec<(Box<str>, Kind, Option<Gender>)>,
    capitalises_nouns: bool,
}

impl From<Lexicon> for Stored {
    fn from(lexicon: Lexicon) -> Self {
        let mut ordinary: Vec<&str> = lexicon.ordinary.iter().map(|word| &**word).collect();
        ordinary.sort_unstable();
        let names = lexicon.ranked().into_values();
        Self {
            ordinary: ordinary.join(" "),
            names: names.map(|(word, kind, gender)| (word.into(), kind, gender)).collect(),
            capitalises_nouns: lexicon.capitalises_nouns,
        }
    }
}

impl From<Stored> for Lexicon {
    fn from(Stored { ordinary, names, capitalises_nouns }: Stored) -> Self {
        let ordinary: Vec<Box<str>> = ordinary.split_terminator(' ').map(Box::from).collect();
        let names = names.into_iter().enumerate();
        Self {
            ordinary: ordinary.into_iter().collect(),
            names: names.map(|(rank, (word, kind, gender))| (word, (kind, gender, rank))).collect(),
            capitalises_nouns,
        }
    }
}
