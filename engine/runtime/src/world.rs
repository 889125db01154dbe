//! Opens a world: a Lua file, a bundled one, or a PDDL domain and problem.

use std::path::Path;

use storyloom_script::{Options, Script, Sources, load_words, load_world};
use storyloom_story::{Problems, World, pddl};
use storyloom_text::read_text;

use crate::{Engine, Error, Result, bundled::find_script};

/// The outcome of reading a world.
#[derive(Debug)]
pub struct OpenedWorld {
    /// The checked world, or all that was found wrong with it.
    pub world: Result<World>,
    /// The files that were read or looked for, which are the ones to watch.
    pub sources: Sources,
}

impl OpenedWorld {
    /// The same world, with the templates and names that a Lua file of words gives it.
    pub fn with_words(self, file: Option<&Path>, sandbox: &Options) -> Self {
        let (Some(file), mut sources) = (file, self.sources.clone()) else { return self };
        sources.note(file);
        let world = self.world.and_then(|world| {
            let loaded = load_words(&Script::File(file.to_owned()), sandbox, world);
            sources.extend(loaded.sources);
            worded(loaded.world, loaded.draft)
        });
        Self { world, sources }
    }
}

impl Engine {
    /// Reads the world of this file or bundled name. With a `problem`, it is a PDDL domain.
    /// `sandbox` governs a Lua world's one run.
    pub fn world(&self, name: &Path, problem: Option<&Path>, sandbox: &Options) -> OpenedWorld {
        let mut sources = Sources::default();
        [name].into_iter().chain(problem).for_each(|file| sources.note(file));
        let world = self.read_world(name, problem, sandbox, &mut sources);
        OpenedWorld { world, sources }
    }

    fn read_world(
        &self,
        name: &Path,
        problem: Option<&Path>,
        sandbox: &Options,
        sources: &mut Sources,
    ) -> Result<World> {
        let is = |kind: &str| name.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind));
        let file = name.to_string_lossy();
        match problem {
            Some(_) if is("lua") => {
                Err(Error::Usage(format!("{file} is Lua, and only PDDL has a problem file")))
            }
            None if is("pddl") && name.is_file() => {
                Err(Error::Usage(format!("{file} is PDDL, and needs `--problem FILE`")))
            }
            Some(problem) => {
                let encoding = self.settings.encoding.unwrap_or_default();
                Ok(pddl::read(
                    pddl::Source { file: &file, text: &read_text(name, encoding)? },
                    pddl::Source {
                        file: &problem.to_string_lossy(),
                        text: &read_text(problem, encoding)?,
                    },
                )?)
            }
            None => {
                let loaded = load_world(&find_script(name, self.bundle.worlds, "world")?, sandbox);
                sources.extend(loaded.sources);
                worded(loaded.world, loaded.draft)
            }
        }
    }
}

/// Checks a script's templates too, even where it has other mistakes.
fn worded(world: std::result::Result<World, Problems>, draft: Option<World>) -> Result<World> {
    let faults = world.iter().chain(&draft).find_map(|it| storyloom_narrate::check(it).err());
    let Some(Problems(faults)) = faults else { return Ok(world?) };
    let mut problems = world.err().map_or_else(Vec::new, |it| it.0);
    problems.extend(faults);
    problems.sort_by_key(|it| it.origin.clone().map(|at| (at.file, at.line)));
    Err(Problems(problems).into())
}
