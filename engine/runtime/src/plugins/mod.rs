//! Finds plugins by their files' names, and loads each when it is first used.

mod cache;
mod load;

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

pub(crate) use load::snapshot as load_snapshot;
use storyloom_sdk::{Declaration, RequestKind, abi::import};
use storyloom_story::{Origin, Problem};
use tempfile::TempPath;

use crate::{
    BundledPlugin, Digest, Error, Observer, Result, Settings, Silent, check_options, error::hint,
};

/// A loaded plugin.
pub struct Plugin {
    path: PathBuf,
    pub(crate) table: import::Plugin,
    /// What was loaded, whatever has become of its file since.
    library: Cow<'static, [u8]>,
    /// The cache, if libraries can be run from there.
    cache: Option<PathBuf>,
    snapshot: OnceLock<std::result::Result<TempPath, String>>,
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Plugin({})", self.path.display())
    }
}

impl Plugin {
    /// Its library: the file that was found, or the one that a bundled plugin was written to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it says of itself.
    pub fn declaration(&self) -> &Declaration {
        self.table.declaration()
    }

    /// The hash of the library that was loaded.
    pub fn digest(&self) -> Digest {
        Digest::of_bytes(&self.library)
    }

    /// A private copy of that library, for workers to load.
    pub(crate) fn snapshot(&self) -> std::result::Result<&Path, String> {
        let copy = || load::copy(&self.library, self.cache.as_deref());
        self.snapshot.get_or_init(copy).as_deref().map_err(String::clone)
    }

    /// Whether it answers a request.
    pub fn answers(&self, request: RequestKind) -> bool {
        self.declaration().requests.contains(&request)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    File(PathBuf),
    Bundled(usize),
}

pub(crate) struct Plugins {
    bundled: &'static [BundledPlugin],
    loaded: Mutex<HashMap<Place, Arc<Plugin>>>,
}

impl Plugins {
    pub fn new(bundled: &'static [BundledPlugin]) -> Self {
        Self { bundled, loaded: Mutex::default() }
    }

    pub fn named(&self, name: &str, settings: &Settings) -> Result<Arc<Plugin>> {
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
            let plugin = self.load(name, place(name, None)?, settings)?;
            check_options(name, &plugin.declaration().options, given)?;
        }
        self.load(name, place(name, None)?, settings)
    }

    /// The names of the plugins that can be found, in lower case. None is loaded.
    pub fn names(&self, settings: &Settings) -> Result<Vec<String>> {
        Ok(self.find(settings, &Silent)?.into_keys().collect())
    }

    pub fn all(
        &self,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Vec<Result<Arc<Plugin>>>> {
        let found = self.find(settings, observer)?;
        Ok(found.iter().map(|(name, place)| self.load(name, place, settings)).collect())
    }

    /// The first place for each name. The working directory is never searched: a world that was
    /// downloaded into it must not be able to run native code.
    fn find(
        &self,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<BTreeMap<String, Place>> {
        let beside = std::env::current_exe().map(|exe| exe.with_file_name("plugins"));
        let beside = beside.ok().filter(|folder| folder.is_dir());
        let mut found = BTreeMap::new();
        for folder in settings.plugin_dirs.iter().chain(&beside) {
            for path in libraries(folder)? {
                let passed_over = |why: &str| format!("{} is not used: {why}", path.display());
                let Some(name) = plugin_name(&path) else {
                    let pattern = file_name("NAME");
                    observer.log(&passed_over(&format!("a plugin's file is called {pattern}")));
                    continue;
                };
                match found.entry(name).or_insert_with(|| Place::File(path.clone())) {
                    Place::File(first) if *first != path => {
                        observer.log(&passed_over(&format!("{} comes first", first.display())));
                    }
                    _ => {}
                }
            }
        }
        for (index, plugin) in self.bundled.iter().enumerate() {
            found.entry(plugin.name.to_owned()).or_insert(Place::Bundled(index));
        }
        Ok(found)
    }

    fn load(&self, name: &str, place: &Place, settings: &Settings) -> Result<Arc<Plugin>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plugin) = loaded.get(place) {
            return Ok(plugin.clone());
        }
        let cache = settings.cache_dir.as_deref();
        let plugin = match place {
            Place::File(path) => load::file(path, cache)?,
            Place::Bundled(index) => load::bundled(&self.bundled[*index], cache)?,
        };
        let declared = &plugin.declaration().name;
        if !declared.eq_ignore_ascii_case(name) {
            let cause = format!(
                "it calls itself `{declared}`, so its file must be called {}",
                file_name(declared)
            );
            return Err(Error::NotAPlugin { path: plugin.path, cause });
        }
        Ok(loaded.entry(place.clone()).or_insert(Arc::new(plugin)).clone())
    }
}

fn libraries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || -> io::Result<Vec<_>> {
        fs::read_dir(folder)?.map(|entry| std::path::absolute(entry?.path())).collect()
    };
    let mut paths = list().map_err(|cause| {
        Error::input(format!("the plugin folder {} cannot be read: {cause}", folder.display()))
    })?;
    paths.retain(|path| path.to_string_lossy().ends_with(DLL_SUFFIX));
    paths.sort();
    Ok(paths)
}

fn file_name(name: &str) -> String {
    format!("{DLL_PREFIX}storyloom_{name}{DLL_SUFFIX}")
}

fn plugin_name(path: &Path) -> Option<String> {
    let file = path.file_name()?.to_str()?;
    let name = file.strip_prefix(DLL_PREFIX)?.strip_prefix("storyloom_")?.strip_suffix(DLL_SUFFIX);
    name.map(str::to_lowercase)
}
