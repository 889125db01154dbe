//! All of a run that changes as it goes, to and from the tensors of one file.
//!
//! The weights under their plain names are the model to use: the best so far, or else the latest.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use storyloom_sdk::{
    Host, Result,
    network::{Network, Part, Weight},
};

use crate::files::{Tensor, Tensors};

const PARTS: [(&str, Part); 3] =
    [("latest", Part::Value), ("mean", Part::Mean), ("square", Part::Square)];
const STATE: &str = "state";

/// How far a run has come.
#[derive(Default, Serialize, Deserialize)]
pub struct Standing {
    /// How many steps have been taken.
    pub step: u64,
    /// How many had been when the run last took stock.
    pub reviewed: u64,
    pub best: Option<Best>,
}

/// The network when its validation loss was least.
#[derive(Serialize, Deserialize)]
pub struct Best {
    pub step: u64,
    pub loss: f64,
    #[serde(skip)]
    pub weights: Vec<Vec<f32>>,
}

impl Standing {
    /// None if the tensors are those of a finished model.
    pub fn restore(
        mut tensors: Tensors,
        network: &Network,
        rows: usize,
        host: &dyn Host,
    ) -> Result<Option<Self>> {
        let Some(mut standing) = tensors.note::<Self>()? else { return Ok(None) };
        for (weight, shape) in network.description().weights() {
            if let Some(best) = &mut standing.best {
                best.weights.push(tensors.read(weight, shape)?);
            }
            for (prefix, part) in PARTS {
                let values = tensors.read(format_args!("{prefix}.{weight}"), shape)?;
                network.set_weights(host, weight, part, &values)?;
            }
        }
        network.set_state(host, &tensors.read(STATE, [rows, network.description().state()])?)?;
        Ok(Some(standing))
    }

    /// The weights to use.
    pub fn model<'a>(&'a self, network: &'a Network, host: &'a dyn Host) -> Vec<Tensor<'a>> {
        let weights = network.description().weights().into_iter().enumerate();
        let tensor = |(index, (weight, shape)): (usize, (Weight, _))| Tensor {
            name: weight.to_string(),
            shape,
            fetch: Box::new(move || match &self.best {
                Some(best) => Ok(Cow::Borrowed(&best.weights[index][..])),
                None => network.weights(host, weight, Part::Value).map(Cow::Owned),
            }),
        };
        weights.map(tensor).collect()
    }

    /// Those, and what it takes to go on.
    pub fn checkpoint<'a>(
        &'a self,
        network: &'a Network,
        rows: usize,
        host: &'a dyn Host,
    ) -> Vec<Tensor<'a>> {
        let mut tensors = self.model(network, host);
        for (weight, shape) in network.description().weights() {
            tensors.extend(PARTS.map(|(prefix, part)| Tensor {
                name: format!("{prefix}.{weight}"),
                shape,
                fetch: Box::new(move || network.weights(host, weight, part).map(Cow::Owned)),
            }));
        }
        let shape = [rows, network.description().state()];
        let fetch = Box::new(move || network.state(host).map(Cow::Owned));
        tensors.push(Tensor { name: STATE.into(), shape, fetch });
        tensors
    }
}
