//! The flags that several commands share, and how they become settings.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Args, builder::RangedU64ValueParser};
use storyloom_runtime::{
    Assignment, BundledScript, Constraints, DeviceChoice, Engine, History, Length, OpenedWorld,
    Params, Result, Settings, parse_seconds,
};
use storyloom_script::Options;
use storyloom_story::Rules;
use storyloom_text::{Corpus, Encoding, Format, Layout, Separator, read_standard_input, read_text};

use crate::commands::worker::workers;

/// An engine with the stock bundle. `flags` come before the environment and the settings files.
pub fn engine(flags: Settings) -> Result<Engine> {
    Ok(Engine::new(storyloom_bundle::BUNDLE, flags.load(None)?))
}

/// The end of a command's help: what can be given by name.
pub fn bundled(what: &str, scripts: &[BundledScript]) -> String {
    format!("Bundled {what}: {}", Vec::from_iter(scripts.iter().map(|it| it.name)).join(", "))
}

/// For `--count` and its like.
pub fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1_000_000)
}

/// For a command that reads the user's files.
#[derive(Args)]
pub struct Reading {
    /// The files' encoding, such as latin1 or utf-16le [default: utf-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

impl Reading {
    pub fn settings(&self) -> Settings {
        Settings { encoding: self.encoding, ..Settings::default() }
    }
}

/// For a command that reads a corpus.
#[derive(Args)]
pub struct Gathering {
    /// Files or folders of stories; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the files are: text, book, markdown, jsonl, csv or tsv [default: as their names say]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The field or column that holds the story, or several with commas between
    #[arg(long, visible_alias = "column", value_name = "NAME")]
    field: Option<String>,
    /// What parts stories in text (line, blank, or a mark such as ---), or cells in a table
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    separator: Option<Separator>,
}

impl Gathering {
    pub fn corpus(&self, engine: &Engine) -> Result<Corpus> {
        engine.corpus(&self.files, &self.layout())
    }

    pub fn layout(&self) -> Layout {
        Layout { format: self.format, field: self.field.clone(), separator: self.separator.clone() }
    }
}

/// For a command that loads plugins.
#[derive(Args)]
pub struct Loading {
    /// Look for plugins here first; may be repeated
    #[arg(long, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
}

impl Loading {
    pub fn settings(&self) -> Settings {
        let (plugin_dirs, probe) = (self.plugin_dir.clone(), workers(None).ok());
        Settings { plugin_dirs, probe, ..Settings::default() }
    }
}

/// For a command that calls a generator.
#[derive(Args)]
pub struct Calling {
    /// Set an option; `storyloom plugins` lists them. PLUGIN.OPTION=VALUE says whose it is
    #[arg(long, value_name = "OPTION=VALUE")]
    set: Vec<Assignment>,
    /// The same seed gives the same result [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop a request after this long [default: 60 for planning, otherwise none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Where networks run: auto, cpu or gpu [default: auto]
    #[arg(long)]
    device: Option<DeviceChoice>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    loading: Loading,
}

impl Calling {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings {
            seed: self.seed,
            time_limit: self.time_limit,
            device: self.device,
            encoding: self.reading.encoding,
            ..self.loading.settings()
        };
        for assignment in &self.set {
            if let Some((plugin, name)) = assignment.name.split_once('.') {
                let option = Assignment { name: name.to_owned(), ..assignment.clone() };
                settings.overrides.entry(plugin.to_lowercase()).or_default().push(option);
            }
        }
        settings
    }

    /// The options that name no plugin: those of the command's one generator, or its protocol.
    pub fn options(&self) -> Vec<Assignment> {
        self.set.iter().filter(|assignment| !assignment.name.contains('.')).cloned().collect()
    }

    pub fn params(&self, engine: &Engine) -> Params {
        Params { options: self.options(), ..engine.params() }
    }
}

/// For a command that takes a world.
#[derive(Args)]
pub struct Framing {
    /// The problem file of a PDDL domain
    #[arg(long, value_name = "FILE", requires = "world")]
    pub problem: Option<PathBuf>,
    /// What counts as a story: causal, intentional or conflict [default: the world's]
    #[arg(long, value_name = "R", requires = "world")]
    pub rules: Option<Rules>,
}

