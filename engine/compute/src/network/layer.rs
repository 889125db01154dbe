//! One recurrent layer, forward and back through time.

use std::ops::Range;

use storyloom_sdk::network::{Cell, Description, Weight};

use crate::{
    device::{
        Device, In, Moment, Owned,
        Store::{Add, Replace},
        Transpose::{Left, Neither, Right},
    },
    weights::Weights,
};

pub struct Layer<D: Device> {
    index: usize,
    /// Each row's values after the last token that it read.
    pub state: State<D>,
    tape: Tape<D>,
    /// Of the tape's hidden values, and of the memory at one time.
    gradient: State<D>,
}

pub struct State<D: Device> {
    pub hidden: Owned<D>,
    /// Only an LSTM carries this from one time to the next.
    pub memory: Owned<D>,
}

/// What the forward pass leaves for the backward pass: a [`Moment`] for each time.
struct Tape<D: Device> {
    cell: Cell,
    gates: Owned<D>,
    recurrent: Owned<D>,
    // These begin with the state before the batch.
    hidden: Owned<D>,
    memory: Owned<D>,
}

impl<D: Device> Tape<D> {
    fn moment<'a>(
        &'a mut self,
        now: Range<usize>,
        recurrent: Range<usize>,
        tokens: &'a Owned<D>,
    ) -> Moment<'a, D> {
        Moment {
            cell: self.cell,
            gates: self.gates.part_mut(now.clone()),
            recurrent: self.recurrent.part_mut(recurrent),
            hidden: self.hidden.part_mut(around(&now)),
            memory: self.memory.part_mut(around(&now)),
            tokens: tokens.part(now),
        }
    }
}

impl<D: Device> Layer<D> {
    pub fn new(device: &mut D, description: &Description, index: usize) -> Self {
        let mut zeros = || device.zeros(1, description.hidden);
        let [state, gradient] = [(); 2].map(|()| State { hidden: zeros(), memory: zeros() });
        let [gates, recurrent, hidden, memory] = [(); 4].map(|()| zeros());
        let tape = Tape { cell: description.cell, gates, recurrent, hidden, memory };
        Self { index, state, tape, gradient }
    }

    /// Moves the state on through `input`, and gives the hidden values at each position.
    pub fn forward(
        &mut self,
        device: &mut D,
        weights: &Weights<D>,
        input: In<D>,
        tokens: &Owned<D>,
    ) -> In<'_, D> {
        let Self { index, state, tape, .. } = self;
        let (positions, rows, width) = (input.rows, state.hidden.rows, state.hidden.columns);
        let gates = device.shape(&mut tape.gates, positions, tape.cell.gates() * width);
        device.matmul(gates, input, weights[Weight::Input(*index)].all(), Right, Replace);
        device.shape(&mut tape.recurrent, rows, tape.gates.columns);
        device.shape(&mut tape.hidden, rows + positions, width);
        device.shape(&mut tape.memory, rows + positions, width);

        device.copy(tape.hidden.part_mut(0..rows), state.hidden.all());
        if tape.cell == Cell::Lstm {
            device.copy(tape.memory.part_mut(0..rows), state.memory.all());
        }
        let recurrent = &weights[Weight::Recurrent(*index)];
        for now in times(positions, rows) {
            let before = tape.hidden.part(now.clone());
            device.matmul(tape.recurrent.all_mut(), before, recurrent.all(), Right, Replace);
            device.cell(tape.moment(now, 0..rows, tokens), weights[Weight::Bias(*index)].all());
        }
        device.copy(state.hidden.all_mut(), tape.hidden.part(positions..positions + rows));
        if tape.cell == Cell::Lstm {
            device.copy(state.memory.all_mut(), tape.memory.part(positions..positions + rows));
        }
        tape.hidden.part(rows..rows + positions)
    }

    /// The hidden values just before each position of the last batch.
    pub fn before(&self) -> In<'_, D> {
        self.tape.hidden.part(0..self.tape.gates.rows)
    }

    /// Turns `flow` from the gradient of the last batch's hidden values into that of its `input`.
    /// Nothing flows back past the batch's start.
    pub fn backward(
        &mut self,
        device: &mut D,
        weights: &Weights<D>,
        gradients: &mut Weights<D>,
        input: In<D>,
        tokens: &Owned<D>,
        flow: &mut Owned<D>,
    ) {
        let Self { index, state, tape, gradient } = self;
        let (positions, rows, width) = (input.rows, state.hidden.rows, state.hidden.columns);
        let [from_input, recurrent, bias] =
            [Weight::Input, Weight::Recurrent, Weight::Bias].map(|weight| weight(*index));
        device.shape(&mut tape.recurrent, positions, tape.gates.columns);
        device.shape(&mut gradient.hidden, rows + positions, width);
        device.copy(gradient.hidden.part_mut(rows..rows + positions), flow.all());
        let memory = device.shape(&mut gradient.memory, rows, width);
        device.clear(memory);

        for now in times(positions, rows).rev() {
            device.cell_backward(
                tape.moment(now.clone(), now.clone(), tokens),
                gradient.hidden.part_mut(around(&now)),
                gradient.memory.all_mut(),
            );
            if now.start > 0 {
                let (before, terms) = (gradient.hidden.part_mut(now.clone()), &tape.recurrent);
                device.matmul(before, terms.part(now), weights[recurrent].all(), Neither, Add);
            }
        }

        let before = tape.hidden.part(0..positions);
        device.matmul(gradients[recurrent].all_mut(), tape.recurrent.all(), before, Left, Add);
        device.matmul(gradients[from_input].all_mut(), tape.gates.all(), input, Left, Add);
        let gates = tape.cell.gates();
        device.column_sums(gradients[bias].part_mut(0..gates), tape.gates.all());
        if tape.cell == Cell::Gru {
            let terms = tape.memory.part(rows..rows + positions);
            device.column_sums(gradients[bias].part_mut(gates..gates + 1), terms);
        }
        let flow = device.shape(flow, positions, input.columns);
        device.matmul(flow, tape.gates.all(), weights[from_input].all(), Neither, Replace);
    }
}

/// The positions of each time.
fn times(positions: usize, rows: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (0..positions / rows).map(move |time| time * rows..(time + 1) * rows)
}

/// Where the states before and after a time are.
fn around(now: &Range<usize>) -> Range<usize> {
    now.start..now.end + now.len()
}
