//! A network's shape, and the matrices that follow from it.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

/// The kind of recurrence. The equations and the order of the gates are PyTorch's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    /// `hidden = tanh(input + recurrent + bias)`.
    Elman,
    /// Reset gate, update gate and candidate.
    Gru,
    /// Input gate, forget gate, candidate and output gate.
    Lstm,
}

impl Cell {
    /// How many values it takes in for each hidden value.
    pub fn gates(self) -> usize {
        match self {
            Self::Elman => 1,
            Self::Gru => 3,
            Self::Lstm => 4,
        }
    }
}

/// The shape of a network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// The recurrence.
    pub cell: Cell,
    /// How many different tokens there are.
    pub vocabulary: usize,
    /// The length of a token's vector.
    pub embedding: usize,
    /// How many hidden values a layer has.
    pub hidden: usize,
    /// How many layers are stacked.
    pub layers: usize,
    /// Whether tokens are predicted by the vectors that they are read with.
    pub tied: bool,
    /// The first token of each tail of an adaptive softmax, in order; none for a full softmax.
    /// It pays if common tokens have low numbers.
    pub cutoffs: Vec<usize>,
}

/// Names a matrix of weights. Layers and clusters count from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    /// A row for each token, or if it is tied, for each [entry](Description::entries).
    Embedding,
    /// From a layer's input to its gates.
    Input(usize),
    /// From a layer's last hidden values to its gates.
    Recurrent(usize),
    /// A row for each of a layer's gates. A GRU has a fourth, for its candidate's recurrent term.
    Bias(usize),
    /// From the top layer to the width of a cluster, where these differ.
    Projection(usize),
    /// A row for each of a cluster's entries, unless the embedding is tied.
    Output(usize),
    /// A row of one value for each [entry](Description::entries).
    OutputBias,
}

/// Its name in a file or a message.
impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Embedding => write!(f, "embedding"),
            Self::Input(layer) => write!(f, "input.{layer}"),
            Self::Recurrent(layer) => write!(f, "recurrent.{layer}"),
            Self::Bias(layer) => write!(f, "bias.{layer}"),
            Self::Projection(cluster) => write!(f, "projection.{cluster}"),
            Self::Output(cluster) => write!(f, "output.{cluster}"),
            Self::OutputBias => write!(f, "output_bias"),
        }
    }
}

/// The entries that one softmax chooses among.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    /// Their places among all the [entries](Description::entries).
    pub entries: Range<usize>,
    /// The length of their vectors.
    pub width: usize,
}

impl Description {
    /// How many things the output layer predicts: each tail as a whole, and then each token.
    pub fn entries(&self) -> usize {
        self.cutoffs.len() + self.vocabulary
    }

    /// The head, which holds the tails' entries and the commonest tokens, and then each tail.
    /// Unless it is tied, each is a quarter as wide as the one before.
    pub fn clusters(&self) -> Vec<Cluster> {
        let ends = self.cutoffs.iter().chain([&self.vocabulary]);
        let (mut start, mut width) = (0, self.hidden);
        let cluster = |end| {
            let entries = start..self.cutoffs.len() + end;
            let cluster =
                Cluster { entries, width: if self.tied { self.embedding } else { width } };
            (start, width) = (cluster.entries.end, (width / 4).max(1));
            cluster
        };
        ends.map(cluster).collect()
    }

    /// Each row-major matrix of weights, with its `[rows, columns]`.
    pub fn weights(&self) -> Vec<(Weight, [usize; 2])> {
        let Self { cell, vocabulary, embedding, hidden, layers, tied, .. } = *self;
        let rows = if tied { self.entries() } else { vocabulary };
        let mut weights = vec![(Weight::Embedding, [rows, embedding])];
        for layer in 0..layers {
            let (gates, below) = (cell.gates(), if layer == 0 { embedding } else { hidden });
            weights.push((Weight::Input(layer), [gates * hidden, below]));
            weights.push((Weight::Recurrent(layer), [gates * hidden, hidden]));
            weights.push((Weight::Bias(layer), [gates + usize::from(cell == Cell::Gru), hidden]));
        }
        for (cluster, Cluster { entries, width }) in self.clusters().into_iter().enumerate() {
            if width != hidden {
                weights.push((Weight::Projection(cluster), [width, hidden]));
            }
            if !tied {
                weights.push((Weight::Output(cluster), [entries.len(), width]));
            }
        }
        weights.push((Weight::OutputBias, [self.entries(), 1]));
        weights
    }

    /// How many values one row's state has: in an LSTM each layer's memory, and then each layer's
    /// hidden values. The last `hidden` of them are what the network makes of its text.
    pub fn state(&self) -> usize {
        self.layers * self.hidden * if self.cell == Cell::Lstm { 2 } else { 1 }
    }

    /// The [`Weight::OutputBias`] that predicts each token in proportion to its positive count.
    pub fn unigram_bias(&self, counts: &[f32]) -> Vec<f32> {
        let tails = self.clusters().into_iter().skip(1).map(|Cluster { entries, .. }| {
            counts.iter().skip(entries.start - self.cutoffs.len()).take(entries.len()).sum()
        });
        tails.chain(counts.iter().copied()).map(f32::ln).collect()
    }
}
