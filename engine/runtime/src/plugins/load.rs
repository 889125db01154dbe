//! Opens dynamic libraries, always from a file that nobody else will write to.
#![allow(unsafe_code)]

use std::{
    borrow::Cow,
    env::consts::DLL_SUFFIX,
    error::Error as _,
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use libloading::Library;
use storyloom_sdk::abi::{self, import};
use tempfile::TempPath;

use super::{Plugin, cache, file_name};
use crate::{BundledPlugin, Error, Result};

type Opened<T> = std::result::Result<T, String>;

/// Loads a copy, since writing over a mapped library would crash the process.
pub fn file(path: &Path, cache: Option<&Path>) -> Result<Plugin> {
    // Opening a pipe could block for ever.
    if !fs::metadata(path).map_err(Error::file(path))?.is_file() {
        let cause = "it is not a plain file".to_owned();
        return Err(Error::NotAPlugin { path: path.to_owned(), cause });
    }
    let library = fs::read(path).map_err(Error::file(path))?;
    match whole(&library).and_then(|()| open_copy(library.into(), cache)) {
        Ok(copy) => Ok(Plugin { path: path.to_owned(), ..copy }),
        Err(cause) => Err(Error::NotAPlugin { path: path.to_owned(), cause }),
    }
}

/// Loads from the cache or, where that cannot be written or run from, from a temporary file.
pub fn bundled(plugin: &BundledPlugin, cache: Option<&Path>) -> Result<Plugin> {
    let stored = cache.and_then(|cache| cache::store(plugin, cache).ok());
    let cached = stored.and_then(|path| open(path, plugin.library.into(), cache).ok());
    let loaded = cached.map_or_else(|| open_copy(plugin.library.into(), None), Ok);
    loaded.map_err(|cause| Error::NotAPlugin { path: file_name(plugin.name).into(), cause })
}

/// Loads the copy that the engine made for its workers.
pub fn snapshot(path: &Path) -> Result<import::Plugin> {
    table(path).map_err(|cause| Error::NotAPlugin { path: path.to_owned(), cause })
}

/// Given an ELF file that was cut short, the system's loader crashes instead of failing.
fn whole(library: &[u8]) -> Opened<()> {
    if library.starts_with(b"\x7fELF") && object::File::parse(library).is_err() {
        return Err("the library is damaged or cut short".to_owned());
    }
    Ok(())
}

/// The copy's name goes as soon as it is loaded, so even a killed process leaves nothing behind.
fn open_copy(library: Cow<'static, [u8]>, cache: Option<&Path>) -> Opened<Plugin> {
    let copy = copy(&library, cache)?;
    open(copy.to_path_buf(), library, cache)
}

pub fn copy(library: &[u8], cache: Option<&Path>) -> Opened<TempPath> {
    let folder = cache.and_then(|cache| cache::folder(cache).ok());
    let write = |folder: &Path| {
        let mut copy = tempfile::Builder::new();
        let mut copy = copy.prefix("storyloom-").suffix(DLL_SUFFIX).tempfile_in(folder)?;
        copy.write_all(library)?;
        std::io::Result::Ok(copy.into_temp_path())
    };
    let copy = folder.and_then(|folder| write(&folder).ok());
    copy.map_or_else(|| write(&std::env::temp_dir()), Ok).map_err(|cause| {
        format!("neither the cache nor the temporary folder can hold a copy of it: {cause}")
    })
}

fn open(path: PathBuf, library: Cow<'static, [u8]>, cache: Option<&Path>) -> Opened<Plugin> {
    let (table, cache) = (table(&path)?, cache.map(Path::to_owned));
    Ok(Plugin { path, table, library, cache, snapshot: OnceLock::new() })
}

fn table(path: &Path) -> Opened<import::Plugin> {
    // SAFETY: loading runs the library's own code, which the user trusted by installing it.
    let library = unsafe { Library::new(path) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        cause.replace(&format!("{}: ", path.display()), "")
    })?;
    // A library is never closed: its threads and thread-local destructors would outlive it.
    let library = Box::leak(Box::new(library));
    // SAFETY: the ABI fixes this symbol's type.
    let entry = unsafe { library.get::<abi::Entry>(abi::ENTRY) }
        .map_err(|_| format!("it does not export `{}`", abi::ENTRY.to_string_lossy()))?;
    // SAFETY: the table is from the entry point of a library that stays open.
    unsafe { import::Plugin::new(entry()) }.map_err(|failure| failure.to_string())
}
