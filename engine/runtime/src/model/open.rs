//! Finds the model that a name means, and checks it before any plugin reads it.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{
    Manifest,
    files::{self, shown},
    stage::{self, RECORD, WORK},
};
use crate::{Error, Result, curve};

/// A folder that is safe to hand to its plugin.
#[derive(Clone)]
pub(crate) struct Model {
    /// With links followed.
    pub folder: PathBuf,
    pub plugin: String,
    /// Whether its training ran to the end.
    pub finished: bool,
    /// What its plugin wrote, relative to the folder.
    pub files: Vec<PathBuf>,
}

impl Model {
    /// The model in a folder. What an unfinished run has saved is one too, under the name of its
    /// stage or, until there is a model there, of its `--out`.
    pub fn find(name: &Path) -> Result<Option<Self>> {
        if let Some(manifest) = Manifest::of(name)? {
            return Self::checked(name, manifest).map(Some);
        }
        let stage = match files::resolve(name) {
            Ok(out) if files::is_vacant(&out) => stage::beside(&out),
            _ => name.to_owned(),
        };
        let work = stage.join(WORK);
        if !files::exists(&stage.join(stage::LOCK)) {
            return Ok(None);
        }
        let manifest = match Manifest::of(&work)? {
            None => Manifest::read(&stage.join(RECORD))?.filter(|_| !files::is_vacant(&work)),
            sealed => sealed,
        };
        let manifest = manifest.ok_or_else(|| {
            Error::input(format!("the training of {} has saved no model yet", name.display()))
        })?;
        Self::checked(&work, manifest).map(Some)
    }

    /// The names of the models in a folder, in order.
    pub fn names_in(folder: &Path) -> Vec<String> {
        let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name();
        let models =
            entries.into_iter().flatten().filter(|it| it.path().join(Manifest::FILE).is_file());
        models.map(|model| model.file_name().to_string_lossy().into()).collect()
    }

    fn checked(folder: &Path, manifest: Manifest) -> Result<Self> {
        check_files(folder, &manifest)?;
        let finished = manifest.unfinished.is_none();
        // A run that is under way has not listed its files yet.
        let mut files =
            if finished { Vec::from_iter(manifest.files) } else { files::list(folder)? };
        files.retain(|file| !curve::FILES.iter().any(|own| file == Path::new(own)));
        files.sort();
        Ok(Self {
            folder: folder.canonicalize().map_err(Error::file(folder))?,
            plugin: manifest.plugin,
            finished,
            files,
        })
    }
}

/// Reading a pipe or a device may never end. A plugin can open more files than the manifest lists,
/// so none at all may be one. It is for the plugin to say whether it can do without a missing file.
pub(super) fn check_files(folder: &Path, manifest: &Manifest) -> Result<()> {
    let listed = manifest.files.iter().map(|file| (folder.join(file), false));
    let found = WalkDir::new(folder).into_iter().flatten();
    let odd = found.filter(|entry| !entry.file_type().is_file());
    for (path, may_be_folder) in listed.chain(odd.map(|entry| (entry.into_path(), true))) {
        let what = match path.metadata() {
            Ok(it) if it.is_dir() && !may_be_folder => "a folder",
            Ok(it) if !it.is_dir() && !it.is_file() => "a pipe, a socket or a device",
            _ => continue,
        };
        return Err(Error::input(format!(
            "{} is not a plain file but {what}, so the model cannot be opened",
            shown(&path)
        )));
    }
    Ok(())
}
