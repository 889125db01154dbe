//! Waits until a file that was read holds something else.
//!
//! The system's events only say when to look. What counts is a file's contents against those
//! that were read, so no save is lost, however it was made and whenever the wait began.

use std::{
    collections::BTreeSet,
    path::{self, PathBuf},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Sources, sources::Contents};

/// How long new contents must stand before the save counts as finished.
const SETTLE: Duration = Duration::from_millis(70);
/// The same for a file that has gone or is empty, which is nearly always half of a save.
const SETTLE_BLANK: Duration = Duration::from_secs(1);
/// How often to look without an event: some network and container mounts send none.
const RECHECK: Duration = Duration::from_secs(2);
/// How often to look at the cancel flag.
const TICK: Duration = Duration::from_millis(10);

/// Why a wait ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wake {
    /// These files changed.
    Changed(Vec<PathBuf>),
    /// The cancel flag was set.
    Cancelled,
}

/// The system would not watch files.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch for changes: {0}")]
pub struct WatchError(notify::Error);

/// Blocks until any of the files differs from what was read of it, or `cancel` is set.
pub fn wait_for_change(sources: &Sources, cancel: &AtomicBool) -> Result<Wake, WatchError> {
    let (sender, events) = mpsc::channel();
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(sender, config).map_err(WatchError)?;
    let cancelled = || cancel.load(Ordering::Relaxed);
    while !cancelled() {
        for folder in folders(sources) {
            // A folder that has just gone, or cannot be watched, is left to the recheck.
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
        events.try_iter().for_each(drop);
        let changed = changes(sources);
        let since = Instant::now();
        if changed.is_empty() {
            while !cancelled() && since.elapsed() < RECHECK && events.recv_timeout(TICK).is_err() {}
            continue;
        }
        let whole = changed.iter().all(|(_, contents)| matches!(contents, Contents::Hashed(_)));
        while !cancelled() && changes(sources) == changed {
            if since.elapsed() >= if whole { SETTLE } else { SETTLE_BLANK } {
                return Ok(Wake::Changed(changed.into_iter().map(|(path, _)| path).collect()));
            }
            thread::sleep(TICK);
        }
    }
    Ok(Wake::Cancelled)
}

/// The files that no longer hold what was read, with what they hold now.
fn changes(sources: &Sources) -> Vec<(PathBuf, Contents)> {
    let mut now = Sources::default();
    sources.paths().for_each(|path| now.note(path));
    now.0.into_iter().filter(|(path, contents)| sources.0[path] != *contents).collect()
}

/// The nearest existing folder of each file and of a link's target. A watch on the file itself
/// would end when an editor renames another over it.
fn folders(sources: &Sources) -> BTreeSet<PathBuf> {
    sources
        .paths()
        .flat_map(|file| [path::absolute(file), file.canonicalize()])
        .flatten()
        .filter_map(|file| file.ancestors().skip(1).find(|up| up.is_dir()).map(PathBuf::from))
        .collect()
}
