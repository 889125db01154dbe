//! The bundled court and village.

use std::{collections::BTreeSet, path::Path};

use storyloom_runtime::{Engine, Settings};

use crate::{
    crimes::has_each_ending_and_no_warning,
    user::{User, steps},
};

#[test]
fn each_has_fifty_stories_that_differ_in_what_is_done_and_not_only_by_whom_or_where() {
    for world in ["court", "village"] {
        let line = format!("tell {world} --json --seed 1 --count 80 --time-limit 900");
        let action = |step: String| step.split(", ").next().unwrap().to_owned();
        let plot = |story| BTreeSet::from_iter(steps(story).into_iter().map(action));
        let stories = User::new().run(&line).records();
        let plots = BTreeSet::from_iter(stories.iter().map(plot)).len();
        assert!(plots >= 50, "{world}: {plots}");
    }
}

#[test]
fn the_court_can_end_in_each_way_and_passes_its_own_tests() {
    let endings = [
        "the just queen",
        "the foreign match",
        "the kingmaker",
        "the uneasy crown",
        "the usurper",
        "the tower",
    ];
    has_each_ending_and_no_warning("court", &endings);
}

#[test]
fn the_village_can_end_in_each_way_and_passes_its_own_tests() {
    let endings = ["wassail", "two empty chairs", "a quiet year", "stumps", "the road"];
    has_each_ending_and_no_warning("village", &endings);
}

#[test]
fn the_village_has_at_least_twelve_characters_who_can_act_and_twenty_five_actions() {
    let engine = Engine::new(storyloom_bundle::BUNDLE, Settings::default());
    let village = engine.world(Path::new("village"), None, &Default::default()).world.unwrap();
    let characters = storyloom_play::characters(&village).len();
    // A happening has no actors, and is not counted.
    let actions = village.actions.iter().filter(|it| !it.actors.is_empty()).count();
    assert!(characters >= 12 && actions >= 25, "{characters} characters, {actions} actions");
}
