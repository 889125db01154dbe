//! A model's folder: the volumes of the index, what was learnt from them, and a manifest of both.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use storyloom_sdk::Failure;
use storyloom_text::{names::Lexicon, read_text};

use crate::{
    english::Person,
    error::Error,
    index::{Index, damage},
    regulars::Regulars,
    rerank::Weights,
    terms::Term,
};

/// Written last, so that a folder without it is no model.
const MANIFEST: &str = "retrieval.json";
const LEARNT: &str = "learnt.json";

/// Raised whenever a file's layout, the terms of a text or the reranker's features change.
const FORMAT: u32 = 3;

/// How many of the corpus's commonest names may stand in for the writer's.
const PEOPLE: usize = 64;

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// Each volume's length in bytes.
    pub volumes: Vec<u64>,
    /// The checksum of what was [`Learnt`].
    learnt: u32,
}

/// What the manifest of any format has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Learnt {
    pub lexicon: Lexicon,
    pub regulars: Regulars,
    pub weights: Weights,
}

pub struct Model {
    pub index: Index,
    pub lexicon: Lexicon,
    pub regulars: Regulars,
    pub weights: Weights,
    /// The commonest names whose gender is known.
    pub people: Vec<(Term, Person)>,
}

pub fn volume(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("volume-{}.bin", number + 1))
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let bytes = read(folder, MANIFEST)?;
        let Version { format } = serde_json::from_slice(&bytes).map_err(|_| damage())?;
        if format != FORMAT {
            return Err(Error::Other(Failure::Error(format!(
                "{} has format {format}, and this version of retrieval reads format {FORMAT}; \
                 upgrade, or train the model again",
                folder.display()
            ))));
        }
        Ok(serde_json::from_slice(&bytes).map_err(|_| damage())?)
    }

    pub fn index(&self, folder: &Path) -> io::Result<Index> {
        let volumes = self.volumes.iter().enumerate();
        Index::open(volumes.map(|(number, &bytes)| (volume(folder, number), bytes)))
    }

    pub fn learnt(&self, folder: &Path) -> io::Result<Learnt> {
        let bytes = read(folder, LEARNT)?;
        if self.checksum(&bytes) != self.learnt {
            return Err(damage());
        }
        serde_json::from_slice(&bytes).map_err(|_| damage())
    }

    /// Completes a folder that has its volumes.
    pub fn write(mut self, folder: &Path, learnt: &Learnt) -> io::Result<()> {
        let bytes = serde_json::to_vec(learnt)?;
        (self.format, self.learnt) = (FORMAT, self.checksum(&bytes));
        fs::write(folder.join(LEARNT), bytes)?;
        fs::write(folder.join(MANIFEST), serde_json::to_vec(&self)?)
    }

    /// It covers the list of volumes too, so that none can go missing unseen.
    fn checksum(&self, learnt: &[u8]) -> u32 {
        crc32fast::hash(learnt) ^ crc32fast::hash(bytemuck::cast_slice(&self.volumes))
    }
}

fn read(folder: &Path, name: &str) -> io::Result<Vec<u8>> {
    let text = read_text(folder.join(name), Default::default()).map_err(io::Error::other)?;
    Ok(text.trim_end().into())
}

impl Model {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let manifest = Manifest::read(folder)?;
        let learnt = manifest.learnt(folder)?;
        Ok(Self::new(manifest.index(folder)?, learnt))
    }

    pub fn new(index: Index, Learnt { lexicon, regulars, weights }: Learnt) -> Self {
        let people = lexicon.people().into_iter();
        let people = people.filter_map(|(name, gender)| Some((Term::new(name), gender?.into())));
        Self { index, people: people.take(PEOPLE).collect(), lexicon, regulars, weights }
    }
}
