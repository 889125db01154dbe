//! The global `statistics`. `scripts/types/statistics.lua` describes it to an editor.

use storyloom_script::{
    make_strict,
    mlua::{Error, IntoLua, Lua, Result, Table, Value},
};

use super::{
    arguments::{Argument, Count, Named, read},
    results::record,
};
use crate::statistics::{self, Design, Effect, Estimate, Summary, Tail, Total, Undefined};

/// A figure for Lua, or why there is none.
type Outcome = Result<statistics::Result<Value>>;

type Method = fn(&Call) -> Outcome;

const METHODS: [(&str, Method); 12] = [
    ("summary", |call| call.give(Summary::of(&call.get::<Vec<_>>(0)?), summary)),
    ("mean", |call| {
        let (values, given) = (call.get::<Vec<_>>(0)?, call.named(1, &["clusters", "tail"])?);
        let mean = match given.get::<Option<Vec<Cluster>>>("clusters")? {
            Some(clusters) => statistics::clustered_mean(&values, &clusters),
            None => statistics::mean(&values),
        };
        call.tested(mean, &given)
    }),
    ("paired", |call| {
        let (a, b) = (call.get::<Vec<_>>(0)?, call.get::<Vec<_>>(1)?);
        let given = call.named(2, &["clusters", "tail"])?;
        let gain = match given.get::<Option<Vec<Cluster>>>("clusters")? {
            Some(clusters) => statistics::clustered_paired(&a, &b, &clusters),
            None => statistics::paired(&a, &b),
        };
        call.tested(gain, &given)
    }),
    ("pooled", |call| call.tested(call.groups(statistics::pooled)?, &call.named(2, &["tail"])?)),
    ("welch", |call| call.tested(call.groups(statistics::welch)?, &call.named(2, &["tail"])?)),
    ("difference", |call| {
        let given = call.named(2, &["first", "second", "tail"])?;
        let (a, b) =
            (zipped(given.get("first")?, call.get(0)?), zipped(given.get("second")?, call.get(1)?));
        let gain = a.and_then(|a| statistics::clustered_difference::<Cluster>(&a, &b?));
        call.tested(gain, &given)
    }),
    ("ratio", |call| {
        let ratio = call.totals()?.and_then(|totals| statistics::ratio(&totals));
        call.tested(ratio, &call.named(2, &["tail"])?)
    }),
    ("share", |call| {
        let interval = if call.values[0].is_table() {
            call.totals()?.and_then(|totals| statistics::clustered_share(&totals))
        } else {
            let count = |at| call.get::<i64>(at).map(|it| usize::try_from(it).ok());
            let counts = count(0)?.zip(count(1)?).ok_or(Undefined::OutOfRange);
            counts.and_then(|(hits, n)| statistics::share(hits, n))
        };
        call.give(interval, |lua, it| {
            record(lua, "an interval", [("low", it.low), ("high", it.high)])
        })
    }),
    ("cohens_d", |call| call.give(call.groups(statistics::cohens_d)?, effect)),
    ("paired_effect", |call| {
        call.give(
            statistics::paired_effect(&call.get::<Vec<_>>(0)?, &call.get::<Vec<_>>(1)?),
            effect,
        )
    }),
    ("holm", |call| {
        let p_values = Vec::from_iter(call.get::<Vec<Chance>>(0)?.iter().map(|it| it.0));
        let shown = |p: Option<f64>| p.map_or(Value::Boolean(false), Value::Number);
        Vec::from_iter(statistics::holm(&p_values).into_iter().map(shown))
            .into_lua(call.lua)
            .map(Ok)
    }),
    ("raters_needed", |call| {
        let given = call.named(1, &["power", "alpha", "tail"])?;
        let design = Design {
            power: given.get::<Option<_>>("power")?.unwrap_or(0.8),
            alpha: given.get::<Option<_>>("alpha")?.unwrap_or(0.05),
            tail: tail(&given)?,
        };
        call.give(statistics::raters_needed(call.get(0)?, design), |_, count| Ok(count))
    }),
];

pub fn install(lua: &Lua) -> Result<()> {
    let table = lua.create_table()?;
    for (name, method) in METHODS {
        let function = move |lua: &Lua, values: (_, _, _)| {
            match method(&Call { lua, name, values: values.into() })? {
                Ok(figure) => Ok((figure, None)),
                // These are the script's mistakes, and no property of its data.
                Err(why @ (Undefined::Unpaired | Undefined::OutOfRange)) => {
                    Err(Error::runtime(format!("in `statistics.{name}`, {why}")))
                }
                Err(why) => Ok((Value::Nil, Some(why.to_string()))),
            }
        };
        table.set(name, lua.create_function(function)?)?;
    }
    make_strict(lua, &table, "`statistics`")?;
    lua.globals().set("statistics", table)
}

struct Call<'a> {
    lua: &'a Lua,
    name: &'static str,
    values: [Value; 3],
}

