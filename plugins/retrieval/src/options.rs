//! The options: their declaration, and the types that they are read into.

use serde::Deserialize;
use storyloom_sdk::{OptionSpec, OptionType, OptionValue, RequestKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Random,
    Words,
    Bigrams,
    Context,
    Reranked,
    Adapted,
}

#[derive(Deserialize)]
pub struct Suggesting {
    pub mode: Mode,
    pub context: usize,
    pub repeats: bool,
}

#[derive(Deserialize)]
pub struct Training {
    pub learn: bool,
}

pub fn declare() -> Vec<OptionSpec> {
    let option = |name: &str, request, accepts, default, help: &str| OptionSpec {
        name: name.into(),
        accepts,
        default: Some(default),
        help: help.into(),
        requests: vec![request],
    };
    let modes = ["random", "words", "bigrams", "context", "reranked", "adapted"];
    vec![
        option(
            "mode",
            RequestKind::Continue,
            OptionType::Choice { choices: modes.map(Into::into).into() },
            OptionValue::Text("adapted".into()),
            "How a sentence is chosen, and whether it is rewritten for the writer's story",
        ),
        option(
            "context",
            RequestKind::Continue,
            OptionType::Integer { min: 1, max: 100 },
            OptionValue::Integer(12),
            "How many sentences the mode `context` matches",
        ),
        option(
            "repeats",
            RequestKind::Continue,
            OptionType::Boolean,
            OptionValue::Boolean(false),
            "Whether to suggest sentences that the text already has",
        ),
        option(
            "learn",
            RequestKind::Train,
            OptionType::Boolean,
            OptionValue::Boolean(true),
            "Whether to learn the corpus's names and train the reranker, after indexing",
        ),
    ]
}
