//! The tables that go back to a protocol.

use storyloom_script::{
    make_strict,
    mlua::{IntoLua, Lua, Result, Table},
};

/// A table in which a misspelt key is an error.
pub fn record<V: IntoLua>(
    lua: &Lua,
    what: &str,
    fields: impl IntoIterator<Item = (&'static str, V)>,
) -> Result<Table> {
    let table = lua.create_table_from(fields)?;
    make_strict(lua, &table, what).map(|()| table)
}

/// A missing key is a typo in a strict table, so what is absent is `false`.
pub fn set_or_false(table: &Table, key: &str, value: Option<impl IntoLua>) -> Result<()> {
    match value {
        Some(value) => table.set(key, value),
        None => table.set(key, false),
    }
}
