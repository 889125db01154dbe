//! What `--set` can change.

use serde::Deserialize;
use storyloom_sdk::{
    OptionSpec, OptionType,
    OptionValue::{Integer, Number},
    RequestKind::{Continue, Train},
};

/// The options of `train`. [`crate::recipe`] chooses those that are not set.
#[derive(Deserialize)]
pub struct Training {
    pub epochs: Option<usize>,
    pub vocabulary: usize,
    pub embedding: Option<usize>,
    pub hidden: Option<usize>,
    pub batch: Option<usize>,
    pub window: Option<usize>,
    pub learning_rate: Option<f32>,
    pub clip: f32,
}

/// The options of `continue`.
#[derive(Deserialize)]
pub struct Decoding {
    pub temperature: f32,
    pub max_tokens: usize,
}

pub fn declare() -> Vec<OptionSpec> {
    let whole = |min, max| OptionType::Integer { min, max };
    let number = |min, max| OptionType::Number { min, max };
    let option = |request, name: &str, accepts, default: Option<_>, help: &str| OptionSpec {
        name: name.into(),
        accepts,
        help: help.to_owned()
            + if default.is_some() { "" } else { "; by default, to suit the corpus" },
        default,
        requests: vec![request],
    };
    vec![
        option(Train, "epochs", whole(1, 100_000), None, "Passes over the corpus"),
        option(
            Train,
            "vocabulary",
            whole(1, 250_000),
            Some(Integer(10_000)),
            "Most words and marks to know",
        ),
        option(Train, "embedding", whole(1, 4096), None, "Length of a word's vector"),
        option(Train, "hidden", whole(1, 4096), None, "Length of the recurrent state"),
        option(Train, "batch", whole(1, 1024), None, "Rows of text in a training step"),
        option(Train, "window", whole(1, 1024), None, "Tokens a row in a training step"),
        option(Train, "learning_rate", number(1e-9, 1e9), None, "Adam's greatest step size"),
        option(Train, "clip", number(1e-9, 1e9), Some(Number(1.0)), "Greatest norm of a gradient"),
        option(
            Continue,
            "temperature",
            number(0.0, 10.0),
            Some(Number(0.6)),
            "Higher is more daring; 0 takes the likeliest word",
        ),
        option(
            Continue,
            "max_tokens",
            whole(1, 1000),
            Some(Integer(60)),
            "Most words and marks in a suggestion",
        ),
    ]
}
