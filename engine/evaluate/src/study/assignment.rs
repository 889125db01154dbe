//! Which story or prompt a participant gets, and their questions in which order.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::Materials;

/// What one participant reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// A place in [`Materials::arms`].
    pub arm: usize,
    /// Which of that condition's tellings, from 0.
    pub telling: usize,
}

/// One place in a participant's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// One of their condition's pairs, from 0.
    Pair(usize),
    /// One of the study's attention checks, from 0.
    Check(usize),
}

impl Materials {
    /// Draws among the arms in which fewest seats are `taken`, unless one is `chosen`, and likewise
    /// among its tellings. Unlike a list drawn up ahead, this fills the seats that drop-outs leave.
    pub fn assign(&self, taken: &[Seat], chosen: Option<usize>, seed: u64) -> (Seat, Vec<Slot>) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let arms = taken.iter().map(|seat| seat.arm);
        let arm = chosen.unwrap_or_else(|| emptiest(self.arms().len(), arms, &mut random));
        let tellings = taken.iter().filter(|seat| seat.arm == arm).map(|seat| seat.telling);
        let telling = emptiest(self.texts(arm).len(), tellings, &mut random);

        let (pairs, checks) = (self.pairs(arm).len(), self.checks.len());
        let mut order = Vec::from_iter((0..pairs).map(Slot::Pair));
        order.shuffle(&mut random);
        // Each check falls in its own part of the pairs, so that together they cover the whole.
        for check in (0..checks).rev() {
            let [from, to] = [check, check + 1].map(|part| part * pairs / checks);
            order.insert(random.random_range(to.min(from + 1)..=to), Slot::Check(check));
        }
        (Seat { arm, telling }, order)
    }
}

fn emptiest(count: usize, taken: impl Iterator<Item = usize>, random: &mut ChaCha8Rng) -> usize {
    let mut sizes = vec![0; count];
    taken.for_each(|place| sizes[place] += 1);
    let mut places = Vec::from_iter(0..count);
    places.shuffle(random);
    places.into_iter().min_by_key(|&place| sizes[place]).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{
        believability::{Pair, Treatment},
        study::{Check, Question, Task},
    };

    #[test]
    fn arms_and_tellings_stay_level_and_each_order_has_every_question_once() {
        let pair = Pair { question: "Why?".into(), answer: "So.".into(), good: true };
        let treatment = |tellings| Treatment {
            tellings: vec![String::new(); tellings],
            pairs: vec![pair.clone(); 6],
        };
        let materials = Materials {
            title: String::new(),
            consent: String::new(),
            instructions: String::new(),
            checks: vec![Check { asks: Question::pair("Awake?", "Yes."), passes: vec![4] }; 2],
            may_fail: 0,
            task: Task::Reading { treatments: [treatment(1), treatment(3)], examples: vec![] },
        };
        let (mut taken, mut orders) = (Vec::new(), HashSet::new());
        for seed in 0..60 {
            let (seat, order) = materials.assign(&taken, None, seed);
            taken.push(seat);
            let place = |slot| order.iter().position(|&it| it == slot).unwrap();
            assert!(order.len() == 8 && (0..6).all(|pair| place(Slot::Pair(pair)) < 8));
            assert!((1..=3).contains(&place(Slot::Check(0))) && place(Slot::Check(1)) > 4);
            orders.insert(format!("{order:?}"));
        }
        assert!(taken.chunks(2).all(|two| two[0].arm != two[1].arm) && orders.len() > 55);
        assert!((5..=25).contains(&taken.iter().step_by(2).filter(|it| it.arm == 0).count()));
        let seated = |telling| taken.iter().filter(|&&it| it == Seat { arm: 1, telling }).count();
        assert_eq!([0, 1, 2].map(seated), [10; 3]);
    }
}
