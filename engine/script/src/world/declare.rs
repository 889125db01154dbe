//! The functions that add to a world: `kind`, `fact`, `action`, `start` and their like.

use std::collections::HashSet;

use mlua::{Function, Lua, Result, Table, Value, Variadic};
use storyloom_story::{
    Domain, Ending, Kind, KindId, Opening, Param, Predicate, PredicateId, Thing, ThingId, Wording,
};

use super::{
    draft::{Call, Draft},
    expect,
    lower::Scope,
    number, rule,
    word::Word,
    wording,
};
use crate::sandbox::in_library;

pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    let globals = lua.globals();
    globals.set("title", draft.function(lua, title)?)?;
    globals.set("rules", draft.function(lua, rules)?)?;
    globals.set("imagination", draft.function(lua, imagination)?)?;
    globals.set("player", draft.function(lua, player)?)?;
    globals.set("kind", draft.function(lua, kind)?)?;
    globals.set("goal", draft.function(lua, goal)?)?;
    globals.set("start", draft.function(lua, start)?)?;
    globals.set("ending", draft.function(lua, ending)?)?;
    globals.set("able", draft.function(lua, rule::able)?)?;
    let tabled: [(_, _, Body); 6] = [
        ("fact", [wording::FACT_KEYS, &["one"]].concat(), fact),
        ("number", [&["min", "max", "default"], wording::NUMBER_KEYS].concat(), number::declare),
        ("action", [&["by"], rule::KEYS].concat(), rule::action),
        ("happening", rule::KEYS.to_vec(), rule::happening),
        ("trigger", vec!["needs", "makes"], rule::trigger),
        ("test", expect::KEYS.to_vec(), expect::test),
    ];
    for (sort, keys, body) in tabled {
        let begin =
            move |call: &Call, name: Value| declaration(call, sort, &name, keys.clone(), body);
        globals.set(sort, draft.function(lua, begin)?)?;
    }
    Ok(())
}

/// `sort "name" { params..., key = value }`, read as far as all sorts are alike.
pub(super) struct Declaration {
    pub name: String,
    pub params: Vec<Param>,
    pub table: Table,
}

type Body = fn(&Call, Declaration) -> Result<Option<Word>>;

/// The function that takes a declaration's table.
fn declaration(
    call: &Call,
    sort: &'static str,
    name: &Value,
    keys: Vec<&'static str>,
    body: Body,
) -> Result<Function> {
    let name = call.name(name)?;
    let what = format!("{sort} `{}`", name.as_deref().unwrap_or("?"));
    call.draft.tabled(call, &what.clone(), move |call, table| {
        let mut items = call.items(&table, &what, &keys)?;
        if sort == "test" && !std::mem::take(&mut items).is_empty() {
            call.mistake(format!("each item of {what} needs a key: {}", keys.join(", ")))?;
        }
        let params = call.all(&items, Call::param)?;
        let mut names = HashSet::new();
        for param in params.iter().flatten().filter(|param| !names.insert(&param.name)) {
            call.mistake(format!("{what} has two variables called `{}`", param.name))?;
        }
        let (Some(name), Some(params)) = (name.clone(), params) else {
            return call.value(Word::Mistake);
        };
        if in_library(call.lua) && !call.draft.world().kits.contains(&call.origin) {
            call.draft.world().kits.push(call.origin.clone());
        }
        body(call, Declaration { name, params, table })?
            .map_or(Ok(Value::Nil), |word| call.value(word))
    })
}

fn fact(call: &Call, Declaration { name, params, table }: Declaration) -> Result<Option<Word>> {
    let mut wording = Wording::default();
    wording::reword(call, &table, &mut wording, None)?;
    let one = match table.raw_get("one")? {
        Value::Nil => None,
        value => {
            let given =
                if let Some(Word::Variable(it)) = Word::of(&value) { Some(it) } else { None };
            let one = params.iter().position(|it| given.as_deref() == Some(it));
            let names =
                Vec::from_iter(params.iter().map(|it| format!("`{}`", it.name))).join(" or ");
            let wanted = format!(
                "for `one`, the variable of `{name}` that has one value at a time ({names})"
            );
            if one.is_some() { one } else { call.expected(wanted.trim_end_matches(" ()"), &value)? }
        }
    };
    let predicates = &mut call.draft.world().predicates;
    predicates.push(Predicate { name, params, one, wording, origin: call.origin.clone() });
    Ok(Some(Word::Fact(PredicateId(predicates.len() - 1))))
}

