//! The globals that a protocol calls. `scripts/types/protocol.lua` describes them to an editor.

mod arguments;
mod experiment;
mod findings;
mod generators;
mod inputs;
mod items;
mod measures;
mod narration;
mod online;
mod options;
mod params;
mod plugins;
mod prose;
mod quest;
mod report;
mod results;
mod shaping;
mod statistics;
mod story;
mod study;

use std::{
    cell::{Cell, RefCell},
    path::Path,
};

use storyloom_runtime::{Engine, Error, Observer, Params, Result};
use storyloom_script::{
    Limits, Options, Sandbox, Script, Sources,
    mlua::{self, Lua},
    origin,
};
use storyloom_story::{Problem, Problems};

use crate::{
    Evaluation, Table, access::Access, experiment::Harness, folder::Folder, record::Record,
    study::Study,
};

/// What the globals share in one run.
pub struct Session<'a> {
    engine: &'a Engine,
    observer: &'a dyn Observer,
    evaluation: &'a Evaluation,
    folder: &'a Folder,
    /// The protocol's file name, without `.lua`.
    name: String,
    access: Access,
    sandbox: &'a Sandbox,
    harness: Harness<'a>,
    for_worlds: Options,
    /// Whether the user's options have been checked.
    has_options: Cell<bool>,
    /// How many requests have gone to generators.
    requests: Cell<u64>,
    /// How many experiments have begun.
    experiments: Cell<usize>,
    /// The latest failure of the engine, whose kind would be lost on its way through Lua.
    failure: RefCell<Option<Error>>,
    record: RefCell<Record>,
    tables: RefCell<Vec<Table>>,
    /// How much the protocol has put into them.
    reported: arguments::Room,
    sources: RefCell<Sources>,
    study: RefCell<Option<Study>>,
}

impl<'a> Session<'a> {
    pub fn new(
        engine: &'a Engine,
        observer: &'a dyn Observer,
        evaluation: &'a Evaluation,
        script: &Script,
        folder: &'a Folder,
        sandbox: &'a Sandbox,
        options: Options,
    ) -> Self {
        let file = match script {
            Script::File(path) => Some(path.as_path()),
            Script::Embedded { .. } => None,
        };
        let name = Path::new(&script.name()).file_stem().unwrap_or_default().display().to_string();
        let Params { seed, time_limit, .. } = engine.params();
        let version = env!("CARGO_PKG_VERSION");
        let record = Record { protocol: name.clone(), engine: version, seed, ..Record::default() };
        let Evaluation { workers, shard, retry, .. } = evaluation;
        let (shard, retry, (tally, devices)) = (*shard, *retry, Default::default());
        Self {
            engine,
            observer,
            evaluation,
            folder,
            name,
            access: Access::new(file, &[&evaluation.implied[..], &evaluation.options].concat()),
            sandbox,
            harness: Harness {
                folder,
                observer,
                workers,
                shard,
                retry,
                seed,
                time_limit,
                tally,
                devices,
            },
            for_worlds: Options { limits: Limits::default(), ..options },
            has_options: Cell::default(),
            requests: Cell::default(),
            experiments: Cell::default(),
            failure: RefCell::default(),
            record: record.into(),
            tables: RefCell::default(),
            reported: Default::default(),
            sources: RefCell::default(),
            study: RefCell::default(),
        }
    }

    /// Runs the protocol with the globals in place.
    pub fn run(&self) -> Result<()> {
        let lua = self.sandbox.lua();
        let ran = lua.scope(|scope| {
            macro_rules! install {
                ($($name:ident),*) => {$(
                    let function = scope.create_function(|lua, args| self.$name(lua, args))?;
                    lua.globals().set(stringify!($name), function)?;
                )*};
            }
            install!(options, world, corpus, records, generator, report);
            install!(experiment, passages, gather, states);
            install!(plugins);
            install!(train, tell, suggest, score, embed);
            install!(story_in, without_motives, with_one_wording, quest);
            install!(questionnaires, analyse_ratings);
            install!(reading_study, writing_study, read_text, analyse_edits);
            install!(narrate, read_back, question, answer);
            prose::install(lua)?;
            statistics::install(lua)?;
            Ok(self.sandbox.run::<()>())
        });
        match ran.map_err(|error| Error::input(format!("cannot start Lua: {error}")))? {
            Ok(()) => self.settle_options(),
            Err(problems) => Err(self.recognise(problems)),
        }
    }

    /// How many of the experiments' requests were already stored, and how many were made.
    pub fn tally(&self) -> [u64; 2] {
        self.harness.tally.get()
    }

    pub fn take_study(&self) -> Option<Study> {
        self.study.take()
    }

    pub fn into_results(self) -> (Vec<Table>, Sources, Record) {
        (self.tables.into_inner(), self.sources.into_inner(), self.record.into_inner())
    }

    /// Does the engine's work, whose time is not the protocol's, and raises its error in Lua.
    fn perform<T>(&self, lua: &Lua, work: impl FnOnce() -> Result<T>) -> mlua::Result<T> {
        let result = self.settle_options().and_then(|()| self.sandbox.clock().paused(work));
        result.map_err(|error| self.raise(lua, error))
    }

    /// A problem with no place of its own gets the protocol's line.
    fn raise(&self, lua: &Lua, error: Error) -> mlua::Error {
        let mut problems = error.problems();
        for problem in &mut problems {
            problem.origin = problem.origin.take().or_else(|| origin(lua));
        }
        self.failure.replace(Some(error));
        mlua::Error::external(Problems(problems))
    }

    /// Gives "no story exists" and "a limit ran out" their kinds back, if the protocol died of one.
    fn recognise(&self, problems: Problems) -> Error {
        let is_cause =
            |cause: &str| matches!(&problems.0[..], [Problem { message, .. }] if message == cause);
        match self.failure.take() {
            Some(Error::Exhausted(cause)) if is_cause(&cause) => {
                Error::Exhausted(problems.to_string())
            }
            Some(Error::Limit(cause)) if is_cause(&cause) => Error::Limit(problems.to_string()),
            _ => problems.into(),
        }
    }
}
