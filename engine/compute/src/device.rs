//! The operations that a network is made of. Each has a shader and a CPU twin of the same name.

use bytemuck::Pod;
use storyloom_sdk::{
    Result,
    network::{Cell, Sampling},
};

use crate::matrix::Matrix;

/// The most values in one matrix: 128 MiB, which is WebGPU's default limit on a binding.
pub const MAX_VALUES: usize = 1 << 25;

/// The score of a token that must not be drawn.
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

/// One layer at one time, for every row of a batch.
pub struct Moment<'a, D: Device> {
    pub cell: Cell,
    /// The input's term for each gate; then the gates' values; then the input's term's gradient.
    pub gates: Out<'a, D>,
    /// The recurrent term for each gate, and then its gradient.
    pub recurrent: Out<'a, D>,
    /// The rows before this time, and then the rows after it.
    pub hidden: Out<'a, D>,
    /// Shaped as `hidden`. An LSTM's memory; or a GRU candidate's recurrent term with its bias,
    /// and then the gradient of that.
    pub memory: Out<'a, D>,
    /// Where one is `START`, its row counts as having been zero before.
    pub tokens: In<'a, D>,
}

/// Which values to zero: those whose place has a hash under `threshold`.
#[derive(Clone, Copy, Debug)]
pub struct Mask {
    pub seed: u32,
    pub threshold: u32,
    /// Multiplies the others.
    pub scale: f32,
}

/// How well each row matches each entry of the cache.
pub struct Matches<'a, D: Device> {
    pub products: In<'a, D>,
    /// The cache's entries, one for each column of `products`.
    pub entries: In<'a, D>,
    pub sharpness: f32,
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
    /// Multiplies each weight first.
    pub shrink: f32,
}

/// Somewhere to keep matrices and compute on them. Work may wait until a `submit` or a `read`.
///
/// Tokens and other per-row values are matrices of one column. No operation takes an empty matrix.
pub trait Device: Send + Sized + 'static {
    type Buffer: Send;

    /// Room for `len` values, all zero.
    fn buffer(&mut self, len: usize) -> Self::Buffer;

    fn capacity(buffer: &Self::Buffer) -> usize;

    fn write<T: Pod>(&mut self, out: Out<Self>, values: &[T]);

    fn read<T: Pod>(&mut self, matrix: In<Self>) -> Result<Vec<T>>;

    /// Starts the work so far, and does not wait for it.
    fn submit(&mut self) -> Result<()>;

    fn zeros(&mut self, rows: usize, columns: usize) -> Owned<Self> {
        Matrix { buffer: self.buffer((rows * columns).max(1)), start: 0, rows, columns }
    }

    /// Gives a matrix a new shape and arbitrary values. Its buffer is kept if it is large enough.
    fn shape<'a>(
        &mut self,
        matrix: &'a mut Owned<Self>,
        rows: usize,
        columns: usize,
    ) -> Out<'a, Self> {
        if Self::capacity(&matrix.buffer) < rows * columns {
            matrix.buffer = self.buffer((rows * columns).next_power_of_two());
        }
        (matrix.rows, matrix.columns) = (rows, columns);
        matrix.all_mut()
    }

    /// Makes a matrix hold `values`, which are whole rows.
    fn upload<T: Pod>(&mut self, matrix: &mut Owned<Self>, values: &[T], columns: usize) {
        let out = self.shape(matrix, size_of_val(values) / 4 / columns, columns);
        if !values.is_empty() {
            self.write(out, values);
        }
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

    /// `out[column] += Σ matrix[row][column]`
    fn column_sums(&mut self, out: Out<Self>, matrix: In<Self>);

    /// Zeroes some values and scales the rest.
    fn dropout(&mut self, values: Out<Self>, mask: Mask);

    /// Opens the gates, and finds the hidden values and memory after a moment.
    fn cell(&mut self, moment: Moment<Self>, bias: In<Self>);

    /// Undoes [`Self::cell`]. `hidden_gradient` is shaped as the moment's `hidden`: the rows after
    /// are given, and the rows before gain what does not pass through the recurrent term.
    /// `memory_gradient` is given for after the moment, and left for before it.
    fn cell_backward(
        &mut self,
        moment: Moment<Self>,
        hidden_gradient: Out<Self>,
        memory_gradient: Out<Self>,
    );

    /// Scores each row's target under `softmax(logits + bias)`, and turns the logits into `scale`
    /// times the gradient of its loss.
    fn softmax_loss(
        &mut self,
        logits: Out<Self>,
        scores: Out<Self>,
        bias: In<Self>,
        targets: In<Self>,
        scale: f32,
    );

    /// Writes `ln softmax(logits + bias)` to each row of `scores`, from its column `first` on.
    /// The score that the row has in an earlier column `given` is added to each.
    fn log_softmax(
        &mut self,
        scores: Out<Self>,
        logits: In<Self>,
        bias: In<Self>,
        first: usize,
        given: Option<usize>,
    );

    /// Each row of `questions` is `[first, end, entry]`. Its answer is that entry's share of the
    /// softmax over the matches from `first` to `end`, or zero if there are none.
    fn recall(&mut self, answers: Out<Self>, matches: Matches<Self>, questions: In<Self>);

    /// Adds `odds` times the softmax of each row's matches to their entries' probabilities, whose
    /// logarithms are the `scores`.
    fn favour(&mut self, scores: Out<Self>, matches: Matches<Self>, odds: f32);

    /// Sets the scores at `places`, which count from the first row's first, to [`FORBIDDEN`].
    fn forbid(&mut self, scores: Out<Self>, places: In<Self>);

    /// Gives each row of `drawn` a column and its score. That is the first whose cumulative
    /// probability under `softmax(scores / temperature)`, among those that `top_k` and `top_p`
    /// admit, is above the row's chance. The temperature and `top_k` are above zero.
    fn sample(&mut self, drawn: Out<Self>, scores: In<Self>, chances: In<Self>, sampling: Sampling);

    /// Cuts `values` into one run for each place in `out`, and sums the squares of each run.
    fn sum_squares(&mut self, out: Out<Self>, values: In<Self>);

    /// One clipped AdamW step, which leaves the gradient zero. `squared_norm` is of the whole
    /// gradient, not only this matrix's.
    fn adam(
        &mut self,
        weights: Out<Self>,
        moments: [Out<Self>; 2],
        gradient: Out<Self>,
        squared_norm: In<Self>,
        step: AdamStep,
    );
}
