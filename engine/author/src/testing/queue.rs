//! Numbered jobs on all cores, with the results that one core would give.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use storyloom_runtime::Result;

struct Queue<T, F> {
    /// How many jobs have been handed out, and how many results taken.
    begun: usize,
    taken: usize,
    early: BTreeMap<usize, Result<T>>,
    take: F,
    outcome: Option<Result<()>>,
}

/// Runs jobs `0..count`, and gives their results to `take` in order for as long as it wants more.
/// Each thread has a `W` of its own for its jobs to fill.
pub fn in_order<W, T: Send>(
    count: usize,
    job: impl Fn(&mut Option<W>, usize) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<bool> + Send,
) -> Result<()> {
    let queue =
        Mutex::new(Queue { begun: 0, taken: 0, early: BTreeMap::new(), take, outcome: None });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    rayon::broadcast(|_| {
        let (mut own, mut queue) = (None, lock());
        while queue.outcome.is_none() && queue.begun < count {
            let index = queue.begun;
            queue.begun += 1;
            drop(queue);
            let result = job(&mut own, index);
            queue = lock();
            queue.early.insert(index, result);
            queue.drain();
        }
    });
    lock().outcome.take().unwrap_or(Ok(()))
}

impl<T, F: FnMut(T) -> Result<bool>> Queue<T, F> {
    fn drain(&mut self) {
        while self.outcome.is_none()
            && let Some(result) = self.early.remove(&self.taken)
        {
            self.taken += 1;
            match result.and_then(&mut self.take) {
                Ok(true) => {}
                last => self.outcome = Some(last.map(drop)),
            }
        }
    }
}
