//! What a plugin says of itself. Help text, option checks and Lua all read this.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Failure, Result};

/// A plugin's name, abilities and options.
///
/// End a literal with `..Declaration::default()`, which claims no ability, so that it still compiles
/// when one is added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    /// The name in its file's name: `ipocl` for `libstoryloom_ipocl.so`.
    pub name: String,
    /// Its own version.
    pub version: String,
    /// One line on what it does.
    pub about: String,
    /// The requests that it answers.
    pub requests: Vec<RequestKind>,
    /// What `--set` can change.
    #[serde(default)]
    pub options: Vec<OptionSpec>,
    /// Whether calls on one instance may overlap. If not, the host queues them.
    #[serde(default)]
    pub concurrent: bool,
    /// Whether `continue` understands `before`.
    #[serde(default)]
    pub looks_back: bool,
    /// Whether `train` understands `resume`.
    #[serde(default)]
    pub resumes: bool,
    /// Whether `train` understands `from`.
    #[serde(default)]
    pub extends: bool,
    /// Whether `plan` understands `situation`.
    #[serde(default)]
    pub replans: bool,
}

/// The name of a [`Request`](crate::Request).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestKind {
    /// World → steps.
    Plan,
    /// Text → what follows it.
    Continue,
    /// How well a text follows a context.
    Score,
    /// Text → the state after it.
    Embed,
    /// Corpus → model folder.
    Train,
}

impl RequestKind {
    /// The name that it has in JSON and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Continue => "continue",
            Self::Score => "score",
            Self::Embed => "embed",
            Self::Train => "train",
        }
    }
}

/// One option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionSpec {
    /// What the user writes before `=`.
    pub name: String,
    /// The values that it takes.
    #[serde(flatten)]
    pub accepts: OptionType,
    /// Its value when it is not set. With none, the plugin chooses and `help` says how.
    pub default: Option<OptionValue>,
    /// One line on what it does.
    pub help: String,
    /// The requests that read it.
    pub requests: Vec<RequestKind>,
}

/// The values that an option takes. The host refuses any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum OptionType {
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer {
        /// The least allowed.
        min: i64,
        /// The greatest allowed.
        max: i64,
    },
    /// A finite number.
    Number {
        /// The least allowed.
        min: f64,
        /// The greatest allowed.
        max: f64,
    },
    /// One of a few words.
    Choice {
        /// The words.
        choices: Vec<String>,
    },
    /// Any number of a few words. The plugin gets them with commas between.
    List {
        /// The words.
        choices: Vec<String>,
    },
    /// Any text. It may be a path or an address, so no world or protocol can set it.
    Text,
}

/// The value of an option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OptionValue {
    /// For [`OptionType::Boolean`].
    Boolean(bool),
    /// For [`OptionType::Integer`].
    Integer(i64),
    /// For [`OptionType::Number`].
    Number(f64),
    /// For the other types.
    Text(String),
}

/// As a user would write it after `=`.
impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// The options of one call: checked against the declaration, with its defaults filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options(pub BTreeMap<String, OptionValue>);

impl Options {
    /// Reads them into a struct with a field for each. One with no default is an `Option`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::to_value(self).and_then(serde_json::from_value).map_err(Failure::error)
    }
}
