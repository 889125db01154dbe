//! The tails and quantiles that the methods need.

use std::f64::consts::SQRT_2;

use statrs::function::{beta::beta_reg, erf::erfc};

/// The chance that Student's t is above `t`.
pub fn t_above(t: f64, freedom: f64) -> f64 {
    let tail = beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)) / 2.0;
    if t > 0.0 { tail } else { 1.0 - tail }
}

/// The value that Student's t is above with this chance.
pub fn t_critical(chance: f64, freedom: f64) -> f64 {
    root(0.0, |t| chance - t_above(t, freedom))
}

/// The value that a beta variable is below with this chance.
pub fn beta_quantile(chance: f64, a: f64, b: f64) -> f64 {
    bisect(0.0, 1.0, |x| beta_reg(a, b, x) - chance)
}

/// The chance that noncentral t, (Z + `shift`) / S, is above `t`.
///
/// It is the mean over S of a normal tail. The density of ln S is smooth and dies away on both
/// sides, so a plain sum over an even grid is exact to many digits.
pub fn shifted_t_above(t: f64, freedom: f64, shift: f64) -> f64 {
    const POINTS: u32 = 1000;
    let (low, high) = (-20.0 / freedom - 5.0 / freedom.sqrt(), 5.0 / freedom.sqrt());
    let (mut above, mut all) = (0.0, 0.0);
    for point in 0..=POINTS {
        let log = low + (high - low) * f64::from(point) / f64::from(POINTS);
        let density = (freedom * (log - (2.0 * log).exp_m1() / 2.0)).exp();
        above += density * erfc((t * log.exp() - shift) / SQRT_2) / 2.0;
        all += density;
    }
    above / all
}

/// Where a rising function passes zero, looked for ever further from `near`.
pub fn root(near: f64, rising: impl Fn(f64) -> f64) -> f64 {
    let mut reach = 4.0;
    while reach < 1e300 && (rising(near - reach) > 0.0 || rising(near + reach) < 0.0) {
        reach *= 4.0;
    }
    bisect(near - reach, near + reach, rising)
}

fn bisect(mut low: f64, mut high: f64, rising: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let middle = low.midpoint(high);
        *(if rising(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
