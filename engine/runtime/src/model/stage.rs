//! Training writes beside the model's folder, and its work is then swapped in.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::{FORMAT, Manifest};
use crate::{Error, Observer, Result};

/// An empty folder for a plugin to train into. It is removed unless it is kept.
pub(crate) struct Stage {
    folder: TempDir,
    /// The model's folder, with links followed so that the stage is on its file system.
    out: PathBuf,
}

impl Stage {
    /// Refuses an `out` that a model could not take the place of.
    pub fn new(out: &Path) -> Result<Self> {
        let real = out.canonicalize().or_else(|_| std::path::absolute(out));
        let real = real.map_err(Error::file(out))?;
        earlier_model(out)?;
        let here = std::env::current_dir().and_then(|here| here.canonicalize());
        if here.is_ok_and(|here| here.starts_with(&real)) {
            return Err(Error::input(format!(
                "{} holds the working directory, so a model cannot take its place; name a folder \
                 inside it",
                out.display()
            )));
        }
        Ok(Self { folder: sibling(&real, "new").map_err(Error::file(out))?, out: real })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Makes a model of what the plugin wrote, if anything, and returns where that model is. It
    /// stays beside an earlier model unless `replace` is set.
    pub fn keep(
        self,
        plugin: &str,
        replace: bool,
        observer: &dyn Observer,
    ) -> Result<Option<PathBuf>> {
        let files = files(self.path()).map_err(Error::file(self.path()))?;
        if files.is_empty() {
            return Ok(None);
        }
        let (new, out) = (self.folder.keep(), self.out);
        let files = files.into_iter().collect();
        Manifest { format: FORMAT, plugin: plugin.to_owned(), files }.write(&new)?;
        let placed = earlier_model(&out).and_then(|earlier| match earlier {
            Some(_) if !replace => {
                observer.log(&format!("the earlier model in {} is as it was", out.display()));
                Ok(new.clone())
            }
            Some(earlier) => swap(&new, &out, &earlier, observer).map(|()| out),
            None => {
                // Not every system renames over an empty folder.
                let _ = fs::remove_dir(&out);
                fs::rename(&new, &out).map_err(Error::file(&out)).map(|()| out)
            }
        });
        let stranded = |_: &Error| observer.log(&format!("the new model is in {}", new.display()));
        placed.inspect_err(stranded).map(Some)
    }
}

/// The model at `out`. Anything else there but an empty folder is an error.
fn earlier_model(out: &Path) -> Result<Option<Manifest>> {
    let manifest = Manifest::read(out)?;
    let is_empty = || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    if manifest.is_none() && out.symlink_metadata().is_ok() && !is_empty() {
        return Err(Error::input(format!(
            "{} exists and is not a model, so it is not replaced; name a new or empty folder",
            out.display()
        )));
    }
    Ok(manifest)
}

fn swap(new: &Path, out: &Path, earlier: &Manifest, observer: &dyn Observer) -> Result<()> {
    // The earlier model is deleted below, so the new one must survive a loss of power by then.
    for file in files(new).map_err(Error::file(new))? {
        // Some file systems cannot be asked to, and the model is no worse for that.
        let _ = fs::File::open(new.join(file)).and_then(|file| file.sync_all());
    }
    let old = sibling(out, "old").map_err(Error::file(out))?.path().to_owned();
    fs::rename(out, &old).map_err(Error::file(out))?;
    if let Err(cause) = fs::rename(new, out) {
        fs::rename(&old, out).map_err(Error::file(&old))?;
        return Err(Error::file(out)(cause));
    }
    if clear_out(&old, out, earlier).is_err() {
        observer.log(&format!("files that were not the model's are now in {}", old.display()));
    }
    Ok(())
}

/// Deletes the earlier model's own files and moves the user's to the new model. It fails, and
/// leaves the folder, if one of those would overwrite a file there.
fn clear_out(old: &Path, out: &Path, earlier: &Manifest) -> io::Result<()> {
    for file in files(old)? {
        let (from, to) = (old.join(&file), out.join(&file));
        if earlier.owns(&file) {
            fs::remove_file(from)?;
        } else if to.symlink_metadata().is_err() {
            fs::create_dir_all(to.parent().unwrap_or(out))?;
            fs::rename(from, to)?;
        }
    }
    WalkDir::new(old).contents_first(true).into_iter().try_for_each(|f| fs::remove_dir(f?.path()))
}

/// A new folder beside `out`, such as `tales.new-x7Qp2a`.
fn sibling(out: &Path, label: &str) -> io::Result<TempDir> {
    let (parent, name) = out.parent().zip(out.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(parent)?;
    let prefix = format!("{}.{label}-", name.to_string_lossy());
    tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)
}

/// The files and links under a folder, relative to it. Links are not followed.
fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}
