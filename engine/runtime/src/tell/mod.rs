//! `tell`: a whole story from any generator.

mod endings;
mod plan;
mod record;
mod write;

use std::collections::BTreeMap;

use storyloom_narrate::{Doubt, Narration, Sentence};
use storyloom_sdk::RequestKind;
use storyloom_story::{Plan, Rules};

pub use record::{SentenceRecord, StoryRecord};

use crate::{Constraints, Generator, History, Observer, Params, Result};

/// What to tell.
#[derive(Clone, Debug)]
pub struct Tell {
    /// How many stories.
    pub count: usize,
    /// What counts as a story; with none, the settings or else the world say.
    pub rules: Option<Rules>,
    /// For a planner, what is asked of a story besides what the world asks.
    pub constraints: Constraints,
    /// For a planner, the name of the one ending to reach. With none, it is the best that can be.
    pub ending: Option<String>,
    /// For a planner, what has happened so far. Each story begins with it.
    pub history: History,
    /// For a text model, the text to go on from.
    pub opening: String,
    /// For a text model, how many sentences it may add before it is cut off.
    pub max_sentences: usize,
}

impl Default for Tell {
    fn default() -> Self {
        Self {
            count: 1,
            rules: None,
            constraints: Constraints::default(),
            ending: None,
            history: History::default(),
            opening: String::new(),
            max_sentences: 100,
        }
    }
}

/// A told story.
#[derive(Clone, Debug)]
pub struct Story {
    /// The prose.
    pub text: String,
    /// The events with their links and frames: from a planner, validated and in the order of the
    /// text; from a text model that has a world, those that were read back.
    pub plan: Option<Plan>,
    /// From a planner, the index of the world's ending that it was planned toward.
    pub ending: Option<usize>,
    /// Where there is a plan, each sentence with what it tells.
    pub sentences: Vec<Sentence>,
    /// What could not be read back.
    pub doubts: Vec<Doubt>,
    /// A planner's counts of its work. From a text model, `sentences` is how many it added and
    /// `ended` is 1 if it ended the story itself. Where the text was read back, `understood` counts
    /// sentences, and `valid` is 1 if all of it was read and is a story of the world.
    pub stats: BTreeMap<String, u64>,
}

impl Story {
    /// A story of which only the text is known.
    pub(crate) fn of_text(text: String, stats: BTreeMap<String, u64>) -> Self {
        Self { text, plan: None, ending: None, sentences: Vec::new(), doubts: Vec::new(), stats }
    }

    /// A plan, as it has been narrated.
    pub fn told(plan: Plan, narration: Narration, stats: BTreeMap<String, u64>) -> Self {
        let story = Self::of_text(narration.text(), stats);
        Self { plan: Some(plan), sentences: narration.sentences, ..story }
    }
}

impl Generator {
    /// Whether `tell` plans and narrates. If not, it continues a text.
    pub fn plans(&self) -> bool {
        self.plugin().answers(RequestKind::Plan)
            && (self.world.is_some() || !self.plugin().answers(RequestKind::Continue))
    }

    /// Hands over each story as it is found.
    ///
    /// Fewer than `tell.count` is no error, and the observer hears why. None at all is.
    pub fn tell(
        &self,
        tell: &Tell,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(Story) + Send,
    ) -> Result<()> {
        let mut found = 0;
        let outcome = if self.plans() {
            self.plan_stories(tell, params, observer, &mut found, &mut each)
        } else {
            self.write_stories(tell, params, observer, &mut found, &mut each)
        };
        self.tally(outcome, found, tell.count, "stories", observer)
    }
}

/// The `index`th output of SplitMix64, so that neighbouring seeds share no stories.
pub(crate) fn derive(seed: u64, index: usize) -> u64 {
    storyloom_text::mix(seed.wrapping_add((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}
