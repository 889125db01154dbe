//! One build of a plugin.

use std::{
    borrow::Cow,
    fmt, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use storyloom_sdk::{Declaration, RequestKind, abi::import};

use super::{Opened, load, program};
use crate::{DeviceChoice, Digest, Workers};

/// A loaded plugin.
pub struct Plugin {
    pub(super) path: PathBuf,
    pub(crate) code: Code,
    /// What was loaded, whatever has become of its file since.
    pub(super) bytes: Cow<'static, [u8]>,
    /// The cache, if code can be run from there.
    cache: Option<PathBuf>,
    snapshot: OnceLock<Opened<load::Copy>>,
}

pub(crate) enum Code {
    Library(import::Plugin),
    /// It runs only as a worker.
    Program(Declaration),
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Plugin({})", self.path.display())
    }
}

impl Plugin {
    pub(super) fn new(
        path: PathBuf,
        code: Code,
        bytes: Cow<'static, [u8]>,
        cache: Option<&Path>,
    ) -> Self {
        Self { path, code, bytes, cache: cache.map(Path::to_owned), snapshot: OnceLock::new() }
    }

    /// Its file: the one that was found, or the one that a bundled plugin was written to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it says of itself.
    pub fn declaration(&self) -> &Declaration {
        match &self.code {
            Code::Library(table) => table.declaration(),
            Code::Program(declaration) => declaration,
        }
    }

    /// Whether it is a program, which runs as a worker, and not a library.
    pub fn is_program(&self) -> bool {
        matches!(self.code, Code::Program(_))
    }

    /// The hash of the file that was loaded.
    pub fn digest(&self) -> Digest {
        Digest::of_bytes(&self.bytes)
    }

    /// Whether it answers a request.
    pub fn answers(&self, request: RequestKind) -> bool {
        self.declaration().requests.contains(&request)
    }

    /// The command that starts a worker of this very build.
    pub(crate) fn worker(&self, workers: &Workers, device: DeviceChoice) -> Opened<Command> {
        if !self.is_program() {
            return Ok(workers.command(self.snapshot()?, device));
        }
        // A program may look for its other files beside itself, so the copy is the last resort.
        let is_same = fs::read(&self.path).is_ok_and(|now| now == *self.bytes);
        Ok(program::command(if is_same { &self.path } else { self.snapshot()? }, &self.bytes))
    }

    fn snapshot(&self) -> Opened<&Path> {
        let copy = || load::Copy::new(&self.path, &self.bytes, self.cache.as_deref());
        self.snapshot.get_or_init(copy).as_ref().map(load::Copy::path).map_err(String::clone)
    }
}
