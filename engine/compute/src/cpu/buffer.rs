//! The CPU's memory for a matrix, and the views that the operations take of it.

use std::{
    ops::{Deref, DerefMut},
    panic::resume_unwind,
    sync::{Mutex, PoisonError},
};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::{GRAIN, panels::Panels};
use crate::matrix::Matrix;

/// Zeroed values on pages of their own, so that no vector straddles two lines of the cache.
pub struct Pages(MmapMut);

/// The system refused so many bytes. Any operation may need pages, on any of the pool's threads, and
/// none can go on without them. So this unwinds, with no panic's message, to [`crate::Networks`].
pub struct OutOfMemory(pub usize);

impl Pages {
    pub fn new(len: usize) -> Self {
        let pages = MmapMut::map_anon(4 * len)
            .unwrap_or_else(|_| resume_unwind(Box::new(OutOfMemory(4 * len))));
        // A product strides across thousands of small pages. The system is free to say no.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Self(pages)
    }
}

impl Deref for Pages {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        cast_slice(&self.0)
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.0)
    }
}

pub struct Buffer {
    pub values: Pages,
    /// Parts of it as a product's right factor, kept until it is next written. So weights are laid
    /// out once for a whole batch, and once for all sampling.
    pub panels: Mutex<Vec<Panels>>,
}

impl<'a> Matrix<&'a Buffer> {
    pub(super) fn values(self) -> &'a [f32] {
        &self.buffer.values[self.start..][..self.len()]
    }

    pub(super) fn tokens(self) -> &'a [u32] {
        cast_slice(self.values())
    }

    pub(super) fn row(self, row: usize) -> &'a [f32] {
        &self.values()[row * self.columns..][..self.columns]
    }
}

impl<'a> Matrix<&'a mut Buffer> {
    pub(super) fn values_mut(self) -> &'a mut [f32] {
        let len = self.len();
        let panels = self.buffer.panels.get_mut().unwrap_or_else(PoisonError::into_inner);
        panels.iter_mut().for_each(Panels::forget);
        &mut self.buffer.values[self.start..][..len]
    }

    /// Its rows, shared among the threads if there is enough to do.
    pub(super) fn par_rows(self) -> impl IndexedParallelIterator<Item = &'a mut [f32]> {
        let columns = self.columns;
        self.values_mut().par_chunks_mut(columns).with_min_len(GRAIN.div_ceil(columns))
    }
}
