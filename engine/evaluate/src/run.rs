//! One run of a protocol, from its file to its tables.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use storyloom_runtime::{Assignment, Digest, Engine, Error, Observer, Result, Workers};
use storyloom_script::{Limits, Options, Sandbox, Script, Sources};
use tempfile::TempDir;

use crate::{
    Shard, Table,
    api::Session,
    folder::{self, Folder, HTML},
    merge::merge,
    record::Record,
    study::Study,
};

/// How long a protocol's own code may run, unless the settings' time limit is longer.
const LUA_TIME: Duration = Duration::from_secs(10);

/// What to run. The seed, the time limit and the plugins' options come from the engine's settings.
#[derive(Debug)]
pub struct Evaluation {
    /// A Lua file, or the name of a bundled protocol.
    pub protocol: PathBuf,
    /// The protocol's options, as the user typed them. It may read the paths among their values.
    pub options: Vec<Assignment>,
    /// The same for options that follow from other arguments. The protocol need not have them.
    pub implied: Vec<Assignment>,
    /// Whether the study that it defines is about to be served, in place of any tables.
    pub served: bool,
    /// A folder in which to keep the run. What it already holds is not made again.
    pub out: Option<PathBuf>,
    /// How experiments run their generators.
    pub workers: Workers,
    /// The part of each experiment's items to store outputs for. A shard measures nothing.
    pub shard: Option<Shard>,
    /// Other runs' folders, whose models and outputs are copied in first.
    pub merge: Vec<PathBuf>,
    /// Whether requests that are stored as failed are made again.
    pub retry: bool,
    /// Stands in for `out` for as long as this value lives, so that running it again is quick.
    scratch: OnceCell<TempDir>,
}

impl Evaluation {
    /// A whole run of a protocol with its default options, which keeps nothing.
    pub fn new(protocol: PathBuf, workers: Workers) -> Self {
        let (options, implied, served, out, shard, merge, retry, scratch) = Default::default();
        Self { protocol, options, implied, served, out, workers, shard, merge, retry, scratch }
    }

    fn root(&self) -> Result<&Path> {
        match (&self.out, self.scratch.get()) {
            (Some(out), _) => Ok(out),
            (None, Some(scratch)) => Ok(scratch.path()),
            (None, None) => folder::temporary().map(|new| self.scratch.get_or_init(|| new).path()),
        }
    }
}

/// What came of a run.
#[derive(Debug)]
pub struct Outcome {
    /// The tables that it reported, also if it then failed.
    pub tables: Vec<Table>,
    /// The study that it defined, if any.
    pub study: Option<Study>,
    /// The files that it read or looked for. A change in any is a reason to run it again.
    pub sources: Sources,
    /// Whether it ran to its end.
    pub result: Result<()>,
}

/// Runs a protocol. The observer hears of the generators' progress and of what the protocol prints.
pub fn evaluate(engine: &Engine, evaluation: &Evaluation, observer: &dyn Observer) -> Outcome {
    let mut outcome =
        Outcome { tables: Vec::new(), study: None, sources: Sources::default(), result: Ok(()) };
    let (printer, printed) = mpsc::sync_channel(0);
    let settings = engine.settings();
    let options = Options {
        limits: Limits {
            time: LUA_TIME.max(settings.time_limit.unwrap_or_default()),
            ..Limits::default()
        },
        seed: engine.params().seed,
        cancel: Arc::default(),
        print: Arc::new(move |line| drop(printer.send(line.to_owned()))),
    };
    thread::scope(|scope| {
        let cancel = options.cancel.clone();
        scope.spawn(move || relay(&printed, &cancel, observer));
        outcome.result = run(engine, evaluation, options, observer, &mut outcome);
    });
    outcome
}

/// Stands between the sandbox, which can borrow nothing, and the observer, until the sandbox is gone.
fn relay(printed: &Receiver<String>, cancel: &AtomicBool, observer: &dyn Observer) {
    loop {
        match printed.recv_timeout(Duration::from_millis(20)) {
            Ok(line) => observer.log(&line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        cancel.fetch_or(observer.cancelled(), Ordering::Relaxed);
    }
}

fn run(
    engine: &Engine,
    evaluation: &Evaluation,
    options: Options,
    observer: &dyn Observer,
    outcome: &mut Outcome,
) -> Result<()> {
    outcome.sources.note(&evaluation.protocol);
    let script = engine.protocol(&evaluation.protocol)?;
    // Loading a plugin checks its options: a typo must not come to light after an hour, or never.
    for plugin in engine.settings().overrides.keys() {
        engine.plugin(plugin)?;
    }
    let named = evaluation.options.iter().map(|option| option.value.to_string().into());
    let keeps = evaluation.out.is_some() && evaluation.shard.is_none();
    let folder = Folder::open(evaluation.root()?, keeps, named)?;
    evaluation.merge.iter().try_for_each(|other| merge(other, &folder))?;

    let sandbox = Sandbox::new(&script, &options)?;
    let session = Session::new(engine, observer, evaluation, &script, &folder, &sandbox, options);
    let result = session.run();
    let [stored, new] = session.tally();
    outcome.study = session.take_study();
    let (tables, sources, mut record) = session.into_results();
    outcome.tables = tables;
    outcome.sources.extend(sandbox.sources());
    outcome.sources.extend(sources);

    if stored + new > 0 {
        let kept = evaluation.out.as_ref().map(|out| format!(" in {}", out.display()));
        observer.log(&format!(
            "requests: {new} made, {stored} already stored{}",
            kept.unwrap_or_default()
        ));
    }
    if result.is_err() {
        if let Some(out) = evaluation.out.as_ref().filter(|_| stored + new > 0) {
            observer.log(&format!("the same command goes on from what is in {}", out.display()));
        }
        return if observer.cancelled() { Err(Error::Interrupted) } else { result };
    }
    if evaluation.shard.is_some() {
        outcome.tables.clear();
        observer
            .log("this shard is done; once all are, the same command without `--shard` reports");
    } else if outcome.tables.is_empty() && outcome.study.is_none() {
        observer.log(&format!("{} reported no table", script.name()));
    }
    if keeps {
        note_scripts(&mut record, &script, &sandbox.sources())?;
        record.build = Some(Digest::of_program()?);
        record.write(&outcome.tables, &folder)?;
        folder.finish()?;
        observer.log(&format!("the report is {}", folder.root().join(HTML).display()));
    }
    Ok(())
}

fn note_scripts(record: &mut Record, script: &Script, read: &Sources) -> Result<()> {
    if let Script::Embedded { name, source } = script {
        record.scripts.insert(name.clone(), Digest::of_bytes(source.as_bytes()));
    }
    for file in read.paths().filter(|file| file.is_file()) {
        record.scripts.insert(file.display().to_string(), Digest::of_file(file)?);
    }
    Ok(())
}
