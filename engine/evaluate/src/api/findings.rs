//! A study's analysis as rows for `report`. A figure that is not defined is left out of its row.

use storyloom_script::mlua::{IntoLua, Lua, Result, Table};

use super::results::record;
use crate::{
    believability::{Analysis, Cell, Comparison, Condition, Group, PairSet},
    statistics::{self, Effect, Estimate, Summary, Tail, Test},
};

pub fn to_lua(lua: &Lua, analysis: &Analysis) -> Result<Table> {
    let family = |all: &[Comparison]| {
        let cells = all.iter().flat_map(|it| {
            Condition::BOTH
                .into_iter()
                .zip(&it.cells)
                .map(|(whose, one)| cell(lua, it.set, whose, one))
        });
        let cells = cells.collect::<Result<Vec<_>>>()?;
        let tests = all.iter().map(|it| comparison(lua, it)).collect::<Result<_>>()?;
        record(lua, "a family of comparisons", [("cells", cells), ("tests", tests)])?.into_lua(lua)
    };
    let groups = Condition::BOTH.into_iter().zip(&analysis.groups);
    let groups = groups.map(|(whose, it)| group(lua, whose, it)).collect::<Result<Vec<_>>>()?;
    let fields = [
        ("simulated", analysis.simulated.into_lua(lua)?),
        ("own", family(&analysis.own)?),
        ("shared", family(&analysis.shared)?),
        ("groups", groups.into_lua(lua)?),
    ];
    record(lua, "an analysis", fields)
}

fn cell(lua: &Lua, set: PairSet, condition: Condition, cell: &Cell) -> Result<Table> {
    let row = lua.create_table_from([("label", label(set)), ("condition", condition.name())])?;
    row.set("pairs", cell.pairs)?;
    row.set("raters", cell.means.len())?;
    let summary = Summary::of(&cell.means);
    row.set("mean", summary.map(|it| it.mean).ok().or(cell.means.first().copied()))?;
    row.set("sd", summary.ok().map(|it| it.deviation))?;
    set_interval(&row, summary.and_then(Summary::estimate))?;
    Ok(row)
}

fn comparison(lua: &Lua, it: &Comparison) -> Result<Table> {
    let predicted = if it.tail == Tail::Greater { "higher" } else { "lower" };
    let row = lua.create_table_from([("label", label(it.set)), ("predicted", predicted)])?;
    set_test(&row, "", it.pooled)?;
    set_test(&row, "paper_", it.paper)?;
    set_test(&row, "welch_", it.welch.map(|gain| gain.test(it.tail)))?;
    row.set("holm_p", it.holm)?;
    row.set("raters_needed", it.raters_needed.ok())?;
    set_difference(&row, it.welch, it.effect).map(|()| row)
}

fn group(lua: &Lua, condition: Condition, it: &Group) -> Result<Table> {
    let row = lua.create_table_from([
        ("raters", it.raters),
        ("ratings", it.ratings),
        ("missing", it.missing),
    ])?;
    row.set("condition", condition.name())?;
    row.set("dropped", it.dropped)?;
    set_test(&row, "", it.gap.map(|gap| gap.test(Tail::Greater)))?;
    set_difference(&row, it.gap, it.effect).map(|()| row)
}

fn label(set: PairSet) -> &'static str {
    match set {
        PairSet::Own { good: true } => "good",
        PairSet::Own { good: false } => "poor",
        PairSet::Shared { in_test: true, in_control: true } => "good in both",
        PairSet::Shared { in_test: false, in_control: false } => "poor in both",
        PairSet::Shared { in_test: true, .. } => "good in test only",
        PairSet::Shared { .. } => "good in control only",
    }
}

fn set_difference(
    row: &Table,
    difference: statistics::Result<Estimate>,
    effect: statistics::Result<Effect>,
) -> Result<()> {
    row.set("difference", difference.ok().map(|it| it.value))?;
    row.set("undefined", difference.err().map(|why| why.to_string()))?;
    row.set("d", effect.ok().map(|it| it.d))?;
    row.set("d_low", effect.ok().map(|it| it.interval.low))?;
    row.set("d_high", effect.ok().map(|it| it.interval.high))?;
    set_interval(row, difference)
}

fn set_interval(row: &Table, estimate: statistics::Result<Estimate>) -> Result<()> {
    let Ok(interval) = estimate.map(|it| it.interval()) else { return Ok(()) };
    row.set("low", interval.low)?;
    row.set("high", interval.high)
}

fn set_test(row: &Table, prefix: &str, test: statistics::Result<Test>) -> Result<()> {
    let Ok(Test { t, freedom, p }) = test else { return Ok(()) };
    let mut fields = [("t", t), ("df", freedom), ("p", p)].into_iter();
    fields.try_for_each(|(name, value)| row.set(format!("{prefix}{name}"), value))
}
