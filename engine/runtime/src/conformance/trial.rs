//! The child's side: a plugin in this process, and the means to question it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Value, json};
use storyloom_sdk::{Answer, Call, RequestKind};

use super::{
    ORDER, Order, STEP, VERDICT, Verdict, read, rules,
    samples::{self, Sample},
    write,
};
use crate::{
    Assignment, Engine, Error, Generator, Observer, Params, Plugin, Result, Silent, Start,
    Training, host::Job, model::Model,
};

const SEEDED: &str = "draw only from the call's `seed`, keep nothing from one call to the next, and \
                      let no choice rest on the clock or on a hash table's order";

/// A check ends early with any verdict but a pass.
pub type Tried<T = ()> = std::result::Result<T, Verdict>;

impl Engine {
    /// Runs the check that [`Self::check_plugin`] has ordered in this folder. Each of the
    /// `options` goes to the requests that read it.
    pub fn run_check(&self, folder: &Path, options: &[Assignment]) -> Result<()> {
        let Order { subject, check } = read(&folder.join(ORDER))?;
        let tried = Trial::new(self, &subject, folder, options).and_then(|it| it.run(check));
        write(&folder.join(VERDICT), &tried.err().unwrap_or(Verdict::Passed))
    }
}

pub struct Trial<'a> {
    engine: &'a Engine,
    pub folder: &'a Path,
    pub plugin: Arc<Plugin>,
    /// The user's model. With none, a plugin that trains makes one here.
    pub given: Option<PathBuf>,
    options: &'a [Assignment],
}

impl<'a> Trial<'a> {
    fn new(
        engine: &'a Engine,
        subject: &str,
        folder: &'a Path,
        options: &'a [Assignment],
    ) -> Tried<Self> {
        let _ = fs::write(folder.join(STEP), "loading");
        let failed = |error| Verdict::failed(error, "it must load before anything can be checked");
        let model = Model::find(Path::new(subject)).map_err(failed)?;
        let plugin = engine.plugin(model.as_ref().map_or(subject, |it| &it.plugin));
        let given = model.map(|model| model.folder);
        Ok(Self { engine, folder, plugin: plugin.map_err(failed)?, given, options })
    }

    pub fn trains_here(&self) -> bool {
        self.given.is_none() && self.plugin.answers(RequestKind::Train)
    }

    pub fn model(&self) -> Option<PathBuf> {
        self.given.clone().or_else(|| self.trains_here().then(|| self.folder.join("model")))
    }

    pub fn train(&self, out: &str, observer: &dyn Observer) -> Result<()> {
        self.step("`train` on 40 short stories");
        let (train, out) = (samples::corpus(), self.folder.join(out));
        let training = Training { train, valid: None, out, from: None, start: Start::Fresh };
        let params = self.params(RequestKind::Train);
        self.engine.train(&self.plugin.declaration().name, &training, &params, observer)
    }

    pub fn open(&self) -> Tried<Generator> {
        self.step("`create`");
        let mend = "open the `model` that training wrote, or the `world`";
        self.open_model(self.model().as_deref()).map_err(|error| self.fault(&error, mend))
    }

    pub fn open_model(&self, model: Option<&Path>) -> Result<Generator> {
        let world = self.plugin.answers(RequestKind::Plan).then(samples::world).transpose()?;
        let name = model.unwrap_or(Path::new(&self.plugin.declaration().name));
        let generator = self.engine.open(&name.to_string_lossy(), world.map(Arc::new))?;
        generator.prepare(&Silent).map(|()| generator)
    }

    /// An option that the plugin lacks is kept, for its message.
    pub fn params(&self, request: RequestKind) -> Params {
        let is_read = |given: &&Assignment| {
            crate::options::find(&self.plugin.declaration().options, &given.name)
                .is_none_or(|spec| spec.requests.contains(&request))
        };
        let options = self.options.iter().filter(is_read).cloned().collect();
        Params { options, seed: 1, ..Params::default() }
    }

