//! Reads names, lists and keyed tables as a script wrote them.

use std::ops::RangeInclusive;

use mlua::{Result, Table, Value};
use storyloom_story::{Param, Tag, Tags};

use super::{draft::Call, word::Word};
use crate::sandbox::unknown_keys;

const MAX_NAME: usize = 200;
const MAX_TEXT: usize = 2000;

impl Call<'_> {
    /// The name of something that is being declared.
    pub fn name(&self, value: &Value) -> Result<Option<String>> {
        let Some(name) = self.text(value)? else { return Ok(None) };
        if name.is_empty() || name.len() > MAX_NAME || name.contains(char::is_control) {
            self.mistake(format!("a name is one line of 1 to {MAX_NAME} bytes"))?;
            return Ok(None);
        }
        Ok(Some(name))
    }

    pub fn text(&self, value: &Value) -> Result<Option<String>> {
        let Some(text) = value.as_string() else { return self.expected("text in quotes", value) };
        match text.to_str() {
            Ok(text) if text.len() <= MAX_TEXT => {
                self.draft.spend(1 + text.len() / 64)?;
                Ok(Some(text.trim().to_owned()))
            }
            _ => {
                self.mistake(format!("a text is at most {MAX_TEXT} bytes of UTF-8")).map(|()| None)
            }
        }
    }

    pub fn whole_number(
        &self,
        value: &Value,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>> {
        let range = *range.start() as i32..=*range.end() as i32;
        Ok(self.integer(value, range)?.map(|it| it as usize))
    }

    pub fn integer(&self, value: &Value, range: RangeInclusive<i32>) -> Result<Option<i32>> {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        let Some(number) = value.as_number().or(value.as_integer().map(|it| it as f64)) else {
            return self.expected(&wanted, value);
        };
        let whole = number as i32;
        if f64::from(whole) != number || !range.contains(&whole) {
            return self.mistake(format!("expected {wanted}, but found {number}")).map(|()| None);
        }
        Ok(Some(whole))
    }

    /// What a table has under `tags`.
    pub fn tags(&self, table: &Table) -> Result<Tags> {
        const USAGE: &str = "tags with names, such as `tags = { animation = \"bow\" }`";
        let (mut tags, given) = (Tags::new(), table.raw_get("tags")?);
        let table = match &given {
            Value::Nil => return Ok(tags),
            Value::Table(table) => table,
            other => return self.expected(USAGE, other).map(Option::unwrap_or_default),
        };
        for pair in table.pairs::<Value, Value>() {
            let (name, value) = pair?;
            let tag = match &value {
                _ if !name.is_string() => return self.expected::<()>(USAGE, &value).map(|_| tags),
                Value::Boolean(flag) => Some(Tag::Flag(*flag)),
                Value::Integer(whole) => Some(Tag::Whole(*whole)),
                Value::Number(real) if real.is_finite() => Some(Tag::Real(*real)),
                Value::String(_) => self.text(&value)?.map(Tag::Text),
                other => {
                    self.expected("text, a finite number, `true` or `false` for a tag", other)?
                }
            };
            if let Some(tag) = tag {
                tags.extend(self.name(&name)?.map(|name| (name, tag)));
            }
        }
        Ok(tags)
    }

    /// The unnamed items of a table, whose named keys must be among `keys`.
    pub fn items(&self, table: &Table, what: &str, keys: &[&str]) -> Result<Vec<Value>> {
        for message in unknown_keys(table, what, keys) {
            self.mistake(message)?;
        }
        let items: Vec<Value> = table.sequence_values().collect::<Result<_>>()?;
        let unnamed = table.pairs::<Value, Value>().flatten().filter(|(key, _)| !key.is_string());
        if unnamed.count() > items.len() {
            self.mistake(format!("item {} of {what} is nil", items.len() + 1))?;
        }
        self.draft.spend(1 + items.len())?;
        Ok(items)
    }

    /// The value of a key that takes one item or a list of them.
    pub fn one_or_more(&self, table: &Table, key: &str) -> Result<Vec<Value>> {
        match table.raw_get(key)? {
            Value::Nil => Ok(Vec::new()),
            Value::Table(list) => self.items(&list, &format!("`{key}`"), &[]),
            one => Ok(vec![one]),
        }
    }

    /// Reads each value, leaving out those that are mistakes.
    pub fn each<T>(
        &self,
        values: &[Value],
        read: impl Fn(&Self, &Value) -> Result<Option<T>>,
    ) -> Result<Vec<T>> {
        values.iter().filter_map(|value| read(self, value).transpose()).collect()
    }

    /// Reads every value, or gives nothing if any is a mistake.
    pub fn all<T>(
        &self,
        values: &[Value],
        read: impl Fn(&Self, &Value) -> Result<Option<T>>,
    ) -> Result<Option<Vec<T>>> {
        self.draft.spend(values.len())?;
        Ok(Some(self.each(values, read)?).filter(|read| read.len() == values.len()))
    }

    pub fn param(&self, value: &Value) -> Result<Option<Param>> {
        match Word::of(value) {
            Some(Word::Variable(param)) => Ok(Some(Param::clone(&param))),
            _ => self.expected("a variable, such as `Person \"who\"`", value),
        }
    }
}
