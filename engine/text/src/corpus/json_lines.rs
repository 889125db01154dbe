//! JSON Lines: an object a line, with the story in `text` and its name in `title` or `id`.

use serde_json::{Map, Value};

use super::{Story, place};
use crate::{Error, decode::Lines};

pub fn read(lines: &mut Lines) -> Result<Option<Story>, Error> {
    let mut line = String::new();
    while line.trim().is_empty() {
        line.clear();
        if !lines.append_to(&mut line)? {
            return Ok(None);
        }
    }
    let (name, text) = parse(line.trim_end()).map_err(|problem| Error::Record {
        path: lines.path.clone(),
        line: lines.line,
        problem,
    })?;
    Ok(Some(Story { name: name.unwrap_or_else(|| place(lines, lines.line)), text }))
}

fn parse(line: &str) -> Result<(Option<String>, String), String> {
    let mut record: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        // The parser saw one line, so the line number in its message would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        format!(
            "each line must be one JSON object, but at column {}: {cause}",
            error.column().max(1)
        )
    })?;
    let text = match take(&mut record, "text") {
        Some(Value::String(text)) => text,
        Some(Value::Null) => String::new(),
        Some(_) => return Err("the field `text` must be a string".into()),
        None => {
            let fields: Vec<&String> = record.keys().collect();
            return Err(format!("the story must be in a field `text`; the fields are {fields:?}"));
        }
    };
    let name = ["title", "id"].into_iter().find_map(|field| match take(&mut record, field)? {
        Value::String(name) if !name.trim().is_empty() => Some(name.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    });
    Ok((name, text))
}

/// Takes a field out, in whatever letter case it is written.
fn take(record: &mut Map<String, Value>, field: &str) -> Option<Value> {
    record.remove(field).or_else(|| {
        let key = record.keys().find(|key| key.trim().eq_ignore_ascii_case(field))?.clone();
        record.remove(&key)
    })
}
