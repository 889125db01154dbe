//! Why a request gave less than was asked.

use std::{io, path::PathBuf};

use storyloom_story::{Problem, Problems};

/// The result of anything that the runtime does.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a request failed. Whatever it had handed over by then stands.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user wrote is wrong: a world, a story, a setting, a name or an option.
    #[error(transparent)]
    Input(#[from] Problems),
    /// The parts of a request do not go together.
    #[error("{0}")]
    Usage(String),
    /// A text or a corpus cannot be read.
    #[error(transparent)]
    Text(#[from] storyloom_text::Error),
    /// The system refused to read or write.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file has a plugin's name, but is not one that this engine can use.
    #[error("{} cannot be loaded as a plugin: {cause}", path.display())]
    NotAPlugin {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A generator failed, or broke the rules of the ABI.
    #[error("{generator}: {cause}")]
    Generator {
        /// The plugin's name or the model's folder.
        generator: String,
        /// What went wrong.
        cause: String,
    },
    /// A model cannot answer a kind of request that its plugin declares.
    #[error("{generator}: {cause}")]
    Unsupported {
        /// The model's folder.
        generator: String,
        /// What it cannot do.
        cause: String,
    },
    /// It is proven that there is no answer.
    #[error("{0}")]
    Exhausted(String),
    /// A limit ran out first; an answer may exist.
    #[error("{0}")]
    Limit(String),
    /// The [`Observer`](crate::Observer) stopped the request.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// A mistake that has no place in a file.
    pub fn input(message: impl Into<String>) -> Self {
        Problem { message: message.into(), origin: None }.into()
    }

    /// For `map_err`: names the file that an operation failed on.
    pub fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }

    /// The error as a list of problems, each with its place if it has one.
    pub fn problems(&self) -> Vec<Problem> {
        match self {
            Self::Input(problems) => problems.0.clone(),
            other => vec![Problem { message: other.to_string(), origin: None }],
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

/// The end of a message about a wrong name: the nearest of the `known` ones, or else all of them.
pub(crate) fn hint(wrong: &str, known: &[&str], plural: &str) -> String {
    let nearest = storyloom_story::did_you_mean(wrong, known.iter().copied());
    if nearest.is_empty() && !known.is_empty() {
        return format!("; the {plural} are {}", known.join(", "));
    }
    nearest
}

/// The line, counted from 1, that holds a byte of a text.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
