//! Conditions and effects as a script writes them, and the functions that make them.
//!
//! One formula may serve as either, and in several actions, so its variables are still names.

use std::rc::Rc;

use mlua::{Error, Function, Lua, Result, Value, Variadic};
use storyloom_story::{Domain, Origin, Param, PredicateId, Quantity, ThingId};

use super::{
    draft::{Call, Draft},
    number::{Amount, Change, Comparison},
    word::Word,
};

/// A world travels as JSON, whose readers limit nesting.
const MAX_DEPTH: usize = 24;

pub(super) struct Formula {
    pub shape: Shape,
    pub origin: Origin,
    depth: usize,
}

pub(super) enum Shape {
    Fact(PredicateId, Vec<Argument>),
    /// The goal that is passed to the action.
    Goal(Rc<Param>),
    Wants {
        who: Argument,
        goal: Rc<Formula>,
    },
    Delegated {
        by: Argument,
        goal: Rc<Formula>,
        to: Argument,
    },
    Same(Argument, Argument),
    No(Rc<Formula>),
    All(Vec<Rc<Formula>>),
    Either(Vec<Rc<Formula>>),
    Every(Vec<Param>, Rc<Formula>),
    Some(Vec<Param>, Rc<Formula>),
    When(Rc<Formula>, Rc<Formula>),
    Compare(Comparison),
    Change(Quantity<Argument>, Change, Amount),
    /// Among effects, something that their rule needs.
    Require(Rc<Formula>),
}

#[derive(Clone)]
pub(super) enum Argument {
    Thing(ThingId),
    Variable(Rc<Param>),
}

/// A formula, or nothing after a mistake.
pub(super) type Made = Result<Option<Rc<Formula>>>;

pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    type Make = fn(&Call, &[Value]) -> Made;
    let simple: [(_, Make); 7] = [
        ("no", no),
        ("all", |call, args| call.list(args).map(Some)),
        ("either", either),
        ("same", same),
        ("different", different),
        ("wants", wants),
        ("delegated", delegated),
    ];
    for (name, make) in simple {
        let function = move |call: &Call, args: Variadic<Value>| call.hand_over(make(call, &args)?);
        lua.globals().set(name, draft.function(lua, function)?)?;
    }
    for (name, shape) in [("every", Shape::Every as fn(_, _) -> _), ("some", Shape::Some)] {
        let quantify = move |call: &Call, variables: Variadic<Value>| {
            let params = call.all(&variables, Call::param)?;
            with_body(call, move |body| Some(shape(params.clone()?, body)))
        };
        lua.globals().set(name, draft.function(lua, quantify)?)?;
    }
    let when = |call: &Call, condition: Variadic<Value>| {
        let condition = call.list(&condition)?;
        call.draft.function(call.lua, move |call, body: Variadic<Value>| {
            let first =
                body.first().map(|it| it.as_table().map_or(Ok(it.clone()), |it| it.raw_get(1)));
            if first.transpose()?.is_some_and(|it| it.is_string()) {
                let texts = match &body[..] {
                    [Value::Table(list)] => &call.items(list, "the list", &[])?,
                    texts => texts,
                };
                return call
                    .value(Word::Case(condition.clone(), call.each(texts, Call::text)?.into()));
            }
            call.hand_over(Some(call.make(Shape::When(condition.clone(), call.list(&body)?))?))
        })
    };
    lua.globals().set("when", draft.function(lua, when)?)
}

/// The function that takes the `{ ... }` after `every(x)` or `some(x)`.
fn with_body(
    call: &Call,
    shape: impl Fn(Rc<Formula>) -> Option<Shape> + 'static,
) -> Result<Function> {
    call.draft.function(call.lua, move |call, body: Variadic<Value>| {
        call.hand_over(shape(call.list(&body)?).map(|shape| call.make(shape)).transpose()?)
    })
}

pub(super) fn fact(call: &Call, predicate: PredicateId, args: &[Value]) -> Made {
    call.all(args, Call::argument)?.map(|args| call.make(Shape::Fact(predicate, args))).transpose()
}

fn no(call: &Call, args: &[Value]) -> Made {
    let [one] = args else { return usage(call, "no(condition)") };
    call.formula(one, 0)?.map(|inner| call.make(Shape::No(inner))).transpose()
}

fn either(call: &Call, args: &[Value]) -> Made {
    let choices = match args {
        [Value::Table(table)] => &call.items(table, "`either`", &[])?,
        args => args,
    };
    call.make(Shape::Either(call.each(choices, |call, choice| call.formula(choice, 0))?)).map(Some)
}

fn same(call: &Call, args: &[Value]) -> Made {
    match call.all(args, Call::argument)?.as_deref() {
        Some([a, b]) => call.make(Shape::Same(a.clone(), b.clone())).map(Some),
        Some(_) => usage(call, "same(a, b)"),
        None => Ok(None),
    }
}

