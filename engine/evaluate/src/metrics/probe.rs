//! A linear probe: ridge regression from a state to one indicator for each class of each label.
//!
//! Stories are dealt into folds, and each fold is predicted by a probe that has seen none of its
//! stories. The penalty is chosen on another fold, so no choice is made on what is scored.

use std::collections::{BTreeMap, BTreeSet};

use storyloom_runtime::{Error, Observer, Result};

use super::{Measure, Metric, Scale};
use crate::experiment::{Labels, Task};

const FOLDS: usize = 5;
/// For each training item, on features of unit variance. Of two that do as well, the first wins.
const PENALTIES: [f64; 5] = [1.0, 1e-1, 1e-2, 1e-3, 1e-4];
const MOST_FEATURES: usize = 2048;
const MOST_CLASSES: usize = 2048;
const MOST_NUMBERS: usize = 1 << 26;

impl Metric<'static> {
    pub fn probe(labels: &str) -> Self {
        let about = format!(
            "Share of the labels `{labels}` that a linear probe gets right in unseen stories"
        );
        Self {
            scale: Scale::Fraction,
            worst: Some(0.0),
            ..Self::new(about, &[Task::Embed], Measure::Probe(labels.into()))
        }
    }
}

/// The items' vectors, without those that failed.
#[derive(Default)]
pub struct States {
    count: usize,
    /// Each has its item's number and its fold.
    vectors: Vec<(usize, usize, Vec<f32>)>,
}

/// An item, with a 1 after its features, and the column of its class in each label.
struct Example {
    item: usize,
    features: Vec<f64>,
    classes: Vec<usize>,
}

/// XᵀX, of which the lower triangle is kept, and a row of XᵀY for each class.
#[derive(Clone)]
struct Moments {
    gram: Vec<Vec<f64>>,
    targets: Vec<Vec<f64>>,
    count: usize,
}

impl States {
    pub fn push(&mut self, story: u32, vector: Option<Vec<f32>>) -> Result<()> {
        self.count += 1;
        let Some(vector) = vector else { return Ok(()) };
        if self.vectors.first().is_some_and(|first| first.2.len() != vector.len()) {
            return Err(Error::input("the vectors of one row must all be of one length"));
        } else if vector.len() > MOST_FEATURES || vector.len() * self.count > MOST_NUMBERS {
            return Err(Error::input(format!(
                "a row's vectors have at most {MOST_FEATURES} numbers each, and {MOST_NUMBERS} in all"
            )));
        }
        self.vectors.push((self.count - 1, story as usize % FOLDS, vector));
        Ok(())
    }

    /// For each item, the share of its labels that are predicted. To lack one is a class too.
    pub fn probe(
        &self,
        name: &str,
        labels: &[Option<&Labels>],
        observer: &dyn Observer,
    ) -> Result<Vec<f64>> {
        let mut scores = vec![0.0; self.count];
        if self.vectors.is_empty() {
            return Ok(scores);
        }
        let class = |item: usize, key: &str| labels[item].and_then(|it| it.get(key));
        let keys = BTreeSet::from_iter(labels.iter().flatten().flat_map(|it| it.keys()));
        let (mut columns, mut groups) = (BTreeMap::new(), Vec::new());
        for key in &keys {
            let first = columns.len();
            for class in BTreeSet::from_iter((0..self.count).map(|item| class(item, key))) {
                columns.insert((*key, class), columns.len());
            }
            groups.push(first..columns.len());
            if columns.len() > MOST_CLASSES {
                return Err(Error::input(format!(
                    "the labels `{name}` have over {MOST_CLASSES} classes"
                )));
            }
        }
        let mut folds = [(); FOLDS].map(|()| Vec::new());
        for (&(item, fold, _), features) in self.vectors.iter().zip(self.standardised()) {
            let classes = keys.iter().map(|key| columns[&(*key, class(item, key))]).collect();
            folds[fold].push(Example { item, features, classes });
        }
        if keys.is_empty() {
            return Err(Error::input(format!("no item has labels called `{name}`")));
        } else if folds.iter().any(Vec::is_empty) {
            return Err(Error::input(format!(
                "a probe needs vectors from {FOLDS} stories or more"
            )));
        }

        let moments = folds.each_ref().map(|fold| Moments::of(fold, columns.len()));
        let right = |weights: &[Vec<f64>], example: &Example| {
            let merits = Vec::from_iter(weights.iter().map(|row| dot(row, &example.features)));
            let best = |group: &std::ops::Range<usize>| {
                group
                    .clone()
                    .reduce(|best, next| if merits[next] > merits[best] { next } else { best })
            };
            let right = groups.iter().zip(&example.classes).filter(|it| best(it.0) == Some(*it.1));
            right.count() as f64 / groups.len() as f64
        };
        for (test, examples) in folds.iter().enumerate() {
            let valid = (test + 1) % FOLDS;
            let mut known = moments[(test + 2) % FOLDS].clone();
            (3..FOLDS).for_each(|later| known.add(&moments[(test + later) % FOLDS]));
            let mut best = (f64::MIN, 0.0);
            for penalty in PENALTIES {
                if observer.cancelled() {
                    return Err(Error::Interrupted);
                }
                let weights = known.solve(penalty);
                let score = folds[valid].iter().map(|it| right(&weights, it)).sum();
                best = if score > best.0 { (score, penalty) } else { best };
            }
            known.add(&moments[valid]);
            let weights = known.solve(best.1);
            examples.iter().for_each(|it| scores[it.item] = right(&weights, it));
        }
        Ok(scores)
    }

