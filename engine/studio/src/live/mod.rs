//! The one place that holds the world and the generators, and reads them again after each save.

mod edition;
mod lane;
mod offered;
mod texts;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, RwLock},
};

pub use edition::Edition;
pub use lane::Turn;
pub use offered::{Choices, Offered, assignments, form, untaken};
use storyloom_runtime::{Error, Result};
use storyloom_script::{Sources, Wake};
pub use texts::Texts;

use crate::{
    Config,
    events::{Events, Topic},
};

pub struct Live {
    config: Arc<Config>,
    /// The folder of the models that were trained here.
    models: PathBuf,
    events: Events,
    current: RwLock<Arc<Edition>>,
    /// The files that were last read. It is held while the next edition is made.
    sources: Mutex<Sources>,
}

impl Live {
    pub fn open(config: Arc<Config>, models: PathBuf, events: Events) -> Result<Self> {
        let mut sources = Sources::default();
        let blank = Edition::blank(&config)?;
        let has_file = config.world.as_ref().is_some_and(|world| world.name.is_file());
        let first = match blank.reread(&config, &mut sources) {
            Ok(read) => read,
            // A save can mend a world, but not the command line.
            Err(error @ Error::Input(_)) if has_file => blank.despite(&error, &config, &sources),
            Err(error) => return Err(error),
        };
        let current = RwLock::new(Arc::new(first.with_generators(&config, &models)?));
        Ok(Self { config, models, events, current, sources: Mutex::new(sources) })
    }

    /// The present edition. A request keeps to one, whatever is saved meanwhile.
    pub fn edition(&self) -> Arc<Edition> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reloads after each save or new build of a plugin, until the server stops or the system will not watch files.
    pub fn follow(&self) {
        loop {
            let sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner).clone();
            let engine = self.edition().engine.clone();
            match engine.wait_for_change(&sources, &self.config.stop, &*self.config) {
                Ok(Wake::Changed(_)) => self.reload(),
                Ok(Wake::Cancelled) => return,
                Err(error) => return (self.config.log)(&error.to_string()),
            }
        }
    }

    fn reload(&self) {
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        *sources = Sources::default();
        let (last, config) = (self.edition(), &self.config);
        let read = last.reread(config, &mut sources);
        self.publish(match read.and_then(|it| it.with_generators(config, &self.models)) {
            Ok(next) => {
                (config.log)("a file has changed, and was read again");
                next
            }
            Err(error) => last.despite(&error, config, &sources),
        });
        self.events.announce(Topic::World);
    }

    /// Offers any model that has come into the folder of trained ones.
    pub fn find_models(&self) -> Result<()> {
        let _alone = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        self.publish(Edition::clone(&self.edition()).with_generators(&self.config, &self.models)?);
        Ok(())
    }

    fn publish(&self, next: Edition) {
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(next);
        self.events.announce(Topic::Generators);
    }
}
