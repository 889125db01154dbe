//! A table of results, for a terminal or as JSON Lines.

use std::fmt;

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

/// What a protocol reported. `Display` lays it out for a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// What it shows.
    pub title: String,
    /// Its columns, whose names differ.
    pub columns: Vec<Column>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its heading, and its field in JSON.
    pub name: String,
    /// How many digits a terminal shows after the point. JSON has them all.
    pub digits: usize,
}

/// One value in a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Not measured.
    Empty,
    /// A yes or no.
    Boolean(bool),
    /// A count.
    Integer(i64),
    /// A measure.
    Number(f64),
    /// A name or a text.
    Text(String),
}

impl Table {
    /// The field of each JSON line that holds the title, and so no column's name.
    pub const TITLE_FIELD: &str = "table";

    /// An object for each row, with the title and then the columns in order.
    pub fn json_lines(&self) -> impl Iterator<Item = String> {
        self.rows.iter().map(|row| {
            let cells = self.columns.iter().zip(row).map(|(c, cell)| (&*c.name, cell.to_json()));
            let fields = [(Self::TITLE_FIELD, json!(self.title))].into_iter().chain(cells);
            let fields: Vec<_> =
                fields.map(|(name, value)| format!("{}:{value}", json!(name))).collect();
            format!("{{{}}}", fields.join(","))
        })
    }

    /// One column's heading, rule and cells, all of one width.
    fn lay_out(&self, index: usize) -> Vec<String> {
        let Column { name, digits } = &self.columns[index];
        let cells = || self.rows.iter().map(|row| &row[index]);
        let mut lines: Vec<_> =
            [one_line(name)].into_iter().chain(cells().map(|cell| cell.show(*digits))).collect();
        let width = lines.iter().map(|line| line.width()).max().unwrap_or_default();
        lines.insert(1, "-".repeat(width));
        let is_text = cells().any(|cell| matches!(cell, Cell::Text(_)));
        for line in &mut lines {
            let at = if is_text { line.len() } else { 0 };
            line.insert_str(at, &" ".repeat(width - line.width()));
        }
        lines
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let columns: Vec<_> = (0..self.columns.len()).map(|index| self.lay_out(index)).collect();
        writeln!(f, "{}", one_line(&self.title))?;
        for line in 0..self.rows.len() + 2 {
            let cells: Vec<_> = columns.iter().map(|column| column[line].as_str()).collect();
            write!(f, "\n{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}

impl Cell {
    fn show(&self, digits: usize) -> String {
        match self {
            Self::Empty => "-".to_owned(),
            Self::Boolean(yes) => yes.to_string(),
            Self::Integer(count) => count.to_string(),
            Self::Number(measure) => format!("{measure:.digits$}"),
            Self::Text(text) => one_line(text),
        }
    }

    fn to_json(&self) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Boolean(yes) => json!(yes),
            Self::Integer(count) => json!(count),
            Self::Number(measure) => json!(measure),
            Self::Text(text) => json!(text),
        }
    }
}

/// A generator's text must neither break the layout nor command the terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table() -> Table {
        let column = |name: &str| Column { name: name.into(), digits: 1 };
        Table {
            title: "Trial".into(),
            columns: ["who", "words", "n"].map(column).into(),
            rows: vec![
                vec![Cell::Text("猫\n\"a\"".into()), Cell::Number(12.26), Cell::Integer(100)],
                vec![Cell::Text("b".into()), Cell::Empty, Cell::Integer(7)],
            ],
        }
    }

    #[test]
    fn text_lines_up_on_the_left_and_numbers_on_the_right() {
        let lines = [
            "Trial",
            "",
            "who     words    n",
            "------  -----  ---",
            "猫 \"a\"   12.3  100",
            "b           -    7",
        ];
        assert_eq!(table().to_string(), lines.join("\n"));
    }

    #[test]
    fn json_keeps_the_order_of_columns_and_every_digit() {
        let lines = [
            r#"{"table":"Trial","who":"猫\n\"a\"","words":12.26,"n":100}"#,
            r#"{"table":"Trial","who":"b","words":null,"n":7}"#,
        ];
        assert_eq!(table().json_lines().collect::<Vec<_>>(), lines);
    }
}
