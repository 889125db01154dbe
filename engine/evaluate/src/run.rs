//! One run of a protocol, from its file to its tables.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use storyloom_runtime::{Assignment, Engine, Error, Observer, Result};
use storyloom_script::{Limits, Options, Sandbox, Sources};

use crate::{Table, api::Session, folder::Folder};

/// How long a protocol's own code may run, unless the settings' time limit is longer.
const LUA_TIME: Duration = Duration::from_secs(10);

/// What to run. The seed, the time limit and the plugins' options come from the engine's settings.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    /// A Lua file, or the name of a bundled protocol.
    pub protocol: PathBuf,
    /// The protocol's options, as the user typed them. It may read the paths among their values.
    pub options: Vec<Assignment>,
    /// A folder in which to keep the tables, stories and models.
    pub out: Option<PathBuf>,
}

/// What came of a run.
#[derive(Debug)]
pub struct Outcome {
    /// The tables that it reported, also if it then failed.
    pub tables: Vec<Table>,
    /// The files that it read or looked for. A change in any is a reason to run it again.
    pub sources: Sources,
    /// Whether it ran to its end.
    pub result: Result<()>,
}

/// Runs a protocol. The observer hears of the generators' progress and of what the protocol prints.
pub fn evaluate(engine: &Engine, evaluation: &Evaluation, observer: &dyn Observer) -> Outcome {
    let mut outcome = Outcome { tables: Vec::new(), sources: Sources::default(), result: Ok(()) };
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
    let folder = Folder::open(evaluation.out.as_deref(), named)?;
    let sandbox = Sandbox::new(&script, &options)?;
    let session =
        Session::new(engine, observer, evaluation, &script, &folder, sandbox.clock(), options);
    let result = session.run(&sandbox);
    let (tables, sources) = session.into_results();
    outcome.tables = tables;
    outcome.sources.extend(sandbox.sources());
    outcome.sources.extend(sources);
    // The plugins let go of the models before these move.
    drop(sandbox);

    if result.is_ok() {
        if outcome.tables.is_empty() {
            observer.log(&format!("{} reported no table", script.name()));
        }
        return folder.finish();
    }
    if let Some(leftovers) = folder.leftovers() {
        observer.log(&format!("what was done so far is kept in {}", leftovers.display()));
    }
    if observer.cancelled() { Err(Error::Interrupted) } else { result }
}
