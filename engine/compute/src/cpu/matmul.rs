//! Matrix products: dot products for the few rows of sampling, and `gemm` for the rest.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::Cpu;
use crate::device::{In, Out, Store, Transpose};

/// Up to this many rows, reading the weights once as they lie beats packing them.
const FEW_ROWS: usize = 16;

/// About how many multiplications are worth handing to another thread.
const GRAIN: usize = 1 << 21;

pub fn matmul(out: Out<Cpu>, left: In<Cpu>, right: In<Cpu>, transpose: Transpose, store: Store) {
    if transpose == Transpose::Right && store == Store::Replace && left.rows <= FEW_ROWS {
        dot_products(out, left, right);
    } else {
        blocked(out, left, right, transpose, store);
    }
}

#[allow(unsafe_code)]
fn blocked(out: Out<Cpu>, left: In<Cpu>, right: In<Cpu>, transpose: Transpose, store: Store) {
    // A factor's rows and columns as it is multiplied, and the strides between them.
    let layout = |factor: In<Cpu>, transposed: bool| match (factor.rows, factor.columns) {
        (rows, columns) if transposed => ([columns, rows], [1, columns as isize]),
        (rows, columns) => ([rows, columns], [columns as isize, 1]),
    };
    let ([rows, depth], left_strides) = layout(left, transpose == Transpose::Left);
    let ([right_depth, columns], right_strides) = layout(right, transpose == Transpose::Right);
    assert_eq!([rows, columns, depth], [out.rows, out.columns, right_depth]);
    let threads = (rows * columns * depth / GRAIN).clamp(1, rayon::current_num_threads());
    // SAFETY: each pointer is to a slice of the shape that was just checked, which the strides stay
    // within, and `out` is borrowed mutably, so it overlaps neither factor.
    unsafe {
        gemm::gemm(
            rows,
            columns,
            depth,
            out.values_mut().as_mut_ptr(),
            1,
            columns as isize,
            store == Store::Add,
            left.values().as_ptr(),
            left_strides[1],
            left_strides[0],
            right.values().as_ptr(),
            right_strides[1],
            right_strides[0],
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::Rayon(threads),
        );
    }
}

/// `out = left × rightᵀ`. Each thread takes a band of `right`'s rows, which are `out`'s columns.
fn dot_products(out: Out<Cpu>, left: In<Cpu>, right: In<Cpu>) {
    let (columns, depth) = (out.columns, left.columns);
    let band = (GRAIN / 4 / left.len()).max(1).next_multiple_of(16);
    let mut bands: Vec<Vec<&mut [f32]>> = (0..columns.div_ceil(band)).map(|_| Vec::new()).collect();
    for row in out.values_mut().chunks_mut(columns) {
        bands.iter_mut().zip(row.chunks_mut(band)).for_each(|(band, part)| band.push(part));
    }
    (bands.into_par_iter().zip(right.values().par_chunks(band * depth)))
        .for_each(|(out, right)| Arch::new().dispatch(Band { out, left, right }));
}

struct Band<'a> {
    out: Vec<&'a mut [f32]>,
    left: In<'a, Cpu>,
    right: &'a [f32],
}

impl WithSimd for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let depth = self.left.columns;
        // Four columns at a time keep the multipliers busy, and share each load of `left`.
        for (index, four) in self.right.chunks(4 * depth).enumerate() {
            let count = four.len() / depth;
            let column = |column: usize| &four[column.min(count - 1) * depth..][..depth];
            let columns = [column(0), column(1), column(2), column(3)];
            for (row, out) in self.out.iter_mut().enumerate() {
                let dots = dots(simd, self.left.row(row), columns);
                match out[4 * index..].first_chunk_mut() {
                    Some(out) => *out = dots,
                    None => out[4 * index..].copy_from_slice(&dots[..count]),
                }
            }
        }
    }
}

#[inline(always)]
fn dots<S: Simd>(simd: S, row: &[f32], columns: [&[f32]; 4]) -> [f32; 4] {
    let (vectors, rest) = S::as_simd_f32s(row);
    let [a, b, c, d] = columns;
    let whole = |column| S::as_simd_f32s(column).0.iter();
    let mut sums = [simd.splat_f32s(0.0); 4];
    for ((((&x, &a), &b), &c), &d) in
        vectors.iter().zip(whole(a)).zip(whole(b)).zip(whole(c)).zip(whole(d))
    {
        for (sum, y) in sums.iter_mut().zip([a, b, c, d]) {
            *sum = simd.mul_add_e_f32s(x, y, *sum);
        }
    }
    let mut dots = [0.0; 4];
    for ((dot, sum), column) in dots.iter_mut().zip(sums).zip(columns) {
        let rest = rest.iter().zip(&column[row.len() - rest.len()..]);
        *dot = rest.fold(simd.reduce_sum_f32s(sum), |dot, (x, y)| dot + x * y);
    }
    dots
}
