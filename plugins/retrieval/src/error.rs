//! Why work on a model stopped.

use std::{io, path::Path};

use storyloom_sdk::Failure;

/// A file's fault, which does not yet say where, or any other.
pub enum Error {
    File(io::Error),
    Other(Failure),
}

impl Error {
    /// The failure for the user, who was to `read` or `write` the index in a folder.
    pub fn placed(self, verb: &str, folder: &Path) -> Failure {
        match self {
            Self::File(cause) => {
                Failure::Error(format!("cannot {verb} the index in {}: {cause}", folder.display()))
            }
            Self::Other(failure) => failure,
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::File(cause)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}
