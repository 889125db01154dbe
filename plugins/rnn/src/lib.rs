//! A recurrent language model of stories, after Roemmele's Creative Help.
//!
//! The engine's `network` service does the arithmetic. This plugin owns the rest: how `text`
//! becomes tokens, the course of `training`, the `decoding` of sentences, and the model's `files`.

mod context;
mod decoding;
mod files;
mod model;
mod options;
mod reader;
mod scoring;
mod text;
mod training;

use std::sync::{Mutex, MutexGuard};

use model::Model;
use storyloom_sdk::{
    Call, Declaration, Failure, Generator, Host, Request, RequestKind, Result, Setup,
};

storyloom_sdk::export!(Rnn);

/// The generator.
pub struct Rnn {
    /// None while training.
    model: Option<Mutex<Model>>,
}

impl Generator for Rnn {
    fn describe() -> Declaration {
        use RequestKind::{Continue, Embed, Score, Train};
        Declaration {
            name: "rnn".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: "Writes on from a recurrent language model of a corpus".into(),
            requests: vec![Continue, Score, Embed, Train],
            options: options::declare(),
            looks_back: true,
            resumes: true,
            extends: true,
            ..Declaration::default()
        }
    }

    fn create(setup: Setup, host: &dyn Host) -> Result<Self> {
        let model = setup.model.map(|folder| Model::open(&folder, host)).transpose()?;
        Ok(Self { model: model.map(Mutex::new) })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        let Call { request, options, seed } = call;
        match request {
            Request::Train { out, from, resume } => {
                training::train(&out, from.as_deref(), resume, &options, seed, host)
            }
            Request::Continue { after, before, count } => {
                let sides = [after.as_str(), &before];
                decoding::suggest(&mut *self.model()?, sides, count, &options.parse()?, seed, host)
            }
            Request::Score { after, texts } => {
                let options = options.parse()?;
                scoring::score(&mut *self.model()?, after.as_deref(), &texts, &options, host)
            }
            Request::Embed { texts } => {
                scoring::embed(&mut *self.model()?, &texts, &options.parse()?, host)
            }
            Request::Plan { .. } => Err(Failure::error("rnn does not plan")),
        }
    }
}

impl Rnn {
    fn model(&self) -> Result<MutexGuard<'_, Model>> {
        let advice = "rnn needs a model: train one, and give its folder as the generator";
        let model = self.model.as_ref().ok_or_else(|| Failure::error(advice))?;
        model.lock().map_err(Failure::error)
    }
}
