//! The way in: a bundle and settings, and the plugins loaded so far.

use std::{path::Path, sync::Arc};

use storyloom_script::Script;
use storyloom_text::{Corpus, Layout};

use crate::{
    Bundle, Observer, Params, Plugin, Result, Settings,
    bundled::find_script,
    plugins::{Latest, Plugins},
};

/// Opens worlds and generators, and trains models. It loads nothing until that is needed.
pub struct Engine {
    pub(crate) bundle: Bundle,
    pub(crate) settings: Settings,
    pub(crate) plugins: Plugins,
}

impl Engine {
    /// An engine that has loaded nothing.
    pub fn new(bundle: Bundle, settings: Settings) -> Self {
        Self { plugins: Plugins::new(bundle.plugins), bundle, settings }
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings for whatever is opened from now on. Loaded plugins stay loaded.
    pub fn configure(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// The seed and time limit of the settings, with no options of the call's own.
    pub fn params(&self) -> Params {
        Params {
            options: Vec::new(),
            seed: self.settings.seed.unwrap_or_default(),
            time_limit: self.settings.time_limit,
            style: None,
        }
    }

    /// Corpus files and folders, in the settings' encoding.
    pub fn corpus(&self, files: &[impl AsRef<Path>], layout: &Layout) -> Result<Corpus> {
        Ok(Corpus::new(files, self.settings.encoding.unwrap_or_default(), layout)?)
    }

    /// Finds a protocol by its file or its bundled name.
    pub fn protocol(&self, name: &Path) -> Result<Script> {
        find_script(name, self.bundle.scripts, "protocol")
    }

    /// Loads the plugin of this name, and no other.
    pub fn plugin(&self, name: &str) -> Result<Arc<Plugin>> {
        Ok(self.latest(name)?.get())
    }

    pub(crate) fn latest(&self, name: &str) -> Result<Arc<Latest>> {
        self.plugins.named(name, &self.settings)
    }

    /// Loads every plugin that can be found, in the order of their names. One that fails does not
    /// stop the others. `observer` hears of the files that are passed over.
    pub fn plugins(&self, observer: &dyn Observer) -> Result<Vec<Result<Arc<Plugin>>>> {
        Ok(self.plugins.load_all(&self.plugins.find(&self.settings, observer)?, &self.settings))
    }

    /// The same for those that the user has added to this run, in [`Settings::plugin_dirs`], without
    /// any that has a bundled plugin's name. One that is merely installed might cost money to call.
    pub fn added_plugins(&self, observer: &dyn Observer) -> Result<Vec<Result<Arc<Plugin>>>> {
        Ok(self.plugins.load_all(&self.plugins.given(&self.settings, observer)?, &self.settings))
    }
}
