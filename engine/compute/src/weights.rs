//! A network's matrices of weights, or something that is kept for each weight.

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::network::{Description, Weight};

use crate::device::{Device, Owned};

/// The matrices of [`Description::weights`].
pub struct Weights<D: Device>(pub BTreeMap<Weight, Owned<D>>);

impl<D: Device> Weights<D> {
    pub fn zeros(device: &mut D, description: &Description) -> Self {
        let zeros = |(weight, [rows, columns]): (_, [_; 2])| (weight, device.zeros(rows, columns));
        Self(description.weights().into_iter().map(zeros).collect())
    }

    /// Draws all but the biases uniformly from ±1/√columns, the same on every device.
    pub fn randomise(&mut self, device: &mut D, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for (_, matrix) in self.0.iter_mut().filter(|&(&weight, _)| !is_bias(weight)) {
            let bound = (matrix.columns as f32).sqrt().recip();
            let values: Vec<f32> =
                (0..matrix.len()).map(|_| random.random_range(-bound..bound)).collect();
            device.write(matrix.all_mut(), &values);
        }
    }
}

pub fn is_bias(weight: Weight) -> bool {
    matches!(weight, Weight::Bias(_) | Weight::OutputBias)
}

impl<D: Device> Index<Weight> for Weights<D> {
    type Output = Owned<D>;

    fn index(&self, weight: Weight) -> &Owned<D> {
        &self.0[&weight]
    }
}

impl<D: Device> IndexMut<Weight> for Weights<D> {
    fn index_mut(&mut self, weight: Weight) -> &mut Owned<D> {
        self.0.get_mut(&weight).expect("the description lists this matrix")
    }
}
