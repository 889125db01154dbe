//! Worlds that can be grounded, but are mostly bystanders.

use storyloom_ipocl::Search;
use storyloom_story::{Rules, World};

use crate::{read, settings, tell};

const DOMAIN: &str = "(define (domain gifts) (:requirements :intentionality)
  (:types person thing place)
  (:predicates (at ?p - person ?l - place) (has ?p - person ?t - thing) (whole ?t - thing))
  (:action walk :parameters (?p - person ?a ?b - place) :agents (?p)
    :precondition (and (at ?p ?a) (not (= ?a ?b))) :effect (and (at ?p ?b) (not (at ?p ?a))))
  (:action take :parameters (?p ?q - person ?t - thing ?l - place) :agents (?p)
    :precondition (and (not (= ?p ?q)) (at ?p ?l) (at ?q ?l) (has ?q ?t))
    :effect (and (has ?p ?t) (not (has ?q ?t))))
  (:action wrench :parameters (?p ?q - person ?t - thing) :agents (?p)
    :precondition (and (not (= ?p ?q)) (has ?q ?t))
    :effect (and (has ?p ?t) (not (has ?q ?t)) (not (whole ?t)))))";

/// Twelve people in six places. Each has a thing and wants the next one's, and four must get it whole.
fn world() -> World {
    let each = |count, show: &dyn Fn(usize) -> String| (0..count).map(show).collect::<String>();
    let problem = format!(
        "(define (problem it) (:objects {} - person {} - thing {} - place) (:init {}) (:goal (and {})))",
        each(12, &|i| format!(" p{i}")),
        each(12, &|i| format!(" t{i}")),
        each(6, &|i| format!(" l{i}")),
        each(12, &|i| format!(
            "(at p{i} l{}) (has p{i} t{i}) (whole t{i}) (intends p{i} (has p{i} t{}))",
            i % 6,
            (i + 1) % 12
        )),
        each(4, &|i| format!("(has p{} t{1}) (whole t{1})", 3 * i, 3 * i + 1)),
    );
    read(DOMAIN, &problem)
}

#[test]
fn an_ending_of_many_parts_takes_few_nodes_and_few_steps_among_bystanders() {
    for (seed, rules) in (0..6).zip([Rules::Intentional, Rules::Conflict].into_iter().cycle()) {
        let told = tell(&world(), settings(rules, Search::Auto, seed)).unwrap();
        // Each thing takes at least a walk and a taking.
        assert!((8..=16).contains(&told.story.steps.len()), "{seed}: {told:?}");
        assert!(told.nodes < 100, "{seed}: {}", told.nodes);
    }
}
