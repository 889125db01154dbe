//! One row of CSV or TSV to its cells.
//!
//! The `csv` crate reads on past a quote that is never closed, and drops the quotes from a bare
//! cell such as `"Run!" she cried`. Stories are full of such cells.

/// Past this many cells, the rest of a line is one more.
const MAX_CELLS: usize = 20_000;

/// The cells of a row, which may take many lines.
pub struct Row {
    pub cells: Vec<String>,
    delimiter: Option<char>,
    /// Whether the last cell is quoted, and goes on in the next line.
    pub is_open: bool,
}

/// A quoted cell of several lines has more text after its closing quote.
pub struct StrayQuote;

impl Row {
    /// With no delimiter, the row is one cell.
    pub fn new(delimiter: Option<char>) -> Self {
        Self { cells: Vec::new(), delimiter, is_open: false }
    }

    /// Takes one more line, without its line end.
    pub fn push(&mut self, line: &str) -> Result<(), StrayQuote> {
        let mut rest = Some(line);
        if self.is_open {
            let (text, after) = self.quoted(line)?;
            self.cells.last_mut().into_iter().for_each(|cell| cell.extend(["\n", &text]));
            rest = after;
        }
        while let Some(cell) = rest {
            self.delimiter.take_if(|_| self.cells.len() == MAX_CELLS);
            let quoted = cell.trim_start_matches(' ').strip_prefix('"').map(|it| self.quoted(it));
            let (text, after) = quoted.and_then(Result::ok).unwrap_or_else(|| {
                let split = self.delimiter.and_then(|delimiter| cell.split_once(delimiter));
                split.map_or((cell.into(), None), |(text, after)| (text.into(), Some(after)))
            });
            self.cells.push(text);
            rest = after;
        }
        Ok(())
    }

    /// From inside quotes: the text up to the closing one, and the rest of the row if there is any.
    fn quoted<'a>(&mut self, line: &'a str) -> Result<(String, Option<&'a str>), StrayQuote> {
        let (mut text, mut rest) = (String::new(), line);
        self.is_open = false;
        while let Some((inside, after)) = rest.split_once('"') {
            text.push_str(inside);
            let Some(more) = after.strip_prefix('"') else {
                let after = after.trim_start_matches(' ');
                let next = self.delimiter.and_then(|delimiter| after.strip_prefix(delimiter));
                return (next.is_some() || after.trim().is_empty())
                    .then_some((text, next))
                    .ok_or(StrayQuote);
            };
            text.push('"');
            rest = more;
        }
        self.is_open = true;
        Ok((text + rest, None))
    }

    pub fn is_blank(&self) -> bool {
        self.filled() == 0
    }

    /// How many cells are not blank.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}
