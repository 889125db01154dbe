//! What a model is sent for a place in a story.

use serde::Serialize;

use crate::{options::Api, place::Place};

/// What a model says when the story is over.
pub const END: &str = "THE END";
/// A story from which a worked example is cut. Without one, small models talk about the task.
const EXAMPLE: [&str; 3] =
    ["The beekeeper woke early.", "She found an ostrich outside.", "It had eaten her rhubarb."];
/// Its words that few stories have, by which a reply that borrows from it is known.
pub const EXAMPLE_WORDS: &str = "beekeeper ostrich ostriches rhubarb";

/// The field of a request that holds the prompt.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Prompt {
    Messages(Vec<Turn>),
    #[serde(rename = "prompt")]
    Document(String),
}

#[derive(Serialize)]
pub struct Turn {
    role: &'static str,
    content: String,
}

impl Prompt {
    /// `taken` are suggestions that the model has repeated, which only a chat model can be told of.
    pub fn new(api: Api, place: Place, taken: &[String]) -> Self {
        match api {
            Api::Chat => Self::Messages(chat(place, taken)),
            Api::Completions => Self::Document(document(place)),
        }
    }
}

/// Not every chat template has a system role, so there is none.
fn chat(place: Place, taken: &[String]) -> Vec<Turn> {
    let turn = |role, content| Turn { role, content };
    let mut turns = Vec::new();
    // An example of an opening would only be imitated.
    if !(place.after.is_empty() && place.before.is_empty()) {
        let [first, middle, last] = EXAMPLE;
        let after = match place.unfinished() {
            Some(_) => format!("{first} She found an"),
            None if place.after.is_empty() => String::new(),
            None => first.to_owned(),
        };
        let like = Place { after: &after, before: if place.before.is_empty() { "" } else { last } };
        turns.extend([turn("user", instruction(like, &[])), turn("assistant", middle.to_owned())]);
    }
    turns.push(turn("user", instruction(place, taken)));
    turns
}

/// The story comes last, since a small model goes on from whatever it has just read.
fn instruction(place: Place, taken: &[String]) -> String {
    let (after, before) = (place.after.trim_end(), place.before);
    let mut text = String::from(match (place.unfinished(), after.is_empty(), before.is_empty()) {
        (Some(_), ..) => {
            "Write the unfinished sentence of this story in full, from its first word."
        }
        (None, true, true) => "Write the first sentence of a new short story.",
        (None, false, true) => "Continue this story with its next sentence.",
        (None, _, false) => "Write the sentence that is missing at [...] in this story.",
    });
    text += " Write nothing else.";
    if place.may_end() {
        text += &format!(" If the story is over, write {END}.");
    }
    if !taken.is_empty() {
        text += &format!(" Write something different from these:\n{}", taken.join("\n"));
    }
    let story =
        if before.is_empty() { after.to_owned() } else { format!("{after} [...] {before}") };
    format!("{text}\n\n{}", story.trim_start()).trim_end().to_owned()
}

/// The API's `suffix` would do for the later text, but most servers ignore it and do not say so.
fn document(Place { after, before }: Place) -> String {
    // A space belongs to the token after it.
    let after = after.trim_end_matches(' ');
    let [_, middle, last] = EXAMPLE;
    match (after.is_empty(), before.is_empty()) {
        (_, true) => format!("A short story\n\n{after}"),
        (true, false) => format!(
            "From a story: {last}\nThe sentence just before: {middle}\n\n\
             From a story: {before}\nThe sentence just before:"
        ),
        (false, false) => format!("Later in the story:\n{before}\n\nThe whole story:\n{after}"),
    }
}
