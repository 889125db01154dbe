//! Where a script comes from, and a record of the files behind a result.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Read},
    path::{Path, PathBuf},
};

use storyloom_story::{Origin, Problem};

/// The most that is read of one file.
const MAX_BYTES: u64 = 16 << 20;

/// A Lua script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Script {
    /// A file, which may `require` others in its folder.
    File(PathBuf),
    /// Text with no folder, such as a bundled world.
    Embedded {
        /// What messages call it.
        name: String,
        /// The Lua source.
        source: String,
    },
}

impl Script {
    /// A script that is held in memory.
    pub fn embedded(name: impl Into<String>, source: impl Into<String>) -> Self {
        Self::Embedded { name: name.into(), source: source.into() }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Embedded { name, .. } => name.clone(),
        }
    }
}

/// What a file held at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Unreadable,
    Empty,
    Hashed(u64),
}

impl Contents {
    fn of(bytes: &io::Result<Vec<u8>>) -> Self {
        match bytes {
            Err(_) => Self::Unreadable,
            Ok(bytes) if bytes.is_empty() => Self::Empty,
            Ok(bytes) => {
                let mut hasher = DefaultHasher::new();
                bytes.hash(&mut hasher);
                Self::Hashed(hasher.finish())
            }
        }
    }
}

/// The files that were read or looked for, each with what it held at the time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources(pub(crate) BTreeMap<PathBuf, Contents>);

impl Sources {
    /// Records a file, present or not, that the caller is about to read by other means.
    pub fn note(&mut self, path: &Path) {
        self.0.entry(path.to_owned()).or_insert_with(|| Contents::of(&read_bytes(path)));
    }

    /// Adds the files of another record.
    pub fn extend(&mut self, other: Self) {
        for (path, contents) in other.0 {
            self.0.entry(path).or_insert(contents);
        }
    }

    /// The files, as they were named.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Reads a text file and records it, also if it cannot be read.
    pub(crate) fn read(&mut self, path: &Path) -> Result<String, Problem> {
        let bytes = read_bytes(path);
        self.0.entry(path.to_owned()).or_insert(Contents::of(&bytes));
        let file = path.display().to_string();
        let bytes = bytes.map_err(|error| Problem {
            message: format!("cannot read {file}: {error}"),
            origin: None,
        })?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let origin = Origin { file: file.into(), line: before.split('\n').count() };
            return Err(Problem::at(&origin, "this is not UTF-8 text; save the script as UTF-8"));
        }
        Ok(text.into_owned())
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe could block for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}
