//! Plugins that are programs: which files are, and how one is started.

use std::{fs, path::Path, process::Command};

use storyloom_sdk::Declaration;

use super::Opened;
use crate::worker;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A Python script needs no executable bit, which Windows lacks and archives lose. The modules
/// beside it are no programs.
pub fn is_program(path: &Path) -> bool {
    let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_script = || has_extension(path, "py") && looks_like_a_worker(path);
    !is_hidden && path.is_file() && (is_executable(path) || is_script())
}

/// Whether its name says so, or it has the word that a worker's first line must have.
pub fn looks_like_a_worker(path: &Path) -> bool {
    const WORD: &[u8] = b"declaration";
    path.file_name().and_then(|name| unprefixed(name.to_str()?)).is_some()
        || fs::read(path).is_ok_and(|bytes| bytes.windows(WORD.len()).any(|it| it == WORD))
}

pub fn unprefixed(name: &str) -> Option<&str> {
    name.strip_prefix("storyloom")?.strip_prefix(['-', '_'])
}

/// The command for a file that holds these bytes.
pub fn command(path: &Path, bytes: &[u8]) -> Command {
    // The system takes the carriage return of a script from Windows for part of a name.
    let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let names_interpreter = first.starts_with(b"#!") && !first.ends_with(b"\r");
    let mut command = Command::new(path);
    if has_extension(path, "py") && !(names_interpreter && is_executable(path)) {
        command = Command::new(PYTHON);
        command.arg(path);
    }
    // Otherwise Python holds its lines back, and on Windows reads them in a legacy code page.
    command.env("PYTHONUNBUFFERED", "1").env("PYTHONUTF8", "1");
    command
}

/// Starts the program, for its first line.
pub fn declaration(path: &Path, bytes: &[u8]) -> Opened<Declaration> {
    worker::declaration(command(path, bytes)).map_err(|failure| failure.to_string())
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    ["exe", "bat", "cmd"].iter().any(|extension| has_extension(path, extension))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
