//! The planner says which limit ran out, and claims no more than it has proven.

use storyloom_ipocl::{NoStory, Planner, Search, Settings};
use storyloom_story::{Constraint, Demand, Effort, Halt, Rules, World};

use crate::{read, settings, tell};

/// Each switch is thrown with the next, so an odd number can never be on.
fn switches(count: usize, ending: &str) -> World {
    let domain = "(define (domain it) (:predicates (on ?a))
      (:action throw :parameters (?a ?b) :precondition (not (= ?a ?b))
        :effect (and (when (on ?a) (not (on ?a))) (when (not (on ?a)) (on ?a))
                     (when (on ?b) (not (on ?b))) (when (not (on ?b)) (on ?b)))))";
    let objects: String = (0..count).map(|index| format!(" s{index}")).collect();
    read(domain, &format!("(define (problem it) (:objects{objects}) (:goal {ending}))"))
}

const ALL_ON: &str = "(forall (?a) (on ?a))";

#[test]
fn a_complete_search_proves_what_reachability_cannot() {
    let verdict = tell(&switches(5, ALL_ON), settings(Rules::Causal, Search::Auto, 0));
    assert_eq!(verdict.unwrap_err(), NoStory::Exhausted);
}

#[test]
fn a_limit_on_length_is_not_taken_for_a_proof() {
    let mut world = switches(6, ALL_ON);
    world.constraints.push(Constraint { demand: Demand::AtMost(2), origin: None });
    for search in [Search::PlanSpace, Search::Forward] {
        assert_eq!(
            tell(&world, settings(Rules::Causal, search, 0)).unwrap_err(),
            NoStory::Length(0..=2)
        );
    }
}

#[test]
fn a_search_stops_at_its_limit_on_memory_or_when_told_to() {
    let world = switches(21, ALL_ON);
    let planner =
        || Planner::new(&world, &[], settings(Rules::Causal, Search::Forward, 0)).unwrap();
    let cramped = planner().tell(&mut Effort::new(&|| false).with_memory(2 << 20));
    assert_eq!(cramped.unwrap_err(), NoStory::Halted(Halt::Memory));
    assert_eq!(
        planner().tell(&mut Effort::new(&|| true)).unwrap_err(),
        NoStory::Halted(Halt::Stopped)
    );
}

#[test]
fn what_lacks_a_motive_or_a_means_is_unreachable() {
    let domain = "(define (domain it) (:constants ada) (:predicates (done) (never))
      (:action do :agents (ada) :effect (done)))";
    for goal in ["(done)", "(never)"] {
        let world = read(domain, &format!("(define (problem it) (:goal {goal}))"));
        let verdict = tell(&world, settings(Rules::Intentional, Search::Auto, 0));
        assert_eq!(verdict.unwrap_err(), NoStory::Unreachable(goal.to_owned()));
    }
}

#[test]
fn a_trigger_that_runs_away_in_mid_story_is_named() {
    let domain = "(define (domain it) (:predicates (lit) (tick))
      (:action light :effect (lit))
      (:axiom :context (and (lit) (tick)) :implies (not (tick)))
      (:axiom :context (and (lit) (not (tick))) :implies (tick)))";
    let world = read(domain, "(define (problem it) (:goal (lit)))");
    let Err(NoStory::Halted(Halt::Fault(problem))) =
        tell(&world, settings(Rules::Causal, Search::Auto, 0))
    else {
        panic!("the trigger went unnoticed");
    };
    assert!(
        problem.to_string().starts_with("test:4: the trigger `axiom 2` never stops"),
        "{problem}"
    );
}

