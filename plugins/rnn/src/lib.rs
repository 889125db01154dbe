//! A recurrent language model of stories, after Roemmele's Creative Help.
//!
//! The engine's `network` service does the arithmetic. This plugin owns the rest: how text becomes
//! tokens, what is trained on when, how a sentence is drawn, and the model's files.

mod batches;
mod capitals;
mod draft;
mod files;
mod model;
mod options;
mod quotes;
mod reader;
mod recipe;
mod score;
mod suggest;
mod train;
mod vocabulary;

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
        Declaration {
            name: "rnn".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            about: "Writes on from a recurrent language model of a corpus".into(),
            requests: vec![RequestKind::Continue, RequestKind::Score, RequestKind::Train],
            options: options::declare(),
            concurrent: false,
            looks_back: false,
            resumes: false,
            extends: false,
        }
    }

    fn create(setup: Setup, host: &dyn Host) -> Result<Self> {
        let model = setup.model.map(|folder| files::load(&folder, host)).transpose()?;
        Ok(Self { model: model.map(Mutex::new) })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        let Call { request, options, seed } = call;
        match request {
            Request::Train { out, .. } => train::train(&out, &options.parse()?, seed, host),
            Request::Continue { after, count, .. } => {
                suggest::suggest(&mut *self.model()?, &after, count, &options.parse()?, seed, host)
            }
            Request::Score { after, texts } => {
                score::score(&mut *self.model()?, after.as_deref(), &texts, host)
            }
            Request::Plan { .. } | Request::Embed { .. } => {
                Err(Failure::error("rnn does not plan or embed"))
            }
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
