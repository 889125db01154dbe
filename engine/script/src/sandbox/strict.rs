//! Makes a misspelt global or key an error that names the nearest right one.

use std::rc::Rc;

use mlua::{Error, Lua, Table, Value};
use storyloom_story::did_you_mean;

use super::{library::WITHHELD, origin, require::Loader};

type MakeValue = dyn Fn(&Lua, String) -> mlua::Result<Value>;

/// Makes the value of a misspelt global or key, in a sandbox that goes on past one.
pub(super) struct StandIn(pub Rc<MakeValue>);

/// The engine's globals that a script may replace with its own.
pub(crate) struct Reusable(pub &'static [&'static str]);

/// Reports a wrong name, and stops the script unless the sandbox goes on past one.
fn misspelt(lua: &Lua, message: String) -> mlua::Result<Value> {
    match lua.app_data_ref::<StandIn>().map(|stand_in| stand_in.0.clone()) {
        Some(stand_in) => stand_in(lua, message),
        None => Err(Error::runtime(message)),
    }
}

/// Gives scripts `strict` and `check_keys`, so that a module can hold its users to the same.
pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    let strict = |lua: &Lua, (table, what): (Table, Option<String>)| {
        make_strict(lua, &table, what.as_deref().unwrap_or("the table")).map(|()| table)
    };
    let check = |lua: &Lua, (table, what, known): (Table, String, Vec<String>)| {
        let known = Vec::from_iter(known.iter().map(String::as_str));
        let mut unknown = unknown_keys(&table, &what, &known).into_iter();
        unknown.try_for_each(|message| misspelt(lua, message).map(drop))
    };
    lua.globals().set("strict", lua.create_function(strict)?)?;
    lua.globals().set("check_keys", lua.create_function(check)?)
}

/// The table of a script's own globals. It reads the engine's, and cannot replace them.
pub(super) fn environment(lua: &Lua, loader: Rc<Loader>) -> mlua::Result<Table> {
    let read = lua.create_function(move |lua, (own, name): (Table, String)| {
        let value: Value = lua.globals().raw_get(name.as_str())?;
        if !value.is_nil() {
            return Ok(value);
        }
        if WITHHELD.contains(&name.as_str()) {
            return Err(Error::runtime(format!("`{name}` is not available in the sandbox")));
        }
        let mut known = origin(lua).map(|at| loader.locals(&at)).unwrap_or_default();
        known.extend(names(&own).into_iter().chain(names(&lua.globals())));
        let hint = did_you_mean(&name, known.iter().map(String::as_str).filter(|&k| k != name));
        misspelt(lua, format!("`{name}` is not defined{hint}"))
    })?;
    let write = lua.create_function(|lua, (own, name, value): (Table, String, Value)| {
        let reusable = lua.app_data_ref::<Reusable>().is_some_and(|it| it.0.contains(&&*name));
        if !reusable && lua.globals().contains_key(name.as_str())? {
            return Err(Error::runtime(format!(
                "`{name}` is built in; to call it, leave out the `=`, \
                 and to reuse its name, put `local` first"
            )));
        }
        own.raw_set(name, value)
    })?;
    let own = lua.create_table()?;
    own.set_metatable(Some(lua.create_table_from([("__index", read), ("__newindex", write)])?))?;
    lua.globals().set("_G", &own)?;
    Ok(own)
}

/// Makes it an error to read a key that the table lacks. Messages call the table `what`.
pub fn make_strict(lua: &Lua, table: &Table, what: &str) -> mlua::Result<()> {
    let what = what.to_owned();
    let missing = lua.create_function(move |lua, (table, key): (Table, Value)| {
        // `ipairs` finds the end of a list by reading past it.
        let Value::String(key) = key else { return Ok(Value::Nil) };
        let key = key.to_string_lossy();
        let hint = did_you_mean(&key, names(&table).iter().map(String::as_str));
        misspelt(lua, format!("{what} has no `{key}`{hint}"))
    })?;
    table.set_metatable(Some(lua.create_table_from([("__index", missing)])?))
}

/// Fails if a table that the user wrote has a named key that is not `known`. Messages call the
/// table `what`.
pub fn check_keys(table: &Table, what: &str, known: &[&str]) -> mlua::Result<()> {
    match unknown_keys(table, what, known).into_iter().next() {
        Some(message) => Err(Error::runtime(message)),
        None => Ok(()),
    }
}

/// A message for each named key that is not `known`.
pub(crate) fn unknown_keys(table: &Table, what: &str, known: &[&str]) -> Vec<String> {
    let message = |key: String| {
        let mut hint = did_you_mean(&key, known.iter().copied());
        if hint.is_empty() && !known.is_empty() {
            hint = format!("; it takes {}", known.join(", "));
        }
        format!("{what} has no key `{key}`{hint}")
    };
    names(table).into_iter().filter(|key| !known.contains(&key.as_str())).map(message).collect()
}

/// A table's string keys, sorted.
fn names(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().flatten();
    let mut names: Vec<_> =
        keys.filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy())).collect();
    names.sort();
    names
}
