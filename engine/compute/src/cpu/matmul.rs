//! Matrix products: blocks for the threads and the caches, and tiles for the registers.
//!
//! A general library lays its right factor out afresh for each product. Here that factor is mostly
//! weights, which a recurrence and sampling use many times on a few rows, so its `panels` are kept.
//! Each sum runs in one order, whatever the number of rows or threads.

#![allow(unsafe_code)]

use std::{ops::Range, sync::PoisonError};

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::{Cpu, panels::Panels};
use crate::{
    device::{In, Out, Store, Transpose},
    matrix::{runs, shares},
};

/// A tile's most rows. With its vectors, it fills three quarters of the registers.
const TILE_ROWS: usize = 6;

/// The most rows and depth of a block of the left factor, which stays in the second cache.
const BLOCK_ROWS: usize = 192;
const BLOCK_DEPTH: usize = 512;

/// About how many multiplications are worth handing to another thread.
const GRAIN: usize = 1 << 20;

/// A product with fewer rows takes as long as one with this many: it waits for memory.
const MEMORY_BOUND: usize = 8;

pub fn matmul(out: Out<Cpu>, left: In<Cpu>, right: In<Cpu>, transpose: Transpose, store: Store) {
    let shape = |factor: In<Cpu>, side| match transpose == side {
        true => [factor.columns, factor.rows],
        false => [factor.rows, factor.columns],
    };
    let ([rows, depth], [right_depth, columns]) =
        (shape(left, Transpose::Left), shape(right, Transpose::Right));
    assert_eq!([rows, columns, depth], [out.rows, out.columns, right_depth]);

    let width = Arch::new().dispatch(PanelWidth);
    let mut kept = right.buffer.panels.lock().unwrap_or_else(PoisonError::into_inner);
    let product = Product {
        out: Shared(out.values_mut().as_mut_ptr()),
        left,
        left_transposed: transpose == Transpose::Left,
        panels: Panels::of(&mut kept, right, transpose == Transpose::Right, width),
        columns,
        depth,
        store,
    };

    let panels = columns.div_ceil(width);
    let work = rows.max(MEMORY_BOUND) * columns * depth;
    let threads = (work / GRAIN).clamp(1, rayon::current_num_threads());
    let bands = if rows >= 2 * threads * BLOCK_ROWS { 1 } else { panels.min(threads) };
    let blocks = rows.div_ceil(BLOCK_ROWS).next_multiple_of(threads.div_ceil(bands)).min(rows);
    let blocks: Vec<_> = shares(panels, bands)
        .flat_map(|panels| shares(rows, blocks).map(move |rows| (rows, panels.clone())))
        .collect();
    blocks.into_par_iter().for_each_init(Vec::new, |scratch, (rows, panels)| {
        Arch::new().dispatch(Block { product: &product, rows, panels, scratch });
    });
}

/// How many columns a panel has: a tile's most vectors.
struct PanelWidth;

impl PanelWidth {
    const fn of<S: Simd>() -> usize {
        S::F32_LANES * if S::REGISTER_COUNT >= 32 { 4 } else { 2 }
    }
}

impl WithSimd for PanelWidth {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        Self::of::<S>()
    }
}

/// The start of a product's output.
struct Shared(*mut f32);

// SAFETY: each block writes only its own rows and panels, and no two blocks share both.
unsafe impl Sync for Shared {}

struct Product<'a> {
    out: Shared,
    left: In<'a, Cpu>,
    left_transposed: bool,
    panels: &'a [f32],
    columns: usize,
    depth: usize,
    store: Store,
}

/// The part of a product that one thread does at a time.
struct Block<'a> {
    product: &'a Product<'a>,
    rows: Range<usize>,
    panels: Range<usize>,
    scratch: &'a mut Vec<f32>,
}

