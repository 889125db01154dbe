//! The language model's passes, for any device: an embedding, a stack of layers and a softmax.
//!
//! A batch has one position for each token, time-major. Its arguments were checked by `service`.
//! Each request uploads all that it needs before it computes, so a GPU gets one submission.

mod cache;
mod draw;
mod layer;
mod output;

use cache::Cache;
use draw::Drawer;
use layer::Layer;
use output::Output;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::{
    Result,
    network::{self, Cell, Description, Draw, PADDING, Part, Sampling, Token, Update, Weight},
};

use crate::{
    device::{Device, Mask, Owned},
    optimiser::Adam,
    weights::Weights,
};

pub struct Network<D: Device> {
    pub description: Description,
    pub weights: Weights<D>,
    pub cache: Option<Cache<D>>,
    /// Made when it is first needed.
    adam: Option<Adam<D>>,
    layers: Vec<Layer<D>>,
    output: Output<D>,
    drawer: Drawer<D>,
    tokens: Owned<D>,
    /// What each layer reads, and then what the output reads.
    signals: Vec<Owned<D>>,
    /// The gradient of one of the signals at a time.
    signal_gradient: Owned<D>,
    /// The sum of the scores of the targets trained on since the loss was read, and their number.
    scores: (Owned<D>, usize),
}

impl<D: Device> Network<D> {
    pub fn new(device: &mut D, description: Description, seed: Option<u64>) -> Self {
        let mut weights = Weights::zeros(device, &description);
        if let Some(seed) = seed {
            weights.randomise(device, seed);
        }
        Self {
            weights,
            cache: None,
            adam: None,
            layers: (0..description.layers)
                .map(|at| Layer::new(device, &description, at))
                .collect(),
            output: Output::new(device, &description),
            drawer: Drawer::new(device),
            tokens: device.zeros(0, 1),
            signals: (0..=description.layers).map(|_| device.zeros(0, 1)).collect(),
            signal_gradient: device.zeros(0, 1),
            scores: (device.zeros(1, 1), 0),
            description,
        }
    }

    /// Reads a batch without predicting.
    pub fn step(&mut self, device: &mut D, inputs: &[Token]) -> Result<()> {
        self.forward(device, inputs, &[]);
        self.remember(device, inputs);
        device.submit()
    }

    /// The log-probability of each target.
    pub fn score(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
    ) -> Result<Vec<f32>> {
        self.output.aim(device, targets);
        self.forward(device, inputs, &[]);
        self.remember(device, inputs);
        let top = self.signals[self.layers.len()].all();
        self.output.predict(device, &self.weights, top, None);
        let mut scores = self.output.read_scores(device, targets.len())?;
        if let Some(cache) = &mut self.cache {
            cache.rescore(device, top, targets, &mut scores)?;
        }
        Ok(scores)
    }

    /// Reads one token a row, and draws the next with its log-probability.
    pub fn sample(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        sampling: Sampling,
        draws: &[Draw],
    ) -> Result<Vec<(Token, f32)>> {
        self.drawer.prepare(device, &self.description, draws);
        self.forward(device, inputs, &[]);
        let top = self.signals[self.layers.len()].all();
        let scores = self.output.distribution(device, &self.weights, top);
        let total = match &mut self.cache {
            Some(cache) => cache.favour(device, top, scores.all_mut()),
            None => 1.0,
        };
        let drawn = self.drawer.draw(device, &self.description, scores, sampling)?;
        Ok(drawn.into_iter().map(|(token, score)| (token, score - total.ln())).collect())
    }

    /// One step of truncated back-propagation through time.
    pub fn train(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
        update: Update,
    ) -> Result<()> {
        let mut adam = self.adam.take().unwrap_or_else(|| Adam::new(device, &self.description));
        let masks = masks(update, self.signals.len());
        self.differentiate(device, inputs, targets, &masks, &mut adam.gradients);
        adam.step(device, &mut self.weights, update);
        self.adam = Some(adam);
        device.submit()
    }

    /// The mean loss of the batches that were differentiated since the last call.
    pub fn loss(&mut self, device: &mut D) -> Result<f32> {
        let (sum, count) = &mut self.scores;
        let mean = -device.read::<f32>(sum.all())?[0] / std::mem::take(count).max(1) as f32;
        device.write(sum.all_mut(), &[0f32]);
        Ok(mean)
    }

