//! Small bounded numbers: `number`, the comparisons and the changes.

use std::rc::Rc;

use mlua::{Lua, Result, Value, Variadic};
use storyloom_story::{Number, NumberId, Predicate, PredicateId, Quantity};

use super::{
    declare::Declaration,
    draft::{Call, Draft},
    formula::{Argument, Formula, Made, Shape, usage},
    word::Word,
};

/// No bound or amount is further than this from zero.
const FARTHEST: i32 = 1_000;

/// A whole number, or a number of the world with its arguments.
#[derive(Clone)]
pub(super) enum Amount<T = Argument> {
    Fixed(i32),
    Of(Quantity<T>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Set,
    Add,
    Subtract,
}

/// That one amount is at least so much above another.
#[derive(Clone)]
pub(super) struct Comparison<T = Argument> {
    pub greater: Amount<T>,
    pub lesser: Amount<T>,
    pub margin: i32,
}

pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    // For each word, the comparisons that it makes: whether the number is the greater, and by how much.
    let comparisons: [(_, &[_]); 5] = [
        ("at_least", &[(true, 0)]),
        ("at_most", &[(false, 0)]),
        ("more_than", &[(true, 1)]),
        ("less_than", &[(false, 1)]),
        ("exactly", &[(true, 0), (false, 0)]),
    ];
    for (name, sides) in comparisons {
        let function = move |call: &Call, args: Variadic<Value>| {
            call.hand_over(compare(call, name, sides, &args)?)
        };
        lua.globals().set(name, draft.function(lua, function)?)?;
    }
    for (name, how) in [("set", Change::Set), ("add", Change::Add), ("subtract", Change::Subtract)]
    {
        let function = move |call: &Call, args: Variadic<Value>| {
            call.hand_over(change(call, name, how, &args)?)
        };
        lua.globals().set(name, draft.function(lua, function)?)?;
    }
    let function = |call: &Call, args: Variadic<Value>| call.hand_over(transfer(call, &args)?);
    lua.globals().set("transfer", draft.function(lua, function)?)
}

/// `number "gold" { who, max = 5 }`
pub(super) fn declare(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    let Declaration { name, params, table } = declared;
    let whole = |key: &str, usual| match table.raw_get(key)? {
        Value::Nil => Ok(usual),
        value => call.integer(&value, -FARTHEST..=FARTHEST),
    };
    if !table.contains_key("max")? {
        call.mistake(format!("number `{name}` needs its greatest value, as in `max = 5`"))?;
    }
    let Some((min, max)) = whole("min", Some(0))?.zip(whole("max", None)?) else {
        return Ok(Some(Word::Mistake));
    };
    if !(1..=Number::WIDEST).contains(&(max - min)) {
        let widest = Number::WIDEST;
        let hint = if max > min { "; count in larger units" } else { "" };
        call.mistake(format!("the `max` of `{name}` must be 1 to {widest} above its `min`{hint}"))?;
        return Ok(Some(Word::Mistake));
    }
    let default = match table.raw_get("default")? {
        Value::Nil => None,
        value => call.integer(&value, min..=max)?,
    };
    let (default, origin) = (default.unwrap_or(0.clamp(min, max)), call.origin.clone());
    let mut wording = Default::default();
    super::wording::reword(call, &table, &mut wording, None)?;
    call.draft.spend((max - min) as usize * (1 + params.len()))?;

    let mut world = call.draft.world();
    let first = PredicateId(world.predicates.len());
    let number = Number { name, params, min, max, default, first, wording, origin };
    world.predicates.extend(number.levels().map(|level| Predicate {
        name: format!("{}{}{level}", number.name, if level > default { ">=" } else { "<" }),
        params: number.params.clone(),
        one: None,
        wording: Default::default(),
        origin: number.origin.clone(),
    }));
    world.numbers.push(number);
    Ok(Some(Word::Number(NumberId(world.numbers.len() - 1))))
}

/// `gold(who)`
pub(super) fn quantity(
    call: &Call,
    number: NumberId,
    args: &[Value],
) -> Result<Option<Quantity<Argument>>> {
    Ok(call.all(args, Call::argument)?.map(|args| Quantity { number, args }))
}

