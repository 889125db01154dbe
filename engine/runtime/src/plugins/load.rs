//! Opens dynamic libraries, always from a file that nobody else will write to.
#![allow(unsafe_code)]

use std::{
    env::consts::DLL_SUFFIX,
    error::Error as _,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use libloading::Library;
use storyloom_sdk::abi::{self, import};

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
    match whole(&library).and_then(|()| open_copy(&library, cache)) {
        Ok(copy) => Ok(Plugin { path: path.to_owned(), ..copy }),
        Err(cause) => Err(Error::NotAPlugin { path: path.to_owned(), cause }),
    }
}

/// Loads from the cache or, where that cannot be written or run from, from a temporary file.
pub fn bundled(plugin: &BundledPlugin, cache: Option<&Path>) -> Result<Plugin> {
    let cached = cache.and_then(|cache| open(cache::store(plugin, cache).ok()?).ok());
    let loaded = cached.map_or_else(|| open_copy(plugin.library, None), Ok);
    loaded.map_err(|cause| Error::NotAPlugin { path: file_name(plugin.name).into(), cause })
}

/// Given an ELF file that was cut short, the system's loader crashes instead of failing.
fn whole(library: &[u8]) -> Opened<()> {
    if library.starts_with(b"\x7fELF") && object::File::parse(library).is_err() {
        return Err("the library is damaged or cut short".to_owned());
    }
    Ok(())
}

/// The copy's name goes as soon as it is loaded, so even a killed process leaves nothing behind.
fn open_copy(library: &[u8], cache: Option<&Path>) -> Opened<Plugin> {
    let folder = cache.and_then(|cache| cache::folder(cache).ok());
    let write = |folder: &Path| {
        let mut copy = tempfile::Builder::new();
        let mut copy = copy.prefix("storyloom-").suffix(DLL_SUFFIX).tempfile_in(folder)?;
        copy.write_all(library)?;
        std::io::Result::Ok(copy.into_temp_path())
    };
    let copy = folder.and_then(|folder| write(&folder).ok());
    let copy = copy.map_or_else(|| write(&std::env::temp_dir()), Ok).map_err(|cause| {
        format!("neither the cache nor the temporary folder can hold a copy of it: {cause}")
    })?;
    open(copy.to_path_buf())
}

fn open(path: PathBuf) -> Opened<Plugin> {
    // SAFETY: loading runs the library's own code, which the user trusted by installing it.
    let library = unsafe { Library::new(&path) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        cause.replace(&format!("{}: ", path.display()), "")
    })?;
    // A library is never closed: its threads and thread-local destructors would outlive it.
    let library = Box::leak(Box::new(library));
    // SAFETY: the ABI fixes this symbol's type.
    let entry = unsafe { library.get::<abi::Entry>(abi::ENTRY) }
        .map_err(|_| format!("it does not export `{}`", abi::ENTRY.to_string_lossy()))?;
    // SAFETY: the table is from the entry point of a library that stays open.
    let table = unsafe { import::Plugin::new(entry()) }.map_err(|failure| failure.to_string())?;
    Ok(Plugin { path, table })
}
