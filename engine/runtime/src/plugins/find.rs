//! Finds plugins by their files' names. Nothing is read, loaded or started.

use std::{
    collections::{BTreeMap, BTreeSet},
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs, io,
    path::{self, Path, PathBuf},
};

use super::program;
use crate::{BundledPlugin, Error, Observer, Result, Settings};

/// What a search came upon.
#[derive(Default)]
pub struct Found {
    /// The first place for each name, in lower case.
    pub places: BTreeMap<String, Place>,
    /// Libraries and programs that are not named as plugins are.
    misnamed: Vec<PathBuf>,
}

pub enum Place {
    File(PathBuf),
    Bundled(usize),
}

impl Found {
    /// The working directory is never searched: a world that was downloaded into it must not be
    /// able to run native code. The files `in_use` are found even if a build has removed them for now.
    pub fn everywhere(
        settings: &Settings,
        in_use: &[&Path],
        bundled: &[BundledPlugin],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let beside = std::env::current_exe().map(|exe| exe.with_file_name("plugins"));
        let beside = beside.ok().filter(|folder| folder.is_dir());
        let folders = settings.plugin_dirs.iter().chain(&settings.standing_dirs).chain(&beside);
        let mut found = Self::within(folders, in_use, observer)?;
        for (index, plugin) in bundled.iter().enumerate() {
            found.places.entry(plugin.name.to_owned()).or_insert(Place::Bundled(index));
        }
        Ok(found)
    }

    /// Searches folders, or single files. The observer hears of each file that is passed over.
    pub fn within(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
        in_use: &[&Path],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut found = Self::default();
        for folder in folders {
            let folder = folder.as_ref();
            let unreadable = |cause| {
                let folder = folder.display();
                Error::input(format!("the plugin folder {folder} cannot be read: {cause}"))
            };
            let root = path::absolute(folder).map_err(unreadable)?;
            let mut misnamed = Vec::new();
            for path in files(&root, in_use).map_err(unreadable)? {
                match name_of(&path, path == root) {
                    Some(name) => found.add(name, path, observer),
                    None => misnamed.push(path),
                }
            }
            if !misnamed.is_empty() {
                observer.log(&passed_over(&misnamed));
            }
            found.misnamed.extend(misnamed);
        }
        Ok(found)
    }

    fn add(&mut self, name: String, path: PathBuf, observer: &dyn Observer) {
        match self.places.get(&name) {
            Some(Place::File(first)) if *first != path => {
                let (path, first) = (path.display(), first.display());
                observer.log(&format!("{path} is not used: {first} comes first as `{name}`"));
            }
            Some(_) => {}
            None => drop(self.places.insert(name, Place::File(path))),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.places.keys().map(String::as_str).collect()
    }

    /// Why there is no plugin of this name, if a file seems meant to be it.
    pub fn near_miss(&self, name: &str) -> Option<String> {
        let is_meant = |path: &&PathBuf| {
            let stem = path.file_stem().unwrap_or_default();
            [name, &format!("{DLL_PREFIX}{name}")].iter().any(|it| stem.eq_ignore_ascii_case(it))
        };
        self.misnamed.iter().find(is_meant).map(|path| passed_over(std::slice::from_ref(path)))
    }
}

/// One line for files of one folder, which may hold a whole project's scripts.
fn passed_over(files: &[PathBuf]) -> String {
    let others = match files.len() - 1 {
        0 => " is".to_owned(),
        1 => format!(" and {} are", files[1].file_name().unwrap_or_default().display()),
        more => format!(" and {more} more files there are"),
    };
    format!(
        "{}{others} passed over: a plugin's library is called {}, and its program {}NAME with any \
         extension",
        files[0].display(),
        file_name("NAME"),
        program::PREFIX
    )
}

/// The libraries and then the programs in a folder. One plugin's file may stand for a folder.
fn files(folder: &Path, in_use: &[&Path]) -> io::Result<Vec<PathBuf>> {
    let is_candidate = |path: &Path| is_library(path) || program::is_program(path);
    let kept = in_use.iter().filter(|it| **it == folder || it.parent() == Some(folder));
    let mut paths = BTreeSet::from_iter(kept.map(PathBuf::from));
    if folder.is_file() {
        if !is_candidate(folder) {
            return Err(io::Error::other("it is neither a folder, a library nor a program"));
        }
        paths.insert(folder.to_owned());
    } else if folder.exists() || paths.is_empty() {
        for entry in fs::read_dir(folder)? {
            paths.extend(Some(entry?.path()).filter(|path| is_candidate(path)));
        }
    }
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_key(|path| !is_library(path));
    Ok(paths)
}

pub fn is_library(path: &Path) -> bool {
    path.to_string_lossy().ends_with(DLL_SUFFIX)
}

/// The name of a plugin's library.
pub fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}storyloom_{name}{DLL_SUFFIX}")
}

/// The name that a plugin in this file has, in lower case. A program needs the prefix unless the
/// user `gave` its very file, so that a `deploy.sh` among the plugins is never started.
fn name_of(path: &Path, gave: bool) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let name = if is_library(path) {
        stem.strip_prefix(DLL_PREFIX)?.strip_prefix("storyloom_")?
    } else {
        program::unprefixed(stem).or(gave.then_some(stem))?
    };
    Some(name.to_lowercase())
}
