//! A case: one sentence of the corpus, with those around it in its story.

use std::io;

use crate::{
    draft::Side,
    english::{Sentence, Speech, pass},
    index::{Index, Passage, SentenceId},
};

pub struct Case {
    pub id: SentenceId,
    passage: Passage,
}

impl Case {
    /// Reads it with up to so many sentences before and after it.
    pub fn read(index: &Index, id: SentenceId, before: u64, after: u64) -> io::Result<Self> {
        Ok(Self { id, passage: index.passage(id, before, after)? })
    }

    pub fn text(&self) -> &str {
        self.passage.get(self.id).unwrap_or_default()
    }

    /// How many sentences its story has before it.
    pub fn place(&self) -> u64 {
        self.id.0 - self.passage.story.start.0
    }

    pub fn ends_story(&self) -> bool {
        self.id + 1 == self.passage.story.end
    }

    /// The sentence on one side that has so many between it and this one.
    pub fn neighbour(&self, side: Side, distance: u64) -> Option<&str> {
        self.passage.get(side.step(self.id, distance + 1)?)
    }

    /// Whether its story is known not to have had a word before it.
    pub fn introduces(&self, word: &str) -> bool {
        self.passage.first == self.passage.story.start && !self.follows(word)
    }

    /// Whether the sentences that were read before it have a word.
    pub fn follows(&self, word: &str) -> bool {
        self.earlier().any(|(text, _)| text.contains(word))
    }

    /// The story up to it, as far back as was read.
    pub fn story_so_far(&self) -> String {
        let earlier =
            self.earlier().flat_map(|(text, ends)| [text, if ends { "\n\n" } else { " " }]);
        earlier.collect::<String>().trim_end().to_owned()
    }

    /// Its tokens, in the speech that its paragraph has left open.
    pub fn parse(&self) -> Sentence<'_> {
        let paragraph = Vec::from_iter(self.earlier().rev().take_while(|&(_, ends)| !ends));
        let mut speech = Speech::default();
        paragraph.iter().rev().for_each(|(text, _)| pass(&mut speech, text));
        Sentence::new(self.text(), speech)
    }

    fn earlier(&self) -> impl DoubleEndedIterator<Item = (&str, bool)> {
        self.passage.sentences().take((self.id.0 - self.passage.first.0) as usize)
    }
}
