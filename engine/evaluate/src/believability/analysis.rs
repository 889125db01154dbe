//! From ratings to the paper's 2 × 2 table and its tests. Each rater counts once, by their mean.

use std::collections::{BTreeMap, HashMap};

use super::{Condition, Key, Rater, Ratings};
use crate::statistics::{
    Design, Effect, Estimate, Result, Summary, Tail, Test, cohens_d, holm, paired, paired_effect,
    pooled, raters_needed, welch,
};

/// Some of a study's pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairSet {
    /// Those of each condition that QUEST calls good there, or poor.
    Own {
        /// The label.
        good: bool,
    },
    /// Those that both conditions have, word for word, and that have these labels.
    Shared {
        /// Whether they are good in the test condition.
        in_test: bool,
        /// Whether they are good in the control.
        in_control: bool,
    },
}

/// What one condition's raters made of a set of pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// How many pairs there are.
    pub pairs: usize,
    /// The mean rating of each rater who rated any.
    pub means: Vec<f64>,
}

impl Cell {
    /// The mean over its raters, if it has any.
    pub fn mean(&self) -> Option<f64> {
        Summary::of(&self.means).map(|it| it.mean).ok().or(self.means.first().copied())
    }
}

/// The test condition less the control, on one set of pairs.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// Which pairs.
    pub set: PairSet,
    /// In the order of [`Condition::BOTH`].
    pub cells: [Cell; 2],
    /// Where the test story is predicted to differ: it rates higher where it calls a pair good.
    pub tail: Tail,
    /// Student's test.
    pub pooled: Result<Test>,
    /// The same t with the paper's degrees of freedom: one less than the smaller group's raters.
    pub paper: Result<Test>,
    /// The difference, with Welch's error.
    pub welch: Result<Estimate>,
    /// Welch's p, adjusted by Holm's method among the own sets or among the shared ones.
    pub holm: Option<f64>,
    /// Cohen's d.
    pub effect: Result<Effect>,
    /// The raters in each condition that would find an effect of that size four times in five.
    pub raters_needed: Result<usize>,
}

/// One condition's raters, and how far they put good pairs above poor.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// How many count.
    pub raters: usize,
    /// How many more rated under half of their pairs, and are left out of every figure.
    pub dropped: usize,
    /// How many ratings they gave.
    pub ratings: usize,
    /// How many they left out.
    pub missing: usize,
    /// The mean of each rater's good less poor.
    pub gap: Result<Estimate>,
    /// The same, in deviations of those differences.
    pub effect: Result<Effect>,
}

/// All that a study shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// If so it shows nothing about readers, and must be marked wherever it appears.
    pub simulated: bool,
    /// In the order of [`Condition::BOTH`].
    pub groups: [Group; 2],
    /// The paper's two comparisons: on the good pairs, and on the poor.
    pub own: Vec<Comparison>,
    /// One for each way in which shared pairs are labelled.
    pub shared: Vec<Comparison>,
    /// For each reason that the ratings give, how many raters of each condition do not count.
    pub left_out: BTreeMap<String, [usize; 2]>,
}

/// Compares the conditions. Every test is one-tailed, in the direction that QUEST predicts.
pub fn analyse(key: &Key, ratings: &Ratings) -> Analysis {
    let sets = Sets::new(key);
    let family = |family: Vec<PairSet>| {
        let mut all = Vec::from_iter(family.into_iter().map(|set| compare(&sets, set, ratings)));
        let p_values = all.iter().map(|it| Some(it.welch.ok()?.test(it.tail).p));
        let adjusted = holm(&Vec::from_iter(p_values));
        all.iter_mut().zip(adjusted).for_each(|(comparison, p)| comparison.holm = p);
        all
    };
    let shared = [(true, true), (false, false), (true, false), (false, true)]
        .map(|(in_test, in_control)| PairSet::Shared { in_test, in_control });
    let occurs = |&set: &PairSet| !sets.ids(set, Condition::Test).is_empty();
    Analysis {
        simulated: ratings.is_simulated(),
        groups: Condition::BOTH.map(|condition| group(&sets, condition, ratings)),
        own: family([true, false].map(|good| PairSet::Own { good }).into()),
        shared: family(shared.into_iter().filter(occurs).collect()),
        left_out: ratings.left_out(),
    }
}

