//! The operations as shaders: which matrices and numbers each is given, and how many workgroups.

mod adapter;
mod queue;

use bytemuck::Pod;
use queue::{Kernel, Queue};
use storyloom_sdk::Result;
use wgpu::Buffer;

use crate::{
    DeviceChoice,
    device::{AdamStep, Device, FORBIDDEN, In, MAX_VALUES, Out, Store, Transpose},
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

impl Device for Gpu {
    type Buffer = Buffer;

    const LOGITS: usize = MAX_VALUES;

    fn buffer(&mut self, len: usize) -> Buffer {
        self.queue.buffer(len)
    }

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]) {
        self.queue.write(out.shared(), bytemuck::cast_slice(values));
    }

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>> {
        self.queue.read(matrix)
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
            let groups = [out.columns.div_ceil(TILE), out.rows.div_ceil(TILE)];
            self.queue.run(kernel!("matmul"), &[out, left, right], &numbers, groups);
        }
    }

    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>, store: Store) {
        let numbers = [matrix.rows, matrix.columns, (store == Store::Add).into()];
        let groups = [matrix.columns.div_ceil(32), 1];
        self.queue.run(kernel!("column_sums"), &[out.shared(), matrix], &numbers, groups);
    }

    fn elman(
        &mut self,
        hidden: Out<Self>,
        input: In<Self>,
        recurrent: In<Self>,
        bias: In<Self>,
        tokens: In<Self>,
    ) {
        let (count, matrices) = (input.len(), [hidden.shared(), input, recurrent, bias, tokens]);
        self.queue.run(kernel!("elman"), &matrices, &[count, input.columns], striding(count));
    }

    fn elman_backward(
        &mut self,
        input: Out<Self>,
        recurrent: Out<Self>,
        gradient: In<Self>,
        hidden: In<Self>,
        tokens: In<Self>,
    ) {
        let matrices = [input.shared(), recurrent.shared(), gradient, hidden, tokens];
        let numbers = [hidden.len(), hidden.columns];
        self.queue.run(kernel!("elman_backward"), &matrices, &numbers, striding(hidden.len()));
    }

    fn softmax_loss(
        &mut self,
        logits: Out<Self>,
        scores: Out<Self>,
        bias: In<Self>,
        targets: In<Self>,
        scale: f32,
    ) {
        let matrices = [logits.shared(), scores.shared(), bias, targets];
        let numbers = [bias.columns, bits(scale)];
        self.queue.run(kernel!("softmax_loss"), &matrices, &numbers, [targets.rows, 1]);
    }

    fn forbid(&mut self, logits: Out<Self>, places: In<Self>) {
        let (matrices, numbers) = ([logits.shared(), places], [places.rows, bits(FORBIDDEN)]);
        self.queue.run(kernel!("forbid"), &matrices, &numbers, striding(places.rows));
    }

    fn sample(
        &mut self,
        tokens: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        chances: In<Self>,
        temperature: f32,
    ) {
        let matrices = [tokens.shared(), logits, bias, chances];
        let numbers = [logits.columns, bits(temperature)];
        self.queue.run(kernel!("sample"), &matrices, &numbers, [logits.rows, 1]);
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
        gradient: In<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    ) {
        let AdamStep { rate, beta1, beta2, epsilon, clip } = step;
        let [means, squares] = moments.map(Matrix::shared);
        let matrices = [weights.shared(), means, squares, gradient, squared_norm];
        let count = gradient.len();
        let numbers = [count, bits(rate), bits(beta1), bits(beta2), bits(epsilon), bits(clip)];
        self.queue.run(kernel!("adam"), &matrices, &numbers, striding(count));
    }
}
