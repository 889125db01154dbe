//! The first pass over the corpus: its size, its hash, its names, and which stories are held out.

use rustc_hash::FxHashSet;
use storyloom_sdk::{
    Failure, Host, Progress, Result,
    corpus::{self, Split},
};
use storyloom_text::tokens;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::habits::Habits;
use crate::text::{Unit, Usage};

/// One story in this many is held out, or fewer in a large corpus, if there are two such.
const HELD_OUT: u64 = 20;
/// About how much text is held out at most.
const HELD_BYTES: u64 = 400_000;
/// How many tokens from the corpus's start show whether it is formulaic.
const SAMPLE: usize = 200_000;

type Paragraphs = Vec<Vec<String>>;

pub struct Survey {
    pub hash: String,
    pub valid_hash: String,
    /// Whether each run of three tokens comes five times on average. In prose, most come once.
    pub is_formulaic: bool,
    stories: u64,
    bytes: u64,
    has_valid: bool,
}

impl Survey {
    /// It learns the corpus's usage only for a new model, whose unit is given.
    pub fn take(new: Option<Unit>, host: &dyn Host) -> Result<(Self, Usage)> {
        let mut habits = new.filter(|&unit| unit != Unit::Token).map(|_| Habits::default());
        let (mut hash, mut stories, mut bytes) = (Xxh3::new(), 0, 0);
        let mut sample = Vec::new();
        read(Split::Train, "reading", None, host, |story| {
            stories += 1;
            bytes += digest(&story, &mut hash);
            let all = story.iter().flatten().flat_map(|sentence| tokens(sentence));
            sample.extend(all.take(SAMPLE - sample.len()).map(|it| xxh3_64(it.as_bytes())));
            habits.iter_mut().for_each(|habits| habits.read(&story));
            Ok(())
        })?;
        if stories == 0 {
            return Err(Failure::error("the corpus has no stories to train on"));
        }
        let (mut valid_hash, mut has_valid) = (Xxh3::new(), false);
        read(Split::Valid, "reading", None, host, |story| {
            has_valid |= digest(&story, &mut valid_hash) > 0;
            Ok(())
        })?;

        let trigrams: FxHashSet<_> = sample.windows(3).collect();
        let is_formulaic = (1..=sample.len() / 5).contains(&trigrams.len());
        let [hash, valid_hash] = [hash, valid_hash].map(|hash| format!("{:016x}", hash.digest()));
        let survey = Self { hash, valid_hash, is_formulaic, stories, bytes, has_valid };
        Ok((survey, habits.map(Habits::finish).unwrap_or_default()))
    }

    /// About how many words the corpus has.
    pub fn words(&self) -> u64 {
        self.bytes / 5
    }

    /// Another pass over the training stories. `each` hears whether the story is held out.
    pub fn pass(
        &self,
        stage: &str,
        host: &dyn Host,
        mut each: impl FnMut(&Paragraphs, bool) -> Result<()>,
    ) -> Result<()> {
        let stride = HELD_OUT.max((self.bytes / HELD_BYTES).min(self.stories / 2));
        let may_hold = !self.has_valid && self.stories >= 2 * HELD_OUT;
        let (mut spare, mut count) =
            (if may_hold { HELD_BYTES.min(self.bytes / 10) } else { 0 }, 0);
        let mut hash = Xxh3::new();
        read(Split::Train, stage, Some(self.stories), host, |story| {
            count += 1;
            let bytes = digest(&story, &mut hash);
            let is_held = count % stride == 0 && bytes <= spare;
            spare -= if is_held { bytes } else { 0 };
            each(&story, is_held)
        })?;
        if format!("{:016x}", hash.digest()) != self.hash {
            return Err(Failure::error("the corpus changed while it was being read"));
        }
        Ok(())
    }
}

fn read(
    split: Split,
    stage: &str,
    total: Option<u64>,
    host: &dyn Host,
    mut each: impl FnMut(Paragraphs) -> Result<()>,
) -> Result<()> {
    for (index, story) in (0u64..).zip(corpus::stories(host, split)) {
        host.go_on()?;
        if index.is_multiple_of(64) {
            let (stage, unit) = (stage.into(), "stories".into());
            host.progress(Progress { stage, unit, done: index, total, ..Progress::default() });
        }
        each(story?.paragraphs)?;
    }
    Ok(())
}

/// Adds a story to a hash, and returns its length in bytes.
fn digest(story: &Paragraphs, hash: &mut Xxh3) -> u64 {
    for paragraph in story {
        for sentence in paragraph {
            hash.update(sentence.as_bytes());
            hash.update(b" ");
        }
        hash.update(b"\n");
    }
    hash.update(b"\n");
    story.iter().flatten().map(|sentence| sentence.len() as u64).sum()
}
