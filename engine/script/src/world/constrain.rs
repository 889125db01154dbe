//! What an author asks of a story besides its ending: `must`, `never`, `in_order` and `length`.

use mlua::{Lua, Result, Value, Variadic};
use storyloom_story::{
    self as story, ActionId, Constraint, Demand, MOST_STEPS, Moment, StepPattern,
};

use super::{
    draft::{Call, Draft},
    lower::Scope,
    word::Word,
};

pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    let globals = lua.globals();
    globals.set("must", draft.function(lua, must)?)?;
    globals.set("never", draft.function(lua, never)?)?;
    globals.set("in_order", draft.function(lua, in_order)?)?;
    globals.set("length", draft.function(lua, length)?)?;
    globals.set("any", draft.call(lua).value(Word::Any)?)
}

fn must(call: &Call, args: Variadic<Value>) -> Result<()> {
    let each = moments(call, "`must`", &args)?.into_iter();
    demand(call, each.map(|moment| Demand::InOrder(vec![moment])))
}

fn never(call: &Call, args: Variadic<Value>) -> Result<()> {
    demand(call, moments(call, "`never`", &args)?.into_iter().map(Demand::Never))
}

fn in_order(call: &Call, args: Variadic<Value>) -> Result<()> {
    demand(call, [Demand::InOrder(moments(call, "`in_order`", &args)?)])
}

/// `length(7)` or `length { min = 5, max = 9 }`
fn length(call: &Call, args: Variadic<Value>) -> Result<()> {
    const USAGE: &str = "write `length(7)` or `length { min = 5, max = 9 }`, with either or both";
    let steps = |value: &Value| match value {
        Value::Nil => Ok(None),
        value => call.whole_number(value, 0..=MOST_STEPS),
    };
    let (least, most) = match &args[..] {
        [Value::Table(range)] => {
            if !call.items(range, "`length`", &["min", "max"])?.is_empty() || range.is_empty() {
                return call.mistake(USAGE);
            }
            (steps(&range.raw_get("min")?)?, steps(&range.raw_get("max")?)?)
        }
        [exactly] => call.whole_number(exactly, 0..=MOST_STEPS)?.map(|it| (it, it)).unzip(),
        _ => return call.mistake(USAGE),
    };
    if let Some((least, most)) = least.zip(most).filter(|(least, most)| least > most) {
        return call.mistake(format!("no length is at least {least} and at most {most}"));
    }
    demand(call, least.map(Demand::AtLeast).into_iter().chain(most.map(Demand::AtMost)))
}

fn demand(call: &Call, demands: impl IntoIterator<Item = Demand>) -> Result<()> {
    for demand in demands {
        call.draft.spend(1)?;
        let origin = Some(call.origin.clone());
        call.draft.world().constraints.push(Constraint { demand, origin });
    }
    Ok(())
}

/// The items of one list, or else the arguments, less those that are mistakes.
fn moments(call: &Call, what: &str, args: &[Value]) -> Result<Vec<Moment>> {
    let items = match args {
        [Value::Table(list)] => &call.items(list, what, &[])?,
        args => args,
    };
    moments_in(call, "the constraint", items)
}

/// Each item as a moment, less those that are mistakes. Messages call what has them `owner`.
pub(super) fn moments_in(call: &Call, owner: &str, items: &[Value]) -> Result<Vec<Moment>> {
    call.each(items, |call, item| match Word::of(item) {
        Some(Word::Action(action)) => Ok(Some(Moment::Event(StepPattern { action, args: vec![] }))),
        Some(Word::Event(pattern)) => {
            call.draft.spend(pattern.args.len())?;
            Ok(Some(Moment::Event(StepPattern::clone(&pattern))))
        }
        Some(Word::Fact(_) | Word::Formula(_)) => state(call, owner, item),
        None if item.is_table() => state(call, owner, item),
        _ => call.expected("an event or a condition", item),
    })
}

fn state(call: &Call, owner: &str, value: &Value) -> Result<Option<Moment>> {
    let Some(formula) = call.formula(value, 0)? else { return Ok(None) };
    Ok(Scope::new(call.draft, owner.into(), &[]).condition(&formula)?.map(Moment::State))
}

/// `slay(aladdin, any)`
pub(super) fn event(call: &Call, action: ActionId, args: &[Value]) -> Result<Option<Word>> {
    let args = call.all(args, |call, arg| match Word::of(arg) {
        Some(Word::Any) => Ok(Some(None)),
        Some(Word::Thing(thing)) => Ok(Some(Some(story::Value::Thing(thing)))),
        Some(Word::Fact(_) | Word::Formula(_)) => {
            let Some(formula) = call.formula(arg, 0)? else { return Ok(None) };
            Ok(Scope::new(call.draft, "the constraint".into(), &[])
                .task(&formula)?
                .map(|task| Some(story::Value::Goal(task))))
        }
        _ => call.expected("a thing, a goal or `any`", arg),
    })?;
    Ok(args.map(|args| Word::Event(StepPattern { action, args }.into())))
}