impl Call<'_> {
    fn get<T: Argument>(&self, index: usize) -> Result<T> {
        read(&self.values[index], &format!("argument {} of `statistics.{}`", index + 1, self.name))
    }

    fn named(&self, index: usize, keys: &[&str]) -> Result<Named> {
        Named::new(&self.values[index], &format!("`statistics.{}`", self.name), keys)
    }

    fn groups<T>(
        &self,
        compare: fn(Summary, Summary) -> statistics::Result<T>,
    ) -> Result<statistics::Result<T>> {
        let (Sample(a), Sample(b)) = (self.get(0)?, self.get(1)?);
        Ok(a.and_then(|a| compare(a, b?)))
    }

    fn totals(&self) -> Result<statistics::Result<Vec<Total>>> {
        let totals = zipped(self.get(0)?, self.get(1)?);
        Ok(totals.map(|all| all.into_iter().map(|(sum, weight)| Total { sum, weight }).collect()))
    }

    fn give<T, L: IntoLua>(
        &self,
        figure: statistics::Result<T>,
        convert: impl FnOnce(&Lua, T) -> Result<L>,
    ) -> Outcome {
        match figure {
            Ok(figure) => convert(self.lua, figure)?.into_lua(self.lua).map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }

    fn tested(&self, figure: statistics::Result<Estimate>, given: &Named) -> Outcome {
        let tail = tail(given)?;
        self.give(figure, |lua, it| {
            let (interval, test) = (it.interval(), it.test(tail));
            let fields = [
                ("value", it.value),
                ("error", it.error),
                ("low", interval.low),
                ("high", interval.high),
                ("t", test.t),
                ("freedom", test.freedom),
                ("p", test.p),
            ];
            record(lua, "an estimate", fields)
        })
    }
}

fn tail(given: &Named) -> Result<Tail> {
    Ok(given.get::<Option<_>>("tail")?.unwrap_or(Tail::Both))
}

fn zipped<A>(first: Vec<A>, second: Vec<f64>) -> statistics::Result<Vec<(A, f64)>> {
    let pairs = (first.len() == second.len()).then(|| first.into_iter().zip(second).collect());
    pairs.ok_or(Undefined::Unpaired)
}

fn summary(lua: &Lua, Summary { mean, deviation, n }: Summary) -> Result<Table> {
    let (mean, deviation) = (Value::Number(mean), Value::Number(deviation));
    record(lua, "a summary", [("mean", mean), ("deviation", deviation), ("n", n.into_lua(lua)?)])
}

fn effect(lua: &Lua, Effect { d, interval }: Effect) -> Result<Table> {
    record(lua, "an effect", [("d", d), ("low", interval.low), ("high", interval.high)])
}

/// A group's values, or their summary.
struct Sample(statistics::Result<Summary>);

impl Argument for Sample {
    fn expected() -> String {
        "a list of numbers, or `{ mean = ..., deviation = ..., n = ... }`".into()
    }

    fn read(value: &Value) -> Option<Self> {
        if let Some(values) = Vec::read(value) {
            return Some(Self(Summary::of(&values)));
        }
        let given = Named::new(value, "a summary", &["mean", "deviation", "n"]).ok()?;
        let (mean, deviation) = (given.get("mean").ok()?, given.get("deviation").ok()?);
        let n = given.get::<Count<{ i32::MAX as usize }>>("n").ok()?.0.get();
        Some(Self(Ok(Summary { mean, deviation, n })))
    }
}

/// What a value's cluster is called.
#[derive(PartialEq, Eq, Hash)]
enum Cluster {
    Number(i64),
    Name(String),
}

impl Argument for Cluster {
    fn expected() -> String {
        format!("a whole number, or a name of at most {MOST_NAME_BYTES} bytes")
    }

    fn read(value: &Value) -> Option<Self> {
        let name = || String::read(value).filter(|it| it.len() <= MOST_NAME_BYTES).map(Self::Name);
        i64::read(value).map(Self::Number).or_else(name)
    }
}

/// A list can name one string many times, and each is copied.
const MOST_NAME_BYTES: usize = 200;

/// A p-value, or `false` for a test that had none.
struct Chance(Option<f64>);

impl Argument for Chance {
    fn expected() -> String {
        "a number from 0 to 1, or false".into()
    }

    fn read(value: &Value) -> Option<Self> {
        let p = f64::read(value).filter(|p| (0.0..=1.0).contains(p));
        (p.is_some() || value.as_boolean() == Some(false)).then_some(Self(p))
    }
}

impl Argument for Tail {
    fn expected() -> String {
        "\"both\", \"greater\" or \"less\"".into()
    }

    fn read(value: &Value) -> Option<Self> {
        let names = [("both", Self::Both), ("greater", Self::Greater), ("less", Self::Less)];
        let name = String::read(value)?;
        names.into_iter().find(|it| it.0 == name).map(|it| it.1)
    }
}
