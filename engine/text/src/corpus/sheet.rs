//! Tables that hold something other than stories: reading their cells, and writing CSV.

use std::{cmp::Reverse, path::Path};

use super::{
    Layout,
    table::{Sample, next_row},
};
use crate::{Encoding, Error, decode::Lines, source::Source};

/// A CSV or TSV file, read a row at a time from below its header.
pub struct Sheet {
    lines: Lines,
    delimiter: Option<char>,
    /// The names of its columns.
    pub header: Vec<String>,
    /// The line that they are on.
    pub header_line: u64,
}

impl Sheet {
    /// Finds the delimiter and the header, below any title, by the row in which `known` counts the
    /// most names of columns. Gives none if it counts no name in any of the first rows.
    pub fn open(
        path: &Path,
        encoding: Encoding,
        known: impl Fn(&[String]) -> usize,
    ) -> Result<Option<Self>, Error> {
        let mut lines = Lines::open(&Source::file(path), encoding)?;
        let samples = Sample::all(lines.head()?, &Layout::default());
        let rows = samples.iter().flat_map(|sample| {
            sample.rows.iter().map(|(line, row)| (known(&row.cells), *line, sample.delimiter))
        });
        let best =
            rows.filter(|it| it.0 > 0).min_by_key(|&(known, line, _)| (Reverse(known), line));
        let Some((_, header_line, delimiter)) = best else { return Ok(None) };
        while lines.line + 1 < header_line && lines.append_to(&mut String::new())? {}
        let mut sheet = Self { lines, delimiter, header: Vec::new(), header_line };
        sheet.header = sheet.cells()?.unwrap_or_default().1;
        Ok(Some(sheet))
    }

    /// The place of a column among a header's cells, by its name in any letter case.
    pub fn column(header: &[String], name: &str) -> Option<usize> {
        header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
    }

    /// The next row's line, and its trimmed cells, one for each column. Blank rows are passed over,
    /// and so is the header where files were joined end to end.
    pub fn row(&mut self) -> Result<Option<(u64, Vec<String>)>, Error> {
        let width = self.header.len();
        while let Some((line, mut cells)) = self.cells()? {
            if cells.iter().all(String::is_empty) {
                continue;
            } else if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let problem = format!(
                    "the table has {width} columns, but this row has {}; \
                     a cell that holds the separator must be in quotes",
                    cells.len()
                );
                return Err(self.problem(line, problem));
            }
            cells.resize(width, String::new());
            if !cells.iter().zip(&self.header).all(|(a, b)| a.eq_ignore_ascii_case(b)) {
                return Ok(Some((line, cells)));
            }
        }
        Ok(None)
    }

    /// An error at one of its lines.
    pub fn problem(&self, line: u64, problem: String) -> Error {
        self.lines.problem(line, problem)
    }

    fn cells(&mut self) -> Result<Option<(u64, Vec<String>)>, Error> {
        let trimmed = |cells: &[String]| cells.iter().map(|cell| cell.trim().to_owned()).collect();
        let row = next_row(&mut self.lines, self.delimiter)?;
        Ok(row.map(|(line, row)| (line, trimmed(&row.cells))))
    }
}

/// A CSV file that a spreadsheet shows as it was meant. A cell that would run as a formula gets an
/// apostrophe before it, and a file that is not ASCII gets the byte order mark that Excel needs.
pub fn csv<R: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = R>) -> String {
    let cell = |text: &str| {
        let runs = text.trim_start().starts_with(['=', '+', '-', '@'])
            && !text.parse().is_ok_and(f64::is_finite);
        let text = if runs { format!("'{text}") } else { text.to_owned() };
        let is_bare = !text.contains([',', ';', '\t', '"', '\r', '\n']);
        if is_bare { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
    };
    let line =
        |row: R| Vec::from_iter(row.into_iter().map(|it| cell(it.as_ref()))).join(",") + "\r\n";
    let text: String = rows.into_iter().map(line).collect();
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_cells_survive_and_a_formula_stays_text() {
        let text = csv([["name", "says"], ["a, \"b\"\nc", "=1+1"], ["-0.5", " @é"]]);
        assert_eq!(text, "\u{feff}name,says\r\n\"a, \"\"b\"\"\nc\",'=1+1\r\n-0.5,' @é\r\n");

        assert_eq!(csv([["-inf"]]), "'-inf\r\n");

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let known = |cells: &[String]| cells.iter().filter(|it| *it == "says").count();
        let mut sheet = Sheet::open(file.path(), Encoding::default(), known).unwrap().unwrap();
        assert_eq!(sheet.row().unwrap(), Some((2, vec!["a, \"b\"\nc".into(), "'=1+1".into()])));
        assert_eq!(sheet.row().unwrap().unwrap().0, 4);
    }
}
