//! The service's messages as typed calls.

use super::{
    Cache, Command, Description, Draw, NetworkId, Part, Request, SERVICE, Sampling, Token, Update,
    Weight, values,
};
use crate::{Failure, Host, Message, Result};

/// A plugin's handle on a network, which lives until it is freed or the instance is destroyed.
#[derive(Debug)]
pub struct Network {
    id: NetworkId,
    description: Description,
}

impl Network {
    /// See [`Request::Create`].
    pub fn create(host: &dyn Host, description: Description, seed: Option<u64>) -> Result<Self> {
        let request = Message::new(&Request::Create { description: description.clone(), seed })?;
        Ok(Self { id: host.service(SERVICE, request)?.control()?, description })
    }

    /// Its shape.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Takes one step of truncated back-propagation.
    pub fn train(
        &self,
        host: &dyn Host,
        inputs: &[Token],
        targets: &[Token],
        update: Update,
    ) -> Result<()> {
        self.send(host, Command::Train(update), &[inputs, targets].concat()).map(drop)
    }

    /// The mean loss of the training steps since the last call, each from before its update.
    /// It waits for the device, so ask only now and then.
    pub fn loss(&self, host: &dyn Host) -> Result<f32> {
        bytemuck::try_pod_read_unaligned(&self.ask(host, Command::Loss)?).map_err(Failure::error)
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
        sampling: Sampling,
        draws: Vec<Draw>,
    ) -> Result<Vec<(Token, f32)>> {
        let reply = self.send(host, Command::Sample { sampling, draws }, inputs)?;
        Ok(values(&reply)?
            .into_iter()
            .map(|[token, bits]: [u32; 2]| (token, f32::from_bits(bits)))
            .collect())
    }

    /// One matrix of [`Description::weights`].
    pub fn weights(&self, host: &dyn Host, weight: Weight, part: Part) -> Result<Vec<f32>> {
        values(&self.ask(host, Command::ReadWeights(weight, part))?)
    }

    /// Replaces one matrix of [`Description::weights`].
    pub fn set_weights(
        &self,
        host: &dyn Host,
        weight: Weight,
        part: Part,
        values: &[f32],
    ) -> Result<()> {
        self.send(host, Command::WriteWeights(weight, part), values).map(drop)
    }

    /// The recurrent state, row after row.
    pub fn state(&self, host: &dyn Host) -> Result<Vec<f32>> {
        values(&self.ask(host, Command::ReadState)?)
    }

    /// Replaces the recurrent state, and so sets the number of rows in a batch.
    pub fn set_state(&self, host: &dyn Host, state: &[f32]) -> Result<()> {
        self.send(host, Command::WriteState, state).map(drop)
    }

    /// What the cache holds, to be given back to [`Self::set_cache`].
    pub fn cache(&self, host: &dyn Host) -> Result<Vec<u8>> {
        self.ask(host, Command::ReadCache)
    }

    /// Turns the cache on with these contents, which may be empty, or turns it off.
    pub fn set_cache(&self, host: &dyn Host, cache: Option<Cache>, contents: &[u8]) -> Result<()> {
        self.send(host, Command::WriteCache(cache), contents).map(drop)
    }

    /// Releases the network's memory.
    pub fn free(self, host: &dyn Host) -> Result<()> {
        host.service(SERVICE, Message::new(&Request::Free(self.id))?).map(drop)
    }

    fn ask(&self, host: &dyn Host, command: Command) -> Result<Vec<u8>> {
        self.send::<u8>(host, command, &[])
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
