//! The ways in which a call can end without all that was asked.

use serde::{Deserialize, Serialize};

/// Why a call stopped. The answers that it gave before then stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", content = "message", rename_all = "snake_case")]
pub enum Failure {
    /// Bad input or a fault; the message names the cause and the place.
    #[error("{0}")]
    Error(String),
    /// The plugin declares such requests, but this model cannot answer them.
    #[error("{0}")]
    Unsupported(String),
    /// It is proven that there is no (further) answer.
    #[error("{0}")]
    Exhausted(String),
    /// One of the generator's own limits ran out; an answer may exist.
    #[error("{0}")]
    Limit(String),
    /// The host asked it to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Failure {
    /// A [`Failure::Error`] from anything that can be shown.
    pub fn error(cause: impl std::fmt::Display) -> Self {
        Self::Error(cause.to_string())
    }
}

/// The result of anything that crosses the ABI.
pub type Result<T> = std::result::Result<T, Failure>;
