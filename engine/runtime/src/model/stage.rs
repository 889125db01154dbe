//! Training works in a stage beside the model's folder: `tales.unfinished` for `tales`.
//!
//! A process may die between any two steps, so the files of a stage say what is to become of it:
//!
//! | `run.toml` | `model/model.toml` | `model/` holds |
//! |---|---|---|
//! | Yes | No | What a run has saved; it is under way, or was killed |
//! | Yes | Of an unfinished model | What a stopped run saved; it stays beside the earlier model |
//! | Yes | Of a finished model | A model on its way to `tales` |
//! | No | Yes | The same |
//! | No | No | Nothing of value |

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::{
    FORMAT, Manifest, Run,
    files::{self, shown},
    swap,
};
use crate::{Error, Observer, Result, curve};

/// Marks a folder as a stage, and is locked while a run uses it.
pub(super) const LOCK: &str = "storyloom.lock";
/// A manifest with no files, which says whose run this is.
pub(super) const RECORD: &str = "run.toml";
/// The plugin's folder.
pub(super) const WORK: &str = "model";
/// The earlier model, in mid-swap.
const OLD: &str = "old";

/// One run's hold on a model's folder and its stage. Dropping it removes a stage with no work in it.
pub(crate) struct Stage {
    pub(super) folder: PathBuf,
    /// The model's folder, with links followed so that the stage is on its file system.
    pub(super) out: PathBuf,
    /// Whether even unfinished work takes the place of the model in `out`.
    pub(super) supersedes: bool,
    _lock: Handle,
}

/// How a run ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Finished,
    /// By the user or a limit.
    Stopped,
    Failed,
}

impl Stage {
    /// Keeps other runs away from `out`, and completes a swap that a crash cut short. Refuses an
    /// `out` that a model could not take the place of.
    pub fn claim(out: &Path, observer: &dyn Observer) -> Result<Self> {
        let out = files::resolve(out).map_err(Error::file(out))?;
        swap::earlier_model(&out)?;
        let here = std::env::current_dir().and_then(|here| here.canonicalize());
        if here.is_ok_and(|here| here.starts_with(&out)) {
            return Err(Error::input(format!(
                "{} holds the working directory, so a model cannot take its place; name a folder \
                 inside it",
                out.display()
            )));
        }
        let folder = beside(&out);
        let stage = Self { _lock: lock(&folder, &out)?, folder, out, supersedes: false };
        stage.settle(observer)?;
        Ok(stage)
    }

    /// Whether a run that is not under way has left something in `out`, or beside it, to resume.
    pub fn can_resume(out: &Path) -> bool {
        let Ok(out) = files::resolve(out) else { return false };
        let records = [beside(&out).join(RECORD), out.join(Manifest::FILE)];
        let latest = records.iter().find_map(|record| Manifest::read(record).ok()?);
        latest.and_then(|manifest| manifest.unfinished).is_some_and(|run| run.resumable)
    }

    /// Where the loss is recorded while the run lasts.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The plugin's folder.
    pub fn work(&self) -> PathBuf {
        self.folder.join(WORK)
    }

    /// Makes a model of what the plugin wrote, if anything, and returns where that model is.
    pub fn keep(
        self,
        plugin: &str,
        run: Run,
        ending: Ending,
        observer: &dyn Observer,
    ) -> Result<Option<PathBuf>> {
        let work = self.work();
        if files::list(&work)?.is_empty() {
            // So `--resume` works however early the run was stopped.
            if ending != Ending::Stopped || !run.resumable {
                files::remove(&self.folder.join(RECORD))?;
            }
            return Ok(None);
        }
        self.seal(plugin, Some(run).filter(|_| ending != Ending::Finished), observer)?;
        let vacant = files::is_vacant(&self.out);
        if ending != Ending::Finished && !self.supersedes && !vacant {
            observer.log(&format!("the earlier model in {} is as it was", shown(&self.out)));
            return Ok(Some(self.folder.clone()));
        }
        files::remove(&self.folder.join(RECORD))?;
        self.settle(observer)?;
        Ok(Some(self.out.clone()))
    }

