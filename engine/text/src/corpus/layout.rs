//! How stories are laid out in a file: what the user says, and what is taken when they say nothing.

use std::{fmt, path::Path, str::FromStr};

use serde::de::IgnoredAny;

use super::{book, table};
use crate::Error;

/// What the user says about a corpus's files. The default leaves it all to be found out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The format of every file, whatever its name.
    pub format: Option<Format>,
    /// The field or column that holds the story, or several with commas between.
    pub field: Option<String>,
    /// In text, what stands between stories; in a table, between cells.
    pub separator: Option<Separator>,
}

/// A kind of file that holds stories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Plain text.
    Text,
    /// Plain text with tales under headings, as Project Gutenberg sets it.
    Book,
    /// Markdown.
    Markdown,
    /// A JSON object a line.
    JsonLines,
    /// CSV or TSV.
    Table,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_lowercase().as_str() {
            "txt" | "text" => Ok(Self::Text),
            "book" => Ok(Self::Book),
            "md" | "markdown" => Ok(Self::Markdown),
            "jsonl" | "ndjson" | "json" => Ok(Self::JsonLines),
            "csv" | "tsv" | "tab" => Ok(Self::Table),
            _ => Err(Error::UnknownFormat(name.to_owned())),
        }
    }
}

impl Format {
    /// What a file's name says, if it says more than that the file is text.
    pub(super) fn of_name(path: &Path) -> Result<Option<Self>, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = Path::new(name.strip_suffix(".gz").unwrap_or(&name));
        // `Mr. Fox` has none.
        let Some(extension) =
            name.extension().map(|it| it.to_string_lossy()).filter(|it| !it.contains(' '))
        else {
            return Ok(None);
        };
        match extension.parse() {
            Ok(format) => Ok((format != Self::Text).then_some(format)),
            Err(_) => Err(Error::Format { path: path.into(), extension: extension.into() }),
        }
    }

    /// What the start of a text shows it to be.
    pub(super) fn of_content(head: &str, layout: &Layout) -> Self {
        let first = head.trim_start();
        let is_json = first.strip_prefix('[').unwrap_or(first).trim_start().starts_with('{')
            && match serde_json::Deserializer::from_str(first).into_iter::<IgnoredAny>().next() {
                Some(Err(error)) => error.is_eof(),
                _ => true,
            };
        if is_json {
            Self::JsonLines
        } else if book::has_start_mark(head) {
            Self::Book
        } else if table::has_header(head, layout) {
            Self::Table
        } else if first.starts_with("# ") && layout.separator.is_none() {
            Self::Markdown
        } else {
            Self::Text
        }
    }
}

/// What parts stories in text, or cells in a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Each line is a story.
    Line,
    /// Each run of lines up to a blank one is a story.
    Blank,
    /// This text.
    Mark(String),
}

impl FromStr for Separator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "line" | "\n" | "\\n" => Ok(Self::Line),
            "blank" | "\n\n" | "\\n\\n" => Ok(Self::Blank),
            "tab" | "\t" | "\\t" => Ok(Self::Mark("\t".into())),
            _ if text.trim().is_empty() => Err(Error::BlankSeparator),
            _ => Ok(Self::Mark(text.trim().to_owned())),
        }
    }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line => f.write_str("line ends"),
            Self::Blank => f.write_str("blank lines"),
            Self::Mark(mark) => write!(f, "`{}`", mark.escape_debug()),
        }
    }
}
