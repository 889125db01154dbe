//! The plugins of an engine: each is loaded when it is first used, and again when it is rebuilt.

mod cache;
mod find;
mod load;
mod plugin;
mod program;
mod reload;

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub(crate) use find::Found;
use find::{Place, file_name};
pub(crate) use load::table;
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
            found.places.get(&name.to_lowercase()).ok_or_else(|| {
                let miss = found.near_miss(name).map(|why| format!("; {why}"));
                let hint = miss.unwrap_or_else(|| hint(name, &found.names(), "plugins"));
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

    /// Loads each, and one that fails does not stop the others.
    pub fn load_all(&self, found: &Found, settings: &Settings) -> Vec<Result<Arc<Plugin>>> {
        let load = |(name, place): (&String, _)| Ok(self.load(name, place, settings)?.get());
        found.places.iter().map(load).collect()
    }

    /// Those in the settings' `plugin_dirs`, but for one that replaces a bundled plugin.
    pub fn given(&self, settings: &Settings, observer: &dyn Observer) -> Result<Found> {
        let mut found = self.find(settings, observer)?;
        found.places.retain(|name, _| self.bundled.iter().all(|stock| stock.name != name));
        let is_in = |file: &Path, folder: &PathBuf| {
            path::absolute(folder).is_ok_and(|it| file == it || file.parent() == Some(&it))
        };
        let is_standing = |_: &String, place: &mut Place| match place {
            Place::File(file) => !settings.plugin_dirs.iter().any(|folder| is_in(file, folder)),
            Place::Bundled(_) => false,
        };
        let standing = Vec::from_iter(found.places.extract_if(.., is_standing).map(|it| it.0));
        if !standing.is_empty() {
            let names = standing.join(", ");
            observer.log(&format!("installed, but left out unless you name them: {names}"));
        }
        Ok(found)
    }

    /// The plugins that there are. None is loaded.
    pub fn find(&self, settings: &Settings, observer: &dyn Observer) -> Result<Found> {
        let tracked = self.tracked();
        let in_use = Vec::from_iter(tracked.iter().filter_map(|it| it.in_use()));
        Found::everywhere(settings, &in_use, self.bundled, observer)
    }

    fn load(&self, name: &str, place: &Place, settings: &Settings) -> Result<Arc<Latest>> {
        match place {
            Place::File(path) => {
                let new = || Arc::new(Tracked::new(name, path, settings));
                let tracked = lock(&self.tracked).entry(path.clone()).or_insert_with(new).clone();
                tracked.get().map_err(|cause| Error::NotAPlugin { path: path.clone(), cause })
            }
            &Place::Bundled(index) => {
                let mut unpacked = lock(&self.unpacked);
                if let Some(latest) = unpacked.get(&index) {
                    return Ok(latest.clone());
                }
                let plugin = load::bundled(&self.bundled[index], settings.cache_dir.as_deref())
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
