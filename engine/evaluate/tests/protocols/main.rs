//! Protocols as their authors write them, run with the stock plugins.

mod experiments;
mod files;
mod generators;
mod language;
mod metrics;
mod narration;

use std::{
    fs,
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use serde_json::Value;
use storyloom_evaluate::{Evaluation, Outcome, Role, evaluate};
use storyloom_runtime::{Engine, Observer, Settings, Workers};
use tempfile::TempDir;

/// Trains `model` on two short stories.
const TRAIN: &str = r#"local model = train("retrieval", {
    stories = { "A fox ran. It hid. It slept.", "A hen sat. She laid an egg." } })
"#;

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!(
        found.as_f64().is_some_and(|it| (it - expected).abs() < 1e-9),
        "{found} is not {expected}"
    );
}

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
        let is_own = ["training ", "the report is"].iter().any(|start| line.starts_with(start));
        if !is_own && !line.ends_with("reported no table") {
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
        // Only the command can be a worker, so its own tests have the experiments that need one.
        let mut evaluation =
            Evaluation::new(protocol, Workers::new("none".into(), Vec::new(), None));
        evaluation.options = options.iter().map(|option| option.parse().unwrap()).collect();
        evaluation.out = self.out.clone();
        let engine = Engine::new(storyloom_bundle::BUNDLE, self.settings.clone());
        evaluate(&engine, &evaluation, self)
    }

    fn run(&self, lua: &str, options: &[&str]) -> Outcome {
        self.printed.lock().unwrap().clear();
        self.evaluate(self.write("own/trial.lua", lua), options)
    }

    fn prints(&self, lua: &str, options: &[&str]) -> Vec<String> {
        self.run(lua, options).result.unwrap();
        self.printed.lock().unwrap().clone()
    }

    /// The rows of the tables of figures.
    fn rows(&self, lua: &str) -> Vec<Value> {
        let Outcome { tables, result, .. } = self.run(lua, &[]);
        result.unwrap();
        let lines =
            tables.iter().filter(|it| it.role != Role::Examples).flat_map(|it| it.json_lines());
        lines.map(|line| serde_json::from_str(&line).unwrap()).collect()
    }

    #[track_caller]
    fn assert_fails(&self, lua: &str, options: &[&str], expected: &[&str]) {
        let message = self.run(lua, options).result.unwrap_err().to_string();
        assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    }
}
