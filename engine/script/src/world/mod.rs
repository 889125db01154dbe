//! The world language: Lua functions that declare the parts of a [`World`].
//!
//! A mistake is recorded and the script goes on, so that one run reports them all.

mod constrain;
mod declare;
mod draft;
mod formula;
mod lower;
mod table;
mod word;

use std::path::Path;

use storyloom_story::{Problems, World};

use crate::{Options, Sandbox, Script, Sources};
use draft::Draft;

/// The outcome of running a world's script.
#[derive(Debug)]
pub struct Loaded {
    /// The checked world, or all that was found wrong with it.
    pub world: Result<World, Problems>,
    /// The files that were read or looked for.
    pub sources: Sources,
}

/// Runs a world's script in a fresh sandbox.
pub fn load_world(script: &Script, options: &Options) -> Loaded {
    match Sandbox::new(script, options) {
        Ok(sandbox) => Loaded { world: run(&sandbox, script), sources: sandbox.sources() },
        Err(problems) => Loaded { world: Err(problems), sources: Sources::default() },
    }
}

fn run(sandbox: &Sandbox, script: &Script) -> Result<World, Problems> {
    let file = script.name();
    let title = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
    let draft = Draft::new(&title, &file);
    sandbox.survive_typos({
        let draft = draft.clone();
        move |lua, message| draft.mistaken_word(lua, message)
    });
    let installed = declare::install(sandbox.lua(), &draft)
        .and_then(|()| formula::install(sandbox.lua(), &draft))
        .and_then(|()| constrain::install(sandbox.lua(), &draft));
    let ran = match installed {
        Ok(()) => sandbox.run(),
        Err(error) => Err(crate::sandbox::cannot_start(error)),
    };
    draft.finish(ran)
}
