//! Why a server cannot start. What a request can get wrong is in `reply`.

use std::{io, net::SocketAddr, path::PathBuf};

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A world, a generator, a setting or a file is wrong.
    #[error(transparent)]
    Engine(#[from] storyloom_runtime::Error),
    /// Another program has the port.
    #[error("{0} is in use; `--port` chooses another port, and `--port 0` any that is free")]
    PortTaken(SocketAddr),
    /// The system refused.
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    /// Another server has the data folder.
    #[error("another studio is using {0}; stop it, or give this one a folder with `--data`")]
    FolderTaken(PathBuf),
    /// The user has no home.
    #[error("there is no home folder to keep the studio's data in; name a folder with `--data`")]
    NoFolder,
    /// The database cannot be opened.
    #[error("cannot open the database {path}: {cause}")]
    Database { path: PathBuf, cause: rusqlite::Error },
    /// The database opens, but what is in it cannot be trusted.
    #[error("{path} is damaged: {cause}; restore a copy, or use another folder with `--data`")]
    Damaged { path: PathBuf, cause: String },
    /// A later version wrote the database.
    #[error(
        "{path} has schema version {found}, and this Storyloom reads up to {known}; use a newer \
         Storyloom, or another folder with `--data`"
    )]
    NewerSchema { path: PathBuf, found: u32, known: u32 },
}

impl From<Error> for storyloom_runtime::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Engine(error) => error,
            other => Self::input(other.to_string()),
        }
    }
}
