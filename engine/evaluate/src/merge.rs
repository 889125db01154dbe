//! Brings in what other runs have stored, such as shards on machines that share no disk.

use std::{fs, io, path::Path};

use storyloom_runtime::{Error, Result};

use crate::folder::{self, Folder, MODELS, OUTPUTS};

/// Copies the models and outputs that `into` lacks. Their names are hashes, so none can clash.
pub fn merge(from: &Path, into: &Folder) -> Result<()> {
    folder::check_is_run(from)?;
    let (root, place) = (into.root(), Error::file(from));
    let merged = || {
        // The file beside a model marks it as finished, so it comes last.
        let is_marker = |name: &&String| name.ends_with(".json") && !name.starts_with('.');
        for marker in list(&from.join(MODELS))?.iter().filter(is_marker) {
            let [source, target] = [from, root].map(|run| run.join(MODELS).join(marker));
            if !target.exists() && source.is_file() && source.with_extension("").is_dir() {
                copy(&source.with_extension(""), &target.with_extension(""), &|_, _| true)?;
                fs::copy(source, target)?;
            }
        }
        // A journal's file only ever grows.
        copy(&from.join(OUTPUTS), &root.join(OUTPUTS), &|theirs, ours| theirs > ours)
    };
    merged().map_err(place)
}

fn list(folder: &Path) -> io::Result<Vec<String>> {
    let entries = folder.is_dir().then(|| fs::read_dir(folder)).transpose()?;
    entries.into_iter().flatten().map(|it| Ok(it?.file_name().display().to_string())).collect()
}

/// Copies folders and plain files, but no links. `replaces` is given the two files' lengths.
fn copy(from: &Path, to: &Path, replaces: &dyn Fn(u64, u64) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for name in list(from)? {
        let (source, target) = (from.join(&name), to.join(&name));
        let theirs = source.symlink_metadata()?;
        if theirs.is_dir() {
            copy(&source, &target, replaces)?;
        } else if theirs.is_file()
            && target.metadata().ok().is_none_or(|ours| replaces(theirs.len(), ours.len()))
        {
            fs::copy(source, target)?;
        }
    }
    Ok(())
}
