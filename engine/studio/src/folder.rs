//! The data folder: private to its user, and held by one server at a time.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    path::{self, PathBuf},
};

use crate::Error;

pub struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub fn claim(path: Option<PathBuf>) -> Result<Self, Error> {
        let usual = || Some(dirs::data_local_dir()?.join("storyloom").join("studio"));
        let path = path.or_else(usual).ok_or(Error::NoFolder)?;
        let path = path::absolute(&path).map_err(refused(path))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(refused(&path))?;
        let lock = private(path.join("studio.lock"))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::FolderTaken(path)),
            Err(TryLockError::Error(cause)) => return Err(refused(path)(cause)),
        }
        let folder = Self { path, _lock: lock };
        // Whatever is there, a killed server left.
        let _ = fs::remove_dir_all(folder.scratch());
        for inner in [folder.scratch(), folder.models()] {
            builder.create(&inner).map_err(refused(&inner))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &path::Path {
        &self.path
    }

    /// The database's file, which only its user can read even in a folder that others can.
    pub fn database(&self) -> Result<PathBuf, Error> {
        let path = self.path.join("studio.sqlite");
        private(path.clone()).map(|_| path)
    }

    /// Each model that was trained here has a folder in this one.
    pub fn models(&self) -> PathBuf {
        self.path.join("studio-models")
    }

    /// For work that need not outlast the server.
    pub fn scratch(&self) -> PathBuf {
        self.path.join("studio-scratch")
    }

    /// The secret in the file of this name, which is made if there is none.
    pub fn token(&self, name: &str) -> Result<String, Error> {
        let path = self.path.join(name);
        let mut file = private(path.clone())?;
        let mut token = io::read_to_string(&file).map_err(refused(&path))?.trim().to_owned();
        if token.is_empty() {
            token = random_name().map_err(refused(&path))?;
            writeln!(file, "{token}").map_err(refused(&path))?;
        }
        Ok(token)
    }
}

/// 128 bits that nobody can guess, in hexadecimal.
pub fn random_name() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn private(path: PathBuf) -> Result<File, Error> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).open(&path).map_err(refused(path))
}

fn refused(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Error {
    |cause| storyloom_runtime::Error::file(path)(cause).into()
}
