//! The networks that are timed, and text to feed them.

use rand::{
    SeedableRng,
    distr::{Distribution, weighted::WeightedIndex},
};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::network::{Cell, Description, Token, Update};

pub const CELLS: [Cell; 3] = [Cell::Elman, Cell::Gru, Cell::Lstm];

pub const UPDATE: Update =
    Update { step: 0, learning_rate: 0.001, clip: 1.0, weight_decay: 0.0, dropout: 0.0, seed: 0 };

pub struct Model {
    pub name: &'static str,
    /// With an adaptive softmax.
    pub description: Description,
    pub rows: usize,
}

/// A small model, and one of the size that Roemmele's thesis describes, with each cell.
pub fn all() -> impl Iterator<Item = Model> {
    let sizes = [
        ("small", 10_000, 256, 256, 1, [1_000, 4_000], 32),
        ("thesis", 25_000, 300, 500, 2, [2_000, 10_000], 64),
    ];
    sizes.into_iter().flat_map(|(name, vocabulary, embedding, hidden, layers, cutoffs, rows)| {
        CELLS.map(|cell| {
            let (tied, cutoffs) = (false, cutoffs.into());
            let description =
                Description { cell, vocabulary, embedding, hidden, layers, tied, cutoffs };
            Model { name, description, rows }
        })
    })
}

/// Tokens by Zipf's law. None is `START`, which PyTorch's layers do not know.
pub fn text(vocabulary: usize, length: usize) -> Vec<Token> {
    let zipf = WeightedIndex::new((1..vocabulary).map(|rank| 1.0 / rank as f64));
    let ranks = zipf.expect("the weights are positive").sample_iter(ChaCha8Rng::seed_from_u64(0));
    ranks.map(|rank| rank as Token + 1).take(length).collect()
}
