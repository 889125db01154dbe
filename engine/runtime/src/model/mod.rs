//! A model: a folder with a plugin's files and the engine's `model.toml`.

mod stage;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
pub(crate) use stage::Stage;

use crate::{Error, Result, toml_file::TomlFile};

const FORMAT: u32 = 1;

/// The content of `model.toml`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// A name and never a path, so that a downloaded model cannot bring code with it.
    pub plugin: String,
    /// What training wrote. Any other file in the folder is the user's.
    #[serde(default)]
    files: BTreeSet<PathBuf>,
}

impl Manifest {
    pub const FILE: &str = "model.toml";

    /// Reads a folder's manifest, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }

        let path = folder.join(Self::FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let file = TomlFile::read(&path)?;
        let AnyFormat { format } = file.parse()?;
        if format > FORMAT {
            return Err(Error::input(format!(
                "{} has model format {format}, and this Storyloom reads up to {FORMAT}; use a \
                 newer Storyloom, or train into a new folder",
                path.display()
            )));
        }
        file.parse().map(Some)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(Self::FILE);
        let text = toml::to_string_pretty(self).map_err(std::io::Error::other);
        text.and_then(|text| fs::write(&path, text)).map_err(Error::file(&path))
    }

    fn owns(&self, file: &Path) -> bool {
        file == Path::new(Self::FILE) || self.files.contains(file)
    }
}
