//! A network's matrices of weights, or their gradients.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::network::Description;

use crate::device::{Device, Owned};

/// The matrices of [`Description::weights`], in its order.
pub struct Weights<D: Device> {
    pub embedding: Owned<D>,
    pub input: Owned<D>,
    pub recurrent: Owned<D>,
    pub bias: Owned<D>,
    pub output: Owned<D>,
    pub output_bias: Owned<D>,
}

impl<D: Device> Weights<D> {
    pub fn zeros(device: &mut D, description: &Description) -> Self {
        let shapes = description.weights();
        let [embedding, input, recurrent, bias, output, output_bias] =
            std::array::from_fn(|index| shapes[index].1)
                .map(|[rows, columns]| device.zeros(rows, columns));
        Self { embedding, input, recurrent, bias, output, output_bias }
    }

    /// Draws all but the biases uniformly from ±1/√columns, the same on every device.
    pub fn randomise(&mut self, device: &mut D, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for matrix in [&mut self.embedding, &mut self.input, &mut self.recurrent, &mut self.output]
        {
            let bound = (matrix.columns as f32).sqrt().recip();
            let values: Vec<f32> =
                (0..matrix.len()).map(|_| random.random_range(-bound..bound)).collect();
            device.write(matrix.all_mut(), &values);
        }
    }

    pub fn each(&self) -> [&Owned<D>; 6] {
        let Self { embedding, input, recurrent, bias, output, output_bias } = self;
        [embedding, input, recurrent, bias, output, output_bias]
    }

    pub fn each_mut(&mut self) -> [&mut Owned<D>; 6] {
        let Self { embedding, input, recurrent, bias, output, output_bias } = self;
        [embedding, input, recurrent, bias, output, output_bias]
    }
}