impl WithSimd for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { product, rows, panels, scratch } = self;
        let Product { left, columns, .. } = *product;
        let width = PanelWidth::of::<S>();
        for depth in runs(product.depth, BLOCK_DEPTH) {
            // The block's values, and the strides between its rows and between its depths.
            let (block, strides) = if product.left_transposed {
                scratch.clear();
                for line in depth.clone() {
                    scratch.extend_from_slice(&left.row(line)[rows.clone()]);
                }
                (&scratch[..], [1, rows.len()])
            } else {
                (&left.values()[rows.start * left.columns + depth.start..], [left.columns, 1])
            };
            for panel in panels.clone() {
                let lines = (panel * product.depth + depth.start) * width;
                let lines = &product.panels[lines..][..depth.len() * width];
                for tile_rows in runs(rows.len(), TILE_ROWS) {
                    let corner = (rows.start + tile_rows.start) * columns + panel * width;
                    let tile = Tile {
                        out: product.out.0.wrapping_add(corner),
                        out_stride: columns,
                        columns: width.min(columns - panel * width),
                        left: &block[tile_rows.start * strides[0]..],
                        strides,
                        lines,
                        add: product.store == Store::Add || depth.start > 0,
                    };
                    // SAFETY: the tile lies in this block's own rows and panels of the output,
                    // whose shape `matmul` checked and which it has borrowed mutably.
                    unsafe { tile.run(simd, tile_rows.len()) };
                }
            }
        }
    }
}

/// As much of a product as the registers hold.
struct Tile<'a> {
    out: *mut f32,
    out_stride: usize,
    columns: usize,
    left: &'a [f32],
    strides: [usize; 2],
    /// The panel's line for each depth.
    lines: &'a [f32],
    add: bool,
}

impl Tile<'_> {
    /// # Safety
    /// `out` leads to `rows` rows of `columns` values that nothing else is using.
    #[inline(always)]
    unsafe fn run<S: Simd>(self, simd: S, rows: usize) {
        macro_rules! by_shape {
            ($($rows:literal)*) => {
                match (rows, self.columns.div_ceil(S::F32_LANES)) {
                    $(($rows, 1) => self.multiply::<S, $rows, 1>(simd),
                      ($rows, 2) => self.multiply::<S, $rows, 2>(simd),
                      ($rows, 3) => self.multiply::<S, $rows, 3>(simd),
                      ($rows, 4) => self.multiply::<S, $rows, 4>(simd),)*
                    shape => unreachable!("a tile of {shape:?}"),
                }
            };
        }
        // SAFETY: the caller's promise is passed on, for as many rows.
        unsafe { by_shape!(1 2 3 4 5 6) }
    }

    /// # Safety
    /// As for [`Self::run`].
    #[inline(always)]
    unsafe fn multiply<S: Simd, const ROWS: usize, const VECTORS: usize>(self, simd: S) {
        let Self { left, strides: [row_stride, depth_stride], lines, .. } = self;
        let (width, lanes) = (PanelWidth::of::<S>(), S::F32_LANES);
        let depth = lines.len() / width;
        assert!((ROWS - 1) * row_stride + (depth - 1) * depth_stride < left.len());

        let mut sums = [[simd.splat_f32s(0.0); VECTORS]; ROWS];
        for (step, line) in lines.chunks_exact(width).enumerate() {
            let line = S::as_simd_f32s(&line[..VECTORS * lanes]).0;
            for (row, sums) in sums.iter_mut().enumerate() {
                // SAFETY: the furthest of these places was checked above.
                let factor = unsafe { *left.get_unchecked(row * row_stride + step * depth_stride) };
                let factor = simd.splat_f32s(factor);
                for (sum, &vector) in sums.iter_mut().zip(line) {
                    *sum = simd.mul_add_e_f32s(factor, vector, *sum);
                }
            }
        }

        for (row, sums) in sums.into_iter().enumerate() {
            for (index, sum) in sums.into_iter().enumerate() {
                let len = if index + 1 < VECTORS { lanes } else { self.columns - index * lanes };
                // SAFETY: these are among the tile's values, which the caller vouches for.
                let out = unsafe {
                    let first = self.out.add(row * self.out_stride + index * lanes);
                    std::slice::from_raw_parts_mut(first, len)
                };
                match S::as_mut_simd_f32s(out) {
                    ([out], _) => *out = if self.add { simd.add_f32s(*out, sum) } else { sum },
                    (_, out) if self.add => simd
                        .partial_store_f32s(out, simd.add_f32s(simd.partial_load_f32s(out), sum)),
                    (_, out) => simd.partial_store_f32s(out, sum),
                }
            }
        }
    }
}
