//! A product's right factor, laid out in the order in which the tiles read it.

use rayon::prelude::*;

use super::{Cpu, GRAIN, buffer::Pages};
use crate::device::In;

/// Bands of a factor's columns, one after another. Each is row-major and padded to a full width.
pub struct Panels {
    /// What they hold; nothing once that has changed.
    source: Option<Source>,
    values: Pages,
}

#[derive(Clone, Copy, PartialEq)]
struct Source {
    start: usize,
    shape: [usize; 2],
    transposed: bool,
}

impl Panels {
    pub fn forget(&mut self) {
        self.source = None;
    }

    /// The panels of `factor`, from among those `kept` for its buffer or else made and kept.
    pub fn of<'a>(
        kept: &'a mut Vec<Self>,
        factor: In<Cpu>,
        transposed: bool,
        width: usize,
    ) -> &'a [f32] {
        let In::<Cpu> { start, rows, columns, .. } = factor;
        let source = Some(Source { start, shape: [rows, columns], transposed });
        let [depth, breadth] = if transposed { [columns, rows] } else { [rows, columns] };
        let len = depth * breadth.next_multiple_of(width);

        let found = |source| kept.iter().position(|panels| panels.source == source);
        let index = found(source).or_else(|| found(None)).unwrap_or(kept.len());
        if index == kept.len() {
            kept.push(Self { source: None, values: Pages::new(len.next_power_of_two()) });
        }
        let panels = &mut kept[index];
        if panels.source != source {
            if panels.values.len() < len {
                panels.values = Pages::new(len.next_power_of_two());
            }
            let each = panels.values[..len].par_chunks_mut(depth * width).enumerate();
            each.with_min_len(GRAIN.div_ceil(depth * width)).for_each(|(index, panel)| {
                // So few rows at a time stay in the first cache, whatever their stride.
                let lay_out = match (transposed, width % 8) {
                    (true, 0) => from_rows::<8>,
                    (true, _) => from_rows::<1>,
                    (false, _) => from_columns,
                };
                lay_out(panel, factor, index * width, width);
            });
            panels.source = source;
        }
        &panels.values[..len]
    }
}

fn from_columns(panel: &mut [f32], factor: In<Cpu>, first: usize, width: usize) {
    let used = width.min(factor.columns - first);
    for (line, row) in panel.chunks_exact_mut(width).zip(factor.values().chunks(factor.columns)) {
        line[..used].copy_from_slice(&row[first..first + used]);
    }
}

fn from_rows<const ROWS: usize>(panel: &mut [f32], factor: In<Cpu>, first: usize, width: usize) {
    for offset in (0..width.min(factor.rows - first)).step_by(ROWS) {
        let rows: [_; ROWS] =
            std::array::from_fn(|row| factor.row((first + offset + row).min(factor.rows - 1)));
        for (depth, line) in panel.chunks_exact_mut(width).take(factor.columns).enumerate() {
            line[offset..offset + ROWS].copy_from_slice(&rows.map(|row| row[depth]));
        }
    }
}
