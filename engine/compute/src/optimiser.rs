//! Adam, with the gradient clipped to a norm.

use storyloom_sdk::network::Update;

use crate::device::{AdamStep, Device, Owned, Store};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.99;
const EPSILON: f32 = 1e-8;

/// Each gradient's squares are summed in this many runs at once.
const RUNS: usize = 128;

pub struct Adam<D: Device> {
    moments: Vec<[Owned<D>; 2]>,
    squares: Owned<D>,
    squared_norm: Owned<D>,
    steps: i32,
}

impl<D: Device> Adam<D> {
    pub fn new(device: &mut D, weights: &[&Owned<D>]) -> Self {
        let moments = |of: &&Owned<D>| [(); 2].map(|()| device.zeros(of.rows, of.columns));
        Self {
            moments: weights.iter().map(moments).collect(),
            squares: device.zeros(weights.len() * RUNS, 1),
            squared_norm: device.zeros(1, 1),
            steps: 0,
        }
    }

    /// Moves each matrix of weights against its gradient.
    pub fn step(
        &mut self,
        device: &mut D,
        weights: &mut [&mut Owned<D>],
        gradients: &[&Owned<D>],
        update: Update,
    ) {
        for (index, gradient) in gradients.iter().enumerate() {
            device.sum_squares(
                self.squares.part_mut(index * RUNS..(index + 1) * RUNS),
                gradient.all(),
            );
        }
        device.column_sums(self.squared_norm.all_mut(), self.squares.all(), Store::Replace);

        self.steps = self.steps.saturating_add(1);
        let correction = (1.0 - BETA2.powi(self.steps)).sqrt() / (1.0 - BETA1.powi(self.steps));
        let step = AdamStep {
            rate: update.learning_rate * correction,
            beta1: BETA1,
            beta2: BETA2,
            epsilon: EPSILON,
            clip: update.clip,
        };
        for ((weights, gradient), moments) in
            weights.iter_mut().zip(gradients).zip(&mut self.moments)
        {
            let moments = moments.each_mut().map(|moment| moment.all_mut());
            device.adam(weights.all_mut(), moments, gradient.all(), self.squared_norm.all(), step);
        }
    }
}
