//! A table of results, as data.

use serde_json::{Value, json};

use crate::statistics::Interval;

/// What a protocol reported. `Display` lays it out for a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// What it shows.
    pub title: String,
    /// Its columns, whose names differ. The first names the rows.
    pub columns: Vec<Column>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<Cell>>,
    /// What a reader must know, a sentence or two each.
    pub notes: Vec<String>,
    /// Where it is shown.
    pub role: Role,
}

/// Where a [`Table`] is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Everywhere.
    Main,
    /// Everywhere but the terminal.
    Detail,
    /// Only on a page, side by side. Its columns are an item, its context, and outputs for it.
    Examples,
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its heading, and its field in JSON.
    pub name: String,
    /// How many digits are shown after the point. JSON and CSV have them all.
    pub digits: usize,
    /// What it holds, for the caption of its plot.
    pub about: String,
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
    /// A p-value, which is never shown as zero.
    Chance(f64),
    /// A measure with what is known of its error.
    Figure(Figure),
    /// A name or a text.
    Text(String),
}

/// An estimate in a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The estimate.
    pub value: f64,
    /// Its interval, if the data give one.
    pub interval: Option<Interval>,
    /// Whether it differs from the reference row's, which a star shows.
    pub differs: bool,
    /// If set, it can be compared only with figures that have the same letter.
    pub vocabulary: Option<char>,
}

impl Figure {
    /// A bare estimate.
    pub fn new(value: f64) -> Self {
        Self { value, interval: None, differs: false, vocabulary: None }
    }
}

impl From<Figure> for Cell {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

impl From<f64> for Cell {
    fn from(measure: f64) -> Self {
        Self::Number(measure)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Column {
    /// One that shows three digits.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), digits: 3, about: String::new() }
    }
}

/// What JSON and CSV have of a figure besides its value.
const PARTS: [Part; 3] = [
    ("low", |it| Some(Cell::Number(it.interval?.low))),
    ("high", |it| Some(Cell::Number(it.interval?.high))),
    ("vocabulary", |it| Some(Cell::Text(it.vocabulary?.into()))),
];
type Part = (&'static str, fn(&Figure) -> Option<Cell>);

impl Table {
    /// The field of each JSON line that holds the title, and so no column's name.
    pub const TITLE_FIELD: &str = "table";

    /// A main table with no notes.
    pub fn new(title: String, columns: Vec<Column>, rows: Vec<Vec<Cell>>) -> Self {
        Self { title, columns, rows, notes: Vec::new(), role: Role::Main }
    }

    /// The same, with columns that have only their names.
    pub fn of(title: &str, columns: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> Self {
        Self::new(title.into(), columns.iter().copied().map(Column::new).collect(), rows.collect())
    }

    /// For a page to lay out. `shown` has each cell's text and interval as a reader sees them, and
    /// `rows` the fields of [`Self::json_lines`].
    pub fn to_json(&self) -> Value {
        let column =
            |(at, it): (usize, &Column)| json!({ "name": it.name, "text": self.is_text(at) });
        let shown = self.rows.iter().map(|row| {
            Vec::from_iter(row.iter().zip(&self.columns).map(|(cell, it)| cell.parts(it.digits)))
        });
        let (names, rows) = self.flat();
        let row = |row: &Vec<Cell>| {
            Value::from_iter(names.iter().cloned().zip(row.iter().map(Cell::to_json)))
        };
        json!({
            "title": self.title,
            "columns": Vec::from_iter(self.columns.iter().enumerate().map(column)),
            "shown": Vec::from_iter(shown),
            "rows": Vec::from_iter(rows.iter().map(row)),
            "notes": self.notes,
        })
    }

    /// The fields that JSON and CSV may add for a column of figures.
    pub(crate) fn part_names(column: &str) -> [String; 3] {
        PARTS.map(|(part, _)| format!("{column}_{part}"))
    }

    /// An object for each row, with the title and then the columns in order.
    pub fn json_lines(&self) -> impl Iterator<Item = String> + use<> {
        let (names, rows) = self.flat();
        let title = (Self::TITLE_FIELD.to_owned(), Cell::Text(self.title.clone()));
        rows.into_iter().map(move |row| {
            json_line([(&title.0, &title.1)].into_iter().chain(names.iter().zip(&row)))
        })
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().map(move |row| &row[column])
    }

    pub(super) fn figures(&self, column: usize) -> impl Iterator<Item = &Figure> + Clone {
        self.cells(column).filter_map(Cell::figure)
    }

    pub(super) fn is_text(&self, column: usize) -> bool {
        self.cells(column).any(|cell| matches!(cell, Cell::Text(_)))
    }

    /// The names and rows, with a column for each part of a figure.
    pub(crate) fn flat(&self) -> (Vec<String>, Vec<Vec<Cell>>) {
        let (mut names, mut rows) = (Vec::new(), vec![Vec::new(); self.rows.len()]);
        for (at, Column { name, .. }) in self.columns.iter().enumerate() {
            names.push(name.clone());
            rows.iter_mut().zip(self.cells(at)).for_each(|(row, cell)| row.push(cell.clone()));
            let parts = Self::part_names(name).into_iter().zip(PARTS.map(|it| it.1));
            for (name, of) in parts.filter(|it| self.figures(at).find_map(it.1).is_some()) {
                names.push(name);
                for (row, cell) in rows.iter_mut().zip(self.cells(at)) {
                    row.push(cell.figure().and_then(of).unwrap_or(Cell::Empty));
                }
            }
        }
        (names, rows)
    }
}

impl Cell {
    pub(super) fn figure(&self) -> Option<&Figure> {
        if let Self::Figure(figure) = self { Some(figure) } else { None }
    }

    /// As a reader sees it: the value with its marks, and its interval if it has one.
    pub(super) fn parts(&self, digits: usize) -> (String, Option<String>) {
        let value = match self {
            Self::Empty => "-".to_owned(),
            Self::Boolean(yes) => yes.to_string(),
            Self::Integer(count) => count.to_string(),
            Self::Number(measure) => format!("{measure:.digits$}"),
            Self::Chance(p) if *p < 0.001 => "<0.001".to_owned(),
            Self::Chance(p) => format!("{p:.3}"),
            Self::Figure(Figure { value, differs, vocabulary, .. }) => {
                let letter = vocabulary.map_or_else(String::new, |letter| format!(" ({letter})"));
                format!("{value:.digits$}{}{letter}", if *differs { "*" } else { "" })
            }
            Self::Text(text) => text.clone(),
        };
        let interval = self.figure().and_then(|figure| figure.interval);
        (value, interval.map(|Interval { low, high }| format!("[{low:.digits$}, {high:.digits$}]")))
    }

    pub(super) fn to_json(&self) -> Value {
        match self {
            Self::Empty => Value::Null,
            Self::Boolean(yes) => json!(yes),
            Self::Integer(count) => json!(count),
            Self::Number(value) | Self::Chance(value) | Self::Figure(Figure { value, .. }) => {
                json!(value)
            }
            Self::Text(text) => json!(text),
        }
    }
}

/// An object with its fields in this order.
pub fn json_line<'a>(fields: impl Iterator<Item = (&'a String, &'a Cell)>) -> String {
    let fields = fields.map(|(name, cell)| format!("{}:{}", json!(name), cell.to_json()));
    format!("{{{}}}", Vec::from_iter(fields).join(","))
}
