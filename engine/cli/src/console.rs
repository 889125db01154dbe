//! The terminal: results on standard output, all else on standard error, and Ctrl-C.

use std::{
    io::{self, Write},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use serde::Serialize;
use storyloom_runtime::{Error, Observer, Result};
use storyloom_script::Options;
use storyloom_sdk::Progress;

use crate::{progress::Meter, report::INTERRUPTED, signals};

/// Whether work is under way that Ctrl-C should ask to stop. Otherwise it ends the process.
static PATIENT: AtomicBool = AtomicBool::new(false);
/// When Ctrl-C was first pressed. SIGTERM counts as that.
static CTRL_C: OnceLock<Instant> = OnceLock::new();
/// A repeat this soon is the same request: `timeout` signals both the process and its group.
const ECHO: Duration = Duration::from_secs(1);

pub struct Console {
    meter: Mutex<Meter>,
    /// Why standard output takes no more.
    closed: OnceLock<io::Error>,
    /// Asks the work under way to stop: after Ctrl-C, a closed output, or a save that outdates it.
    pub stop: Arc<AtomicBool>,
}

impl Console {
    pub fn new() -> Arc<Self> {
        let stop = Arc::<AtomicBool>::default();
        let console = Self { meter: Mutex::new(Meter::new()), closed: OnceLock::new(), stop };
        let stop = console.stop.clone();
        signals::listen(move || {
            let repeated = CTRL_C.get().map(Instant::elapsed);
            if repeated.is_some_and(|after| after < ECHO) {
                return;
            }
            CTRL_C.get_or_init(Instant::now);
            if repeated.is_some() || !PATIENT.load(SeqCst) {
                signals::obey_termination();
                std::process::exit(INTERRUPTED.into());
            }
            stop.store(true, SeqCst);
        });
        Arc::new(console)
    }

    /// What a Lua script needs to print here and to be stopped from here.
    pub fn sandbox(self: &Arc<Self>) -> Options {
        let console = self.clone();
        let print = Arc::new(move |line: &str| console.log(line));
        Options { cancel: self.stop.clone(), print, ..Options::default() }
    }

    /// Whether the user has pressed Ctrl-C.
    pub fn interrupted(&self) -> bool {
        CTRL_C.get().is_some()
    }

    /// Whether the command should end: the user has said so, or nobody reads its results.
    pub fn is_over(&self) -> bool {
        self.interrupted() || self.closed.get().is_some()
    }

    /// Runs a request that polls this console, so that the first Ctrl-C lets it keep its work.
    pub fn patiently<T>(&self, request: impl FnOnce() -> T) -> T {
        PATIENT.store(true, SeqCst);
        let outcome = request();
        PATIENT.store(false, SeqCst);
        self.meter().clear();
        outcome
    }

    /// Prints a result and a line end.
    pub fn print(&self, text: &str) {
        let written = self.meter().suspend(|| writeln!(io::stdout().lock(), "{text}"));
        if let Err(error) = written {
            self.close(error);
        }
    }

    pub fn print_json(&self, record: &impl Serialize) {
        match serde_json::to_string(record) {
            Ok(line) => self.print(&line),
            Err(error) => self.close(error.into()),
        }
    }

    /// A command's outcome, given what became of its output. A reader that has had enough, such as
    /// `head`, is no failure.
    pub fn finish(&self, outcome: Result<()>) -> Result<()> {
        if self.interrupted() {
            // A request may finish without having noticed.
            return outcome.and(Err(Error::Interrupted));
        }
        match (self.closed.get(), outcome) {
            (Some(error), Ok(()) | Err(Error::Interrupted)) => match error.kind() {
                io::ErrorKind::BrokenPipe => Ok(()),
                _ => Err(Error::input(format!("cannot write the results: {error}"))),
            },
            (_, outcome) => outcome,
        }
    }

    fn close(&self, error: io::Error) {
        self.closed.get_or_init(|| error);
        self.stop.store(true, SeqCst);
    }

    fn meter(&self) -> MutexGuard<'_, Meter> {
        self.meter.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Console {
    fn progress(&self, progress: &Progress) {
        self.meter().show(progress);
    }

    fn log(&self, line: &str) {
        // With standard error gone there is nobody to tell.
        let _ = self.meter().suspend(|| writeln!(io::stderr(), "{line}"));
    }

    fn cancelled(&self) -> bool {
        self.stop.load(SeqCst)
    }
}
