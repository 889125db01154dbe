//! Plain text: one story a file, or stories with `<|endoftext|>` between them.

use std::collections::VecDeque;

use serde::de::IgnoredAny;

use super::{Story, place};
use crate::{Error, decode::Lines};

const SEPARATOR: &str = "<|endoftext|>";

/// Reads up to the next separator. `rest` carries what follows it on its line to the next call.
pub fn read(lines: &mut Lines, rest: &mut VecDeque<String>) -> Result<Option<Story>, Error> {
    let mut text = rest.pop_front().unwrap_or_default();
    let mut first_line = (!text.trim().is_empty()).then_some(lines.line);
    let mut separated = !rest.is_empty();
    while !separated {
        let start = text.len();
        if !lines.append_to(&mut text)? {
            break;
        }
        if let Some(at) = text[start..].find(SEPARATOR) {
            rest.extend(text[start + at..].split(SEPARATOR).skip(1).map(str::to_owned));
            text.truncate(start + at);
            separated = true;
        }
        if first_line.is_none() && !text[start..].trim().is_empty() {
            refuse_json(lines, text.trim())?;
            first_line = Some(lines.line);
        }
    }
    let line = first_line.or(separated.then_some(lines.line));
    Ok(line.map(|line| Story { name: place(lines, line), text: text.trim().to_owned() }))
}

/// JSON under another name would otherwise be learnt as prose.
fn refuse_json(lines: &Lines, line: &str) -> Result<(), Error> {
    if line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok() {
        let found = "JSON under another name".into();
        return Err(Error::Format { path: lines.path.clone(), found });
    }
    Ok(())
}
