//! The validator and each search against brute force, on thousands of small random worlds.

use std::collections::BTreeSet;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_ipocl::{NoStory, Planner, Search, Settings, Told};
use storyloom_story::{ActionId, Effort, Rules, Step, ThingId, Value, validate};

use crate::{
    oracle::{self, Run},
    toy::Toy,
};

const BOUND: usize = 5;

/// `STORYLOOM_WORLDS` asks for a longer run than the usual.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("STORYLOOM_WORLDS").map_or(usual, |count| count.parse().unwrap())
}

fn to_engine(toy: &Toy, steps: &[oracle::Step]) -> Vec<Step> {
    let args =
        |action: usize, arg| toy.actions[action].has_param.then_some(Value::Thing(ThingId(arg)));
    let step =
        |&(action, arg)| Step { action: ActionId(action), args: Vec::from_iter(args(action, arg)) };
    steps.iter().map(step).collect()
}

fn to_oracle<'t>(toy: &'t Toy, told: &Told) -> Run<'t> {
    let arg = |step: &Step| step.args.first().and_then(Value::thing).map_or(0, |thing| thing.0);
    toy.run(&Vec::from_iter(told.story.steps.iter().map(|it| (it.action.0, arg(it))))).unwrap()
}

/// Every way of going on from a run to at most `bound` steps, shortest first.
fn continuations<'t>(toy: &'t Toy, run: Run<'t>, bound: usize) -> impl Iterator<Item = Run<'t>> {
    let longer = move |runs: &Vec<Run<'t>>| {
        let runs = runs.iter().filter(|run| run.steps.len() < bound);
        let next = runs.flat_map(|run| toy.steps().into_iter().filter_map(|step| run.then(step)));
        Some(Vec::from_iter(next)).filter(|runs| !runs.is_empty())
    };
    std::iter::successors(Some(vec![run]), longer).flatten()
}

fn wander<'t>(toy: &'t Toy, steps: usize, random: &mut ChaCha8Rng) -> Run<'t> {
    (0..steps).fold(toy.begin(), |run, _| {
        let next = Vec::from_iter(toy.steps().into_iter().filter_map(|step| run.then(step)));
        next.choose(random).cloned().unwrap_or(run)
    })
}

#[test]
fn the_validator_agrees_with_the_definitions() {
    let mut valid = [0; 3];
    for seed in seeds(2_000) {
        let mut toy = Toy::random(seed);
        toy.ending.truncate(seed as usize % 2);
        let (world, random) = (toy.world(None), &mut ChaCha8Rng::seed_from_u64(seed));
        for length in [1, 2, 2, 3, 3, 3, 4, 4, 5, 6] {
            let run = wander(&toy, length, random);
            for (rules, valid) in Rules::ALL.into_iter().zip(&mut valid) {
                let verdict = validate(&world, &to_engine(&toy, &run.steps), rules);
                let expected = run.is_valid(rules, 0);
                assert_eq!(verdict.is_ok(), expected, "{seed} {rules} {:?} {verdict:?}", run.steps);
                *valid += usize::from(expected);
            }
        }
    }
    let [causal, intentional, conflict] = valid;
    assert!(
        causal > conflict + 1_000 && conflict > intentional + 100 && intentional > 1_000,
        "{valid:?}"
    );
}

#[test]
fn every_order_that_a_plan_allows_is_a_story() {
    let mut reordered = 0;
    for (seed, rules) in seeds(6_000).zip(Rules::ALL.into_iter().cycle()) {
        let mut toy = Toy::random(seed);
        toy.ending.truncate(1);
        let (world, random) = (toy.world(None), &mut ChaCha8Rng::seed_from_u64(seed));
        for length in [2, 3, 3, 4, 4, 5] {
            let steps = wander(&toy, length, random).steps;
            let Ok(plan) = validate(&world, &to_engine(&toy, &steps), rules) else { continue };
            let real = (0..plan.events.len()).filter(|&it| plan.events[it].branch.is_none());
            let (mut left, mut order) = (Vec::from_iter(real.zip(steps.clone())), Vec::new());
            while !left.is_empty() {
                let waits = |event| left.iter().any(|it| plan.orderings.contains(&(it.0, event)));
                let free = Vec::from_iter((0..left.len()).filter(|&it| !waits(left[it].0)));
                order.push(left.remove(*free.choose(random).unwrap()).1);
            }
            assert!(toy.run(&order).is_some_and(|run| run.is_valid(rules, 0)), "world {seed}");
            reordered += usize::from(order != steps);
        }
    }
    assert!(reordered > 300, "{reordered}");
}

