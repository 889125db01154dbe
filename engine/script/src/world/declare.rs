//! The functions that add to a world: `kind`, `fact`, `action`, `start` and their like.

use std::collections::HashSet;

use mlua::{Function, Lua, Result, Table, Value};
use storyloom_story::{
    Action, ActionId, Condition, Domain, Effect, Kind, KindId, Param, Predicate, PredicateId,
    Thing, ThingId, ThingWording, Trigger, Wording,
};

use super::{
    draft::{Call, Draft},
    lower::Scope,
    word::Word,
    wording,
};

pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    let globals = lua.globals();
    globals.set("title", draft.function(lua, title)?)?;
    globals.set("rules", draft.function(lua, rules)?)?;
    globals.set("imagination", draft.function(lua, imagination)?)?;
    globals.set("kind", draft.function(lua, kind)?)?;
    globals.set("goal", draft.function(lua, goal)?)?;
    globals.set("start", draft.function(lua, start)?)?;
    globals.set("ending", draft.function(lua, ending)?)?;
    let tabled: [(_, _, Body); 4] = [
        ("fact", wording::FACT_KEYS, fact),
        ("action", &["by", "needs", "makes", "says", "reads"], action),
        ("happening", &["needs", "makes", "says", "reads"], happening),
        ("trigger", &["needs", "makes"], trigger),
    ];
    for (sort, keys, body) in tabled {
        let begin = move |call: &Call, name: Value| declaration(call, sort, &name, keys, body);
        globals.set(sort, draft.function(lua, begin)?)?;
    }
    Ok(())
}

/// `sort "name" { params..., key = value }`, read as far as all sorts are alike.
struct Declaration {
    name: String,
    params: Vec<Param>,
    wording: Wording,
    table: Table,
}

type Body = fn(&Call, Declaration) -> Result<Option<Word>>;

/// The function that takes a declaration's table.
fn declaration(
    call: &Call,
    sort: &'static str,
    name: &Value,
    keys: &'static [&str],
    body: Body,
) -> Result<Function> {
    let name = call.name(name)?;
    let what = format!("{sort} `{}`", name.as_deref().unwrap_or("?"));
    call.draft.tabled(call, &what.clone(), move |call, table| {
        let params = call.all(&call.items(&table, &what, keys)?, Call::param)?;
        let mut names = HashSet::new();
        for param in params.iter().flatten().filter(|param| !names.insert(&param.name)) {
            call.mistake(format!("{what} has two variables called `{}`", param.name))?;
        }
        let wording = wording::templates(call, &table)?;
        let (Some(name), Some(params)) = (name.clone(), params) else {
            return call.value(Word::Mistake);
        };
        body(call, Declaration { name, params, wording, table })?
            .map_or(Ok(Value::Nil), |word| call.value(word))
    })
}

fn fact(
    call: &Call,
    Declaration { name, params, wording, .. }: Declaration,
) -> Result<Option<Word>> {
    let predicates = &mut call.draft.world().predicates;
    predicates.push(Predicate { name, params, one: None, wording, origin: call.origin.clone() });
    Ok(Some(Word::Fact(PredicateId(predicates.len() - 1))))
}

fn action(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    let by = call.one_or_more(&declared.table, "by")?;
    if by.is_empty() {
        let name = &declared.name;
        call.mistake(format!("action `{name}` needs `by`; what nobody does is a `happening`"))?;
    }
    add_action(call, declared, &by)
}

fn happening(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    add_action(call, declared, &[])
}

fn add_action(call: &Call, declared: Declaration, by: &[Value]) -> Result<Option<Word>> {
    let mut scope = Scope::new(call.draft, format!("`{}`", declared.name), &declared.params);
    let mut actors = Vec::new();
    for actor in call.each(by, Call::argument)? {
        actors.extend(scope.term(&actor, &call.origin)?);
    }
    let (precondition, effects) = rule(call, &mut scope, &declared.table)?;
    let Declaration { name, params, wording, .. } = declared;
    let (precondition, origin) = (precondition.unwrap_or(NEVER), call.origin.clone());
    let action = Action {
        name,
        params,
        actors,
        precondition,
        effects,
        weight: 1.0,
        tags: Default::default(),
        wording,
        origin,
    };
    let actions = &mut call.draft.world().actions;
    actions.push(action);
    Ok(Some(Word::Action(ActionId(actions.len() - 1))))
}

fn trigger(call: &Call, declared: Declaration) -> Result<Option<Word>> {
    let Declaration { name, params, table, .. } = declared;
    let (condition, effects) =
        rule(call, &mut Scope::new(call.draft, format!("`{name}`"), &params), &table)?;
    let (condition, origin) = (condition.unwrap_or(NEVER), call.origin.clone());
    call.draft.world().triggers.push(Trigger { name, params, condition, effects, origin });
    Ok(None)
}

