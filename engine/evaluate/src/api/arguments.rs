//! Reads what a protocol passes, with messages that name the function and the key.

use std::{cell::Cell, fmt::Display, num::NonZeroUsize, str::FromStr};

use storyloom_script::{
    check_keys,
    mlua::{Error, Result, Table, UserDataRef, Value},
};
use storyloom_sdk::OptionValue;

/// A kind of value that a protocol can pass. Nothing is coerced.
pub trait Argument: Sized {
    /// Completes "must be".
    fn expected() -> String;

    fn read(value: &Value) -> Option<Self>;

    /// How many bytes were copied out of Lua for it, if that can be many.
    fn bytes(&self) -> usize {
        0
    }
}

/// As much as the sandbox can hold.
const ROOM_MIB: usize = 256;

/// Counts what is copied out of Lua. A table can name one string many times, and each is a copy
/// that Lua's own limit does not see.
#[derive(Default)]
pub struct Room(Cell<usize>);

impl Room {
    /// Fails once `what` has taken too much.
    pub fn take(&self, bytes: usize, what: &str) -> Result<()> {
        self.0.update(|taken| taken.saturating_add(bytes));
        if self.0.get() > ROOM_MIB << 20 {
            return Err(Error::runtime(format!("{what} can hold {ROOM_MIB} MiB at most")));
        }
        Ok(())
    }
}

/// Reads a value that messages call `what`.
pub fn read<T: Argument>(value: &Value, what: &str) -> Result<T> {
    T::read(value).ok_or_else(|| {
        let found = match value {
            Value::Integer(_) | Value::Number(_) | Value::Nil => {
                value.to_string().unwrap_or_default()
            }
            Value::Table(_) => "this table".to_owned(),
            other => format!("a {}", other.type_name()),
        };
        Error::runtime(format!("{what} must be {}, not {found}", T::expected()))
    })
}

/// A table of named arguments, such as the `{ count = 3 }` of `tell`.
pub struct Named {
    table: Option<Table>,
    what: String,
}

impl Named {
    pub fn new(value: &Value, what: &str, known: &[&str]) -> Result<Self> {
        let table: Option<Table> = read(value, &format!("the arguments of {what}"))?;
        if let Some(table) = &table {
            check_keys(table, what, known)?;
            if table.raw_len() > 0 {
                let keys = known.join(", ");
                return Err(Error::runtime(format!("{what} takes values by name: {keys}")));
            }
        }
        Ok(Self { table, what: what.to_owned() })
    }

    pub fn get<T: Argument>(&self, key: &str) -> Result<T> {
        let value = self.table.as_ref().map_or(Ok(Value::Nil), |table| table.raw_get(key))?;
        read(&value, &format!("`{key}` of {}", self.what))
    }

    /// What a text that has a meaning of its own stands for, such as the name of some rules.
    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        let text: Option<String> = self.get(key)?;
        text.map(|text| text.parse().map_err(Error::runtime)).transpose()
    }

    /// What one of a few words stands for.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.get::<Option<String>>(key)? else { return Ok(None) };
        let chosen = choices.iter().find(|choice| choice.0 == word).map(|choice| Some(choice.1));
        chosen.ok_or_else(|| {
            let (what, words) =
                (&self.what, Vec::from_iter(choices.iter().map(|it| it.0)).join(", "));
            Error::runtime(format!("`{key}` of {what} must be one of {words}, not `{word}`"))
        })
    }
}

/// One of a list that is written `"name"` or `{ "name", second, key = value }`.
pub struct Entry {
    pub name: String,
    pub second: Value,
    pub rest: Named,
}

impl Entry {
    pub fn new(value: &Value, what: &str, known: &[&str]) -> Result<Self> {
        value.as_table().map_or(Ok(()), |table| check_keys(table, what, known))?;
        Self::head(value, what)
    }

    /// For when the name says which keys there may be, so that they cannot be checked yet.
    pub fn head(value: &Value, what: &str) -> Result<Self> {
        let rest = Named { table: value.as_table().cloned(), what: what.to_owned() };
        let (name, second) = match &rest.table {
            Some(table) if table.raw_len() > 2 => {
                return Err(Error::runtime(format!(
                    "in {what}, values after the second go by name"
                )));
            }
            Some(table) => (table.raw_get(1)?, table.raw_get(2)?),
            None => (value.clone(), Value::Nil),
        };
        Ok(Self { name: read(&name, &format!("the name that begins {what}"))?, second, rest })
    }
}

