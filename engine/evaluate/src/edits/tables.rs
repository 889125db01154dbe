//! The tables of a writing study, for `eval` and the studio alike.

use super::{Analysis, Fate, Measure, Rates, analysis::Contrast};
use crate::{Cell, Column, Figure, Table, people::mark_simulated, statistics::Tail};

impl Analysis {
    /// The rates, their differences, and what the figures leave out.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![self.rates()];
        if self.generators.len() > 1 {
            tables.extend(Measure::BOTH.map(|measure| self.differences(measure)));
        }
        tables.push(self.fates());
        if !self.left_out.is_empty() {
            let rows =
                self.left_out.iter().map(|(why, &count)| vec![why.as_str().into(), count.into()]);
            tables.push(Table::of("Left out", &["reason", "writers"], rows));
        }
        if self.simulated {
            tables.iter_mut().for_each(|table| mark_simulated(table, "writers"));
        }
        tables
    }

    fn rates(&self) -> Table {
        let row = |rates: &Rates| {
            let figure = |measure| {
                let interval = rates.interval(measure).ok();
                rates.mean(measure).map(|mean| Figure { interval, ..Figure::new(mean) }).into()
            };
            let seen = Fate::ALL.into_iter().filter(|it| it.was_seen()).map(|it| rates.count(it));
            let counts = [rates.clusters(Measure::Edits).count(), seen.sum()].map(Cell::from);
            [&[rates.generator.as_str().into()][..], &counts, &Measure::BOTH.map(figure)].concat()
        };
        let (units, note) = if self.by_story {
            (
                "stories",
                "There is one writer, so the story is the unit, and no figure speaks for other writers.",
            )
        } else {
            (
                "writers",
                "The writer is the unit, and an interval needs two writers whose rates differ.",
            )
        };
        let columns = ["generator", units, "suggestions", "edit_rate", "deleted"];
        let notes =
            ["Rates are means over suggestions, and lower is better. Intervals are at 95%.", note];
        let rows = self.generators.iter().map(row);
        Table {
            notes: notes.map(String::from).into(),
            ..Table::of("Edit and deletion rates", &columns, rows)
        }
    }

    fn differences(&self, measure: Measure) -> Table {
        let mut notes = vec![
            "Each p is two-tailed, and Holm's is corrected for the tests in this table.".to_owned(),
        ];
        let row = |Contrast { between: [first, second], difference, estimate, holm }| {
            let names = format!("{} less {}", first.generator, second.generator);
            notes.extend(estimate.err().map(|why| format!("There is no test for {names}: {why}.")));
            let (interval, test) =
                estimate.ok().map(|it| (it.interval(), it.test(Tail::Both))).unzip();
            vec![
                names.as_str().into(),
                difference.map(|value| Figure { interval, ..Figure::new(value) }).into(),
                test.map(|it| it.t).into(),
                test.map(|it| it.freedom).into(),
                test.map(|it| Cell::Chance(it.p)).into(),
                holm.map(Cell::Chance).into(),
            ]
        };
        let title = ["Differences in edit rate", "Differences in deletion rate"][measure as usize];
        let columns = ["generators", "difference", "t", "df", "p", "holm_p"];
        let mut table = Table::of(title, &columns, self.contrasts(measure).into_iter().map(row));
        table.columns[3] = Column { digits: 1, ..Column::new("df") };
        Table { notes, ..table }
    }

    fn fates(&self) -> Table {
        let row = |rates: &Rates| {
            let counts = Fate::ALL.map(|fate| rates.count(fate).into());
            [&[rates.generator.as_str().into()][..], &counts].concat()
        };
        let columns = [&["generator"][..], &Fate::ALL.map(Fate::name)].concat();
        let note = "A replaced suggestion counts as deleted. The rates leave out the last three columns: a \
                    suggestion that never reached the story, a generator with nothing to add, and a failure.";
        let rows = self.generators.iter().map(row);
        Table { notes: vec![note.into()], ..Table::of("What came of each request", &columns, rows) }
    }
}
