//! When a saved file is loaded again.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread::{self, sleep},
    time::Duration,
};

use storyloom_script::{Options, Script, Wake, load_world, wait_for_change};
use tempfile::TempDir;

fn world(title: &str) -> String {
    format!("title '{title}' ending {{}}")
}

fn rename_over(path: &Path, text: &str) {
    let temporary = path.with_extension("tmp");
    fs::write(&temporary, text).unwrap();
    fs::rename(temporary, path).unwrap();
}

/// Loads a world each time that it changes, as `--watch` does.
struct Reloader {
    path: PathBuf,
    titles: Receiver<String>,
    cancel: Arc<AtomicBool>,
    _folder: TempDir,
}

impl Reloader {
    fn new(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.lua");
        fs::write(&path, text).unwrap();
        let (sender, titles) = mpsc::channel();
        let cancel = Arc::new(AtomicBool::new(false));
        let (script, flag) = (Script::File(path.clone()), cancel.clone());
        thread::spawn(move || {
            loop {
                let loaded = load_world(&script, &Options::default());
                let _ = sender.send(loaded.world.map_or("broken".to_owned(), |world| world.name));
                if wait_for_change(&loaded.sources, &flag).unwrap() == Wake::Cancelled {
                    break;
                }
            }
        });
        Self { path, titles, cancel, _folder: folder }
    }

    fn next(&self) -> String {
        self.titles.recv_timeout(Duration::from_secs(30)).unwrap()
    }

    fn assert_no_more(&self) {
        sleep(Duration::from_millis(400));
        self.cancel.store(true, Ordering::Relaxed);
        assert_eq!(self.titles.iter().collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn renaming_over_the_script_twice_reloads_twice() {
    let reloader = Reloader::new(&world("one"));
    assert_eq!(reloader.next(), "one");
    for title in ["two", "three"] {
        rename_over(&reloader.path, &world(title));
        assert_eq!(reloader.next(), title);
    }
    reloader.assert_no_more();
}

#[test]
fn truncating_and_then_writing_reloads_once_when_the_file_is_whole() {
    let reloader = Reloader::new(&world("one"));
    assert_eq!(reloader.next(), "one");
    fs::write(&reloader.path, "").unwrap();
    sleep(Duration::from_millis(50));
    fs::write(&reloader.path, world("two")).unwrap();
    assert_eq!(reloader.next(), "two");
    reloader.assert_no_more();
}

#[test]
fn reading_the_script_or_writing_beside_it_reloads_nothing() {
    let reloader = Reloader::new(&world("one"));
    assert_eq!(reloader.next(), "one");
    fs::read(&reloader.path).unwrap();
    fs::write(reloader.path.with_file_name("notes.txt"), "notes").unwrap();
    reloader.assert_no_more();
}

#[test]
fn a_missing_module_is_watched_for_even_in_a_missing_folder() {
    let reloader = Reloader::new("require 'parts.ending'");
    assert_eq!(reloader.next(), "broken");
    let parts = reloader.path.with_file_name("parts");
    fs::create_dir(&parts).unwrap();
    for title in ["made", "mended"] {
        rename_over(&parts.join("ending.lua"), &world(title));
        assert_eq!(reloader.next(), title);
    }
    reloader.assert_no_more();
}

#[test]
fn a_save_before_the_wait_begins_is_not_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.lua");
    fs::write(&path, world("one")).unwrap();
    let sources = load_world(&Script::File(path.clone()), &Options::default()).sources;
    fs::write(&path, world("two")).unwrap();
    let wake = wait_for_change(&sources, &AtomicBool::new(false)).unwrap();
    assert_eq!(wake, Wake::Changed(vec![path]));
}
