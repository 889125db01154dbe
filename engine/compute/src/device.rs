//! The operations that a network is made of. Each has a shader and a CPU twin of the same name.

use bytemuck::Pod;
use storyloom_sdk::Result;

use crate::matrix::Matrix;

/// The most values in one matrix: 128 MiB, which is WebGPU's default limit on a binding.
pub const MAX_VALUES: usize = 1 << 25;

/// The logit of a token that must not be drawn.
pub const FORBIDDEN: f32 = -1e30;

pub type Owned<D> = Matrix<<D as Device>::Buffer>;
pub type In<'a, D> = Matrix<&'a <D as Device>::Buffer>;
pub type Out<'a, D> = Matrix<&'a mut <D as Device>::Buffer>;

/// Which factor of a product is transposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transpose {
    Neither,
    Left,
    Right,
}

/// What becomes of the values that an output held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    Replace,
    Add,
}

/// The constants of one Adam step.
#[derive(Clone, Copy, Debug)]
pub struct AdamStep {
    /// The learning rate, with the bias of both moments corrected.
    pub rate: f32,
    pub beta1: f32,
    pub beta2: f32,
    pub epsilon: f32,
    /// The greatest norm that the whole gradient may have.
    pub clip: f32,
}

/// Somewhere to keep matrices and compute on them. Work may wait until the next `read`.
///
/// Tokens and other per-row values are matrices of one column.
pub trait Device: Send + Sized + 'static {
    type Buffer: Send;

    /// How many logits to hold at once. A larger batch is predicted a few rows at a time.
    const LOGITS: usize;

    fn buffer(&mut self, len: usize) -> Self::Buffer;

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]);

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>>;

    fn zeros(&mut self, rows: usize, columns: usize) -> Owned<Self> {
        Matrix { buffer: self.buffer(rows * columns), start: 0, rows, columns }
    }

    /// A matrix that holds `values`, which are whole rows.
    fn upload<T: Pod>(&mut self, values: &[T], columns: usize) -> Owned<Self> {
        let mut matrix = self.zeros(values.len() / columns, columns);
        self.write(matrix.all_mut(), values);
        matrix
    }

    /// `out = 0`
    fn clear(&mut self, out: Out<Self>);

    /// `out = from`
    fn copy(&mut self, out: Out<Self>, from: In<Self>);

    /// `out[row] = table[tokens[row]]`
    fn gather(&mut self, out: Out<Self>, table: In<Self>, tokens: In<Self>);

    /// `table[tokens[row]] += rows[row]`, in the order of the rows.
    fn scatter(&mut self, table: Out<Self>, rows: In<Self>, tokens: In<Self>);

    /// `out = left × right`
    fn matmul(
        &mut self,
        out: Out<Self>,
        left: In<Self>,
        right: In<Self>,
        transpose: Transpose,
        store: Store,
    );

    /// `out[column] = Σ matrix[row][column]`
    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>, store: Store);

    /// `hidden = tanh(input + recurrent + bias)`, without `recurrent` where the token is `START`.
    fn elman(
        &mut self,
        hidden: Out<Self>,
        input: In<Self>,
        recurrent: In<Self>,
        bias: In<Self>,
        tokens: In<Self>,
    );

    /// From the gradient of [`Self::elman`]'s `hidden`, those of its `input` and `recurrent`.
    fn elman_backward(
        &mut self,
        input: Out<Self>,
        recurrent: Out<Self>,
        gradient: In<Self>,
        hidden: In<Self>,
        tokens: In<Self>,
    );

    /// Scores each row's target under `softmax(logits + bias)`, and turns the logits into `scale`
    /// times the gradient of its loss. A `PADDING` target has a score and a gradient of zero.
    fn softmax_loss(
        &mut self,
        logits: Out<Self>,
        scores: Out<Self>,
        bias: In<Self>,
        targets: In<Self>,
        scale: f32,
    );

    /// Sets the logits at `places`, which count from the first row's first, to [`FORBIDDEN`].
    fn forbid(&mut self, logits: Out<Self>, places: In<Self>);

    /// Draws each row's token from `softmax((logits + bias) / temperature)`: the first whose
    /// cumulative probability is above the row's chance. The temperature is above zero.
    fn sample(
        &mut self,
        tokens: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        chances: In<Self>,
        temperature: f32,
    );

    /// Cuts `values` into one run for each place in `out`, and sums the squares of each run.
    fn sum_squares(&mut self, out: Out<Self>, values: In<Self>);

    /// One clipped Adam step. `squared_norm` is of the whole gradient, not only this matrix's.
    fn adam(
        &mut self,
        weights: Out<Self>,
        moments: [Out<Self>; 2],
        gradient: In<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    );
}
