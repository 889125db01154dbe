//! The words that a world gives the narrator. Planning and validation never read them.

use serde::{Deserialize, Serialize};

use crate::{Condition, Origin};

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
    /// Other ways to put `says`, which are understood in prose and never written.
    pub reads: Vec<String>,
    /// For an action, what takes the place of `says` in certain states. The first that applies wins.
    pub cases: Vec<Case>,
    /// For an action, what keeps a step from a game's player if it holds both before and after.
    pub secret: Option<Condition>,
    /// Where a file of words gave these. `None` if they are the world's own.
    pub origin: Option<Origin>,
}

impl Wording {
    /// Each condition that the telling depends on.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.cases.iter().map(|case| &case.condition).chain(&self.secret)
    }
}

/// Templates that apply only in certain states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// What must hold before the step, in terms of the action's variables.
    pub condition: Condition,
    /// The alternative templates.
    pub says: Vec<String>,
}

/// The words with which every story of a world begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The alternative templates.
    pub says: Vec<String>,
    /// Where they were written.
    pub origin: Origin,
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

/// A style of narration as its script wrote it. Of two entries with one name, the later wins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StyleSheet {
    /// Choices such as the tense.
    pub choices: Vec<StyleEntry<String>>,
    /// The narrator's own phrases, each a list of alternative templates.
    pub phrases: Vec<StyleEntry<Vec<String>>>,
}

/// One thing that a style sets.
#[derive(Clone, Debug, PartialEq)]
pub struct StyleEntry<T> {
    /// What is set.
    pub name: String,
    /// What it is set to.
    pub value: T,
    /// Where.
    pub origin: Origin,
}
