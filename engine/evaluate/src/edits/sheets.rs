//! Requests as the rows of a CSV file.

use std::{collections::HashSet, path::Path};

use storyloom_runtime::{Error, Result};
use storyloom_text::{Encoding, Sheet};

use super::{Fate, Request};
use crate::people::{MOST_ROWS, reason_left_out};

/// Each two are compared, so a column of other names must not be taken for theirs.
const MOST_GENERATORS: usize = 100;
/// How many of [`Request::COLUMNS`] a file must have.
const NEEDED: usize = 4;

impl Request {
    /// The headings of [`Self::cells`].
    pub const COLUMNS: [&str; 6] =
        ["writer", "generator", "fate", "edit_rate", "story", "left_out"];

    /// Its part of a row that [`read`] reads back.
    pub fn cells(&self) -> [String; 6] {
        let rate = self.edit_rate.map(|rate| rate.to_string()).unwrap_or_default();
        let left_out = self.left_out.as_deref().unwrap_or_default();
        [&self.writer, &self.generator, self.fate.name(), &rate, &self.story, left_out]
            .map(String::from)
    }

    fn from_cells(cells: [&str; 6]) -> std::result::Result<Self, String> {
        let [writer, generator, fate, rate, story, left_out] = cells;
        if writer.is_empty() || generator.is_empty() {
            return Err("this row needs a writer and a generator".to_owned());
        }
        let fate = Fate::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(fate));
        let fate = fate
            .ok_or_else(|| format!("a fate is one of {}", Fate::ALL.map(Fate::name).join(", ")))?;
        let edit_rate = rate.replace(',', ".").parse().ok().filter(|it| (0.0..=1.0).contains(it));
        if fate.was_seen() && edit_rate.is_none() {
            return Err(format!("a {} suggestion needs an edit rate from 0 to 1", fate.name()));
        }
        Ok(Self {
            writer: writer.to_lowercase(),
            story: story.to_owned(),
            generator: generator.to_owned(),
            fate,
            edit_rate: edit_rate.filter(|_| fate.was_seen()),
            left_out: reason_left_out(left_out),
        })
    }
}

/// The requests in a CSV or TSV file.
pub fn read(path: &Path, encoding: Encoding) -> Result<Vec<Request>> {
    let needed = &Request::COLUMNS[..NEEDED];
    let has_all = |cells: &[String]| needed.iter().all(|name| Sheet::column(cells, name).is_some());
    let Some(mut sheet) = Sheet::open(path, encoding, |cells| has_all(cells).into())? else {
        let (path, columns) = (path.display(), needed.join(", "));
        return Err(Error::input(format!(
            "{path} has no suggestions: it needs the columns {columns}"
        )));
    };
    let places = Request::COLUMNS.map(|name| Sheet::column(&sheet.header, name));
    let (mut requests, mut generators) = (Vec::new(), HashSet::new());
    while let Some((line, cells)) = sheet.row()? {
        let fault = |cause: String| Error::from(sheet.problem(line, cause));
        let cells = places.map(|place| place.map_or("", |at| &cells[at]));
        let request = Request::from_cells(cells).map_err(fault)?;
        generators.insert(request.generator.clone());
        requests.push(request);
        if requests.len() > MOST_ROWS || generators.len() > MOST_GENERATORS {
            return Err(fault(format!(
                "a file has at most {MOST_ROWS} rows and {MOST_GENERATORS} generators"
            )));
        }
    }
    Ok(requests)
}
