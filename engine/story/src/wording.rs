//! The words that a world gives the narrator. Planning and validation never read them.

use serde::{Deserialize, Serialize};

/// How to tell an action, a trigger or a fact.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wording {
    /// Alternative templates, such as `{who} [walk] to {to}`.
    pub says: Vec<String>,
}

/// How to mention a thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThingWording {
    /// `she`, `he`, `they` or `it`.
    pub pronoun: Option<String>,
}
