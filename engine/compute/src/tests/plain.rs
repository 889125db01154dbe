//! The network's equations, one token at a time in double precision, as the papers give them.

use std::collections::BTreeMap;

use storyloom_sdk::network::{Cache, Cell, Description, PADDING, START, Token, Weight};

#[derive(Clone)]
pub struct Plain {
    pub description: Description,
    pub weights: BTreeMap<Weight, Vec<f64>>,
    /// Each row's, as the service lays it out.
    pub states: Vec<Vec<f64>>,
    /// What dropout multiplies each signal by, position after position; none for no dropout.
    pub factors: Vec<Vec<f32>>,
    pub cache: Option<Cache>,
    pub remembered: Vec<(Vec<f64>, Token)>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn times(matrix: &[f64], vector: &[f64]) -> Vec<f64> {
    matrix.chunks(vector.len()).map(|row| dot(row, vector)).collect()
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

pub fn softmax(logits: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let odds: Vec<f64> = logits.into_iter().map(f64::exp).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}

impl Plain {
    pub fn scores(&mut self, inputs: &[Token], targets: &[Token]) -> Vec<f64> {
        let score = |(position, (&token, &target))| match (self.read(position, token), target) {
            (_, PADDING) => 0.0,
            (next, target) => next[target as usize].ln(),
        };
        inputs.iter().zip(targets).enumerate().map(score).collect()
    }

    /// Each token's probability of coming next.
    pub fn read(&mut self, position: usize, token: Token) -> Vec<f64> {
        let Description { cell, vocabulary, embedding, hidden, layers, .. } = self.description;
        let rows = self.states.len();
        let state = &mut self.states[position % rows];
        self.remembered.push((state[state.len() - hidden..].to_vec(), token));
        if token == START {
            state.fill(0.0);
            self.remembered.clear();
        }
        let dropped = |signal: usize, values: &[f64]| -> Vec<f64> {
            let factor =
                |i| self.factors.get(signal).map_or(1.0, |all| all[position * values.len() + i]);
            values.iter().enumerate().map(|(i, value)| value * f64::from(factor(i))).collect()
        };

        let table = &self.weights[&Weight::Embedding];
        let table = &table[table.len() - vocabulary * embedding..];
        let mut signal = dropped(0, &table[token as usize * embedding..][..embedding]);
        let split = state.len() - layers * hidden;
        let (memories, hiddens) = state.split_at_mut(split);
        for (layer, h) in hiddens.chunks_mut(hidden).enumerate() {
            let x = times(&self.weights[&Weight::Input(layer)], &signal);
            let r = times(&self.weights[&Weight::Recurrent(layer)], h);
            let b = &self.weights[&Weight::Bias(layer)];
            for (i, h) in h.iter_mut().enumerate() {
                let sum = |gate| x[gate * hidden + i] + r[gate * hidden + i] + b[gate * hidden + i];
                *h = match cell {
                    Cell::Elman => sum(0).tanh(),
                    Cell::Gru => {
                        let at = 2 * hidden + i;
                        let n = (x[at] + b[at] + sigmoid(sum(0)) * (r[at] + b[at + hidden])).tanh();
                        (1.0 - sigmoid(sum(1))) * n + sigmoid(sum(1)) * *h
                    }
                    Cell::Lstm => {
                        let c = &mut memories[layer * hidden + i];
                        *c = sigmoid(sum(1)) * *c + sigmoid(sum(0)) * sum(2).tanh();
                        sigmoid(sum(3)) * c.tanh()
                    }
                };
            }
            signal = dropped(layer + 1, h);
        }
        self.with_cache(self.predict(&signal), &signal)
    }

    fn predict(&self, top: &[f64]) -> Vec<f64> {
        let mut entries: Vec<f64> = Vec::new();
        for (index, cluster) in self.description.clusters().into_iter().enumerate() {
            let projection = self.weights.get(&Weight::Projection(index));
            let narrow = projection.map_or(top.to_vec(), |projection| times(projection, top));
            let logits = match self.weights.get(&Weight::Output(index)) {
                Some(table) => times(table, &narrow),
                None => times(&self.weights[&Weight::Embedding], &narrow)[cluster.entries.clone()]
                    .into(),
            };
            let bias = &self.weights[&Weight::OutputBias][cluster.entries];
            let whole = if index == 0 { 1.0 } else { entries[index - 1] };
            let within = softmax(logits.iter().zip(bias).map(|(logit, bias)| logit + bias));
            entries.extend(within.into_iter().map(|share| whole * share));
        }
        entries.split_off(self.description.cutoffs.len())
    }

    pub fn with_cache(&self, mut next: Vec<f64>, top: &[f64]) -> Vec<f64> {
        let Some(Cache { size, sharpness, share }) = self.cache else { return next };
        let recent = &self.remembered[self.remembered.len().saturating_sub(size)..];
        let share = f64::from(share) * (recent.len() as f64 / 100.0).min(1.0);
        next.iter_mut().for_each(|probability| *probability *= 1.0 - share);
        let attention = softmax(recent.iter().map(|(key, _)| f64::from(sharpness) * dot(key, top)));
        for ((_, token), attention) in recent.iter().zip(attention) {
            next[*token as usize] += share * attention;
        }
        next
    }
}