#[test]
fn plan_space_search_keeps_opposed_frames_apart_and_admits_that_this_is_no_proof() {
    // To shut the door Ada needs the key, which she can only fetch before she opens it.
    let domain = "(define (domain it) (:constants ada) (:predicates (open) (key) (aired))
      (:action fetch :agents (ada) :precondition (not (aired)) :effect (key))
      (:action open :agents (ada) :effect (and (open) (aired)))
      (:action shut :agents (ada) :precondition (key) :effect (not (open))))";
    let problem = "(define (problem it) (:init (intends ada (open)) (intends ada (not (open))))
      (:goal (and (key) (aired) (not (open)))))";
    let mut world = read(domain, problem);
    world.constraints.push(Constraint { demand: Demand::AtMost(3), origin: None });
    assert_eq!(
        tell(&world, settings(Rules::Intentional, Search::Forward, 0)).unwrap().story.steps.len(),
        3
    );
    assert_eq!(
        tell(&world, settings(Rules::Intentional, Search::PlanSpace, 0)).unwrap_err(),
        NoStory::Unproven
    );
}

#[test]
fn what_only_forbidden_steps_lead_to_is_unreachable() {
    let mut world = switches(2, ALL_ON);
    let never = Demand::Never(world.parse_moments("(throw)").unwrap().remove(0));
    world.constraints.push(Constraint { demand: never, origin: None });
    let verdict = tell(&world, settings(Rules::Causal, Search::Auto, 0));
    assert_eq!(verdict.unwrap_err(), NoStory::Unreachable("(on s0)".into()));
}

#[test]
fn a_story_too_long_for_a_partial_plan_is_not_said_not_to_exist() {
    let domain = "(define (domain it) (:predicates (at ?a) (road ?a ?b))
      (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b)) :effect (at ?b)))";
    let objects: String = (0..=130).map(|it| format!(" l{it}")).collect();
    let roads: String = (0..130).map(|it| format!("(road l{it} l{})", it + 1)).collect();
    let problem = format!(
        "(define (problem it) (:objects{objects}) (:init (at l0) {roads}) (:goal (at l130)))"
    );
    let world = read(domain, &problem);
    let tell = |search| tell(&world, settings(Rules::Causal, search, 0));
    assert_eq!(tell(Search::Forward).unwrap().story.steps.len(), 130);
    assert_eq!(tell(Search::PlanSpace).unwrap_err(), NoStory::Unproven);
}

#[test]
fn plan_space_search_proves_nothing_of_a_world_with_triggers() {
    let domain = "(define (domain it) (:predicates (lit) (warm))
      (:action light :effect (lit)) (:axiom :context (lit) :implies (warm)))";
    let world = read(domain, "(define (problem it) (:goal (warm)))");
    let verdict = tell(&world, settings(Rules::Causal, Search::PlanSpace, 0));
    assert_eq!(verdict.unwrap_err(), NoStory::Unproven);
}

#[test]
fn a_world_with_a_trigger_and_no_actions_has_no_story() {
    let domain = "(define (domain it) (:predicates (lit) (warm))
      (:axiom :context (lit) :implies (and (lit) (not (lit)))))";
    let world = read(domain, "(define (problem it) (:init (lit)) (:goal (warm)))");
    let verdict = tell(&world, settings(Rules::Causal, Search::Auto, 0));
    assert_eq!(verdict.unwrap_err(), NoStory::Unreachable("(warm)".into()));
}

#[test]
fn a_search_that_was_cut_short_is_not_later_taken_for_a_proof() {
    // The two switches can be named in either order, so there are two stories.
    let world = switches(2, ALL_ON);
    for (told, allowance) in (0..2).flat_map(|told| (0..2_000).map(move |it| (told, it))) {
        let settings = Settings { shortest: true, ..settings(Rules::Causal, Search::Forward, 0) };
        let mut planner = Planner::new(&world, &[], settings).unwrap();
        let effort = &mut Effort::new(&|| false);
        (0..told).for_each(|_| _ = planner.tell(effort).unwrap());
        if effort.within(allowance, |it| Ok(planner.tell(it))).unwrap().unwrap().is_err() {
            assert_ne!(planner.tell(effort).err(), Some(NoStory::Exhausted), "{told} {allowance}");
        }
    }
}
