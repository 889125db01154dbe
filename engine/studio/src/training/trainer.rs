//! A training in a child process, which cannot crash the server or take its memory.
//!
//! The server writes one [`Order`] and reads [`Report`]s, each a line of JSON. Closing the child's
//! input ends it.

use std::{
    env,
    ffi::OsString,
    io::{self, BufRead, Write},
    path::{self, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use serde::{Deserialize, Serialize};
use storyloom_runtime::{Engine, Error, Observer, Params, Result, Start, Stories, Training};
use storyloom_sdk::{Notice, Progress};
use storyloom_text::Layout;

use crate::live::{Choices, assignments};

/// How to run a training.
#[derive(Clone, Debug)]
pub struct Trainer {
    /// A program that calls [`learn`], with the same settings as the server has.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
}

/// The fields are as the flags of `storyloom train`.
#[derive(Default, Serialize, Deserialize)]
pub struct Order {
    pub plugin: String,
    pub options: Choices,
    pub encoding: Option<String>,
    pub field: Option<String>,
    pub separator: Option<String>,
    /// The folder that holds `files`.
    pub folder: PathBuf,
    pub files: Vec<String>,
    pub out: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    Notice(Notice),
    /// With the reason, if there is no model.
    End(Option<String>),
}

impl Trainer {
    pub(super) fn start(&self, order: &Order) -> io::Result<Child> {
        // One core is left to those who are writing.
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env("RAYON_NUM_THREADS", threads.to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.as_mut().expect("piped");
        // A child that has ended already says so when it is waited for.
        let _ = writeln!(input, "{}", serde_json::to_string(order)?);
        Ok(child)
    }
}

/// Carries out the order in `input`, in a working directory of the order's choosing.
///
/// It returns when `input` ends, even in mid-training, and the process should then exit.
pub fn learn(
    engine: Engine,
    mut input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result<()> {
    let mut line = String::new();
    input.read_line(&mut line).map_err(Error::file("standard input"))?;
    let order = serde_json::from_str(&line)
        .map_err(|cause| Error::input(format!("a trainer got a malformed line: {cause}")))?;
    let (ended, end) = mpsc::channel();
    let abandoned = ended.clone();
    thread::spawn(move || abandoned.send(io::copy(&mut input, &mut io::sink()).is_ok()));
    let training = thread::Builder::new().stack_size(crate::server::STACK_BYTES).spawn(move || {
        let reporter = Reporter(Mutex::new(output));
        let outcome = train(engine, order, &reporter);
        reporter.send(&Report::End(outcome.err().map(|error| error.to_string())));
    });
    let training = training.map_err(Error::file("a thread"))?;
    thread::spawn(move || ended.send(training.join().is_ok()));
    let _ = end.recv();
    Ok(())
}

fn train(mut engine: Engine, order: Order, observer: &dyn Observer) -> Result<()> {
    let mut settings = engine.settings().clone();
    settings.encoding = order.encoding.map(|it| it.parse()).transpose()?.or(settings.encoding);
    for folder in settings.plugin_dirs.iter_mut().chain(&mut settings.standing_dirs) {
        *folder = path::absolute(&*folder).map_err(Error::file(&*folder))?;
    }
    engine.configure(settings);
    // Messages and credits then name the files as the author knows them.
    env::set_current_dir(&order.folder).map_err(Error::file(&order.folder))?;

    let separator = order.separator.map(|it| it.parse()).transpose()?;
    let layout = Layout { format: None, field: order.field, separator };
    let train = Stories::Files(engine.corpus(&order.files, &layout)?);
    let training = Training { train, valid: None, out: order.out, from: None, start: Start::Fresh };
    let options = assignments(engine.plugin(&order.plugin)?.declaration(), &order.options)
        .map_err(|refusal| Error::input(refusal.message))?;
    // The server's time limit is for requests.
    let params = Params { options, time_limit: None, ..engine.params() };
    engine.train(&order.plugin, &training, &params, observer)
}

struct Reporter<W>(Mutex<W>);

impl<W: Write> Reporter<W> {
    fn send(&self, report: &Report) {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A plugin may have printed half a line. With nobody to read, the input has ended too.
        let _ = serde_json::to_string(report).map(|line| writeln!(output, "\n{line}"));
    }
}

impl<W: Write + Send> Observer for Reporter<W> {
    fn progress(&self, progress: &Progress) {
        self.send(&Report::Notice(Notice::Progress(progress.clone())));
    }

    fn log(&self, line: &str) {
        self.send(&Report::Notice(Notice::Log(line.to_owned())));
    }
}
