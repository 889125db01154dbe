//! A user with a home and a working directory of their own, and the things that they have to hand.

use std::{
    env::{
        self,
        consts::{DLL_PREFIX, DLL_SUFFIX},
    },
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

/// Far more than anything takes: it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(600);

/// A world with one story: Ada walks from the mill to the fair.
pub const FAIR: &str = include_str!("fair.lua");

/// Pages of the manual.
pub const COMMANDS: &str = include_str!("../../docs/commands.md");
pub const PROTOCOLS: &str = include_str!("../../docs/protocols.md");
pub const WORLDS: &str = include_str!("../../docs/worlds.md");

/// Two stories and five sentences.
pub const TALES: &str = r#"{"title": "Fox", "text": "A fox saw a crow. The crow had cheese. She sang."}
{"title": "Hare", "text": "The hare slept. The tortoise won."}
"#;

pub struct User {
    root: TempDir,
    pub program: PathBuf,
    pub environment: Vec<(&'static str, String)>,
}

impl User {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        let user =
            Self { root, program: env!("CARGO_BIN_EXE_storyloom").into(), environment: vec![] };
        user.write("fair.lua", FAIR);
        user.write("tales.jsonl", TALES);
        user
    }

    /// A user who has installed the parrot, and trained it on the tales into `model`.
    pub fn with_parrot() -> Self {
        let mut user = Self::new();
        user.install_parrot("mine");
        user.environment.push(("STORYLOOM_PLUGIN_DIRS", "mine".into()));
        user.run("train parrot tales.jsonl --out model").exits(0);
        user
    }

    /// The first sentence that a model knows.
    pub fn opening(&self, model: &str) -> String {
        self.run(&format!("suggest -g {model}")).exits(0).out.trim().to_owned()
    }

    /// All that a parrot's model knows.
    pub fn recital(&self, model: &str) -> String {
        self.run(&format!("tell -g {model}")).exits(0).out.trim().to_owned()
    }

    /// The names in the working directory that begin alike.
    pub fn names_like(&self, start: &str) -> Vec<String> {
        self.list(".").into_iter().filter(|name| name.starts_with(start)).collect()
    }

    /// A path from the working directory.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(path)
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: impl AsRef<Path>) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn write_own_settings(&self, text: &str) {
        let config =
            if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        self.write(self.home().join(config).join("storyloom/storyloom.toml"), text);
    }

    pub fn install_parrot(&self, folder: &str) {
        let built = env::current_exe().unwrap().with_file_name(library("parrot"));
        self.write(Path::new(folder).join(library("parrot")), fs::read(built).unwrap());
    }

    /// Compiles `plotter.c`, with these macros, as the plugin `name`.
    pub fn install_plotter(&self, folder: &str, name: &str, macros: &[&str]) {
        self.write("../plotter.c", include_str!("plotter.c"));
        fs::create_dir_all(self.path(folder)).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-o"]).arg(self.path(folder).join(library(name)));
        cc.arg("-I").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../sdk/include"));
        cc.arg(self.path("../plotter.c")).arg(format!("-DNAME=\"{name}\""));
        assert!(cc.args(macros.iter().map(|it| format!("-D{it}"))).status().unwrap().success());
    }

    /// The command for a line of arguments, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(shlex::split(line).unwrap()).current_dir(self.path("."));
        for (name, _) in env::vars_os() {
            if ["STORYLOOM_", "XDG_C"].iter().any(|own| name.to_string_lossy().starts_with(own)) {
                command.env_remove(name);
            }
        }
        command.env("HOME", self.home()).envs(self.environment.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::new(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Output {
        self.start(line).finish()
    }
}

/// The file name of a plugin.
pub fn library(name: &str) -> String {
    format!("{DLL_PREFIX}storyloom_{name}{DLL_SUFFIX}")
}

/// The macro that gives the plotter one step: Ada walks between two places.
pub fn walk(from: &str, to: &str) -> String {
    let steps = serde_json::json!([{"action": "walk", "args": ["Ada", from, to]}]);
    format!("STEPS={:?}", steps.to_string())
}

/// The first example in a page of the manual after a heading.
pub fn example<'a>(page: &'a str, heading: &str) -> &'a str {
    let block = page.split_once(&format!("# {heading}\n")).unwrap().1.split("```").nth(1).unwrap();
    block.split_once('\n').unwrap().1
}

