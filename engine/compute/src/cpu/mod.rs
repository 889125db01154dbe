//! The CPU twins of the shaders.
//!
//! Threads share out whole outputs, never the terms of a sum, so their number changes no result.

mod buffer;
mod cell;
mod matmul;
mod panels;
mod sample;
mod softmax;
mod vector;

pub use buffer::OutOfMemory;
use buffer::{Buffer, Pages};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rayon::prelude::*;
use storyloom_sdk::{Result, network::Sampling};
use vector::{hash, sum_by, vectorised};

use crate::device::{
    AdamStep, Device, FORBIDDEN, In, Mask, Matches, Moment, Out, Store, Transpose,
};

/// About how many values are worth handing to another thread.
const GRAIN: usize = 1 << 15;

pub struct Cpu;

impl Device for Cpu {
    type Buffer = Buffer;

    fn buffer(&mut self, len: usize) -> Buffer {
        Buffer { values: Pages::new(len), panels: Default::default() }
    }

    fn capacity(buffer: &Buffer) -> usize {
        buffer.values.len()
    }

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]) {
        cast_slice_mut::<_, u8>(out.values_mut()).copy_from_slice(cast_slice(values));
    }

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>> {
        Ok(cast_slice(matrix.values()).to_vec())
    }

    fn submit(&mut self) -> Result<()> {
        Ok(())
    }

    fn clear(&mut self, out: Out<Self>) {
        out.par_rows().for_each(|row| row.fill(0.0));
    }

    fn copy(&mut self, out: Out<Self>, from: In<Self>) {
        out.par_rows().enumerate().for_each(|(row, out)| out.copy_from_slice(from.row(row)));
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

    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>) {
        let band = matrix.columns.div_ceil(rayon::current_num_threads()).next_multiple_of(64);
        out.values_mut().par_chunks_mut(band).enumerate().for_each(|(index, sums)| {
            (0..matrix.rows).for_each(|row| vector::add(sums, &matrix.row(row)[index * band..]));
        });
    }

    fn dropout(&mut self, values: Out<Self>, Mask { seed, threshold, scale }: Mask) {
        values.par_rows().enumerate().for_each(|(row, values)| {
            let first = (row * values.len()) as u32;
            vectorised!(for (column, value) in values.iter_mut().enumerate() {
                *value *= if hash(first + column as u32, seed) < threshold { 0.0 } else { scale };
            });
        });
    }

    fn cell(&mut self, moment: Moment<Self>, bias: In<Self>) {
        cell::forward(moment, bias.values());
    }

    fn cell_backward(&mut self, moment: Moment<Self>, hidden: Out<Self>, memory: Out<Self>) {
        cell::backward(moment, hidden, memory);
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
            *score = vectorised!(softmax::loss(logits, bias.values(), target as usize, scale));
        });
    }

    fn log_softmax(
        &mut self,
        scores: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        first: usize,
        given: Option<usize>,
    ) {
        scores.par_rows().enumerate().for_each(|(row, scores)| {
            let given = given.map_or(0.0, |column| scores[column]);
            let scores = &mut scores[first..first + logits.columns];
            vectorised!(softmax::logarithms(scores, logits.row(row), bias.values(), given));
        });
    }

    fn recall(&mut self, answers: Out<Self>, matches: Matches<Self>, questions: In<Self>) {
        let Matches { products, entries, sharpness } = matches;
        let rows = answers.values_mut().par_iter_mut().zip(questions.tokens().as_chunks().0);
        rows.enumerate().for_each(|(row, (answer, &[first, end, wanted]))| {
            let span = first as usize..end as usize;
            let (products, entries) = (&products.row(row)[span.clone()], &entries.tokens()[span]);
            let shares = vectorised!(softmax::attention(products, sharpness));
            let found = shares.iter().zip(entries).filter(|&(_, &entry)| entry == wanted);
            *answer = found.map(|(share, _)| share).sum();
        });
    }

    fn favour(&mut self, scores: Out<Self>, matches: Matches<Self>, odds: f32) {
        let Matches { products, entries, sharpness } = matches;
        scores.par_rows().enumerate().for_each(|(row, scores)| {
            let shares = vectorised!(softmax::attention(products.row(row), sharpness));
            for (share, &entry) in shares.into_iter().zip(entries.tokens()) {
                let score = &mut scores[entry as usize];
                if odds * share > 1e-30 {
                    *score = (score.exp() + odds * share).ln();
                }
            }
        });
    }

    fn forbid(&mut self, scores: Out<Self>, places: In<Self>) {
        let scores = scores.values_mut();
        places.tokens().iter().for_each(|&place| scores[place as usize] = FORBIDDEN);
    }

    fn sample(
        &mut self,
        drawn: Out<Self>,
        scores: In<Self>,
        chances: In<Self>,
        sampling: Sampling,
    ) {
        let rows = drawn.values_mut().par_chunks_mut(2).zip(chances.values()).enumerate();
        rows.with_min_len(GRAIN.div_ceil(scores.columns)).for_each(|(row, (drawn, &chance))| {
            let column = vectorised!(sample::sample(scores.row(row), chance, sampling));
            drawn.copy_from_slice(&[f32::from_bits(column as u32), scores.row(row)[column]]);
        });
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
        [means, squares]: [Out<Self>; 2],
        gradient: Out<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    ) {
        let AdamStep { rate, beta1, beta2, epsilon, clip, shrink } = step;
        let scale = clip / squared_norm.values()[0].sqrt().max(clip);
        // A rare word's moments decay into subnormal numbers, on which some processors crawl.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        let [weights, means, squares, gradients] =
            [weights, means, squares, gradient].map(|each| each.values_mut().par_chunks_mut(GRAIN));
        let runs = (weights, means, squares, gradients).into_par_iter();
        runs.for_each(|(weights, means, squares, gradients)| {
            let values = weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares));
            vectorised!(for ((weight, gradient), (mean, square)) in values {
                let gradient = scale * std::mem::take(gradient);
                *mean = flush(beta1 * *mean + (1.0 - beta1) * gradient);
                *square = flush(beta2 * *square + (1.0 - beta2) * gradient * gradient);
                *weight = flush(shrink * *weight - rate * *mean / (square.sqrt() + epsilon));
            });
        });
    }
}
