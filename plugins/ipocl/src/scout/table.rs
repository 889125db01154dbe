//! The depths of one relation's items. Looking them up is most of the scout's work, so they lie in
//! an array wherever that is small.

use rustc_hash::FxHashMap;
use storyloom_story::ThingId;

use super::depths::Depth;

/// The longest array.
const MOST_CELLS: usize = 1 << 18;

#[derive(Clone)]
pub struct Table {
    /// How many things the world has, and the most arguments that an array is used for.
    things: usize,
    widest: usize,
    /// One more than each depth, or zero. The arguments are the digits of its place.
    cells: Vec<Depth>,
    sparse: FxHashMap<Vec<ThingId>, Depth>,
    /// How many items are reached.
    pub count: usize,
}

/// The cells that differ only in what one variable stands for.
pub struct Row<'t> {
    cells: &'t [Depth],
    stride: usize,
}

impl Table {
    pub fn new(things: usize) -> Self {
        let widest = MOST_CELLS.ilog(things.max(2)) as usize;
        Self { things, widest, cells: Vec::new(), sparse: FxHashMap::default(), count: 0 }
    }

    fn place(&self, args: impl Iterator<Item = ThingId>) -> usize {
        args.fold(0, |place, thing| place * self.things + thing.0)
    }

    #[inline]
    pub fn get(&self, args: &[ThingId]) -> Option<Depth> {
        match args.len() <= self.widest {
            true => self.cells.get(self.place(args.iter().copied()))?.checked_sub(1),
            false => self.sparse.get(args).copied(),
        }
    }

    /// Adds an item that is not yet reached.
    pub fn insert(&mut self, args: &[ThingId], depth: Depth) {
        self.count += 1;
        if args.len() > self.widest {
            self.sparse.insert(args.to_vec(), depth);
            return;
        }
        if self.cells.is_empty() {
            self.cells = vec![0; self.things.pow(args.len() as u32)];
        }
        let place = self.place(args.iter().copied());
        self.cells[place] = depth + 1;
    }

    /// The row of these arguments, in which `None` is the variable, if there is an array.
    pub fn row(&self, args: impl ExactSizeIterator<Item = Option<ThingId>>) -> Option<Row<'_>> {
        (args.len() <= self.widest).then(|| {
            let (first, stride) = args.fold((0, 0), |(first, stride), arg| match arg {
                Some(thing) => (first * self.things + thing.0, stride * self.things),
                None => (first * self.things, stride * self.things + 1),
            });
            Row { cells: self.cells.get(first..).unwrap_or_default(), stride }
        })
    }
}

impl Row<'_> {
    /// Whether the item is reached in which the variable stands for this thing.
    pub fn has(&self, thing: ThingId) -> bool {
        self.cells.get(thing.0 * self.stride).is_some_and(|&cell| cell != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_maps_and_rows_give_back_what_was_put_in() {
        let items = [[1, 2, 1], [3, 2, 3], [3, 2, 0], [0, 0, 0]].map(|it| it.map(ThingId));
        for things in [4, 1000] {
            let mut table = Table::new(things);
            items.iter().zip(0..).for_each(|(args, depth)| table.insert(args, depth));
            for place in 0..64 {
                let args = [place / 16, place / 4 % 4, place % 4].map(ThingId);
                let depth = items.iter().position(|it| *it == args).map(|it| it as Depth);
                assert_eq!(table.get(&args), depth);
            }
            let row = table.row([None, Some(ThingId(2)), None].into_iter());
            let found = row.map(|row| Vec::from_iter((0..4).filter(|&it| row.has(ThingId(it)))));
            assert_eq!(found, (things == 4).then(|| vec![1, 3]));
        }
    }
}
