//! `--watch`.

use std::fs;

use crate::user::{FAIR, User};

pub const WAITING: &str = "watching for changes";

#[test]
fn each_save_tells_again_and_a_broken_one_only_shows_its_error() {
    let user = User::new();
    let mut watching = user.start("tell fair.lua --watch --json");
    watching.prints("the fair");

    // As many editors save.
    for place in ["the market", "the castle"] {
        user.write("fair.lua~", FAIR.replace("the fair", place));
        fs::rename(user.path("fair.lua~"), user.path("fair.lua")).unwrap();
        watching.prints(place);
    }
    user.write("fair.lua", format!("{FAIR}oh no"));
    watching.says("fair.lua:22");
    user.write("fair.lua", FAIR.replace("the fair", "the sea"));
    watching.prints("the sea");

    watching.ctrl_c();
    assert_eq!(watching.finish().exits(130).out.lines().count(), 4);
}

#[test]
fn a_required_file_and_settings_that_appear_are_watched_too() {
    let user = User::new();
    user.write("fair.lua", FAIR.replace("\"the fair\"", "(require \"place\")"));
    let mut watching = user.start("tell fair.lua --watch --json");
    watching.says(WAITING);
    user.write("place.lua", "return 'the wood'");
    watching.prints("the wood");
    user.write("place.lua", "return 'the ford'");
    watching.prints("the ford");
    user.write("storyloom.toml", "rules = 'causal'");
    watching.prints("\"frames\":[]");
}

#[test]
fn both_pddl_files_are_watched() {
    let user = User::new();
    let domain = "(define (domain d) (:predicates (wet ?x)) \
                  (:action rain :parameters (?x) :effect (wet ?x)))";
    let problem = "(define (problem p) (:domain d) (:objects lawn) (:init) (:goal (wet lawn)))";
    user.write("domain.pddl", domain);
    user.write("problem.pddl", problem);
    let mut watching = user.start("tell domain.pddl --problem problem.pddl --watch --json");
    watching.prints("lawn");
    user.write("problem.pddl", problem.replace("lawn", "roof"));
    watching.prints("roof");
    user.write("domain.pddl", domain.replace("rain", "snow"));
    watching.prints("snow");
}

#[test]
fn a_save_stops_a_search_of_the_old_world() {
    let user = User::new();
    user.install_plotter("mine", "slow", &["WAIT"]);
    let mut watching =
        user.start("tell fair.lua --watch --plugin-dir mine -g slow --time-limit 9999");
    watching.says("waiting");
    user.write("fair.lua", format!("{FAIR}-- changed"));
    watching.says("waiting");
    watching.ctrl_c();
    watching.finish().exits(130);
}
