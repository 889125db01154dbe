//! Turns a plan into prose in which the characters' motives show, and prose back into events.
//!
//! A [`Narrator`] follows Fabulist's pipeline: `discourse` plans what to say, and `realise` finds
//! the words in the world's `phrasebook`. A [`Reader`] holds prose against that same phrasebook.
#![forbid(unsafe_code)]

mod discourse;
mod english;
mod narration;
mod order;
mod phrasebook;
mod read;
mod realise;
mod serial;
mod style;
mod template;

use storyloom_story::{Plan, World};

use discourse::Fabula;
pub use narration::{Narration, Sentence};
pub use order::{Order, arrange};
use phrasebook::Phrasebook;
pub use phrasebook::check;
pub use read::{Doubt, Reader, Reading, Trouble};
use realise::Realiser;
pub use realise::{Glossary, Length, Mention, Node};
pub use serial::Instalment;
pub use storyloom_quest::Category;
use style::Voice;
pub use style::{Style, Tense};

/// How to tell one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Telling {
    /// Chooses among ways of saying the same thing.
    pub seed: u64,
    /// Whether to say what characters want, why they act, and what they had meant to do.
    pub intentions: bool,
    /// A length to come as near to as filler allows, without passing it. Nothing is ever cut.
    pub pad_to: Option<Length>,
}

impl Default for Telling {
    fn default() -> Self {
        Self { seed: 0, intentions: true, pad_to: None }
    }
}

/// Tells the plans of one world in one style.
pub struct Narrator<'w> {
    book: Phrasebook<'w>,
    style: &'w Style,
}

impl<'w> Narrator<'w> {
    /// A template that [`check`] would refuse is passed over.
    pub fn new(world: &'w World, style: &'w Style) -> Self {
        Self { book: Phrasebook::new(world), style }
    }

    /// Tells a plan's events in the order that it has them. [`arrange`] gives it another.
    pub fn narrate(&self, plan: &Plan, telling: Telling) -> Narration {
        let fabula =
            Fabula::new(&self.book, plan, if telling.intentions { &plan.frames } else { &[] });
        let mut realiser = self.realiser(plan, self.style.voice, Some(telling.seed));
        realiser.realise(&discourse::plan(&fabula, self.style));
        if let Some(length) = telling.pad_to {
            realiser.pad(&fabula, length);
        }
        realiser.finish()
    }

    /// Tells one event of a plan that begins with a reading's steps, in a sentence to follow that
    /// prose: in its tense, with its introductions, and with pronouns that are clear after it.
    pub fn go_on(&self, reading: &Reading, plan: &Plan, event: usize, seed: u64) -> Sentence {
        let tense = reading.tense.unwrap_or(self.style.voice.tense);
        self.realiser(plan, Voice { tense, ..self.style.voice }, Some(seed)).go_on(reading, event)
    }

    /// Asks about an event or a goal: "Why did Aladdin slay the dragon?"
    ///
    /// Whatever the style, questions and answers have the past tense, full names, and the first
    /// template that suits. So a step is worded alike in every story that has it.
    pub fn question(&self, plan: &Plan, kind: Category, about: Node) -> String {
        self.realiser(plan, Voice::default(), None).question(kind, about)
    }

    /// Gives an event or a goal as the answer to a kind of question: "Because Aladdin wanted to ..."
    pub fn answer(&self, plan: &Plan, kind: Category, with: Node) -> String {
        self.realiser(plan, Voice::default(), None).answer(kind, with)
    }

    fn realiser<'a>(&'a self, plan: &'a Plan, voice: Voice, seed: Option<u64>) -> Realiser<'a> {
        Realiser::new(&self.book, self.style, plan, voice, seed)
    }
}
