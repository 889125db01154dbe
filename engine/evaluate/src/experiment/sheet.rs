//! Each output with its scores: all of them in files, and a few side by side for the report.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufWriter, Write},
    path::PathBuf,
};

use storyloom_runtime::{Error, Result};

use super::{Experiment, Task};
use crate::{
    Cell, Column, Role, Table,
    folder::Folder,
    metrics::Case,
    report::{csv, json_line},
};

/// The fields of each line that come before the metrics.
pub const FIELDS: [&str; 6] = ["generator", "item", "story", "repeat", "output", "failure"];

/// How many items the report shows. They are evenly spaced, so nobody has picked them.
const EXAMPLES: usize = 30;
/// How much of an item's context it shows, in bytes.
const CONTEXT: usize = 900;

pub struct Sheet {
    names: Vec<String>,
    /// The CSV and the JSON Lines, if the run is kept.
    files: Vec<(PathBuf, BufWriter<File>)>,
    stride: usize,
    shows_truth: bool,
    examples: BTreeMap<usize, Vec<Cell>>,
    table: Option<Table>,
}

impl Sheet {
    pub fn create(experiment: &Experiment, folder: &Folder) -> Result<Self> {
        let Experiment { title, task, items, rows, metrics, place, .. } = experiment;
        let names = FIELDS.into_iter().chain(metrics.iter().map(|metric| &*metric.name));
        let names = Vec::from_iter(names.map(str::to_owned));
        let mut files = Vec::new();
        if folder.is_kept() {
            for (name, head) in
                [("scores.csv", csv::header(&names)), ("scores.jsonl", String::new())]
            {
                let path = folder.path(place.join(name))?;
                let mut file = BufWriter::new(File::create(&path).map_err(Error::file(&path))?);
                file.write_all(head.as_bytes()).map_err(Error::file(&path))?;
                files.push((path, file));
            }
        }
        // Without it, a reader cannot tell a right choice from a wrong one.
        let shows_truth = *task == Task::Score;
        let columns = ["item", "context"].into_iter().chain(shows_truth.then_some("the truth"));
        let columns = columns.chain(rows.iter().map(|row| &*row.name));
        let table = Table::new(title.clone(), columns.map(Column::new).collect(), Vec::new());
        let table = (*task != Task::Embed).then_some(Table { role: Role::Examples, ..table });
        let stride = items.len().div_ceil(EXAMPLES);
        Ok(Self { names, files, stride, shows_truth, examples: BTreeMap::new(), table })
    }

    pub fn add(
        &mut self,
        row: &str,
        index: usize,
        repeat: usize,
        case: &Case,
        values: &[Option<f64>],
    ) -> Result<()> {
        let (item, said, failure) = (case.item, case.said(), case.output.failure());
        let text = |text: Option<&str>| text.map_or(Cell::Empty, |it| Cell::Text(it.to_owned()));
        if repeat == 0 && index.is_multiple_of(self.stride) {
            let example = self.examples.entry(index).or_insert_with(|| {
                let known = [item.id.clone(), context(&item.after, &item.before)].into_iter();
                known
                    .chain(item.truth.clone().filter(|_| self.shows_truth))
                    .map(Cell::Text)
                    .collect()
            });
            example.push(failure.map_or(text(said), |why| Cell::Text(format!("[failed: {why}]"))));
        }
        if self.files.is_empty() {
            return Ok(());
        }
        let named = [row, &item.id, &item.story].map(|name| text(Some(name)));
        let rest = [Cell::Integer(repeat as i64 + 1), text(said), text(failure)];
        let values = values.iter().map(|value| value.map_or(Cell::Empty, Cell::Number));
        let cells = Vec::from_iter(named.into_iter().chain(rest).chain(values));
        let lines = [csv::row(&cells), json_line(self.names.iter().zip(&cells)) + "\n"];
        for ((path, file), line) in self.files.iter_mut().zip(lines) {
            file.write_all(line.as_bytes()).map_err(Error::file(&*path))?;
        }
        Ok(())
    }

    /// Gives the examples, unless the outputs are not for reading.
    pub fn finish(self) -> Result<Option<Table>> {
        for (path, mut file) in self.files {
            file.flush().map_err(Error::file(path))?;
        }
        Ok(self.table.map(|table| Table { rows: self.examples.into_values().collect(), ..table }))
    }
}

fn context(after: &str, before: &str) -> String {
    let start = after.ceil_char_boundary(after.len().saturating_sub(CONTEXT));
    let after = match &after[start..] {
        whole if start == 0 => whole.to_owned(),
        end => format!("… {}", end.split_once(' ').map_or(end, |(_, words)| words)),
    };
    let end = before.floor_char_boundary(CONTEXT);
    match before {
        "" => after,
        _ => {
            format!("{after} ____ {}{}", &before[..end], if end < before.len() { "…" } else { "" })
        }
    }
}
