//! Templates and mentions: as a world declares them, and as a file of words gives them afterwards.

use mlua::{Lua, LuaSerdeExt, Result, Table, Value};
use storyloom_story::{Case, Pronoun, ThingId, Wording, World, did_you_mean};

use super::{
    draft::{Call, Draft},
    lower::Scope,
    word::Word,
};
use crate::make_strict;

pub(super) const FACT_KEYS: &[&str] = &["says", "says_not", "aims", "aims_not", "reads"];
pub(super) const NUMBER_KEYS: &[&str] = &["says", "aims", "reads"];
pub(super) const THING_KEYS: &[&str] = &["pronoun", "first", "later", "possessive"];

/// What can be given words.
#[derive(Clone, Copy)]
enum Sort {
    Action,
    Fact,
    Number,
    Ending,
    Thing,
}

impl Sort {
    fn names(self, world: &World) -> Vec<&str> {
        match self {
            Self::Action => world.actions.iter().map(|it| &*it.name).collect(),
            Self::Fact => world.predicates.iter().map(|it| &*it.name).collect(),
            Self::Number => world.numbers.iter().map(|it| &*it.name).collect(),
            Self::Ending => world.endings.iter().map(|it| &*it.name).collect(),
            Self::Thing => world.things.iter().map(|it| &*it.name).collect(),
        }
    }
}

/// `wording.action "name" { ... }`, and the same for each other sort.
pub(super) fn install(lua: &Lua, draft: &Draft) -> Result<()> {
    let functions = lua.create_table()?;
    for (sort, word, keys) in [
        (Sort::Action, "action", &["says", "reads"][..]),
        (Sort::Fact, "fact", FACT_KEYS),
        (Sort::Number, "number", NUMBER_KEYS),
        (Sort::Ending, "ending", &["says"]),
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
    let mut given = Wording { origin: Some(call.origin.clone()), ..Wording::default() };
    reword(call, table, &mut given, None)?;
    match sort {
        Sort::Action => {
            let wording = &mut call.draft.world().actions[index].wording;
            *wording = Wording { secret: wording.secret.take(), ..given };
        }
        Sort::Fact => call.draft.world().predicates[index].wording = given,
        Sort::Number => call.draft.world().numbers[index].wording = given,
        Sort::Ending => call.draft.world().endings[index].says = given.says,
        Sort::Thing => mention(call, ThingId(index), table)?,
    }
    Ok(())
}

/// `has { says = "{who} [carry] {item}" }`, for a fact or a number.
pub(super) fn amend(call: &Call, word: &Word, table: &Table) -> Result<()> {
    fn wording<'w>(world: &'w mut World, word: &Word) -> Option<&'w mut Wording> {
        match word {
            Word::Fact(id) => Some(&mut world.predicates[id.0].wording),
            Word::Number(id) => Some(&mut world.numbers[id.0].wording),
            _ => None,
        }
    }
    let what = word.describe(&call.draft.world());
    let keys = if let Word::Fact(_) = word { FACT_KEYS } else { NUMBER_KEYS };
    if !call.items(table, &what, keys)?.is_empty() {
        call.mistake(format!(
            "{what} takes its arguments in `( )`, and only its wording in `{{ }}`"
        ))?;
    }
    let mut new = wording(&mut call.draft.world(), word).cloned().unwrap_or_default();
    reword(call, table, &mut new, None)?;
    wording(&mut call.draft.world(), word).into_iter().for_each(|it| it.clone_from(&new));
    Ok(())
}

/// Replaces each list of templates that a table has. With an action's `scope`, those of `says` may
/// stand under `when`.
pub(super) fn reword(
    call: &Call,
    table: &Table,
    wording: &mut Wording,
    scope: Option<&mut Scope>,
) -> Result<()> {
    let Wording { says, says_not, aims, aims_not, reads, cases, .. } = wording;
    let mut conditional = Vec::new();
    for (&key, list) in FACT_KEYS.iter().zip([says, says_not, aims, aims_not, reads]) {
        if !table.contains_key(key)? {
            continue;
        }
        list.clear();
        cases.retain(|_| key != "says");
        for item in call.one_or_more(table, key)? {
            match Word::of(&item) {
                Some(Word::Case(condition, says)) if key == "says" && scope.is_some() => {
                    conditional.push((condition, says))
                }
                _ => list.extend(call.text(&item)?),
            }
        }
    }
    let Some(scope) = scope else { return Ok(()) };
    for (condition, says) in conditional {
        cases.extend(
            scope.condition(&condition)?.map(|condition| Case { condition, says: says.to_vec() }),
        );
    }
    Ok(())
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
