//! Values that come in clusters: items from one story, repeats of one item, ratings by one writer.
//!
//! Every figure here is a ratio of sums. Its error is the jackknife's, which leaves out one cluster
//! at a time, and its degrees of freedom are Bell and McCaffrey's, which fall when a few clusters
//! hold most of the weight. With clusters of one size this is the t-test on the clusters' means.

use std::{hash::Hash, iter::Sum, ops::AddAssign};

use indexmap::IndexMap;

use super::{Estimate, Result, Undefined, beyond_rounding, finite, same_length};

/// What one cluster adds to a ratio. For a mean, the weight counts its values. For the log of a
/// perplexity, the sum is its loss and the weight counts its tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    /// Its part of the numerator.
    pub sum: f64,
    /// Its part of the denominator.
    pub weight: f64,
}

impl Total {
    /// One value of a mean.
    pub fn one(value: f64) -> Self {
        Self { sum: value, weight: 1.0 }
    }

    /// The ratio, unless there is no weight.
    pub fn mean(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

impl AddAssign for Total {
    fn add_assign(&mut self, more: Self) {
        self.sum += more.sum;
        self.weight += more.weight;
    }
}

impl Sum for Total {
    fn sum<I: Iterator<Item = Self>>(totals: I) -> Self {
        let mut all = Self::default();
        totals.for_each(|total| all += total);
        all
    }
}

/// Each cluster's sum and count, in the order of first appearance. `clusters[i]` names the cluster
/// of `values[i]`.
pub fn totals<C: Hash + Eq>(values: &[f64], clusters: &[C]) -> Result<Vec<Total>> {
    same_length(values, clusters)?;
    let mut totals = IndexMap::<_, Total>::new();
    for (cluster, &value) in clusters.iter().zip(values) {
        *totals.entry(cluster).or_default() += Total::one(value);
    }
    Ok(totals.into_values().collect())
}

/// The mean of all the values.
pub fn clustered_mean<C: Hash + Eq>(values: &[f64], clusters: &[C]) -> Result<Estimate> {
    ratio(&totals(values, clusters)?)
}

/// The mean of `a − b`, where each place holds two measures of one item.
pub fn clustered_paired<C: Hash + Eq>(a: &[f64], b: &[f64], clusters: &[C]) -> Result<Estimate> {
    ratio_difference(&totals(a, clusters)?, &totals(b, clusters)?)
}

/// The mean of `a` less that of `b`, where values are not paired but a cluster may have some in each.
pub fn clustered_difference<C: Hash + Eq>(a: &[(C, f64)], b: &[(C, f64)]) -> Result<Estimate> {
    let mut totals = IndexMap::<_, (Total, Total)>::new();
    a.iter()
        .for_each(|(cluster, value)| totals.entry(cluster).or_default().0 += Total::one(*value));
    b.iter()
        .for_each(|(cluster, value)| totals.entry(cluster).or_default().1 += Total::one(*value));
    let (a, b): (Vec<_>, Vec<_>) = totals.into_values().unzip();
    ratio_difference(&a, &b)
}

/// The sum of the sums over the sum of the weights.
pub fn ratio(clusters: &[Total]) -> Result<Estimate> {
    let ratio = Ratio::new(clusters)?;
    let pulls = clusters.iter().filter(|it| is_present(it)).map(|it| ratio.pull(it));
    let error = beyond_rounding(jackknife(pulls), [ratio.value]);
    Estimate::new(ratio.value, error, ratio.freedom)
}

/// The ratio of `a` less that of `b`, where `a[i]` and `b[i]` are of one cluster.
pub fn ratio_difference(a: &[Total], b: &[Total]) -> Result<Estimate> {
    same_length(a, b)?;
    let (first, second) = (Ratio::new(a)?, Ratio::new(b)?);
    let present = a.iter().zip(b).filter(|(a, b)| is_present(a) || is_present(b));
    let error = jackknife(present.map(|(a, b)| first.pull(a) - second.pull(b)));
    let means = a.iter().chain(b).filter(|it| it.weight > 0.0).map(|it| it.sum / it.weight);
    let freedom = first.freedom.min(second.freedom);
    Estimate::new(first.value - second.value, beyond_rounding(error, means), freedom)
}

fn is_present(cluster: &Total) -> bool {
    *cluster != Total::default()
}

fn jackknife(pulls: impl Iterator<Item = f64>) -> f64 {
    let (count, squares) = pulls.fold((0.0, 0.0), |(n, sum), pull| (n + 1.0, sum + pull * pull));
    f64::sqrt(squares * (count - 1.0) / count)
}

struct Ratio {
    value: f64,
    weight: f64,
    freedom: f64,
}

impl Ratio {
    fn new(clusters: &[Total]) -> Result<Self> {
        finite(clusters.iter().flat_map(|it| [it.sum, it.weight]))?;
        if clusters.iter().any(|it| it.weight < 0.0) {
            return Err(Undefined::OutOfRange);
        }
        if clusters.iter().filter(|it| it.weight > 0.0).count() < 2 {
            return Err(Undefined::TooFew);
        }
        let weight: f64 = clusters.iter().map(|it| it.weight).sum();
        let value = clusters.iter().map(|it| it.sum).sum::<f64>() / weight;
        // One over the sum of squares of the matrix whose diagonal is each cluster's share w, and
        // whose other entries are w w' / √((1 − w)(1 − w')).
        let (mut squares, mut earlier) = (0.0, 0.0);
        for share in clusters.iter().map(|it| it.weight / weight) {
            let leverage = share * share / (1.0 - share);
            squares += share * share + 2.0 * leverage * earlier;
            earlier += leverage;
        }
        Ok(Self { value, weight, freedom: (1.0 / squares).max(1.0) })
    }

    /// How far the ratio moves when this cluster is left out.
    fn pull(&self, cluster: &Total) -> f64 {
        (cluster.sum - self.value * cluster.weight) / (self.weight - cluster.weight)
    }
}
