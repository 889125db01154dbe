//! What `--set` can change. An option with no declared default is chosen by the plugin.

use serde::Deserialize;
use storyloom_sdk::{
    OptionSpec, OptionType,
    OptionValue::{self, Boolean, Number, Text},
    RequestKind::{self, Continue, Embed, Score, Train},
    network::{Cache, Cell},
};

use crate::text::{Directions, Unit};

/// The options of `train`.
#[derive(Deserialize)]
pub struct Training {
    pub unit: Option<Unit>,
    pub marks: Option<String>,
    pub direction: Option<Directions>,
    pub names: Names,
    pub vocabulary: Option<usize>,
    pub cell: Option<Cell>,
    pub layers: Option<usize>,
    pub embedding: Option<usize>,
    pub hidden: Option<usize>,
    pub tied: Option<bool>,
    pub softmax: Softmax,
    pub epochs: Option<u64>,
    pub tokens: Option<u64>,
    pub patience: Option<u64>,
    pub batch: Option<usize>,
    pub window: Option<usize>,
    pub learning_rate: Option<f32>,
    pub clip: f32,
    pub dropout: Option<f32>,
    pub weight_decay: Option<f32>,
    pub checkpoint: Option<u64>,
    pub cache: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Names {
    Auto,
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Softmax {
    Auto,
    Full,
    Adaptive,
}

/// The options of `continue`.
#[derive(Deserialize)]
pub struct Decoding {
    pub temperature: f32,
    pub top_k: usize,
    pub top_p: f32,
    pub max_tokens: Option<usize>,
    pub best_of: Option<usize>,
    #[serde(flatten)]
    pub caching: Caching,
}

/// The options of `score`.
#[derive(Deserialize)]
pub struct Scoring {
    pub direction: Option<Directions>,
    #[serde(flatten)]
    pub caching: Caching,
}

/// The options of `embed`.
#[derive(Deserialize)]
pub struct Embedding {
    pub direction: Option<Directions>,
    pub whole_state: bool,
}

#[derive(Deserialize)]
pub struct Caching {
    cache: Option<usize>,
    cache_share: Option<f32>,
    cache_sharpness: Option<f32>,
}

impl Caching {
    /// The model's own cache with these changes, unless it would have no effect.
    pub fn over(&self, own: Cache) -> Option<Cache> {
        let cache = Cache {
            size: self.cache.unwrap_or(own.size),
            share: self.cache_share.unwrap_or(own.share),
            sharpness: self.cache_sharpness.unwrap_or(own.sharpness),
        };
        (cache.size > 0 && cache.share > 0.0).then_some(cache)
    }
}

#[rustfmt::skip]
pub fn declare() -> Vec<OptionSpec> {
    let whole = |min, max| OptionType::Integer { min, max };
    let number = |min, max| OptionType::Number { min, max };
    let choice = |words: &str| OptionType::Choice { choices: words.split(' ').map(Into::into).collect() };
    let list = |words: &str| OptionType::List { choices: words.split(' ').map(Into::into).collect() };
    let auto = || Some(Text("auto".into()));
    let option = |requests: &[RequestKind], name: &str, accepts, default, help: &str| {
        OptionSpec { name: name.into(), accepts, default, help: help.into(), requests: requests.into() }
    };
    let train = |name, accepts, default, help| option(&[Train], name, accepts, default, help);
    let sized = |name, accepts, help: &str| {
        option(&[Train], name, accepts, None, &format!("{help}; by default, to suit the corpus"))
    };
    let draw = |name, accepts, default, help| option(&[Continue], name, accepts, default, help);
    let fitted = |name, accepts, help: &str| {
        option(&[Continue, Score], name, accepts, None, &format!("{help}; by default, as fitted in training"))
    };
    vec![
        train("unit", choice("word char token"), None, "What a token is: a word (the default), a character, or whatever stands between spaces"),
        train("marks", list("none clause sentence paragraph story"), None, "The ends that are tokens; by default sentence,story"),
        option(&[Train, Score, Embed], "direction", choice("forward reverse both"), None, "Which way stories are read; by default forward. --before needs reverse, and a gap both"),
        train("names", choice("auto on off"), auto(), "Whether characters' names become slots that the writer's cast fills"),
        sized("vocabulary", whole(1, 250_000), "Most words and punctuation marks to know"),
        train("cell", choice("elman gru lstm"), None, "The recurrence; by default lstm"),
        sized("layers", whole(1, 8), "How many layers are stacked"),
        sized("embedding", whole(1, 4096), "Length of a token's vector"),
        sized("hidden", whole(1, 4096), "Length of a layer's state"),
        train("tied", OptionType::Boolean, None, "Whether tokens are predicted by the vectors that they are read with; by default true"),
        train("softmax", choice("auto full adaptive"), auto(), "The output layer; auto is adaptive for a large vocabulary"),
        sized("epochs", whole(0, 100_000), "Passes over the corpus"),
        sized("tokens", whole(0, 1 << 50), "Most tokens to train on, over all epochs"),
        train("patience", whole(0, 100_000), None, "Stop after this many epochs with no better validation loss; 0 for never, and by default a quarter of the epochs, at least 3"),
        sized("batch", whole(1, 1024), "Rows of text in a training step"),
        sized("window", whole(1, 1024), "Tokens a row in a training step"),
        sized("learning_rate", number(1e-9, 1e9), "Adam's greatest step size"),
        train("clip", number(1e-9, 1e9), Some(Number(1.0)), "Greatest norm of a gradient"),
        sized("dropout", number(0.0, 0.99), "Share of the values between layers that are dropped"),
        sized("weight_decay", number(0.0, 1e3), "AdamW's decay, as a share of the learning rate"),
        sized("checkpoint", whole(1, 1 << 50), "Tokens between checkpoints"),
        option(&[Train, Continue, Score], "cache", whole(0, 4096), None, "How many of the story's last tokens the cache favours; 0 for none, and by default as trained, or 1000"),
        fitted("cache_share", number(0.0, 0.99), "The cache's share of each prediction"),
        fitted("cache_sharpness", number(0.0, 1e3), "How closely a cached token's context must match"),
        draw("temperature", number(0.0, 10.0), Some(Number(0.6)), "Higher is more daring; 0 takes the likeliest word"),
        draw("top_k", whole(0, 250_000), Some(OptionValue::Integer(0)), "Draw only from this many of the likeliest tokens; 0 for all"),
        draw("top_p", number(0.0, 1.0), Some(Number(1.0)), "Draw only from the likeliest tokens that together have this probability"),
        draw("max_tokens", whole(1, 5000), None, "Most tokens in a suggestion; by default, to suit the model"),
        draw("best_of", whole(1, 1000), None, "How many sound sentences are drawn for each that is suggested; by default 3, or 1 from a formulaic corpus"),
        option(&[Embed], "whole_state", OptionType::Boolean, Some(Boolean(false)), "Give every layer's state, and not only the top layer's hidden values"),
    ]
}
