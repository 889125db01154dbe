//! Finds plugins by their files' names. Nothing is loaded or started.

use std::{
    collections::{BTreeMap, BTreeSet},
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs, io,
    path::{self, Path, PathBuf},
};

use super::program;
use crate::{BundledPlugin, Error, Observer, Result};

/// The first place for each name, in lower case.
pub type Found = BTreeMap<String, Place>;

pub enum Place {
    File(PathBuf),
    Bundled(usize),
}

impl Place {
    /// To list the plugins must not run a `deploy.sh` that lies among them.
    pub fn may_start_unasked(&self, observer: &dyn Observer) -> bool {
        match self {
            Self::File(path) if !is_library(path) && !program::looks_like_a_worker(path) => {
                observer.log(&format!(
                    "{} is not started, since it does not look like a worker; if it is one, put \
                     `storyloom-` before its name",
                    path.display()
                ));
                false
            }
            _ => true,
        }
    }
}

/// The working directory is never searched: a world that was downloaded into it must not be able
/// to run native code. The files `in_use` are found even if a build has removed them for now.
pub fn all(
    folders: &[PathBuf],
    in_use: &[&Path],
    bundled: &[BundledPlugin],
    observer: &dyn Observer,
) -> Result<Found> {
    let beside = std::env::current_exe().map(|exe| exe.with_file_name("plugins"));
    let beside = beside.ok().filter(|folder| folder.is_dir());
    let mut found = Found::new();
    for folder in folders.iter().chain(&beside) {
        for path in files(folder, in_use)? {
            let passed_over = |why: &str| format!("{} is not used: {why}", path.display());
            let Some(name) = name_of(&path) else {
                let pattern = file_name("NAME");
                observer.log(&passed_over(&format!("a plugin's file is called {pattern}")));
                continue;
            };
            match found.entry(name.clone()).or_insert_with(|| Place::File(path.clone())) {
                Place::File(first) if *first != path => {
                    let first = first.display();
                    observer.log(&passed_over(&format!("{first} comes first as `{name}`")));
                }
                _ => {}
            }
        }
    }
    for (index, plugin) in bundled.iter().enumerate() {
        found.entry(plugin.name.to_owned()).or_insert(Place::Bundled(index));
    }
    Ok(found)
}

/// The names of the plugins in one folder or file.
pub fn names_in(path: &Path, observer: &dyn Observer) -> Result<Vec<String>> {
    let is_named = path.is_file();
    let is_wanted =
        |file: &PathBuf| is_named || Place::File(file.clone()).may_start_unasked(observer);
    let files = files(path, &[])?.into_iter().filter(is_wanted);
    let names = BTreeSet::from_iter(files.filter_map(|file| name_of(&file)));
    if is_named && names.is_empty() {
        let (path, pattern) = (path.display(), file_name("NAME"));
        return Err(Error::input(format!("{path}: a plugin's library is called {pattern}")));
    }
    Ok(names.into_iter().collect())
}

/// The libraries and then the programs in a folder. One plugin's file may stand for a folder.
fn files(folder: &Path, in_use: &[&Path]) -> Result<Vec<PathBuf>> {
    let list = || -> io::Result<BTreeSet<_>> {
        let folder = path::absolute(folder)?;
        let kept = in_use.iter().filter(|it| **it == folder || it.parent() == Some(&folder));
        let mut paths = BTreeSet::from_iter(kept.map(PathBuf::from));
        if folder.is_file() {
            if !is_candidate(&folder) {
                return Err(io::Error::other("it is neither a folder, a library nor a program"));
            }
            paths.insert(folder);
        } else if folder.exists() || paths.is_empty() {
            for entry in fs::read_dir(&folder)? {
                paths.extend(Some(entry?.path()).filter(|path| is_candidate(path)));
            }
        }
        Ok(paths)
    };
    let mut paths = Vec::from_iter(list().map_err(|cause| {
        Error::input(format!("the plugin folder {} cannot be read: {cause}", folder.display()))
    })?);
    paths.sort_by_key(|path| !is_library(path));
    Ok(paths)
}

fn is_candidate(path: &Path) -> bool {
    is_library(path) || program::is_program(path)
}

pub fn is_library(path: &Path) -> bool {
    path.to_string_lossy().ends_with(DLL_SUFFIX)
}

/// The name of a plugin's library.
pub fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}storyloom_{name}{DLL_SUFFIX}")
}

/// The name that a plugin in this file has, in lower case.
fn name_of(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let name = if is_library(path) {
        stem.strip_prefix(DLL_PREFIX)?.strip_prefix("storyloom_")?
    } else {
        program::unprefixed(stem).unwrap_or(stem)
    };
    Some(name.to_lowercase())
}
