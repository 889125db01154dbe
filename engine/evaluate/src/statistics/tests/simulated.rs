//! How often each method errs on simulated data whose truth is known. The aim is 5%.

use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Rng;

use crate::statistics::*;

/// The standard error of a rate of 5% is then 0.5%.
const RUNS: usize = 2000;

/// Twelve clusters, the largest with a third of all values.
const SIZES: [usize; 12] = [30, 15, 12, 8, 6, 5, 4, 3, 3, 2, 1, 1];

fn rate(mut errs: impl FnMut(&mut Rng) -> bool) -> f64 {
    let mut rng = Rng::seed_from_u64(7);
    (0..RUNS).filter(|_| errs(&mut rng)).count() as f64 / RUNS as f64
}

#[track_caller]
fn is_between(rate: f64, least: f64, most: f64) {
    assert!((least..=most).contains(&rate), "{rate}");
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt() * (TAU * rng.random::<f64>()).cos()
}

fn sample(rng: &mut Rng, n: usize, deviation: f64) -> Vec<f64> {
    (0..n).map(|_| normal(rng) * deviation).collect()
}

fn finds(estimate: Result<Estimate>) -> bool {
    estimate.unwrap().test(Tail::Both).p < 0.05
}

fn misses(interval: Interval, truth: f64) -> bool {
    !(interval.low..=interval.high).contains(&truth)
}

/// Values about zero, half of whose variance is their cluster's.
fn clustered(rng: &mut Rng) -> (Vec<f64>, Vec<usize>) {
    let levels = sample(rng, SIZES.len(), 1.0);
    let clusters = SIZES.iter().enumerate().flat_map(|(cluster, &size)| vec![cluster; size]);
    clusters.map(|cluster| (levels[cluster] + normal(rng), cluster)).unzip()
}

#[test]
fn independent_values_give_one_false_finding_in_twenty() {
    is_between(
        rate(|rng| misses(mean(&sample(rng, 5, 1.0)).unwrap().interval(), 0.0)),
        0.035,
        0.065,
    );
    let group = |rng: &mut Rng, n, deviation| Summary::of(&sample(rng, n, deviation)).unwrap();
    is_between(rate(|rng| finds(welch(group(rng, 8, 3.0), group(rng, 30, 1.0)))), 0.035, 0.065);
    let one_tail = rate(|rng| {
        pooled(group(rng, 16, 1.0), group(rng, 16, 1.0)).unwrap().test(Tail::Less).p < 0.05
    });
    is_between(one_tail, 0.035, 0.065);
}

#[test]
fn uneven_clusters_fool_a_plain_test_and_not_a_clustered_one() {
    is_between(rate(|rng| finds(mean(&clustered(rng).0))), 0.3, 1.0);
    let of_mean = rate(|rng| {
        let (values, clusters) = clustered(rng);
        misses(clustered_mean(&values, &clusters).unwrap().interval(), 0.0)
    });
    is_between(of_mean, 0.02, 0.065);
    let of_pairs = rate(|rng| {
        let ((a, clusters), (b, _)) = (clustered(rng), clustered(rng));
        finds(clustered_paired(&a, &b, &clusters))
    });
    is_between(of_pairs, 0.02, 0.065);
}

#[test]
fn writers_who_each_meet_two_generators_at_random_give_no_excess_of_false_findings() {
    let found = rate(|rng| {
        let ((own, writers), (taste, _)) = (clustered(rng), clustered(rng));
        let (mut a, mut b) = (Vec::new(), Vec::new());
        for (at, writer) in writers.into_iter().enumerate() {
            if rng.random() {
                a.push((writer, own[at] + taste[at] / 2.0));
            } else {
                b.push((writer, own[at] - taste[at] / 2.0));
            }
        }
        finds(clustered_difference(&a, &b))
    });
    is_between(found, 0.01, 0.065);
}

#[test]
fn the_interval_of_a_loss_per_token_covers_the_truth() {
    let missed = rate(|rng| {
        let story = |_| {
            let weight = (5.0 + normal(rng)).exp().ceil();
            Total { sum: weight * (4.5 + 0.3 * normal(rng)) + weight.sqrt() * normal(rng), weight }
        };
        misses(ratio(&Vec::from_iter((0..30).map(story))).unwrap().interval(), 4.5)
    });
    is_between(missed, 0.02, 0.065);
}

#[test]
fn the_interval_of_a_rare_clustered_share_covers_the_truth() {
    let missed = rate(|rng| {
        let item = |_| {
            let chance = if rng.random_bool(0.05) { 0.6 } else { 0.0 };
            Total { sum: (0..5).filter(|_| rng.random_bool(chance)).count() as f64, weight: 5.0 }
        };
        misses(clustered_share(&Vec::from_iter((0..40).map(item))).unwrap(), 0.03)
    });
    is_between(missed, 0.0, 0.065);
}

#[test]
fn a_study_of_the_advised_size_has_the_power_asked_for() {
    let n = raters_needed(0.6, Design { power: 0.8, alpha: 0.05, tail: Tail::Greater }).unwrap();
    let found = rate(|rng| {
        let [a, b] = [(); 2].map(|()| Summary::of(&sample(rng, n, 1.0)).unwrap());
        pooled(Summary { mean: a.mean + 0.6, ..a }, b).unwrap().test(Tail::Greater).p < 0.05
    });
    is_between(found, 0.78, 0.84);
}
