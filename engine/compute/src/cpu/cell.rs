//! The three cells, forward and backward, a row at a time.

use rayon::prelude::*;
use storyloom_sdk::network::{Cell, START};

use super::{
    Cpu, GRAIN,
    vector::{sigmoid, tanh, vectorised},
};
use crate::device::{Moment, Out};

/// One row of a [`Moment`].
struct Row<'a> {
    gates: &'a mut [f32],
    recurrent: &'a mut [f32],
    hidden: Change<'a>,
    memory: Change<'a>,
    /// How much of the state before counts: none at the start of a text.
    kept: f32,
}

struct Change<'a> {
    before: &'a mut [f32],
    after: &'a mut [f32],
}

pub fn forward(moment: Moment<Cpu>, bias: &[f32]) {
    let cell = moment.cell;
    rows(moment).for_each(|row| {
        vectorised!(match cell {
            Cell::Elman => elman(row, bias),
            Cell::Gru => gru(row, bias),
            Cell::Lstm => lstm(row, bias),
        })
    });
}

pub fn backward(moment: Moment<Cpu>, hidden_gradient: Out<Cpu>, memory_gradient: Out<Cpu>) {
    let (cell, width) = (moment.cell, memory_gradient.columns);
    let gradients =
        changes(hidden_gradient).zip(memory_gradient.values_mut().par_chunks_mut(width));
    rows(moment).zip(gradients).for_each(|(row, (hidden, memory))| {
        vectorised!(match cell {
            Cell::Elman => elman_backward(row, hidden.after),
            Cell::Gru => gru_backward(row, hidden),
            Cell::Lstm => lstm_backward(row, hidden.after, memory),
        })
    });
}

