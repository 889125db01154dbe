//! The CPU twins of the shaders.
//!
//! Threads share out whole outputs, never the terms of a sum, so their number changes no result.

mod matmul;
mod softmax;
mod vector;

use bytemuck::{Pod, cast_slice};
use rayon::prelude::*;
use storyloom_sdk::{
    Result,
    network::{START, Token},
};
use vector::{sum_by, tanh, vectorised};

use crate::{
    device::{AdamStep, Device, FORBIDDEN, In, Out, Store, Transpose},
    matrix::Matrix,
};

/// About how many values are worth handing to another thread.
const GRAIN: usize = 1 << 15;

pub struct Cpu;

impl<'a> Matrix<&'a Vec<f32>> {
    fn values(self) -> &'a [f32] {
        &self.buffer[self.start..][..self.len()]
    }

    fn tokens(self) -> &'a [Token] {
        cast_slice(self.values())
    }

    fn row(self, row: usize) -> &'a [f32] {
        &self.values()[row * self.columns..][..self.columns]
    }
}

impl<'a> Matrix<&'a mut Vec<f32>> {
    fn values_mut(self) -> &'a mut [f32] {
        let len = self.len();
        &mut self.buffer[self.start..][..len]
    }

    /// Its rows, shared among the threads if there is enough to do.
    fn par_rows(self) -> impl IndexedParallelIterator<Item = &'a mut [f32]> {
        let columns = self.columns;
        self.values_mut().par_chunks_mut(columns).with_min_len(GRAIN.div_ceil(columns))
    }
}

impl Device for Cpu {
    type Buffer = Vec<f32>;

    /// Few enough to stay in the last cache from one operation to the next.
    const LOGITS: usize = 3 << 20;

    fn buffer(&mut self, len: usize) -> Vec<f32> {
        vec![0.0; len]
    }

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]) {
        out.values_mut().copy_from_slice(cast_slice(values));
    }

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>> {
        Ok(cast_slice(matrix.values()).to_vec())
    }

    fn clear(&mut self, out: Out<Self>) {
        out.values_mut().par_chunks_mut(GRAIN).for_each(|values| values.fill(0.0));
    }

    fn copy(&mut self, out: Out<Self>, from: In<Self>) {
        out.values_mut().copy_from_slice(from.values());
    }

    fn gather(&mut self, out: Out<Self>, table: In<Self>, tokens: In<Self>) {
        (out.par_rows().zip(tokens.tokens()))
            .for_each(|(row, &token)| row.copy_from_slice(table.row(token as usize)));
    }

    fn scatter(&mut self, table: Out<Self>, rows: In<Self>, tokens: In<Self>) {
        let table = table.values_mut();
        for (row, &token) in tokens.tokens().iter().enumerate() {
            vector::add(&mut table[token as usize * rows.columns..], rows.row(row));
        }
    }

    fn matmul(
        &mut self,
        out: Out<Self>,
        left: In<Self>,
        right: In<Self>,
        transpose: Transpose,
        store: Store,
    ) {
        matmul::matmul(out, left, right, transpose, store);
    }

    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>, store: Store) {
        const COLUMNS: usize = 1024;
        out.values_mut().par_chunks_mut(COLUMNS).enumerate().for_each(|(index, sums)| {
            if store == Store::Replace {
                sums.fill(0.0);
            }
            (0..matrix.rows).for_each(|row| vector::add(sums, &matrix.row(row)[index * COLUMNS..]));
        });
    }

    fn elman(
        &mut self,
        hidden: Out<Self>,
        input: In<Self>,
        recurrent: In<Self>,
        bias: In<Self>,
        tokens: In<Self>,
    ) {
        hidden.par_rows().enumerate().for_each(|(row, hidden)| {
            let kept = kept(tokens, row);
            let terms = input.row(row).iter().zip(recurrent.row(row)).zip(bias.values());
            vectorised!(for (hidden, ((input, recurrent), bias)) in hidden.iter_mut().zip(terms) {
                *hidden = tanh(input + kept * recurrent + bias);
            });
        });
    }

    fn elman_backward(
        &mut self,
        input: Out<Self>,
        recurrent: Out<Self>,
        gradient: In<Self>,
        hidden: In<Self>,
        tokens: In<Self>,
    ) {
        input.par_rows().zip(recurrent.par_rows()).enumerate().for_each(
            |(row, (input, recurrent))| {
                let kept = kept(tokens, row);
                let given = gradient.row(row).iter().zip(hidden.row(row));
                let outputs = input.iter_mut().zip(recurrent);
                vectorised!(for ((input, recurrent), (gradient, hidden)) in outputs.zip(given) {
                    *input = gradient * (1.0 - hidden * hidden);
                    *recurrent = kept * *input;
                });
            },
        );
    }

    fn softmax_loss(
        &mut self,
        logits: Out<Self>,
        scores: Out<Self>,
        bias: In<Self>,
        targets: In<Self>,
        scale: f32,
    ) {
        let rows = logits.par_rows().zip(targets.tokens());
        rows.zip(scores.values_mut()).for_each(|((logits, &target), score)| {
            *score = vectorised!(softmax::loss(logits, bias.values(), target, scale));
        });
    }

    fn forbid(&mut self, logits: Out<Self>, places: In<Self>) {
        let logits = logits.values_mut();
        places.tokens().iter().for_each(|&place| logits[place as usize] = FORBIDDEN);
    }

    fn sample(
        &mut self,
        tokens: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        chances: In<Self>,
        temperature: f32,
    ) {
        let tokens: &mut [Token] = bytemuck::cast_slice_mut(tokens.values_mut());
        for (row, (token, &chance)) in tokens.iter_mut().zip(chances.values()).enumerate() {
            *token =
                vectorised!(softmax::sample(logits.row(row), bias.values(), chance, temperature));
        }
    }

    fn sum_squares(&mut self, out: Out<Self>, values: In<Self>) {
        let (values, run) = (values.values(), values.len().div_ceil(out.len()));
        let sums = out.values_mut().par_iter_mut().with_min_len(GRAIN.div_ceil(run));
        sums.enumerate().for_each(|(index, sum)| {
            let values = values.chunks(run).nth(index).unwrap_or_default();
            *sum = vectorised!(sum_by(values, |value| value * value));
        });
    }

    fn adam(
        &mut self,
        weights: Out<Self>,
        moments: [Out<Self>; 2],
        gradient: In<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    ) {
        let AdamStep { rate, beta1, beta2, epsilon, clip } = step;
        let scale = clip / squared_norm.values()[0].sqrt().max(clip);
        // A rare word's moments decay into subnormal numbers, on which some processors crawl.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        let [means, squares] = moments.map(|moment| moment.values_mut().par_chunks_mut(GRAIN));
        let weights = weights.values_mut().par_chunks_mut(GRAIN);
        let runs = (weights, means, squares, gradient.values().par_chunks(GRAIN)).into_par_iter();
        runs.for_each(|(weights, means, squares, gradients)| {
            let values = weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares));
            vectorised!(for ((weight, gradient), (mean, square)) in values {
                let gradient = scale * gradient;
                *mean = flush(beta1 * *mean + (1.0 - beta1) * gradient);
                *square = flush(beta2 * *square + (1.0 - beta2) * gradient * gradient);
                *weight -= rate * *mean / (square.sqrt() + epsilon);
            });
        });
    }
}

/// How much of a row's last state counts.
fn kept(tokens: In<Cpu>, row: usize) -> f32 {
    if tokens.tokens()[row] == START { 0.0 } else { 1.0 }
}
