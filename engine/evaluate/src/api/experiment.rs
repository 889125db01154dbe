//! `experiment` and `gather`: from a protocol's declaration to requests on workers.

use std::path::Path;

use storyloom_runtime::{self as runtime, Digest, Params, Tell};
use storyloom_script::{
    make_strict,
    mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Table, UserDataRef, Value},
};
use storyloom_sdk::Score;
use storyloom_story::did_you_mean;

use super::{
    Session,
    arguments::{Count, Entry, Named, Text, check_names, read},
    inputs::{Generator, Material, World, layout},
    items,
    measures::Setting,
    shaping,
};
use crate::{
    experiment::{Ask, Experiment, Item, Items, Output, Row, Source, Subject, Task},
    folder::EXPERIMENTS,
    metrics::Needs,
};

const KEYS: [&str; 12] = [
    "title",
    "task",
    "items",
    "generators",
    "repeats",
    "metrics",
    "against",
    "corpus",
    "layout",
    "world",
    "max_sentences",
    "notes",
];

impl Session<'_> {
    pub(super) fn experiment(&self, lua: &Lua, given: Value) -> Result<()> {
        let given = Named::new(&given, "`experiment`", &KEYS)?;
        let task = given.choice("task", &Task::NAMES)?.unwrap_or(Task::Suggest);
        let repeats = given.get::<Option<Count<10_000>>>("repeats")?.map_or(1, |it| it.0.get());
        if task == Task::Embed && repeats > 1 {
            return Err(Error::runtime("the task `embed` takes no `repeats`"));
        }
        let rows = given.get::<Vec<Value>>("generators")?;
        let rows = rows.iter().map(|row| self.row(lua, row, task)).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(rows.iter().map(|row| row.name.as_str()));
        check_names("generators", &names, &[])?;
        let against = match given.get::<Value>("against")? {
            Value::Nil => vec![0],
            Value::Table(_) => places(&given.get::<Vec<String>>("against")?, &names)?,
            _ => places(&[given.get("against")?], &names)?,
        };

        let (corpus, layout) =
            (given.get::<Option<Material>>("corpus")?, layout(&given.get("layout")?)?);
        let setting = Setting {
            task,
            corpus: self.perform(lua, || corpus.map(|it| self.stories(it, &layout)).transpose())?,
            world: given.get::<Option<UserDataRef<World>>>("world")?.map(|world| world.0.clone()),
        };
        let metrics = self.metrics(lua, &given.get::<Vec<_>>("metrics")?, &setting)?;
        for metric in &metrics {
            let Needs::Judge(judge) = &metric.needs else { continue };
            let model = |it: &Subject| (it.identity.plugin.clone(), it.identity.model);
            let is_judge = |row: &&Row| matches!(&row.source, Source::Generator(it) if model(it) == model(judge));
            if let Some(Row { name, .. }) = rows.iter().find(is_judge) {
                return Err(Error::runtime(format!(
                    "{name} cannot be the judge of `{}`: a model finds its own output likely",
                    metric.name
                )));
            }
        }

        self.experiments.update(|count| count + 1);
        let number = self.experiments.get();
        let place = Path::new(EXPERIMENTS).join(number.to_string());
        let experiment = Experiment {
            title: given.get::<Option<_>>("title")?.unwrap_or_else(|| self.name.clone()),
            task,
            items: self.items(lua, &given.get("items")?, task, &place)?,
            rows,
            metrics,
            repeats,
            against,
            max_sentences: max_sentences(&given)?,
            notes: given.get::<Option<_>>("notes")?.unwrap_or_default(),
            place,
        };
        let (tables, record) = self.perform(lua, || experiment.run(&self.harness))?;
        self.tables.borrow_mut().extend(tables);
        self.record.borrow_mut().experiments.push(record);
        // A shard has called the protocol's functions for fewer items, and must draw alike from here.
        reseed(lua, Digest::of(&("after experiment", self.harness.seed, number)).short())
    }

    pub(super) fn gather(
        &self,
        lua: &Lua,
        (generator, given): (Value, Value),
    ) -> Result<Vec<Table>> {
        let generator: UserDataRef<Generator> = read(&generator, "the first argument of `gather`")?;
        let given = Named::new(&given, "`gather`", &["count", "max_sentences", "options"])?;
        let subject = self.subject(lua, &generator, Task::Tell, &given)?;
        let count = given.get::<Count<100_000>>("count")?.0.get();
        let max_sentences = max_sentences(&given)?;
        let ask = Ask::Tell { opening: String::new(), history: Vec::new(), max_sentences };
        let told = self.perform(lua, || self.harness.gather(&subject, count, &ask))?;
        let to_lua = |(number, output): (usize, Output)| {
            if let Some(cause) = output.failure() {
                let name = generator.name();
                return Err(Error::runtime(format!("{name} did not tell story {number}: {cause}")));
            }
            let table = lua.create_table_from([("text", output.text())])?;
            match output {
                Output::Planned { steps, .. } => {
                    table.set("steps", shaping::named_steps(lua, steps)?)?
                }
                _ => table.set("steps", false)?,
            }
            make_strict(lua, &table, "a story").map(|()| table)
        };
        (1..).zip(told).map(to_lua).collect()
    }

    pub(super) fn subject(
        &self,
        lua: &Lua,
        generator: &Generator,
        task: Task,
        given: &Named,
    ) -> Result<Subject> {
        let style = generator.0.plans().then(|| self.style(lua, None)).transpose()?;
        let params = Params { style, ..self.plugin_options(lua, &generator.0.plugin(), given)? };
        self.perform(lua, || Subject::new(&generator.0, task, params, self.harness.workers))
    }

    /// Calls a function of the protocol's for one item, with a time limit and draws of its own.
    pub(super) fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        seed: u64,
        arguments: impl IntoLuaMulti,
    ) -> runtime::Result<R> {
        reseed(self.sandbox.lua(), seed).map_err(outside)?;
        Ok(self.sandbox.clock().afresh(|| self.sandbox.call(function, arguments))?)
    }

    fn items(&self, lua: &Lua, given: &Value, task: Task, place: &Path) -> Result<Items> {
        let values: Box<dyn Iterator<Item = runtime::Result<Value>>> = match given {
            Value::Function(next) => Box::new(std::iter::from_fn(move || {
                let value = self.sandbox.clock().afresh(|| self.sandbox.call(next, ()));
                value.map_err(Into::into).transpose()
            })),
            list => Box::new(
                read::<Vec<Value>>(list, "`items`, unless it is an iterator,")?.into_iter().map(Ok),
            ),
        };
        let items = (1..).zip(values).map(|(number, value)| {
            let item = items::item(&value?, number).map_err(outside)?;
            if task == Task::Score && item.truth.is_none() {
                return Err(runtime::Error::input(format!(
                    "item {number} has no `truth` to score"
                )));
            }
            Ok(item)
        });
        self.perform(lua, || Items::spool(self.folder.path(place.join("items.jsonl"))?, items))
    }

    fn row<'s>(&'s self, lua: &'s Lua, given: &Value, task: Task) -> Result<Row<'s>> {
        let what = "each of `generators`";
        let Entry { name, second, rest } = match given {
            Value::Table(_) => Entry::new(given, what, &["options", "backwards"])?,
            _ => {
                let name = read::<UserDataRef<Generator>>(given, what)?.name();
                Entry { name, second: given.clone(), rest: Named::new(&Value::Nil, what, &[])? }
            }
        };
        let backwards = rest.get::<Option<_>>("backwards")?.unwrap_or_default();
        let source = match second {
            Value::Function(function) => {
                let what = format!("what `{name}` gives");
                Source::Script(Box::new(move |item, seed| {
                    let given =
                        self.call(&function, seed, items::to_lua(lua, item).map_err(outside)?)?;
                    output(&given, task, item, &what).map_err(outside)
                }))
            }
            other => {
                let what = format!("the second value of `{name}`, unless it is a function,");
                let generator: UserDataRef<Generator> = read(&other, &what)?;
                Source::Generator(Box::new(self.subject(lua, &generator, task, &rest)?))
            }
        };
        if backwards && task == Task::Tell {
            return Err(Error::runtime(format!("`{name}` cannot tell a story `backwards`")));
        }
        Ok(Row { name, backwards, source })
    }
}