    /// Each feature with mean 0 and variance 1, which no label has a part in.
    fn standardised(&self) -> impl Iterator<Item = Vec<f64>> {
        let count = self.vectors.len() as f64;
        let scale = |feature: usize| {
            let values = self.vectors.iter().map(|it| f64::from(it.2[feature]));
            let mean = values.clone().sum::<f64>() / count;
            let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
            (mean, if variance > 1e-20 { variance.sqrt().recip() } else { 0.0 })
        };
        let scales = Vec::from_iter((0..self.vectors[0].2.len()).map(scale));
        self.vectors.iter().map(move |(_, _, vector)| {
            let scaled =
                vector.iter().zip(&scales).map(|(&x, (mean, by))| (f64::from(x) - mean) * by);
            scaled.chain([1.0]).collect()
        })
    }
}

impl Moments {
    fn of(examples: &[Example], classes: usize) -> Self {
        let width = examples[0].features.len();
        let mut gram = Vec::from_iter((1..=width).map(|length| vec![0.0; length]));
        let mut targets = vec![vec![0.0; width]; classes];
        for Example { features, classes, .. } in examples {
            gram.iter_mut().zip(features).for_each(|(row, &by)| add(row, features, by));
            classes.iter().for_each(|&class| add(&mut targets[class], features, 1.0));
        }
        Self { gram, targets, count: examples.len() }
    }

    fn add(&mut self, other: &Self) {
        let own = self.gram.iter_mut().chain(&mut self.targets);
        own.zip(other.gram.iter().chain(&other.targets))
            .for_each(|(row, more)| add(row, more, 1.0));
        self.count += other.count;
    }

    /// Each class's weights, by Cholesky's method. The intercept, which is last, has no penalty.
    fn solve(&self, penalty: f64) -> Vec<Vec<f64>> {
        let width = self.gram.len();
        let mut lower: Vec<Vec<f64>> = Vec::with_capacity(width);
        for (at, row) in self.gram.iter().enumerate() {
            let mut new = forward(&lower, row);
            let ridge = if at + 1 < width { penalty * self.count as f64 } else { 0.0 };
            new.push((row[at] + ridge - dot(&new, &new)).max(f64::MIN_POSITIVE).sqrt());
            lower.push(new);
        }
        let solve = |target: &Vec<f64>| {
            let mut weights = forward(&lower, target);
            for (at, row) in lower.iter().enumerate().rev() {
                weights[at] /= row[at];
                let weight = weights[at];
                add(&mut weights[..at], row, -weight);
            }
            weights
        };
        self.targets.iter().map(solve).collect()
    }
}

/// Solves `lower` x = `right`.
fn forward(lower: &[Vec<f64>], right: &[f64]) -> Vec<f64> {
    let mut solved = Vec::with_capacity(lower.len() + 1);
    for (at, row) in lower.iter().enumerate() {
        solved.push((right[at] - dot(row, &solved)) / row[at]);
    }
    solved
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add(sum: &mut [f64], more: &[f64], times: f64) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += times * more);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_those_of_ridge_regression() {
        // numpy.linalg.solve(X.T @ X + numpy.diag([2, 2, 0]), X.T @ [1, 0, 1, 0])
        let rows = [([1.0, 2.0], 0), ([2.0, 0.0], 1), ([0.0, 1.0], 0), ([3.0, 1.0], 1)];
        let example = |([a, b], class): ([f64; 2], _)| Example {
            item: 0,
            features: vec![a, b, 1.0],
            classes: vec![class],
        };
        let weights = Moments::of(&rows.map(example), 2).solve(0.5);
        for (found, expected) in weights[0].iter().zip([-7.0 / 27.0, 5.0 / 27.0, 19.0 / 27.0]) {
            assert!((found - expected).abs() < 1e-12, "{weights:?}");
        }
    }
}
