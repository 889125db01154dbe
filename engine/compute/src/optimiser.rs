//! AdamW, with the gradient clipped to a norm.

use storyloom_sdk::network::{Description, Update};

use crate::{
    device::{AdamStep, Device, Owned},
    weights::{Weights, is_bias},
};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.99;
const EPSILON: f32 = 1e-8;

/// Each gradient's squares are summed in this many runs at once.
const RUNS: usize = 128;

pub struct Adam<D: Device> {
    /// The backward pass adds to these, and a step leaves them zero.
    pub gradients: Weights<D>,
    pub means: Weights<D>,
    pub squares: Weights<D>,
    run_sums: Owned<D>,
    squared_norm: Owned<D>,
}

impl<D: Device> Adam<D> {
    pub fn new(device: &mut D, description: &Description) -> Self {
        let [gradients, means, squares] = [(); 3].map(|()| Weights::zeros(device, description));
        let run_sums = device.zeros(gradients.0.len() * RUNS, 1);
        Self { gradients, means, squares, run_sums, squared_norm: device.zeros(1, 1) }
    }

    /// Moves each matrix of weights against its gradient.
    pub fn step(&mut self, device: &mut D, weights: &mut Weights<D>, update: Update) {
        for (first, gradient) in (0..).step_by(RUNS).zip(self.gradients.0.values()) {
            device.sum_squares(self.run_sums.part_mut(first..first + RUNS), gradient.all());
        }
        device.clear(self.squared_norm.all_mut());
        device.column_sums(self.squared_norm.all_mut(), self.run_sums.all());

        // The moments start at zero, and have come this far towards their true means.
        let [mean, square] = [BETA1, BETA2].map(|beta| 1.0 - beta.powf(update.step as f32 + 1.0));
        for (&weight, values) in &mut weights.0 {
            let decay = if is_bias(weight) { 0.0 } else { update.weight_decay };
            let step = AdamStep {
                rate: update.learning_rate * square.sqrt() / mean,
                beta1: BETA1,
                beta2: BETA2,
                epsilon: EPSILON * square.sqrt(),
                clip: update.clip,
                shrink: (1.0 - update.learning_rate * decay).max(0.0),
            };
            let moments = [self.means[weight].all_mut(), self.squares[weight].all_mut()];
            let gradient = self.gradients[weight].all_mut();
            device.adam(values.all_mut(), moments, gradient, self.squared_norm.all(), step);
        }
    }
}
