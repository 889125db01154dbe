//! Personal pronouns.

use crate::names::Gender;

/// Who a pronoun means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named by its pronoun")]
pub enum Person {
    I,
    We,
    You,
    He,
    She,
    They,
    It,
}

/// The part that a pronoun plays in its clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// `she`.
    Subject,
    /// `her` in `saw her`.
    Object,
    /// `her` in `her hat`.
    Possessive,
    /// `hers`.
    Owned,
    /// `herself`.
    Reflexive,
}

impl Person {
    /// All but `It`, in order.
    pub const PEOPLE: [Self; 6] = [Self::I, Self::We, Self::You, Self::He, Self::She, Self::They];

    /// Its pronoun in a case.
    pub fn pronoun(self, case: Case) -> &'static str {
        let forms = match self {
            Self::I => ["I", "me", "my", "mine", "myself"],
            Self::We => ["we", "us", "our", "ours", "ourselves"],
            Self::You => ["you", "you", "your", "yours", "yourself"],
            Self::He => ["he", "him", "his", "his", "himself"],
            Self::She => ["she", "her", "her", "hers", "herself"],
            Self::They => ["they", "them", "their", "theirs", "themselves"],
            Self::It => ["it", "it", "its", "its", "itself"],
        };
        forms[case as usize]
    }

    /// Whether it neither speaks nor is spoken to.
    pub fn is_third(self) -> bool {
        !matches!(self, Self::I | Self::We | Self::You)
    }

    /// Whether its verbs take an `s`.
    pub fn is_third_singular(self) -> bool {
        matches!(self, Self::He | Self::She | Self::It)
    }
}

impl From<Gender> for Person {
    fn from(gender: Gender) -> Self {
        if gender == Gender::Male { Self::He } else { Self::She }
    }
}
