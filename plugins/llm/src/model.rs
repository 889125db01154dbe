//! The API's requests and replies, and what one model has turned out to need.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use serde::Deserialize;
use serde_json::{Value, json};
use storyloom_sdk::{Failure, Result};

use crate::{
    http::Client,
    options::{Api, Sampling},
    prompt::Prompt,
    prose,
    refusal::explanation,
};

/// A way in which a model departs from the usual request.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quirk {
    /// It does not take this field.
    Rejects(&'static str),
    /// It thinks before it writes, and that counts against the tokens of its reply.
    Reasons,
}

/// The quirks of each endpoint's models, so that each costs one request to find.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<(String, String), BTreeSet<Quirk>>>);

pub struct Model<'a> {
    pub client: Client<'a>,
    pub name: String,
    pub memory: &'a Memory,
}

/// What a model wrote, without its reasoning.
pub struct Reply {
    pub text: String,
    /// Whether the model stopped by itself, and was not cut off.
    pub is_whole: bool,
}

/// A token of a prompt. The first has no probability.
pub struct Token {
    pub text: String,
    pub log_probability: Option<f64>,
}

/// The first of a reply's `choices`, from either API.
#[derive(Deserialize)]
struct Choice {
    text: Option<String>,
    message: Option<Message>,
    finish_reason: Option<String>,
    logprobs: Option<LogProbabilities>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
    reasoning: Option<String>,
    reasoning_content: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Default, Deserialize)]
struct LogProbabilities {
    tokens: Option<Vec<String>>,
    token_logprobs: Option<Vec<Option<f64>>>,
}

