//! Saves as files.

use std::{fs, path::Path};

use storyloom_runtime::{Error, Result, replace_file};
use storyloom_text::read_text_up_to;

use super::Save;

impl Save {
    /// The largest save that is read or written, in bytes.
    pub const MOST_BYTES: usize = 64 << 20;

    /// Reads the JSON of a save.
    pub fn parse(text: &str) -> Result<Self> {
        fits(text.len())?;
        serde_json::from_str(text)
            .map_err(|error| Error::input(format!("this is no save that can be loaded: {error}")))
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self> {
        let at_file = |error| Error::input(format!("{}: {error}", path.display()));
        let file = fs::metadata(path).map_err(Error::file(path))?;
        if !file.is_file() {
            return Err(at_file(Error::input("it is not a plain file")));
        }
        Self::parse(&read_text_up_to(path, Default::default(), Self::MOST_BYTES)?).map_err(at_file)
    }

    /// Writes a file, whole or not at all. It replaces only an earlier save or an empty file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let is_empty = |file: fs::Metadata| file.is_file() && file.len() == 0;
        if !fs::metadata(path).map_or(true, is_empty) && Self::read(path).is_err() {
            let path = path.display();
            return Err(Error::input(format!("{path} exists and is no save; choose another name")));
        }
        let text = serde_json::to_string(self).map_err(|it| Error::input(it.to_string()))? + "\n";
        fits(text.len())?;
        replace_file(path, &text)
    }
}

fn fits(bytes: usize) -> Result<()> {
    match bytes > Save::MOST_BYTES {
        true => Err(Error::input(format!("a save has at most {} MiB", Save::MOST_BYTES >> 20))),
        false => Ok(()),
    }
}
