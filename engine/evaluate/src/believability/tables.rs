//! An analysis as rows of named figures, and as tables for `eval` and the studio alike.

use indexmap::IndexMap;

use super::{Analysis, Comparison, Condition, Group, PairSet};
use crate::{
    Cell, Table,
    people::mark_simulated,
    statistics::{Effect, Estimate, Result, Summary, Tail, Test},
};

const CELLS: [&str; 8] = ["label", "condition", "pairs", "raters", "mean", "sd", "low", "high"];
const STUDENT: [&str; 7] = ["label", "predicted", "t", "df", "p", "paper_df", "paper_p"];
const WELCH: [&str; 9] =
    ["label", "predicted", "difference", "low", "high", "welch_t", "welch_df", "welch_p", "holm_p"];
const EFFECTS: [&str; 5] = ["label", "d", "d_low", "d_high", "raters_needed"];
const WITHIN: [&str; 11] = [
    "condition",
    "raters",
    "missing",
    "difference",
    "low",
    "high",
    "t",
    "p",
    "d",
    "d_low",
    "d_high",
];

/// One row. A figure that is not defined is empty.
#[derive(Default)]
pub(crate) struct Figures(pub IndexMap<String, Cell>);

impl Figures {
    fn with(mut self, name: &str, cell: impl Into<Cell>) -> Self {
        self.0.insert(name.to_owned(), cell.into());
        self
    }

    fn with_interval(self, estimate: Result<Estimate>) -> Self {
        let interval = estimate.ok().map(|it| it.interval());
        self.with("low", interval.map(|it| it.low)).with("high", interval.map(|it| it.high))
    }

    fn with_test(self, prefix: &str, test: Result<Test>) -> Self {
        self.with(&format!("{prefix}t"), test.ok().map(|it| it.t))
            .with(&format!("{prefix}df"), test.ok().map(|it| it.freedom))
            .with(&format!("{prefix}p"), test.ok().map(|it| Cell::Chance(it.p)))
    }

    fn with_difference(self, difference: Result<Estimate>, effect: Result<Effect>) -> Self {
        self.with("difference", difference.ok().map(|it| it.value))
            .with("undefined", difference.err().map(|why| Cell::Text(why.to_string())))
            .with("d", effect.ok().map(|it| it.d))
            .with("d_low", effect.ok().map(|it| it.interval.low))
            .with("d_high", effect.ok().map(|it| it.interval.high))
            .with_interval(difference)
    }

    /// A row for each condition in each comparison.
    pub fn of_cells(comparisons: &[Comparison]) -> Vec<Self> {
        let row = |set: PairSet, condition: Condition, cell: &super::Cell| {
            let summary = Summary::of(&cell.means);
            Self::default()
                .with("label", set.label())
                .with("condition", condition.name())
                .with("pairs", cell.pairs)
                .with("raters", cell.means.len())
                .with("mean", cell.mean())
                .with("sd", summary.ok().map(|it| it.deviation))
                .with_interval(summary.and_then(Summary::estimate))
        };
        let both = |it: &Comparison| {
            Condition::BOTH.map(|whose| row(it.set, whose, &it.cells[whose as usize]))
        };
        comparisons.iter().flat_map(both).collect()
    }

    pub fn of_tests(comparisons: &[Comparison]) -> Vec<Self> {
        let row = |it: &Comparison| {
            Self::default()
                .with("label", it.set.label())
                .with("predicted", if it.tail == Tail::Greater { "higher" } else { "lower" })
                .with_test("", it.pooled)
                .with_test("paper_", it.paper)
                .with_test("welch_", it.welch.map(|gain| gain.test(it.tail)))
                .with("holm_p", it.holm.map(Cell::Chance))
                .with("raters_needed", it.raters_needed.ok())
                .with_difference(it.welch, it.effect)
        };
        comparisons.iter().map(row).collect()
    }

