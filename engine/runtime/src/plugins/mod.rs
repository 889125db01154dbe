//! The plugins of an engine: each is loaded when it is first used, and again when it is rebuilt.

mod cache;
mod find;
mod load;
mod plugin;
mod program;
mod reload;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub(crate) use find::names_in;
use find::{Found, Place, file_name};
pub(crate) use load::snapshot as load_snapshot;
pub(crate) use plugin::Code;
pub use plugin::Plugin;
pub(crate) use reload::Latest;
use reload::Tracked;
use storyloom_story::{Origin, Problem};

use crate::{BundledPlugin, Error, Observer, Result, Settings, Silent, check_options, error::hint};

pub(crate) struct Plugins {
    bundled: &'static [BundledPlugin],
    /// Those of them that are loaded, by their index.
    unpacked: Mutex<BTreeMap<usize, Arc<Latest>>>,
    /// Each file that has been tried, since a broken one may be mended.
    tracked: Mutex<BTreeMap<PathBuf, Arc<Tracked>>>,
}

impl Plugins {
    pub fn new(bundled: &'static [BundledPlugin]) -> Self {
        Self { bundled, unpacked: Mutex::default(), tracked: Mutex::default() }
    }

    pub fn named(&self, name: &str, settings: &Settings) -> Result<Arc<Latest>> {
        let found = self.find(settings, &Silent)?;
        let place = |name: &str, origin: Option<Origin>| {
            found.get(&name.to_lowercase()).ok_or_else(|| {
                let known: Vec<_> = found.keys().map(String::as_str).collect();
                let hint = hint(name, &known, "plugins");
                Problem { message: format!("there is no plugin called `{name}`{hint}"), origin }
            })
        };
        // Options under a misspelt name would silently do nothing.
        let tables = [&settings.options, &settings.local_options];
        for (name, options) in tables.into_iter().flatten() {
            place(name, options.first().and_then(|option| option.origin.clone()))?;
        }
        // What the user has just typed is checked even if it is for another plugin.
        for (name, given) in &settings.overrides {
            let plugin = self.load(name, place(name, None)?, settings)?.get();
            check_options(name, &plugin.declaration().options, given)?;
        }
        self.load(name, place(name, None)?, settings)
    }

    /// The names of the plugins that can be found, in lower case. None is loaded.
    pub fn names(&self, settings: &Settings) -> Result<Vec<String>> {
        Ok(self.find(settings, &Silent)?.into_keys().collect())
    }

    /// Loads those that are `wanted`, by their names.
    pub fn all(
        &self,
        settings: &Settings,
        wanted: impl Fn(&str) -> bool,
        observer: &dyn Observer,
    ) -> Result<Vec<Result<Arc<Plugin>>>> {
        let mut found = self.find(settings, observer)?;
        found.retain(|name, place| wanted(name) && place.may_start_unasked(observer));
        let load = |(name, place): (&String, _)| Ok(self.load(name, place, settings)?.get());
        Ok(found.iter().map(load).collect())
    }

    fn find(&self, settings: &Settings, observer: &dyn Observer) -> Result<Found> {
        let tracked = self.tracked();
        let in_use = Vec::from_iter(tracked.iter().filter_map(|it| it.in_use()));
        find::all(&settings.plugin_dirs, &in_use, self.bundled, observer)
    }

    fn load(&self, name: &str, place: &Place, settings: &Settings) -> Result<Arc<Latest>> {
        let cache = settings.cache_dir.as_deref();
        match place {
            Place::File(path) => {
                let new = || Arc::new(Tracked::new(name, path, cache));
                let tracked = lock(&self.tracked).entry(path.clone()).or_insert_with(new).clone();
                tracked.get().map_err(|cause| Error::NotAPlugin { path: path.clone(), cause })
            }
            &Place::Bundled(index) => {
                let mut unpacked = lock(&self.unpacked);
                if let Some(latest) = unpacked.get(&index) {
                    return Ok(latest.clone());
                }
                let plugin = load::bundled(&self.bundled[index], cache)
                    .map_err(|cause| Error::NotAPlugin { path: file_name(name).into(), cause })?;
                Ok(unpacked.entry(index).or_insert(Latest::new(plugin)).clone())
            }
        }
    }

    fn tracked(&self) -> Vec<Arc<Tracked>> {
        lock(&self.tracked).values().cloned().collect()
    }
}

/// The cause, in words, if a file is no plugin.
type Opened<T> = std::result::Result<T, String>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
