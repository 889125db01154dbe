//! CSV, with every digit of each number.

use super::{Cell, Table};

/// Without it, Excel would not read a file as UTF-8.
const BOM: char = '\u{feff}';

/// The first line, which is written before it is known whether the rest is ASCII.
pub fn header(names: &[String]) -> String {
    format!("{BOM}{}", row(&Vec::from_iter(names.iter().cloned().map(Cell::Text))))
}

pub fn row(cells: &[Cell]) -> String {
    let field = |cell: &Cell| match (cell, cell.to_json()) {
        (Cell::Text(text), _) => text.clone(),
        (_, serde_json::Value::Null) => String::new(),
        (_, value) => value.to_string(),
    };
    let line = storyloom_text::csv([cells.iter().map(field)]);
    line.strip_prefix(BOM).unwrap_or(&line).to_owned()
}

impl Table {
    /// A file for a spreadsheet, in which a figure's interval has columns of its own.
    pub fn csv(&self) -> String {
        let (names, rows) = self.flat();
        rows.iter().fold(header(&names), |text, cells| text + &row(cells))
    }
}
