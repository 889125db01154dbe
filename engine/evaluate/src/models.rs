//! Trained models, each stored under the hash of all that its training depends on.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use storyloom_runtime::{
    Digest, Engine, Error, Generator, Observer, Params, Result, Start, Stories, Training,
};

use crate::{
    folder::{self, Folder, MODELS},
    quiet::Quiet,
};

/// What to train.
pub struct Recipe<'a> {
    pub plugin: &'a str,
    pub train: Stories,
    pub valid: Option<Stories>,
    pub from: Option<&'a Generator>,
    pub params: Params,
}

/// The file beside a model. It is written last, so it also marks the model as finished.
#[derive(Serialize, Deserialize)]
pub struct Provenance {
    pub inputs: Value,
    /// What the plugin said, such as each epoch's loss.
    pub log: Vec<String>,
}

impl Recipe<'_> {
    /// The model's folder. Of several runs that need one model, one trains it and the rest wait.
    pub fn model(
        self,
        engine: &Engine,
        folder: &Folder,
        observer: &dyn Observer,
    ) -> Result<(PathBuf, Provenance)> {
        let Self { plugin, train, valid, from, params } = self;
        let trainer = engine.trainer(plugin, &params)?;
        let inputs = json!({
            "trainer": trainer,
            "seed": params.seed,
            "stories": Digest::of_stories(&train)?,
            "valid": valid.as_ref().map(Digest::of_stories).transpose()?,
            "from": from.map(Generator::model_digest).transpose()?,
        });
        let out = folder.stored(MODELS, &trainer.plugin, Digest::of(&inputs))?;
        let (marker, _turn) = (out.with_extension("json"), folder::wait_for_turn(&out, observer)?);

        if let Some(provenance) = folder::read_json(&marker).filter(|_| out.is_dir()) {
            return Ok((out, provenance));
        }

        let from = from.and_then(Generator::model).map(PathBuf::from);
        let mut training = Training { train, valid, out, from, start: Start::Restart };
        // The engine refuses to resume under another seed than that of its settings.
        if training.can_resume() && engine.settings().seed.is_none_or(|seed| seed == params.seed) {
            training.start = Start::Resume;
        }
        observer.log(&format!("training {} on {}", trainer.plugin, training.train));
        let quiet = Quiet::new(observer);
        // The time limit is for single requests, which training would nearly always outlast.
        let trained =
            engine.train(plugin, &training, &Params { time_limit: None, ..params }, &quiet);
        let log = quiet.into_lines();
        let shown = log.iter().filter(|line| trained.is_err() || line.starts_with("warning"));
        shown.for_each(|line| observer.log(line));
        trained?;
        let provenance = Provenance { inputs, log };
        let json = serde_json::to_vec_pretty(&provenance).expect("it is plain data");
        fs::write(&marker, json).map_err(Error::file(marker))?;
        Ok((training.out, provenance))
    }
}
