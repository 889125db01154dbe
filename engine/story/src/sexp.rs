//! S-expressions, as PDDL and the arguments of steps are written.

use std::{borrow::Cow, sync::Arc};

use crate::{Origin, Problem};

/// Well above real use, and low enough for a world to cross the plugin ABI as JSON.
const DEEPEST: usize = 32;

/// A word or a list, with its place.
#[derive(Clone, Debug)]
pub(crate) struct Sexp {
    pub form: Form,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Word(String),
    List(Vec<Sexp>),
}

impl Sexp {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::at(&self.origin, message)
    }

    /// As the argument of a named step: a word bare, and a list as it is written.
    pub fn argument(&self) -> String {
        let quoted = |item: &Self| match &item.form {
            Form::Word(word) => quote(word).into_owned(),
            Form::List(_) => item.argument(),
        };
        match &self.form {
            Form::Word(word) => word.clone(),
            Form::List(items) => {
                format!("({})", Vec::from_iter(items.iter().map(quoted)).join(" "))
            }
        }
    }

    /// The word that this must be. `what` names it for the error.
    pub fn word(&self, what: &str) -> Result<&str, Problem> {
        match &self.form {
            Form::Word(word) => Ok(word),
            Form::List(_) => Err(self.problem(format!("expected {what}, found a list"))),
        }
    }

    /// The list that this must be.
    pub fn list(&self, what: &str) -> Result<&[Sexp], Problem> {
        match &self.form {
            Form::List(items) => Ok(items),
            Form::Word(word) => {
                Err(self.problem(format!("expected {what} in brackets, found `{word}`")))
            }
        }
    }

    /// The first word of the list that this must be, and the rest.
    pub fn call(&self, what: &str) -> Result<(&str, &[Sexp]), Problem> {
        match self.list(what)? {
            [head, rest @ ..] => Ok((head.word(&format!("the first word of {what}"))?, rest)),
            [] => Err(self.problem(format!("expected {what}, found `()`"))),
        }
    }
}

fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || "();\"".contains(c)
}

/// A name as it is written in an s-expression: in double quotes if it is not one plain word.
pub(crate) fn quote(name: &str) -> Cow<'_, str> {
    if !name.is_empty() && !name.contains(is_delimiter) {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")).into()
}

/// Reads the one expression in a text. A semicolon starts a comment.
pub(crate) fn parse(file: &str, text: &str) -> Result<Sexp, Problem> {
    let mut origin = Origin { file: Arc::from(file), line: 1 };
    let mut open: Vec<(Origin, Vec<Sexp>)> = Vec::new();
    let mut items = Vec::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let mut word = String::new();
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\n' | '\r' => origin.line += 1,
            ';' => while chars.next_if(|c| !"\r\n".contains(*c)).is_some() {},
            _ if c.is_whitespace() => {}
            _ if open.is_empty() && !items.is_empty() => {
                let message = "there is more after the closing bracket; is there a `)` too many?";
                return Err(Problem::at(&origin, message));
            }
            '(' if open.len() == DEEPEST => {
                return Err(Problem::at(
                    &origin,
                    format!("brackets nest more than {DEEPEST} deep"),
                ));
            }
            '(' => open.push((origin.clone(), std::mem::take(&mut items))),
            ')' => {
                let unopened = || Problem::at(&origin, "this `)` closes nothing");
                let (origin, outer) = open.pop().ok_or_else(unopened)?;
                let form = Form::List(std::mem::replace(&mut items, outer));
                items.push(Sexp { form, origin });
            }
            '"' => {
                loop {
                    match chars.next() {
                        Some('"') => break,
                        Some('\\') => word.extend(chars.next()),
                        Some('\n') | None => return Err(Problem::at(&origin, "unclosed `\"`")),
                        Some(c) => word.push(c),
                    }
                }
                items.push(Sexp { form: Form::Word(word), origin: origin.clone() });
            }
            _ if open.is_empty() => {
                return Err(Problem::at(&origin, format!("expected `(`, found {c:?}")));
            }
            _ => {
                word.push(c);
                word.extend(std::iter::from_fn(|| chars.next_if(|&c| !is_delimiter(c))));
                items.push(Sexp { form: Form::Word(word), origin: origin.clone() });
            }
        }
    }
    if let Some((origin, _)) = open.last() {
        return Err(Problem::at(origin, "this `(` is never closed"));
    }
    items.pop().ok_or_else(|| Problem::at(&origin, "there is nothing to read"))
}
