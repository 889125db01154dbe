//! `options`: what a protocol declares, and what the user set.

use storyloom_runtime::{Error, Result, check_options};
use storyloom_script::{
    make_strict,
    mlua::{self, IntoLua, Lua, Table, Value},
};
use storyloom_sdk::{OptionSpec, OptionType, OptionValue, Options};

use super::{
    Session,
    arguments::{Named, entries, read},
};

impl Session<'_> {
    pub(super) fn options(&self, lua: &Lua, declared: Value) -> mlua::Result<Table> {
        if self.has_options.get() {
            return Err(mlua::Error::runtime("`options` is called once, before anything else"));
        }
        let declared = entries(&read(&declared, "the argument of `options`")?, "`options`")?;
        let specs = declared.into_iter().map(|(name, value)| spec(name, &value));
        let specs = specs.collect::<mlua::Result<Vec<_>>>()?;
        let options = self.check(&specs).map_err(|error| self.raise(lua, error))?;
        let values = lua.create_table()?;
        for (name, value) in options.0 {
            let value = match value {
                OptionValue::Boolean(yes) => Value::Boolean(yes),
                OptionValue::Integer(count) => Value::Integer(count),
                OptionValue::Number(measure) => Value::Number(measure),
                OptionValue::Text(text) => text.into_lua(lua)?,
            };
            values.set(name, value)?;
        }
        make_strict(lua, &values, "the table of options")?;
        Ok(values)
    }

    /// A protocol that starts work, or ends, without calling `options` has none.
    pub(super) fn settle_options(&self) -> Result<()> {
        if self.has_options.get() { Ok(()) } else { self.check(&[]).map(drop) }
    }

    /// Checks the user's options against the declared ones, and records them with the run.
    fn check(&self, specs: &[OptionSpec]) -> Result<Options> {
        let settings = self.engine.settings();
        let from_files = settings.protocols.get(&self.name.to_lowercase()).into_iter().flatten();
        let implied = self
            .evaluation
            .implied
            .iter()
            .filter(|it| specs.iter().any(|spec| spec.name == it.name));
        let options = check_options(
            &self.name,
            specs,
            from_files.chain(implied).chain(&self.evaluation.options),
        )
        .map_err(|error| with_help(error, specs))?;
        if let Some(OptionSpec { name, .. }) =
            specs.iter().find(|s| !options.0.contains_key(&s.name))
        {
            let error = Error::input(format!("{} needs `--set {name}=VALUE`", self.name));
            return Err(with_help(error, specs));
        }
        self.has_options.set(true);
        self.record.borrow_mut().options = options.clone();
        Ok(options)
    }
}

/// The type of an option is that of its default. One with none is text that the user must give.
fn spec(name: String, value: &Value) -> mlua::Result<OptionSpec> {
    let what = format!("the option `{name}`");
    let default =
        Named::new(value, &what, &["default", "help", "min", "max", "choices"])?.get("default")?;
    let keys: &[_] = match default {
        Some(OptionValue::Integer(_) | OptionValue::Number(_)) => {
            &["default", "help", "min", "max"]
        }
        Some(OptionValue::Boolean(_)) => &["default", "help"],
        Some(OptionValue::Text(_)) | None => &["default", "help", "choices"],
    };
    let given = Named::new(value, &what, keys)?;
    let accepts = match default {
        Some(OptionValue::Boolean(_)) => OptionType::Boolean,
        Some(OptionValue::Integer(_)) => OptionType::Integer {
            min: given.get::<Option<_>>("min")?.unwrap_or(i64::MIN),
            max: given.get::<Option<_>>("max")?.unwrap_or(i64::MAX),
        },
        Some(OptionValue::Number(_)) => OptionType::Number {
            min: given.get::<Option<_>>("min")?.unwrap_or(f64::MIN),
            max: given.get::<Option<_>>("max")?.unwrap_or(f64::MAX),
        },
        Some(OptionValue::Text(_)) | None => (given.get::<Option<_>>("choices")?)
            .map_or(OptionType::Text, |choices| OptionType::Choice { choices }),
    };
    if name.contains(['.', '=']) {
        return Err(mlua::Error::runtime(format!("{what} cannot have `.` or `=` in its name")));
    }
    Ok(OptionSpec { name, accepts, default, help: given.get("help")?, requests: Vec::new() })
}

/// Adds a list of the options to the last of an error's problems.
fn with_help(error: Error, specs: &[OptionSpec]) -> Error {
    let Error::Input(mut problems) = error else { return error };
    let setting = |spec: &OptionSpec| match &spec.default {
        Some(default) => format!("{}={default}", spec.name),
        None => format!("{}=VALUE", spec.name),
    };
    let width = specs.iter().map(|spec| setting(spec).chars().count()).max().unwrap_or_default();
    if let Some(last) = problems.0.last_mut() {
        let lines =
            specs.iter().map(|spec| format!("\n  --set {:width$}  {}", setting(spec), spec.help));
        last.message.extend(lines);
    }
    problems.into()
}
