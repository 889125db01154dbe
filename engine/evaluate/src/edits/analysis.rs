//! Edit and deletion rates. One writer's suggestions are not independent, so each writer is a cluster.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::{Fate, Request};
use crate::{
    people::is_simulated,
    statistics::{
        Estimate, Interval, Result, Tail, Total, clustered_share, holm, ratio, ratio_difference,
    },
};

/// What is averaged over suggestions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The edit rate.
    Edits,
    /// 1 for a suggestion that was deleted or replaced, and 0 for any other.
    Deletions,
}

impl Measure {
    /// `measure as usize` is a place in this.
    pub const BOTH: [Self; 2] = [Self::Edits, Self::Deletions];

    fn of(self, request: &Request) -> Option<f64> {
        let is_gone = matches!(request.fate, Fate::Deleted | Fate::Replaced);
        request.edit_rate.map(|rate| if self == Self::Edits { rate } else { f64::from(is_gone) })
    }
}

/// What became of one generator's suggestions.
#[derive(Clone, Debug)]
pub struct Rates {
    /// Its name.
    pub generator: String,
    /// How many requests had each [`Fate`].
    fates: [usize; Fate::ALL.len()],
    /// For each measure, a total for each of the analysis's clusters.
    totals: [Vec<Total>; 2],
}

impl Rates {
    /// The mean over its suggestions, if it has any.
    pub fn mean(&self, measure: Measure) -> Option<f64> {
        self.clusters(measure).sum::<Total>().mean()
    }

    /// That mean's interval.
    pub fn interval(&self, measure: Measure) -> Result<Interval> {
        let totals = Vec::from_iter(self.clusters(measure));
        if measure == Measure::Deletions {
            return clustered_share(&totals);
        }
        let Interval { low, high } = ratio(&totals)?.interval();
        Ok(Interval { low: low.max(0.0), high: high.min(1.0) })
    }

    /// The total of each cluster that had a suggestion from it.
    pub fn clusters(&self, measure: Measure) -> impl Iterator<Item = Total> {
        self.totals[measure as usize].iter().copied().filter(|total| total.weight > 0.0)
    }

    pub(super) fn count(&self, fate: Fate) -> usize {
        self.fates[fate as usize]
    }
}

/// One generator's mean less another's.
pub(super) struct Contrast<'a> {
    pub between: [&'a Rates; 2],
    pub difference: Option<f64>,
    pub estimate: Result<Estimate>,
    /// Its p, adjusted among all the contrasts of one measure.
    pub holm: Option<f64>,
}

/// All that some requests show.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// If so it shows nothing about writers, and must be marked wherever it appears.
    pub simulated: bool,
    /// Whether there is just one writer, whose stories are then the clusters.
    pub by_story: bool,
    /// In the order of their names.
    pub generators: Vec<Rates>,
    /// How many writers do not count, for each reason.
    pub left_out: BTreeMap<String, usize>,
}

/// Compares the generators. A writer who is left out in any row is left out of all.
pub fn analyse(requests: &[Request]) -> Analysis {
    let reasons = requests.iter().filter_map(|it| Some((&it.writer, it.left_out.as_ref()?)));
    let reasons = BTreeMap::from_iter(reasons);
    let mut left_out = BTreeMap::new();
    reasons.values().for_each(|&reason| *left_out.entry(reason.clone()).or_default() += 1);

    let counted = Vec::from_iter(requests.iter().filter(|it| !reasons.contains_key(&it.writer)));
    let only_story = |it: &&Request| it.story == counted[0].story;
    let by_story = BTreeSet::from_iter(counted.iter().map(|it| &it.writer)).len() == 1
        && !counted.iter().all(only_story);
    let mut clusters = IndexSet::new();
    let name = |it: &&Request| if by_story { it.story.clone() } else { it.writer.clone() };
    let places = Vec::from_iter(counted.iter().map(|it| clusters.insert_full(name(it)).0));

    let mut generators = BTreeMap::new();
    for (request, cluster) in counted.iter().zip(places) {
        let rates = generators.entry(&request.generator).or_insert_with(|| Rates {
            generator: request.generator.clone(),
            fates: Default::default(),
            totals: Measure::BOTH.map(|_| vec![Total::default(); clusters.len()]),
        });
        rates.fates[request.fate as usize] += 1;
        for (measure, totals) in Measure::BOTH.into_iter().zip(&mut rates.totals) {
            totals[cluster] += measure.of(request).map(Total::one).unwrap_or_default();
        }
    }
    let simulated = counted.iter().any(|it| is_simulated(&it.writer));
    Analysis { simulated, by_story, generators: generators.into_values().collect(), left_out }
}

impl Analysis {
    /// Each generator against each later one. The tests are two-tailed.
    pub(super) fn contrasts(&self, measure: Measure) -> Vec<Contrast<'_>> {
        let mut all = Vec::new();
        for (at, first) in self.generators.iter().enumerate() {
            for second in &self.generators[at + 1..] {
                let [a, b] = [first, second].map(|it| &it.totals[measure as usize]);
                let difference = first.mean(measure).zip(second.mean(measure)).map(|(a, b)| a - b);
                let estimate = ratio_difference(a, b);
                all.push(Contrast { between: [first, second], difference, estimate, holm: None });
            }
        }
        let p_values = all.iter().map(|it| Some(it.estimate.ok()?.test(Tail::Both).p));
        let adjusted = holm(&Vec::from_iter(p_values));
        all.iter_mut().zip(adjusted).for_each(|(contrast, p)| contrast.holm = p);
        all
    }
}
