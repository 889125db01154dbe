//! The language model's forward and backward passes, for any device.
//!
//! ```text
//! hidden[t] = tanh(embedding[token[t]] × inputᵀ + hidden[t-1] × recurrentᵀ + bias)
//! next[t]   = softmax(hidden[t] × outputᵀ + output_bias)
//! ```
//!
//! A batch has one position for each token, time-major. Its arguments were checked by `service`.

use std::ops::Range;

use storyloom_sdk::{
    Result,
    network::{Description, Draw, PADDING, Token, Update},
};

use crate::{
    device::{
        Device, MAX_VALUES, Owned,
        Store::{Add, Replace},
        Transpose::{Left, Neither, Right},
    },
    optimiser::Adam,
    weights::Weights,
};

pub struct Network<D: Device> {
    pub description: Description,
    pub weights: Weights<D>,
    /// Each row's hidden values after the last token that it read.
    pub state: Owned<D>,
    tape: Tape<D>,
    /// The gradients and their optimiser, from the first training step on.
    training: Option<(Weights<D>, Adam<D>)>,
}

/// What the passes write. It is kept from batch to batch, until one does not fit.
struct Tape<D: Device> {
    /// How many positions the present batch has.
    positions: usize,
    tokens: Owned<D>,
    targets: Owned<D>,
    scores: Owned<D>,
    /// The state before the batch, then the hidden values of each position.
    hidden: Owned<D>,
    hidden_gradient: Owned<D>,
    // The backward pass replaces each of these with its gradient.
    embedded: Owned<D>,
    input: Owned<D>,
    recurrent: Owned<D>,
    logits: Owned<D>,
}

impl<D: Device> Tape<D> {
    fn new(device: &mut D, description: &Description, positions: usize, rows: usize) -> Self {
        let Description { vocabulary, embedding, hidden, .. } = *description;
        // Sampling needs the logits of all rows at once.
        let logit_rows = (D::LOGITS / vocabulary).max(rows).min(MAX_VALUES / vocabulary);
        Self {
            positions,
            tokens: device.zeros(positions, 1),
            targets: device.zeros(positions, 1),
            scores: device.zeros(positions, 1),
            hidden: device.zeros(rows + positions, hidden),
            hidden_gradient: device.zeros(positions, hidden),
            embedded: device.zeros(positions, embedding),
            input: device.zeros(positions, hidden),
            recurrent: device.zeros(positions, hidden),
            logits: device.zeros(logit_rows.min(positions), vocabulary),
        }
    }

    /// The positions of the batch, in runs of even length whose logits fit.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> + use<D> {
        let positions = self.positions;
        let length = positions.div_ceil(positions.div_ceil(self.logits.rows));
        (0..positions).step_by(length).map(move |start| start..positions.min(start + length))
    }
}

impl<D: Device> Network<D> {
    pub fn new(device: &mut D, description: Description, seed: Option<u64>) -> Self {
        let mut weights = Weights::zeros(device, &description);
        if let Some(seed) = seed {
            weights.randomise(device, seed);
        }
        let state = device.zeros(1, description.hidden);
        let tape = Tape::new(device, &description, 1, 1);
        Self { description, weights, state, tape, training: None }
    }

    /// Reads a batch without predicting.
    pub fn step(&mut self, device: &mut D, inputs: &[Token]) {
        self.load(device, inputs);
        self.forward(device);
    }

    /// The log-probability of each target.
    pub fn score(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
    ) -> Result<Vec<f32>> {
        self.load(device, inputs);
        device.write(self.tape.targets.part_mut(0..targets.len()), targets);
        self.forward(device);
        for run in self.tape.runs() {
            self.project(device, run.clone());
            self.softmax_loss(device, run, 0.0);
        }
        device.read(self.tape.scores.part(0..targets.len()))
    }

    /// Reads one token a row, and draws the next. Returns those and their log-probabilities.
    pub fn sample(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        temperature: f32,
        draws: &[Draw],
    ) -> Result<(Vec<Token>, Vec<f32>)> {
        let rows = 0..inputs.len();
        let row_starts = (0..).step_by(self.description.vocabulary);
        let places: Vec<u32> = (draws.iter().zip(row_starts))
            .flat_map(|(draw, start)| draw.forbidden.iter().map(move |token| start + token))
            .collect();
        let places = (!places.is_empty()).then(|| device.upload(&places, 1));
        let chances = device.upload(&draws.iter().map(|draw| draw.chance).collect::<Vec<_>>(), 1);

        self.step(device, inputs);
        self.project(device, rows.clone());
        let Tape { logits, targets, .. } = &mut self.tape;
        if let Some(places) = places {
            device.forbid(logits.part_mut(rows.clone()), places.all());
        }
        device.sample(
            targets.part_mut(rows.clone()),
            logits.part(rows.clone()),
            self.weights.output_bias.all(),
            chances.all(),
            temperature.max(1e-6),
        );
        self.softmax_loss(device, rows.clone(), 0.0);
        let tokens = device.read(self.tape.targets.part(rows.clone()))?;
        Ok((tokens, device.read(self.tape.scores.part(rows))?))
    }

    /// One step of truncated back-propagation through time. Returns the mean loss before it.
    pub fn train(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
        update: Update,
    ) -> Result<f32> {
        let (mut gradients, mut adam) = self.training.take().unwrap_or_else(|| {
            (Weights::zeros(device, &self.description), Adam::new(device, &self.weights.each()))
        });
        let scale = self.differentiate(device, inputs, targets, &mut gradients);
        adam.step(device, &mut self.weights.each_mut(), &gradients.each(), update);
        self.training = Some((gradients, adam));
        let scores: Vec<f32> = device.read(self.tape.scores.part(0..targets.len()))?;
        Ok(-scale * scores.into_iter().map(f64::from).sum::<f64>() as f32)
    }

