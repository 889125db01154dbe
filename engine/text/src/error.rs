//! What can go wrong in reading text.

use std::{io, path::PathBuf};

use crate::{Encoding, MAX_TEXT_BYTES};

/// Why a file or a corpus could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The system refused.
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// No encoding has this name.
    #[error("unknown encoding `{0}`; some known ones are utf-8, utf-16le, latin1 and shift_jis")]
    UnknownEncoding(String),
    /// Some bytes mean nothing in the encoding. The offset counts from 0.
    #[error(
        "{path}:{line}: the byte at offset {offset} is not valid {encoding}; \
         name the file's encoding, as in `--encoding latin1`"
    )]
    BadBytes { path: PathBuf, line: u64, offset: u64, encoding: Encoding },
    /// The file holds a character that no text does.
    #[error(
        "{path}:{line}: found a NUL character, so this is not text; \
         if it is UTF-16, add `--encoding utf-16le`"
    )]
    Binary { path: PathBuf, line: u64 },
    /// One text is over [`MAX_TEXT_BYTES`].
    #[error("{path}:{line}: one text is over the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    TooLong { path: PathBuf, line: u64 },
    /// The file is not of a kind that holds a corpus.
    #[error(
        "cannot read {path}: it is {found}, and a corpus is files of plain text (.txt), \
         Markdown (.md) or JSON Lines (.jsonl)"
    )]
    Format { path: PathBuf, found: String },
    /// A line of a JSON Lines file is not a story.
    #[error("{path}:{line}: {problem}")]
    Record { path: PathBuf, line: u64, problem: String },
    /// The corpus has no stories, or only blank ones.
    #[error("there are no stories in {0}")]
    NoStories(String),
}
