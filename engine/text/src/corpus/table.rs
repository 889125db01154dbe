//! CSV and TSV: a story a row, in one column or a sentence a column.

use std::{cmp::Reverse, mem};

use super::{
    Layout, Reader, Separator, Story,
    cells::Row,
    fields::{self, Choice, Field},
};
use crate::{Error, MAX_TEXT_BYTES, decode::Lines};

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// How many rows that are not blank are searched for the header.
const SEARCHED: usize = 20;

pub struct Table {
    delimiter: Option<char>,
    /// The header's cells, or numbers if there is no header.
    columns: Vec<String>,
    choice: Choice,
    /// The line after any title and header.
    first_line: u64,
    /// A row that was read, and belongs to the next story.
    ahead: Option<Story>,
}

/// The first rows that are not blank, as one delimiter parts them, each with its line.
pub struct Sample {
    pub delimiter: Option<char>,
    pub rows: Vec<(u64, Row)>,
}

impl Sample {
    fn new(head: &str, delimiter: Option<char>) -> Self {
        let (mut rows, mut row, mut start) = (Vec::new(), Row::new(delimiter), 1);
        let lines = head.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            if rows.len() == SEARCHED || row.push(line.trim_start_matches('\u{feff}')).is_err() {
                break;
            }
            if !row.is_open {
                let row = mem::replace(&mut row, Row::new(delimiter));
                rows.extend((!row.is_blank()).then_some((start, row)));
                start = number + 1;
            }
        }
        rows.extend(row.is_open.then_some((start, row)));
        Self { delimiter, rows }
    }

    /// One for each delimiter that the table may have.
    pub fn all(head: &str, layout: &Layout) -> Vec<Self> {
        let delimiters = match &layout.separator {
            Some(Separator::Mark(mark)) if let Ok(one) = mark.parse() => vec![Some(one)],
            _ => [None].into_iter().chain(DELIMITERS.map(Some)).collect(),
        };
        delimiters.into_iter().map(|delimiter| Self::new(head, delimiter)).collect()
    }

    /// The first row that has more cells than a title, and as many as most rows do.
    fn first_full_row(&self) -> Option<usize> {
        // In one column of prose, a space follows each comma.
        let is_cut_prose = |row: &Row| {
            matches!(self.delimiter, Some(',' | ';'))
                && row.cells[1].starts_with(' ')
                && !is_header(row)
        };
        let as_wide =
            |row: &Row| self.rows.iter().filter(|it| it.1.cells.len() == row.cells.len()).count();
        self.rows.iter().position(|(_, row)| {
            row.filled() > 1 && !is_cut_prose(row) && as_wide(row) * 2 > self.rows.len()
        })
    }
}

fn is_header(row: &Row) -> bool {
    !row.cells.iter().any(|cell| fields::is_prose(cell))
}

/// The sample and the row in it that has the most cells, of the headers that name a story's column.
fn known_header<'a>(samples: &'a [Sample], layout: &Layout) -> Option<(&'a Sample, usize)> {
    let names_story = |row: &Row| {
        let is_wanted =
            |cell: &String| cell.len() < 200 && fields::is_wanted(cell, layout.field.as_deref());
        row.cells.iter().any(is_wanted)
    };
    let rows = samples.iter().flat_map(|sample| (0..sample.rows.len()).map(move |at| (sample, at)));
    let headers = rows.filter(|&(sample, at)| {
        let row = &sample.rows[at].1;
        // A number that the user asked for is a column's, and no cell's.
        let is_numbered = layout.field.as_ref().is_some_and(|it| !it.contains(char::is_alphabetic));
        !is_numbered && names_story(row) && (at == 0 || is_header(row))
    });
    headers.min_by_key(|&(sample, at)| {
        let row = &sample.rows[at].1;
        (Reverse(row.filled().min(2)), sample.rows[at].0, Reverse(row.cells.len()))
    })
}

/// Whether a text that might be anything begins as a table of stories does.
pub fn has_header(head: &str, layout: &Layout) -> bool {
    let top = &head[..head.floor_char_boundary(2000)];
    known_header(&Sample::all(top, layout), layout).is_some_and(|(sample, at)| {
        let row = &sample.rows[at].1;
        let is_label = |cell: &String| !cell.starts_with(' ') && !cell.contains(['.', '!', '?']);
        layout.field.is_some()
            || (row.filled() > 1
                && row.cells.iter().all(is_label)
                && is_header(row)
                && sample.first_full_row() == Some(at))
    })
}

/// The next row, and the line that it begins on.
pub fn next_row(lines: &mut Lines, delimiter: Option<char>) -> Result<Option<(u64, Row)>, Error> {
    let (mut row, mut text, line) = (Row::new(delimiter), String::new(), lines.line + 1);
    let unclosed =
        "a quote opens a cell here, and none closes it; inside quotes, a quote is written twice";
    loop {
        let start = text.len();
        let has_line = lines.append_to(&mut text)?;
        if !has_line && !row.is_open {
            return Ok(None);
        } else if !has_line || row.push(&text[start..text.len() - 1]).is_err() {
            return Err(lines.problem(line, unclosed.into()));
        } else if !row.is_open {
            return Ok(Some((line, row)));
        }
    }
}

