//! The `network` service: a recurrent language model that the engine runs on a GPU or the CPU.
//!
//! Weights, logits and the recurrent state stay on the device. Bulk data is 32-bit values in the
//! machine's byte order. A batch is time-major: each row's first token, then each row's second.

use serde::{Deserialize, Serialize};

use crate::{Failure, Host, Message, Result};

/// The service's name.
pub const SERVICE: &str = "network";

/// A place in the vocabulary.
pub type Token = u32;

/// As an input, this token clears its row's state, so that one row can hold many texts.
pub const START: Token = 0;

/// As a target, this stands for none: the position has no loss.
pub const PADDING: Token = Token::MAX;

/// The kind of recurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    /// `hidden = tanh(input + recurrent + bias)`.
    Elman,
}

/// The shape of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// The recurrence.
    pub cell: Cell,
    /// How many different tokens there are.
    pub vocabulary: usize,
    /// The length of a token's vector.
    pub embedding: usize,
    /// The length of the recurrent state.
    pub hidden: usize,
}

impl Description {
    /// The name and `[rows, columns]` of each row-major matrix of weights.
    pub fn weights(&self) -> Vec<(&'static str, [usize; 2])> {
        let Self { cell: Cell::Elman, vocabulary, embedding, hidden } = *self;
        vec![
            ("embedding", [vocabulary, embedding]),
            ("input", [hidden, embedding]),
            ("recurrent", [hidden, hidden]),
            ("bias", [1, hidden]),
            ("output", [vocabulary, hidden]),
            ("output_bias", [1, vocabulary]),
        ]
    }
}

/// Names one network among a plugin instance's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NetworkId(pub u64);

/// How one training step changes the weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// Adam's step size.
    pub learning_rate: f32,
    /// A gradient with a greater norm is scaled down to this.
    pub clip: f32,
}

/// How one row picks its next token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// A uniform random number, at least 0 and under 1.
    pub chance: f32,
    /// Tokens that it must not pick.
    pub forbidden: Vec<Token>,
}

/// The service's requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Makes a network with one row of zero state. The reply is its [`NetworkId`].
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
    /// Data: inputs, then targets. Reply data: the mean loss in nats, before the update.
    Train(Update),
    /// Data: inputs, then targets. Reply data: each target's log-probability, 0 for [`PADDING`].
    Score,
    /// Data: inputs, which only move the state on.
    Step,
    /// Data: one input a row. Reply data: each row's next token, then the log-probability of each
    /// among the allowed tokens at temperature 1.
    Sample {
        /// Divides the logits; 0 picks the likeliest token.
        temperature: f32,
        /// One for each row.
        draws: Vec<Draw>,
    },
    /// Reply data: the matrix of this name in [`Description::weights`].
    ReadWeights(String),
    /// Data: the matrix of this name.
    WriteWeights(String),
    /// Reply data: `hidden` values for each row.
    ReadState,
    /// Data: `hidden` values for each row. This sets the number of rows.
    WriteState,
}

/// Reads a message's bulk data as 32-bit values.
pub fn values<T: bytemuck::Pod>(data: &[u8]) -> Result<Vec<T>> {
    if !data.len().is_multiple_of(size_of::<T>()) {
        return Err(Failure::Error(format!("{} bytes are not whole 32-bit values", data.len())));
    }
    Ok(data.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

/// A plugin's handle on a network, which lives until it is freed or the instance is destroyed.
#[derive(Debug)]
pub struct Network {
    id: NetworkId,
    description: Description,
}

impl Network {
    /// See [`Request::Create`].
    pub fn create(host: &dyn Host, description: Description, seed: Option<u64>) -> Result<Self> {
        let request = Message::new(&Request::Create { description, seed })?;
        Ok(Self { id: host.service(SERVICE, request)?.control()?, description })
    }

    /// Its shape.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Takes one step of truncated back-propagation, and returns the mean loss before it.
    pub fn train(
        &self,
        host: &dyn Host,
        inputs: &[Token],
        targets: &[Token],
        update: Update,
    ) -> Result<f32> {
        let reply = self.send(host, Command::Train(update), &[inputs, targets].concat())?;
        bytemuck::try_pod_read_unaligned(&reply).map_err(Failure::error)
    }

    /// The log-probability of each target.
    pub fn score(&self, host: &dyn Host, inputs: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        values(&self.send(host, Command::Score, &[inputs, targets].concat())?)
    }

    /// Reads tokens without predicting any.
    pub fn step(&self, host: &dyn Host, inputs: &[Token]) -> Result<()> {
        self.send(host, Command::Step, inputs).map(drop)
    }

    /// Reads one token a row, and draws the next with its log-probability.
    pub fn sample(
        &self,
        host: &dyn Host,
        inputs: &[Token],
        temperature: f32,
        draws: Vec<Draw>,
    ) -> Result<Vec<(Token, f32)>> {
        let reply = self.send(host, Command::Sample { temperature, draws }, inputs)?;
        let (tokens, scores) = reply.split_at(reply.len() / 2);
        Ok(values(tokens)?.into_iter().zip(values(scores)?).collect())
    }

    /// One matrix of [`Description::weights`].
    pub fn weights(&self, host: &dyn Host, name: &str) -> Result<Vec<f32>> {
        values(&self.send::<f32>(host, Command::ReadWeights(name.to_owned()), &[])?)
    }

    /// Replaces one matrix of [`Description::weights`].
    pub fn set_weights(&self, host: &dyn Host, name: &str, weights: &[f32]) -> Result<()> {
        self.send(host, Command::WriteWeights(name.to_owned()), weights).map(drop)
    }

    /// The recurrent state, row after row.
    pub fn state(&self, host: &dyn Host) -> Result<Vec<f32>> {
        values(&self.send::<f32>(host, Command::ReadState, &[])?)
    }

    /// Replaces the recurrent state, and so sets the number of rows in a batch.
    pub fn set_state(&self, host: &dyn Host, state: &[f32]) -> Result<()> {
        self.send(host, Command::WriteState, state).map(drop)
    }

    /// Releases the network's memory.
    pub fn free(self, host: &dyn Host) -> Result<()> {
        host.service(SERVICE, Message::new(&Request::Free(self.id))?).map(drop)
    }

    fn send<T: bytemuck::Pod>(
        &self,
        host: &dyn Host,
        command: Command,
        data: &[T],
    ) -> Result<Vec<u8>> {
        let data = bytemuck::cast_slice(data).to_vec();
        let request = Message::with_data(&Request::Use(self.id, command), data)?;
        Ok(host.service(SERVICE, request)?.data)
    }
}
