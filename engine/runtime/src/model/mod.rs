//! A model: a folder with a plugin's files and the engine's `model.toml`.

mod files;
mod open;
mod stage;
mod start;
mod swap;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

pub(crate) use files::{shown, write_whole};
pub(crate) use open::Model;
use serde::{Deserialize, Serialize};
pub(crate) use stage::{Ending, Stage};
pub use start::Start;

use crate::{Error, Result, toml_file::TomlFile};

const FORMAT: u32 = 1;

/// The content of `model.toml`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// A name and never a path, so that a downloaded model cannot bring code with it.
    plugin: String,
    /// What training wrote. Any other file in the folder is the user's.
    #[serde(default)]
    files: BTreeSet<PathBuf>,
    /// The run that made the model, if it has not finished.
    unfinished: Option<Run>,
}

/// What the engine must remember of a training run to go on with it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    pub seed: u64,
    /// The model that it goes on from, with links followed.
    pub from: Option<PathBuf>,
    /// Whether its plugin can resume it.
    pub resumable: bool,
}

impl Manifest {
    pub const FILE: &str = "model.toml";

    /// Reads a folder's manifest, if it has one.
    fn of(folder: &Path) -> Result<Option<Self>> {
        Self::read(&folder.join(Self::FILE))
    }

    fn read(path: &Path) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }

        if !files::exists(path) {
            return Ok(None);
        }
        let file = TomlFile::read(path, 4 << 20)?;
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

    fn write(&self, path: &Path) -> Result<()> {
        let text = toml::to_string_pretty(self).map_err(io::Error::other);
        text.and_then(|text| write_whole(path, &text)).map_err(Error::file(path))?;
        files::sync(path);
        Ok(())
    }
}
