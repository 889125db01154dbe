//! Intervals for shares, which hold near 0 and 1 where a t interval does not.

use super::{
    Interval, Result, TAIL, Total, Undefined,
    distributions::{beta_quantile, t_critical},
    ratio,
};

/// Clopper and Pearson's interval for `hits` of `n` independent trials.
pub fn share(hits: usize, n: usize) -> Result<Interval> {
    match n {
        0 => Err(Undefined::TooFew),
        _ if hits > n => Err(Undefined::OutOfRange),
        _ => Ok(clopper_pearson(hits as f64 / n as f64, n as f64)),
    }
}

/// The same for trials in clusters, each with its hits as the sum and its trials as the weight.
///
/// After Korn and Graubard, the trials count as the number of independent ones that would give the
/// same error. If the clusters all agree, nothing shows that number, and each counts as one trial.
pub fn clustered_share(clusters: &[Total]) -> Result<Interval> {
    let estimate = match ratio(clusters) {
        Err(Undefined::NoVariance) => None,
        other => Some(other?),
    };
    if clusters.iter().any(|it| !(0.0..=it.weight).contains(&it.sum)) {
        return Err(Undefined::OutOfRange);
    }
    let n: f64 = clusters.iter().map(|it| it.weight).sum();
    let share = clusters.iter().map(|it| it.sum).sum::<f64>() / n;
    // What the trials are worth if those of one cluster are copies of each other.
    let least = n * n / clusters.iter().map(|it| it.weight * it.weight).sum::<f64>();
    let effective = estimate.map_or(least, |it| {
        let doubt = t_critical(TAIL, (n - 1.0).max(1.0)) / t_critical(TAIL, it.freedom);
        let independent = share * (1.0 - share) / it.error.powi(2);
        (independent * doubt * doubt).min(n).max(least)
    });
    Ok(clopper_pearson(share, effective))
}

fn clopper_pearson(share: f64, n: f64) -> Interval {
    let lower_end = |share: f64| match share * n {
        hits if hits > 0.0 => beta_quantile(TAIL, hits, n - hits + 1.0),
        _ => 0.0,
    };
    Interval { low: lower_end(share), high: 1.0 - lower_end(1.0 - share) }
}