fn start(call: &Call, mut facts: Variadic<Value>) -> Result<()> {
    if let [Value::Table(table)] = &facts[..] {
        let mut wording = Wording::default();
        wording::reword(call, table, &mut wording, None)?;
        if !wording.says.is_empty() {
            call.draft.world().opening =
                Some(Opening { says: wording.says, origin: call.origin.clone() });
        }
        facts = call.items(table, "the start", &["says"])?.into();
    }
    let made = Scope::new(call.draft, "the start".into(), &[]).makes(&*call.list(&facts)?, None)?;
    call.draft.world().start.extend(made.effects);
    call.draft.pending().start.extend(made.assignments);
    Ok(())
}

/// `ending { ... }`, or `ending "name" { ... }`
fn ending(call: &Call, args: Variadic<Value>) -> Result<Value> {
    match &args[..] {
        [name @ Value::String(_)] => {
            let name = call.name(name)?;
            let what = format!("ending `{}`", name.as_deref().unwrap_or("?"));
            let body = move |call: &Call, table| add_ending(call, name.clone(), &table);
            call.draft.tabled(call, &what, body).map(Value::Function)
        }
        [Value::Table(table)] => add_ending(call, None, table),
        parts => add_ending(call, None, &call.lua.create_sequence_from(parts)?),
    }
}

fn add_ending(call: &Call, name: Option<String>, table: &Table) -> Result<Value> {
    let parts = call.list(&call.items(table, "the ending", &["says", "tags"])?)?;
    let condition = Scope::new(call.draft, "the ending".into(), &[]).condition(&parts)?;
    let mut wording = Wording::default();
    wording::reword(call, table, &mut wording, None)?;
    let plain = Ending::plain(condition.unwrap_or(rule::NEVER), &call.origin);
    let name = name.unwrap_or_else(|| plain.name.clone());
    call.draft.add_ending(Ending { name, says: wording.says, tags: call.tags(table)?, ..plain })?;
    Ok(Value::Nil)
}

fn player(call: &Call, who: Value) -> Result<()> {
    match Word::of(&who) {
        Some(Word::Thing(thing)) => call.draft.world().player = Some(thing),
        _ => _ = call.expected::<()>("a character, as in `player(ada)`", &who)?,
    }
    Ok(())
}

/// Takes `player = ada` to mean `player(ada)`, since a script may have that global for its own.
pub(super) fn assigned_player(lua: &Lua, draft: &Draft) -> Result<()> {
    let own: Table = lua.globals().raw_get("_G")?;
    if let Some(Word::Thing(thing)) = Word::of(&own.raw_get("player")?) {
        draft.world().player.get_or_insert(thing);
    }
    Ok(())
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
    let (wording, origin) = (Default::default(), call.origin.clone());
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
    let kinds =
        further_kinds(call, table, &what, &[&["is", "tags"], wording::THING_KEYS].concat())?;
    call.draft.world().things[id.0].kinds.extend(kinds);
    let tags = call.tags(table)?;
    call.draft.world().things[id.0].tags.extend(tags);
    wording::mention(call, id, table)
}

/// `Person "who"`
pub(super) fn variable(call: &Call, name: &Value, domain: Domain) -> Result<Option<Word>> {
    Ok(call.name(name)?.map(|name| Word::Variable(Param { name, domain }.into())))
}

fn goal(call: &Call, name: Value) -> Result<Value> {
    call.value(variable(call, &name, Domain::Goals)?.unwrap_or(Word::Mistake))
}
