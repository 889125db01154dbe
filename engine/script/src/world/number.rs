//! Small bounded numbers: `number`, the comparisons and the changes, and the plain facts that
//! they become. [`storyloom_story::Number`] has the encoding.

use std::rc::Rc;

use mlua::{Lua, Result, Value, Variadic};
use storyloom_story::{
    Atom, Bound, Condition, Effect, Fact, Literal, Number, NumberId, Origin, Predicate,
    PredicateId, Quantity, Term, World,
};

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

/// Turns numbers, whose variables have their positions by now, into facts.
pub(super) struct Encoder<'a> {
    pub world: &'a World,
    pub origin: &'a Origin,
}

impl Encoder<'_> {
    /// The one literal that a comparison with a fixed amount comes to, or whether it always holds.
    pub fn literal(
        &self,
        it: &Comparison<Term>,
    ) -> Option<std::result::Result<Literal<Fact<Term>>, bool>> {
        match (&it.greater, &it.lesser) {
            (Amount::Of(of), Amount::Fixed(least)) => {
                Some(self.world.bounded(of, Bound::AtLeast(least + it.margin)))
            }
            (Amount::Fixed(most), Amount::Of(of)) => {
                Some(self.world.bounded(of, Bound::AtMost(most - it.margin)))
            }
            _ => None,
        }
    }

    pub fn comparison(&self, it: &Comparison<Term>) -> Condition {
        match (&it.greater, &it.lesser) {
            // Some value lies between the two.
            (Amount::Of(greater), Amount::Of(lesser)) => {
                let number = &self.world[lesser.number];
                let between = (number.min..=number.max).filter_map(|value| {
                    self.within(&[
                        (greater, Bound::AtLeast(value + it.margin)),
                        (lesser, Bound::AtMost(value)),
                    ])
                });
                Condition::Any(between.collect())
            }
            _ => self.condition(self.literal(it).unwrap_or(Err(false))),
        }
    }

    pub fn change(&self, of: &Quantity<Term>, how: Change, amount: &Amount<Term>) -> Vec<Effect> {
        let by = match amount {
            Amount::Fixed(by) => *by,
            Amount::Of(source) => {
                let number = &self.world[source.number];
                let cases = (number.min..=number.max).filter_map(|value| {
                    let is = self.within(&[
                        (source, Bound::AtLeast(value)),
                        (source, Bound::AtMost(value)),
                    ])?;
                    Some(Effect::When(is, self.change(of, how, &Amount::Fixed(value))))
                });
                return cases.collect();
            }
        };
        let rise = match how {
            Change::Set => {
                return self.world.valued(of, by).into_iter().map(|it| self.assert(it)).collect();
            }
            Change::Add => by,
            Change::Subtract => -by,
        };
        // What was at least 2 is at least 3 after a rise of 1, and likewise downwards.
        let effects = self.world[of.number].levels().filter(|_| rise != 0).filter_map(|level| {
            let (before, after) = match rise > 0 {
                true => (Bound::AtLeast(level - rise), Bound::AtLeast(level)),
                false => (Bound::AtMost(level - 1 - rise), Bound::AtMost(level - 1)),
            };
            let effect = self.assert(self.world.bounded(of, after).ok()?);
            match self.world.bounded(of, before) {
                Err(always) => always.then_some(effect),
                literal => Some(Effect::When(self.condition(literal), vec![effect])),
            }
        });
        effects.collect()
    }

    /// That all these bounds are met, unless one never is.
    fn within(&self, bounds: &[(&Quantity<Term>, Bound)]) -> Option<Condition> {
        let literals =
            Vec::from_iter(bounds.iter().map(|&(of, bound)| self.world.bounded(of, bound)));
        let possible = !literals.contains(&Err(false));
        let open = literals.into_iter().filter(|it| it.is_ok());
        possible.then(|| Condition::All(open.map(|it| self.condition(it)).collect()))
    }

    fn condition(&self, literal: std::result::Result<Literal<Fact<Term>>, bool>) -> Condition {
        match literal {
            Ok(Literal { atom, positive }) => {
                let atom = Condition::Atom(Atom::Fact(atom), self.origin.clone());
                if positive { atom } else { Condition::Not(atom.into()) }
            }
            Err(true) => Condition::All(Vec::new()),
            Err(false) => Condition::Any(Vec::new()),
        }
    }

    fn assert(&self, Literal { atom, positive }: Literal<Fact<Term>>) -> Effect {
        Effect::Assert(Literal { atom: Atom::Fact(atom), positive }, self.origin.clone())
    }
}
