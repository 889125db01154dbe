//! One curve's points, thinned so that a run of any length has only so many.

/// More than a plot has pixels across.
pub const MOST_POINTS: usize = 1000;

/// The mean loss since the point before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub done: u64,
    pub loss: f64,
}

/// Points in the order of `done`, at most one in each stretch of 2^`coarseness`.
#[derive(Default)]
pub struct Series {
    points: Vec<Point>,
    coarseness: u32,
    /// The latest loss as it was reported, before it went into any mean.
    latest: Option<f64>,
}

impl Series {
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn latest(&self) -> Option<f64> {
        self.latest
    }

    pub fn add(&mut self, point: Point) {
        self.latest = Some(point.loss);
        self.push(point);
        while self.points.len() > MOST_POINTS {
            self.coarseness += 1;
            std::mem::take(&mut self.points).into_iter().for_each(|point| self.push(point));
        }
    }

    pub fn forget_after(&mut self, done: u64) {
        self.points.retain(|point| point.done <= done);
        self.latest = self.points.last().map(|point| point.loss);
    }

    fn push(&mut self, mut point: Point) {
        let start = self.points.iter().nth_back(1).map_or(0, |before| before.done);
        match self.points.last_mut() {
            Some(last) if point.done <= last.done => {}
            Some(last) if last.done >> self.coarseness == point.done >> self.coarseness => {
                let share = (last.done - start) as f64 / (point.done - start) as f64;
                point.loss = share * last.loss + (1.0 - share) * point.loss;
                *last = point;
            }
            _ => self.points.push(point),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_points_each_the_mean_of_its_stretch() {
        let loss = |done: u64| (done % 7) as f64 + 1e4 / done as f64;
        let mut series = Series::default();
        (1..=100_000).for_each(|done| series.add(Point { done, loss: loss(done) }));
        assert!((MOST_POINTS / 2..=MOST_POINTS).contains(&series.points().len()));
        let mut start = 0;
        for point in series.points() {
            let mean =
                (start + 1..=point.done).map(loss).sum::<f64>() / (point.done - start) as f64;
            assert!((point.loss - mean).abs() < 1e-9, "{point:?} is not {mean}");
            start = point.done;
        }
        assert_eq!(start, 100_000);
    }
}