fn different(call: &Call, args: &[Value]) -> Made {
    if args.len() < 2 {
        return usage(call, "different(a, b, ...)");
    }
    let Some(args) = call.all(args, Call::argument)? else { return Ok(None) };
    let mut pairs = Vec::new();
    for (index, b) in args.iter().enumerate() {
        for a in &args[..index] {
            pairs.push(call.make(Shape::No(call.make(Shape::Same(a.clone(), b.clone()))?))?);
        }
    }
    call.conjoin(pairs).map(Some)
}

fn wants(call: &Call, args: &[Value]) -> Made {
    let [who, _, ..] = args else { return usage(call, "wants(who, goal, ...)") };
    let (Some(who), Some(goal)) = (call.argument(who)?, call.whole(&args[1..], 0)?) else {
        return Ok(None);
    };
    call.make(Shape::Wants { who, goal }).map(Some)
}

fn delegated(call: &Call, args: &[Value]) -> Made {
    let [by, goal, to] = args else { return usage(call, "delegated(by, goal, to)") };
    match (call.argument(by)?, call.formula(goal, 0)?, call.argument(to)?) {
        (Some(by), Some(goal), Some(to)) => call.make(Shape::Delegated { by, goal, to }).map(Some),
        _ => Ok(None),
    }
}

pub(super) fn usage(call: &Call, form: &str) -> Made {
    call.mistake(format!("the wrong number of arguments; write `{form}`")).map(|()| None)
}

fn too_deep() -> Error {
    Error::runtime(format!("this is nested over {MAX_DEPTH} deep, or is a list that holds itself"))
}

impl Call<'_> {
    pub(super) fn argument(&self, value: &Value) -> Result<Option<Argument>> {
        match Word::of(value) {
            Some(Word::Thing(id)) => Ok(Some(Argument::Thing(id))),
            Some(Word::Variable(param)) if param.domain != Domain::Goals => {
                Ok(Some(Argument::Variable(param)))
            }
            _ => self.expected("a thing or a variable", value),
        }
    }

    /// All of the values, leaving out mistakes so that the rest are still checked.
    pub(super) fn list(&self, values: &[Value]) -> Result<Rc<Formula>> {
        self.conjoin(self.each(values, |call, value| call.formula(value, 0))?)
    }

    /// All of the values, or nothing if any is a mistake.
    fn whole(&self, values: &[Value], depth: usize) -> Made {
        let parts = self.all(values, |call, value| call.formula(value, depth))?;
        parts.map(|parts| self.conjoin(parts)).transpose()
    }

    /// Reads a value that lies within `depth` tables.
    pub(super) fn formula(&self, value: &Value, depth: usize) -> Made {
        match (Word::of(value), value) {
            (Some(Word::Formula(formula)), _) => Ok(Some(formula)),
            (Some(Word::Fact(predicate)), _) => fact(self, predicate, &[]),
            (Some(Word::Variable(param)), _) if param.domain == Domain::Goals => {
                self.make(Shape::Goal(param)).map(Some)
            }
            (_, Value::Table(_)) if depth > MAX_DEPTH => Err(too_deep()),
            (_, Value::Table(table)) => {
                let items = self.items(table, "the list", &[])?;
                let parts = self.each(&items, |call, item| call.formula(item, depth + 1))?;
                (items.is_empty() || !parts.is_empty()).then(|| self.conjoin(parts)).transpose()
            }
            _ => self.expected("a fact or a condition", value),
        }
    }

    pub(super) fn conjoin(&self, parts: Vec<Rc<Formula>>) -> Result<Rc<Formula>> {
        match <[_; 1]>::try_from(parts) {
            Ok([only]) => Ok(only),
            Err(parts) => self.make(Shape::All(parts)),
        }
    }

    pub(super) fn make(&self, shape: Shape) -> Result<Rc<Formula>> {
        self.draft.spend(1)?;
        let depth = match &shape {
            Shape::Fact(..) | Shape::Goal(_) | Shape::Same(..) | Shape::Compare(_) => 0,
            // These become several levels of conditions and effects.
            Shape::Change(..) => 3,
            Shape::Wants { goal: inner, .. }
            | Shape::Delegated { goal: inner, .. }
            | Shape::No(inner)
            | Shape::Require(inner)
            | Shape::Every(_, inner)
            | Shape::Some(_, inner) => inner.depth + 1,
            Shape::All(parts) | Shape::Either(parts) => {
                parts.iter().map(|part| part.depth).max().unwrap_or(0) + 1
            }
            Shape::When(condition, body) => condition.depth.max(body.depth) + 1,
        };
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(Rc::new(Formula { shape, origin: self.origin.clone(), depth }))
    }

    pub(super) fn hand_over(&self, formula: Option<Rc<Formula>>) -> Result<Value> {
        self.value(formula.map_or(Word::Mistake, Word::Formula))
    }
}
