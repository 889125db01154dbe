//! Opens plugins' files. A library is always loaded from a file that nobody else will write to.
#![allow(unsafe_code)]

use std::{
    borrow::Cow,
    error::Error as _,
    fs, io,
    path::{Path, PathBuf},
};

use libloading::Library;
use storyloom_sdk::abi::{self, import};
use tempfile::TempDir;

use super::{Code, Opened, Plugin, cache, file_name, find::is_library, program};
use crate::{BundledPlugin, DeviceChoice, Workers, worker};

pub fn read(path: &Path) -> Opened<Vec<u8>> {
    // Opening a pipe could block for ever.
    if path.exists() && !path.is_file() {
        return Err("it is not a plain file".to_owned());
    }
    fs::read(path).map_err(|cause| cause.to_string())
}

/// Loads the `bytes` of a file that is to be the plugin `name`.
pub fn file(
    name: &str,
    path: &Path,
    bytes: Vec<u8>,
    cache: Option<&Path>,
    probe: Option<&Workers>,
) -> Opened<Plugin> {
    let code = if is_library(path) {
        whole(&bytes)?;
        let copy = Copy::new(path, &bytes, cache)?;
        if let Some(workers) = probe {
            worker::declaration(workers.command(copy.path(), DeviceChoice::default()), false)?;
        }
        Code::Library(table(copy.path())?)
    } else {
        Code::Program(worker::declaration(program::command(path, &bytes), true)?)
    };
    let plugin = Plugin::new(path.to_owned(), code, bytes.into(), cache);
    let declared = &plugin.declaration().name;
    if declared.to_lowercase() != name.to_lowercase() {
        let mut right = PathBuf::from(file_name(declared));
        if plugin.is_program() {
            right = PathBuf::from(format!("{}{declared}", program::PREFIX));
            right.set_extension(path.extension().unwrap_or_default());
        }
        let right = right.display();
        return Err(format!("it calls itself `{declared}`, so its file must be called {right}"));
    }
    Ok(plugin)
}

/// Loads from the cache or, where that cannot be written or run from, from a temporary file.
pub fn bundled(plugin: &BundledPlugin, cache: Option<&Path>) -> Opened<Plugin> {
    let bytes = Cow::Borrowed(plugin.library);
    if let Some(path) = cache.and_then(|cache| cache::store(plugin, cache).ok())
        && let Ok(table) = table(&path)
    {
        return Ok(Plugin::new(path, Code::Library(table), bytes, cache));
    }
    let path = PathBuf::from(file_name(plugin.name));
    let code = Code::Library(table(Copy::new(&path, &bytes, None)?.path())?);
    Ok(Plugin::new(path, code, bytes, None))
}

/// Given an ELF file that was cut short, the system's loader crashes instead of failing.
fn whole(library: &[u8]) -> Opened<()> {
    if library.starts_with(b"\x7fELF") && object::File::parse(library).is_err() {
        return Err("the library is damaged or cut short".to_owned());
    }
    Ok(())
}

/// A private copy of a plugin's file, under the same name, which goes when this does.
///
/// Writing over a mapped library would crash the process. The copy that is loaded goes at once, so
/// even a killed process leaves nothing behind.
pub struct Copy {
    path: PathBuf,
    _folder: TempDir,
}

impl Copy {
    pub fn new(original: &Path, bytes: &[u8], cache: Option<&Path>) -> Opened<Self> {
        let write = |parent: &Path| {
            let mut folder = tempfile::Builder::new();
            let mut file = fs::File::options();
            #[cfg(unix)]
            {
                use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
                folder.permissions(fs::Permissions::from_mode(0o700));
                file.mode(0o700);
            }
            let folder = folder.prefix("storyloom-").tempdir_in(parent)?;
            let path = folder.path().join(original.file_name().unwrap_or_default());
            io::Write::write_all(&mut file.write(true).create_new(true).open(&path)?, bytes)?;
            io::Result::Ok(Self { path, _folder: folder })
        };
        let cached = cache.and_then(|cache| write(&cache::folder(cache).ok()?).ok());
        cached.map_or_else(|| write(&std::env::temp_dir()), Ok).map_err(|cause| {
            format!("neither the cache nor the temporary folder can hold a copy of it: {cause}")
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A function that was not linked is an error now. Bound lazily, it would end the process when called.
#[cfg(unix)]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: loading runs the library's own code, which the user trusted by installing it.
    unsafe { unix::Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Library::from)
}

#[cfg(not(unix))]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: loading runs the library's own code, which the user trusted by installing it.
    unsafe { Library::new(path) }
}

/// Loads a library into this process.
pub fn table(path: &Path) -> Opened<import::Plugin> {
    let library = open(path).map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        cause.replace(&format!("{}: ", path.display()), "")
    })?;
    // A library is never closed: its threads and thread-local destructors would outlive it.
    let library = Box::leak(Box::new(library));
    // SAFETY: the ABI fixes this symbol's type.
    let entry = unsafe { library.get::<abi::Entry>(abi::ENTRY) }.map_err(|_| {
        format!(
            "it does not export `{}`; in Rust, `storyloom_sdk::export!` does that",
            abi::ENTRY.to_string_lossy()
        )
    })?;
    // SAFETY: the table is from the entry point of a library that stays open.
    unsafe { import::Plugin::new(entry()) }.map_err(|failure| failure.to_string())
}
