//! Means of independent values, and their differences.

use super::{Estimate, Result, Undefined, beyond_rounding, finite, same_length};

/// A sample, as a paper's table gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The arithmetic mean.
    pub mean: f64,
    /// The standard deviation, with n − 1 as the divisor.
    pub deviation: f64,
    /// How many values there are.
    pub n: usize,
}

impl Summary {
    /// Sums up two values or more.
    pub fn of(values: &[f64]) -> Result<Self> {
        let (first, n) = (*values.first().ok_or(Undefined::TooFew)?, values.len());
        // Taken from the first value, the sum is exact when the values are equal.
        let mean = first + values.iter().map(|it| it - first).sum::<f64>() / n as f64;
        let squares: f64 = values.iter().map(|it| (it - mean).powi(2)).sum();
        let deviation = beyond_rounding((squares / (n - 1) as f64).sqrt(), [mean]);
        Self { mean, deviation, n }.checked()
    }

    /// Sums up `a − b`, place by place.
    pub fn of_differences(a: &[f64], b: &[f64]) -> Result<Self> {
        same_length(a, b)?;
        let summary = Self::of(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)))?;
        let deviation = beyond_rounding(summary.deviation, a.iter().chain(b).copied());
        Ok(Self { deviation, ..summary })
    }

    /// The mean, with its error.
    pub fn estimate(self) -> Result<Estimate> {
        Estimate::new(self.checked()?.mean, self.variance_of_mean().sqrt(), self.freedom())
    }

    fn checked(self) -> Result<Self> {
        if self.n < 2 {
            return Err(Undefined::TooFew);
        }
        finite([self.mean, self.deviation])?;
        if self.deviation < 0.0 { Err(Undefined::OutOfRange) } else { Ok(self) }
    }

    fn variance_of_mean(self) -> f64 {
        self.deviation.powi(2) / self.n as f64
    }

    fn freedom(self) -> f64 {
        self.n as f64 - 1.0
    }
}

/// The mean of independent values.
pub fn mean(values: &[f64]) -> Result<Estimate> {
    Summary::of(values)?.estimate()
}

/// The mean of `a − b`, where each place holds two measures of one item.
pub fn paired(a: &[f64], b: &[f64]) -> Result<Estimate> {
    Summary::of_differences(a, b)?.estimate()
}

/// The difference `a − b` of two groups' means, if they have one variance: Student's test.
pub fn pooled(a: Summary, b: Summary) -> Result<Estimate> {
    let error = pooled_deviation(a, b)? * (1.0 / a.n as f64 + 1.0 / b.n as f64).sqrt();
    Estimate::new(a.mean - b.mean, error, a.freedom() + b.freedom())
}

/// The difference `a − b` of two groups' means, whatever their variances: Welch's test.
pub fn welch(a: Summary, b: Summary) -> Result<Estimate> {
    let variance = a.checked()?.variance_of_mean() + b.checked()?.variance_of_mean();
    let part = |it: Summary| (it.variance_of_mean() / variance).powi(2) / it.freedom();
    Estimate::new(a.mean - b.mean, variance.sqrt(), 1.0 / (part(a) + part(b)))
}

pub(super) fn pooled_deviation(a: Summary, b: Summary) -> Result<f64> {
    let squares = |it: Summary| it.deviation.powi(2) * it.freedom();
    Ok(((squares(a.checked()?) + squares(b.checked()?)) / (a.freedom() + b.freedom())).sqrt())
}