    /// Finds the gradient of the mean loss, and returns each target's share in that mean.
    pub fn differentiate(
        &mut self,
        device: &mut D,
        inputs: &[Token],
        targets: &[Token],
        gradients: &mut Weights<D>,
    ) -> f32 {
        let scale = 1.0 / targets.iter().filter(|&&target| target != PADDING).count().max(1) as f32;
        self.load(device, inputs);
        device.write(self.tape.targets.part_mut(0..targets.len()), targets);
        self.forward(device);
        for run in self.tape.runs() {
            self.project(device, run.clone());
            self.softmax_loss(device, run.clone(), scale);
            self.project_backward(device, run, gradients);
        }
        self.backward(device, gradients);
        scale
    }

    /// Puts a batch's inputs on the tape.
    fn load(&mut self, device: &mut D, inputs: &[Token]) {
        let (positions, rows) = (inputs.len(), self.state.rows);
        let tape = &mut self.tape;
        if tape.tokens.rows < positions || tape.hidden.rows - tape.tokens.rows < rows {
            *tape = Tape::new(device, &self.description, positions, rows);
        }
        tape.positions = positions;
        device.write(tape.tokens.part_mut(0..positions), inputs);
    }

    /// Runs the recurrence from the state, and leaves the state at the batch's end.
    fn forward(&mut self, device: &mut D) {
        let Self { weights, state, tape, .. } = self;
        let Tape { positions, tokens, hidden, embedded, input, recurrent, .. } = tape;
        let (all, rows) = (|| 0..*positions, state.rows);

        device.gather(embedded.part_mut(all()), weights.embedding.all(), tokens.part(all()));
        device.matmul(
            input.part_mut(all()),
            embedded.part(all()),
            weights.input.all(),
            Right,
            Replace,
        );
        device.copy(hidden.part_mut(0..rows), state.all());
        for start in all().step_by(rows) {
            let now = || start..start + rows;
            let before = hidden.part(now());
            device.matmul(
                recurrent.part_mut(now()),
                before,
                weights.recurrent.all(),
                Right,
                Replace,
            );
            device.elman(
                hidden.part_mut(shift(now(), rows)),
                input.part(now()),
                recurrent.part(now()),
                weights.bias.all(),
                tokens.part(now()),
            );
        }
        device.copy(state.all_mut(), hidden.part(shift(0..rows, *positions)));
    }

    /// Carries the hidden values' gradient back through time, as far as the batch's start.
    fn backward(&mut self, device: &mut D, gradients: &mut Weights<D>) {
        let Self { weights, state, tape, .. } = self;
        let Tape { positions, tokens, hidden, hidden_gradient, embedded, input, recurrent, .. } =
            tape;
        let (all, rows) = (|| 0..*positions, state.rows);

        for start in all().step_by(rows).rev() {
            let now = || start..start + rows;
            device.elman_backward(
                input.part_mut(now()),
                recurrent.part_mut(now()),
                hidden_gradient.part(now()),
                hidden.part(shift(now(), rows)),
                tokens.part(now()),
            );
            if start > 0 {
                let before = hidden_gradient.part_mut(start - rows..start);
                device.matmul(before, recurrent.part(now()), weights.recurrent.all(), Neither, Add);
            }
        }
        let (input, recurrent) = (|| input.part(all()), recurrent.part(all()));
        device.matmul(gradients.recurrent.all_mut(), recurrent, hidden.part(all()), Left, Replace);
        device.column_sums(gradients.bias.all_mut(), input(), Replace);
        device.matmul(gradients.input.all_mut(), input(), embedded.part(all()), Left, Replace);
        device.matmul(embedded.part_mut(all()), input(), weights.input.all(), Neither, Replace);
        device.clear(gradients.embedding.all_mut());
        device.scatter(gradients.embedding.all_mut(), embedded.part(all()), tokens.part(all()));
    }

    /// Finds the logits of a run of positions.
    fn project(&mut self, device: &mut D, run: Range<usize>) {
        let logits = self.tape.logits.part_mut(0..run.len());
        let hidden = self.tape.hidden.part(shift(run, self.state.rows));
        device.matmul(logits, hidden, self.weights.output.all(), Right, Replace);
    }

    /// From the gradient of a run's logits, those of the output layer and the hidden values.
    fn project_backward(&mut self, device: &mut D, run: Range<usize>, gradients: &mut Weights<D>) {
        let store = if run.start == 0 { Replace } else { Add };
        let logits = || self.tape.logits.part(0..run.len());
        let hidden = self.tape.hidden.part(shift(run.clone(), self.state.rows));
        device.matmul(gradients.output.all_mut(), logits(), hidden, Left, store);
        device.column_sums(gradients.output_bias.all_mut(), logits(), store);
        let hidden_gradient = self.tape.hidden_gradient.part_mut(run.clone());
        device.matmul(hidden_gradient, logits(), self.weights.output.all(), Neither, Replace);
    }

    fn softmax_loss(&mut self, device: &mut D, run: Range<usize>, scale: f32) {
        let Tape { logits, scores, targets, .. } = &mut self.tape;
        device.softmax_loss(
            logits.part_mut(0..run.len()),
            scores.part_mut(run.clone()),
            self.weights.output_bias.all(),
            targets.part(run),
            scale,
        );
    }
}

fn shift(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
