//! A table in fixed-width text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{Table, one_line};

/// A wider table goes on below, with the columns that name its rows again.
const WIDTH: usize = 100;
const GAP: &str = "  ";

impl Table {
    /// The columns in groups that each fit a width and begin with those that name the rows.
    pub(super) fn blocks(&self, most: usize) -> Vec<Vec<usize>> {
        let width = |column| self.lay_out(column)[0].width() + GAP.len();
        // A row of tests has three names, and a row that has a long text has only its first.
        let is_name = |&at: &usize| {
            at == 0 || (self.is_text(at) && (0..=at).map(width).sum::<usize>() <= most * 3 / 4)
        };
        let names = Vec::from_iter((0..self.columns.len()).take_while(is_name));
        let mut blocks = vec![names.clone()];
        for column in names.len()..self.columns.len() {
            let last = blocks.last_mut().expect("there is a first");
            if last.len() == names.len()
                || last.iter().chain([&column]).map(|&it| width(it)).sum::<usize>() <= most
            {
                last.push(column);
            } else {
                blocks.push([&names[..], &[column]].concat());
            }
        }
        blocks
    }

    /// One column's heading, rule and cells, all of one width.
    fn lay_out(&self, index: usize) -> Vec<String> {
        let (column, is_text) = (&self.columns[index], self.is_text(index));
        let has_stars = self.figures(index).any(|figure| figure.differs);
        let parts = self.cells(index).map(|cell| {
            let (value, interval) = cell.parts(column.digits);
            let room = if has_stars && !value.contains('*') { " " } else { "" };
            (one_line(&value) + room, interval.map_or_else(String::new, |it| format!(" {it}")))
        });
        let longest = parts.clone().map(|it| it.1.len()).max().unwrap_or_default();
        let cells = parts.map(|(value, interval)| format!("{value}{interval:longest$}"));
        let mut lines = Vec::from_iter([one_line(&column.name)].into_iter().chain(cells));
        let width = lines.iter().map(|line| line.width()).max().unwrap_or_default();
        lines.insert(1, "-".repeat(width));
        for line in &mut lines {
            let at = if is_text { line.len() } else { 0 };
            line.insert_str(at, &" ".repeat(width - line.width()));
        }
        lines
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&one_line(&self.title))?;
        for block in self.blocks(WIDTH) {
            let columns = Vec::from_iter(block.into_iter().map(|index| self.lay_out(index)));
            writeln!(f)?;
            for line in 0..self.rows.len() + 2 {
                let cells = Vec::from_iter(columns.iter().map(|column| column[line].as_str()));
                write!(f, "\n{}", cells.join(GAP).trim_end())?;
            }
        }
        f.write_str(if self.notes.is_empty() { "" } else { "\n" })?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{}", one_line(note)))
    }
}
