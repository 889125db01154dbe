//! Row-major matrices of 32-bit values on a device, and views of some of their rows.

use std::ops::Range;

/// A matrix that owns its buffer, or a view that borrows one.
#[derive(Clone, Copy)]
pub struct Matrix<B> {
    pub buffer: B,
    /// Where its first value is in the buffer.
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
}

impl<B> Matrix<B> {
    pub fn len(&self) -> usize {
        self.rows * self.columns
    }

    pub fn all(&self) -> Matrix<&B> {
        self.part(0..self.rows)
    }

    pub fn all_mut(&mut self) -> Matrix<&mut B> {
        self.part_mut(0..self.rows)
    }

    pub fn part(&self, rows: Range<usize>) -> Matrix<&B> {
        let start = self.start_of(&rows);
        Matrix { buffer: &self.buffer, start, rows: rows.len(), columns: self.columns }
    }

    pub fn part_mut(&mut self, rows: Range<usize>) -> Matrix<&mut B> {
        let start = self.start_of(&rows);
        Matrix { buffer: &mut self.buffer, start, rows: rows.len(), columns: self.columns }
    }

    fn start_of(&self, rows: &Range<usize>) -> usize {
        assert!(rows.end <= self.rows, "rows {rows:?} of a matrix with {}", self.rows);
        self.start + rows.start * self.columns
    }
}

/// `0..count` in `parts` ranges of even length.
pub fn shares(count: usize, parts: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..parts).map(move |part| part * count / parts..(part + 1) * count / parts)
}

/// `0..count` in as few even ranges as will do, none longer than `longest`.
pub fn runs(count: usize, longest: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    shares(count, count.div_ceil(longest))
}
