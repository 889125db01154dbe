//! A told story by name, as `tell --json` prints it.

use std::collections::BTreeMap;

use serde::Serialize;
use storyloom_narrate::Sentence;
use storyloom_story::{PlanRecord, Tags, World};

use super::Story;

/// A [`Story`] with every id replaced by a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct StoryRecord {
    /// The prose.
    pub text: String,
    /// The name of the ending that it reaches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<String>,
    /// That ending's tags.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: Tags,
    /// Its steps, links and frames.
    #[serde(flatten)]
    pub plan: PlanRecord,
    /// Each sentence, with what it tells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<SentenceRecord>,
    /// See [`Story::stats`].
    pub stats: BTreeMap<String, u64>,
}

/// A [`Sentence`] by name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SentenceRecord {
    /// Its words.
    pub text: String,
    /// The index of its paragraph.
    pub paragraph: usize,
    /// The indices of the steps that it tells.
    pub steps: Vec<usize>,
    /// The facts that it tells, as s-expressions.
    pub facts: Vec<String>,
    /// Why it could not be read back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

impl StoryRecord {
    /// Names a story, given the world that it was told in, if any.
    pub fn new(story: Story, world: Option<&World>) -> Self {
        let Story { text, plan, ending, sentences, doubts, stats } = story;
        let Some((world, plan)) = world.zip(plan) else {
            return Self { text, stats, ..Self::default() };
        };
        let record = |Sentence { text, paragraph, steps, facts }| {
            let facts = facts.iter().map(|fact| world.show_literal(fact)).collect();
            SentenceRecord { text, paragraph, steps, facts, problems: Vec::new() }
        };
        let mut sentences: Vec<_> = sentences.into_iter().map(record).collect();
        doubts.into_iter().for_each(|doubt| sentences[doubt.sentence].problems.push(doubt.message));
        let ending = ending.or_else(|| world.ending_of(&plan)).map(|index| &world.endings[index]);
        let (ending, tags) = ending.map(|it| (it.name.clone(), it.tags.clone())).unzip();
        let (plan, tags) = (PlanRecord::new(world, &plan), tags.unwrap_or_default());
        Self { text, ending, tags, plan, sentences, stats }
    }
}
