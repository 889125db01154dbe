//! Glaive's six benchmark problems.

use std::{collections::BTreeSet, fs, path::PathBuf};

use storyloom_ipocl::{Search, Settings};
use storyloom_story::{Rules, World, validate};

use crate::{read, settings, tell};

fn benchmark(name: &str) -> Option<World> {
    let Some(data) = std::env::var_os("STORYLOOM_DATA") else {
        eprintln!("STORYLOOM_DATA is not set, so Glaive's problems are not planned");
        return None;
    };
    let file = |part| PathBuf::from(&data).join(format!("benchmarks/glaive/{name}-{part}.pddl"));
    let [domain, problem] = ["domain", "problem"].map(|it| fs::read_to_string(file(it)).unwrap());
    Some(read(&domain, &problem))
}

#[test]
fn each_has_a_story_under_each_rule_set_with_no_step_to_spare() {
    for name in ["space", "fantasy", "ark", "aladdin", "western", "heist"] {
        let Some(world) = benchmark(name) else { return };
        for rules in Rules::ALL {
            let steps = tell(&world, settings(rules, Search::Auto, 1)).unwrap().story.steps;
            for spare in 0..steps.len() {
                let mut fewer = steps.clone();
                fewer.remove(spare);
                assert!(validate(&world, &fewer, rules).is_err(), "{name} {rules} {spare}");
            }
        }
    }
}

#[test]
fn plan_space_search_tells_aladdin_with_no_hints_in_few_nodes() {
    let Some(world) = benchmark("aladdin") else { return };
    for seed in 0..5 {
        let told = tell(&world, settings(Rules::Intentional, Search::PlanSpace, seed)).unwrap();
        // The original IPOCL visited 673,079.
        assert!(told.nodes < 2_000, "{told:?}");
    }
}

#[test]
fn the_shortest_stories_are_as_short_as_the_known_solutions() {
    for (name, length) in [("space", 2), ("fantasy", 6), ("ark", 6), ("aladdin", 11)] {
        let Some(world) = benchmark(name) else { return };
        let shortest = Settings { shortest: true, ..settings(Rules::Conflict, Search::Auto, 0) };
        let told = tell(&world, shortest).unwrap();
        assert_eq!((told.story.steps.len(), told.proven_shortest), (length, true), "{name}");
    }
}

#[test]
fn one_seed_gives_one_story_and_other_seeds_others() {
    let Some(world) = benchmark("aladdin") else { return };
    for search in [Search::PlanSpace, Search::Forward] {
        let steps =
            |seed| tell(&world, settings(Rules::Intentional, search, seed)).unwrap().story.steps;
        assert_eq!(steps(3), steps(3));
        let plots = BTreeSet::from_iter((0..20).map(|seed| BTreeSet::from_iter(steps(seed))));
        assert!(plots.len() > 2, "{search:?}");
    }
}