    /// The answers as the plugin gives them, but for a planner's counts of its work.
    pub fn ask(
        &self,
        generator: &Generator,
        Sample { about, request, option, seed }: &Sample,
        observer: &dyn Observer,
    ) -> (Vec<Answer>, Result<()>) {
        self.step(about);
        let mut answers = Vec::new();
        let outcome = generator.options(request.kind(), &self.params(request.kind()));
        let outcome = outcome.and_then(|mut options| {
            options.0.extend(option.clone());
            let call = Call { request: request.clone(), options, seed: *seed };
            generator.call(&call, &Job::new(observer, None), &mut |mut answer| {
                if let Answer::Plan(plotted) = &mut answer {
                    plotted.stats.clear();
                }
                answers.push(answer);
                Ok(())
            })
        });
        (answers, outcome)
    }

    /// Asks for what any plugin should be able to give.
    pub fn demand(&self, generator: &Generator, sample: &Sample) -> Tried<Vec<Answer>> {
        let mend = "answer it; `--set` gives the plugin any option that it needs";
        match self.ask(generator, sample, &Silent) {
            (answers, Ok(()) | Err(Error::Exhausted(_) | Error::Limit(_)))
                if !answers.is_empty() =>
            {
                self.is_well_formed(sample, &answers).map(|()| answers)
            }
            (_, Ok(())) => Err(self.failed("it gave no answer", mend)),
            (_, Err(error)) => Err(self.fault(&error, mend)),
        }
    }

    pub fn usual_answers(&self, generator: &Generator) -> Tried<Vec<Value>> {
        let samples = samples::usual(self.plugin.declaration());
        samples.iter().map(|sample| Ok(json!(self.demand(generator, sample)?))).collect()
    }

    /// Whether the usual requests get their `first` answers again.
    pub fn repeats(&self, generator: &Generator, first: &[Value], when: &str) -> Tried {
        for (sample, first) in samples::usual(self.plugin.declaration()).iter().zip(first) {
            let now = json!(self.demand(generator, sample)?);
            if now != *first {
                let message = format!("it gave other answers {when}:\n{first}\n{now}");
                return Err(self.failed(&message, SEEDED));
            }
        }
        Ok(())
    }

    pub fn is_well_formed(&self, sample: &Sample, answers: &[Answer]) -> Tried {
        let mend = "give different answers of the request's kind, trimmed and best first";
        rules::form(sample.request.kind(), answers).map_or(Ok(()), |it| Err(self.failed(it, mend)))
    }

    /// To refuse is allowed.
    pub fn survives(&self, outcome: Result<()>) -> Tried {
        outcome
            .err()
            .filter(is_breakdown)
            .map_or(Ok(()), |error| Err(self.fault(&error, rules::NO_CRASH)))
    }

    /// Leaves word of what comes next, in case the plugin takes this process with it.
    pub fn step(&self, about: &str) {
        let _ = fs::write(self.folder.join(STEP), about);
    }

    pub fn failed(&self, what: &str, mend: &str) -> Verdict {
        let step = fs::read_to_string(self.folder.join(STEP)).unwrap_or_default();
        Verdict::failed(format!("{step}: {what}"), mend)
    }

    pub fn fault(&self, error: &Error, mend: &str) -> Verdict {
        let mend = if is_breakdown(error) { rules::NO_CRASH } else { mend };
        match error {
            Error::Generator { cause, .. } | Error::Unsupported { cause, .. } => {
                self.failed(cause, mend)
            }
            other => self.failed(&other.to_string(), mend),
        }
    }
}

/// Whether the ABI or a worker's keeper wrote this error, and not the plugin.
fn is_breakdown(error: &Error) -> bool {
    let starts = ["panicked: ", "it crashed ", "a malformed message", "its worker wrote"];
    matches!(error, Error::Generator { cause, .. } if starts.iter().any(|it| cause.starts_with(it)))
}
