//! Generators in child processes, so that a crash, a hang or a memory hog costs one request.
//!
//! A worker takes the SDK's messages as JSON lines (`wire`). `process` is the engine's end of one
//! worker, `pool` shares several among callers, and `serve` is the worker's own end.

mod last_words;
mod pool;
mod process;
mod serve;
mod wire;

use std::{
    env,
    ffi::OsString,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

pub(crate) use pool::Pool;
pub(crate) use process::declaration;
pub use serve::serve;

use crate::DeviceChoice;

/// The variable that says how many cores a process may compute on.
const THREADS: &str = "RAYON_NUM_THREADS";

/// How to run a generator in child processes. See [`Generator::apart`](crate::Generator::apart).
#[derive(Clone, Debug)]
pub struct Workers {
    /// A program that calls [`serve`]. A plugin that is a program itself needs none.
    pub program: PathBuf,
    /// Its first arguments. The path of the plugin's library and the device's name follow them.
    pub arguments: Vec<OsString>,
    /// How many may run at once. Further requests wait for one.
    pub count: NonZeroUsize,
    /// How many threads each may compute on.
    pub threads: NonZeroUsize,
    /// How much memory of its own each may hold, in MiB. Only Linux says how much that is.
    pub memory_limit: u64,
}

impl Workers {
    /// The usual [`Self::memory_limit`].
    pub const MEMORY_LIMIT: u64 = 4096;

    /// Divides the cores among `count` workers, or gives each core a worker of its own.
    pub fn new(program: PathBuf, arguments: Vec<OsString>, count: Option<NonZeroUsize>) -> Self {
        let allowed = env::var(THREADS).ok().and_then(|cores| cores.parse().ok());
        let cores = allowed.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let count = count.unwrap_or(cores);
        let threads = NonZeroUsize::new(cores.get() / count).unwrap_or(NonZeroUsize::MIN);
        Self { program, arguments, count, threads, memory_limit: Self::MEMORY_LIMIT }
    }

    /// The command that starts a worker for a library.
    pub(crate) fn command(&self, library: &Path, device: DeviceChoice) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(library).arg(device.to_string());
        command
    }

    /// For a plugin that is a program, where a library would run in the engine's own process.
    pub(crate) fn lone() -> Self {
        let one = Self::new(PathBuf::new(), Vec::new(), Some(NonZeroUsize::MIN));
        Self { memory_limit: u64::MAX, ..one }
    }
}
