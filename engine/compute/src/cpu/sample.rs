//! Draws one row's token.

use storyloom_sdk::network::Sampling;

use super::{softmax::weigh, vector::sum_by};

/// The first column whose cumulative probability is above `chance`.
#[inline(always)]
pub fn sample(scores: &[f32], chance: f32, sampling: Sampling) -> usize {
    const RUN: usize = 256;
    let mut weights = scores.to_vec();
    weigh(&mut weights, sampling.temperature.recip());
    if sampling.top_k < weights.len() || sampling.top_p < 1.0 {
        let least = least_weight(&weights, sampling);
        for weight in &mut weights {
            *weight = if *weight < least { 0.0 } else { *weight };
        }
    }
    let mut sums = Vec::new();
    for run in weights.chunks(RUN) {
        sums.push(sum_by(run, |weight| weight));
    }
    let (run, rest) = pick(&sums, chance * sums.iter().sum::<f32>());
    let start = run * RUN;
    start + pick(&weights[start..weights.len().min(start + RUN)], rest).0
}

/// The greatest weight from which on there are `top_k` weights, or `top_p` of their sum.
/// Positive numbers are ordered as their bits are, so bisection finds it with no sorting.
#[inline(always)]
fn least_weight(weights: &[f32], Sampling { top_k, top_p, .. }: Sampling) -> f32 {
    let wanted = top_p * sum_by(weights, |weight| weight);
    let (mut enough, mut too_few) = (0, 1f32.to_bits() + 1);
    while too_few - enough > 1 {
        let middle = u32::midpoint(enough, too_few);
        let least = f32::from_bits(middle);
        let count = sum_by(weights, |weight| if weight < least { 0.0 } else { 1.0 });
        let sum = sum_by(weights, |weight| if weight < least { 0.0 } else { weight });
        if count >= top_k as f32 || sum >= wanted {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    f32::from_bits(enough)
}

/// The weight that `point` falls in when they are laid end to end, and how far in it falls.
/// If rounding puts it past the end, that is the last weight above zero.
fn pick(weights: &[f32], mut point: f32) -> (usize, f32) {
    let mut picked = (0, point);
    for (index, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        picked = (index, point);
        if point < weight {
            break;
        }
        point -= weight;
    }
    picked
}
