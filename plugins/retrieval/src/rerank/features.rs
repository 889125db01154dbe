//! What the reranker sees of a candidate.

use std::io;

use super::Reranker;
use crate::{
    case::Case,
    draft::{Draft, Side, nearness},
    english::{Form, Person, Sentence},
    gather::MAX_QUERY_WORDS,
    index::{Index, Query},
    terms::{Term, terms},
};

/// Added to a sentence's weight in words, so that a very short one gains little from one of them.
pub const PADDING: f32 = 25.0;

/// How many sentences on each side, after the nearest, are the wider context.
const WIDER: usize = 2;

pub type Features = [f32; FEATURES.len()];

pub struct Feature {
    /// Its weight before training, and what training on a small corpus stays near.
    pub prior: f32,
    value: fn(&Evidence) -> f32,
}

const fn feature(prior: f32, value: fn(&Evidence) -> f32) -> Feature {
    Feature { prior, value }
}

pub const FEATURES: [Feature; 13] = [
    // The case's own neighbours against the writer's.
    feature(0.30, |it| it.nearest_match),
    feature(0.10, |it| it.wider_match),
    // Shared entities and things.
    feature(0.10, |it| it.near_words),
    feature(0.10, |it| it.key_words),
    feature(0.00, |it| it.new_words),
    feature(0.02, |it| it.cast),
    // Person, tense, speech and length.
    feature(0.02, |it| it.person),
    feature(0.02, |it| it.tense),
    feature(0.00, |it| it.speech_after_speech),
    feature(0.00, |it| it.speech_after_narration),
    feature(0.01, |it| it.answer),
    feature(-0.005, |it| it.length_change),
    feature(0.00, |it| it.length),
];

#[derive(Default)]
struct Evidence {
    /// BM25 of the case's neighbours for the writer's, as a share of what a copy would get.
    nearest_match: f32,
    wider_match: f32,
    /// The shares of its words, by rarity, that the draft has nearby, dwells on, or lacks.
    near_words: f32,
    key_words: f32,
    new_words: f32,
    /// The salience of the most salient character that it names.
    cast: f32,
    /// How lately the story had those whom its pronouns mean.
    person: f32,
    /// −1 if its narration is not in the draft's tense.
    tense: f32,
    speech_after_speech: f32,
    speech_after_narration: f32,
    /// It is speech after a question.
    answer: f32,
    /// In the logarithm of the number of words: the distance from its neighbour's, and its own.
    length_change: f32,
    length: f32,
}

/// The draft's nearest sentences as queries.
pub struct Reading(Vec<Context>);

struct Context {
    side: Side,
    distance: usize,
    query: Query,
    /// What the sentence itself scores.
    most: f32,
}

impl Reading {
    pub fn new(draft: &Draft, index: &Index) -> io::Result<Self> {
        let mut contexts = Vec::new();
        for side in draft.sides() {
            for (distance, text) in draft.outwards(side).take(1 + WIDER).enumerate() {
                let query = index
                    .query(terms(text).into_iter().take(MAX_QUERY_WORDS).map(|term| (term, 1.0)))?;
                // A short sentence is too easily matched in full.
                let most = index.score(&query, text) + 2.0;
                contexts.push(Context { side, distance, query, most });
            }
        }
        Ok(Self(contexts))
    }
}

impl Reranker<'_> {
    pub(super) fn features(
        &self,
        case: &Case,
        sentence: &Sentence,
        form: Form,
        content: &[Term],
    ) -> io::Result<Features> {
        let mut evidence = Evidence::default();
        self.compare_contexts(case, &mut evidence);
        self.compare_words(sentence, content, &mut evidence)?;
        self.compare_forms(form, &mut evidence);
        Ok(FEATURES.map(|feature| (feature.value)(&evidence)))
    }

    fn compare_contexts(&self, case: &Case, evidence: &mut Evidence) {
        let sides = self.draft.sides().count() as f32;
        for &Context { side, distance, ref query, most } in &self.reading.0 {
            let theirs = case.neighbour(side, distance as u64).unwrap_or_default();
            let likeness = (self.model.index.score(query, theirs) / most).min(1.0) / sides;
            match distance {
                0 => evidence.nearest_match += likeness,
                _ => evidence.wider_match += likeness * nearness(distance),
            }
        }
    }

    fn compare_words(
        &self,
        sentence: &Sentence,
        content: &[Term],
        evidence: &mut Evidence,
    ) -> io::Result<()> {
        let mut weight = PADDING;
        for &term in content {
            let spread = self.model.index.spread(term)?;
            weight += spread.rarity;
            match self.topic.get(term) {
                Some(used) => {
                    evidence.near_words += spread.rarity * used.nearness;
                    evidence.key_words += spread.rarity * used.keyness().ln_1p();
                }
                None => evidence.new_words += spread.rarity,
            }
        }
        for share in [&mut evidence.near_words, &mut evidence.key_words, &mut evidence.new_words] {
            *share /= weight;
        }
        evidence.cast = self.protagonist(sentence.text).map_or(0.0, |member| member.salience);
        Ok(())
    }

    fn compare_forms(&self, form: Form, evidence: &mut Evidence) {
        let voice = &self.voice;
        let persons = Person::PEOPLE.into_iter().filter(|&person| form.has(person));
        evidence.person = persons.map(|person| voice.presence(person) - 0.6).sum();
        if let Some((ours, theirs)) = voice.tense.zip(form.tense) {
            evidence.tense = if ours == theirs { 0.0 } else { -1.0 };
        }
        let log_length = |form: Form| (form.words as f32).ln_1p();
        evidence.length = log_length(form);
        let sides = self.draft.sides().count() as f32;
        let pairs = [voice.previous.map(|it| (it, form)), voice.next.map(|it| (form, it))];
        for (first, second) in pairs.into_iter().flatten() {
            let speech = f32::from(second.starts_spoken) / sides;
            evidence.speech_after_speech += speech * f32::from(first.ends_spoken);
            evidence.speech_after_narration += speech * f32::from(!first.ends_spoken);
            evidence.answer += speech * f32::from(first.asks);
            evidence.length_change += (log_length(first) - log_length(second)).abs() / sides;
        }
    }
}
