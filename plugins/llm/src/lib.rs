//! A language model behind an OpenAI-compatible endpoint, as a generator.
//!
//! `suggest` words a `prompt` for a `place` in a story, and takes one `sentence` from the `prose` of
//! each reply. The `model` speaks the API, over `http`, to the `endpoint` that the user has named.

mod endpoint;
mod http;
mod model;
mod options;
mod place;
mod prompt;
mod prose;
mod refusal;
mod score;
mod sentence;
mod suggest;

use storyloom_sdk::{
    Call, Declaration, Failure, Generator, Host, Request, RequestKind, Result, Setup,
};

use crate::{
    model::{Memory, Model},
    options::Options,
    place::Place,
};

storyloom_sdk::export!(Llm);

/// The generator. The endpoint is an option of each call, so one instance may serve several.
struct Llm {
    /// Keeps connections open between calls.
    agent: ureq::Agent,
    memory: Memory,
}

impl Generator for Llm {
    fn describe() -> Declaration {
        Declaration {
            name: "llm".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: "Continues text through an OpenAI-compatible endpoint that you name".into(),
            requests: vec![RequestKind::Continue, RequestKind::Score],
            options: options::declare(),
            concurrent: true,
            looks_back: true,
            ..Declaration::default()
        }
    }

    fn create(_: Setup, _: &dyn Host) -> Result<Self> {
        Ok(Self { agent: http::agent(), memory: Memory::default() })
    }

    fn call(&self, Call { request, options, seed }: Call, host: &dyn Host) -> Result<()> {
        let Options { endpoint, model, context, timeout, retries } = options.parse()?;
        let (Some(endpoint), Some(name)) = (endpoint, model) else {
            return Err(Failure::error(options::WHAT_TO_SET));
        };
        let endpoint = endpoint::Endpoint::new(&endpoint, |name| std::env::var(name).ok())?;
        let client = http::Client { agent: &self.agent, endpoint, timeout, retries, host };
        let model = Model { client, name, memory: &self.memory };
        match request {
            Request::Continue { after, before, count } => {
                let place = Place::new(&after, &before, context);
                suggest::suggest(&model, place, &options.parse()?, count, seed, host)
            }
            Request::Score { after, texts } => {
                let place = Place::new(after.as_deref().unwrap_or_default(), "", context);
                score::score(&model, place.after, &texts, host)
            }
            _ => Err(Failure::Error(format!("llm does not {}", request.kind().name()))),
        }
    }
}
