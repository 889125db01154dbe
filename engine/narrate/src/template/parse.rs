//! The syntax of a template.

use storyloom_story::{Domain, Origin, Param, Problem, did_you_mean};

use super::{Number, Piece, Slot, Template, Verb};
use crate::english::{nouns::Case, verbs};

/// What is wrong with a template, at its place.
pub fn fault(origin: &Origin, text: &str, why: &str) -> Problem {
    Problem::at(origin, format!("in the template {text:?}, {why}"))
}

impl Template {
    /// Reads a template whose `{names}` are those of `params`.
    pub fn parse(text: &str, params: &[Param]) -> Result<Self, String> {
        let names: Vec<_> = params.iter().map(|param| param.name.as_str()).collect();
        let template = Self::with_names(text, &names)?;
        let owns = |it: &Slot| it.case == Case::Possessive && params[it.at].domain == Domain::Goals;
        if template.slots().any(owns) {
            return Err("a goal has no possessive".to_owned());
        }
        Ok(template)
    }

    /// Reads a template whose slots have these names.
    pub fn with_names(text: &str, names: &[&str]) -> Result<Self, String> {
        let template = Self::read(text, |name| {
            names.iter().position(|it| *it == name).ok_or_else(|| {
                let hint = did_you_mean(name, names.to_vec());
                let hint =
                    if hint.is_empty() { "; write a thing's name as plain words" } else { &hint };
                format!("there is no variable `{name}`{hint}")
            })
        })?;
        if template.pieces.is_empty() { Err("it is empty".to_owned()) } else { Ok(template) }
    }

    /// Reads a template that the narrator wrote, whose slots are numbers.
    pub fn numbered(text: &str) -> Self {
        Self::read(text, |number| number.parse().map_err(|_| String::new()))
            .unwrap_or_else(|_| Self::new(vec![Piece::Text(text.to_owned())]))
    }

    fn read(text: &str, slot: impl Fn(&str) -> Result<usize, String>) -> Result<Self, String> {
        let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut rest = spaced.strip_suffix('.').filter(|it| !it.ends_with('.')).unwrap_or(&spaced);
        let mut pieces = Vec::new();
        while let Some(at) = rest.find(['{', '}', '[', ']']) {
            push_text(&mut pieces, &rest[..at]);
            let (bracket, after) = rest[at..].split_at(1);
            if let Some(after) = after.strip_prefix(bracket) {
                push_text(&mut pieces, bracket);
                rest = after;
                continue;
            }
            let close = match bracket {
                "{" => '}',
                "[" => ']',
                _ => return Err(format!("a `{bracket}` closes nothing")),
            };
            let inner;
            (inner, rest) = after
                .split_once(close)
                .filter(|(inner, _)| !inner.contains(['{', '}', '[', ']']))
                .ok_or_else(|| format!("a `{bracket}` is not closed"))?;
            let inner = inner.trim();
            pieces.push(match (close, strip_owner(inner)) {
                (']', _) => verb(inner)?,
                (_, Some(name)) => Piece::slot(slot(name)?, Case::Possessive),
                _ => match ["'s", "’s"].iter().find_map(|mark| rest.strip_prefix(mark)) {
                    // `{who}'s` would otherwise give "him's".
                    Some(after) if !after.starts_with(char::is_alphanumeric) => {
                        rest = after;
                        Piece::slot(slot(inner)?, Case::Possessive)
                    }
                    _ => Piece::slot(slot(inner)?, Case::Object),
                },
            });
        }
        push_text(&mut pieces, rest);
        Ok(Self::new(pieces))
    }
}

fn strip_owner(name: &str) -> Option<&str> {
    name.strip_suffix("'s").or_else(|| name.strip_suffix("’s"))
}

fn push_text(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => pieces.push(Piece::Text(text.to_owned())),
    }
}

fn verb(inner: &str) -> Result<Piece, String> {
    let (denied, forms) = inner.strip_prefix("not ").map_or((false, inner), |forms| (true, forms));
    let (base, past) =
        forms.split_once('|').map_or((forms, None), |(base, past)| (base, Some(past)));
    let base = base.trim().to_lowercase();
    if base.is_empty() || !base.chars().all(|letter| letter.is_alphanumeric() || letter == '-') {
        return Err(format!("`[{inner}]` should hold one verb, as in `[set] out`"));
    }
    if past.is_none() && verbs::is_inflected(&base) {
        return Err(format!(
            "`[{inner}]` should hold a verb's plain form, such as `[be]` or `[walk]`"
        ));
    }
    let past = past.map_or_else(|| verbs::past(&base), |past| past.trim().to_owned());
    Ok(Piece::Verb(Verb { base, past, denied, main: true, number: Number::Singular }))
}
