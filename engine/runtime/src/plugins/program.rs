//! Plugins that are programs: which files are, and how one is started.

use std::{path::Path, process::Command};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// How the file's name of a program among plugins begins.
pub const PREFIX: &str = "storyloom-";

/// A Python script needs no executable bit, which Windows lacks and archives lose.
pub fn is_program(path: &Path) -> bool {
    let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.is_file() && (has_extension(path, "py") || is_executable(path))
}

/// Python can import a file only if it has `_` for the hyphen.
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
