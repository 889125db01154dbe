//! Items between Lua and the engine, and `passages`, which makes them from a corpus.

use std::collections::BTreeMap;

use storyloom_runtime::Digest;
use storyloom_script::{
    make_strict,
    mlua::{Error, Function, Lua, LuaSerdeExt, Result, Table, Value, serde::SerializeOptions},
};
use storyloom_sdk::OptionValue;
use storyloom_story::Problems;

use super::{
    Session,
    arguments::{Argument, Count, Named, Room, Text, Whole, entries, read},
    inputs::{Material, layout},
};
use crate::{
    experiment::Item,
    passages::{Foils, Passages},
};

const KEYS: [&str; 9] =
    ["id", "story", "after", "before", "history", "truth", "foils", "labels", "data"];

/// An id, a story's name or a class, which may be written as a number or a boolean.
struct Name(String);

impl Argument for Name {
    fn expected() -> String {
        OptionValue::expected()
    }

    fn read(value: &Value) -> Option<Self> {
        OptionValue::read(value).map(|value| Self(value.to_string()))
    }
}

/// Reads the item that comes at this place, from 1.
pub fn item(value: &Value, number: usize) -> Result<Item> {
    let given = Named::new(value, &format!("item {number}"), &KEYS)?;
    let text = |key| given.get::<Option<Text>>(key).map(|it| it.map(|text| text.0));
    let id = given.get::<Option<Name>>("id")?.map_or_else(|| number.to_string(), |id| id.0);
    let what = |key: &str| format!("`{key}` of item {number}");
    let room = Room::default();
    let classes = |value: &Value| {
        fields(read(value, &what("labels"))?, &what("labels"), &room, |it| {
            Ok(read::<Name>(it, "a class")?.0)
        })
    };
    let datum = |value: &Value| match read(value, &format!("each value in {}", what("data")))? {
        OptionValue::Number(number) if !number.is_finite() => {
            Err(Error::runtime(format!("{} holds {number}", what("data"))))
        }
        value => Ok(value),
    };
    Ok(Item {
        story: given.get::<Option<Name>>("story")?.map_or_else(|| format!("item {id}"), |it| it.0),
        id,
        after: text("after")?.unwrap_or_default(),
        before: text("before")?.unwrap_or_default(),
        history: given.get::<Option<_>>("history")?.unwrap_or_default(),
        truth: if given.get::<Value>("truth")? == Value::Boolean(false) {
            None
        } else {
            text("truth")?
        },
        foils: given.get::<Option<_>>("foils")?.unwrap_or_default(),
        labels: fields(given.get("labels")?, &what("labels"), &room, classes)?,
        data: fields(given.get("data")?, &what("data"), &room, datum)?,
    })
}

fn fields<T>(
    table: Option<Table>,
    what: &str,
    room: &Room,
    read: impl Fn(&Value) -> Result<T>,
) -> Result<BTreeMap<String, T>> {
    let entries = table.map_or(Ok(Vec::new()), |table| entries(&table, what))?;
    let field = |(key, value): (String, Value)| {
        let text = value.as_string().map_or(0, |text| text.as_bytes().len());
        room.take(size_of::<(String, T)>() + key.len() + text, what)?;
        Ok((key, read(&value)?))
    };
    entries.into_iter().map(field).collect()
}

pub fn to_lua(lua: &Lua, item: &Item) -> Result<Table> {
    let plain = SerializeOptions::new().set_array_metatable(false);
    let table: Table = lua.convert(lua.to_value_with(item, plain)?)?;
    if item.truth.is_none() {
        table.set("truth", false)?;
    }
    make_strict(lua, &table, "an item").map(|()| table)
}

impl Session<'_> {
    pub(super) fn passages(&self, lua: &Lua, (corpus, given): (Value, Value)) -> Result<Function> {
        let corpus: Material = read(&corpus, "the first argument of `passages`")?;
        let keys =
            ["count", "context", "least", "ahead", "endings", "foils", "foils_from", "layout"];
        let given = Named::new(&given, "`passages`", &keys)?;
        let whole =
            |key, usual| given.get::<Option<Whole>>(key).map(|it| it.map_or(usual, |it| it.0));
        let context = whole("context", 12)?;
        let sources = [("corpus", Foils::Corpus), ("story", Foils::Story)];
        let passages = Passages {
            count: given.get::<Option<Count<10_000_000>>>("count")?.map(|count| count.0.get()),
            context,
            least: whole("least", context.min(4))?,
            ahead: whole("ahead", 0)?,
            endings: given.get::<Option<_>>("endings")?.unwrap_or_default(),
            foils: whole("foils", 0)?,
            foils_from: given.choice("foils_from", &sources)?.unwrap_or(Foils::Corpus),
            seed: Digest::of(&("passages", self.harness.seed)).short(),
        };
        let layout = layout(&given.get("layout")?)?;
        let mut items =
            self.perform(lua, || passages.items(&self.stories(corpus, &layout)?, self.observer))?;
        let clock = self.sandbox.clock();
        lua.create_function_mut(move |lua, ()| {
            let item = clock.paused(|| items.next()).transpose();
            let item = item.map_err(|error| Error::external(Problems(error.problems())))?;
            item.map(|item| to_lua(lua, &item)).transpose()
        })
    }
}
