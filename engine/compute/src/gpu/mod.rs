//! The operations as shaders: which matrices and numbers each is given, and how many workgroups.

mod adapter;
mod queue;

use bytemuck::Pod;
use queue::{Kernel, Queue};
use storyloom_sdk::{
    Result,
    network::{Cell, Sampling},
};
use wgpu::Buffer;

use crate::{
    DeviceChoice,
    device::{AdamStep, Device, FORBIDDEN, In, Mask, Matches, Moment, Out, Store, Transpose},
    matrix::Matrix,
};

/// The shader of this name, after what all shaders share.
macro_rules! kernel {
    ($name:literal) => {
        Kernel {
            name: $name,
            source: concat!(
                include_str!("../../../../shaders/common.wgsl"),
                include_str!(concat!("../../../../shaders/", $name, ".wgsl"))
            ),
        }
    };
}

/// Invocations in a workgroup: `THREADS` in the shaders.
const THREADS: usize = 256;

pub struct Gpu {
    name: String,
    queue: Queue,
}

impl Gpu {
    /// Opens the best adapter. Only [`DeviceChoice::Gpu`] accepts a software driver.
    pub fn open(choice: DeviceChoice) -> Result<Self> {
        let adapter = adapter::find(choice)?;
        Ok(Self { name: adapter::name(&adapter), queue: Queue::open(&adapter)? })
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl<'a> Matrix<&'a mut Buffer> {
    fn shared(self) -> Matrix<&'a Buffer> {
        Matrix { buffer: self.buffer, start: self.start, rows: self.rows, columns: self.columns }
    }
}

/// Workgroups for a shader whose invocations stride over `count` values.
fn striding(count: usize) -> [usize; 2] {
    [count.div_ceil(THREADS).min(1 << 14), 1]
}

/// A number as the bits that a shader's `f32` parameter has.
fn bits(number: f32) -> usize {
    number.to_bits() as usize
}

impl<'a> Moment<'a, Gpu> {
    /// What both of the cell's shaders take: five matrices, and the numbers.
    fn arguments(self) -> ([In<'a, Gpu>; 5], [usize; 3]) {
        let Self { cell, gates, recurrent, hidden, memory, tokens } = self;
        let cell = match cell {
            Cell::Elman => 0,
            Cell::Gru => 1,
            Cell::Lstm => 2,
        };
        let numbers = [hidden.len() / 2, hidden.columns, cell];
        ([gates.shared(), recurrent.shared(), hidden.shared(), memory.shared(), tokens], numbers)
    }
}

impl Device for Gpu {
    type Buffer = Buffer;

    fn buffer(&mut self, len: usize) -> Buffer {
        self.queue.buffer(len)
    }

    fn capacity(buffer: &Buffer) -> usize {
        buffer.size() as usize / 4
    }

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]) {
        self.queue.write(out.shared(), bytemuck::cast_slice(values));
    }

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>> {
        self.queue.read(matrix)
    }

    fn submit(&mut self) -> Result<()> {
        self.queue.submit()
    }

    fn clear(&mut self, out: Out<Self>) {
        let count = out.len();
        self.queue.run(kernel!("clear"), &[out.shared()], &[count], striding(count));
    }

    fn copy(&mut self, out: Out<Self>, from: In<Self>) {
        let count = out.len();
        self.queue.run(kernel!("copy"), &[out.shared(), from], &[count], striding(count));
    }

    fn gather(&mut self, out: Out<Self>, table: In<Self>, tokens: In<Self>) {
        let (count, matrices) = (out.len(), [out.shared(), table, tokens]);
        self.queue.run(kernel!("gather"), &matrices, &[count, table.columns], striding(count));
    }

    fn scatter(&mut self, table: Out<Self>, rows: In<Self>, tokens: In<Self>) {
        const BUCKETS: usize = 64;
        let (matrices, groups) =
            ([table.shared(), rows, tokens], [rows.columns.div_ceil(64), BUCKETS]);
        self.queue.run(kernel!("scatter"), &matrices, &[rows.rows, rows.columns], groups);
    }