fn rows(moment: Moment<'_, Cpu>) -> impl IndexedParallelIterator<Item = Row<'_>> {
    let Moment { gates, recurrent, hidden, memory, tokens, .. } = moment;
    let width = gates.columns;
    let [gates, recurrent] = [gates, recurrent].map(|each| each.values_mut().par_chunks_mut(width));
    let rows = (gates, recurrent, changes(hidden), changes(memory), tokens.tokens());
    rows.into_par_iter().with_min_len((GRAIN / 4).div_ceil(width)).map(
        |(gates, recurrent, hidden, memory, &token)| Row {
            gates,
            recurrent,
            hidden,
            memory,
            kept: f32::from(token != START),
        },
    )
}

fn changes(both: Out<'_, Cpu>) -> impl IndexedParallelIterator<Item = Change<'_>> {
    let (width, half) = (both.columns, both.len() / 2);
    let (before, after) = both.values_mut().split_at_mut(half);
    let pairs = before.par_chunks_mut(width).zip(after.par_chunks_mut(width));
    pairs.map(|(before, after)| Change { before, after })
}

/// The values of each gate. Knowing their lengths, the compiler can vectorise a loop over them.
#[inline(always)]
fn split<const GATES: usize>(mut values: &mut [f32], width: usize) -> [&mut [f32]; GATES] {
    let mut gates: [&mut [f32]; GATES] = std::array::from_fn(|_| Default::default());
    for gate in &mut gates {
        (*gate, values) = values.split_at_mut(width);
    }
    gates
}

/// `gates = squash(gates + kept × recurrent + bias)`, as far as `gates` goes.
#[inline(always)]
fn open(
    gates: &mut [f32],
    recurrent: &[f32],
    bias: &[f32],
    kept: f32,
    squash: impl Fn(f32) -> f32,
) {
    for (gate, (recurrent, bias)) in gates.iter_mut().zip(recurrent.iter().zip(bias)) {
        *gate = squash(*gate + kept * recurrent + bias);
    }
}

/// The recurrent terms were added to the input's, so they have the same gradient.
#[inline(always)]
fn pass_on(recurrent: &mut [f32], gates: &[f32], kept: f32) {
    for (recurrent, gate) in recurrent.iter_mut().zip(gates) {
        *recurrent = kept * gate;
    }
}

#[inline(always)]
fn elman(Row { gates, recurrent, hidden, kept, .. }: Row, bias: &[f32]) {
    open(gates, recurrent, bias, kept, tanh);
    hidden.after.copy_from_slice(gates);
}

#[inline(always)]
fn elman_backward(Row { gates, recurrent, kept, .. }: Row, gradient: &[f32]) {
    for (gate, gradient) in gates.iter_mut().zip(gradient) {
        *gate = gradient * (1.0 - *gate * *gate);
    }
    pass_on(recurrent, gates, kept);
}

#[inline(always)]
fn gru(Row { gates, recurrent, hidden, memory, kept }: Row, bias: &[f32]) {
    let width = hidden.after.len();
    open(&mut gates[..2 * width], recurrent, bias, kept, sigmoid);
    let [reset, update, candidate] = split(gates, width);
    let (recurrent, term) = (&recurrent[2 * width..][..width], &mut memory.after[..width]);
    let (input_bias, recurrent_bias) = (&bias[2 * width..][..width], &bias[3 * width..][..width]);
    let before = &hidden.before[..width];
    for i in 0..width {
        term[i] = kept * recurrent[i] + recurrent_bias[i];
        candidate[i] = tanh(candidate[i] + input_bias[i] + reset[i] * term[i]);
        hidden.after[i] = candidate[i] + update[i] * (kept * before[i] - candidate[i]);
    }
}

#[inline(always)]
fn gru_backward(Row { gates, recurrent, hidden, memory, kept }: Row, gradient: Change) {
    let width = hidden.after.len();
    let [reset, update, candidate] = split(gates, width);
    let (before, term) = (&hidden.before[..width], &mut memory.after[..width]);
    let (given, direct) = (&gradient.after[..width], &mut gradient.before[..width]);
    for i in 0..width {
        let (r, z, n) = (reset[i], update[i], candidate[i]);
        let inner = given[i] * (1.0 - z) * (1.0 - n * n);
        direct[i] += kept * z * given[i];
        reset[i] = inner * term[i] * r * (1.0 - r);
        update[i] = given[i] * (kept * before[i] - n) * z * (1.0 - z);
        candidate[i] = inner;
        term[i] = inner * r;
    }
    pass_on(recurrent, &gates[..2 * width], kept);
    pass_on(&mut recurrent[2 * width..], term, kept);
}

#[inline(always)]
fn lstm(Row { gates, recurrent, hidden, memory, kept }: Row, bias: &[f32]) {
    let width = hidden.after.len();
    let (third, fourth) = (2 * width, 3 * width);
    open(&mut gates[..third], recurrent, bias, kept, sigmoid);
    open(&mut gates[third..fourth], &recurrent[third..], &bias[third..], kept, tanh);
    open(&mut gates[fourth..], &recurrent[fourth..], &bias[fourth..], kept, sigmoid);
    let [input, forget, candidate, output] = split(gates, width);
    let (before, after) = (&memory.before[..width], &mut memory.after[..width]);
    for i in 0..width {
        after[i] = forget[i] * kept * before[i] + input[i] * candidate[i];
        hidden.after[i] = output[i] * tanh(after[i]);
    }
}

#[inline(always)]
fn lstm_backward(Row { gates, recurrent, memory, kept, .. }: Row, given: &[f32], flow: &mut [f32]) {
    let width = given.len();
    let [input, forget, candidate, output] = split(gates, width);
    let (before, after, flow) =
        (&memory.before[..width], &memory.after[..width], &mut flow[..width]);
    for at in 0..width {
        let (i, f, g, o) = (input[at], forget[at], candidate[at], output[at]);
        let squashed = tanh(after[at]);
        let inner = flow[at] + given[at] * o * (1.0 - squashed * squashed);
        input[at] = inner * g * i * (1.0 - i);
        forget[at] = inner * kept * before[at] * f * (1.0 - f);
        candidate[at] = inner * i * (1.0 - g * g);
        output[at] = given[at] * squashed * o * (1.0 - o);
        flow[at] = inner * f * kept;
    }
    pass_on(recurrent, gates, kept);
}
