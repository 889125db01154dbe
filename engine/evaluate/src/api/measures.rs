//! The `metrics` of an experiment: the engine's by their names, and the protocol's own functions.

use std::{cell::OnceCell, rc::Rc, sync::Arc};

use storyloom_runtime::{Digest, Stories};
use storyloom_script::mlua::{Error, Function, IntoLua, Lua, Result, UserDataRef, Value};
use storyloom_story::{World, did_you_mean};

use super::{
    Session,
    arguments::{Count, Entry, Named, Texts, Whole, check_names, read},
    experiment::outside,
    inputs::Generator,
    items,
};
use crate::{
    Table,
    experiment::{COUNTS, FIELDS, Output, Task},
    metrics::{ANY_TASK, Case, Measure, Metric, Scale, likelihood::Criterion, story::Critic},
    statistics::Total,
};

/// Each of the engine's metrics, with the keys that it takes besides `as` and `digits`.
const METRICS: [(&str, &[&str]); 24] = [
    ("edit_rate", &[]),
    ("length", &[]),
    ("type_token", &[]),
    ("unique_trigrams", &[]),
    ("rarity", &[]),
    ("overlap", &[]),
    ("entities", &[]),
    ("repetition", &[]),
    ("copied", &["n"]),
    ("fit", &["judge", "options"]),
    ("perplexity", &[]),
    ("unknown", &[]),
    ("accuracy", &["by"]),
    ("reciprocal_rank", &["by"]),
    ("probe", &["labels"]),
    ("latency", &[]),
    ("understood", &[]),
    ("valid", &[]),
    ("ending", &[]),
    ("motivated", &[]),
    ("quest", &[]),
    ("new_plot", &["known"]),
    ("success", &["known"]),
    ("variety", &[]),
];

/// What an experiment gives all its metrics.
pub struct Setting {
    pub task: Task,
    pub corpus: Option<Stories>,
    pub world: Option<Arc<World>>,
}

