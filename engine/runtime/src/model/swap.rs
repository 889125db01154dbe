//! Puts a new model in the place of an earlier one. Each half can be run again after a crash.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    Manifest,
    files::{self, shown},
};
use crate::{Error, Observer, Result};

/// The model at `out`. Anything else there but an empty folder is an error.
pub fn earlier_model(out: &Path) -> Result<Option<Manifest>> {
    let manifest = Manifest::of(out)?;
    if manifest.is_none() && !files::is_vacant(out) {
        return Err(Error::input(format!(
            "{} exists and is not a model, so it is not replaced; name a new or empty folder",
            shown(out)
        )));
    }
    Ok(manifest)
}

/// Moves any earlier model to `old`, and `new` to `out`. In between, the name `out` opens `new`.
pub fn place(new: &Path, out: &Path, old: &Path) -> Result<()> {
    if earlier_model(out)?.is_some() {
        fs::rename(out, old).map_err(Error::file(out))?;
    } else {
        // Not every system renames over an empty folder.
        let _ = fs::remove_dir(out);
    }
    if let Err(cause) = fs::rename(new, out) {
        if old.exists() {
            fs::rename(old, out).map_err(Error::file(old))?;
        }
        return Err(Error::file(out)(cause));
    }
    out.parent().into_iter().for_each(files::sync);
    Ok(())
}

/// Deletes the earlier model's own files, and moves the user's to the new model.
pub fn clear_out(old: &Path, out: &Path, observer: &dyn Observer) -> Result<()> {
    if let Some(earlier) = Manifest::of(old)? {
        // The manifest goes last, since it says which files are not the user's.
        let own = |file: &&PathBuf| earlier.files.contains(*file) && *file != Manifest::FILE;
        for file in files::list(old)?.iter().filter(own) {
            fs::remove_file(old.join(file)).map_err(Error::file(old.join(file)))?;
        }
        for entry in WalkDir::new(old).contents_first(true).into_iter().flatten() {
            // This fails on all but empty folders.
            let _ = fs::remove_dir(entry.path());
        }
        files::remove(&old.join(Manifest::FILE))?;
    }
    merge(old, out, observer).map_err(Error::file(old))
}

/// Moves all that is in one folder into another, overwriting nothing.
fn merge(from: &Path, into: &Path, observer: &dyn Observer) -> io::Result<()> {
    fs::create_dir_all(into)?;
    for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
        let place = into.join(entry.file_name());
        if entry.file_type()?.is_dir() && place.is_dir() {
            merge(&entry.path(), &place, observer)?;
            continue;
        }
        let mut free = place.clone();
        while files::exists(&free) {
            free = files::with_suffix(&free, ".old");
        }
        fs::rename(entry.path(), &free)?;
        if free != place {
            let (place, free) = (shown(&place), shown(&free));
            observer
                .log(&format!("the new model has a {place} of its own, so yours is now {free}"));
        }
    }
    fs::remove_dir(from)
}
