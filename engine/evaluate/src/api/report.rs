//! `report`: from a protocol's rows to a [`Table`].

use storyloom_script::mlua::{Lua, Result, UserDataRef, Value};
use storyloom_sdk::OptionValue;

use super::{
    Session,
    arguments::{Argument, Named, check_names},
    findings::Finished,
};
use crate::{Cell, Column, Table};

const MAX_DIGITS: usize = 17;

impl Session<'_> {
    pub(super) fn report(&self, _: &Lua, given: Value) -> Result<()> {
        let keep = |bytes| self.reported.take(bytes, "a run's tables");
        if let Some(finished) = UserDataRef::<Finished>::read(&given) {
            let table = &finished.0;
            keep(
                table.rows.len() * table.columns.len() * size_of::<Cell>()
                    + table.to_string().len(),
            )?;
            self.tables.borrow_mut().push(table.clone());
            return Ok(());
        }
        let given = Named::new(&given, "`report`", &["title", "columns", "rows", "notes"])?;
        let title = given.get::<Option<_>>("title")?.unwrap_or_else(|| self.name.clone());
        let columns: Vec<Column> = given.get("columns")?;
        let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
        check_names("columns", &names, &[Table::TITLE_FIELD])?;
        let row = |(row, number): (&Value, usize)| {
            let row = Named::new(row, &format!("row {number}"), &names)?;
            let read = |name: &&str| {
                let value: Option<OptionValue> = row.get(name)?;
                keep(size_of::<Cell>() + value.as_ref().map_or(0, Argument::bytes))?;
                Ok(cell(value))
            };
            names.iter().map(read).collect()
        };
        let rows = given.get::<Vec<_>>("rows")?.iter().zip(1..).map(row).collect::<Result<_>>()?;
        let notes = given.get::<Option<Vec<String>>>("notes")?.unwrap_or_default();
        keep(title.bytes() + columns.bytes() + notes.bytes())?;
        self.tables.borrow_mut().push(Table { notes, ..Table::new(title, columns, rows) });
        Ok(())
    }
}

fn cell(value: Option<OptionValue>) -> Cell {
    match value {
        None => Cell::Empty,
        Some(OptionValue::Boolean(yes)) => Cell::Boolean(yes),
        Some(OptionValue::Integer(count)) => Cell::Integer(count),
        Some(OptionValue::Number(measure)) => Cell::Number(measure),
        Some(OptionValue::Text(text)) => Cell::Text(text),
    }
}

impl Argument for Column {
    fn expected() -> String {
        format!("a name or `{{ name, digits = 0 to {MAX_DIGITS} }}`")
    }

    fn read(value: &Value) -> Option<Self> {
        let Value::Table(table) = value else {
            return Some(Self::new(String::read(value)?));
        };
        let digits = usize::try_from(i64::read(&table.raw_get("digits").ok()?)?).ok()?;
        let name = String::read(&table.raw_get(1).ok()?)?;
        (digits <= MAX_DIGITS).then_some(Self { digits, ..Self::new(name) })
    }

    fn bytes(&self) -> usize {
        self.name.len()
    }
}
