//! What every generator is given. The items stay in a file, so their number costs little memory.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write},
    ops::Range,
    path::PathBuf,
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use storyloom_runtime::{Digest, Error, Result};
use storyloom_sdk::OptionValue;
use storyloom_story::NamedStep;

/// An iterator that never ends must not fill the disk.
const MOST_ITEMS: usize = 10_000_000;

/// What a probe is to read from a state: for each thing that is asked, its class.
pub type Labels = BTreeMap<String, String>;

/// One place in one story.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    /// Its seeds come from this, so it keeps them when other items come and go.
    pub id: String,
    /// Items of one story are not independent evidence.
    pub story: String,
    pub after: String,
    pub before: String,
    /// The steps that `after` tells, for a planner.
    pub history: Vec<NamedStep>,
    pub truth: Option<String>,
    /// Wrong continuations, to rank the true one among.
    pub foils: Vec<String>,
    pub labels: BTreeMap<String, Labels>,
    /// The protocol's own.
    pub data: BTreeMap<String, OptionValue>,
}

pub struct Items {
    path: PathBuf,
    offsets: Vec<u64>,
    /// The number of each item's story.
    pub stories: Vec<u32>,
    pub story_count: usize,
    /// The items that are of another story than the one before.
    changes: Vec<u32>,
}

impl Items {
    /// Writes them to a file as JSON Lines.
    pub fn spool(path: PathBuf, items: impl Iterator<Item = Result<Item>>) -> Result<Self> {
        let mut file = BufWriter::new(File::create(&path).map_err(Error::file(&path))?);
        let (mut offsets, mut stories, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut ids, mut numbers, mut offset) = (FxHashSet::default(), FxHashMap::default(), 0);
        let key = |name: &str| Digest::of_bytes(name.as_bytes()).short();
        for item in items {
            let item = item?;
            if !ids.insert(key(&item.id)) {
                return Err(Error::input(format!("two items have the id `{}`", item.id)));
            } else if offsets.len() == MOST_ITEMS {
                return Err(Error::input(format!("there are over {MOST_ITEMS} items")));
            }
            let next = numbers.len() as u32;
            let story = *numbers.entry(key(&item.story)).or_insert(next);
            if stories.last() != Some(&story) {
                changes.push(stories.len() as u32);
            }
            stories.push(story);
            offsets.push(offset);
            let line = serde_json::to_string(&item).expect("an item is plain data");
            writeln!(file, "{line}").map_err(Error::file(&path))?;
            offset += line.len() as u64 + 1;
        }
        file.flush().map_err(Error::file(&path))?;
        if offsets.is_empty() {
            return Err(Error::input("there are no items; an iterator gives its items only once"));
        }
        Ok(Self { path, offsets, stories, story_count: numbers.len(), changes })
    }

    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn digest(&self) -> Result<Digest> {
        Digest::of_file(&self.path)
    }

    /// Some of the items in order, each with its number.
    pub fn read(
        &self,
        range: Range<usize>,
    ) -> Result<impl Iterator<Item = Result<(usize, Item)>> + Send + use<>> {
        let open = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.offsets.get(range.start).copied().unwrap_or_default()))?;
            io::Result::Ok(BufReader::new(file))
        };
        let (lines, path) = (open().map_err(Error::file(&self.path))?.lines(), self.path.clone());
        Ok(range.zip(lines).map(move |(index, line)| {
            let item = line.and_then(|line| Ok(serde_json::from_str(&line)?));
            item.map(|item| (index, item)).map_err(Error::file(&path))
        }))
    }

    /// An item of another story, from half way round the list.
    pub fn stranger(&self, index: usize) -> Result<Item> {
        let far = (index + self.len() / 2) % self.len();
        let next = self.changes.partition_point(|&change| change as usize <= far);
        let later = (next..next + 2).map(|it| self.changes[it % self.changes.len()] as usize);
        let other =
            [far].into_iter().chain(later).find(|&it| self.stories[it] != self.stories[index]);
        let item = other.map(|it| self.read(it..it + 1)).transpose()?.and_then(|mut it| it.next());
        let lone = || Error::input("`fit` needs items from two stories or more");
        Ok(item.ok_or_else(lone)??.1)
    }
}
