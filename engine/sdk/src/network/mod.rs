//! The `network` service: a recurrent language model that the engine runs on a GPU or the CPU.
//!
//! Weights, logits and the recurrent state stay on the device. Bulk data is 32-bit values in the
//! machine's byte order. A batch is time-major: each row's first token, then each row's second.

mod client;
mod description;

pub use client::Network;
pub use description::{Cell, Cluster, Description, Weight};
use serde::{Deserialize, Serialize};

use crate::{Failure, Result};

/// The service's name.
pub const SERVICE: &str = "network";

/// A place in the vocabulary.
pub type Token = u32;

/// As an input, this token clears its row's state and the cache, so one row can hold many texts.
pub const START: Token = 0;

/// As a target, this stands for none: the position has no loss.
pub const PADDING: Token = Token::MAX;

/// Names one network among a plugin instance's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NetworkId(pub u64);

/// How one training step changes the weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// How many steps came before this one, since Adam's moments were zero.
    pub step: u64,
    /// Adam's step size.
    pub learning_rate: f32,
    /// A gradient with a greater norm is scaled down to this.
    pub clip: f32,
    /// Each step, all weights but the biases shrink by this share of the learning rate (AdamW).
    pub weight_decay: f32,
    /// The share of values dropped from the embedding and from each layer's output.
    pub dropout: f32,
    /// With `step`, chooses which values are dropped.
    pub seed: u64,
}

/// How every row of a batch picks its next token.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// Divides the log-probabilities; 0 picks the likeliest token.
    pub temperature: f32,
    /// Only this many of the likeliest tokens may be picked; 0 for all.
    pub top_k: usize,
    /// Only the likeliest tokens that together have this probability, after the temperature, may
    /// be picked; 1 for all.
    pub top_p: f32,
}

/// How one row picks its next token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// A uniform random number, at least 0 and under 1.
    pub chance: f32,
    /// Tokens that it must not pick.
    pub forbidden: Vec<Token>,
}

/// A continuous cache (Grave, Joulin and Usunier): the network remembers each token that it reads
/// with its hidden values just before, and expects that token again when those values recur.
///
/// While it is on, `Step` and `Score` take one row, and fill it. `Score` and `Sample` consult it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cache {
    /// How many of the last tokens it holds.
    pub size: usize,
    /// Multiplies the dot products of hidden values, before their softmax.
    pub sharpness: f32,
    /// Its share of each prediction, reached in a line as it fills to 100 tokens.
    pub share: f32,
}

/// The weights of a matrix, or what Adam keeps beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The weights.
    Value,
    /// The moving mean of their gradient.
    Mean,
    /// The moving mean of their gradient's square.
    Square,
}

/// The service's requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Makes a network with one row of zero state and no cache. The reply is its [`NetworkId`].
    Create {
        /// Its shape.
        description: Description,
        /// Seeds its random weights. With none they are zero, ready to be written.
        seed: Option<u64>,
    },
    /// Works on a network.
    Use(NetworkId, Command),
    /// Releases a network.
    Free(NetworkId),
}

/// What a network can do. A batch has as many rows as the state, and moves the state on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Data: inputs, then targets. It has no reply data, so a GPU need not be waited for.
    Train(Update),
    /// Reply data: the mean loss in nats of the targets trained on since this was last asked.
    Loss,
    /// Data: inputs, then targets. Reply data: each target's log-probability, 0 for [`PADDING`].
    Score,
    /// Data: inputs, which only move the state on.
    Step,
    /// Data: one input a row. Reply data: for each row, its next token and that token's
    /// log-probability as `Score` would give it.
    Sample {
        /// What the rows have in common.
        sampling: Sampling,
        /// One for each row.
        draws: Vec<Draw>,
    },
    /// Reply data: one matrix of [`Description::weights`].
    ReadWeights(Weight, Part),
    /// Data: one matrix of [`Description::weights`].
    WriteWeights(Weight, Part),
    /// Reply data: [`Description::state`] values for each row.
    ReadState,
    /// Data: [`Description::state`] values for each row. This sets the number of rows.
    WriteState,
    /// Reply data: the tokens in the cache, then the hidden values of each.
    ReadCache,
    /// Turns the cache on or off. Data: what `ReadCache` gave, or nothing for an empty cache.
    WriteCache(Option<Cache>),
}

/// Reads a message's bulk data as 32-bit values.
pub fn values<T: bytemuck::Pod>(data: &[u8]) -> Result<Vec<T>> {
    if !data.len().is_multiple_of(size_of::<T>()) {
        return Err(Failure::Error(format!("{} bytes are not whole 32-bit values", data.len())));
    }
    Ok(data.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}
