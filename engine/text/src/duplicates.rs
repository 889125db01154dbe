//! Finds stories that two corpora share, however each is wrapped, cased or punctuated.
//!
//! A story of the smaller corpus is kept as a sketch: the least few hashes of its runs of words. The
//! larger corpus streams past, and a story of it that has most of a sketch's runs is a duplicate.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Story, mix, words};

/// The words in a run, and the runs in a sketch.
const RUN: usize = 8;
const SKETCH: usize = 8;
/// How many sketches one run is looked up for. A run in more is a stock phrase.
const BEARERS: usize = 16;
/// How many stories are sketched.
pub const MAX_SKETCHES: usize = 100_000;
/// How many duplicates are named in an [`Overlap`].
const EXAMPLES: usize = 3;

/// Stories that one corpus shares with another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Overlap {
    /// The corpus whose stories were looked for.
    pub of: String,
    /// The corpus that has them too.
    pub within: String,
    /// How many stories of the first the second has.
    pub stories: u64,
    /// The names of the first few.
    pub examples: Vec<String>,
}

impl std::fmt::Display for Overlap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { of, within, stories, examples } = self;
        let (noun, verb) = if *stories == 1 { ("story", "is") } else { ("stories", "are") };
        let more = if *stories > examples.len() as u64 { "; …" } else { "" };
        let examples = Vec::from_iter(examples.iter().map(|it| it.replace(char::is_control, " ")));
        write!(f, "{stories} {noun} of {of} {verb} also in {within}: {}{more}", examples.join("; "))
    }
}

/// Remembers some stories, and looks for them among any number of others.
#[derive(Default)]
pub struct Duplicates {
    /// The names of the corpora met so far.
    corpora: Vec<String>,
    sketches: Vec<Sketch>,
    bearers: FxHashMap<u64, Vec<u32>>,
    /// By the places of the two corpora.
    overlaps: std::collections::BTreeMap<(usize, usize), Overlap>,
    is_partial: bool,
}

struct Sketch {
    corpus: usize,
    name: String,
    runs: usize,
    /// The last corpus that it was found in.
    found_in: usize,
}

impl Duplicates {
    /// Says which corpus the stories from now on belong to.
    pub fn begin(&mut self, corpus: &str) {
        self.corpora.push(corpus.to_owned());
    }

    fn corpus(&self) -> usize {
        self.corpora.len().saturating_sub(1)
    }

    /// Remembers a story, unless [`MAX_SKETCHES`] are remembered already.
    pub fn remember(&mut self, story: &Story) {
        if self.sketches.len() == MAX_SKETCHES {
            self.is_partial = true;
            return;
        }
        let mut least = Vec::with_capacity(SKETCH + 1);
        for_each_run(&story.text, |run| {
            if let Err(at @ ..SKETCH) = least.binary_search(&run) {
                least.insert(at, run);
                least.truncate(SKETCH);
            }
        });
        least.retain(|&run| {
            let bearers = self.bearers.entry(run).or_default();
            bearers.len() < BEARERS && {
                bearers.push(self.sketches.len() as u32);
                true
            }
        });
        let (corpus, name) = (self.corpus(), format!("{:.80}", story.name));
        self.sketches.push(Sketch { corpus, name, runs: least.len(), found_in: corpus });
    }

    /// Looks in a story for those that are remembered from other corpora.
    pub fn check(&mut self, story: &Story) {
        if self.sketches.first().is_none_or(|first| first.corpus == self.corpus()) {
            return;
        }
        let mut runs = rustc_hash::FxHashSet::default();
        for_each_run(&story.text, |run| {
            runs.extend(self.bearers.contains_key(&run).then_some(run))
        });
        let mut hits: Vec<u32> = runs.iter().flat_map(|run| &self.bearers[run]).copied().collect();
        hits.sort_unstable();
        let within = self.corpus();
        for hits in hits.chunk_by(PartialEq::eq) {
            let sketch = &mut self.sketches[hits[0] as usize];
            if hits.len() * 2 > sketch.runs && sketch.found_in != within {
                sketch.found_in = within;
                let overlap =
                    self.overlaps.entry((sketch.corpus, within)).or_insert_with(|| Overlap {
                        of: self.corpora[sketch.corpus].clone(),
                        within: self.corpora[within].clone(),
                        stories: 0,
                        examples: Vec::new(),
                    });
                overlap.stories += 1;
                if overlap.examples.len() < EXAMPLES {
                    overlap.examples.push(sketch.name.clone());
                }
            }
        }
    }

    /// Whether there were more stories than could be remembered.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// What was found, for each pair of corpora that share anything.
    pub fn overlaps(self) -> Vec<Overlap> {
        self.overlaps.into_values().collect()
    }
}

/// Hashes each run of words. A text too short for one is a run by itself.
fn for_each_run(text: &str, mut visit: impl FnMut(u64)) {
    const TURN: u32 = 7;
    let (mut window, mut run, mut count) = ([0_u64; RUN], 0_u64, 0);
    for word in words(text).map(hash) {
        let oldest = std::mem::replace(&mut window[count % RUN], word);
        run = run.rotate_left(TURN) ^ oldest.rotate_left(TURN * RUN as u32) ^ word;
        count += 1;
        if count >= RUN {
            visit(run);
        }
    }
    if (1..RUN).contains(&count) {
        visit(run);
    }
}

/// A hash of all of a text's words, which is the same on every machine.
pub(crate) fn fingerprint(text: &str, seed: u64) -> u64 {
    words(text).map(hash).fold(mix(seed), |all, word| mix(all ^ word))
}

/// Of a word in any letter case, and with either kind of apostrophe.
fn hash(word: &str) -> u64 {
    let step = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    mix(if word.is_ascii() {
        word.bytes().map(|byte| char::from(byte.to_ascii_lowercase())).fold(1, step)
    } else {
        word.chars()
            .flat_map(char::to_lowercase)
            .map(|c| if c == '’' { '\'' } else { c })
            .fold(1, step)
    })
}