/// The entries of a table whose keys are all names, in the order of those.
pub fn entries(table: &Table, what: &str) -> Result<Vec<(String, Value)>> {
    let mut entries = Vec::new();
    for entry in table.pairs::<Value, Value>() {
        let (key, value) = entry?;
        entries.push((read::<String>(&key, &format!("each key of {what}"))?, value));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// A whole number from 1 up to a limit far above real use.
#[derive(Clone, Copy)]
pub struct Count<const MOST: usize = 1_000_000>(pub NonZeroUsize);

/// The same from 0.
pub struct Whole<const MOST: usize = 100_000>(pub usize);

/// A string, or the `text` of a told story or a suggestion.
pub struct Text(pub String);

/// A list of [`Text`]s.
pub struct Texts(pub Vec<String>);

macro_rules! arguments {
    ($($kind:ty, $expected:expr, |$value:ident| $read:expr $(, |$it:ident| $bytes:expr)?;)*) => {$(
        impl Argument for $kind {
            fn expected() -> String {
                $expected.into()
            }

            fn read($value: &Value) -> Option<Self> {
                $read
            }

            $(fn bytes(&self) -> usize {
                let $it = self;
                $bytes
            })?
        }
    )*};
}

arguments! {
    Value, "a value", |value| Some(value.clone());
    bool, "true or false", |value| value.as_boolean();
    Table, "a table", |value| value.as_table().cloned();
    String, "a string of UTF-8", |value| Some(value.as_string()?.to_str().ok()?.to_owned()),
        |text| text.len();
    f64, "a number", |value| value.as_number().or(value.as_integer().map(|n| n as f64));
    i64, "a whole number", |value| {
        value.as_integer().or(value.as_number().filter(|x| x.fract() == 0.0).map(|x| x as i64))
    };
    Text, "a string or a story", |value| match value {
        Value::Table(story) => String::read(&story.raw_get("text").ok()?).map(Text),
        other => String::read(other).map(Text),
    }, |text| text.0.len();
    Texts, format!("a list of strings or stories, {ROOM_MIB} MiB at most"), |value| {
        Some(Texts(Vec::<Text>::read(value)?.into_iter().map(|text| text.0).collect()))
    };
    OptionValue, "a boolean, a number or a string", |value| match *value {
        Value::Boolean(yes) => Some(OptionValue::Boolean(yes)),
        Value::Integer(count) => Some(OptionValue::Integer(count)),
        Value::Number(measure) => Some(OptionValue::Number(measure)),
        _ => String::read(value).map(OptionValue::Text),
    }, |value| if let OptionValue::Text(text) = value { text.len() } else { 0 };
}

impl<const MOST: usize> Argument for Count<MOST> {
    fn expected() -> String {
        format!("a whole number from 1 to {MOST}")
    }

    fn read(value: &Value) -> Option<Self> {
        let count = usize::try_from(i64::read(value)?).ok().filter(|&count| count <= MOST)?;
        count.try_into().ok().map(Self)
    }
}

impl<const MOST: usize> Argument for Whole<MOST> {
    fn expected() -> String {
        format!("a whole number from 0 to {MOST}")
    }

    fn read(value: &Value) -> Option<Self> {
        usize::try_from(i64::read(value)?).ok().filter(|&count| count <= MOST).map(Self)
    }
}

impl<T: Argument> Argument for Option<T> {
    fn expected() -> String {
        T::expected()
    }

    fn read(value: &Value) -> Option<Self> {
        if value.is_nil() { Some(None) } else { T::read(value).map(Some) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn expected() -> String {
        format!("a list without gaps, {ROOM_MIB} MiB at most, each item {}", T::expected())
    }

    fn read(value: &Value) -> Option<Self> {
        let (table, room) = (value.as_table()?, Room::default());
        let item = |value: Result<Value>| {
            T::read(&value.ok()?).filter(|it| room.take(it.bytes(), "a list").is_ok())
        };
        let items: Self = table.sequence_values().map(item).collect::<Option<_>>()?;
        // A gap or a named key would otherwise shorten the list unseen.
        (table.pairs::<Value, Value>().count() == items.len()).then_some(items)
    }

    fn bytes(&self) -> usize {
        self.iter().map(|item| size_of::<T>() + item.bytes()).sum()
    }
}

/// Something of the engine's that a protocol holds but cannot look into.
pub trait Handle: 'static {
    /// Completes "must be".
    const EXPECTED: &str;
}

impl<T: Handle> Argument for UserDataRef<T> {
    fn expected() -> String {
        T::EXPECTED.into()
    }

    fn read(value: &Value) -> Option<Self> {
        value.as_userdata()?.borrow().ok()
    }
}

/// The most columns of a table, or rows or metrics of an experiment.
const MOST_NAMES: usize = 1000;

/// Fails unless a list has some names, which differ from one another and from those `taken`.
pub fn check_names(list: &str, names: &[&str], taken: &[&str]) -> Result<()> {
    if names.len() > MOST_NAMES {
        return Err(Error::runtime(format!("`{list}` has at most {MOST_NAMES} names")));
    }
    let repeated =
        (0..names.len()).find(|&at| names[..at].contains(&names[at]) || taken.contains(&names[at]));
    match repeated {
        Some(at) => {
            Err(Error::runtime(format!("the name `{}` is taken; rename it in `{list}`", names[at])))
        }
        None if names.is_empty() => Err(Error::runtime(format!("`{list}` is empty"))),
        None => Ok(()),
    }
}
