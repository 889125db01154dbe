//! Reads ratings from CSV: a row for each rating, or a survey tool's row for each rater.

use std::path::Path;

use storyloom_runtime::{Error, Result};
use storyloom_text::{Encoding, Sheet};

use super::{Key, Ratings, key::id_in, ratings::unknown};
use crate::people::{BLANKS, MOST_ROWS, is_simulated, reason_left_out};

/// The names of columns, by their letters and digits alone, the likeliest first.
const RATER: [&str; 12] = [
    "rater",
    "raterid",
    "participant",
    "participantid",
    "prolificpid",
    "workerid",
    "subject",
    "subjectid",
    "respondent",
    "respondentid",
    "responseid",
    "id",
];
const PAIR: [&str; 5] = ["pair", "pairid", "item", "itemid", "questionid"];
const RATING: [&str; 5] = ["rating", "score", "goa", "response", "value"];
const LEFT_OUT: [&str; 1] = ["leftout"];

/// Where a file's ratings are.
enum Shape {
    Long {
        pair: usize,
        rating: usize,
    },
    /// The columns whose heading has the id of a pair.
    Wide(Vec<(usize, String)>),
}

impl Shape {
    /// A header's shape, and how many of its columns that accounts for.
    fn of(header: &[String]) -> Option<(Self, usize)> {
        if let Some((pair, rating)) = column(header, &PAIR).zip(column(header, &RATING)) {
            return Some((Self::Long { pair, rating }, 2));
        }
        let ids = header.iter().enumerate().filter_map(|(at, name)| Some((at, id_in(name)?)));
        let ids = Vec::from_iter(ids);
        // A row of the long form has one id too.
        let count = ids.len();
        (count > 1).then_some((Self::Wide(ids), count))
    }
}

fn column(header: &[String], names: &[&str]) -> Option<usize> {
    let bare = |cell: &String| cell.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let header = Vec::from_iter(header.iter().map(bare));
    names.iter().find_map(|name| header.iter().position(|it| it == name))
}

impl Ratings {
    /// Adds the ratings in one file, and gives how many there were.
    pub fn read(&mut self, key: &Key, path: &Path, encoding: Encoding) -> Result<usize> {
        let sheet = Sheet::open(path, encoding, |cells| Shape::of(cells).map_or(0, |it| it.1))?;
        let shaped = sheet.and_then(|sheet| Some((Shape::of(&sheet.header)?.0, sheet)));
        let Some((shape, mut sheet)) = shaped else {
            return Err(Error::input(format!(
                "{} has no ratings: it needs the columns rater, pair and rating, \
                 or a column for each pair with the pair's id in its heading",
                path.display()
            )));
        };
        let (named, left_out) = (column(&sheet.header, &RATER), column(&sheet.header, &LEFT_OUT));
        let fault = match &shape {
            Shape::Long { .. } => named.is_none().then(|| "no column is called `rater`".to_owned()),
            Shape::Wide(ids) => {
                ids.iter().find(|it| key.get(&it.1).is_none()).map(|it| unknown(&it.1))
            }
        };
        if let Some(fault) = fault {
            return Err(sheet.problem(sheet.header_line, fault).into());
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        self.simulated |= is_simulated(&file);

        let (mut rows, mut count) = (0, 0);
        while let Some((line, cells)) = sheet.row()? {
            let fault = |cause: String| sheet.problem(line, cause);
            rows += 1;
            if rows > MOST_ROWS {
                return Err(fault(format!("a file has at most {MOST_ROWS} rows")).into());
            }
            let mut rated = match &shape {
                &Shape::Long { pair, rating } => {
                    vec![(
                        id_in(&cells[pair]).unwrap_or_else(|| cells[pair].clone()),
                        &cells[rating],
                    )]
                }
                Shape::Wide(ids) => ids.iter().map(|(at, id)| (id.clone(), &cells[*at])).collect(),
            };
            let rater = named.map_or_else(|| format!("{file}:{line}"), |at| cells[at].clone());
            // A row of the long form names a pair, and so a condition, even if nothing was rated.
            let mut shown = rated.iter().filter(|it| rated.len() == 1 || !it.1.is_empty());
            if let Some(reason) = left_out.and_then(|at| reason_left_out(&cells[at]))
                && let Some(item) = shown.find_map(|it| key.get(&it.0))
            {
                self.leave_out(&rater, item.condition, &reason);
            }
            rated.retain(|(_, cell)| !BLANKS.iter().any(|it| it.eq_ignore_ascii_case(cell)));
            // Survey tools put each question's text, or labels of their own, below the header.
            let is_heading = |cell: &str| {
                cell == "Response"
                    || cell.starts_with('{')
                    || (cell.contains('?') && cell.len() > 9)
            };
            if count == 0 && rated.iter().all(|it| is_heading(it.1)) {
                continue;
            }
            for (id, cell) in rated {
                if rater.is_empty() {
                    return Err(fault("this row names no rater".to_owned()).into());
                }
                cell.parse()
                    .and_then(|rating| self.add(key, &rater, &id, rating))
                    .map_err(fault)?;
                count += 1;
            }
        }
        Ok(count)
    }
}
