//! Finds the calls whose result a script tests with `and`, `or` or `if`.
//!
//! No metamethod sees such a test, so `a(x) and b(x)` would quietly mean `b(x)`. Only the text shows it.

use std::{collections::HashMap, iter, sync::Arc};

use mlua::Lua;
use storyloom_story::Origin;

/// The keyword that follows a call.
#[derive(Clone, Copy)]
pub(crate) enum Test {
    And,
    Or,
    Then,
}

/// For a file and line, the names that are called and then tested.
#[derive(Default)]
struct Tested(HashMap<(Arc<str>, usize), HashMap<String, Test>>);

/// What lies between a pair of brackets.
#[derive(Default)]
struct Group<'t> {
    /// The name that it is the arguments of, and its line.
    callee: Option<(&'t str, usize)>,
    /// Whether the expression so far has an `and`: `flag and a(x) or b(x)` is Lua's way to choose.
    chooses: bool,
}

/// Reads a chunk that has compiled.
pub(super) fn note(lua: &Lua, file: &Arc<str>, text: &str) {
    let mut found = lua.remove_app_data::<Tested>().unwrap_or_default();
    let (mut outer, mut group) = (Vec::new(), Group::default());
    let (mut previous, mut called) = ("", None::<(&str, usize)>);
    for (token, line) in tokens(text) {
        let test = match token {
            "and" => Some(Test::And),
            "or" if !group.chooses => Some(Test::Or),
            "then" => Some(Test::Then),
            _ => None,
        };
        if let Some(((name, line), test)) = called.take().zip(test) {
            found.0.entry((file.clone(), line)).or_default().insert(name.to_owned(), test);
        }
        match token {
            "(" | "{" => {
                let inner = Group { callee: Some((previous, line)), chooses: false };
                outer.push(std::mem::replace(&mut group, inner));
            }
            ")" | "}" => {
                called = std::mem::replace(&mut group, outer.pop().unwrap_or_default()).callee
            }
            "and" => group.chooses = true,
            "," | ";" | "=" => group.chooses = false,
            _ => {}
        }
        previous = token;
    }
    lua.set_app_data(found);
}

/// How the user's line, which is running now, goes on to test the result of the call that it is in.
pub(crate) fn test_of_call(lua: &Lua, at: &Origin) -> Option<Test> {
    let tested = lua.app_data_ref::<Tested>()?;
    let names = tested.0.get(&(at.file.clone(), at.line))?;
    let inside = (0..).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            let users = frame.source().source.is_some_and(|source| source.starts_with('@'));
            (!users).then(|| names.get(&*frame.names().name?).copied())
        })?
    });
    inside.last()?
}

/// Words, strings and single marks, each with its line.
fn tokens(mut rest: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut line = 1;
    let all = iter::from_fn(move || {
        let (token, start);
        (token, rest) = rest.split_at(token_length(rest)?);
        (start, line) = (line, line + token.matches('\n').count());
        Some((token, start))
    });
    all.filter(|(token, _)| !token.starts_with("--") && !token.trim().is_empty())
}

fn token_length(text: &str) -> Option<usize> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let first = text.chars().next()?;
    let end = if let Some(comment) = text.strip_prefix("--") {
        long_string(comment).or_else(|| comment.find(['\n', '\r'])).map(|end| end + 2)
    } else if first == '"' || first == '\'' {
        let mut escaped = false;
        let closes = |letter| {
            let closes = letter == first && !escaped;
            escaped = letter == '\\' && !escaped;
            closes
        };
        text[1..].find(closes).map(|end| end + 2)
    } else if is_word(first) {
        text.find(|letter| !is_word(letter))
    } else {
        long_string(text).or(Some(first.len_utf8()))
    };
    Some(end.unwrap_or(text.len()))
}

/// The length of the `[[...]]` or `[=[...]=]` that the text starts with.
fn long_string(text: &str) -> Option<usize> {
    let (level, _) = text.strip_prefix('[')?.split_at(text[1..].find(|it| it != '=')?);
    let close = text[1 + level.len()..].starts_with('[').then(|| format!("]{level}]"))?;
    Some(text.find(&close)? + close.len())
}
