//! A run's folder: a store of models and outputs, and the results that were last made from it.
//!
//! The store only grows, and shards share it. Results are written into `unfinished/`, and only a
//! run that succeeds replaces those before it.

use std::{
    cell::Cell,
    env,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use storyloom_runtime::{Digest, Error, Observer, Result};
use tempfile::TempDir;

const FORMAT: u32 = 1;

/// Marks a folder as a run's.
const MARKER: &str = "run.json";
/// Is locked while a run is under way. It is not the marker, since on Windows a lock bars reading.
const LOCK: &str = "run.lock";
const UNFINISHED: &str = "unfinished";

pub const MODELS: &str = "models";
pub const OUTPUTS: &str = "outputs";

pub const RECORD: &str = "record.json";
pub const HTML: &str = "report.html";
pub const TABLES: &str = "tables";
pub const TABLES_JSON: &str = "tables.jsonl";
pub const TABLES_TEXT: &str = "tables.txt";
pub const TABLES_MARKDOWN: &str = "tables.md";
pub const TABLES_LATEX: &str = "tables.tex";
pub const EXPERIMENTS: &str = "experiments";
pub const STORIES: &str = "stories";
const RESULTS: &[&str] = &[
    RECORD,
    HTML,
    TABLES,
    TABLES_JSON,
    TABLES_TEXT,
    TABLES_MARKDOWN,
    TABLES_LATEX,
    EXPERIMENTS,
    STORIES,
];

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u32,
}

pub struct Folder {
    root: PathBuf,
    /// Takes the results of a run that keeps none.
    discard: Option<TempDir>,
    /// Whether this run has written a result. Until then `unfinished/` is the last run's.
    begun: Cell<bool>,
    _lock: File,
}

impl Folder {
    /// A run that `keeps` results has the folder to itself. `named` is what the user gave it to read.
    pub fn open(
        root: &Path,
        keeps: bool,
        named: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Self> {
        let _lock = claim(root, keeps)?;
        let discard = (!keeps).then(temporary).transpose()?;
        // These would be gone before the protocol came to ask for them.
        let mut named = named.into_iter().filter(|_| keeps);
        named.try_for_each(|input| keep_apart(&input, root, &[UNFINISHED]))?;
        Ok(Self { root: root.to_owned(), discard, begun: Cell::new(false), _lock })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether its results outlast the run.
    pub fn is_kept(&self) -> bool {
        self.discard.is_none()
    }

    /// The place in a part of the store for what a plugin made of the inputs that have this hash.
    pub fn stored(&self, part: &str, plugin: &str, inputs: Digest) -> Result<PathBuf> {
        let part = self.root.join(part);
        fs::create_dir_all(&part).map_err(Error::file(&part))?;
        Ok(part.join(format!("{}-{inputs:.16}", plugin.replace('.', "_"))))
    }

    /// The path for one of this run's results, in a folder that exists.
    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let results = self.discard.as_ref().map_or(&*self.root, TempDir::path).join(UNFINISHED);
        if !self.begun.get() {
            remove(&results)?;
            self.begun.set(true);
        }
        let path = results.join(name);
        let parent = path.parent().unwrap_or(&path);
        fs::create_dir_all(parent).map_err(Error::file(parent))?;
        Ok(path)
    }

    /// Adds to one of this run's results, if those are kept.
    pub fn write(&self, name: impl AsRef<Path>, text: &str) -> Result<()> {
        if self.is_kept() {
            let path = self.path(name)?;
            let file = OpenOptions::new().create(true).append(true).open(&path);
            file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::file(path))?;
        }
        Ok(())
    }

    /// Fails if finishing this run would delete something that it reads.
    pub fn spare(&self, input: &Path) -> Result<()> {
        if self.is_kept() { keep_apart(input, &self.root, RESULTS) } else { Ok(()) }
    }

    /// Puts this run's results in the place of the last.
    pub fn finish(&self) -> Result<()> {
        for name in RESULTS {
            let (new, place) = (self.path(name)?, self.root.join(name));
            remove(&place)?;
            if new.exists() {
                fs::rename(new, &place).map_err(Error::file(place))?;
            }
        }
        remove(&self.root.join(UNFINISHED))
    }
}

pub fn temporary() -> Result<TempDir> {
    TempDir::with_prefix("storyloom-").map_err(Error::file(env::temp_dir()))
}

/// Waits until no other process is making this part of the store. The turn lasts as long as the file.
pub fn wait_for_turn(place: &Path, observer: &dyn Observer) -> Result<File> {
    let path = place.with_extension("turn");
    let file = File::create(&path).map_err(Error::file(&path))?;
    let mut has_said = false;
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if observer.cancelled() {
            return Err(Error::Interrupted);
        } else if !std::mem::replace(&mut has_said, true) {
            observer.log(&format!("waiting for another shard to make {}", place.display()));
        }
        thread::sleep(Duration::from_millis(100));
    }
    Ok(file)
}

/// What one of the folder's own files holds, unless it is missing or damaged.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    // A pipe would be waited for.
    let text = path.is_file().then(|| storyloom_text::read_text(path, Default::default()))?;
    serde_json::from_str(&text.ok()?).ok()
}

/// Fails unless this is a run's folder, of a format that this version knows.
pub fn check_is_run(root: &Path) -> Result<()> {
    let why = match read_json(&root.join(MARKER)) {
        Some(Marker { format: FORMAT }) => return Ok(()),
        Some(Marker { format }) => {
            format!("it has format {format}, and this version knows {FORMAT}")
        }
        None if root.is_dir() => "it holds other files, or none".to_owned(),
        None if root.exists() => "it is a file".to_owned(),
        None => "there is no such folder".to_owned(),
    };
    Err(Error::input(format!("{} cannot be used as a run's folder: {why}", root.display())))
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

/// Takes a folder that is new, empty or an earlier run's.
fn claim(root: &Path, alone: bool) -> Result<File> {
    let path = root.join(MARKER);
    let open =
        |path| OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
    let mark = || {
        fs::create_dir_all(root)?;
        // Shards start together. One may find another's marker still empty, and writes the same.
        if fs::read_dir(root)?.next().is_none() || path.metadata().is_ok_and(|it| it.len() == 0) {
            open(path.clone())?.write_all(&serde_json::to_vec(&Marker { format: FORMAT })?)?;
        }
        io::Result::Ok(())
    };
    if !root.is_file() {
        mark().map_err(Error::file(root))?;
    }
    check_is_run(root)?;
    let file = open(root.join(LOCK)).map_err(Error::file(root.join(LOCK)))?;
    // Some network file systems have no locks, and that alone is no reason to stop.
    if let Err(TryLockError::WouldBlock) =
        if alone { file.try_lock() } else { file.try_lock_shared() }
    {
        return Err(Error::input(format!("another run is using {}", root.display())));
    }
    Ok(file)
}

fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::file(path)(cause)),
        _ => Ok(()),
    }
}
