//! The reranker: a linear model of how much a case will have in common with the true next sentence.

mod continuity;
mod features;
mod learn;

use std::io;

use features::{FEATURES, Features, Reading};
pub use learn::learn;
use serde::{Deserialize, Serialize};
use storyloom_text::names::Kind;

use crate::{
    adapt::{self, Adapted},
    case::Case,
    draft::{Draft, Member, Topic, Voice},
    english::{Form, Sentence},
    gather::Finder,
    index::SentenceId,
    model::Model,
    terms::Term,
};

/// How many sentences before and after a case are read with it.
const AROUND: (u64, u64) = (12, 3);

/// How many cases the first search for candidates asks for. The others follow from it.
pub const POOL: usize = 48;

/// How many of the draft's key words are searched for.
const KEY_WORDS: usize = 24;

/// How many of the corpus's names are searched for in place of a member of the cast.
const STAND_INS: usize = 4;

/// A flaw that adaptation left, such as a stranger's name, is as bad as so many lapses.
const FLAW: usize = 4;

/// One weight for each feature.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Weights([f32; FEATURES.len()]);

impl Default for Weights {
    fn default() -> Self {
        Self(FEATURES.map(|feature| feature.prior))
    }
}

/// Whether cases are judged as they stand, or as adapted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    Original,
    Adapted,
}

/// A draft, read once for all its candidates.
pub struct Reranker<'a> {
    model: &'a Model,
    draft: &'a Draft,
    topic: Topic,
    voice: Voice,
    reading: Reading,
}

pub struct Candidate {
    pub case: Case,
    pub text: String,
    /// Its flaws and lapses, weighed.
    faults: usize,
    /// Whether it says again what one of the writer's sentences says.
    pub echoes: bool,
    form: Form,
    features: Features,
}

impl<'a> Reranker<'a> {
    pub fn new(model: &'a Model, draft: &'a Draft) -> io::Result<Self> {
        let topic = Topic::new(draft, &model.index)?;
        let mut voice = Voice::new(draft, &model.lexicon);
        voice.regulars = model.regulars.of(draft, &voice, &model.index, &model.lexicon)?;
        Ok(Self { model, draft, topic, voice, reading: Reading::new(draft, &model.index)? })
    }

    /// The neighbours of the best matches of the nearest sentences; and the sentences that have
    /// the story's key words, with their neighbours.
    pub fn gather(&self, finder: &Finder, pool: usize) -> io::Result<Vec<SentenceId>> {
        let mut found = Vec::new();
        for (side, query) in &finder.queries(1)? {
            found.extend(finder.neighbours(*side, query, pool)?.iter().map(|hit| hit.sentence));
        }
        let key_words = self.topic.key_words(KEY_WORDS).into_iter().chain(self.stand_ins());
        let hits = finder.matches(&self.model.index.query(key_words)?, 4 * pool)?;
        found.extend(hits.iter().map(|hit| hit.sentence));
        for side in self.draft.sides() {
            for hit in hits.iter().take(pool) {
                found.extend(finder.beside(side, hit.sentence)?);
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// The corpus seldom has the writer's names, but a sentence with any name can be given one.
    fn stand_ins(&self) -> impl Iterator<Item = (Term, f32)> {
        self.voice.cast.iter().take(2).flat_map(|member| {
            let alike =
                self.model.people.iter().filter(|(_, person)| {
                    Some(*person) == member.person || member.person.is_none()
                });
            alike.take(STAND_INS).map(|&(name, _)| (name, member.salience / 2.0))
        })
    }

    pub fn candidate(&self, id: SentenceId, wording: Wording) -> io::Result<Candidate> {
        let case = Case::read(&self.model.index, id, AROUND.0, AROUND.1)?;
        let Adapted { text, flaws, mended } = match self.draft.is_blank() {
            true => adapt::opening(&case, &self.voice),
            false => adapt::adapt(&case, &self.voice, &self.model.lexicon),
        };
        let (text, flaws) = match wording {
            Wording::Original => (case.text().to_owned(), flaws + usize::from(mended)),
            Wording::Adapted => (text, flaws),
        };
        let content = self.content(&text);
        let sentence = Sentence::new(
            &text[..text.floor_char_boundary(adapt::LONGEST)],
            self.voice.speech.clone(),
        );
        let form = Form::of(&sentence);
        let features = self.features(&case, &sentence, form, &content)?;
        let lapses = if self.draft.is_blank() { 0 } else { self.lapses(&case, &sentence, form)? };
        let faults = FLAW * flaws + lapses;
        Ok(Candidate {
            echoes: self.topic.is_echoed_by(&content),
            case,
            text,
            faults,
            form,
            features,
        })
    }

    /// A text's content words but for the cast's names, which adaptation can put in any case.
    fn content(&self, text: &str) -> Vec<Term> {
        let mut content = Topic::content(text);
        content.retain(|term| self.voice.capitals.get(term) != Some(&Some(Kind::Person)));
        content
    }

    /// The most salient member of the cast whom a text names.
    fn protagonist(&self, text: &str) -> Option<&Member> {
        self.voice.cast.iter().find(|member| member.is_named_in(text))
    }

    /// Each fault costs 1, which is more than the features can make up.
    pub fn score(&self, candidate: &Candidate) -> f32 {
        let terms = self.model.weights.0.iter().zip(&candidate.features);
        let sum: f32 = terms.map(|(weight, feature)| weight * feature).sum();
        // Nothing makes one opening suit a blank page better than another.
        let merit = if self.draft.is_blank() { 0.0 } else { sum.tanh() / 2.0 };
        merit - candidate.faults as f32
    }
}
