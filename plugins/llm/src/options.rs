//! The options: their declaration, and the types that they are read into.

use serde::Deserialize;
use storyloom_sdk::{
    OptionSpec, OptionType, OptionValue,
    RequestKind::{self, Continue, Score},
};

pub const WHAT_TO_SET: &str = "name an OpenAI-compatible server and its model: `--set \
    llm.endpoint=URL --set llm.model=NAME`, or `endpoint` and `model` under `[options.llm]` in \
    your own settings. The URL is the API's base, such as http://localhost:8080/v1";

/// Those that every request reads.
#[derive(Deserialize)]
pub struct Options {
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub context: usize,
    pub timeout: f64,
    pub retries: u32,
}

/// Those that only `continue` reads.
#[derive(Clone, Copy, Deserialize)]
pub struct Sampling {
    pub api: Api,
    pub temperature: f64,
    pub max_tokens: u32,
    pub reasoning_tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    Chat,
    Completions,
}

/// A downloaded file can set any option but those of free text, so those alone say where a request
/// goes, and the rest have bounds that keep its cost small.
#[rustfmt::skip]
pub fn declare() -> Vec<OptionSpec> {
    let option = |requests: &[RequestKind], name: &str, (accepts, default), help: &str| OptionSpec {
        name: name.into(), accepts, default, help: help.into(), requests: requests.into(),
    };
    let text = || (OptionType::Text, None);
    let whole = |min, max, usual| (OptionType::Integer { min, max }, Some(OptionValue::Integer(usual)));
    let number = |min, max, usual| (OptionType::Number { min, max }, Some(OptionValue::Number(usual)));
    let apis = OptionType::Choice { choices: vec!["chat".into(), "completions".into()] };
    let (both, writing) = (&[Continue, Score], &[Continue]);
    vec![
        option(both, "endpoint", text(), "The API's base URL; there is no default. A key is read from STORYLOOM_LLM_KEY_ and the host's name"),
        option(both, "model", text(), "The model's name at that endpoint"),
        option(writing, "api", (apis, Some(OptionValue::Text("chat".into()))), "Chat for a model that follows instructions, and completions for a base model"),
        option(writing, "temperature", number(0.0, 2.0, 0.8), "Higher is more varied, and 0 takes the likeliest tokens"),
        option(both, "context", whole(200, 100_000, 4000), "The most characters of the story that are sent"),
        option(writing, "max_tokens", whole(8, 1000, 100), "The most tokens in a reply"),
        option(writing, "reasoning_tokens", whole(0, 32_000, 4000), "How many more a model gets once it is seen to reason"),
        option(both, "timeout", number(0.01, 3600.0, 600.0), "Seconds to wait for one reply"),
        option(both, "retries", whole(0, 10, 2), "How often a request that may yet succeed is sent again"),
    ]
}