impl Table {
    pub fn new(lines: &mut Lines, layout: &Layout) -> Result<Self, Error> {
        let samples = Sample::all(lines.head()?, layout);
        // Prose is full of commas, so the rarer delimiter that fits is the likelier.
        let regular = || {
            let full = samples.iter().filter_map(|sample| Some((sample, sample.first_full_row()?)));
            full.min_by_key(|(sample, at)| {
                (!is_header(&sample.rows[*at].1), sample.delimiter == Some(','))
            })
        };
        let known = known_header(&samples, layout);
        let (sample, at) = known.or_else(regular).unwrap_or((&samples[0], 0));
        let Some((line, first)) = sample.rows.get(at) else {
            let choice = Choice { story: vec![0], name: Vec::new(), quiz: None };
            return Ok(Self {
                delimiter: None,
                columns: vec!["1".into()],
                choice,
                first_line: 1,
                ahead: None,
            });
        };
        let has_header = known.is_some() || is_header(first);
        let name = |(at, cell): (usize, &String)| match cell.trim() {
            name if has_header && !name.is_empty() => name.to_owned(),
            _ => (at + 1).to_string(),
        };
        let columns: Vec<String> = first.cells.iter().enumerate().map(name).collect();
        let body = &sample.rows[at + usize::from(has_header)..];
        let has_prose = |at: usize| {
            body.iter().filter_map(|(_, row)| row.cells.get(at)).any(|cell| fields::is_prose(cell))
        };
        let fields =
            columns.iter().enumerate().map(|(at, name)| Field { name, has_prose: has_prose(at) });
        let choice = fields::choose(&Vec::from_iter(fields), layout.field.as_deref())
            .map_err(|problem| lines.problem(*line, problem))?;
        let height = if has_header { 1 + first.cells.concat().matches('\n').count() } else { 0 };
        Ok(Self {
            delimiter: sample.delimiter,
            columns,
            choice,
            first_line: line + height as u64,
            ahead: None,
        })
    }

    /// Files that were joined end to end keep their headers.
    fn repeats_header(&self, row: &Row) -> bool {
        let is_own_name = |&at: &usize| {
            row.cells
                .get(at)
                .is_some_and(|cell| cell.trim().eq_ignore_ascii_case(&self.columns[at]))
        };
        self.choice.story.iter().chain(&self.choice.name).all(is_own_name)
    }

    /// Whether a row is one sentence of the story that it names.
    fn has_sentence_rows(&self) -> bool {
        matches!(self.choice.story[..], [at] if self.columns[at].eq_ignore_ascii_case("sentence"))
            && !self.choice.name.is_empty()
    }

    fn row(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        while lines.line + 1 < self.first_line && lines.append_to(&mut String::new())? {}
        while let Some((line, row)) = next_row(lines, self.delimiter)? {
            if row.is_blank() || self.repeats_header(&row) {
                continue;
            }
            let (cells, width) = (row.cells, self.columns.len());
            let overflows = cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
            if overflows || self.choice.story.iter().all(|&at| at >= cells.len()) {
                let problem = format!(
                    "the table has {width} columns, but this row has {}; \
                     a cell that holds the separator or a line break must be in quotes",
                    cells.len()
                );
                return Err(lines.problem(line, problem));
            }
            let filled =
                |&at: &usize| cells.get(at).filter(|cell| !cell.trim().is_empty()).cloned();
            let name =
                self.choice.name.iter().find_map(filled).unwrap_or_else(|| lines.place(line));
            let ending = self
                .choice
                .quiz
                .as_ref()
                .map(|it| it.ending(&filled(&it.answer).unwrap_or_default()));
            let ending = ending.transpose().map_err(|problem| lines.problem(line, problem))?;
            let text = fields::join(self.choice.story.iter().chain(ending).filter_map(filled));
            return Ok(Some(Story { name, text }));
        }
        Ok(None)
    }
}

impl Reader for Table {
    fn read(&mut self, lines: &mut Lines) -> Result<Option<Story>, Error> {
        let first = self.ahead.take().map_or_else(|| self.row(lines), |row| Ok(Some(row)))?;
        let Some(Story { name, text }) = first else { return Ok(None) };
        let (mut bytes, mut sentences) = (text.len(), vec![text]);
        while self.has_sentence_rows()
            && let Some(row) = self.row(lines)?
        {
            if row.name != name {
                self.ahead = Some(row);
                break;
            }
            bytes += row.text.len() + 1;
            if bytes > MAX_TEXT_BYTES {
                return Err(Error::TooLong { path: lines.path.clone(), line: lines.line });
            }
            sentences.push(row.text);
        }
        Ok(Some(Story { name, text: fields::join(sentences) }))
    }

    fn method(&self) -> String {
        let story = self.choice.story.iter().map(|&at| self.columns[at].clone());
        format!("a table, {}", fields::describe(story, self.choice.quiz.is_some()))
    }
}
