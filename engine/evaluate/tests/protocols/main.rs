//! Protocols as their authors write them, run with the stock plugins.

mod files;
mod generators;
mod language;
mod narration;

use std::{
    fs,
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use storyloom_evaluate::{Evaluation, Outcome, evaluate};
use storyloom_runtime::{Engine, Observer, Settings};
use tempfile::TempDir;

/// Trains `model` on two short stories.
const TRAIN: &str = r#"local model = train("retrieval", {
    stories = { "A fox ran. It hid. It slept.", "A hen sat. She laid an egg." } })
"#;

/// A folder with the protocol in `own/trial.lua`, and what its runs print.
struct Trial {
    root: TempDir,
    settings: Settings,
    out: Option<PathBuf>,
    printed: Mutex<Vec<String>>,
    cancelled: AtomicBool,
}

impl Observer for Trial {
    fn log(&self, line: &str) {
        self.cancelled.fetch_or(line == "cancel", Ordering::Relaxed);
        if !line.ends_with("reported no table") {
            self.printed.lock().unwrap().push(line.to_owned());
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl Trial {
    fn new() -> Self {
        Self {
            root: TempDir::new().unwrap(),
            settings: Settings::default(),
            out: None,
            printed: Mutex::default(),
            cancelled: AtomicBool::default(),
        }
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn evaluate(&self, protocol: PathBuf, options: &[&str]) -> Outcome {
        let options = options.iter().map(|option| option.parse().unwrap()).collect();
        let engine = Engine::new(storyloom_bundle::BUNDLE, self.settings.clone());
        evaluate(&engine, &Evaluation { protocol, options, out: self.out.clone() }, self)
    }

    fn run(&self, lua: &str, options: &[&str]) -> Outcome {
        self.printed.lock().unwrap().clear();
        self.evaluate(self.write("own/trial.lua", lua), options)
    }

    fn prints(&self, lua: &str, options: &[&str]) -> Vec<String> {
        self.run(lua, options).result.unwrap();
        self.printed.lock().unwrap().clone()
    }

    #[track_caller]
    fn assert_fails(&self, lua: &str, options: &[&str], expected: &[&str]) {
        let message = self.run(lua, options).result.unwrap_err().to_string();
        assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    }
}