/// Stands for a condition that was a mistake.
const NEVER: Condition = Condition::Any(Vec::new());

/// A table's `needs` and `makes`.
fn rule(call: &Call, scope: &mut Scope, table: &Table) -> Result<(Option<Condition>, Vec<Effect>)> {
    let needs = call.list(&call.one_or_more(table, "needs")?)?;
    let makes = call.list(&call.one_or_more(table, "makes")?)?;
    Ok((scope.condition(&needs)?, scope.effects(&makes)?))
}

fn start(call: &Call, facts: mlua::Variadic<Value>) -> Result<()> {
    let effects = Scope::new(call.draft, "the start".into(), &[]).effects(&*call.list(&facts)?)?;
    call.draft.world().start.extend(effects);
    Ok(())
}

fn ending(call: &Call, facts: mlua::Variadic<Value>) -> Result<()> {
    let ending =
        Scope::new(call.draft, "the ending".into(), &[]).condition(&*call.list(&facts)?)?;
    call.draft.set_ending(ending.unwrap_or(NEVER), &call.origin)
}

fn title(call: &Call, title: Value) -> Result<()> {
    if let Some(title) = call.name(&title)? {
        call.draft.world().name = title;
    }
    Ok(())
}

fn rules(call: &Call, name: Value) -> Result<()> {
    match call.name(&name)?.map(|name| name.parse()) {
        Some(Ok(rules)) => call.draft.world().rules = rules,
        Some(Err(message)) => call.mistake(message)?,
        None => {}
    }
    Ok(())
}

fn imagination(call: &Call, steps: Value) -> Result<()> {
    if let Some(steps) = call.whole_number(&steps, 1..=storyloom_story::World::MOST_IMAGINATION)? {
        call.draft.world().imagination = steps;
    }
    Ok(())
}

fn kind(call: &Call, name: Value) -> Result<Value> {
    let Some(name) = call.name(&name)? else { return call.value(Word::Mistake) };
    let id = KindId(call.draft.world().kinds.len());
    call.draft.world().kinds.push(Kind { name, parents: Vec::new(), origin: call.origin.clone() });
    call.value(Word::Kind(id))
}

/// The kinds under a table's `is`, which has no unnamed items.
fn further_kinds(call: &Call, table: &Table, what: &str, keys: &[&str]) -> Result<Vec<KindId>> {
    if !call.items(table, what, keys)?.is_empty() {
        call.mistake(format!("each item of {what} needs a key, as in `{{ is = Person }}`"))?;
    }
    call.each(&call.one_or_more(table, "is")?, |call, value| match Word::of(value) {
        Some(Word::Kind(id)) => Ok(Some(id)),
        _ => call.expected("a kind", value),
    })
}

/// `kind "King" { is = Person }`
pub(super) fn parents(call: &Call, id: KindId, table: &Table) -> Result<()> {
    let what = Word::Kind(id).describe(&call.draft.world());
    let parents = further_kinds(call, table, &what, &["is"])?;
    call.draft.world().kinds[id.0].parents.extend(parents);
    Ok(())
}

/// `Person.named "Ada"`
pub(super) fn thing(call: &Call, kind: KindId, name: &Value) -> Result<Value> {
    let Some(name) = call.name(name)? else { return call.value(Word::Mistake) };
    let id = ThingId(call.draft.world().things.len());
    let (wording, origin) = (ThingWording::default(), call.origin.clone());
    call.draft.world().things.push(Thing {
        name,
        kinds: vec![kind],
        tags: Default::default(),
        wording,
        origin,
    });
    call.value(Word::Thing(id))
}

/// `Person.named "Ada" { pronoun = "she" }`
pub(super) fn details(call: &Call, id: ThingId, table: &Table) -> Result<()> {
    let what = Word::Thing(id).describe(&call.draft.world());
    let kinds = further_kinds(call, table, &what, &[&["is"], wording::THING_KEYS].concat())?;
    call.draft.world().things[id.0].kinds.extend(kinds);
    wording::mention(call, id, table)
}

/// `Person "who"`
pub(super) fn variable(call: &Call, name: &Value, domain: Domain) -> Result<Option<Word>> {
    Ok(call.name(name)?.map(|name| Word::Variable(Param { name, domain }.into())))
}

fn goal(call: &Call, name: Value) -> Result<Value> {
    call.value(variable(call, &name, Domain::Goals)?.unwrap_or(Word::Mistake))
}
