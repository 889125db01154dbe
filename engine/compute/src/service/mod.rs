//! Hands a plugin's requests to its networks, once `check` has passed them.

mod check;

use std::collections::HashMap;

use bytemuck::Pod;
use storyloom_sdk::{
    Failure, Message, Result,
    network::{Command, NetworkId, Request},
};

use crate::{device::Device, network::Network};

/// A [`Service`] on whichever device was opened.
pub trait Serve: Send {
    fn serve(&mut self, request: Request, data: &[u8]) -> Result<Message>;
}

/// What is left of a service that cannot go on.
impl Serve for Failure {
    fn serve(&mut self, _: Request, _: &[u8]) -> Result<Message> {
        Err(self.clone())
    }
}

pub struct Service<D: Device> {
    device: D,
    networks: HashMap<NetworkId, Network<D>>,
    created: u64,
}

impl<D: Device> Service<D> {
    pub fn new(device: D) -> Self {
        Self { device, networks: HashMap::new(), created: 0 }
    }
}

impl<D: Device> Serve for Service<D> {
    fn serve(&mut self, request: Request, data: &[u8]) -> Result<Message> {
        match request {
            Request::Create { description, seed } => {
                check::new_network(&description, self.networks.len())?;
                let id = NetworkId(self.created);
                self.created += 1;
                self.networks.insert(id, Network::new(&mut self.device, description, seed));
                Message::new(&id)
            }
            Request::Use(id, command) => {
                let network = self.networks.get_mut(&id).ok_or_else(|| unknown(id))?;
                Message::with_data(&(), obey(&mut self.device, network, command, data)?)
            }
            Request::Free(id) => {
                self.networks.remove(&id).ok_or_else(|| unknown(id))?;
                Message::new(&())
            }
        }
    }
}

pub fn unknown(id: NetworkId) -> Failure {
    Failure::Error(format!("there is no network {}", id.0))
}

/// Carries out a command, and returns the reply's bulk data.
fn obey<D: Device>(
    device: &mut D,
    network: &mut Network<D>,
    command: Command,
    data: &[u8],
) -> Result<Vec<u8>> {
    let (description, rows) = (&network.description, network.rows());
    let cache = network.cache.as_ref().map(|cache| cache.settings);
    match command {
        Command::Train(update) => {
            check::update(update)?;
            let (inputs, targets) = check::inputs_and_targets(description, rows, None, data)?;
            network.train(device, &inputs, &targets, update).map(|()| Vec::new())
        }
        Command::Loss => Ok(bytes(&[network.loss(device)?])),
        Command::Score => {
            let (inputs, targets) = check::inputs_and_targets(description, rows, cache, data)?;
            Ok(bytes(&network.score(device, &inputs, &targets)?))
        }
        Command::Step => {
            let inputs = check::inputs(description, rows, cache, data)?;
            network.step(device, &inputs).map(|()| Vec::new())
        }
        Command::Sample { sampling, draws } => {
            let inputs = check::inputs(description, rows, None, data)?;
            check::sample(description, rows, &inputs, sampling, &draws)?;
            let drawn = network.sample(device, &inputs, sampling, &draws)?.into_iter();
            Ok(bytes(&drawn.map(|(token, score)| [token, score.to_bits()]).collect::<Vec<_>>()))
        }
        Command::ReadWeights(weight, part) => {
            check::weight(description, weight)?;
            let matrix = network.matrix(device, weight, part);
            device.read(matrix.all())
        }
        Command::WriteWeights(weight, part) => {
            check::weights(description, weight, data)?;
            let matrix = network.matrix(device, weight, part);
            device.write(matrix.all_mut(), data);
            Ok(Vec::new())
        }
        Command::ReadState => Ok(bytes(&network.state(device)?)),
        Command::WriteState => {
            let state = check::state(description, data)?;
            network.set_state(device, &state);
            Ok(Vec::new())
        }
        Command::ReadCache => {
            let Some(cache) = &network.cache else { return Ok(Vec::new()) };
            let (tokens, keys) = cache.contents(device)?;
            Ok([bytemuck::cast_slice::<_, u8>(tokens), bytemuck::cast_slice(&keys)].concat())
        }
        Command::WriteCache(settings) => {
            let (tokens, keys) = check::cache(description, settings, data)?;
            network.set_cache(device, settings, tokens, &keys);
            Ok(Vec::new())
        }
    }
}

fn bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}
