//! Runs a command on a script: once or, under `--watch`, again after each save.

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
};

use storyloom_runtime::{Engine, Error, Observer, Result, Settings};
use storyloom_script::{Sources, Wake, wait_for_change};

use crate::{console::Console, report};

/// One run of a command.
pub struct Run<'a> {
    /// The files that its result depends on. The command adds those that it reads.
    pub sources: Sources,
    console: &'a Console,
    watching: bool,
}

impl Run<'_> {
    /// Does the slow part, which Ctrl-C stops, and under `--watch` also a save that outdates it.
    pub fn request<T>(&self, request: impl FnOnce() -> T) -> T {
        let done = AtomicBool::new(false);
        thread::scope(|scope| {
            if self.watching {
                scope.spawn(|| {
                    if let Ok(Wake::Changed(_)) = wait_for_change(&self.sources, &done) {
                        self.console.stop.store(true, SeqCst);
                    }
                });
            }
            let outcome = self.console.patiently(request);
            done.store(true, SeqCst);
            outcome
        })
    }
}

/// Calls `command` with an engine whose settings include those beside the script.
///
/// When watching, a run that fails prints nothing but its error, so the last good result stands.
pub fn run(
    script: Option<&Path>,
    flags: &Settings,
    watching: bool,
    console: &Console,
    command: impl Fn(&Engine, &mut Run) -> Result<()>,
) -> Result<()> {
    script.filter(|_| watching).map_or(Ok(()), |script| needs_file(script, flags))?;
    let mut engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    loop {
        let mut run = Run { sources: Sources::default(), console, watching };
        let outcome = configure(&mut engine, script, flags, &mut run.sources)
            .and_then(|()| command(&engine, &mut run));

        let outdated = console.stop.swap(false, SeqCst);
        // No save can mend the command line.
        if !watching || console.is_over() || matches!(outcome, Err(Error::Usage(_))) {
            return outcome;
        }
        if !outdated {
            outcome.unwrap_or_else(|error| report::show(&error, console));
            console.log("watching for changes; Ctrl-C stops");
            engine.wait_for_change(&run.sources, &console.stop, console)?;
        }
        engine.refresh_plugins(console);
        console.log("a file has changed; running again");
    }
}

/// Fails if there is nothing to watch, as with a bundled script, a stock style and stock plugins.
pub fn needs_file(script: &Path, flags: &Settings) -> Result<()> {
    let has_style = flags.style.as_ref().is_some_and(|style| style.is_file());
    if script.is_file() || has_style || !flags.plugin_dirs.is_empty() {
        return Ok(());
    }
    let script = script.display();
    Err(Error::input(format!("`--watch` needs a file, and there is none at {script}")))
}

/// Gives an engine the settings for a script, and notes the script and their files in `sources`.
pub fn configure(
    engine: &mut Engine,
    script: Option<&Path>,
    flags: &Settings,
    sources: &mut Sources,
) -> Result<()> {
    let settings_files = Settings::files(script);
    let files = settings_files.iter().flatten().map(|file| file.as_path());
    files.chain(script).for_each(|file| sources.note(file));
    flags.clone().load(script).map(|settings| engine.configure(settings))
}
