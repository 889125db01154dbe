//! Stories to train on or to score, and the service that streams them to a plugin.

use std::{
    fmt,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, sync_channel},
    },
    thread,
};

use serde::Serialize;
use storyloom_sdk::{
    Message, Progress,
    corpus::{Read, Split},
};
use storyloom_text::{Corpus, Duplicates, MAX_SKETCHES, Story, for_each_paragraph};

use crate::{Error, Observer, Result};

/// How much text crosses the ABI at once.
const BATCH_BYTES: usize = 1 << 20;
/// How many batches are made ready before they are asked for. A corpus needs no more memory.
const BATCHES_AHEAD: usize = 2;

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
    /// Reads them from the first.
    pub fn read(&self) -> Reader {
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

impl fmt::Display for Stories {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Files(corpus) => corpus.fmt(f),
            Self::Texts(texts) => write!(f, "a list of {}", texts.len()),
        }
    }
}

/// The next stories; none at the end.
pub(crate) fn batch(reader: &mut Reader) -> Result<Vec<Story>> {
    let (mut stories, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(story) = reader.next().transpose()?
    {
        bytes += story.name.len() + story.text.len();
        stories.push(story);
    }
    Ok(stories)
}

/// Warns of the stories to check progress on that are also trained on.
pub(crate) fn warn_of_overlap(
    train: &Stories,
    valid: &Stories,
    observer: &dyn Observer,
) -> Result<()> {
    const STORIES_A_REPORT: u64 = 50_000;
    let mut duplicates = Duplicates::default();
    duplicates.begin(&valid.to_string());
    for story in valid.read().take(MAX_SKETCHES) {
        duplicates.remember(&story?);
    }
    duplicates.begin(&train.to_string());
    for (done, story) in (1..).zip(train.read()) {
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }
        duplicates.check(&story?);
        if done % STORIES_A_REPORT == 0 {
            let (stage, unit) = ("looking for duplicates".into(), "stories".into());
            observer.progress(&Progress { stage, unit, done, ..Progress::default() });
        }
    }
    for overlap in duplicates.overlaps() {
        observer.log(&format!("warning: validation will flatter the model, since {overlap}"));
    }
    Ok(())
}

/// The `corpus` service of one training run.
pub(crate) struct CorpusService {
    train: Cursor,
    valid: Option<Cursor>,
}

struct Cursor {
    stories: Stories,
    /// The replies of the reading under way. Dropping it stops the thread that makes them.
    replies: Mutex<Option<Receiver<Result<Vec<u8>>>>>,
}

impl CorpusService {
    pub fn new(train: &Stories, valid: Option<&Stories>) -> Self {
        let cursor = |stories: &Stories| Cursor { stories: stories.clone(), replies: None.into() };
        Self { train: cursor(train), valid: valid.map(cursor) }
    }

    pub fn read(&self, Read { split, rewind }: Read) -> Result<Message> {
        let cursor = match split {
            Split::Train => Some(&self.train),
            Split::Valid => self.valid.as_ref(),
        };
        let json = cursor.map_or_else(|| Ok(reply(&[])), |cursor| cursor.next(rewind))?;
        Ok(Message { json, data: Vec::new() })
    }
}

impl Cursor {
    fn next(&self, rewind: bool) -> Result<Vec<u8>> {
        let mut replies = self.replies.lock().unwrap_or_else(PoisonError::into_inner);
        replies.take_if(|_| rewind);
        let reply = replies.get_or_insert_with(|| read_ahead(self.stories.read())).recv();
        reply.unwrap_or_else(|_| {
            Err(Error::input(format!("the reading of {} broke off", self.stories)))
        })
    }
}

/// Reads and splits on another thread, while the plugin works on what it has.
fn read_ahead(mut reader: Reader) -> Receiver<Result<Vec<u8>>> {
    let (sender, replies) = sync_channel(BATCHES_AHEAD);
    thread::spawn(move || while sender.send(batch(&mut reader).map(|it| reply(&it))).is_ok() {});
    replies
}

/// The JSON of a list of [`storyloom_sdk::corpus::Story`], made with no copy of each sentence.
fn reply(stories: &[Story]) -> Vec<u8> {
    #[derive(Serialize)]
    struct Outgoing<'a> {
        name: &'a str,
        #[serde(serialize_with = "split")]
        paragraphs: &'a str,
    }

    fn split<S: serde::Serializer>(text: &str, out: S) -> std::result::Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let (mut list, mut outcome) = (out.serialize_seq(None)?, Ok(()));
        for_each_paragraph(text, |sentences| {
            if outcome.is_ok() {
                outcome = list.serialize_element(sentences);
            }
        });
        outcome.and_then(|()| list.end())
    }

    let outgoing = stories.iter().map(|it| Outgoing { name: &it.name, paragraphs: &it.text });
    serde_json::to_vec(&Vec::from_iter(outgoing)).expect("strings and lists are always JSON")
}
