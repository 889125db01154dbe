//! The plugin from training to suggestions, on stories from a small grammar.

mod directions;
mod engine;
mod names;
mod resuming;
mod schemes;
mod scoring;
mod suggesting;
mod training;

use std::{ffi::OsString, fs, sync::LazyLock};

use engine::Engine;
use storyloom_rnn::Rnn;
use tempfile::TempDir;

const NAMES: [&str; 3] = ["Ada", "Bram", "Cleo"];
const PLACES: [&str; 4] = ["mill", "fair", "old house", "river"];
const THINGS: [&str; 3] = ["key", "lamp", "map"];

/// Every story of the grammar, each once, so each has a probability of 1/36.
fn stories() -> Vec<String> {
    let story = |name, place, thing| {
        format!(
            "Once {name} walked to the {place}. There she found a {thing}. \
             “Look,” she said, “it’s my {thing}!” Then she went home."
        )
    };
    let of = |name| {
        PLACES.into_iter().flat_map(move |place| THINGS.map(|thing| story(name, place, thing)))
    };
    NAMES.into_iter().flat_map(of).collect()
}

/// A model's files, so that tests can share one training.
struct Files(Vec<(OsString, Vec<u8>)>);

impl Files {
    fn train(stories: Vec<String>, options: &str) -> Self {
        let folder = TempDir::new().unwrap();
        Engine::new(stories).train(folder.path(), options).unwrap();
        let entries = folder.path().read_dir().unwrap().map(Result::unwrap);
        Self(entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect())
    }

    fn open(&self) -> (Engine, Rnn) {
        let (engine, folder) = (Engine::new(vec![]), TempDir::new().unwrap());
        self.0.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let rnn = engine.open(folder.path()).unwrap();
        (engine, rnn)
    }
}

/// Options with which a small network soon learns the grammar.
const SMALL: &str = "hidden=48 embedding=24 tokens=120000";

/// Opens a model of [`stories`] that was trained with no options.
fn trained() -> (Engine, Rnn) {
    static FILES: LazyLock<Files> =
        LazyLock::new(|| Files::train([stories(), stories(), stories()].concat(), ""));
    FILES.open()
}
