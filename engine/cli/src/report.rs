//! Errors as the user sees them: the place, the cause, the source line and an exit code.

use std::{collections::HashMap, path::Path};

use storyloom_runtime::{Error, Observer};
use storyloom_story::{Origin, Problem};

pub const INTERRUPTED: u8 = 130;

const MOST_PROBLEMS: usize = 50;
/// In characters. A story in JSON is all on one line.
const LONGEST_LINE: usize = 160;

pub fn exit_code(error: &Error) -> u8 {
    match error {
        Error::Input(_)
        | Error::Text(_)
        | Error::File { .. }
        | Error::NotAPlugin { .. }
        | Error::Generator { .. }
        | Error::Unsupported { .. } => 1,
        Error::Usage(_) => 2,
        Error::Exhausted(_) => 3,
        Error::Limit(_) => 4,
        Error::Interrupted => INTERRUPTED,
    }
}

pub fn show(error: &Error, observer: &dyn Observer) {
    if matches!(error, Error::Exhausted(_) | Error::Limit(_) | Error::Interrupted) {
        return observer.log(&error.to_string());
    }
    list("error", &error.problems(), observer);
}

/// Shows each problem under a label, with its source line.
pub fn list(label: &str, problems: &[Problem], observer: &dyn Observer) {
    let mut sources = HashMap::new();
    for problem in problems.iter().take(MOST_PROBLEMS) {
        observer.log(&format!("{label}: {problem}"));
        let Some(Origin { file, line }) = &problem.origin else { continue };
        let source = sources.entry(file).or_insert_with(|| source(Path::new(&**file)));
        if let Some(text) = line.checked_sub(1).and_then(|index| source.lines().nth(index)) {
            observer.log(&format!("{line:>5} | {}", excerpt(text)));
        }
    }
    if problems.len() > MOST_PROBLEMS {
        observer.log(&format!("and {} more", problems.len() - MOST_PROBLEMS));
    }
}

/// A file's text, or nothing if it cannot be read again, as a pipe or a bundled script cannot.
fn source(file: &Path) -> String {
    let text = file.is_file().then(|| storyloom_text::read_text(file, Default::default()).ok());
    text.flatten().unwrap_or_default()
}

/// Short, and with nothing in it that a terminal would obey.
fn excerpt(line: &str) -> String {
    let mut chars = line.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(LONGEST_LINE).collect();
    if chars.next().is_some() { shown + "…" } else { shown }
}
