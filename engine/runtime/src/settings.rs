//! Settings: flags over the environment, over a file beside the script, over the user's own.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use storyloom_compute::DeviceChoice;
use storyloom_sdk::OptionValue;
use storyloom_story::{Problem, Problems, Rules, World};
use storyloom_text::Encoding;
use toml::{Spanned, Value};

use crate::{
    Assignment, Error, Result, Workers, error::hint, model::Manifest, toml_file::TomlFile,
};

/// The one place where the engine names a generator.
const DEFAULT_GENERATOR: &str = "ipocl";
const FILE: &str = "storyloom.toml";
/// The keys that hold one value. Each is also an environment variable, `STORYLOOM_KEY`.
const VALUES: [&str; 7] =
    ["generator", "rules", "style", "seed", "time_limit", "device", "encoding"];

/// Options by the name of the plugin or protocol that they are for.
pub type OptionTables = BTreeMap<String, Vec<Assignment>>;

/// What the user has chosen. The default has chosen nothing, and touches none of the user's files.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// A plugin's name or a model's folder.
    pub generator: Option<String>,
    /// What counts as a story, whatever the world says.
    pub rules: Option<Rules>,
    /// A style of narration: its file, or a stock one's name.
    pub style: Option<PathBuf>,
    /// The seed; 0 by default.
    pub seed: Option<u64>,
    /// How long each request may take.
    pub time_limit: Option<Duration>,
    /// Where networks run.
    pub device: Option<DeviceChoice>,
    /// The encoding of corpus and text files.
    pub encoding: Option<Encoding>,
    /// Where to look for plugins first, in order.
    pub plugin_dirs: Vec<PathBuf>,
    /// Where to look next: the folders that the environment and the user's file name for every run.
    pub standing_dirs: Vec<PathBuf>,
    /// The worker in which each added library is loaded first, so that one that crashes as it loads
    /// is an error. With none, it takes this process with it.
    pub probe: Option<Workers>,
    /// A folder for the engine alone, which it makes private, to keep bundled plugins in between
    /// runs. With none, they go through temporary files.
    pub cache_dir: Option<PathBuf>,
    /// Plugins' options from the user's own file.
    pub options: OptionTables,
    /// Plugins' options from the file beside the script.
    pub local_options: OptionTables,
    /// Plugins' options that win even over those of a request: `--set PLUGIN.OPTION=VALUE`.
    pub overrides: OptionTables,
    /// Protocols' options from either file, the winning ones last.
    pub protocols: OptionTables,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    /// The file came with a world or a protocol, perhaps from a stranger.
    Script,
}

impl Settings {
    /// The files that [`Self::load`] reads for a world or a protocol, if they exist: the one beside
    /// it, then the user's own.
    pub fn files(script: Option<&Path>) -> [Option<PathBuf>; 2] {
        let beside = script.filter(|script| script.is_file()).map(|s| s.with_file_name(FILE));
        [beside, dirs::config_dir().map(|folder| folder.join("storyloom").join(FILE))]
    }

    /// Takes these settings as the flags, and fills in the rest from the environment and the files.
    pub fn load(mut self, script: Option<&Path>) -> Result<Self> {
        self.read_environment()?;
        let [beside, own] = Self::files(script).map(|file| file.filter(|file| file.exists()));
        let real = |file: &Option<PathBuf>| file.as_ref()?.canonicalize().ok();
        if let Some(file) = beside.as_ref().filter(|_| real(&beside) != real(&own)) {
            self.read_file(file, Owner::Script)?;
        }
        if let Some(file) = &own {
            self.read_file(file, Owner::User)?;
        }
        self.cache_dir = self.cache_dir.or_else(|| Some(dirs::cache_dir()?.join("storyloom")));
        Ok(self)
    }

    /// The generator to use.
    pub fn generator(&self) -> &str {
        self.generator.as_deref().unwrap_or(DEFAULT_GENERATOR)
    }

    /// What counts as a story in a world.
    pub fn rules_for(&self, world: &World) -> Rules {
        self.rules.unwrap_or(world.rules)
    }

