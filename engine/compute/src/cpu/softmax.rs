//! One row's softmax: over the output's logits, or over the cache's matches.

use super::vector::{exp, maximum, sum_by};

/// Returns the target's log-probability, and turns the logits into the loss's scaled gradient.
#[inline(always)]
pub fn loss(logits: &mut [f32], bias: &[f32], target: usize, scale: f32) -> f32 {
    for (logit, bias) in logits.iter_mut().zip(bias) {
        *logit += bias;
    }
    let logit = logits[target];
    let greatest = weigh(logits, 1.0);
    let total = sum_by(logits, |weight| weight);
    let share = scale / total;
    for weight in logits.iter_mut() {
        *weight *= share;
    }
    logits[target] -= scale;
    logit - greatest - total.ln()
}

/// `scores = given + ln softmax(logits + bias)`
#[inline(always)]
pub fn logarithms(scores: &mut [f32], logits: &[f32], bias: &[f32], given: f32) {
    for (score, (logit, bias)) in scores.iter_mut().zip(logits.iter().zip(bias)) {
        *score = logit + bias;
    }
    let greatest = maximum(scores);
    let total = sum_by(
        scores,
        #[inline(always)]
        |score| exp(score - greatest),
    );
    let shift = given - total.ln();
    for score in scores {
        *score = *score - greatest + shift;
    }
}

/// `softmax(sharpness × products)`
#[inline(always)]
pub fn attention(products: &[f32], sharpness: f32) -> Vec<f32> {
    let mut weights = products.to_vec();
    weigh(&mut weights, sharpness);
    let total = sum_by(&weights, |weight| weight);
    for weight in &mut weights {
        *weight /= total;
    }
    weights
}

/// Turns logits into weights in proportion to their probabilities, the greatest being 1.
/// Returns the greatest logit.
#[inline(always)]
pub fn weigh(logits: &mut [f32], sharpness: f32) -> f32 {
    let greatest = maximum(logits);
    for logit in logits {
        *logit = exp((*logit - greatest) * sharpness);
    }
    greatest
}
