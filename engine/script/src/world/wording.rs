//! Templates and mentions: as a world declares them, and as a file of words gives them afterwards.

use mlua::{Lua, LuaSerdeExt, Result, Table, Value};
use storyloom_story::{Pronoun, ThingId, Wording, World, did_you_mean};

use super::draft::{Call, Draft};
use crate::make_strict;

pub(super) const FACT_KEYS: &[&str] = &["says", "says_not", "aims", "aims_not", "reads"];
pub(super) const THING_KEYS: &[&str] = &["pronoun", "first", "later", "possessive"];

/// What can be given words.
#[derive(Clone, Copy)]
enum Sort {
    Action,
    Fact,
    Thing,
}

impl Sort {
    fn names(self, world: &World) -> Vec<&str> {
        match self {
            Self::Action => world.actions.iter().map(|it| &*it.name).collect(),
            Self::Fact => world.predicates.iter().map(|it| &*it.name).collect(),
            Self::Thing => world.things.iter().map(|it| &*it.name).collect(),
        }
    }
}

/// `wording.action "name" { ... }`, and the same for a fact and a thing.
pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    let functions = lua.create_table()?;
    for (sort, word, keys) in [
        (Sort::Action, "action", &["says", "reads"][..]),
        (Sort::Fact, "fact", FACT_KEYS),
        (Sort::Thing, "thing", THING_KEYS),
    ] {
        let begin = move |call: &Call, name: Value| {
            let name = call.name(&name)?.unwrap_or_default();
            let what = format!("{word} `{name}`");
            let found = find(call, sort, &name, &what)?;
            call.draft.tabled(call, &what.clone(), move |call, table| {
                if !call.items(&table, &what, keys)?.is_empty() {
                    call.mistake(format!("each item of {what} needs a key: {}", keys.join(", ")))?;
                }
                found.iter().try_for_each(|&index| give(call, sort, index, &table))?;
                Ok(Value::Nil)
            })
        };
        functions.set(word, draft.function(lua, begin)?)?;
    }
    make_strict(lua, &functions, "`wording`")?;
    lua.globals().set("wording", functions)
}

/// The parts that have a name. Facts may share one, and `name/2` is then that with two arguments.
fn find(call: &Call, sort: Sort, name: &str, what: &str) -> Result<Vec<usize>> {
    let world = call.draft.world();
    let (names, wanted) = (sort.names(&world), name.to_lowercase());
    let is_it = |&index: &usize| {
        let own = names[index].to_lowercase();
        let counted = || format!("{own}/{}", world.predicates[index].params.len());
        own == wanted || matches!(sort, Sort::Fact) && counted() == wanted
    };
    let found: Vec<_> = (0..names.len()).filter(is_it).collect();
    if found.is_empty() && !name.is_empty() {
        let hint = did_you_mean(name, names);
        drop(world);
        call.mistake(format!("the world has no {what}{hint}"))?;
    }
    Ok(found)
}

fn give(call: &Call, sort: Sort, index: usize, table: &Table) -> Result<()> {
    let given = Wording { origin: Some(call.origin.clone()), ..templates(call, table)? };
    match sort {
        Sort::Action => call.draft.world().actions[index].wording = given,
        Sort::Fact => call.draft.world().predicates[index].wording = given,
        Sort::Thing => mention(call, ThingId(index), table)?,
    }
    Ok(())
}

/// The templates in a declaration's table.
pub(super) fn templates(call: &Call, table: &Table) -> Result<Wording> {
    let list = |key| call.each(&call.one_or_more(table, key)?, Call::text);
    Ok(Wording {
        says: list("says")?,
        says_not: list("says_not")?,
        aims: list("aims")?,
        aims_not: list("aims_not")?,
        reads: list("reads")?,
        ..Wording::default()
    })
}

/// Takes how a thing is mentioned from its table.
pub(super) fn mention(call: &Call, id: ThingId, table: &Table) -> Result<()> {
    let text = |key: &str| match table.raw_get(key)? {
        Value::Nil => Ok(None),
        value => call.name(&value),
    };
    let pronoun = match text("pronoun")?.map(|word| call.lua.to_value(&word.to_lowercase())) {
        None => None,
        Some(word) => match call.lua.from_value::<Pronoun>(word?) {
            Ok(pronoun) => Some(pronoun),
            Err(_) => {
                call.expected("\"she\", \"he\", \"they\" or \"it\"", &table.raw_get("pronoun")?)?
            }
        },
    };
    let (first, later, possessive) = (text("first")?, text("later")?, text("possessive")?);
    let wording = &mut call.draft.world().things[id.0].wording;
    wording.pronoun = pronoun.or(wording.pronoun);
    wording.first = first.or(wording.first.take());
    wording.later = later.or(wording.later.take());
    wording.possessive = possessive.or(wording.possessive.take());
    Ok(())
}
