//! Effect sizes, and how many raters it takes to find one.

use super::{
    Estimate, Interval, Result, Summary, TAIL, Tail, Undefined,
    distributions::{root, shifted_t_above, t_critical},
    finite,
    means::pooled_deviation,
    pooled,
};

/// A study that needs more raters in a group is not going to be run.
const MOST_RATERS: usize = 10_000_000;

/// A difference in standard deviations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// Cohen's d.
    pub d: f64,
    /// Its interval, from the noncentral t distribution.
    pub interval: Interval,
}

impl Estimate {
    /// This estimate in units of a standard deviation, such as that of the differences it rests on.
    pub fn effect(&self, deviation: f64) -> Result<Effect> {
        finite([deviation])?;
        if deviation <= 0.0 {
            return Err(Undefined::NoVariance);
        }
        let t = self.value / self.error;
        let end = |chance: f64| {
            let shift = root(t, |shift| shifted_t_above(t, self.freedom, shift) - chance);
            shift * self.error / deviation
        };
        let interval = Interval { low: end(TAIL), high: end(1.0 - TAIL) };
        Ok(Effect { d: self.value / deviation, interval })
    }
}

/// The difference `a − b` of two groups' means, over their pooled deviation.
pub fn cohens_d(a: Summary, b: Summary) -> Result<Effect> {
    pooled(a, b)?.effect(pooled_deviation(a, b)?)
}

/// The mean of the paired differences `a − b`, over their deviation.
pub fn paired_effect(a: &[f64], b: &[f64]) -> Result<Effect> {
    let differences = Summary::of_differences(a, b)?;
    differences.estimate()?.effect(differences.deviation)
}

/// What a study of two equal groups asks of its t-test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design {
    /// The chance of finding the effect, if it is there.
    pub power: f64,
    /// The chance of finding one, if it is not.
    pub alpha: f64,
    /// Where the test looks.
    pub tail: Tail,
}

/// The fewest raters in each of two groups with which the design finds an effect of size `d`.
pub fn raters_needed(d: f64, Design { power, alpha, tail }: Design) -> Result<usize> {
    finite([d, power, alpha])?;
    if [power, alpha].iter().any(|&chance| chance <= 0.0 || chance >= 1.0) {
        return Err(Undefined::OutOfRange);
    }
    let sides: &[f64] = match tail {
        Tail::Both => &[1.0, -1.0],
        Tail::Greater => &[1.0],
        Tail::Less => &[-1.0],
    };
    let suffices = |n: usize| {
        let (freedom, shift) = (2.0 * n as f64 - 2.0, d * (n as f64 / 2.0).sqrt());
        let critical = t_critical(alpha / sides.len() as f64, freedom);
        let found = sides.iter().map(|side| shifted_t_above(critical, freedom, side * shift));
        found.sum::<f64>() >= power
    };
    let (mut few, mut enough) = (1, MOST_RATERS);
    if !suffices(enough) {
        return Err(Undefined::NoEffect);
    }
    while enough - few > 1 {
        let middle = few.midpoint(enough);
        *(if suffices(middle) { &mut enough } else { &mut few }) = middle;
    }
    Ok(enough)
}
