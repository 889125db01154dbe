//! Personal pronouns.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use storyloom_text::names::Gender;

use crate::terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Person {
    I,
    We,
    You,
    He,
    She,
    They,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Subject,
    Object,
    /// `her` in `her hat`.
    Owner,
    /// `hers`.
    Owned,
    Reflexive,
}

impl Person {
    pub const ALL: [Self; 6] = [Self::I, Self::We, Self::You, Self::He, Self::She, Self::They];

    pub fn pronoun(self, case: Case) -> &'static str {
        let forms = match self {
            Self::I => ["I", "me", "my", "mine", "myself"],
            Self::We => ["we", "us", "our", "ours", "ourselves"],
            Self::You => ["you", "you", "your", "yours", "yourself"],
            Self::He => ["he", "him", "his", "his", "himself"],
            Self::She => ["she", "her", "her", "hers", "herself"],
            Self::They => ["they", "them", "their", "theirs", "themselves"],
        };
        forms[case as usize]
    }

    /// The person of a pronoun, and the first of the cases that are spelt so.
    pub fn of(word: Term) -> Option<(Self, Case)> {
        use Case::*;
        static FORMS: LazyLock<FxHashMap<Term, (Person, Case)>> = LazyLock::new(|| {
            let cases = [Reflexive, Owned, Owner, Object, Subject];
            let all = Person::ALL.into_iter().flat_map(|person| cases.map(|case| (person, case)));
            all.map(|(person, case)| (Term::new(person.pronoun(case)), (person, case))).collect()
        });
        FORMS.get(&word).copied()
    }

    pub fn is_third(self) -> bool {
        matches!(self, Self::He | Self::She | Self::They)
    }

    /// Whether its verbs take an `s`.
    pub fn is_third_singular(self) -> bool {
        matches!(self, Self::He | Self::She)
    }
}

impl From<Gender> for Person {
    fn from(gender: Gender) -> Self {
        if gender == Gender::Male { Self::He } else { Self::She }
    }
}
