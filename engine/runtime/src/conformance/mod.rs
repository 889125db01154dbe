//! Tests whether a plugin keeps the rules of the ABI.
//!
//! Each [`Check`] runs in a child process of its own, so that a crash or a hang is a [`Finding`].
//! This file is the parent's side. In the child, the `checks` put `samples` to the plugin through
//! a `trial`, and `rules` judges what comes back.

mod checks;
mod rules;
mod samples;
mod trial;

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Engine, Error, Observer, Result, Silent, model::Model, plugins::Found};

/// How long one check may take, unless the settings say.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(5);

/// The files through which the parent and its children talk.
const ORDER: &str = "order.json";
const VERDICT: &str = "verdict.json";
/// What the child is doing, in words.
const STEP: &str = "step.txt";
/// What it prints.
const OUTPUT: &str = "output.txt";

/// One thing that is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// It loads, and what it says of itself holds together.
    Declaration,
    /// It learns from a small corpus, and the model opens.
    Training,
    /// Each request gets well-formed answers of its kind.
    Answers,
    /// There are as many as were asked for.
    Counts,
    /// A call gives the same answers again, also in another process.
    Seeds,
    /// It stops when it is asked to, and then works as before.
    Cancellation,
    /// Odd texts and options cause no panic or crash.
    BadRequests,
    /// Nor does a damaged model.
    BadModels,
    /// Calls at once give what they give one by one.
    Overlap,
}

impl Check {
    /// In order. The others rest on the first three.
    const ALL: [Self; 9] = [
        Self::Declaration,
        Self::Training,
        Self::Answers,
        Self::Counts,
        Self::Seeds,
        Self::Cancellation,
        Self::BadRequests,
        Self::BadModels,
        Self::Overlap,
    ];

    /// In words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Declaration => "declaration",
            Self::Training => "training",
            Self::Answers => "answers",
            Self::Counts => "counts",
            Self::Seeds => "seeds",
            Self::Cancellation => "cancellation",
            Self::BadRequests => "bad requests",
            Self::BadModels => "bad models",
            Self::Overlap => "overlap",
        }
    }
}

/// How a check came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// Nothing was found.
    Passed,
    /// It does not apply, or rests on one that failed.
    Skipped {
        /// Why.
        message: String,
    },
    /// The plugin broke a rule.
    Failed {
        /// What it did, and on which request.
        message: String,
        /// What its author can do.
        mend: String,
    },
}

impl Verdict {
    fn failed(message: impl ToString, mend: &str) -> Self {
        Self::Failed { message: message.to_string(), mend: mend.to_owned() }
    }

    fn skipped(message: &str) -> Self {
        Self::Skipped { message: message.to_owned() }
    }
}

/// One check of one plugin.
#[derive(Clone, Debug, Serialize)]
pub struct Finding<'a> {
    /// The plugin's name or the model's folder.
    pub plugin: &'a str,
    /// What was tested.
    pub check: Check,
    /// How it came out.
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize, Deserialize)]
struct Order {
    subject: String,
    check: Check,
}

impl Engine {
    /// What [`Self::check_plugin`] can be given for a path or a name: the plugin in a file, each in
    /// a folder, a model, or the plugin of that name. Such a file or folder is searched first from
    /// now on. Nothing is loaded.
    pub fn subjects(&mut self, path: &Path, observer: &dyn Observer) -> Result<Vec<String>> {
        let name = path.to_string_lossy().into_owned();
        if Model::find(path)?.is_some() {
            return Ok(vec![name]);
        }
        let mut found = Vec::new();
        if path.exists() {
            found.extend(Found::within([path], &[], observer)?.places.into_keys());
        }
        if !found.is_empty() {
            self.settings.plugin_dirs.insert(0, path.to_owned());
            return Ok(found);
        } else if self
            .plugins
            .find(&self.settings, &Silent)?
            .names()
            .contains(&&*name.to_lowercase())
        {
            return Ok(vec![name]);
        }
        Err(Error::input(format!(
            "{name} is no plugin, model or folder of plugins; has it been built?"
        )))
    }

    /// Runs every check on a plugin or a model, and hands over each finding.
    ///
    /// `child` gives a command that calls [`Self::run_check`] with that folder, on an engine like
    /// this one. The settings' time limit is for each check.
    pub fn check_plugin(
        &self,
        subject: &str,
        child: impl Fn(&Path) -> Command,
        observer: &dyn Observer,
        mut each: impl FnMut(Finding),
    ) -> Result<()> {
        let scratch = tempfile::tempdir().map_err(Error::file(std::env::temp_dir()))?;
        let (folder, mut blocked) = (scratch.path(), None);
        for (index, check) in Check::ALL.into_iter().enumerate() {
            let verdict = match blocked.clone() {
                Some(skipped) => skipped,
                None => {
                    write(&folder.join(ORDER), &Order { subject: subject.to_owned(), check })?;
                    self.supervise(child(folder), folder, observer)?
                }
            };
            if index < 3 && matches!(verdict, Verdict::Failed { .. }) {
                blocked = Some(Verdict::skipped(&format!("it rests on {}", check.name())));
            }
            each(Finding { plugin: subject, check, verdict });
        }
        Ok(())
    }

    fn supervise(
        &self,
        mut command: Command,
        folder: &Path,
        observer: &dyn Observer,
    ) -> Result<Verdict> {
        let [verdict, step, output] = [VERDICT, STEP, OUTPUT].map(|name| folder.join(name));
        let mut start = || {
            [&verdict, &step].into_iter().try_for_each(|file| fs::write(file, ""))?;
            let output = File::create(&output)?;
            command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()
        };
        let mut child = start().map_err(Error::file(folder))?;
        let (limit, started) = (self.settings.time_limit.unwrap_or(TIME_LIMIT), Instant::now());
        let status = loop {
            let status = child.try_wait().map_err(Error::file(folder))?;
            if status.is_some() {
                break status;
            } else if observer.cancelled() || started.elapsed() > limit {
                let _ = child.kill().and_then(|()| child.wait());
                break None;
            }
            thread::sleep(TICK);
        };
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }

        let step = fs::read_to_string(step).unwrap_or_default();
        let mut verdict = match (status, read(&verdict)) {
            (Some(status), Ok(verdict)) if status.success() => verdict,
            (Some(status), _) => {
                let status = status.to_string().replace(" (core dumped)", "");
                Verdict::failed(format!("{step}: it crashed ({status})"), rules::NO_CRASH)
            }
            (None, _) => Verdict::failed(
                format!("{step}: it had not ended after {} s", limit.as_secs_f64()),
                "end each call, and poll `cancelled` in long work; if it is only slow, raise \
                 `--time-limit`",
            ),
        };
        if let Verdict::Failed { message, .. } = &mut verdict {
            message.push_str(&last_lines(&output));
        }
        Ok(verdict)
    }
}

/// The end of what a child printed, such as a traceback.
fn last_lines(output: &Path) -> String {
    const MOST: usize = 20;
    let bytes = fs::read(output).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines = Vec::from_iter(text.trim().lines().rev().take(MOST));
    lines.iter().rev().map(|line| format!("\n| {line}")).collect()
}

fn write(file: &Path, value: &impl Serialize) -> Result<()> {
    fs::write(file, serde_json::to_vec(value).expect("it is plain data")).map_err(Error::file(file))
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    fs::read(file).and_then(|json| Ok(serde_json::from_slice(&json)?)).map_err(Error::file(file))
}
