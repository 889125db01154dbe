//! Intervals, tests and effect sizes, on plain numbers.
//!
//! Each t procedure gives an [`Estimate`], which has its interval and its test against zero.
//! All intervals are two-sided, at 95%. What the data cannot settle is [`Undefined`].
//!
//! ```
//! use storyloom_evaluate::statistics::{Tail, paired};
//!
//! let gain = paired(&[12.0, 51.0, 93.0, 31.0], &[11.0, 49.0, 92.0, 29.0])?;
//! assert!(gain.test(Tail::Both).p < 0.05 && gain.interval().low > 0.0);
//! # Ok::<(), storyloom_evaluate::statistics::Undefined>(())
//! ```

mod clusters;
mod distributions;
mod effects;
mod means;
mod shares;
#[cfg(test)]
mod tests;

pub use clusters::{
    Total, clustered_difference, clustered_mean, clustered_paired, ratio, ratio_difference, totals,
};
pub use effects::{Design, Effect, cohens_d, paired_effect, raters_needed};
pub use means::{Summary, mean, paired, pooled, welch};
pub use shares::{clustered_share, share};

/// The chance that an interval leaves out on each side.
const TAIL: f64 = 0.025;

/// A spread this small beside the numbers themselves is the arithmetic's, and not the data's.
const ROUNDING: f64 = 1e-13;

/// A figure, or why the data give none.
pub type Result<T> = std::result::Result<T, Undefined>;

/// Why the data give no figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    /// There are fewer than two values or clusters.
    #[error("too few values")]
    TooFew,
    /// The values, or their differences, are all the same.
    #[error("the values do not vary")]
    NoVariance,
    /// A value is NaN or infinite.
    #[error("a value is not a finite number")]
    NotFinite,
    /// Lists that go together differ in length.
    #[error("the lists differ in length")]
    Unpaired,
    /// A share, a weight, a deviation or a chance is outside its range.
    #[error("a value is out of range")]
    OutOfRange,
    /// No study of any practical size would find the effect.
    #[error("the effect is too small to find")]
    NoEffect,
}

/// What a test takes as the alternative to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    /// Either side.
    Both,
    /// Above zero: the first sample's mean is the higher.
    Greater,
    /// Below zero.
    Less,
}

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// The outcome of a t-test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// The statistic.
    pub t: f64,
    /// Its degrees of freedom.
    pub freedom: f64,
    /// The chance of one as extreme, were the true value zero.
    pub p: f64,
}

/// A mean, a ratio or a difference, whose error follows Student's t.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure itself.
    pub value: f64,
    /// Its standard error, which is above zero.
    pub error: f64,
    /// The error's degrees of freedom.
    pub freedom: f64,
}

impl Estimate {
    fn new(value: f64, error: f64, freedom: f64) -> Result<Self> {
        finite([value, error])?;
        if error == 0.0 {
            return Err(Undefined::NoVariance);
        }
        finite([freedom, value / error])?;
        Ok(Self { value, error, freedom })
    }

    /// Its 95% interval.
    pub fn interval(&self) -> Interval {
        let margin = distributions::t_critical(TAIL, self.freedom) * self.error;
        Interval { low: self.value - margin, high: self.value + margin }
    }

    /// Tests it against zero.
    pub fn test(&self, tail: Tail) -> Test {
        let t = self.value / self.error;
        let above = |t| distributions::t_above(t, self.freedom);
        let p = match tail {
            Tail::Both => 2.0 * above(t.abs()),
            Tail::Greater => above(t),
            Tail::Less => above(-t),
        };
        Test { t, freedom: self.freedom, p }
    }
}

/// Holm's adjusted p-values, in the order given. A test that was planned and has no p-value still
/// counts towards the size of the family.
pub fn holm(p_values: &[Option<f64>]) -> Vec<Option<f64>> {
    let known = |(place, p): (usize, &Option<f64>)| {
        p.filter(|p| (0.0..=1.0).contains(p)).map(|p| (place, p))
    };
    let mut ranked: Vec<_> = p_values.iter().enumerate().filter_map(known).collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut adjusted, mut highest) = (vec![None; p_values.len()], 0.0_f64);
    for (rank, (place, p)) in ranked.into_iter().enumerate() {
        highest = highest.max(p * (p_values.len() - rank) as f64);
        adjusted[place] = Some(highest.min(1.0));
    }
    adjusted
}

fn finite(values: impl IntoIterator<Item = f64>) -> Result<()> {
    if values.into_iter().all(f64::is_finite) { Ok(()) } else { Err(Undefined::NotFinite) }
}

fn same_length<A, B>(a: &[A], b: &[B]) -> Result<()> {
    if a.len() == b.len() { Ok(()) } else { Err(Undefined::Unpaired) }
}

/// The spread, or zero if rounding alone could have made it from these numbers.
fn beyond_rounding(spread: f64, numbers: impl IntoIterator<Item = f64>) -> f64 {
    let largest = numbers.into_iter().fold(0.0, |largest, it| it.abs().max(largest));
    if spread <= largest * ROUNDING { 0.0 } else { spread }
}
