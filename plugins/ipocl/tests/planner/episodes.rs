//! Worlds too large to ground.

use storyloom_ipocl::{NoStory, Planner, Search};
use storyloom_story::{Constraint, Demand, Effort, Halt, NamedStep, Rules, World};

use crate::{read, settings, tell};

const DOMAIN: &str = "(define (domain errands) (:requirements :intentionality)
  (:types person thing place ghost)
  (:predicates (at ?p - person ?l - place) (lies ?t - thing ?l - place) (has ?p - person ?t - thing)
               (road ?a ?b - place) (needs ?p - person ?t - thing) (friend ?p ?q - person))
  (:action walk :parameters (?p - person ?a ?b - place) :agents (?p)
    :precondition (and (at ?p ?a) (or (road ?a ?b) (road ?b ?a)))
    :effect (and (at ?p ?b) (not (at ?p ?a))))
  (:action take :parameters (?p - person ?t - thing ?l - place) :agents (?p)
    :precondition (and (at ?p ?l) (lies ?t ?l)) :effect (and (has ?p ?t) (not (lies ?t ?l))))
  (:action give :parameters (?p ?q - person ?t - thing ?l - place) :agents (?p)
    :precondition (and (not (= ?p ?q)) (at ?p ?l) (at ?q ?l) (has ?p ?t))
    :effect (and (has ?q ?t) (not (has ?p ?t))))
  (:action lament :parameters (?q - person ?t - thing) :precondition (needs ?q ?t)
    :effect (forall (?p - person) (when (friend ?p ?q) (intends ?p (has ?q ?t))))))";

/// Thirty people on a road of forty places, with sixty things. Most want to be somewhere else. The
/// first three need a thing that lies four places away, and each has a friend who can fetch it.
fn world(ending: &str) -> World {
    let each = |count, show: &dyn Fn(usize) -> String| (0..count).map(show).collect::<String>();
    let problem = format!(
        "(define (problem it) (:objects {} - person {} - thing {} - place) (:init {} {} {} {} {}) (:goal {ending}))",
        each(30, &|i| format!(" p{i}")),
        each(61, &|i| format!(" t{i}")),
        each(40, &|i| format!(" l{i}")),
        each(39, &|i| format!("(road l{i} l{})", i + 1)),
        each(30, &|i| format!("(at p{i} l{})", i % 3 * 10 + i / 6)),
        each(60, &|i| format!("(lies t{i} l{})", (i * 10 + 4 + i / 4) % 40)),
        each(3, &|i| format!("(needs p{i} t{i}) (friend p{} p{i})", i + 3)),
        each(24, &|i| format!("(intends p{0} (at p{0} l{i}))", i + 6)),
    );
    read(DOMAIN, &problem)
}

const ENDING: &str = "(and (has p0 t0) (has p1 t1) (has p2 t2))";

#[test]
fn a_world_of_two_million_steps_is_planned_with_a_few_thousand() {
    for rules in [Rules::Intentional, Rules::Conflict] {
        let told = tell(&world(ENDING), settings(rules, Search::Auto, 0)).unwrap();
        // For each errand: a lament, four places out, take, four places back, give.
        assert_eq!(told.story.steps.len(), 3 * 11);
        assert!(told.ground_steps < 5_000, "{}", told.ground_steps);
    }
}

#[test]
fn a_large_world_is_planned_with_no_motives_too() {
    tell(&world(ENDING), settings(Rules::Causal, Search::Auto, 0)).unwrap();
}

