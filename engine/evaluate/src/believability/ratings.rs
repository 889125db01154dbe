//! What the raters said.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Condition, Goodness, Key};
use crate::people::{SIMULATED, is_simulated};

/// One person's ratings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rater {
    /// Known from the pairs that they rated.
    pub condition: Condition,
    /// By each pair's id.
    pub ratings: BTreeMap<String, Goodness>,
}

/// All the ratings of a study.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ratings {
    raters: BTreeMap<String, Rater>,
    /// Those who do not count, each with their condition and the reason.
    left_out: BTreeMap<String, (Condition, String)>,
    pub(super) simulated: bool,
}

impl Ratings {
    /// Ratings that no person gave, to try the analysis with. Both conditions' raters agree
    /// with their own labels equally well.
    pub fn simulate(key: &Key, raters_each: usize, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut raters = BTreeMap::new();
        for (number, condition) in (1..=2 * raters_each).zip(Condition::BOTH.into_iter().cycle()) {
            let doubt = random.random_range(0.05..0.35);
            let ratings = key.pairs(condition).map(|(id, pair)| {
                let off = (0..3).filter(|_| random.random_bool(doubt)).count();
                (id.to_owned(), Goodness::ALL[if pair.good { 3 - off } else { off }])
            });
            let rater = Rater { condition, ratings: ratings.collect() };
            raters.insert(format!("{SIMULATED}-{number}"), rater);
        }
        Self { raters, simulated: true, ..Self::default() }
    }

    /// Records one rating, or says why it cannot be right. The same rating twice counts once.
    pub fn add(
        &mut self,
        key: &Key,
        rater: &str,
        id: &str,
        rating: Goodness,
    ) -> Result<(), String> {
        let condition = key.get(id).ok_or_else(|| unknown(id))?.condition;
        let name = plain(rater);
        self.simulated |= is_simulated(&name);
        let known =
            self.raters.entry(name).or_insert(Rater { condition, ratings: BTreeMap::new() });
        if known.condition != condition {
            return Err(format!(
                "`{rater}` has rated pairs of both conditions; \
                 a rater reads one story, and has a name that no other has"
            ));
        }
        match *known.ratings.entry(id.to_owned()).or_insert(rating) {
            earlier if earlier == rating => Ok(()),
            earlier => Err(format!(
                "`{rater}` has rated {id} twice, as {} and as {}",
                earlier.score(),
                rating.score()
            )),
        }
    }

    /// Keeps a rater out of every figure, whatever they have rated.
    pub fn leave_out(&mut self, rater: &str, condition: Condition, reason: &str) {
        self.left_out.insert(plain(rater), (condition, reason.to_owned()));
    }

    /// For each reason, how many were left out of each condition.
    pub(super) fn left_out(&self) -> BTreeMap<String, [usize; 2]> {
        let mut counts = BTreeMap::<_, [usize; 2]>::new();
        for (condition, reason) in self.left_out.values() {
            counts.entry(reason.clone()).or_default()[*condition as usize] += 1;
        }
        counts
    }

    /// Those who read one condition's story and rated anything, and are not left out.
    pub fn raters(&self, condition: Condition) -> impl Iterator<Item = &Rater> {
        let counted = self.raters.iter().filter(|(name, _)| !self.left_out.contains_key(*name));
        counted.map(|(_, rater)| rater).filter(move |rater| rater.condition == condition)
    }

    /// Whether any of them came from no person.
    pub fn is_simulated(&self) -> bool {
        self.simulated
    }
}

fn plain(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase()
}

pub(super) fn unknown(id: &str) -> String {
    format!(
        "this study has no pair `{}`; give the key.csv that was written with the questionnaires",
        &id[..id.floor_char_boundary(60)]
    )
}
