//! Which files a protocol may read: those that the user named, and those in its own folder.

use std::path::{Component, Path, PathBuf};

use storyloom_runtime::{Assignment, Error, Result};

pub struct Access {
    /// None for a bundled protocol.
    folder: Option<PathBuf>,
    /// The values of `--set`. A settings file grants nothing, since it may come with the protocol.
    named: Vec<String>,
}

impl Access {
    pub fn new(protocol: Option<&Path>, options: &[Assignment]) -> Self {
        Self {
            folder: protocol.and_then(Path::parent).map(Path::to_owned),
            named: options.iter().map(|option| option.value.to_string()).collect(),
        }
    }

    /// Whether the user gave this very text, and so the protocol did not make it up.
    pub fn is_named(&self, text: &str) -> bool {
        self.named.iter().any(|named| named == text)
    }

    /// Where a name leads, whether or not anything is there. None if the protocol has no folder.
    pub fn locate(&self, name: &str) -> Result<Option<PathBuf>> {
        if self.is_named(name) {
            return Ok(Some(name.into()));
        }
        let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(name).components().all(descends) {
            return Err(out_of_reach(name));
        }
        let path = self.folder.as_ref().map(|folder| folder.join(name));
        path.iter().try_for_each(|path| self.confine(name, path))?;
        Ok(path)
    }

    /// Like [`Self::locate`], for a name that can only be a file's or a folder's.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        self.locate(name)?.ok_or_else(|| out_of_reach(name))
    }

    /// Fails if `path`, which was found under `name`, is a link out of the protocol's folder.
    pub fn confine(&self, name: &str, path: &Path) -> Result<()> {
        let (Some(folder), Ok(target)) = (&self.folder, path.canonicalize()) else { return Ok(()) };
        let folder = folder.join(".").canonicalize().map_err(Error::file(folder))?;
        if self.is_named(name) || target.starts_with(folder) {
            return Ok(());
        }
        Err(Error::input(format!("{} is a link out of the protocol's folder", path.display())))
    }
}

pub fn out_of_reach(name: &str) -> Error {
    Error::input(format!(
        "cannot reach `{name}`: a protocol reads only what lies in its own folder, \
         and what you name with `--set OPTION=PATH`"
    ))
}
