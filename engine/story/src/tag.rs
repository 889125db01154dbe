//! What a world passes on to a game, and the engine never reads: an animation, a voice line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Step, World};

/// The tags of an action, a thing or an ending, by name.
pub type Tags = BTreeMap<String, Tag>;

/// The value of a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Tag {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// Any other finite number.
    Real(f64),
    /// Text.
    Text(String),
}

impl World {
    /// The tags of a step's action, with the argument's name in the place of each `{parameter}`.
    pub fn tags_of(&self, step: &Step) -> Tags {
        let action = &self[step.action];
        let mut tags = action.tags.clone();
        for tag in tags.values_mut() {
            let Tag::Text(text) = tag else { continue };
            let args = self.name_step(step).args;
            let mut pieces = text.split('{');
            let mut filled = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let slot = piece.split_once('}').and_then(|(name, rest)| {
                    Some([&args[action.params.iter().position(|it| it.name == name)?], rest])
                });
                filled.extend(slot.unwrap_or(["{", piece]));
            }
            *text = filled;
        }
        tags
    }
}
