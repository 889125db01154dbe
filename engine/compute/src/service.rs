//! Checks a plugin's requests, and hands them to its networks.

use std::{collections::HashMap, ops::RangeInclusive};

use bytemuck::Pod;
use storyloom_sdk::{
    Failure, Message, Result,
    network::{Command, Description, Draw, NetworkId, PADDING, Request, Token, Update, values},
};

use crate::{
    device::{Device, MAX_VALUES, Owned},
    network::Network,
};

// With these, no shader's loops pass 65,535 turns in all, where Mesa's software driver stops them.
const MAX_VOCABULARY: usize = 1 << 18;
const MAX_WIDTH: usize = 1 << 12;
const MAX_ROWS: usize = 1 << 10;
const MAX_POSITIONS: usize = 1 << 14;

const MAX_NETWORKS: usize = 16;

/// A [`Service`] on whichever device was opened.
pub trait Serve: Send {
    fn serve(&mut self, request: Request, data: &[u8]) -> Result<Message>;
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
                check_description(&description)?;
                within("the number of networks", self.networks.len() + 1, 1..=MAX_NETWORKS)?;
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
    match command {
        Command::Train(update) => {
            let Update { learning_rate, clip } = update;
            within("the learning rate", learning_rate, 0.0..=1e30)?;
            within("the gradient's clip", clip, 1e-30..=1e30)?;
            let (inputs, targets) = inputs_and_targets(network, data)?;
            Ok(bytes(&[network.train(device, &inputs, &targets, update)?]))
        }
        Command::Score => {
            let (inputs, targets) = inputs_and_targets(network, data)?;
            Ok(bytes(&network.score(device, &inputs, &targets)?))
        }
        Command::Step => {
            network.step(device, &inputs(network, data)?);
            Ok(Vec::new())
        }
        Command::Sample { temperature, draws } => {
            let inputs = inputs(network, data)?;
            exactly("inputs", inputs.len(), network.state.rows)?;
            exactly("draws", draws.len(), network.state.rows)?;
            within("the temperature", temperature, 0.0..=1e6)?;
            check_draws(&draws, network.description.vocabulary)?;
            let (tokens, scores) = network.sample(device, &inputs, temperature, &draws)?;
            Ok([bytes(&tokens), bytes(&scores)].concat())
        }
        Command::ReadWeights(name) => device.read(weights(network, &name)?.all()),
        Command::WriteWeights(name) => {
            let (matrix, values) = (weights(network, &name)?, finite(data)?);
            exactly(&format!("values for `{name}`"), values.len(), matrix.len())?;
            device.write(matrix.all_mut(), &values);
            Ok(Vec::new())
        }
        Command::ReadState => device.read(network.state.all()),
        Command::WriteState => {
            let (state, hidden) = (finite(data)?, network.description.hidden);
            let rows = state.len().div_ceil(hidden);
            exactly("values of state", state.len(), rows * hidden)?;
            within("the number of rows", rows, 1..=MAX_ROWS)?;
            network.state = device.upload(&state, hidden);
            Ok(Vec::new())
        }
    }
}

fn check_description(description: &Description) -> Result<()> {
    within("the vocabulary's size", description.vocabulary, 1..=MAX_VOCABULARY)?;
    within("the embedding's size", description.embedding, 1..=MAX_WIDTH)?;
    within("the hidden layer's size", description.hidden, 1..=MAX_WIDTH)?;
    description.weights().into_iter().try_for_each(|(name, [rows, columns])| {
        let what = format!("the number of `{name}` weights ({rows} × {columns})");
        within(&what, rows * columns, 1..=MAX_VALUES)
    })
}

fn check_draws(draws: &[Draw], vocabulary: usize) -> Result<()> {
    within("rows × vocabulary", draws.len() * vocabulary, 1..=MAX_VALUES)?;
    for Draw { chance, forbidden } in draws {
        within("a draw's chance", *chance, 0.0..=1f32.next_down())?;
        within("the number of forbidden tokens", forbidden.len(), 0..=vocabulary - 1)?;
        check_tokens(forbidden, vocabulary)?;
    }
    Ok(())
}

fn check_tokens<'a>(tokens: impl IntoIterator<Item = &'a Token>, vocabulary: usize) -> Result<()> {
    tokens.into_iter().try_for_each(|&token| within("a token", token as usize, 0..=vocabulary - 1))
}

fn inputs<D: Device>(network: &Network<D>, data: &[u8]) -> Result<Vec<Token>> {
    let Description { vocabulary, embedding, hidden, .. } = network.description;
    let (inputs, rows) = (values(data)?, network.state.rows);
    let most = MAX_POSITIONS.min(MAX_VALUES / hidden.max(embedding) - rows);
    within("the number of tokens in a batch", inputs.len(), 1..=most)?;
    if !inputs.len().is_multiple_of(rows) {
        return Err(Failure::Error(format!("{} tokens do not fill {rows} rows", inputs.len())));
    }
    check_tokens(&inputs, vocabulary)?;
    Ok(inputs)
}

fn inputs_and_targets<D: Device>(
    network: &Network<D>,
    data: &[u8],
) -> Result<(Vec<Token>, Vec<Token>)> {
    let (first, second) = data.split_at(data.len() / 8 * 4);
    let (inputs, targets) = (inputs(network, first)?, values(second)?);
    exactly("targets", targets.len(), inputs.len())?;
    check_tokens(
        targets.iter().filter(|&&target| target != PADDING),
        network.description.vocabulary,
    )?;
    Ok((inputs, targets))
}

fn weights<'a, D: Device>(network: &'a mut Network<D>, name: &str) -> Result<&'a mut Owned<D>> {
    (network.description.weights().into_iter().zip(network.weights.each_mut()))
        .find_map(|((known, _), matrix)| (known == name).then_some(matrix))
        .ok_or_else(|| Failure::Error(format!("the network has no weights `{name}`")))
}

fn finite(data: &[u8]) -> Result<Vec<f32>> {
    let values: Vec<f32> = values(data)?;
    match values.iter().position(|value| !value.is_finite()) {
        Some(place) => Err(Failure::Error(format!("value {place} is {}", values[place]))),
        None => Ok(values),
    }
}

fn bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

fn within<T: PartialOrd + std::fmt::Debug>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Failure::Error(format!("{what} is {value:?}, but must be from {least:?} to {most:?}")))
}

fn exactly(what: &str, given: usize, needed: usize) -> Result<()> {
    if given == needed {
        return Ok(());
    }
    Err(Failure::Error(format!("the network needs {needed} {what}, but was given {given}")))
}