impl Session<'_> {
    pub(super) fn metrics<'s>(
        &'s self,
        lua: &'s Lua,
        given: &[Value],
        setting: &'s Setting,
    ) -> Result<Vec<Metric<'s>>> {
        let critic = OnceCell::new();
        let metric = |given: &Value| {
            let what = "each of `metrics`";
            let Entry { name, second, .. } = Entry::head(given, what)?;
            let keys: &[_] = match METRICS.iter().find(|it| it.0 == name) {
                _ if second.is_function() => &["about", "worst"],
                Some((_, keys)) if second.is_nil() => keys,
                _ => {
                    let hint = did_you_mean(&name, METRICS.map(|it| it.0));
                    return Err(Error::runtime(format!(
                        "there is no metric `{name}`, and no function follows that name{hint}"
                    )));
                }
            };
            let keys = [keys, &["as", "digits"]].concat();
            let given = Entry::new(given, &format!("the metric `{name}`"), &keys)?.rest;
            let mut metric = match second {
                Value::Function(function) => self.own_metric(lua, &name, function, &given)?,
                _ => self.stock_metric(lua, &name, &given, setting, &critic)?,
            };
            if !metric.tasks.contains(&setting.task) {
                let tasks =
                    Vec::from_iter(metric.tasks.iter().map(|task| task.name())).join("` or `");
                return Err(Error::runtime(format!(
                    "the metric `{name}` is for the task `{tasks}`"
                )));
            }
            metric.name = given.get::<Option<_>>("as")?.unwrap_or(name);
            metric.digits =
                given.get::<Option<Whole<17>>>("digits")?.map_or(metric.digits, |it| it.0);
            Ok(metric)
        };
        let metrics = given.iter().map(metric).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(metrics.iter().map(|metric| metric.name.as_str()));
        let parts = Vec::from_iter(names.iter().flat_map(|name| Table::part_names(name)));
        let fields = COUNTS.into_iter().chain(FIELDS).chain([Table::TITLE_FIELD]);
        let taken = Vec::from_iter(fields.chain(parts.iter().map(String::as_str)));
        check_names("metrics", &names, &taken)?;
        Ok(metrics)
    }

    fn stock_metric<'s>(
        &'s self,
        lua: &Lua,
        name: &str,
        given: &Named,
        setting: &'s Setting,
        critic: &OnceCell<Rc<Critic<'s>>>,
    ) -> Result<Metric<'s>> {
        let lacks =
            |key| Error::runtime(format!("the metric `{name}` needs the experiment's `{key}`"));
        let corpus = || setting.corpus.as_ref().ok_or_else(|| lacks("corpus"));
        let by = || Result::Ok(given.choice("by", &Criterion::NAMES)?.unwrap_or(Criterion::Score));
        let critic = || {
            let world = setting.world.as_deref().ok_or_else(|| lacks("world"))?;
            if let Some(critic) = critic.get() {
                return Ok(Rc::clone(critic));
            }
            let Self { engine, observer, .. } = *self;
            let new = Critic { engine, world, style: self.style(lua, None)?, observer };
            Result::Ok(critic.get_or_init(|| Rc::new(new)).clone())
        };
        let observer = self.observer;
        Ok(match name {
            "edit_rate" => Metric::edit_rate(),
            "length" => Metric::length(),
            "type_token" => Metric::unique(1, "words"),
            "unique_trigrams" => Metric::unique(3, "trigrams"),
            "overlap" => Metric::overlap(),
            "repetition" => Metric::repetition(),
            "entities" => {
                self.perform(lua, || Metric::entities(setting.corpus.as_ref(), observer))?
            }
            "rarity" => {
                corpus().and_then(|it| self.perform(lua, || Metric::rarity(it, observer)))?
            }
            "copied" => {
                let (corpus, n) = (corpus()?, given.get::<Option<Count<1000>>>("n")?);
                self.perform(lua, || Metric::copied(corpus, n.map_or(8, |n| n.0.get()), observer))?
            }
            "fit" => {
                let judge: UserDataRef<Generator> = given.get("judge")?;
                Metric::fit(self.subject(lua, &judge, Task::Score, given)?)
            }
            "perplexity" => Metric::perplexity(),
            "unknown" => Metric::unknown(),
            "accuracy" => Metric::accuracy(by()?),
            "reciprocal_rank" => Metric::reciprocal_rank(by()?),
            "probe" => Metric::probe(&given.get::<String>("labels")?),
            "latency" => Metric::latency(),
            "understood" => critic()?.understood(),
            "valid" => critic()?.valid(),
            "ending" => critic()?.ending(),
            "motivated" => critic()?.motivated(),
            "quest" => critic()?.quest(),
            "variety" => critic()?.variety(),
            _ => {
                let (critic, Texts(known)) = (critic()?, given.get("known")?);
                self.perform(lua, || {
                    if name == "success" { critic.success(&known) } else { critic.new_plot(&known) }
                })?
            }
        })
    }

    fn own_metric<'s>(
        &'s self,
        lua: &'s Lua,
        name: &str,
        function: Function,
        given: &Named,
    ) -> Result<Metric<'s>> {
        let what = format!("what the metric `{name}` gives, unless it is a boolean or nil,");
        let measure = move |case: &Case| {
            let arguments =
                to_lua(lua, case.output).and_then(|it| Ok((it, items::to_lua(lua, case.item)?)));
            let seed = Digest::of(&("metric", self.harness.seed, &case.item.id)).short();
            let value = match self.call(&function, seed, arguments.map_err(outside)?)? {
                Value::Nil => return Ok(None),
                Value::Boolean(yes) => f64::from(yes),
                other => read(&other, &what).map_err(outside)?,
            };
            if !value.is_finite() {
                let id = &case.item.id;
                return Err(outside(Error::runtime(format!(
                    "{what} must be finite, and is {value} for item {id}"
                ))));
            }
            Ok(Some(Total::one(value)))
        };
        let about = given.get::<Option<String>>("about")?.unwrap_or_default();
        let metric = Metric::new(about, ANY_TASK, Measure::Each(Box::new(measure)));
        Ok(Metric { worst: given.get("worst")?, scale: Scale::Own, ..metric })
    }
}

/// A text, a list of scores or a vector.
fn to_lua(lua: &Lua, output: &Output) -> Result<Value> {
    match output {
        Output::Scores(scores) => Vec::from_iter(scores.iter().map(|it| it.score)).into_lua(lua),
        Output::Vector(vector) => vector.clone().into_lua(lua),
        other => other.text().into_lua(lua),
    }
}
