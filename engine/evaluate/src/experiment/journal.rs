//! One generator's stored outputs, each under the hash of its request and seed.
//!
//! A journal is a folder of JSON Lines. Each process appends to a new file of its own, so shards
//! need no lock, merging is copying, and a line that a kill cut short is never written after.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use storyloom_runtime::{Digest, Error, Identity, Result};

use super::{Job, Output};

const EXTENSION: &str = "jsonl";
/// Twice the most that a worker sends in a line.
const MOST_LINE_MIB: u64 = 128;

/// The first line of each file.
#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(skip_deserializing)]
    generator: Option<Identity>,
    devices: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    key: u64,
    item: String,
    pub output: Output,
    /// How long a generator took.
    pub ms: Option<f64>,
}

pub struct Journal {
    folder: PathBuf,
    generator: Option<Identity>,
    /// A failure stands only under the limits that it happened under.
    limits: Digest,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    files: Vec<PathBuf>,
    /// The file and the offset of each entry.
    places: FxHashMap<u64, (u32, u64)>,
    devices: BTreeSet<String>,
    /// This process's own file, which is the last, and its length.
    writer: Option<(File, u64)>,
    /// The file that was read last, and how far.
    reader: Option<(u32, BufReader<File>, u64)>,
}

impl Journal {
    /// Reads what a folder holds. With `retry`, that leaves out the failures.
    pub fn open(
        folder: PathBuf,
        generator: Option<Identity>,
        limits: Digest,
        retry: bool,
    ) -> Result<Self> {
        let mut state = State::default();
        for path in list(&folder).map_err(Error::file(&folder))? {
            state.load(&path, retry).map_err(Error::file(&path))?;
            state.files.push(path);
        }
        Ok(Self { folder, generator, limits, state: Mutex::new(state) })
    }

    pub fn has(&self, job: &Job) -> bool {
        let keys = self.keys(job);
        keys.iter().any(|key| self.state().places.contains_key(key))
    }

    /// The entry of a job that it has.
    pub fn get(&self, job: &Job) -> Result<Entry> {
        let (keys, mut state) = (self.keys(job), self.state());
        let place = keys.iter().find_map(|key| state.places.get(key).copied());
        let entry = place.ok_or(io::ErrorKind::NotFound.into()).and_then(|it| state.read(it));
        entry.map_err(Error::file(&self.folder))
    }

    /// Stores an output. Once this has returned, killing the process does not lose it.
    pub fn add(&self, job: &Job, output: Output, ms: Option<f64>) -> Result<()> {
        let key = self.keys(job)[usize::from(output.failure().is_some())];
        let entry = Entry { key, item: job.item.clone(), output, ms };
        self.append(key, &line(&entry)).map_err(Error::file(&self.folder))
    }

    pub fn note_device(&self, device: &str) {
        self.state().devices.insert(device.to_owned());
    }

    /// Where the outputs were computed, as far as the generator said.
    pub fn devices(&self) -> BTreeSet<String> {
        self.state().devices.clone()
    }

    /// Those of a success and of a failure.
    fn keys(&self, job: &Job) -> [u64; 2] {
        let key = Digest::of(&(&job.ask, job.seed)).short();
        [key, key ^ self.limits.short()]
    }

    fn append(&self, key: u64, entry: &[u8]) -> io::Result<()> {
        let state = &mut *self.state();
        let (file, length) = match &mut state.writer {
            Some(writer) => writer,
            unopened => {
                let (mut name, suffix) = (tempfile::Builder::new(), format!(".{EXTENSION}"));
                let name = name.prefix("").rand_bytes(12).suffix(&suffix);
                let (mut file, path) =
                    name.make_in(&self.folder, |it| File::create_new(it))?.keep()?;
                let (generator, devices) = (self.generator.clone(), state.devices.clone());
                let header = line(&Header { generator, devices });
                file.write_all(&header)?;
                state.files.push(path);
                unopened.insert((file, header.len() as u64))
            }
        };
        file.write_all(entry)?;
        state.places.entry(key).or_insert((state.files.len() as u32 - 1, *length));
        *length += entry.len() as u64;
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// A line that is torn or damaged is passed over, so its work is done again.
    fn load(&mut self, path: &Path, retry: bool) -> io::Result<()> {
        let (mut file, mut line, mut offset) = (BufReader::new(File::open(path)?), Vec::new(), 0);
        let most = MOST_LINE_MIB << 20;
        while file.by_ref().take(most).read_until(b'\n', &mut line)? > 0 {
            if line.len() as u64 == most {
                let cause =
                    format!("a line is over the limit of {MOST_LINE_MIB} MiB; delete this file");
                return Err(io::Error::other(cause));
            } else if let Ok(Entry { key, output, .. }) = serde_json::from_slice(&line) {
                if !(retry && output.failure().is_some()) {
                    self.places.entry(key).or_insert((self.files.len() as u32, offset));
                }
            } else if let Ok(Header { devices, .. }) = serde_json::from_slice(&line) {
                self.devices.extend(devices);
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(())
    }

    fn read(&mut self, (file, offset): (u32, u64)) -> io::Result<Entry> {
        let (_, reader, position) = match self.reader.take().filter(|it| it.0 == file) {
            Some(open) => self.reader.insert(open),
            None => {
                let opened = BufReader::new(File::open(&self.files[file as usize])?);
                self.reader.insert((file, opened, 0))
            }
        };
        // Entries are read in nearly the order in which they were written, so the buffer is kept.
        reader.seek_relative(offset as i64 - *position as i64)?;
        let mut line = Vec::new();
        *position = offset + reader.read_until(b'\n', &mut line)? as u64;
        Ok(serde_json::from_slice(&line)?)
    }
}

/// Makes the folder, and gives its files in the order of their names.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file() && path.extension().is_some_and(|it| it == EXTENSION));
    paths.sort();
    Ok(paths)
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("a journal holds plain data");
    line.push(b'\n');
    line
}