fn compare(sets: &Sets, set: PairSet, ratings: &Ratings) -> Comparison {
    let cells = Condition::BOTH.map(|condition| {
        let ids = sets.ids(set, condition);
        let means = sets.raters(condition, ratings).filter_map(|rater| mean_rating(rater, &ids));
        Cell { pairs: ids.len(), means: means.collect() }
    });
    let (PairSet::Own { good } | PairSet::Shared { in_test: good, .. }) = set;
    let tail = if good { Tail::Greater } else { Tail::Less };
    let [test, control] = cells.each_ref().map(|cell| Summary::of(&cell.means));
    let both = test.and_then(|test| Ok((test, control?)));
    let student = both.and_then(|(a, b)| pooled(a, b));
    let paper =
        both.and_then(|(a, b)| Ok(Estimate { freedom: (a.n.min(b.n) - 1) as f64, ..student? }));
    let effect = both.and_then(|(a, b)| cohens_d(a, b));
    let design = Design { power: 0.8, alpha: 0.05, tail };
    Comparison {
        set,
        cells,
        tail,
        pooled: student.map(|it| it.test(tail)),
        paper: paper.map(|it| it.test(tail)),
        welch: both.and_then(|(a, b)| welch(a, b)),
        holm: None,
        effect,
        raters_needed: effect.and_then(|it| raters_needed(it.d, design)),
    }
}

fn group(sets: &Sets, condition: Condition, ratings: &Ratings) -> Group {
    let [good, poor] = [true, false].map(|good| sets.ids(PairSet::Own { good }, condition));
    let raters = Vec::from_iter(sets.raters(condition, ratings));
    let given: usize = raters.iter().map(|rater| rater.ratings.len()).sum();
    let both = raters.iter().filter_map(|it| mean_rating(it, &good).zip(mean_rating(it, &poor)));
    let (on_good, on_poor): (Vec<_>, Vec<_>) = both.unzip();
    Group {
        raters: raters.len(),
        dropped: ratings.raters(condition).count() - raters.len(),
        ratings: given,
        missing: (raters.len() * (good.len() + poor.len())).saturating_sub(given),
        gap: paired(&on_good, &on_poor),
        effect: paired_effect(&on_good, &on_poor),
    }
}

fn mean_rating(rater: &Rater, ids: &[&str]) -> Option<f64> {
    let scores = ids.iter().filter_map(|&id| rater.ratings.get(id)).map(|it| f64::from(it.score()));
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

struct Sets<'k> {
    key: &'k Key,
    /// By its words, a pair's label in each condition that has it.
    labels: HashMap<(&'k str, &'k str), [Option<bool>; 2]>,
}

impl<'k> Sets<'k> {
    fn new(key: &'k Key) -> Self {
        let mut labels = HashMap::<_, [_; 2]>::new();
        for condition in Condition::BOTH {
            for (_, pair) in key.pairs(condition) {
                let words = (&*pair.question, &*pair.answer);
                labels.entry(words).or_default()[condition as usize] = Some(pair.good);
            }
        }
        Self { key, labels }
    }

    /// Someone who gave up early, or a name mistyped in one row, must not weigh as a whole rater.
    fn raters<'r>(
        &self,
        condition: Condition,
        ratings: &'r Ratings,
    ) -> impl Iterator<Item = &'r Rater> {
        let pairs = self.key.pairs(condition).count();
        ratings.raters(condition).filter(move |rater| 2 * rater.ratings.len() >= pairs)
    }

    fn ids(&self, set: PairSet, condition: Condition) -> Vec<&'k str> {
        let pairs = self.key.pairs(condition).filter(|(_, pair)| match set {
            PairSet::Own { good } => pair.good == good,
            PairSet::Shared { in_test, in_control } => {
                self.labels[&(&*pair.question, &*pair.answer)] == [Some(in_test), Some(in_control)]
            }
        });
        pairs.map(|(id, _)| id).collect()
    }
}