    /// Adds the engine's files to the plugin's, the manifest last.
    fn seal(&self, plugin: &str, unfinished: Option<Run>, observer: &dyn Observer) -> Result<()> {
        let work = self.work();
        for name in curve::FILES.into_iter().filter(|name| self.folder.join(name).is_file()) {
            if let Err(cause) = fs::copy(self.folder.join(name), work.join(name)) {
                observer.log(&format!("the model has no {name}: {cause}"));
            }
        }
        // The earlier model may be deleted next, so this one must survive a loss of power by then.
        let files = files::list(&work)?;
        files.iter().for_each(|file| files::sync(&work.join(file)));
        let (plugin, files) =
            (plugin.to_owned(), files.iter().map(|it| files::portable(it)).collect());
        Manifest { format: FORMAT, plugin, files, unfinished }.write(&work.join(Manifest::FILE))?;
        files::sync(&work);
        Ok(())
    }

    /// Takes the engine's files out of the plugin's folder again, the manifest first.
    pub(super) fn unseal(&self) -> Result<()> {
        let manifest = self.work().join(Manifest::FILE);
        files::remove(&manifest)?;
        files::remove(&files::draft(&manifest))?;
        curve::FILES.iter().try_for_each(|name| files::remove(&self.work().join(name)))
    }

    /// Throws away whatever run the stage holds.
    pub(super) fn clear(&self) -> Result<()> {
        self.unseal()?;
        for name in [RECORD, WORK].into_iter().chain(curve::FILES) {
            let path = self.folder.join(name);
            files::remove(&path)?;
            files::remove(&files::draft(&path))?;
        }
        Ok(())
    }

    /// Takes a model that is on its way to `out` the rest of the way.
    fn settle(&self, observer: &dyn Observer) -> Result<()> {
        let (work, record, old) = (self.work(), self.folder.join(RECORD), self.folder.join(OLD));
        if Manifest::of(&work)?.is_some_and(|new| new.unfinished.is_none() || !record.exists()) {
            files::remove(&record)?;
            let stranded =
                |_: &Error| observer.log(&format!("the new model is in {}", shown(&work)));
            swap::place(&work, &self.out, &old).inspect_err(stranded)?;
        }
        if old.exists() { swap::clear_out(&old, &self.out, observer) } else { Ok(()) }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        let of_value = [RECORD.into(), OLD.into(), Path::new(WORK).join(Manifest::FILE)];
        // What cannot be removed now is the next run's to remove.
        if !of_value.iter().any(|file| self.folder.join(file).exists()) && self.clear().is_ok() {
            let _ = fs::remove_file(self.folder.join(LOCK));
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

/// The stage of a model's folder.
pub(super) fn beside(out: &Path) -> PathBuf {
    files::with_suffix(out, ".unfinished")
}

/// The system lets go of the lock when the process ends, however it ends.
fn lock(folder: &Path, out: &Path) -> Result<Handle> {
    let path = folder.join(LOCK);
    if !path.is_file() && !files::is_vacant(folder) {
        return Err(Error::input(format!(
            "training needs the name {}, and something else has it; move that, or name another \
             `--out`",
            shown(folder)
        )));
    }
    fs::create_dir_all(folder).map_err(Error::file(folder))?;
    let file = File::options().append(true).create(true).read(true).open(&path);
    let file = file.map_err(Error::file(&path))?;
    // Some network file systems have no locks, and that alone is no reason to stop.
    let taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    let held = Handle::from_file(file).map_err(Error::file(&path))?;
    // A run that was just ending may have removed the file, and a lock on that keeps nobody out.
    if taken || !Handle::from_path(&path).is_ok_and(|named| named == held) {
        return Err(Error::input(format!(
            "another run is training {}; wait for it, or name another `--out`",
            shown(out)
        )));
    }
    Ok(held)
}
