//! The reranker trains itself. At places in the corpus it gathers candidates from the other stories,
//! as it would for a writer, and fits its weights to how well each agrees with what truly came next.

use std::io;

use storyloom_text::mix;

use super::{
    Candidate, FLAW, POOL, Reranker, Weights, Wording,
    features::{FEATURES, Features, PADDING},
};
use crate::{
    case::Case, draft::Draft, english::Form, gather::Finder, index::SentenceId, model::Model,
    terms::Term,
};

/// How many places are tried, however large the corpus.
const PLACES: u64 = 400;

/// How many sentences before a place stand for the writer's story.
const STORY: u64 = 60;

/// The prior weights count as much as so many places.
const PRIOR_PLACES: f64 = 30.0;

/// To foresee a word that the story did not yet have is worth this many that it had.
const NEWS_WORTH: f32 = 4.0;

/// What agreeing in tense, person, speech or a name is worth, beside a share of the words.
const FORM_WORTH: f32 = 0.02;

const N: usize = FEATURES.len();

/// `go_on` hears how many places are done, and of how many.
pub fn learn<E: From<io::Error>>(
    model: &Model,
    mut go_on: impl FnMut(u64, u64) -> Result<(), E>,
) -> Result<Weights, E> {
    let index = &model.index;
    let mut regression = Regression::default();
    let places = PLACES.min(index.sentences);
    for place in 0..places {
        go_on(place, places)?;
        // One from each of so many equal stretches.
        let stretch = index.sentences / places;
        let id = SentenceId(place * index.sentences / places + mix(place) % stretch);
        regression.add(&examples(model, id)?);
    }
    Ok(regression.solve())
}

/// The candidates for the place of one true sentence, each with its likeness to that.
fn examples(model: &Model, id: SentenceId) -> io::Result<Vec<(Features, f32)>> {
    let truth = Case::read(&model.index, id, STORY, 0)?;
    let draft = Draft::new(&truth.story_so_far(), "");
    let mut examples = Vec::new();
    if !draft.is_blank() {
        let finder = Finder::new(&model.index, &draft, 0).outside(model.index.story_around(id)?);
        let reranker = Reranker::new(model, &draft)?;
        let text = truth.text();
        let truth = Truth { text, content: reranker.content(text), form: Form::of(&truth.parse()) };
        for id in reranker.gather(&finder, POOL / 4)? {
            let candidate = reranker.candidate(id, Wording::Adapted)?;
            if candidate.faults < FLAW && !candidate.echoes {
                examples.push((candidate.features, likeness(&reranker, &candidate, &truth)?));
            }
        }
    }
    Ok(examples)
}

/// The sentence that came next.
struct Truth<'a> {
    text: &'a str,
    content: Vec<Term>,
    form: Form,
}

/// The share of a candidate's words, by rarity, that the true sentence has, and a little for its form.
fn likeness(reranker: &Reranker, candidate: &Candidate, truth: &Truth) -> io::Result<f32> {
    let (mut shared, mut weight) = (0.0, PADDING);
    for term in reranker.content(&candidate.text) {
        let rarity = reranker.model.index.spread(term)?.rarity;
        weight += rarity;
        if truth.content.contains(&term) {
            shared += rarity * if reranker.topic.get(term).is_some() { 1.0 } else { NEWS_WORTH };
        }
    }
    let (form, named) = (candidate.form, reranker.protagonist(&candidate.text));
    let agreements = [
        form.tense.zip(truth.form.tense).is_none_or(|(ours, theirs)| ours == theirs),
        form.persons.iter().zip(truth.form.persons).all(|(&ours, theirs)| !ours || theirs),
        form.starts_spoken == truth.form.starts_spoken,
        named.is_some_and(|member| truth.text.contains(&member.name)),
    ];
    Ok(shared / weight + FORM_WORTH * agreements.map(f32::from).iter().sum::<f32>())
}

/// Ridge regression towards the priors, on differences among the candidates of one place.
#[derive(Default)]
struct Regression {
    products: [[f64; N]; N],
    targets: [f64; N],
    places: f64,
}

impl Regression {
    fn add(&mut self, examples: &[(Features, f32)]) {
        if examples.len() < 2 {
            return;
        }
        let count = examples.len() as f64;
        let mean = |i: usize| examples.iter().map(|it| f64::from(it.0[i])).sum::<f64>() / count;
        let means: [f64; N] = std::array::from_fn(mean);
        for (features, target) in examples {
            let centred: [f64; N] = std::array::from_fn(|i| f64::from(features[i]) - means[i]);
            for (i, x) in centred.iter().enumerate() {
                self.targets[i] += x * f64::from(*target) / count;
                self.products[i]
                    .iter_mut()
                    .zip(&centred)
                    .for_each(|(sum, y)| *sum += x * y / count);
            }
        }
        self.places += 1.0;
    }

    /// By Gauss–Seidel sweeps, which converge since the system is positive definite.
    fn solve(&self) -> Weights {
        let priors = Weights::default().0.map(f64::from);
        let mut weights = priors;
        for _ in 0..1000 {
            for (i, row) in self.products.iter().enumerate() {
                let pull = PRIOR_PLACES * (row[i] / self.places.max(1.0) + 1e-4);
                let explained: f64 = row.iter().zip(&weights).map(|(x, w)| x * w).sum();
                let slope = self.targets[i] - explained + pull * (priors[i] - weights[i]);
                weights[i] += slope / (row[i] + pull);
            }
        }
        Weights(weights.map(|weight| weight as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regression_finds_the_weights_behind_its_targets_whatever_each_place_adds() {
        let truth: Features = std::array::from_fn(|i| i as f32 / 10.0 - 0.5);
        let mut regression = Regression::default();
        for place in 0..3000 {
            let example = |number: u64| {
                let lot = |i: usize| mix(place << 16 | number << 8 | i as u64) % 100;
                let features: Features = std::array::from_fn(|i| lot(i) as f32 / 100.0);
                let sum: f32 = features.iter().zip(truth).map(|(x, w)| x * w).sum();
                (features, sum + (place % 7) as f32)
            };
            regression.add(&Vec::from_iter((0..5).map(example)));
        }
        assert!(regression.solve().0.iter().zip(truth).all(|(w, truth)| (w - truth).abs() < 0.02));
    }
}
