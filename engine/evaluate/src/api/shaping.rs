//! The constraints and the history that a protocol's `tell` takes, and the steps that it gives, with
//! the `states` that they lead to.

use std::collections::BTreeSet;

use storyloom_runtime::{Constraints, History, Length};
use storyloom_script::{
    make_strict,
    mlua::{Error, Lua, Result, Table, UserDataRef, Value},
};
use storyloom_story::{Event, Literal, NamedStep, Plan, Rules, Validator, World};

use super::{
    Session,
    arguments::{Argument, Named, read},
    inputs,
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

    fn bytes(&self) -> usize {
        self.action.bytes() + self.args.bytes()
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
    pub(super) fn states(
        &self,
        lua: &Lua,
        (world, steps): (Value, Value),
    ) -> Result<Vec<Vec<String>>> {
        let world: UserDataRef<inputs::World> = read(&world, "the first argument of `states`")?;
        let (world, steps) = (&*world.0, read::<Vec<NamedStep>>(&steps, "the steps of `states`")?);
        self.perform(lua, || {
            let steps = steps
                .iter()
                .map(|it| world.parse_step(it))
                .collect::<std::result::Result<Vec<_>, _>>()?;
            let mut validator = Validator::new(world, Rules::Causal)?;
            validator.begin(&steps)?;
            let plan = validator.describe(&steps)?;
            let mut facts = BTreeSet::from_iter(plan.start.iter().map(|it| world.show_literal(it)));
            let after = |event: &Event| {
                for change in &event.changes {
                    let fact = world.show_literal(&Literal { positive: true, ..change.clone() });
                    if change.positive {
                        facts.insert(fact)
                    } else {
                        facts.remove(&fact)
                    };
                }
                facts.iter().cloned().collect()
            };
            Ok(plan.events.iter().map(after).collect())
        })
    }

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
    named_steps(lua, real.map(|event| world.name_step(&event.step)).collect())
}

pub fn named_steps(lua: &Lua, steps: Vec<NamedStep>) -> Result<Vec<Table>> {
    let to_lua = |NamedStep { action, args }| {
        let table = lua.create_table_from([("action", action)])?;
        table.set("args", args)?;
        make_strict(lua, &table, "a step").map(|()| table)
    };
    steps.into_iter().map(to_lua).collect()
}
