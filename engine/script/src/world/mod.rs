//! The world language: Lua functions that declare the parts of a [`World`].
//!
//! A mistake is recorded and the script goes on, so that one run reports them all.

mod constrain;
mod declare;
mod draft;
mod effects;
mod encode;
mod exclusion;
mod expect;
mod formula;
mod lower;
mod number;
mod rule;
mod table;
mod word;
mod wording;

use std::path::Path;

use mlua::Lua;
use storyloom_story::{Problem, Problems, World};

use crate::{Options, Sandbox, Script, Sources, sandbox::Reusable};
pub(crate) use draft::{Call, Draft};

/// Words of the language that a script may well want for globals of its own.
const COMMON_WORDS: [&str; 13] = [
    "able",
    "add",
    "at_least",
    "at_most",
    "exactly",
    "less_than",
    "more_than",
    "number",
    "player",
    "set",
    "subtract",
    "test",
    "transfer",
];

/// The outcome of running a world's script.
#[derive(Debug)]
pub struct Loaded {
    /// The checked world, or all that was found wrong with it.
    pub world: Result<World, Problems>,
    /// If it is wrong, as much as was declared, in which a caller may find further mistakes.
    pub draft: Option<World>,
    /// The files that were read or looked for.
    pub sources: Sources,
}

/// Runs a world's script in a fresh sandbox.
pub fn load_world(script: &Script, options: &Options) -> Loaded {
    let file = script.name();
    let title = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
    run(script, options, Draft::new(&title, &file), |lua, draft| {
        declare::install(lua, draft)?;
        formula::install(lua, draft)?;
        number::install(lua, draft)?;
        lua.set_app_data(Reusable(&COMMON_WORDS));
        constrain::install(lua, draft)
    })
}

/// Runs a script that gives words to a world's actions, facts and things.
pub fn load_words(script: &Script, options: &Options, world: World) -> Loaded {
    run(script, options, Draft::of(world), wording::install)
}

/// Runs a script in a fresh sandbox, with the functions of one language.
pub(crate) fn run(
    script: &Script,
    options: &Options,
    draft: Draft,
    install: impl FnOnce(&Lua, &Draft) -> mlua::Result<()>,
) -> Loaded {
    let sandbox = match Sandbox::new(script, options) {
        Ok(sandbox) => sandbox,
        Err(problems) => {
            return Loaded { world: Err(problems), draft: None, sources: Sources::default() };
        }
    };
    sandbox.survive_typos({
        let draft = draft.clone();
        move |lua, message| draft.mistaken_word(lua, message)
    });
    let ran = match install(sandbox.lua(), &draft) {
        Ok(()) => sandbox.run(),
        Err(error) => Err(crate::sandbox::cannot_start(error)),
    };
    let completed = |()| {
        rule::require_abilities(&draft)
            .and_then(|()| declare::assigned_player(sandbox.lua(), &draft))
            .map_err(|error| Problem { message: error.to_string(), origin: None }.into())
    };
    let world = draft.finish(ran.and_then(completed));
    let draft = world.is_err().then(|| draft.world().clone());
    Loaded { world, draft, sources: sandbox.sources() }
}