    pub fn of_groups(groups: &[Group; 2]) -> Vec<Self> {
        let row = |(condition, it): (Condition, &Group)| {
            Self::default()
                .with("condition", condition.name())
                .with("raters", it.raters)
                .with("ratings", it.ratings)
                .with("missing", it.missing)
                .with("dropped", it.dropped)
                .with_test("", it.gap.map(|gap| gap.test(Tail::Greater)))
                .with_difference(it.gap, it.effect)
        };
        Condition::BOTH.into_iter().zip(groups).map(row).collect()
    }
}

impl PairSet {
    /// Such as `good`, or `poor in both`.
    pub fn label(self) -> &'static str {
        match self {
            Self::Own { good: true } => "good",
            Self::Own { good: false } => "poor",
            Self::Shared { in_test: true, in_control: true } => "good in both",
            Self::Shared { in_test: false, in_control: false } => "poor in both",
            Self::Shared { in_test: true, .. } => "good in test only",
            Self::Shared { .. } => "good in control only",
        }
    }
}

impl Analysis {
    /// The 2 × 2 table, its tests, and the same on the shared pairs.
    pub fn tables(&self) -> Vec<Table> {
        let [test, control] = self.groups.each_ref().map(|group| group.dropped);
        let means = [
            "Each rater counts once, by their mean. Intervals are at 95%, and every p is one-tailed.",
            &format!(
                "Left out for rating under half of their pairs: {test} test, {control} control."
            ),
        ];
        let needed =
            "raters_needed is for each condition, to find an effect of this d four times in five.";
        let (own, groups) = (Figures::of_tests(&self.own), Figures::of_groups(&self.groups));
        let mut tables = vec![
            table("Mean goodness of answer", &Figures::of_cells(&self.own), &CELLS, &means),
            table("Test less control: the paper's t-test", &own, &STUDENT, &[]),
            table("Test less control: Welch's test", &own, &WELCH, &[]),
            table("Test less control: effect sizes", &own, &EFFECTS, &[needed]),
            table("Good less poor, within each condition", &groups, &WITHIN, &[]),
        ];
        if !self.shared.is_empty() {
            let (cells, tests) = (Figures::of_cells(&self.shared), Figures::of_tests(&self.shared));
            tables.extend([
                table("Shared pairs: mean goodness of answer", &cells, &CELLS, &[]),
                table("Shared pairs: Welch's test", &tests, &WELCH, &[]),
                table("Shared pairs: effect sizes", &tests, &EFFECTS, &[]),
            ]);
        }
        if !self.left_out.is_empty() {
            let row = |(why, &[test, control]): (&String, &[usize; 2])| {
                vec![why.as_str().into(), test.into(), control.into()]
            };
            tables.push(Table::of(
                "Left out",
                &["reason", "test", "control"],
                self.left_out.iter().map(row),
            ));
        }
        if self.simulated {
            tables.iter_mut().for_each(|table| mark_simulated(table, "ratings"));
        }
        tables
    }
}

/// Those of each row's figures that the columns name. The first names the row.
fn table(title: &str, rows: &[Figures], columns: &[&str], notes: &[&str]) -> Table {
    let cells = |row: &Figures| columns.iter().map(|&name| row.0[name].clone()).collect();
    let mut table = Table::of(title, columns, rows.iter().map(cells));
    for column in &mut table.columns {
        column.digits = match column.name.as_str() {
            "df" | "paper_df" => 0,
            "welch_df" => 1,
            "mean" | "sd" | "t" => 4,
            _ => column.digits,
        };
    }
    let untested =
        rows.iter().filter_map(|row| match (&row.0[columns[0]], row.0.get("undefined")) {
            (Cell::Text(name), Some(Cell::Text(why))) => {
                Some(format!("There is no test for {name}: {why}."))
            }
            _ => None,
        });
    Table { notes: notes.iter().map(|&note| note.to_owned()).chain(untested).collect(), ..table }
}