    fn matmul(
        &mut self,
        out: Out<Self>,
        left: In<Self>,
        right: In<Self>,
        transpose: Transpose,
        store: Store,
    ) {
        const TILE: usize = 64;
        // Mesa's software driver silently ends an invocation's loops after 65,535 turns in all.
        const MAX_DEPTH: usize = 1 << 14;
        let out = out.shared();
        let [left_turned, right_turned] =
            [Transpose::Left, Transpose::Right].map(|side| transpose == side);
        let depth = if left_turned { left.rows } else { left.columns };
        let tiles = [out.columns.div_ceil(TILE), out.rows.div_ceil(TILE)];
        // Few rows would waste most of each tile, and few tiles most of the GPU.
        if !left_turned && (out.rows <= 16 || tiles[0] * tiles[1] < 64) {
            let add = store == Store::Add;
            let numbers = [out.rows, out.columns, depth, right_turned.into(), add.into()];
            let groups = [out.columns.div_ceil(32), out.rows.div_ceil(4)];
            return self.queue.run(kernel!("thin_matmul"), &[out, left, right], &numbers, groups);
        }
        for from in (0..depth).step_by(MAX_DEPTH) {
            let numbers = [
                out.rows,
                out.columns,
                depth,
                from,
                depth.min(from + MAX_DEPTH),
                left_turned.into(),
                right_turned.into(),
                (store == Store::Add || from > 0).into(),
            ];
            self.queue.run(kernel!("matmul"), &[out, left, right], &numbers, tiles);
        }
    }

    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>) {
        let (numbers, groups) = ([matrix.rows, matrix.columns], [matrix.columns.div_ceil(32), 1]);
        self.queue.run(kernel!("column_sums"), &[out.shared(), matrix], &numbers, groups);
    }

    fn dropout(&mut self, values: Out<Self>, Mask { seed, threshold, scale }: Mask) {
        let numbers = [values.len(), seed as usize, threshold as usize, bits(scale)];
        self.queue.run(kernel!("dropout"), &[values.shared()], &numbers, striding(numbers[0]));
    }

    fn cell(&mut self, moment: Moment<Self>, bias: In<Self>) {
        let (matrices, numbers) = moment.arguments();
        let matrices = [&matrices[..], &[bias]].concat();
        self.queue.run(kernel!("cell"), &matrices, &numbers, striding(numbers[0]));
    }

    fn cell_backward(&mut self, moment: Moment<Self>, hidden: Out<Self>, memory: Out<Self>) {
        let (matrices, numbers) = moment.arguments();
        let matrices = [&matrices[..], &[hidden.shared(), memory.shared()]].concat();
        self.queue.run(kernel!("cell_backward"), &matrices, &numbers, striding(numbers[0]));
    }

    fn softmax_loss(
        &mut self,
        logits: Out<Self>,
        scores: Out<Self>,
        bias: In<Self>,
        targets: In<Self>,
        scale: f32,
    ) {
        let numbers = [logits.columns, bits(scale)];
        let matrices = [logits.shared(), scores.shared(), bias, targets];
        self.queue.run(kernel!("softmax_loss"), &matrices, &numbers, [targets.rows, 1]);
    }

    fn log_softmax(
        &mut self,
        scores: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        first: usize,
        given: Option<usize>,
    ) {
        let numbers = [logits.columns, scores.columns, first, given.unwrap_or(first)];
        let matrices = [scores.shared(), logits, bias];
        self.queue.run(kernel!("log_softmax"), &matrices, &numbers, [logits.rows, 1]);
    }

    fn recall(&mut self, answers: Out<Self>, matches: Matches<Self>, questions: In<Self>) {
        let Matches { products, entries, sharpness } = matches;
        let matrices = [answers.shared(), products, entries, questions];
        let numbers = [products.columns, bits(sharpness)];
        self.queue.run(kernel!("recall"), &matrices, &numbers, [products.rows, 1]);
    }

    fn favour(&mut self, scores: Out<Self>, matches: Matches<Self>, odds: f32) {
        let Matches { products, entries, sharpness } = matches;
        let numbers = [scores.columns, products.columns, bits(sharpness), bits(odds)];
        let matrices = [scores.shared(), products, entries];
        self.queue.run(kernel!("favour"), &matrices, &numbers, [products.rows, 1]);
    }

    fn forbid(&mut self, scores: Out<Self>, places: In<Self>) {
        let (matrices, numbers) = ([scores.shared(), places], [places.rows, bits(FORBIDDEN)]);
        self.queue.run(kernel!("forbid"), &matrices, &numbers, striding(places.rows));
    }

    fn sample(
        &mut self,
        drawn: Out<Self>,
        scores: In<Self>,
        chances: In<Self>,
        Sampling { temperature, top_k, top_p }: Sampling,
    ) {
        let matrices = [drawn.shared(), scores, chances];
        let numbers = [scores.columns, bits(temperature), top_k, bits(top_p)];
        self.queue.run(kernel!("sample"), &matrices, &numbers, [scores.rows, 1]);
    }

    fn sum_squares(&mut self, out: Out<Self>, values: In<Self>) {
        let runs = out.len();
        let numbers = [values.len(), values.len().div_ceil(runs)];
        self.queue.run(kernel!("sum_squares"), &[out.shared(), values], &numbers, [runs, 1]);
    }

    fn adam(
        &mut self,
        weights: Out<Self>,
        moments: [Out<Self>; 2],
        gradient: Out<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    ) {
        let AdamStep { rate, beta1, beta2, epsilon, clip, shrink } = step;
        let (count, [means, squares]) = (gradient.len(), moments.map(Matrix::shared));
        let matrices = [weights.shared(), means, squares, gradient.shared(), squared_norm];
        let numbers =
            [&[count][..], &[rate, beta1, beta2, epsilon, clip, shrink].map(bits)].concat();
        self.queue.run(kernel!("adam"), &matrices, &numbers, striding(count));
    }
}
