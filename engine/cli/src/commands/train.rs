//! `storyloom train`.

use std::{env, path::PathBuf};

use storyloom_runtime::{Error, Observer, Result, Start, Stories, Training};
use storyloom_sdk::Progress;

use crate::{
    console::Console,
    flags::{self, Calling, Gathering},
};

#[derive(clap::Args)]
pub struct Args {
    /// The plugin to train; `storyloom plugins` lists them
    plugin: String,
    /// The model's folder: a new one, or a model to replace
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Stories to check progress on; may be repeated
    #[arg(long, value_name = "FILE")]
    valid: Vec<PathBuf>,
    /// Go on from this model of the same plugin, with the new stories; it may be the one in --out
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// Go on with the run into --out that was stopped or killed
    #[arg(long)]
    resume: bool,
    /// Give up an unfinished run into --out, and start from the beginning
    #[arg(long, conflicts_with = "resume")]
    restart: bool,
    #[command(flatten)]
    calling: Calling,
    #[command(flatten)]
    gathering: Gathering,
    /// Print each report of progress that has figures, such as the loss, as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let engine = flags::engine(args.calling.settings())?;
    let stories = |files| engine.corpus(files, &args.gathering.layout()).map(Stories::Files);
    let training = Training {
        train: Stories::Files(args.gathering.corpus(&engine)?),
        valid: (!args.valid.is_empty()).then(|| stories(&args.valid)).transpose()?,
        out: args.out.clone(),
        from: args.from.clone(),
        start: match (args.resume, args.restart) {
            (true, _) => Start::Resume,
            (_, true) => Start::Restart,
            _ => Start::Fresh,
        },
    };
    let observer: &dyn Observer = if args.json { &Curve(console) } else { console };
    let params = args.calling.params(&engine);
    let outcome = console.patiently(|| engine.train(&args.plugin, &training, &params, observer));
    if matches!(outcome, Err(Error::Limit(_) | Error::Interrupted)) && training.can_resume() {
        console.log(&format!("to go on: {}", resuming_command()));
    }
    outcome?;
    console.log(&format!("the model is in {}", args.out.display()));
    Ok(())
}

/// This very command with `--resume`, as a shell takes it.
fn resuming_command() -> String {
    let mut words = Vec::from_iter(env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let files = words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    words.retain(|word| word != "--resume" && word != "--restart");
    words.push("--resume".to_owned());
    shlex::try_join(words.iter().chain(&files).map(String::as_str))
        .expect("an argument holds no NUL")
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
