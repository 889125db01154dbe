//! A Lua state that reaches nothing outside itself, always ends, and always gives the same result.

mod clock;
mod errors;
mod library;
mod pattern;
mod require;
mod strict;
pub(crate) mod tested;

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Value};
use storyloom_story::{Problem, Problems};

pub use clock::Clock;
pub(crate) use errors::in_library;
pub use errors::origin;
use require::Loader;
pub(crate) use strict::{Reusable, unknown_keys};
pub use strict::{check_keys, make_strict};

use crate::{Script, Sources};

/// What a script may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Time spent in the script, not counting [`Clock::paused`].
    pub time: Duration,
    /// Bytes of Lua memory.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(5), memory: 256 << 20 }
    }
}

/// How to run a script.
#[derive(Clone)]
pub struct Options {
    /// What it may use.
    pub limits: Limits,
    /// The seed of `math.random`.
    pub seed: u64,
    /// Stops the script when it is set.
    pub cancel: Arc<AtomicBool>,
    /// Is given each line that the script prints.
    pub print: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Default for Options {
    fn default() -> Self {
        Self { limits: Limits::default(), seed: 0, cancel: Arc::default(), print: Arc::new(|_| {}) }
    }
}

/// One load of one script. Add globals through [`Sandbox::lua`], then [`Sandbox::run`] it.
///
/// A callback's error is reported at the user's line. To give places of its own, a callback
/// returns `mlua::Error::external(problems)`.
pub struct Sandbox {
    lua: Lua,
    clock: Clock,
    loader: Rc<Loader>,
    /// Lua's own `xpcall`, whose handler sees the stack before it unwinds.
    xpcall: Function,
}

impl Sandbox {
    /// A fresh state for the script, which is not read until it is run.
    pub fn new(script: &Script, options: &Options) -> Result<Self, Problems> {
        Self::build(script, options).map_err(cannot_start)
    }

    fn build(script: &Script, options: &Options) -> mlua::Result<Self> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let xpcall = lua.globals().get("xpcall")?;
        let clock = Clock::new(options);
        library::install(&lua, &clock, options)?;
        strict::install(&lua)?;
        let loader = Loader::install(&lua, script)?;
        clock.install(&lua)?;
        lua.set_memory_limit(options.limits.memory)?;
        Ok(Self { lua, clock, loader, xpcall })
    }

    /// The state, for adding globals and making values.
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// The script's clock, for callbacks that take long.
    pub fn clock(&self) -> Clock {
        self.clock.clone()
    }

    /// The files that have been read or looked for so far.
    pub fn sources(&self) -> Sources {
        self.loader.sources()
    }

    /// Runs the script, and gives what it returns.
    pub fn run<R: FromLuaMulti>(&self) -> Result<R, Problems> {
        self.call(&self.loader.main(&self.lua)?, ())
    }

    /// Calls one of the script's functions, under the same limits.
    pub fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
    ) -> Result<R, Problems> {
        let caught = Rc::new(RefCell::new(None));
        let outcome = self.clock.running(|| {
            let (slot, loader) = (caught.clone(), self.loader.clone());
            let handler = self.lua.create_function(move |lua, error: Value| {
                slot.replace(Some(errors::explain(&error, origin(lua), &loader)));
                Ok(())
            })?;
            let (ended, results): (bool, MultiValue) =
                self.xpcall.call((function, handler, args))?;
            ended.then(|| R::from_lua_multi(results, &self.lua)).transpose()
        });
        if let Some(stop) = self.clock.stop() {
            return Err(stop.into());
        }
        match outcome {
            Ok(Some(results)) => Ok(results),
            // Lua calls no handler when memory runs out.
            Ok(None) | Err(mlua::Error::MemoryError(_)) => {
                Err(caught.take().unwrap_or_else(|| self.clock.out_of_memory(&self.loader).into()))
            }
            Err(error) => Err(errors::explain(&Value::Error(error.into()), None, &self.loader)),
        }
    }

    /// Lets a script go on past a misspelt global, which then has the value that `stand_in` makes
    /// from the message.
    pub(crate) fn survive_typos(
        &self,
        stand_in: impl Fn(&Lua, String) -> mlua::Result<Value> + 'static,
    ) {
        self.lua.set_app_data(strict::StandIn(Rc::new(stand_in)));
    }
}

pub(crate) fn cannot_start(error: mlua::Error) -> Problems {
    Problem { message: format!("cannot start Lua: {error}"), origin: None }.into()
}
