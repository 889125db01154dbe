//! Numbers in templates: `{gold}`, `{gold(who)}` and `{wounds|wound}`.
//!
//! A template with an amount stands for one plain template for each value, so that writing and
//! reading need know no more of numbers than which of those applies.

use storyloom_story::{
    Bound, NumberId, Param, Quantity, Term, ThingId, Variable, World, did_you_mean,
};

use super::Template;
use crate::english::{amounts, nouns};

/// The most plain templates that one may stand for.
const MOST_VARIANTS: usize = 500;

/// When a template applies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Guard {
    /// The index of the action's case that it belongs to, if any.
    pub case: Option<usize>,
    /// The values that it names.
    pub values: Vec<(Quantity<Term>, i32)>,
}

/// One amount in a template's text.
struct Blank<'t> {
    before: &'t str,
    after: &'t str,
    of: Quantity<Term>,
    /// The singular of the noun that it counts and perhaps the plural, or nothing.
    noun: Vec<&'t str>,
}

impl Blank<'_> {
    fn filled(&self, qualifier: &str, value: i32) -> String {
        let noun = match (&self.noun[..], value.abs()) {
            ([], _) => String::new(),
            ([one, ..], 1) | ([_, one, ..], _) => format!(" {one}"),
            ([one], _) => format!(" {}", nouns::plural(one)),
        };
        let counts = !noun.is_empty()
            || self.after.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_alphabetic));
        let amount = if value == 0 && counts && qualifier.is_empty() {
            "no".to_owned()
        } else {
            amounts::word(value)
        };
        format!("{}{qualifier}{amount}{noun}{}", self.before, self.after)
    }
}

/// The first amount in a text. In the wording of its `own` number, that needs no arguments.
fn first_blank<'t>(
    world: &World,
    text: &'t str,
    params: &[Param],
    own: Option<NumberId>,
) -> Result<Option<Blank<'t>>, String> {
    let mut from = 0;
    while let Some(open) = text[from..].find('{').map(|at| from + at) {
        let doubled = text[open..].starts_with("{{");
        from = open + 1 + usize::from(doubled);
        let Some((inner, after)) = text[from..].split_once('}').filter(|_| !doubled) else {
            continue;
        };
        let mut parts = inner.split('|').map(str::trim);
        let call = parts.next().unwrap_or_default();
        let (name, args) =
            call.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((call, ""));
        let name = name.trim();
        let number = world.numbers.iter().position(|it| it.name == name).map(NumberId);
        let number = match number {
            _ if name == inner.trim() && params.iter().any(|it| it.name == name) => continue,
            None if name == inner.trim() => continue,
            None => {
                let hint = did_you_mean(name, world.numbers.iter().map(|it| &*it.name));
                return Err(format!("there is no number `{name}`{hint}"));
            }
            Some(number) => number,
        };
        if own.is_some_and(|it| it != number) {
            return Err(format!("the wording of one number cannot tell another, `{name}`"));
        }
        let args = args.split(',').map(str::trim).filter(|it| !it.is_empty());
        let args = args.map(|it| term(world, it, params)).collect::<Result<Vec<_>, _>>()?;
        let wanted = &world[number].params;
        if own.is_none() && args.len() != wanted.len() {
            let names = Vec::from_iter(wanted.iter().map(|it| &*it.name)).join(", ");
            return Err(format!("`{name}` needs its arguments, as in `{{{name}({names})}}`"));
        }
        let of = Quantity { number, args };
        return Ok(Some(Blank { before: &text[..open], after, of, noun: parts.collect() }));
    }
    Ok(None)
}

fn term(world: &World, name: &str, params: &[Param]) -> Result<Term, String> {
    let variable =
        params.iter().position(|it| it.name == name).map(|at| Term::Variable(Variable(at)));
    let thing = || world.things.iter().position(|it| it.name.to_lowercase() == name.to_lowercase());
    variable.or_else(|| thing().map(|at| Term::Thing(ThingId(at)))).ok_or_else(|| {
        let known =
            params.iter().map(|it| &*it.name).chain(world.things.iter().map(|it| &*it.name));
        format!("there is no variable or thing `{name}`{}", did_you_mean(name, known))
    })
}

impl Template {
    /// Reads the template of an action or an ending, once for each value of each amount in it.
    pub fn variants(world: &World, text: &str, params: &[Param]) -> Result<Vec<Self>, String> {
        let (mut all, mut open) = (Vec::new(), vec![(text.to_owned(), Vec::new())]);
        while let Some((text, values)) = open.pop() {
            if all.len() + open.len() > MOST_VARIANTS {
                return Err("there are too many amounts; tell two at most".to_owned());
            }
            let Some(blank) = first_blank(world, &text, params, None)? else {
                all.push(Self {
                    guard: Guard { case: None, values },
                    ..Self::parse(&text, params)?
                });
                continue;
            };
            let number = &world[blank.of.number];
            for value in (number.min..=number.max).rev() {
                let values = [&values[..], &[(blank.of.clone(), value)]].concat();
                open.push((blank.filled("", value), values));
            }
        }
        Ok(all)
    }

    /// Reads a number's own template, as it tells a value or, given one, a bound at that value.
    pub fn of_number(
        world: &World,
        id: NumberId,
        text: &str,
        value: i32,
        bound: Option<Bound>,
    ) -> Result<Self, String> {
        let number = &world[id];
        let qualifier = match bound {
            Some(Bound::AtLeast(_)) if value < number.max => "at least ",
            Some(Bound::AtMost(_)) if value > number.min => "at most ",
            _ => "",
        };
        let mut filled = text.to_owned();
        while let Some(blank) = first_blank(world, &filled, &number.params, Some(id))? {
            filled = blank.filled(qualifier, value);
        }
        let template = Self::parse(&filled, &number.params)?;
        if filled == text {
            return Err(format!("the amount is missing; put `{{{}}}` where it goes", number.name));
        }
        Ok(template)
    }
}
