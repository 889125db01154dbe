//! Where a run keeps its tables, stories and models.
//!
//! A run writes into `unfinished/`, and only one that succeeds replaces the results before it.

use std::{
    cell::Cell,
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Error, Result};
use tempfile::TempDir;

const FORMAT: u32 = 1;

/// Marks a folder as a run's, and is locked while one is under way.
const MARKER: &str = "run.json";
const UNFINISHED: &str = "unfinished";

pub const SETTINGS: &str = "settings.json";
pub const TABLES_JSON: &str = "tables.jsonl";
pub const TABLES_TEXT: &str = "tables.txt";
pub const STORIES: &str = "stories";
pub const MODELS: &str = "models";
pub const TRAINING_LOG: &str = "training.log";
const RESULTS: [&str; 6] = [SETTINGS, TABLES_JSON, TABLES_TEXT, STORIES, MODELS, TRAINING_LOG];

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

pub enum Folder {
    /// Holds the models until the run ends.
    Temporary(TempDir),
    Kept {
        out: PathBuf,
        /// Whether this run has written anything. Until then `unfinished/` is the last run's.
        begun: Cell<bool>,
        _lock: File,
    },
}

impl Folder {
    /// `named` is what the user gave the protocol to read.
    pub fn open(out: Option<&Path>, named: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let Some(out) = out else {
            let folder = TempDir::with_prefix("storyloom-");
            return Ok(Self::Temporary(folder.map_err(Error::file(std::env::temp_dir()))?));
        };
        let lock = claim(out)?;
        // These would be gone before the protocol came to ask for them.
        named.into_iter().try_for_each(|input| keep_apart(&input, out, &[UNFINISHED]))?;
        Ok(Self::Kept { out: out.to_owned(), begun: Cell::new(false), _lock: lock })
    }

    /// The path for one of this run's files, in a folder that exists.
    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = match self {
            Self::Temporary(folder) => folder.path().join(name),
            Self::Kept { out, begun, .. } => {
                if !begun.get() {
                    remove(&out.join(UNFINISHED))?;
                    begun.set(true);
                }
                out.join(UNFINISHED).join(name)
            }
        };
        let parent = path.parent().unwrap_or(&path);
        fs::create_dir_all(parent).map_err(Error::file(parent))?;
        Ok(path)
    }

    /// Adds lines to one of this run's files, if the run is kept.
    pub fn append(
        &self,
        name: impl AsRef<Path>,
        lines: impl Iterator<Item = String>,
    ) -> Result<()> {
        if let Self::Kept { .. } = self {
            let path = self.path(name)?;
            let text: String = lines.map(|line| line + "\n").collect();
            let file = OpenOptions::new().create(true).append(true).open(&path);
            file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::file(path))?;
        }
        Ok(())
    }

    /// Fails if finishing this run would delete something that it reads.
    pub fn spare(&self, input: &Path) -> Result<()> {
        let Self::Kept { out, .. } = self else { return Ok(()) };
        keep_apart(input, out, &RESULTS)
    }

    /// Where a run that did not finish has left something.
    pub fn leftovers(&self) -> Option<PathBuf> {
        let Self::Kept { out, begun, .. } = self else { return None };
        begun.get().then(|| out.join(UNFINISHED))
    }

    /// Puts this run's results in the place of the last.
    pub fn finish(&self) -> Result<()> {
        let Self::Kept { out, .. } = self else { return Ok(()) };
        for name in RESULTS {
            let (new, place) = (self.path(name)?, out.join(name));
            remove(&place)?;
            if new.exists() {
                fs::rename(new, &place).map_err(Error::file(place))?;
            }
        }
        remove(&out.join(UNFINISHED))
    }
}

/// Fails if `input` lies in one of these parts of `out`.
fn keep_apart(input: &Path, out: &Path, parts: &[&str]) -> Result<()> {
    if let (Ok(real), Ok(out)) = (input.canonicalize(), out.canonicalize())
        && parts.iter().any(|part| real.starts_with(out.join(part)))
    {
        return Err(Error::input(format!(
            "this run reads {} and would then replace it; choose another `--out`",
            input.display()
        )));
    }
    Ok(())
}

/// Takes a folder that is new, empty or an earlier run's, and keeps other runs out of it.
fn claim(out: &Path) -> Result<File> {
    let refuse =
        |why: &str| Error::input(format!("cannot keep the run in {}: {why}", out.display()));
    let marker = out.join(MARKER);
    fs::create_dir_all(out).map_err(|cause| refuse(&cause.to_string()))?;
    if fs::read_dir(out).map_err(Error::file(out))?.next().is_none() {
        let write = || fs::write(&marker, serde_json::to_vec(&Marker { format: FORMAT })?);
        write().map_err(Error::file(&marker))?;
    }
    let foreign = || refuse("it holds other files; name a new or empty folder");
    let file = OpenOptions::new().read(true).write(true).open(&marker).map_err(|cause| {
        if cause.kind() == io::ErrorKind::NotFound {
            foreign()
        } else {
            Error::file(&marker)(cause)
        }
    })?;
    match serde_json::from_reader(&file).map_err(|_| foreign())? {
        Marker { format: FORMAT } => {}
        Marker { format } => {
            return Err(refuse(&format!(
                "it has format {format}, and this version knows {FORMAT}"
            )));
        }
    }
    // Some network file systems have no locks, and that alone is no reason to stop.
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Err(refuse("another run is using it"));
    }
    Ok(file)
}

fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::file(path)(cause)),
        _ => Ok(()),
    }
}