/// For a command that writes or reads a world's prose.
#[derive(Args)]
pub struct Wording {
    /// How to narrate: tale, plain, or a Lua file [default: tale]
    #[arg(long, value_name = "NAME|FILE", requires = "world")]
    pub style: Option<PathBuf>,
    /// A Lua file that gives words to the world's actions, facts and things
    #[arg(long, value_name = "FILE", requires = "world")]
    pub words: Option<PathBuf>,
}

impl Wording {
    /// Opens a world, with the words that were asked for.
    pub fn world(
        &self,
        engine: &Engine,
        name: &Path,
        problem: Option<&Path>,
        sandbox: &Options,
    ) -> OpenedWorld {
        engine.world(name, problem, sandbox).with_words(self.words.as_deref(), sandbox)
    }
}

/// What is asked of a planned story, besides what its world asks.
#[derive(Args)]
pub struct Shaping {
    /// An event or state that must occur, such as '(slay _ "the dragon")'; may be repeated
    #[arg(long, value_name = "MOMENT")]
    must: Vec<String>,
    /// An event or state that must never occur; may be repeated
    #[arg(long, value_name = "MOMENT")]
    never: Vec<String>,
    /// Events and states that must first occur in this order; may be repeated
    #[arg(long, value_name = "MOMENTS")]
    order: Vec<String>,
    /// How many steps the story has; either end may be left out, and N alone is exactly N
    #[arg(long, value_name = "MIN..MAX")]
    length: Option<Length>,
    /// What has happened so far: prose, the output of `tell --json`, or a Glaive solution file
    #[arg(long, value_name = "FILE")]
    pub history: Option<PathBuf>,
}

impl Shaping {
    pub fn constraints(&self) -> Constraints {
        Constraints {
            must: self.must.clone(),
            never: self.never.clone(),
            order: self.order.clone(),
            length: self.length.unwrap_or_default(),
        }
    }

    pub fn history(&self) -> History {
        self.history.clone().map(History::File).unwrap_or_default()
    }
}

/// For a command that plays games.
#[derive(Args)]
pub struct Budget {
    /// The nodes that the planner may expand in one turn
    #[arg(long = "budget", value_name = "NODES", default_value_t = storyloom_play::Stage::BUDGET)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    pub nodes: u64,
}

#[derive(Args)]
pub struct Choosing {
    /// A model's folder, or the name of a plugin that needs no model
    #[arg(long, short, value_name = "G")]
    pub generator: Option<String>,
}

/// The text that something is to follow.
#[derive(Args)]
#[group(multiple = false)]
pub struct After {
    /// The story so far; - reads it from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    after: Option<String>,
    /// Read the story so far from a file
    #[arg(long, value_name = "FILE")]
    after_file: Option<PathBuf>,
}

impl After {
    pub fn given(&self) -> GivenText<'_> {
        GivenText { text: self.after.as_deref(), file: self.after_file.as_deref() }
    }
}

/// The text that something is to lead into.
#[derive(Args)]
#[group(multiple = false)]
pub struct Before {
    /// Suggest what came just before this text, or with --after between the two; - reads it from
    /// standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    before: Option<String>,
    /// Read that text from a file
    #[arg(long, value_name = "FILE")]
    before_file: Option<PathBuf>,
}

impl Before {
    pub fn given(&self) -> GivenText<'_> {
        GivenText { text: self.before.as_deref(), file: self.before_file.as_deref() }
    }
}

/// A text from the command line, a file or standard input, or none.
pub struct GivenText<'a> {
    text: Option<&'a str>,
    file: Option<&'a Path>,
}

impl GivenText<'_> {
    pub fn is_piped(&self) -> bool {
        self.text == Some("-") || self.file == Some(Path::new("-"))
    }

    pub fn read(&self, settings: &Settings) -> Result<Option<String>> {
        let encoding = settings.encoding.unwrap_or_default();
        let text = match (self.text, self.file) {
            _ if self.is_piped() => read_standard_input(encoding)?,
            (_, Some(file)) => read_text(file, encoding)?,
            (Some(text), None) => text.to_owned(),
            (None, None) => return Ok(None),
        };
        // A file's last line end is not part of the text, and a blank line after that is.
        Ok(Some(text.strip_suffix('\n').unwrap_or(&text).to_owned()))
    }
}