#[test]
fn an_alternative_that_ranges_over_nothing_does_not_hide_the_others() {
    let world = world("(or (exists (?g - ghost) (= ?g p0)) (has p0 t0))");
    let told = tell(&world, settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    assert_eq!(told.story.steps.len(), 11);
}

#[test]
fn the_scout_follows_a_condition_on_everyone() {
    // Of the thirty, only p4 is a friend of p1, and p4 can be moved to fetch what p1 needs.
    let world = world("(forall (?p - person) (imply (friend p4 ?p) (has ?p t1)))");
    let told = tell(&world, settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    assert_eq!(told.story.steps.len(), 11);
}

#[test]
fn what_is_asked_of_everyone_takes_an_episode_for_each() {
    let world = world("(forall (?p - person ?t - thing) (imply (needs ?p ?t) (has ?p ?t)))");
    let told = tell(&world, settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    assert_eq!(told.story.steps.len(), 3 * 11);
    // No cast had more than one errand's people and places.
    assert!(told.ground_steps < 5_000, "{}", told.ground_steps);
}

#[test]
fn episodes_keep_the_authors_order() {
    let mut world = world(ENDING);
    let order = world.parse_moments("(has p2 t2) (lament p0) (has p1 t1)").unwrap();
    world.constraints.push(Constraint { demand: Demand::InOrder(order), origin: None });
    let steps = tell(&world, settings(Rules::Intentional, Search::Auto, 0)).unwrap().story.steps;
    let gifts = steps.iter().map(|step| world.name_step(step)).filter(|step| step.action == "give");
    assert_eq!(Vec::from_iter(gifts.map(|step| step.args[2].clone()))[0], "t2");
}

#[test]
fn a_large_world_with_an_unreachable_ending_is_proven_to_have_no_story() {
    let verdict = tell(&world("(has p0 t60)"), settings(Rules::Intentional, Search::Auto, 0));
    assert_eq!(verdict.unwrap_err(), NoStory::Unreachable("(has p0 t60)".into()));
}

#[test]
fn a_large_world_never_claims_that_its_stories_have_run_out() {
    let world = world("(has p0 t0)");
    let mut planner =
        Planner::new(&world, &[], settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    planner.tell(&mut Effort::new(&|| false)).unwrap();
    let polls = std::cell::Cell::new(0);
    let second = planner.tell(&mut Effort::new(&|| polls.replace(polls.get() + 1) > 1_000));
    assert!(!matches!(second, Err(NoStory::Exhausted | NoStory::Unreachable(..))), "{second:?}");
}

#[test]
fn episodes_go_on_from_a_history_that_has_passed_the_authors_moments() {
    let mut world = world("(has p0 t0)");
    let order = world.parse_moments("(lament p0) (lament p1) (lament p2) (walk p6)").unwrap();
    world.constraints.push(Constraint { demand: Demand::InOrder(order), origin: None });
    let history = ["lament p0 t0", "lament p1 t1", "lament p2 t2", "walk p6 l1 l2"].map(|step| {
        let mut words = step.split(' ').map(String::from);
        let step = NamedStep { action: words.next().unwrap(), args: words.collect() };
        world.parse_step(&step).unwrap()
    });
    let mut planner =
        Planner::new(&world, &history, settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    let first = planner.tell(&mut Effort::new(&|| false)).unwrap();
    assert_eq!(first.story.steps.len(), history.len() + 10);
    let second = planner.tell(&mut Effort::new(&|| true));
    assert_eq!(second.unwrap_err(), NoStory::Halted(Halt::Stopped));
}

#[test]
fn a_very_long_chain_of_motives_does_not_overflow_the_stack() {
    const PEOPLE: usize = 20_000;
    let domain = "(define (domain it) (:predicates (done ?p))
      (:action do :parameters (?p) :agents (?p) :effect (done ?p))
      (:action meet :parameters (?p ?q) :precondition (done ?p)))";
    let people: String = (0..=PEOPLE).map(|it| format!(" p{it}")).collect();
    let wish = |it| format!("(intends p{it} (and (done p{it}) (done p{})))", it + 1);
    let wishes: String = (0..PEOPLE).map(wish).collect();
    let problem =
        format!("(define (problem it) (:objects{people}) (:init {wishes}) (:goal (done p0)))");
    let world = read(domain, &problem);
    let mut planner =
        Planner::new(&world, &[], settings(Rules::Intentional, Search::Auto, 0)).unwrap();
    let polls = std::cell::Cell::new(0);
    let verdict = planner.tell(&mut Effort::new(&|| polls.replace(polls.get() + 1) > 200));
    assert_eq!(verdict.unwrap_err(), NoStory::Halted(Halt::Stopped));
}

#[test]
fn a_last_part_that_is_out_of_reach_is_found_with_no_more_work_than_a_first() {
    let work = |ending: &str| {
        let (world, mut effort) = (world(ending), Effort::new(&|| false));
        let settings = settings(Rules::Intentional, Search::Auto, 0);
        let told = Planner::new(&world, &[], settings).unwrap().tell(&mut effort);
        assert!(matches!(told, Err(NoStory::Unreachable(part)) if part == "(has p0 t60)"));
        effort.spent()
    };
    let first = work("(and (has p0 t60) (has p0 t0) (has p1 t1) (has p2 t2))");
    let last = work("(and (has p0 t0) (has p1 t1) (has p2 t2) (has p0 t60))");
    assert!(last < first + first / 10, "{last} against {first}");
}
