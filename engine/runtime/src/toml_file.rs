//! Reads TOML, with a line for each mistake.

use std::path::Path;

use serde::de::DeserializeOwned;
use storyloom_story::{Origin, Problem};

use crate::{Error, Result, error::line_at};

pub(crate) struct TomlFile<'a> {
    path: &'a Path,
    text: String,
}

impl<'a> TomlFile<'a> {
    /// Reads a file of at most so many bytes.
    pub fn read(path: &'a Path, limit: usize) -> Result<Self> {
        // Such a file is read unasked, and a pipe or a link to a terminal would block for ever.
        if !path.is_file() {
            return Err(Error::input(format!("{} is not a plain file", path.display())));
        }
        Ok(Self { path, text: storyloom_text::read_text_up_to(path, Default::default(), limit)? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let origin = self.origin(error.span().map_or(0, |span| span.start));
            Problem::at(&origin, error.message()).into()
        })
    }

    /// The place of a byte.
    pub fn origin(&self, offset: usize) -> Origin {
        Origin { file: self.path.to_string_lossy().into(), line: line_at(&self.text, offset) }
    }
}
