//! What can go wrong in reading text.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{Encoding, MAX_TEXT_BYTES};

/// Why a file or a corpus could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The system refused.
    #[error("cannot read {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// The system refused a split's file.
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    /// Standard input was asked for twice.
    #[error("standard input can be read for only one thing")]
    InputTaken,
    /// No format has this name.
    #[error("unknown format `{0}`; the formats are text, book, markdown, jsonl, csv and tsv")]
    UnknownFormat(String),
    /// A separator is only white space.
    #[error("a separator is `line`, `blank`, `tab`, or some text that is not white space")]
    BlankSeparator,
    /// The sizes of splits make no sense.
    #[error("`{0}` is not the shares of train, valid and test, such as 90,5,5")]
    Shares(String),
    /// Some split would be empty.
    #[error("there are too few different stories in {0} for each split to have one")]
    TooFewToSplit(String),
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
    #[error(
        "{path}:{line}: one text is over the limit of {} MiB; \
         if it is many stories, say what parts them with `--separator`",
        MAX_TEXT_BYTES >> 20
    )]
    TooLong { path: PathBuf, line: u64 },
    /// A file that is read whole is over its limit in bytes.
    #[error("{path} is over the limit of {}", size(*limit))]
    TooLarge { path: PathBuf, limit: usize },
    /// The file is not of a kind that holds a corpus.
    #[error(
        "cannot read {path}: a corpus is .txt, .md, .jsonl, .csv or .tsv files, and not \
         .{extension}; if it is one of those, say which with `--format`"
    )]
    Format { path: PathBuf, extension: String },
    /// A record or a row is not a story.
    #[error("{path}:{line}: {problem}")]
    Record { path: PathBuf, line: u64, problem: String },
    /// The corpus has no stories, or only blank ones.
    #[error("there are no stories in {0}")]
    NoStories(String),
}

impl Error {
    /// For `map_err`: names the file that could not be read.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self + use<> {
        let path = path.to_owned();
        move |cause| Self::Io { path, cause }
    }
}

fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{} KiB", bytes >> 10) }
}
