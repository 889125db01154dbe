//! A branching story as data, and its passages as lines of text.

use serde::Serialize;
use storyloom_play::protocol::{EndingRecord, TurnRecord};
use storyloom_story::{Ending, NamedStep, Tag, Tags};

use super::one_line;

/// A story with choices. It has no loop, and every path through it reaches an ending.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Branching {
    /// The world's title.
    #[serde(skip)]
    pub title: String,
    /// The character who makes the choices.
    pub player: String,
    /// The opening first.
    pub passages: Vec<Passage>,
}

/// What follows a choice, up to the next or to an ending.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Passage {
    /// Unique, and made of ASCII letters, digits and underscores.
    pub name: String,
    /// How many choices lead to it.
    pub depth: usize,
    /// Its turns of the game.
    pub turns: Vec<TurnRecord>,
    /// At least two, or none if it ends the story.
    pub choices: Vec<Choice>,
    /// The ending that it reaches.
    pub ending: Option<EndingRecord>,
}

/// A move on offer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// What to call it: `Slay the dragon`.
    pub label: String,
    /// Its step, or none for a wait.
    #[serde(rename = "move")]
    pub step: Option<NamedStep>,
    /// Its action's tags, filled in.
    pub tags: Tags,
    /// Whether it is what the engine's plan counts on.
    pub hinted: bool,
    /// The index of the passage that it leads to.
    pub to: usize,
}

/// A line of a passage, with the tags of what it tells.
pub(super) struct Paragraph {
    pub text: String,
    pub tags: Vec<(String, String)>,
}

impl Passage {
    /// Its prose, and then the name of any ending. A turn's tags go with its first line.
    pub(super) fn paragraphs(&self) -> Vec<Paragraph> {
        let (mut paragraphs, mut tags) = (Vec::new(), Vec::new());
        for turn in &self.turns {
            let told = turn.events.iter().filter(|event| !event.secret);
            tags.extend(told.flat_map(|event| &event.tags).map(spelt));
            for text in turn.text.lines().map(one_line).filter(|text| !text.is_empty()) {
                paragraphs.push(Paragraph { text, tags: std::mem::take(&mut tags) });
            }
        }
        if let Some(EndingRecord { name, tags: own, .. }) = &self.ending {
            let name = one_line(name);
            let text = match &*name {
                Ending::PLAIN => "The end".to_owned(),
                name => format!("The end: {name}"),
            };
            tags.extend([("ending".to_owned(), name)].into_iter().chain(own.iter().map(spelt)));
            paragraphs.push(Paragraph { text, tags });
        } else if !tags.is_empty() {
            paragraphs.push(Paragraph { text: String::new(), tags });
        }
        paragraphs
    }
}

fn spelt((name, tag): (&String, &Tag)) -> (String, String) {
    let value = match tag {
        Tag::Flag(flag) => flag.to_string(),
        Tag::Whole(number) => number.to_string(),
        Tag::Real(number) => number.to_string(),
        Tag::Text(text) => one_line(text),
    };
    (one_line(name), value)
}