/// Checks verdicts and shortest lengths, and gives the number of worlds of each story length.
fn compare(rules: Rules, search: Search, history: usize, worlds: u64) -> [usize; BOUND + 1] {
    // To exhaust the partial plans of five steps with frames takes too long for a test.
    let bound = if (search, rules) == (Search::PlanSpace, Rules::Intentional) { 4 } else { BOUND };
    let (mut lengths, mut excused) = ([0; BOUND + 1], 0);
    for seed in seeds(worlds) {
        let mut toy = Toy::random(seed);
        if toy.counts() && search == Search::PlanSpace {
            continue;
        }
        toy.trigger = toy.trigger.filter(|_| search != Search::PlanSpace);
        let past = wander(&toy, history, &mut ChaCha8Rng::seed_from_u64(seed));
        let (given, history) = (to_engine(&toy, &past.steps), past.steps.len());
        let best = continuations(&toy, past, bound).find(|run| run.is_tight(rules, history));
        let expected = best.map(|run| run.steps.len());
        expected.inspect(|&length| lengths[length] += 1);

        let world = toy.world(Some(bound));
        let settings = Settings { rules, search, shortest: true, seed };
        let Ok(mut planner) = Planner::new(&world, &given, settings) else {
            assert_eq!(expected, None, "world {seed}: the history was refused");
            continue;
        };
        let found = planner.tell(&mut Effort::new(&|| false));
        if let Ok(told) = &found {
            assert!(to_oracle(&toy, told).is_tight(rules, history), "world {seed}: {told:?}");
        }
        match &found {
            Ok(told) if told.proven_shortest => {
                assert_eq!(Some(told.story.steps.len()), expected, "world {seed}")
            }
            Ok(_) | Err(NoStory::Unproven) => {
                // Only plan-space search is left in doubt under a bound: it keeps opposed frames apart.
                assert_eq!(search, Search::PlanSpace, "world {seed}: {found:?}");
                excused += usize::from(found.ok().map(|told| told.story.steps.len()) != expected);
            }
            Err(why) => assert_eq!(expected, None, "world {seed}: {why:?}"),
        }
    }
    assert!(excused * 100 <= lengths.iter().sum(), "{excused} of {lengths:?} were missed");
    assert!(lengths[2] > 50 && lengths[3] > 20 && lengths[4] + lengths[5] > 2, "{lengths:?}");
    lengths
}

#[test]
fn forward_search_finds_the_shortest_story_under_each_rule_set() {
    let solved =
        Rules::ALL.map(|rules| compare(rules, Search::Forward, 0, 2_000).iter().sum::<usize>());
    let [causal, intentional, conflict] = solved;
    assert!(causal > conflict && conflict > intentional + 10, "{solved:?}");
}

#[test]
fn plan_space_search_finds_the_shortest_story_with_and_without_frames() {
    compare(Rules::Causal, Search::PlanSpace, 0, 2_000);
    compare(Rules::Intentional, Search::PlanSpace, 0, 2_000);
}

#[test]
fn both_searches_go_on_from_the_middle_of_a_story() {
    compare(Rules::Intentional, Search::PlanSpace, 2, 1_000);
    compare(Rules::Intentional, Search::Auto, 2, 1_000);
    compare(Rules::Conflict, Search::Auto, 2, 1_000);
}

#[test]
fn with_no_bound_a_proof_that_there_is_no_story_is_never_wrong() {
    let mut proofs = 0;
    for (seed, rules) in seeds(1_500).zip(Rules::ALL.into_iter().cycle()) {
        let toy = Toy::random(seed);
        let world = toy.world(None);
        let settings = Settings { rules, search: Search::Auto, shortest: false, seed };
        let Ok(mut planner) = Planner::new(&world, &[], settings) else { continue };
        let polls = std::cell::Cell::new(0);
        match planner.tell(&mut Effort::new(&|| polls.replace(polls.get() + 1) > 30)) {
            Ok(told) => assert!(to_oracle(&toy, &told).is_tight(rules, 0), "world {seed}"),
            Err(NoStory::Exhausted | NoStory::Unreachable(..)) => {
                let mut all = continuations(&toy, toy.begin(), BOUND);
                assert!(!all.any(|run| run.is_valid(rules, 0)), "world {seed}");
                proofs += 1;
            }
            Err(_) => {}
        }
    }
    assert!(proofs > 300, "{proofs}");
}

#[test]
fn stories_run_out_only_when_every_other_repeats_one_of_them() {
    let mut several = 0;
    for (seed, rules) in seeds(900).zip(Rules::ALL.into_iter().cycle()) {
        let toy = Toy::random(seed);
        let world = toy.world(Some(BOUND - 1));
        let settings = Settings { rules, search: Search::Auto, shortest: false, seed };
        let Ok(mut planner) = Planner::new(&world, &[], settings) else { continue };
        let mut told: Vec<BTreeSet<oracle::Step>> = Vec::new();
        let why = loop {
            match planner.tell(&mut Effort::new(&|| false)) {
                Ok(story) => {
                    let steps = BTreeSet::from_iter(to_oracle(&toy, &story).steps);
                    assert!(!told.iter().any(|earlier| earlier.is_subset(&steps)), "world {seed}");
                    told.push(steps);
                }
                Err(why) => break why,
            }
        };
        several += usize::from(told.len() > 1);
        if why != NoStory::Fruitless {
            let is_new =
                |run: &Run| !told.iter().any(|it| it.iter().all(|step| run.steps.contains(step)));
            let mut all = continuations(&toy, toy.begin(), BOUND - 1).filter(is_new);
            assert!(!all.any(|run| run.is_tight(rules, 0)), "world {seed}: {why:?}");
        }
    }
    assert!(several > 100, "{several}");
}
