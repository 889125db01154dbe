//! Stories to train on or to score, and the service that streams them to a plugin.

use std::sync::{Arc, Mutex, PoisonError};

use storyloom_sdk::corpus::{self, Read, Split};
use storyloom_text::{Corpus, Story, paragraphs};

use crate::Result;

/// How much text crosses the ABI at once. A corpus of any size needs little more memory than this.
const BATCH_BYTES: usize = 1 << 20;

/// A corpus.
#[derive(Clone, Debug)]
pub enum Stories {
    /// Files, which are read as they are needed.
    Files(Corpus),
    /// Each is the prose of one story. Blank ones are passed over.
    Texts(Arc<[String]>),
}

pub(crate) type Reader = Box<dyn Iterator<Item = Result<Story>> + Send>;

impl Stories {
    pub(crate) fn read(&self) -> Reader {
        match self {
            Self::Files(corpus) => Box::new(corpus.stories().map(|story| Ok(story?))),
            Self::Texts(texts) => {
                let texts = texts.clone();
                let stories = (0..texts.len()).map(move |index| Story {
                    name: format!("story {}", index + 1),
                    text: texts[index].clone(),
                });
                Box::new(stories.filter(|story| !story.text.trim().is_empty()).map(Ok))
            }
        }
    }
}

/// The next stories; none at the end.
pub(crate) fn batch(reader: &mut Reader) -> Result<Vec<Story>> {
    let (mut stories, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(story) = reader.next().transpose()?
    {
        bytes += story.text.len();
        stories.push(story);
    }
    Ok(stories)
}

/// The `corpus` service of one training run.
pub(crate) struct CorpusService {
    train: Cursor,
    valid: Option<Cursor>,
}

struct Cursor {
    stories: Stories,
    reader: Mutex<Reader>,
}

impl CorpusService {
    pub fn new(train: &Stories, valid: Option<&Stories>) -> Self {
        let cursor = |stories: &Stories| Cursor {
            stories: stories.clone(),
            reader: Mutex::new(stories.read()),
        };
        Self { train: cursor(train), valid: valid.map(cursor) }
    }

    pub fn read(&self, Read { split, rewind }: Read) -> Result<Vec<corpus::Story>> {
        let cursor = match (split, &self.valid) {
            (Split::Train, _) => &self.train,
            (Split::Valid, Some(valid)) => valid,
            (Split::Valid, None) => return Ok(Vec::new()),
        };
        let mut reader = cursor.reader.lock().unwrap_or_else(PoisonError::into_inner);
        if rewind {
            *reader = cursor.stories.read();
        }
        let split = |Story { name, text }| corpus::Story { name, paragraphs: paragraphs(&text) };
        Ok(batch(&mut reader)?.into_iter().map(split).collect())
    }
}