    /// Checks the text of one of [`VALUES`], and takes it unless something above has set the key.
    fn fill(&mut self, key: &str, text: &str) -> std::result::Result<(), String> {
        fn fill<T, E: ToString>(
            slot: &mut Option<T>,
            value: std::result::Result<T, E>,
        ) -> std::result::Result<(), String> {
            slot.get_or_insert(value.map_err(|error| error.to_string())?);
            Ok(())
        }
        let not_a_seed = |_| format!("`{text}` is not a whole number from 0 up");
        match key {
            "generator" => fill(&mut self.generator, text.parse()),
            "rules" => fill(&mut self.rules, text.parse()),
            "style" => fill(&mut self.style, text.parse()),
            "seed" => fill(&mut self.seed, text.parse().map_err(not_a_seed)),
            "time_limit" => fill(&mut self.time_limit, parse_seconds(text)),
            "device" => fill(&mut self.device, text.parse()),
            "encoding" => fill(&mut self.encoding, text.parse()),
            _ => {
                let keys = [&VALUES[..], &["plugin_dirs", "options", "protocols"]].concat();
                Err(format!("there is no such setting{}", hint(key, &keys, "settings")))
            }
        }
    }

    fn read_environment(&mut self) -> Result<()> {
        for key in VALUES {
            let name = format!("STORYLOOM_{}", key.to_uppercase());
            if let Some(value) = env::var_os(&name).filter(|value| !value.is_empty()) {
                self.fill(key, &value.to_string_lossy())
                    .map_err(|cause| Error::input(format!("{name}: {cause}")))?;
            }
        }
        // In `PATH` an empty entry is the working directory; here it must not be.
        let folders = env::var_os("STORYLOOM_PLUGIN_DIRS").unwrap_or_default();
        self.standing_dirs.extend(env::split_paths(&folders).filter(|f| !f.as_os_str().is_empty()));
        Ok(())
    }

    fn read_file(&mut self, path: &Path, owner: Owner) -> Result<()> {
        type Tables = BTreeMap<String, BTreeMap<Spanned<String>, Value>>;
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Nested {
            plugin_dirs: Vec<PathBuf>,
            options: Tables,
            protocols: Tables,
        }

        let file = TomlFile::read(path, 64 << 10)?;
        let folder = path.parent().unwrap_or(path);
        let mut problems = Vec::new();
        for (key, value) in file.parse::<BTreeMap<Spanned<String>, Value>>()? {
            let outcome = match key.as_ref().as_str() {
                "plugin_dirs" if owner == Owner::Script => Err(
                    "a file beside a world or a protocol cannot name plugin folders, since plugins \
                     run native code; use `--plugin-dir` or your own settings"
                        .to_owned(),
                ),
                "plugin_dirs" | "options" | "protocols" => Ok(()),
                "generator" => self.fill("generator", &generator(text(&value), folder)),
                "style" => self.fill("style", &style(text(&value), folder)),
key => self.fill(key, &text(&value)),
            };
            if let Err(cause) = outcome {
                let origin = file.origin(key.span().start);
                problems.push(Problem::at(&origin, format!("`{key}`: {cause}")));
            }
        }
        if !problems.is_empty() {
            problems.sort_by_key(|problem| problem.origin.as_ref().map(|origin| origin.line));
            return Err(Problems(problems).into());
        }

        let nested: Nested = file.parse()?;
        self.standing_dirs.extend(nested.plugin_dirs.iter().map(|dir| from_file(dir, folder)));
        let options = match owner {
            Owner::User => &mut self.options,
            Owner::Script => &mut self.local_options,
        };
        for (tables, read) in [(options, nested.options), (&mut self.protocols, nested.protocols)] {
            for (name, table) in read {
                let assignments = table.into_iter().map(|(option, value)| Assignment {
                    origin: Some(file.origin(option.span().start)),
                    name: option.into_inner(),
                    value: OptionValue::Text(text(&value)),
                });
                // Files are read from the highest down, and the last assignment wins.
                tables.entry(name.to_lowercase()).or_default().splice(..0, assignments);
            }
        }
        Ok(())
    }
}

/// Reads a time limit.
pub fn parse_seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.ok_or_else(|| format!("`{text}` is not a number of seconds above 0"))
}

/// A value as it would be written on the command line.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A path in a file starts from the file's folder, or with `~` from the user's home.
fn from_file(path: &Path, folder: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(dirs::home_dir());
    in_home.map_or_else(|| folder.join(path), |(rest, home)| home.join(rest))
}

fn style(name: String, folder: &Path) -> String {
    let file = from_file(Path::new(&name), folder);
    let is_file = name.contains(['.', '/', '\\']) || file.is_file();
    if is_file { file.to_string_lossy().into_owned() } else { name }
}

fn generator(name: String, folder: &Path) -> String {
    let model = from_file(Path::new(&name), folder);
    let is_model = name.contains(std::path::is_separator) || model.join(Manifest::FILE).exists();
    if is_model { model.to_string_lossy().into_owned() } else { name }
}
