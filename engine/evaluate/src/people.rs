//! What the files and tables of all studies with people have in common.

use crate::{Cell, Column, Table};

/// The most rows in a file of their answers.
pub const MOST_ROWS: usize = 2_000_000;
/// What stands in a cell for no value.
pub const BLANKS: [&str; 6] = ["", "na", "n/a", "nan", "null", "-"];
/// Data are taken for simulated if a participant's name has this word.
pub const SIMULATED: &str = "simulated";

/// Whether a name says that no person is behind it.
pub fn is_simulated(name: &str) -> bool {
    name.to_lowercase().contains(SIMULATED)
}

/// The reason in a cell of the column `left_out`, if it gives one.
pub fn reason_left_out(cell: &str) -> Option<String> {
    let reason = cell.to_lowercase();
    (!BLANKS.iter().chain(&["0", "no", "false"]).any(|&it| it == reason)).then_some(reason)
}

/// Marks a table in its title and in each row, since its CSV file has no title.
pub fn mark_simulated(table: &mut Table, what: &str) {
    table.title.insert_str(0, &format!("SIMULATED {what}, not a finding. "));
    table.columns.insert(0, Column::new("data"));
    table.rows.iter_mut().for_each(|row| row.insert(0, Cell::Text(SIMULATED.into())));
}
