//! `train`: from a corpus to a model's folder.

use std::path::{Path, PathBuf};

use storyloom_sdk::{Call, Declaration, Request, RequestKind};

use crate::{
    Engine, Error, Observer, Params, Result, Start, Stories,
    corpus::{CorpusService, warn_of_overlap},
    curve::Recorder,
    host::Job,
    model::{Ending, Model, Run, Stage, shown},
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
    /// A model of the same plugin to go on from, which may be `out`.
    pub from: Option<PathBuf>,
    /// What to do about an unfinished run into `out`.
    pub start: Start,
}

impl Training {
    /// Whether a run into `out` was stopped, and [`Start::Resume`] would go on with it.
    pub fn can_resume(&self) -> bool {
        Stage::can_resume(&self.out)
    }
}

impl Engine {
    /// Trains a plugin, whose model [`Engine::open`] then opens by its folder.
    ///
    /// Whatever the plugin has saved is kept, however the run ends, and the observer hears where.
    /// An earlier model stays as it was until the new one is finished.
    pub fn train(
        &self,
        plugin: &str,
        training: &Training,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<()> {
        let generator = self.bare(plugin, self.latest(plugin)?);
        let options = generator.options(RequestKind::Train, params)?;
        let declaration = generator.plugin().declaration().clone();
        check_abilities(&declaration, training)?;
        // A mistyped name must not come to light after an epoch.
        for stories in [Some(&training.train), training.valid.as_ref()].into_iter().flatten() {
            stories.read().next().ok_or_else(|| Error::input("the corpus has no stories"))??;
        }
        if let Some(valid) = training.valid.as_ref().filter(|_| training.start != Start::Resume) {
            warn_of_overlap(&training.train, valid, observer)?;
        }

        let mut stage = Stage::claim(&training.out, observer)?;
        let run = self.start(&mut stage, &declaration, training, params, observer)?;
        let (from, resume) = (run.from.clone(), !stage.is_empty());
        let request = Request::Train { out: stage.work(), from, resume };
        let corpus = CorpusService::new(&training.train, training.valid.as_ref());
        let recorder = Recorder::new(stage.folder(), observer);
        let mut job = Job::new(&recorder, params.time_limit);
        job.corpus = Some(&corpus);
        let call = Call { request, options, seed: run.seed };
        let outcome = generator.call(&call, &job, &mut |_| Err(generator.stray_answer()));
        drop(job);
        recorder.finish();

        let ending = match outcome {
            Ok(()) => Ending::Finished,
            Err(Error::Limit(_) | Error::Interrupted) => Ending::Stopped,
            Err(_) => Ending::Failed,
        };
        let empty = generator.fault("it wrote no model");
        // The plugin lets go of its files before they move.
        drop(generator);
        match (stage.keep(&declaration.name, run, ending, observer)?, ending) {
            (None, Ending::Finished) => return Err(empty),
            (None, Ending::Stopped) => observer.log("it had no model to keep yet"),
            (Some(kept), Ending::Stopped | Ending::Failed) => {
                observer.log(&format!("what was trained so far is kept in {}", shown(&kept)));
            }
            (Some(_), Ending::Finished) | (None, Ending::Failed) => {}
        }
        outcome
    }

    /// Readies the stage, and returns the run that is to be made or resumed.
    fn start(
        &self,
        stage: &mut Stage,
        Declaration { name, resumes, .. }: &Declaration,
        training: &Training,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<Run> {
        let from = training.from.as_deref().map(|from| origin(from, name)).transpose()?;
        if training.start == Start::Resume {
            let run = stage.resume(name, self.settings.seed, from.as_deref())?;
            if stage.is_empty() {
                observer.log("the stopped run had saved nothing, so it starts from its beginning");
            }
            return Ok(run);
        }
        let run = Run { seed: params.seed, from, resumable: *resumes };
        stage.begin(name, &run, training.start == Start::Restart, observer).map(|()| run)
    }
}

fn check_abilities(plugin: &Declaration, training: &Training) -> Result<()> {
    let cannot = if training.start == Start::Resume && !plugin.resumes {
        "resume a stopped run; leave out `--resume` to train from the beginning"
    } else if training.from.is_some() && !plugin.extends {
        "go on from an earlier model; leave out `--from`, and train on the old and the new stories \
         together"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{} cannot {cannot}", plugin.name)))
}

/// The folder of the model that `plugin` is to go on from.
fn origin(from: &Path, plugin: &str) -> Result<PathBuf> {
    let name = from.display();
    match Model::find(from)? {
        Some(model) if model.plugin.eq_ignore_ascii_case(plugin) => Ok(model.folder),
        Some(Model { plugin: other, .. }) => Err(Error::input(format!(
            "{name} is a model of {other}, so {plugin} cannot go on from it"
        ))),
        None => Err(Error::input(format!("there is no model at {name} to go on from"))),
    }
}
