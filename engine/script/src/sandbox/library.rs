//! Lua's standard library, less what reaches outside, and with what could run unchecked or vary
//! between processes replaced. The replacements are the Lua files beside this one.

use mlua::{AnyUserData, Lua, LuaString, MultiValue, Table, Value};

use super::{Clock, Options, make_strict, pattern};

/// How the names of the engine's own chunks begin.
pub(super) const CHUNK: &str = "[library]";

/// The standard globals that a script does not get.
pub(super) const WITHHELD: [&str; 9] =
    ["io", "os", "debug", "package", "load", "loadfile", "dofile", "collectgarbage", "warn"];

const REPLACEMENTS: [&str; 3] =
    [include_str!("stoppable.lua"), include_str!("repeatable.lua"), include_str!("patterns.lua")];

/// The registry's key for the set of metatables that the script has held.
const METATABLES: &str = "storyloom.metatables";

/// Makes every `__close` do nothing. As mlua raises a hook's error, it closes the running
/// function's variables with hooks still off.
pub(super) fn disarm(lua: &Lua) -> mlua::Result<()> {
    let harmless: Value = lua.globals().raw_get("rawequal")?;
    lua.named_registry_value::<Table>(METATABLES)?.for_each(|metatable: Table, _: bool| {
        match metatable.raw_get("__close")? {
            Value::Nil => Ok(()),
            _ => metatable.raw_set("__close", &harmless),
        }
    })
}

pub(super) fn install(lua: &Lua, clock: &Clock, options: &Options) -> mlua::Result<()> {
    let host = host(lua, clock, options)?;
    for text in REPLACEMENTS {
        lua.load(text).set_name(format!("={CHUNK}")).call::<()>(&host)?;
    }
    let globals = lua.globals();
    for name in WITHHELD {
        globals.raw_remove(name)?;
    }
    globals.get::<Table>("string")?.raw_remove("dump")?;
    for name in ["coroutine", "math", "string", "table", "utf8"] {
        make_strict(lua, &globals.get(name)?, name)?;
    }
    Ok(())
}

/// What the replacements need from Rust.
fn host(lua: &Lua, clock: &Clock, options: &Options) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    host.set("seed", options.seed as i64)?;
    host.set("memory", options.limits.memory)?;

    let metatables = lua.create_table()?;
    lua.set_named_registry_value(METATABLES, &metatables)?;
    host.set("metatables", metatables)?;

    let print = options.print.clone();
    let print = move |_: &Lua, line: LuaString| {
        print(&line.to_string_lossy());
        Ok(())
    };
    host.set("print", lua.create_function(print)?)?;

    let rank = |_: &Lua, object: AnyUserData| object.user_value::<Option<i64>>();
    host.set("rank", lua.create_function(rank)?)?;

    let checked = clock.clone();
    host.set("check", lua.create_function(move |lua, ()| checked.check(lua))?)?;

    let clock = clock.clone();
    let scan =
        move |lua: &Lua, (text, pattern, from, anchored): (LuaString, LuaString, usize, bool)| {
            let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
            let mut results = MultiValue::new();
            if let Some(found) =
                pattern::scan(&text, &pattern, from, anchored, &|| clock.check(lua))?
            {
                results.extend([found.start + 1, found.end].map(|at| Value::Integer(at as i64)));
                for capture in found.captures {
                    results.push_back(match capture {
                        pattern::Capture::Text(range) => {
                            Value::String(lua.create_string(&text[range])?)
                        }
                        pattern::Capture::Position(at) => Value::Integer(at as i64 + 1),
                    });
                }
            }
            Ok(results)
        };
    host.set("scan", lua.create_function(scan)?)?;
    Ok(host)
}
