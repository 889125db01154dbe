//! A study's analysis for a protocol: its figures, and finished tables for `report`.

use storyloom_script::mlua::{IntoLua, Lua, Result, Table, UserData, UserDataFields, Value};

use super::{arguments::Handle, results::record};
use crate::{
    Cell,
    believability::{Analysis, Comparison, Figures},
    edits,
};

/// A table that the engine has laid out.
pub struct Finished(pub crate::Table);

impl UserData for Finished {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("title", |_, this| Ok(this.0.title.clone()));
        fields.add_field_method_get("rows", |lua, this| {
            let (names, rows) = this.0.flat();
            rows.into_iter()
                .map(|cells| row(lua, names.iter().cloned().zip(cells)))
                .collect::<Result<Vec<_>>>()
        });
    }
}

impl Handle for Finished {
    const EXPECTED: &str = "one of an analysis's `tables`";
}

pub fn of_ratings(lua: &Lua, analysis: &Analysis) -> Result<Table> {
    let rows =
        |all: Vec<Figures>| all.into_iter().map(|it| row(lua, it.0)).collect::<Result<Vec<_>>>();
    let family = |all: &[Comparison]| {
        let parts =
            [("cells", rows(Figures::of_cells(all))?), ("tests", rows(Figures::of_tests(all))?)];
        record(lua, "a family of comparisons", parts)?.into_lua(lua)
    };
    let fields = [
        ("simulated", analysis.simulated.into_lua(lua)?),
        ("tables", finished(lua, analysis.tables())?),
        ("own", family(&analysis.own)?),
        ("shared", family(&analysis.shared)?),
        ("groups", rows(Figures::of_groups(&analysis.groups))?.into_lua(lua)?),
    ];
    record(lua, "an analysis", fields)
}

pub fn of_edits(lua: &Lua, analysis: &edits::Analysis) -> Result<Table> {
    let fields = [
        ("simulated", analysis.simulated.into_lua(lua)?),
        ("tables", finished(lua, analysis.tables())?),
    ];
    record(lua, "an analysis", fields)
}

fn finished(lua: &Lua, tables: Vec<crate::Table>) -> Result<Value> {
    Vec::from_iter(tables.into_iter().map(Finished)).into_lua(lua)
}

/// A figure that is not defined is left out.
fn row(lua: &Lua, cells: impl IntoIterator<Item = (String, Cell)>) -> Result<Table> {
    let row = lua.create_table()?;
    for (name, cell) in cells {
        match cell {
            Cell::Empty => Ok(()),
            Cell::Boolean(yes) => row.set(name, yes),
            Cell::Integer(count) => row.set(name, count),
            Cell::Number(value) | Cell::Chance(value) => row.set(name, value),
            Cell::Figure(figure) => row.set(name, figure.value),
            Cell::Text(text) => row.set(name, text),
        }?;
    }
    Ok(row)
}