/// What a protocol's own generator gave for an item.
fn output(given: &Value, task: Task, item: &Item, what: &str) -> Result<Output> {
    let numbers = || match read::<Vec<f64>>(given, what)? {
        numbers if numbers.iter().all(|&it| (it as f32).is_finite()) => Ok(numbers),
        _ => Err(Error::runtime(format!("{what} must be finite numbers"))),
    };
    Ok(match task {
        _ if matches!(given, Value::Nil | Value::Boolean(false)) => {
            Output::Failed("it gave no answer".into())
        }
        Task::Suggest | Task::Tell => Output::Text(read::<Text>(given, what)?.0),
        Task::Embed => Output::Vector(numbers()?.into_iter().map(|it| it as f32).collect()),
        Task::Score => {
            let scores = numbers()?;
            if scores.len() != 1 + item.foils.len() {
                return Err(Error::runtime(format!(
                    "{what} must be a score for the truth, and one for each foil"
                )));
            }
            Output::Scores(
                scores
                    .into_iter()
                    .map(|score| Score { score, tokens: None, unknown: None })
                    .collect(),
            )
        }
    })
}

fn places(against: &[String], rows: &[&str]) -> Result<Vec<usize>> {
    check_names("against", &Vec::from_iter(against.iter().map(String::as_str)), &[])?;
    let place = |name: &String| {
        let hint = || did_you_mean(name, rows.iter().copied());
        let place = rows.iter().position(|row| row == name);
        place.ok_or_else(|| {
            Error::runtime(format!("`against` names `{name}`, which is no row{}", hint()))
        })
    };
    against.iter().map(place).collect()
}

fn max_sentences(given: &Named) -> Result<usize> {
    Ok(given
        .get::<Option<Count>>("max_sentences")?
        .map_or(Tell::default().max_sentences, |it| it.0.get()))
}

fn reseed(lua: &Lua, seed: u64) -> Result<()> {
    lua.globals().get::<Table>("math")?.get::<Function>("randomseed")?.call(seed as i64)
}

/// An error of Lua's that is met in the engine's work.
pub fn outside(error: Error) -> runtime::Error {
    match error {
        Error::RuntimeError(message) => runtime::Error::input(message),
        other => runtime::Error::input(other.to_string()),
    }
}
