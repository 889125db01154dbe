//! The plugin from training to suggestions, on stories from a small grammar.

mod engine;
mod suggesting;
mod training;

use std::sync::LazyLock;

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

/// Opens a model of [`stories`] that was trained with no options.
fn trained() -> (Engine, Rnn) {
    static FILES: LazyLock<Vec<(std::ffi::OsString, Vec<u8>)>> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        Engine::new([stories(), stories(), stories()].concat()).train(folder.path(), "").unwrap();
        let entries = folder.path().read_dir().unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
    });
    let (engine, folder) = (Engine::new(vec![]), TempDir::new().unwrap());
    FILES.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let rnn = engine.open(folder.path()).unwrap();
    (engine, rnn)
}
