//! Turns Lua's errors into problems at the user's file and line.

use mlua::{Error, Lua, Value};
use storyloom_story::{Origin, Problem, Problems};

use super::require::Loader;

/// The line of the user's script that is running now; library code is passed over.
pub fn origin(lua: &Lua) -> Option<Origin> {
    let frames = (0..).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            // Only users' chunks have names that start with `@`.
            let file = frame.source().source?.strip_prefix('@')?.into();
            Some(Origin { file, line: frame.current_line()? })
        })
    });
    frames.flatten().next()
}

/// Whether the running callback was called from library code.
pub(crate) fn in_library(lua: &Lua) -> bool {
    let caller = lua.inspect_stack(1, |frame| {
        frame.current_line().is_some()
            && frame.source().source.is_some_and(|it| !it.starts_with('@'))
    });
    caller == Some(true)
}

/// What a thrown value means. `running` is the place to use if the value names none.
pub(super) fn explain(thrown: &Value, running: Option<Origin>, loader: &Loader) -> Problems {
    let text = match thrown {
        Value::Error(error) => {
            if let Some(problems) = error.downcast_ref::<Problems>() {
                return problems.clone();
            }
            if let Some(problem) = error.downcast_ref::<Problem>() {
                let origin = problem.origin.clone().or(running);
                return Problem { message: problem.message.clone(), origin }.into();
            }
            cause(error)
        }
        Value::String(text) => text.to_string_lossy(),
        other => format!("the script raised a {} as an error", other.type_name()),
    };
    let mut message = text.split("\nstack traceback:").next().unwrap_or_default();
    let mut origin = running;
    // An error that was raised again has several places before it, and the last is the first.
    while let Some((place, rest)) = split_place(message, loader) {
        origin = place.or(origin);
        message = rest;
    }
    // Lua shows only a character's first byte. These come with text from a word processor or a page.
    let message = message
        .replace(r"near '<\226>'", "such as a curly quote or a long dash; type a plain one")
        .replace(r"near '<\194>'", "near a no-break space or a sign such as «; type a plain one");
    Problem { message, origin }.into()
}

fn cause(error: &Error) -> String {
    match error {
        Error::CallbackError { cause: inner, .. } => cause(inner),
        Error::SyntaxError { message, .. } | Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    }
}

/// Splits Lua's `chunk:line: message`. A place in library code is dropped.
fn split_place<'a>(text: &'a str, loader: &Loader) -> Option<(Option<Origin>, &'a str)> {
    text.match_indices(": ").take(8).find_map(|(end, _)| {
        let (chunk, line) = text[..end].rsplit_once(':')?;
        let line = line.parse().ok()?;
        let place = match chunk.starts_with(super::library::CHUNK) {
            true => None,
            false => Some(Origin { file: loader.file_called(chunk)?, line }),
        };
        Some((place, &text[end + 2..]))
    })
}
