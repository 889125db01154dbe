//! Follows a plugin's file from build to build.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::{Duration, SystemTime},
};

use storyloom_script::{Sources, Wake, wait_for_change};

use super::{Opened, Plugin, load, lock};
use crate::{Engine, Error, Observer, Result, Settings, Workers};

/// How often the files are looked at, and so how long one must stand to count as written.
const SETTLE: Duration = Duration::from_millis(100);

/// The last build of a plugin that loaded. Its generators share this.
pub(crate) struct Latest(Mutex<Arc<Plugin>>);

impl Latest {
    pub fn new(plugin: Plugin) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Arc::new(plugin))))
    }

    pub fn get(&self) -> Arc<Plugin> {
        lock(&self.0).clone()
    }
}

/// What shows that a file was written, without reading it. A library can be very large.
#[derive(Clone, PartialEq)]
struct Stamp(Option<(u64, SystemTime, fs::Permissions)>);

impl Stamp {
    fn of(path: &Path) -> Self {
        let file = fs::metadata(path).ok();
        Self(file.and_then(|file| Some((file.len(), file.modified().ok()?, file.permissions()))))
    }
}

/// A file that is, or should be, a plugin.
pub struct Tracked {
    name: String,
    path: PathBuf,
    cache: Option<PathBuf>,
    probe: Option<Workers>,
    latest: OnceLock<Arc<Latest>>,
    /// The file as it was last tried, and what came of that.
    tried: Mutex<Option<(Stamp, Opened<()>)>>,
}

impl Tracked {
    pub fn new(name: &str, path: &Path, settings: &Settings) -> Self {
        let (name, path) = (name.to_owned(), path.to_owned());
        let (cache, probe) = (settings.cache_dir.clone(), settings.probe.clone());
        Self { name, path, cache, probe, latest: OnceLock::new(), tried: Mutex::default() }
    }

    /// Its path, if a build of it has loaded.
    pub fn in_use(&self) -> Option<&Path> {
        self.latest.get().map(|_| self.path.as_path())
    }

    pub(crate) fn get(&self) -> Opened<Arc<Latest>> {
        if self.latest.get().is_none() {
            self.update();
        }
        self.latest.get().cloned().ok_or_else(|| {
            let cause = lock(&self.tried).clone().and_then(|(_, outcome)| outcome.err());
            cause.unwrap_or_default()
        })
    }

    /// Loads the file. There is no outcome unless it differs from what was last tried.
    fn update(&self) -> Option<Opened<()>> {
        let mut tried = lock(&self.tried);
        let stamp = Stamp::of(&self.path);
        // A linker removes the old file first.
        if tried.as_ref().is_some_and(|(last, _)| *last == stamp || stamp.0.is_none()) {
            return None;
        }
        let outcome = self.load(&stamp);
        *tried = Some((stamp, outcome.clone().map(drop)));
        outcome.map(|is_new| is_new.then_some(())).transpose()
    }

    /// Whether the file held another build than the one in use.
    fn load(&self, stamp: &Stamp) -> Opened<bool> {
        let bytes = load::read(&self.path)?;
        if Stamp::of(&self.path) != *stamp {
            return Err("it is still being written".to_owned());
        } else if self.latest.get().is_some_and(|latest| latest.get().bytes == bytes) {
            return Ok(false);
        }
        let (cache, probe) = (self.cache.as_deref(), self.probe.as_ref());
        let plugin = load::file(&self.name, &self.path, bytes, cache, probe)?;
        match self.latest.get() {
            Some(latest) => *lock(&latest.0) = Arc::new(plugin),
            None => drop(self.latest.set(Latest::new(plugin))),
        }
        Ok(true)
    }

    fn refresh(&self, observer: &dyn Observer) -> bool {
        let Some(outcome) = self.update() else { return false };
        let kept = self.in_use().map_or("", |_| "; the earlier build stays in use");
        let loaded = outcome.is_ok();
        observer.log(&match outcome {
            Ok(()) => format!("loaded the new build of {}", self.name),
            Err(cause) => {
                format!("warning: {}{kept}", Error::NotAPlugin { path: self.path.clone(), cause })
            }
        });
        loaded
    }
}

impl Engine {
    /// Loads again each plugin whose file has changed, and returns the files of the new builds.
    /// If none has, it costs one look at each file's size and date.
    ///
    /// Every [`Generator`](crate::Generator) of this engine, here or in workers, uses the new build
    /// from its next request on. A request under way ends on the old one. A build that does not
    /// load leaves the old one in use, and the observer hears of that once.
    pub fn refresh_plugins(&self, observer: &dyn Observer) -> Vec<PathBuf> {
        let tracked = self.plugins.tracked();
        tracked.iter().filter(|it| it.refresh(observer)).map(|it| it.path.clone()).collect()
    }

    /// Blocks until one of the `sources` has changed, a plugin has been rebuilt and
    /// [refreshed](Self::refresh_plugins), or `cancel` is set. It watches each plugin that this
    /// engine has tried to load, also after the wait began.
    pub fn wait_for_change(
        &self,
        sources: &Sources,
        cancel: &AtomicBool,
        observer: &dyn Observer,
    ) -> Result<Wake> {
        let stamps = || Vec::from_iter(self.plugins.tracked().iter().map(|it| Stamp::of(&it.path)));
        let (done, (sender, woken)) = (AtomicBool::new(false), mpsc::channel());
        thread::scope(|scope| {
            scope.spawn(|| sender.send(wait_for_change(sources, &done)));
            let mut last = stamps();
            let wake = loop {
                if let Ok(wake) = woken.recv_timeout(SETTLE) {
                    break wake.map_err(|error| Error::input(error.to_string()));
                } else if cancel.load(SeqCst) {
                    break Ok(Wake::Cancelled);
                }
                if std::mem::replace(&mut last, stamps()) == last {
                    let rebuilt = self.refresh_plugins(observer);
                    if !rebuilt.is_empty() {
                        break Ok(Wake::Changed(rebuilt));
                    }
                }
            };
            done.store(true, SeqCst);
            wake
        })
    }
}
