//! The words for a number's values, and for the bounds that goals and conditions put on it.

use storyloom_story::{Bound, NumberId, World};

use super::{FactWords, or_else};
use crate::{english::words, template::Template};

/// For each value of a number, the least first, the templates that state it.
pub fn values(world: &World, id: NumberId) -> Vec<Vec<Template>> {
    (world[id].min..=world[id].max).map(|value| statements(world, id, value, None)).collect()
}

/// `{who} [have] at least three coins`
pub fn bound(world: &World, id: NumberId, bound: Bound) -> FactWords {
    let (Bound::AtLeast(value) | Bound::AtMost(value)) = bound;
    let (wording, says) = (&world[id].wording, statements(world, id, value, Some(bound)));
    FactWords {
        tellable: !wording.says.is_empty(),
        aims: parse(world, id, &wording.aims, value, Some(bound)),
        see_that: says.iter().map(|it| it.after("[see]")).collect(),
        says,
    }
}

pub fn parse(
    world: &World,
    id: NumberId,
    texts: &[String],
    value: i32,
    bound: Option<Bound>,
) -> Vec<Template> {
    texts.iter().flat_map(|text| Template::of_number(world, id, text, value, bound)).collect()
}

fn statements(world: &World, id: NumberId, value: i32, bound: Option<Bound>) -> Vec<Template> {
    let number = &world[id];
    or_else(parse(world, id, &number.wording.says, value, bound), || {
        let (noun, names) =
            (words(&number.name).join(" "), number.params.iter().map(|it| &it.name));
        let mut text = match names.clone().next() {
            Some(owner) => format!("{{{owner}'s}} {noun}"),
            None => format!("the {noun}"),
        };
        text.extend(names.skip(1).map(|name| format!(" for {{{name}}}")));
        text += &format!(" [stand] at {{{}}}", number.name);
        // A name may have characters that no template can.
        let bare = || vec![Template::numbered(&format!("the {noun} [stand] at {value}"))];
        or_else(parse(world, id, &[text], value, bound), bare)
    })
}
