//! The words that a world gives the narrator. Planning and validation never read them.

use serde::{Deserialize, Serialize};

/// How to tell an action or a fact. Each list holds alternative templates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wording {
    /// That it happens or holds: `{who} [walk] to {to}`.
    pub says: Vec<String>,
    /// That a fact does not hold: `{who} [be] dead`.
    pub says_not: Vec<String>,
    /// What it is to bring a fact about: `[get] {who} {item}`.
    pub aims: Vec<String>,
    /// What it is to put an end to a fact: `[be] rid of {who}`.
    pub aims_not: Vec<String>,
}

/// How to mention a thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThingWording {
    /// What stands in for its name.
    pub pronoun: Option<Pronoun>,
    /// Its first mention: `a brave knight named Aladdin`.
    pub first: Option<String>,
    /// Its later mentions: `the lamp`.
    pub later: Option<String>,
    /// Its possessive: `James'`.
    pub possessive: Option<String>,
}

/// A third-person pronoun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pronoun {
    /// She, her, herself.
    She,
    /// He, him, his, himself.
    He,
    /// They, them, their, themselves.
    They,
    /// It, its, itself.
    It,
}
