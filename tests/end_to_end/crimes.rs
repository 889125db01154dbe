//! The bundled mystery and heist.

use std::collections::BTreeSet;

use serde_json::json;

use crate::user::{User, steps};

/// How many plots there are among some stories, when only steps of these actions tell them apart.
fn plots(world: &str, count: usize, telling: &[&str]) -> usize {
    let stories =
        User::new().run(&format!("tell {world} --json --seed 1 --count {count}")).records();
    let is_telling = |step: &String| telling.contains(&step.split(", ").next().unwrap());
    let plot = |story| BTreeSet::from_iter(steps(story).into_iter().filter(is_telling));
    BTreeSet::from_iter(stories.iter().map(plot)).len()
}

pub fn has_each_ending_and_no_warning(world: &str, endings: &[&str]) {
    let user = User::new();
    for ending in endings {
        let story = user.run(&format!("tell {world} --json --seed 1 --ending '{ending}'")).exits(0);
        assert_eq!(story.record()["ending"], *ending);
    }
    assert_eq!(user.run(&format!("check {world} --json")).exits(0).record()["warnings"], json!([]));
}

#[test]
fn the_mystery_has_fifty_ways_to_combine_a_murder_a_cover_up_and_a_detection() {
    let telling = [
        "murder",
        "burn",
        "frame",
        "forge",
        "alibi",
        "blackmail",
        "drown",
        "warn",
        "own up",
        "bluff",
    ];
    assert!(plots("mystery", 130, &telling) >= 50);
}

#[test]
fn the_heist_has_fifty_ways_to_combine_a_crew_a_way_in_and_a_betrayal() {
    let telling = ["hire", "promise", "help", "break in", "frame", "fool", "inform", "divide"];
    assert!(plots("heist", 80, &telling) >= 50);
}

#[test]
fn the_mystery_can_end_in_each_way_and_passes_its_own_tests() {
    let endings =
        ["justice", "dismissed", "mercy", "hush money", "unsolved", "miscarriage", "dead line"];
    has_each_ending_and_no_warning("mystery", &endings);
}

#[test]
fn the_heist_can_end_in_each_way_and_passes_its_own_tests() {
    let endings = [
        "the perfect crime",
        "hunted",
        "a friend in irons",
        "top of the market",
        "double-crossed",
        "breakfast",
        "the spinning house",
    ];
    has_each_ending_and_no_warning("heist", &endings);
}
