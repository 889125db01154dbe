//! The file operations that models are made with.

use std::{
    env,
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{Error, Result};

/// Whether there is anything at all of this name, even a link to nothing.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether there is nothing of this name, or only an empty folder.
pub fn is_vacant(path: &Path) -> bool {
    !path.exists() || fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

/// The absolute path with links followed, also to where nothing is yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    // A link cannot be read through a name that ends in a slash.
    let path: PathBuf = std::path::absolute(path)?.components().collect();
    match (path.canonicalize(), fs::read_link(&path)) {
        (Err(cause), Ok(target)) if cause.kind() == io::ErrorKind::NotFound => {
            resolve(&path.with_file_name(target))
        }
        (Err(cause), _) if cause.kind() == io::ErrorKind::NotFound => Ok(path),
        (real, _) => real,
    }
}

/// A path as the user would type it in the working directory.
pub fn shown(path: &Path) -> String {
    // On Windows a resolved path has a prefix that the working directory has only once resolved.
    let here = [env::current_dir(), fs::canonicalize(".")];
    let near = here.into_iter().find_map(|here| path.strip_prefix(here.ok()?).ok());
    near.filter(|near| near.file_name().is_some()).unwrap_or(path).display().to_string()
}

/// `tales` and `.unfinished` make `tales.unfinished`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// All but the folders under a folder, relative to it. Links are not followed.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry.map_err(|cause| Error::file(folder)(cause.into()))?;
        if !entry.file_type().is_dir() {
            files.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}

/// A relative path with `/` between its parts, which every system reads.
pub fn portable(path: &Path) -> PathBuf {
    Vec::from_iter(path).join(OsStr::new("/")).into()
}

/// Writes a file so that a reader, or a crash, finds either its old or its new content.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let draft = draft(path);
    fs::write(&draft, text)?;
    fs::rename(draft, path)
}

/// What [`write_whole`] may leave in a crash.
pub fn draft(path: &Path) -> PathBuf {
    with_suffix(path, ".draft")
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::file(path)(cause)),
        _ => Ok(()),
    }
}

/// Has a file, or a folder's list of names, survive a loss of power.
pub fn sync(path: &Path) {
    if path.is_file() || path.is_dir() {
        // Some file systems cannot be asked to, and the model is no worse for that.
        // Windows flushes only a file that is open for writing.
        let file = fs::File::options().read(true).write(cfg!(windows)).open(path);
        let _ = file.and_then(|file| file.sync_all());
    }
}
