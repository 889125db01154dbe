//! The user's private folder of bundled plugins, each under the hash of its content.

use std::{
    env::consts::DLL_SUFFIX,
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::file_name;
use crate::BundledPlugin;

/// The age at which the libraries of other builds are removed.
const STALE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Makes the folder, which only its owner can enter.
pub fn folder(cache: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(cache.join("plugins"))?;
    fs::create_dir_all(&folder)?;
    // This fails on another user's folder, which is then not used.
    #[cfg(unix)]
    for private in [cache, &folder] {
        fs::set_permissions(private, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(folder)
}

/// Returns a file that holds exactly the plugin's library, writing it if it is absent or damaged.
pub fn store(plugin: &BundledPlugin, cache: &Path) -> io::Result<PathBuf> {
    let folder = folder(cache)?;
    let path = folder.join(format!("{}-{}", plugin.hash, file_name(plugin.name)));
    if !holds(&path, plugin.library).unwrap_or(false) {
        prune(&folder);
        // The rename is atomic, so a process that runs beside this one sees a whole file or none.
        let mut file = tempfile::Builder::new().suffix(DLL_SUFFIX).tempfile_in(&folder)?;
        file.write_all(plugin.library)?;
        file.persist(&path)?;
    }
    Ok(path)
}

fn holds(path: &Path, library: &[u8]) -> io::Result<bool> {
    let mut file = fs::File::open(path)?;
    let mut buffer = vec![0; 1 << 16];
    for expected in library.chunks(buffer.len()) {
        let found = &mut buffer[..expected.len()];
        file.read_exact(found)?;
        if found != expected {
            return Ok(false);
        }
    }
    Ok(file.read(&mut buffer)? == 0)
}

/// Tidying is a courtesy: a file that will not go, as one in use on Windows, stops nothing.
fn prune(folder: &Path) {
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if age(&entry) > Some(STALE) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}
