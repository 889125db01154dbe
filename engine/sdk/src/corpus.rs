//! The `corpus` service: the stories to train on, as sentences. Plugins open no corpus files.

use serde::{Deserialize, Serialize};

use crate::{Host, Message, Result};

/// The service's name.
pub const SERVICE: &str = "corpus";

/// A part of the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// The stories to learn from.
    Train,
    /// The stories to check progress on; empty if the user gave none.
    Valid,
}

/// Asks for the next few stories of a split. The reply is a list of [`Story`], empty at the end.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Read {
    /// The split.
    pub split: Split,
    /// Whether to begin again at its first story.
    pub rewind: bool,
}

/// One story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    /// Its title or id, or else its file and line.
    pub name: String,
    /// Its paragraphs, each a list of sentences. None of these is empty.
    pub paragraphs: Vec<Vec<String>>,
}

/// Reads a split from its first story, a few at a time. A split has one reader at once.
pub fn stories(host: &dyn Host, split: Split) -> impl Iterator<Item = Result<Story>> {
    let mut next = Some(Read { split, rewind: true });
    let mut batch = Vec::new().into_iter();
    std::iter::from_fn(move || {
        if let Some(story) = batch.next() {
            return Some(Ok(story));
        }
        let read = next.take()?;
        let reply = Message::new(&read).and_then(|request| host.service(SERVICE, request));
        match reply.and_then(|reply| reply.control::<Vec<Story>>()) {
            Ok(stories) => batch = stories.into_iter(),
            Err(failure) => return Some(Err(failure)),
        }
        let story = batch.next()?;
        next = Some(Read { split, rewind: false });
        Some(Ok(story))
    })
}