impl Model<'_> {
    /// Has the model write one reply.
    pub fn write(&self, prompt: &Prompt, sampling: &Sampling, seed: u32) -> Result<Reply> {
        let route = if sampling.api == Api::Chat { "chat/completions" } else { "completions" };
        // Each turn of the loop adds a quirk, and there are four.
        loop {
            let quirks = self.with_quirks(|quirks| quirks.clone());
            let body = self.request(prompt, sampling, seed, &quirks);
            let choice = match self.client.post(route, &body)? {
                Ok(reply) => self.choice(&reply)?,
                Err(refusal) => {
                    let is_rejected = |it: &_| body.get(it).is_some() && refusal.rejects(it);
                    let fields = ["max_tokens", "temperature", "seed"];
                    let field = fields.into_iter().find(|it| is_rejected(*it)).ok_or(refusal)?;
                    self.learn(Quirk::Rejects(field));
                    continue;
                }
            };
            let (reply, ran_out_thinking) = self.read(choice)?;
            if !ran_out_thinking {
                return Ok(reply);
            } else if !quirks.contains(&Quirk::Reasons) && sampling.reasoning_tokens > 0 {
                self.learn(Quirk::Reasons);
            } else if reply.text.trim().is_empty() {
                let cause = "spent all its tokens before it wrote; raise `reasoning_tokens`";
                return Err(Failure::Error(format!("{} {cause}", self.name)));
            } else {
                return Ok(reply);
            }
        }
    }

    /// The tokens of a text, each with its log-probability given those before it.
    pub fn weigh(&self, text: &str) -> Result<Vec<Token>> {
        // Servers differ on what `max_tokens: 0` means, so one token is asked for and dropped.
        let body = json!({
            "model": self.name, "prompt": text, "echo": true, "logprobs": 1, "max_tokens": 1,
            "temperature": 0,
        });
        let cannot = "scoring needs `completions` to echo a prompt with its log-probabilities";
        let refused = |refusal| Failure::Error(format!("{}; {cannot}", Failure::from(refusal)));
        let choice = self.choice(&self.client.post("completions", &body)?.map_err(refused)?)?;
        let LogProbabilities { tokens, token_logprobs } = choice.logprobs.unwrap_or_default();
        let pairs = tokens.into_iter().flatten().zip(token_logprobs.into_iter().flatten());
        let mut tokens =
            Vec::from_iter(pairs.map(|(text, log_probability)| Token { text, log_probability }));
        let echo = choice.text.as_deref().and_then(|echo| echo.split_once(text));
        // A model that ends its text at once adds no token, unless the server lists the mark.
        let added_nothing = echo.is_some_and(|(_, added)| added.is_empty())
            && choice.finish_reason.as_deref() == Some("stop")
            && tokens.last().is_some_and(|it| !it.text.is_empty() && text.ends_with(&it.text));
        if !added_nothing {
            tokens.pop();
        }
        if echo.is_none() || tokens.is_empty() {
            let base = &self.client.endpoint.base;
            return Err(Failure::Error(format!("{cannot}, and {base} does not")));
        }
        Ok(tokens)
    }

    fn request(
        &self,
        prompt: &Prompt,
        sampling: &Sampling,
        seed: u32,
        quirks: &BTreeSet<Quirk>,
    ) -> Value {
        let mut body = json!(prompt);
        body["model"] = json!(self.name);
        let takes = |field| !quirks.contains(&Quirk::Rejects(field));
        // More servers know the older name, and those that do not know the newer set no limit.
        let limit = if takes("max_tokens") { "max_tokens" } else { "max_completion_tokens" };
        let thought = if quirks.contains(&Quirk::Reasons) { sampling.reasoning_tokens } else { 0 };
        body[limit] = (sampling.max_tokens + thought).into();
        for (field, value) in [("temperature", json!(sampling.temperature)), ("seed", json!(seed))]
        {
            if takes(field) {
                body[field] = value;
            }
        }
        body
    }

    fn choice(&self, reply: &[u8]) -> Result<Choice> {
        let mut reply: Value = serde_json::from_slice(reply).unwrap_or_default();
        let first = reply.pointer_mut("/choices/0").map(Value::take);
        let choice = first.and_then(|first| Choice::deserialize(first).ok());
        choice.filter(|it| it.text.is_some() || it.message.is_some()).ok_or_else(|| {
            let endpoint = &self.client.endpoint;
            let said = explanation(&reply["error"], endpoint);
            Failure::Error(format!("{} sent no completion in OpenAI's format{said}", endpoint.base))
        })
    }

    /// The reply, and whether reasoning left too few tokens for it.
    fn read(&self, Choice { text, message, finish_reason, .. }: Choice) -> Result<(Reply, bool)> {
        let Message { content, refusal, reasoning, reasoning_content } =
            message.unwrap_or_default();
        let (endpoint, finish) = (&self.client.endpoint, finish_reason.as_deref());
        let refusal = refusal.filter(|it| !it.is_empty());
        if refusal.is_some() || finish == Some("content_filter") {
            let said = explanation(&refusal.into(), endpoint);
            return Err(Failure::Error(format!("{} declined to go on{said}", self.name)));
        }
        let all = match content {
            Some(Content::Text(text)) => text,
            Some(Content::Parts(parts)) => parts.into_iter().filter_map(|it| it.text).collect(),
            None => text.unwrap_or_default(),
        };
        let shown = prose::without_reasoning(&all);
        let has_reasoned = shown.is_empty()
            || shown.len() < all.len()
            || [reasoning, reasoning_content].iter().flatten().any(|it| !it.is_empty());
        let is_whole = finish != Some("length");
        Ok((Reply { text: endpoint.censor_story(shown), is_whole }, has_reasoned && !is_whole))
    }

    fn learn(&self, quirk: Quirk) {
        let is_new = self.with_quirks(|quirks| quirks.insert(quirk));
        let news = match quirk {
            Quirk::Rejects("max_tokens") => return,
            Quirk::Rejects(field) => format!("takes no {field}, so none is sent"),
            Quirk::Reasons => "reasons, so it gets `reasoning_tokens` more".to_owned(),
        };
        if is_new {
            self.client.host.log(&format!("{} {news}", self.name));
        }
    }

    fn with_quirks<T>(&self, work: impl FnOnce(&mut BTreeSet<Quirk>) -> T) -> T {
        let mut all = self.memory.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(all.entry((self.client.endpoint.base.clone(), self.name.clone())).or_default())
    }
}
