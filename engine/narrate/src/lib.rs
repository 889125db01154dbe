//! Turns a plan into past-tense prose in which the characters' motives show.
//!
//! `discourse` chooses what to say and in what order; `realise` finds the words.
#![forbid(unsafe_code)]

mod cast;
mod discourse;
mod english;
mod realise;
mod template;
mod unworded;

use storyloom_story::{Plan, World};

use cast::Cast;
pub use template::check;

/// A story as it is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Narration {
    /// Each paragraph's sentences.
    pub paragraphs: Vec<Vec<String>>,
}

impl Narration {
    /// The paragraphs, with an empty line between them.
    pub fn text(&self) -> String {
        self.paragraphs.iter().map(|sentences| sentences.join(" ")).collect::<Vec<_>>().join("\n\n")
    }
}

/// Tells a plan of this world. The seed chooses among ways of saying the same thing.
///
/// A template that [`check`] would refuse is passed over.
pub fn narrate(world: &World, plan: &Plan, seed: u64) -> Narration {
    let cast = Cast::new(world);
    realise::realise(&cast, &discourse::outline(&cast, plan), seed)
}
