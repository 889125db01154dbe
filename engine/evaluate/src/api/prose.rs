//! `sentences` and `words`: the globals that need no engine.

use storyloom_script::mlua::{Lua, Result, Value};

use super::arguments::{Text, read};

pub fn install(lua: &Lua) -> Result<()> {
    let sentences = |_: &Lua, text: Value| {
        let Text(text) = read(&text, "the argument of `sentences`")?;
        Ok(storyloom_text::sentences(&text))
    };
    lua.globals().set("sentences", lua.create_function(sentences)?)?;
    let words = |lua: &Lua, text: Value| {
        let Text(text) = read(&text, "the argument of `words`")?;
        lua.create_sequence_from(storyloom_text::words(&text))
    };
    lua.globals().set("words", lua.create_function(words)?)
}