    /// Adds the gradient of the mean loss to `gradients`. `masks` is empty, or has one a signal.
    pub fn differentiate(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
        masks: &[Mask],
        gradients: &mut Weights<D>,
    ) {
        self.output.aim(device, targets);
        self.forward(device, inputs, masks);
        let Self { weights, layers, tokens, signals, signal_gradient, .. } = self;
        let count = targets.iter().filter(|&&target| target != PADDING).count();
        if count == 0 {
            return;
        }

        let top = signals[layers.len()].all();
        let cleared = device.shape(signal_gradient, top.rows, top.columns);
        device.clear(cleared);
        let scale = 1.0 / count as f32;
        let learning = output::Learning { gradients, top_gradient: signal_gradient, scale };
        self.output.predict(device, weights, top, Some(learning));
        device.column_sums(self.scores.0.all_mut(), self.output.scores());
        self.scores.1 += count;

        for (index, layer) in layers.iter_mut().enumerate().rev() {
            drop_out(device, signal_gradient, masks.get(index + 1));
            let input = signals[index].all();
            layer.backward(device, weights, gradients, input, tokens, signal_gradient);
        }
        drop_out(device, signal_gradient, masks.first());
        let table = &mut gradients[Weight::Embedding];
        let table = table.part_mut(table.rows - self.description.vocabulary..table.rows);
        device.scatter(table, signal_gradient.all(), tokens.all());
    }

    /// Runs the layers from the state, and leaves the state at the batch's end.
    fn forward(&mut self, device: &mut D, inputs: &[Token], masks: &[Mask]) {
        let Self { weights, layers, tokens, signals, .. } = self;
        device.upload(tokens, inputs, 1);
        let table = &weights[Weight::Embedding];
        let table = table.part(table.rows - self.description.vocabulary..table.rows);
        let embedded = device.shape(&mut signals[0], inputs.len(), table.columns);
        device.gather(embedded, table, tokens.all());
        drop_out(device, &mut signals[0], masks.first());
        for (index, layer) in layers.iter_mut().enumerate() {
            let hidden = layer.forward(device, weights, signals[index].all(), tokens);
            let signal = device.shape(&mut signals[index + 1], hidden.rows, hidden.columns);
            device.copy(signal, hidden);
            drop_out(device, &mut signals[index + 1], masks.get(index + 1));
        }
    }

    fn remember(&mut self, device: &mut D, inputs: &[Token]) {
        if let Some((cache, top)) = self.cache.as_mut().zip(self.layers.last()) {
            cache.remember(device, top.before(), inputs);
        }
    }

    pub fn set_cache(
        &mut self,
        device: &mut D,
        settings: Option<network::Cache>,
        tokens: Vec<Token>,
        keys: &[f32],
    ) {
        let cache = |settings| Cache::new(device, &self.description, settings, tokens, keys);
        self.cache = settings.map(cache);
    }

    pub fn matrix(&mut self, device: &mut D, weight: Weight, part: Part) -> &mut Owned<D> {
        let new = || Adam::new(device, &self.description);
        match part {
            Part::Value => &mut self.weights[weight],
            Part::Mean => &mut self.adam.get_or_insert_with(new).means[weight],
            Part::Square => &mut self.adam.get_or_insert_with(new).squares[weight],
        }
    }

    /// How many rows a batch has.
    pub fn rows(&self) -> usize {
        self.layers[0].state.hidden.rows
    }

    /// The state as [`Description::state`] lays it out.
    pub fn state(&mut self, device: &mut D) -> Result<Vec<f32>> {
        let (rows, hidden) = (self.rows(), self.description.hidden);
        let read = self.state_matrices().into_iter().map(|matrix| device.read(matrix.all()));
        let parts: Vec<Vec<f32>> = read.collect::<Result<_>>()?;
        let row = |row| parts.iter().flat_map(move |part| &part[row * hidden..][..hidden]);
        Ok((0..rows).flat_map(row).copied().collect())
    }

    pub fn set_state(&mut self, device: &mut D, state: &[f32]) {
        let (width, hidden) = (self.description.state(), self.description.hidden);
        for (first, matrix) in (0..).step_by(hidden).zip(self.state_matrices()) {
            let part = state.chunks(width).flat_map(|row| &row[first..first + hidden]);
            device.upload(matrix, &part.copied().collect::<Vec<_>>(), hidden);
        }
    }

    fn state_matrices(&mut self) -> Vec<&mut Owned<D>> {
        let states = self.layers.iter_mut().map(|layer| &mut layer.state);
        let (mut memory, hidden): (Vec<_>, Vec<_>) =
            states.map(|state| (&mut state.memory, &mut state.hidden)).unzip();
        memory.retain(|_| self.description.cell == Cell::Lstm);
        memory.into_iter().chain(hidden).collect()
    }
}

/// A step's dropout, the same on every device and after a restart.
pub fn masks(Update { step, dropout, seed, .. }: Update, signals: usize) -> Vec<Mask> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(step);
    let (threshold, scale) = ((dropout * u32::MAX as f32) as u32, 1.0 / (1.0 - dropout));
    let count = if dropout > 0.0 { signals } else { 0 };
    (0..count).map(|_| Mask { seed: random.random(), threshold, scale }).collect()
}

fn drop_out<D: Device>(device: &mut D, values: &mut Owned<D>, mask: Option<&Mask>) {
    if let Some(&mask) = mask {
        device.dropout(values.all_mut(), mask);
    }
}
