//! JSON Lines: an object a line. The first one settles which fields hold the story.

use serde_json::{Map, Value};

use super::{
    Reader, Story,
    fields::{self, Choice, Field, Quiz},
};
use crate::{Error, decode::Lines};

type Record = Map<String, Value>;

/// Each field that is wanted may be looked for among all the others.
const MAX_FIELDS: usize = 1000;

#[derive(Default)]
pub struct JsonLines {
    asked: Option<String>,
    /// The keys of the story's parts; none before the first record.
    story: Vec<String>,
    quiz: Option<Quiz<String>>,
    line: String,
}

impl JsonLines {
    pub fn new(asked: Option<String>) -> Self {
        Self { asked, ..Self::default() }
    }

    fn story(&mut self) -> Result<(Option<String>, String), String> {
        let mut record = parse(self.line.trim_end())?;
        if record.len() > MAX_FIELDS {
            return Err(format!("a record has at most {MAX_FIELDS} fields"));
        }
        if self.story.is_empty() {
            let fields =
                record.iter().map(|(name, value)| Field { name, has_prose: has_prose(value) });
            let fields = Vec::from_iter(fields);
            let Choice { story, quiz, .. } = fields::choose(&fields, self.asked.as_deref())?;
            let keys =
                |all: Vec<usize>| all.into_iter().map(|at| fields[at].name.to_owned()).collect();
            self.story = keys(story);
            self.quiz = quiz.map(|it| Quiz {
                endings: keys(it.endings),
                answer: fields[it.answer].name.to_owned(),
            });
        }
        let ending = self.quiz.as_ref().map(|quiz| {
            quiz.ending(
                take(&mut record, &quiz.answer).unwrap_or_default().to_string().trim_matches('"'),
            )
        });
        let keys = self.story.iter().chain(ending.transpose()?);
        let parts: Result<Vec<_>, _> = keys.map(|key| part(&mut record, key)).collect();
        let name = fields::NAME.iter().find_map(|key| match take(&mut record, key)? {
            Value::String(name) if !name.trim().is_empty() => Some(name),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        });
        Ok((name, fields::join(parts?)))
    }
}

impl Reader for JsonLines {
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        self.line.clear();
        while self.line.trim_start().is_empty() {
            self.line.clear();
            if !lines.append_to(&mut self.line)? {
                return Ok(None);
            }
        }
        let (name, text) = self.story().map_err(|problem| lines.problem(lines.line, problem))?;
        Ok(Some(Story { name: name.unwrap_or_else(|| lines.place(lines.line)), text }))
    }

    fn method(&self) -> String {
        format!("JSON Lines, {}", fields::describe(self.story.iter().cloned(), self.quiz.is_some()))
    }
}

fn parse(line: &str) -> Result<Record, String> {
    if line.trim_start().starts_with('[') {
        return Err(
            "each line must be one JSON object, and this is a list; `jq -c '.[]'` unpacks one"
                .into(),
        );
    }
    serde_json::from_str(line).map_err(|error| {
        // The parser saw one line, so the line number in its message would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let column = error.column().max(1);
        format!("each line must be one JSON object, but at column {column}: {cause:.200}")
    })
}

fn has_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => fields::is_prose(text),
        Value::Array(items) => items.iter().filter_map(Value::as_str).any(fields::is_prose),
        _ => false,
    }
}

fn part(record: &mut Record, key: &str) -> Result<String, String> {
    let text = |value| match value {
        Value::String(text) => Ok(text),
        Value::Null => Ok(String::new()),
        _ => Err(format!("the field `{key}` must be a string, or a list of strings")),
    };
    match take(record, key) {
        Some(Value::Array(items)) => {
            items.into_iter().map(text).collect::<Result<Vec<_>, _>>().map(fields::join)
        }
        Some(value) => text(value),
        None => Err(format!(
            "the story must be in `{key}`, as in the first record; the fields here are {}",
            fields::list(record.keys().cloned())
        )),
    }
}

/// Takes a field out, however its name is cased or spaced.
fn take(record: &mut Record, key: &str) -> Option<Value> {
    record.remove(key).or_else(|| {
        let wanted = fields::plain(key);
        let found = record.keys().find(|it| fields::plain(it) == wanted)?.clone();
        record.remove(&found)
    })
}
