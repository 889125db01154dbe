//! Templates such as `{who} [walk] to {to}`: their syntax, and the check of a world's.

use storyloom_story::{Domain, Origin, Param, Problem, Problems, World, did_you_mean};

use crate::english::verbs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// `{who}`: the argument at this position.
    Slot(usize),
    /// `{who's}`
    Owner(usize),
    /// `[walk]`, `[not walk]`, or `[dive|dove]`.
    Verb {
        base: String,
        past: String,
        denied: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template(pub Vec<Piece>);

impl Template {
    /// Reads a template whose `{names}` are those of `params`.
    pub fn parse(text: &str, params: &[Param]) -> Result<Self, String> {
        let template = Self::read(text, |name| {
            params.iter().position(|param| param.name == name).ok_or_else(|| {
                let hint = did_you_mean(name, params.iter().map(|param| param.name.as_str()));
                format!("there is no variable `{name}`{hint}")
            })
        })?;
        let goal = |piece: &Piece| matches!(piece, Piece::Owner(at) if params[*at].domain == Domain::Goals);
        match &template.0[..] {
            [] => Err("it is empty".to_owned()),
            pieces if pieces.iter().any(goal) => Err("a goal has no possessive".to_owned()),
            _ => Ok(template),
        }
    }

    /// Reads a template that the narrator wrote, whose slots are numbers.
    pub fn numbered(text: &str) -> Self {
        Self::read(text, |number| number.parse().map_err(|_| String::new()))
            .unwrap_or_else(|_| Self(vec![Piece::Text(text.to_owned())]))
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
                (_, Some(name)) => Piece::Owner(slot(name)?),
                _ => match ["'s", "’s"].iter().find_map(|mark| rest.strip_prefix(mark)) {
                    // `{who}'s` would otherwise give "him's".
                    Some(after) if !after.starts_with(char::is_alphanumeric) => {
                        rest = after;
                        Piece::Owner(slot(inner)?)
                    }
                    _ => Piece::Slot(slot(inner)?),
                },
            });
        }
        push_text(&mut pieces, rest);
        Ok(Self(pieces))
    }

    /// The slot that is the whole subject, and the pieces from its verb on.
    pub fn predicate(&self) -> Option<(usize, &[Piece])> {
        match &self.0[..] {
            [Piece::Slot(subject), Piece::Text(gap), Piece::Verb { .. }, ..] if gap == " " => {
                Some((*subject, &self.0[2..]))
            }
            _ => None,
        }
    }

    /// Whether it is one short clause, to which another can be joined with `and`.
    pub fn is_simple(&self) -> bool {
        let joins = |text: &str| {
            text.contains(|c: char| ",;:.!?\"“".contains(c))
                || [" and ", " but ", " that ", " who ", " as "].iter().any(|it| text.contains(it))
        };
        self.0.iter().filter(|piece| matches!(piece, Piece::Verb { .. })).count() == 1
            && !self.0.iter().any(|piece| matches!(piece, Piece::Text(text) if joins(text)))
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
    Ok(Piece::Verb { base, past, denied })
}

/// Finds each template of a world that the narrator could not use.
pub fn check(world: &World) -> Result<(), Problems> {
    let facts = world.predicates.iter().map(|it| (&it.wording, &it.params, &it.origin));
    let actions = world.actions.iter().map(|it| (&it.wording, &it.params, &it.origin));
    let mut problems = Vec::new();
    for (wording, params, origin) in facts.chain(actions) {
        for text in wording.says.iter().chain(&wording.says_not) {
            problems
                .extend(Template::parse(text, params).err().map(|why| fault(origin, text, &why)));
        }
        for text in wording.aims.iter().chain(&wording.aims_not) {
            let why = match Template::parse(text, params) {
                Ok(aim) if aim.predicate().is_some() || matches!(aim.0[0], Piece::Verb { .. }) => {
                    continue;
                }
                Ok(_) => "an aim starts with `[verb]` or with `{variable} [verb]`".to_owned(),
                Err(why) => why,
            };
            problems.push(fault(origin, text, &why));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
}

fn fault(origin: &Origin, text: &str, why: &str) -> Problem {
    Problem::at(origin, format!("in the template {text:?}, {why}"))
}
