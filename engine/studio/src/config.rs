//! What the one who starts a server chooses. Only this can name a file or a plugin to load.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use storyloom_runtime::{Assignment, Bundle, Observer, Settings, Workers};

use crate::{Access, Trainer};

/// Is given each line for the one who runs the server.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// What to serve, and to whom.
pub struct Config {
    /// The stock plugins and worlds.
    pub bundle: Bundle,
    /// Settings that come before the environment and the settings files.
    pub flags: Settings,
    /// The world, if there is one.
    pub world: Option<WorldFiles>,
    /// Plugins' names and models' folders. With none, the settings say.
    pub generators: Vec<String>,
    /// Protocols that each define a study: Lua files, or the names of bundled ones.
    pub studies: Vec<PathBuf>,
    /// Their options, as the user typed them.
    pub study_options: Vec<Assignment>,
    /// Where the database, the tokens and trained models are kept. With none, in the user's own
    /// data folder.
    pub data: Option<PathBuf>,
    /// Where to listen, and who is let in.
    pub access: Access,
    /// How to run each generator.
    pub workers: Workers,
    /// How to run a training.
    pub trainer: Trainer,
    /// Hears of reloads and faults, and what a world prints.
    pub log: Log,
    /// Stops the server when it is set.
    pub stop: Arc<AtomicBool>,
}

impl Observer for Config {
    fn log(&self, line: &str) {
        (self.log)(line);
    }

    fn cancelled(&self) -> bool {
        self.stop.load(SeqCst)
    }
}

/// Where a world is written.
#[derive(Clone, Debug)]
pub struct WorldFiles {
    /// A Lua file, a PDDL domain, or the name of a bundled world.
    pub name: PathBuf,
    /// The problem file of a PDDL domain.
    pub problem: Option<PathBuf>,
    /// A Lua file that gives it words.
    pub words: Option<PathBuf>,
}