/// A story's steps, each as `action, argument, argument`, with `~` before one that is imagined.
pub fn steps(story: &Value) -> Vec<String> {
    let show = |step: &Value| {
        let words = [&step["action"]].into_iter().chain(step["args"].as_array().unwrap());
        let words = Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(", ");
        if step["happens"] == false { format!("~{words}") } else { words }
    };
    story["steps"].as_array().unwrap().iter().map(show).collect()
}

/// The folder of benchmarks and corpora, for the tests that need it.
pub fn data() -> Option<PathBuf> {
    let folder = env::var_os("STORYLOOM_DATA").map(|folder| fs::canonicalize(folder).unwrap());
    if folder.is_none() {
        eprintln!("skipped: STORYLOOM_DATA is not set");
    }
    folder
}

enum Line {
    Out(String),
    Err(String),
}

/// A command under way. Dropping it ends it.
pub struct Running {
    child: Child,
    lines: Receiver<Line>,
    output: Output,
    /// How much of each stream earlier waits have used.
    seen: [usize; 2],
}

impl Running {
    pub fn new(command: &mut Command) -> Self {
        fn forward(pipe: impl Read + Send + 'static, to: Sender<Line>, tag: fn(String) -> Line) {
            let lines = BufReader::new(pipe).lines().map_while(Result::ok);
            thread::spawn(move || {
                lines.map(|line| tag(line + "\n")).try_for_each(|it| to.send(it))
            });
        }
        let mut child = command.spawn().unwrap();
        let (sender, lines) = channel();
        child.stdout.take().into_iter().for_each(|out| forward(out, sender.clone(), Line::Out));
        forward(child.stderr.take().unwrap(), sender, Line::Err);
        Self { child, lines, output: Output::default(), seen: [0, 0] }
    }

    /// Waits for some text on standard output, after that of the last such wait.
    pub fn prints(&mut self, text: &str) {
        self.wait_for(0, text);
    }

    /// The same for standard error.
    pub fn says(&mut self, text: &str) {
        self.wait_for(1, text);
    }

    /// What the waits so far have read of standard error.
    pub fn heard(&self) -> &str {
        &self.output.err
    }

    pub fn ctrl_c(&self) {
        self.signal("INT");
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// As `kill -9` does.
    pub fn kill(mut self) -> Output {
        self.child.kill().unwrap();
        self.finish()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn finish(mut self) -> Output {
        let deadline = Instant::now() + PATIENCE;
        while self.receive(deadline) {}
        let status = self.child.wait().unwrap();
        (self.output.code, self.output.signal) = (status.code(), status.signal());
        self.output.clone()
    }

    fn wait_for(&mut self, stream: usize, text: &str) {
        let deadline = Instant::now() + PATIENCE / 10;
        loop {
            let unseen = &[&self.output.out, &self.output.err][stream][self.seen[stream]..];
            if let Some(at) = unseen.find(text) {
                return self.seen[stream] += at + text.len();
            }
            assert!(self.receive(deadline), "it ended without `{text}`: {:#?}", self.output);
        }
    }

    fn receive(&mut self, deadline: Instant) -> bool {
        match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Line::Out(line)) => self.output.out += &line,
            Ok(Line::Err(line)) => self.output.err += &line,
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("it hangs: {:#?}", self.output),
        }
        true
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    code: Option<i32>,
    pub signal: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "`{text}` is not on standard output: {self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "`{text}` is not on standard error: {self:#?}");
        self
    }

    /// The objects of a command that succeeded, one a line.
    #[track_caller]
    pub fn records(self) -> Vec<Value> {
        self.exits(0).out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one object on standard output.
    #[track_caller]
    pub fn record(self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
