//! Writes a file that the user has named.

use std::{fs::File, io::Write, path::Path};

use crate::{Error, Result};

/// Writes a file whole or not at all. A link is followed, and an earlier file's permissions stay.
pub fn replace_file(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        let mut draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
        if let Ok(earlier) = path.metadata() {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|it| it.error)
    };
    write().map_err(Error::file(path))
}
