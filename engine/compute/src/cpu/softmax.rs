//! One row's softmax, for its loss or for a draw.

use storyloom_sdk::network::{PADDING, Token};

use super::vector::{exp, maximum, sum_by};

/// Returns the target's log-probability, and turns the logits into the loss's scaled gradient.
#[inline(always)]
pub fn loss(logits: &mut [f32], bias: &[f32], target: Token, scale: f32) -> f32 {
    if target == PADDING {
        logits.fill(0.0);
        return 0.0;
    }
    let target = target as usize;
    let logit = logits[target] + bias[target];
    let greatest = weigh(logits, bias, 1.0);
    let total = sum_by(logits, |weight| weight);
    let share = scale / total;
    for weight in logits.iter_mut() {
        *weight *= share;
    }
    logits[target] -= scale;
    logit - greatest - total.ln()
}

/// The first token whose cumulative probability is above `chance`.
#[inline(always)]
pub fn sample(logits: &[f32], bias: &[f32], chance: f32, temperature: f32) -> Token {
    const RUN: usize = 256;
    let mut weights = logits.to_vec();
    weigh(&mut weights, bias, temperature);
    let mut sums = Vec::new();
    for run in weights.chunks(RUN) {
        sums.push(sum_by(run, |weight| weight));
    }
    let (run, rest) = pick(&sums, chance * sums.iter().sum::<f32>());
    let start = run * RUN;
    (start + pick(&weights[start..weights.len().min(start + RUN)], rest).0) as Token
}

/// Turns logits into weights in proportion to their probabilities. Returns the greatest logit.
#[inline(always)]
fn weigh(logits: &mut [f32], bias: &[f32], temperature: f32) -> f32 {
    for (logit, bias) in logits.iter_mut().zip(bias) {
        *logit += bias;
    }
    let (greatest, sharpness) = (maximum(logits), temperature.recip());
    for logit in logits {
        *logit = exp((*logit - greatest) * sharpness);
    }
    greatest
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