fn read_quantity(call: &Call, value: &Value) -> Result<Option<Quantity<Argument>>> {
    match Word::of(value) {
        Some(Word::Quantity(quantity)) => Ok(Some(Quantity::clone(&quantity))),
        Some(Word::Number(number)) => quantity(call, number, &[]),
        _ => call.expected("a number of the world, such as `gold(who)`", value),
    }
}

/// An amount for a number: another number, or a whole one within the range that `range` gives.
fn read_amount(
    call: &Call,
    value: &Value,
    of: Option<&Quantity<Argument>>,
    range: impl Fn(&Number) -> (i32, i32),
) -> Result<Option<Amount>> {
    if Word::of(value).is_some() {
        return Ok(read_quantity(call, value)?.map(Amount::Of));
    }
    let Some((whole, of)) = call.integer(value, -FARTHEST..=FARTHEST)?.zip(of) else {
        return Ok(None);
    };
    let (least, most) = range(&call.draft.world()[of.number]);
    if !(least..=most).contains(&whole) {
        let range = call.draft.world().show_range(of.number);
        call.mistake(format!("{range}, so this must be from {least} to {most}, not {whole}"))?;
        return Ok(None);
    }
    Ok(Some(Amount::Fixed(whole)))
}

fn values(number: &Number) -> (i32, i32) {
    (number.min, number.max)
}

fn steps(number: &Number) -> (i32, i32) {
    (0, number.max - number.min)
}

fn compare(call: &Call, name: &str, sides: &[(bool, i32)], args: &[Value]) -> Made {
    let [of, with] = args else { return usage(call, &format!("{name}(number, amount)")) };
    let of = read_quantity(call, of)?;
    // `more_than` the greatest value is never so.
    let range = |it: &Number| match sides[0] {
        (true, margin) => (it.min, it.max - margin),
        (false, margin) => (it.min + margin, it.max),
    };
    let Some((with, of)) = read_amount(call, with, of.as_ref(), range)?.zip(of) else {
        return Ok(None);
    };
    let parts = sides.iter().map(|&(is_greater, margin)| {
        let (own, other) = (Amount::Of(of.clone()), with.clone());
        let (greater, lesser) = if is_greater { (own, other) } else { (other, own) };
        call.make(Shape::Compare(Comparison { greater, lesser, margin }))
    });
    call.conjoin(parts.collect::<Result<_>>()?).map(Some)
}

fn change(call: &Call, name: &str, how: Change, args: &[Value]) -> Made {
    let [of, amount] = args else { return usage(call, &format!("{name}(number, amount)")) };
    let of = read_quantity(call, of)?;
    let amount =
        read_amount(call, amount, of.as_ref(), if how == Change::Set { values } else { steps })?;
    of.zip(amount).map(|(of, amount)| call.make(Shape::Change(of, how, amount))).transpose()
}

/// Takes from one number and adds to another. The step needs the first to have enough.
fn transfer(call: &Call, args: &[Value]) -> Made {
    let [from, to, amount] = args else { return usage(call, "transfer(from, to, amount)") };
    let (from, to) = (read_quantity(call, from)?, read_quantity(call, to)?);
    let amount = read_amount(call, amount, from.as_ref(), steps)?;
    let Some(((from, to), amount)) = from.zip(to).zip(amount) else { return Ok(None) };

    let margin = call.draft.world()[from.number].min;
    let enough = Comparison { greater: Amount::Of(from.clone()), lesser: amount.clone(), margin };
    let mut needs = vec![call.make(Shape::Compare(enough))?];
    if from.number == to.number {
        let same = from
            .args
            .iter()
            .zip(&to.args)
            .map(|(a, b)| call.make(Shape::Same(a.clone(), b.clone())));
        needs.push(call.make(Shape::No(call.conjoin(same.collect::<Result<_>>()?)?))?);
    }
    let parts: [Result<Rc<Formula>>; 3] = [
        call.make(Shape::Require(call.conjoin(needs)?)),
        call.make(Shape::Change(from, Change::Subtract, amount.clone())),
        call.make(Shape::Change(to, Change::Add, amount)),
    ];
    call.conjoin(parts.into_iter().collect::<Result<_>>()?).map(Some)
}
