//! `metrics`, `sentences`, `words` and `clock`: the globals that need no engine.

use std::time::Instant;

use storyloom_script::{
    make_strict,
    mlua::{Error, Lua, Result, Value},
};

use super::arguments::{Argument, Count, Text, Texts, read};
use crate::metrics;

/// Reads a metric's arguments from Lua's, and computes it.
type Metric = fn(&Arguments) -> Result<Option<f64>>;

/// The words in an n-gram. The time taken grows with it, and no clock can stop a metric.
type Span = Count<1000>;

const METRICS: [(&str, Metric); 7] = [
    ("length", |a| Ok(metrics::length(&a.texts(0)?))),
    ("distinct", |a| Ok(metrics::distinct(&a.texts(0)?))),
    ("unique_ngrams", |a| Ok(metrics::unique_ngrams(&a.texts(0)?, a.get::<Span>(1)?.0))),
    ("copied_ngrams", |a| {
        Ok(metrics::copied_ngrams(&a.texts(0)?, &a.texts(1)?, a.get::<Span>(2)?.0))
    }),
    ("replayed", |a| Ok(metrics::replayed(&a.texts(0)?, &a.texts(1)?))),
    ("mean", |a| Ok(metrics::mean(&a.get::<Vec<_>>(0)?))),
    ("percentile", |a| match a.get(1)? {
        percent @ 0.0..=100.0 => Ok(metrics::percentile(a.get(0)?, percent)),
        other => Err(Error::runtime(format!("a percentile is from 0 to 100, not {other}"))),
    }),
];

struct Arguments {
    metric: &'static str,
    values: [Value; 3],
}

impl Arguments {
    fn get<T: Argument>(&self, index: usize) -> Result<T> {
        read(&self.values[index], &format!("argument {} of `metrics.{}`", index + 1, self.metric))
    }

    fn texts(&self, index: usize) -> Result<Vec<String>> {
        Ok(self.get::<Texts>(index)?.0)
    }
}

pub fn install(lua: &Lua) -> Result<()> {
    let table = lua.create_table()?;
    for (metric, compute) in METRICS {
        let function =
            move |_: &Lua, values: (_, _, _)| compute(&Arguments { metric, values: values.into() });
        table.set(metric, lua.create_function(function)?)?;
    }
    make_strict(lua, &table, "`metrics`")?;
    let globals = lua.globals();
    globals.set("metrics", table)?;

    let sentences = |_: &Lua, text: Value| {
        let Text(text) = read(&text, "the argument of `sentences`")?;
        Ok(storyloom_text::sentences(&text))
    };
    globals.set("sentences", lua.create_function(sentences)?)?;
    let words = |lua: &Lua, text: Value| {
        let Text(text) = read(&text, "the argument of `words`")?;
        lua.create_sequence_from(storyloom_text::words(&text))
    };
    globals.set("words", lua.create_function(words)?)?;
    let start = Instant::now();
    globals.set("clock", lua.create_function(move |_, ()| Ok(start.elapsed().as_secs_f64()))?)
}
