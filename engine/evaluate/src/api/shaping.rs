//! The constraints and the history that a protocol's `tell` takes, and the steps that it gives.

use storyloom_runtime::{Constraints, History, Length};
use storyloom_script::{
    make_strict,
    mlua::{Error, Lua, Result, Table, Value},
};
use storyloom_story::{NamedStep, Plan, World};

use super::{
    Session,
    arguments::{Argument, Named},
};

/// One text of moments, or several.
struct Moments(Vec<String>);

impl Argument for Moments {
    fn expected() -> String {
        "a string such as \"(slay Aladdin)\", or a list of them".into()
    }

    fn read(value: &Value) -> Option<Self> {
        String::read(value).map(|one| vec![one]).or_else(|| Vec::read(value)).map(Self)
    }
}

/// A length as `--length` takes it.
struct Range(String);

impl Argument for Range {
    fn expected() -> String {
        "a whole number, or a string such as \"5..9\"".into()
    }

    fn read(value: &Value) -> Option<Self> {
        String::read(value).or_else(|| Some(i64::read(value)?.to_string())).map(Self)
    }
}

enum Past {
    File(String),
    Steps(Vec<NamedStep>),
}

impl Argument for Past {
    fn expected() -> String {
        format!("the name of a file, or {}", Vec::<NamedStep>::expected())
    }

    fn read(value: &Value) -> Option<Self> {
        String::read(value).map(Self::File).or_else(|| Vec::read(value).map(Self::Steps))
    }
}

impl Argument for NamedStep {
    fn expected() -> String {
        "a step such as `{ action = \"walk\", args = { \"Ada\" } }`".into()
    }

    fn read(value: &Value) -> Option<Self> {
        let field = |key| value.as_table()?.raw_get::<Value>(key).ok();
        Some(Self { action: String::read(&field("action")?)?, args: Vec::read(&field("args")?)? })
    }
}

pub fn constraints(given: &Named) -> Result<Constraints> {
    let texts = |key| given.get::<Option<Moments>>(key).map(|it| it.map_or(Vec::new(), |it| it.0));
    let length = given.get::<Option<Range>>("length")?.map(|range| range.0.parse::<Length>());
    Ok(Constraints {
        must: texts("must")?,
        never: texts("never")?,
        order: texts("order")?,
        length: length.transpose().map_err(Error::runtime)?.unwrap_or_default(),
    })
}

impl Session<'_> {
    pub(super) fn history(&self, lua: &Lua, given: &Named) -> Result<History> {
        match given.get("history")? {
            None => Ok(History::default()),
            Some(Past::Steps(steps)) => Ok(History::Steps(steps)),
            Some(Past::File(name)) => self.perform(lua, || {
                let path = self.access.path(&name)?;
                self.folder.spare(&path)?;
                self.sources.borrow_mut().note(&path);
                Ok(History::File(path))
            }),
        }
    }
}

/// The steps that happen, in the form that `history` takes.
pub fn steps(lua: &Lua, world: &World, plan: &Plan) -> Result<Vec<Table>> {
    let real = plan.events.iter().filter(|event| event.branch.is_none());
    let to_lua = |NamedStep { action, args }| {
        let table = lua.create_table_from([("action", action)])?;
        table.set("args", args)?;
        make_strict(lua, &table, "a step").map(|()| table)
    };
    real.map(|event| to_lua(world.name_step(&event.step))).collect()
}
