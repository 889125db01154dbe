//! Hashes of all that a result depends on, so that it can be recorded, stored and found again.

use std::{
    fmt,
    fs::File,
    io::{self, BufReader},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use storyloom_sdk::{Declaration, Options, RequestKind};
use storyloom_story::World;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::{DeviceChoice, Engine, Error, Generator, Params, Result, Stories, model::Model};

/// The program that is running. On Linux that stays the same if its file is replaced, as by a build.
pub fn running_program() -> Result<PathBuf> {
    if cfg!(target_os = "linux") {
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe().map_err(Error::file("the running program"))
}

/// A 128-bit XXH3 hash, written as `xxh128sum` writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    /// Of some bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Of a value's JSON.
    pub fn of(value: &impl Serialize) -> Self {
        Self::of_bytes(&serde_json::to_vec(value).expect("what is hashed has names as its keys"))
    }

    /// Of a file's bytes.
    pub fn of_file(path: &Path) -> Result<Self> {
        let mut hasher = Xxh3Default::new();
        let read = File::open(path).and_then(|it| io::copy(&mut BufReader::new(it), &mut hasher));
        read.map(|_| Self(hasher.digest128())).map_err(Error::file(path))
    }

    /// Of the program that is running. A version would not do, since many builds share one.
    pub fn of_program() -> Result<Self> {
        static KNOWN: OnceLock<Digest> = OnceLock::new();
        match KNOWN.get() {
            Some(known) => Ok(*known),
            None => Self::of_file(&running_program()?).map(|new| *KNOWN.get_or_init(|| new)),
        }
    }

    /// Of the stories as they are read, whatever the files are called and however they are encoded.
    pub fn of_stories(stories: &Stories) -> Result<Self> {
        let mut hasher = Xxh3Default::new();
        for story in stories.read() {
            hasher.update(&xxh3_128(story?.text.as_bytes()).to_le_bytes());
        }
        Ok(Self(hasher.digest128()))
    }

    /// Of what a world says, whichever files and lines say it.
    pub fn of_world(world: &World) -> Self {
        fn forget_places(value: &mut Value) {
            match value {
                Value::Object(fields) if fields.keys().eq(["file", "line"]) => fields.clear(),
                Value::Object(fields) => fields.values_mut().for_each(forget_places),
                Value::Array(items) => items.iter_mut().for_each(forget_places),
                _ => {}
            }
        }
        let mut value = serde_json::to_value(world).expect("a world crosses the ABI as JSON");
        forget_places(&mut value);
        Self::of(&value)
    }

    /// Half of it, as a seed or a key in a table.
    pub fn short(self) -> u64 {
        self.0 as u64
    }

    fn of_model(model: &Model) -> Result<Self> {
        let file = |name| Ok((name, Self::of_file(&model.folder.join(name))?));
        let present = model.files.iter().filter(|name| model.folder.join(name).exists());
        Ok(Self::of(&present.map(file).collect::<Result<Vec<_>>>()?))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{:032x}", self.0))
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self)
    }
}

/// All that a generator's answers depend on, but the request and its seed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identity {
    /// The hash of the engine's program, which narrates, checks and computes for the plugin.
    pub engine: Digest,
    /// The plugin's name.
    pub plugin: String,
    /// The plugin's own version.
    pub version: String,
    /// The hash of its library.
    pub library: Digest,
    /// The hash of the files that its training wrote.
    pub model: Option<Digest>,
    /// The hash of a planner's world.
    pub world: Option<Digest>,
    /// The rules that a planner keeps to.
    pub rules: Option<&'static str>,
    /// The hash of the style that a planner's stories are told in.
    pub style: Option<Digest>,
    /// The options that the request reads, from wherever they were set.
    pub options: Options,
    /// The device that was asked for.
    pub device: DeviceChoice,
}

impl Generator {
    /// What its answers to one kind of request depend on. It fails as the request would, if the
    /// plugin does not answer it or the options are wrong.
    pub fn identity(&self, request: RequestKind, params: &Params) -> Result<Identity> {
        let plugin = self.plugin();
        let Declaration { name, version, .. } = plugin.declaration();
        let world = self.world().filter(|_| self.plans());
        let style = world.map(|_| self.style(params)).transpose()?;
        Ok(Identity {
            engine: Digest::of_program()?,
            plugin: name.clone(),
            version: version.clone(),
            library: plugin.digest(),
            model: self.model_digest()?,
            world: world.map(Digest::of_world),
            rules: world.map(|world| self.settings.rules_for(world).name()),
            style: style.map(|style| Digest::of_bytes(format!("{style:?}").as_bytes())),
            options: self.options(request, params)?,
            device: self.settings.device.unwrap_or_default(),
        })
    }

    /// The hash of its model, if it has one.
    pub fn model_digest(&self) -> Result<Option<Digest>> {
        self.model.as_ref().map(Digest::of_model).transpose()
    }
}

impl Engine {
    /// What the training of a plugin depends on, but the stories and the seed.
    pub fn trainer(&self, plugin: &str, params: &Params) -> Result<Identity> {
        self.bare(plugin, self.latest(plugin)?).identity(RequestKind::Train, params)
    }
}
