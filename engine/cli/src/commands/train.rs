//! `storyloom train`.

use std::path::PathBuf;

use storyloom_runtime::{Observer, Result, Stories, Training};
use storyloom_sdk::Progress;

use crate::{
    console::Console,
    flags::{self, Calling},
};

#[derive(clap::Args)]
pub struct Args {
    /// The plugin to train; `storyloom plugins` lists them
    plugin: String,
    /// Files or folders of stories: .txt, .md or .jsonl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model's folder: a new one, or a model to replace
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Stories to check progress on; may be repeated
    #[arg(long, value_name = "FILE")]
    valid: Vec<PathBuf>,
    #[command(flatten)]
    calling: Calling,
    /// Print each report of progress that has figures, such as the loss, as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let engine = flags::engine(args.calling.settings())?;
    let stories = |files| engine.corpus(files).map(Stories::Files);
    let training = Training {
        train: stories(&args.files)?,
        valid: (!args.valid.is_empty()).then(|| stories(&args.valid)).transpose()?,
        out: args.out.clone(),
    };
    let observer: &dyn Observer = if args.json { &Curve(console) } else { console };
    let params = args.calling.params(&engine);
    console.patiently(|| engine.train(&args.plugin, &training, &params, observer))?;
    console.log(&format!("the model is in {}", args.out.display()));
    Ok(())
}

/// A console that also prints the figures as results.
struct Curve<'a>(&'a Console);

impl Observer for Curve<'_> {
    fn progress(&self, progress: &Progress) {
        self.0.progress(progress);
        if !progress.figures.is_empty() {
            self.0.print_json(progress);
        }
    }

    fn log(&self, line: &str) {
        self.0.log(line);
    }

    fn cancelled(&self) -> bool {
        // A reader of the figures that has had enough is no reason to stop training.
        self.0.interrupted()
    }
}
