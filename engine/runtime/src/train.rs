//! `train`: from a corpus to a model's folder.

use std::path::PathBuf;

use storyloom_sdk::{Call, Request, RequestKind};

use crate::{
    Engine, Error, Observer, Params, Result, Stories, corpus::CorpusService, host::Job,
    model::Stage,
};

/// What to learn from, and where to put the model.
#[derive(Clone, Debug)]
pub struct Training {
    /// The stories to learn from.
    pub train: Stories,
    /// The stories to check progress on.
    pub valid: Option<Stories>,
    /// The model's folder: a new one, an empty one, or a model to replace.
    pub out: PathBuf,
}

impl Engine {
    /// Trains a plugin, whose model [`Engine::open`] then opens by its folder.
    ///
    /// Whatever the plugin has saved is kept, however the run ends, and the observer hears where.
    /// A run that fails or is interrupted leaves an earlier model as it was.
    pub fn train(
        &self,
        plugin: &str,
        training: &Training,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<()> {
        let generator = self.bare(plugin, self.plugin(plugin)?);
        let options = generator.options(RequestKind::Train, params)?;
        // A mistyped name must not come to light after an epoch.
        for stories in [Some(&training.train), training.valid.as_ref()].into_iter().flatten() {
            stories.read().next().ok_or_else(|| Error::input("the corpus has no stories"))??;
        }

        let stage = Stage::new(&training.out)?;
        let request = Request::Train { out: stage.path().to_owned(), from: None, resume: false };
        let corpus = CorpusService::new(&training.train, training.valid.as_ref());
        let mut job = Job::new(observer, params.time_limit);
        job.corpus = Some(&corpus);
        let call = Call { request, options, seed: params.seed };
        let outcome = generator.call(&call, &job, &mut |_| Err(generator.stray_answer()));

        let replace = matches!(outcome, Ok(()) | Err(Error::Limit(_)));
        let name = generator.plugin().declaration().name.clone();
        let empty = generator.fault("it wrote no model");
        // The plugin lets go of its files before they move.
        drop(generator);
        match (stage.keep(&name, replace, observer)?, &outcome) {
            (None, Ok(())) => return Err(empty),
            (None, Err(Error::Limit(_) | Error::Interrupted)) => {
                observer.log("it had no model to keep yet");
            }
            (Some(kept), Err(_)) => {
                observer.log(&format!("what was trained so far is kept in {}", kept.display()));
            }
            (Some(_), Ok(())) | (None, Err(_)) => {}
        }
        outcome
    }
}
