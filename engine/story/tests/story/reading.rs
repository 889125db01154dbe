//! The PDDL reader and the world check.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_story::{NamedStep, Rules, World, validate};

use crate::{read, steps};

const DOMAIN: &str = "(define (domain manor) (:requirements :adl :intentionality)
  (:types person room - object ghost - person)
  (:constants ada - person)
  (:predicates (at ?who - person ?where - room) (dead ?who - person))
  (:action go :parameters (?who - person ?from ?to - room) :agents (?who)
    :precondition (and (at ?who ?from) (not (dead ?who)) (not (= ?who ada)))
    :effect (and (at ?who ?to) (not (at ?who ?from))))
  (:action ask :parameters (?who - person ?task - expression) :effect (intends ?who ?task)))";
const PROBLEM: &str = "(define (problem night) (:domain manor)
  (:objects bo cy - person hall attic - room)
  (:init (at ada hall) (at bo hall) (at cy hall) (dead cy))
  (:goal (exists (?who - person) (at ?who attic))))";

fn error(domain: &str, problem: &str) -> String {
    read(domain, problem).unwrap_err().to_string()
}

#[test]
fn letter_case_and_line_ends_make_no_difference() {
    for problem in [
        PROBLEM.to_uppercase(),
        PROBLEM.replace('\n', " ; note\r\n"),
        PROBLEM.replace('\n', " ; note\r"),
    ] {
        let world = read(DOMAIN, &problem).unwrap();
        validate(&world, &steps(&world, "(Go bo HALL attic)"), Rules::Causal).unwrap();
        assert_eq!((world.rules, world.ending_origin().line), (Rules::Conflict, 4));
    }
}

#[test]
fn negated_facts_and_inequalities_are_both_honoured() {
    let world = read(DOMAIN, PROBLEM).unwrap();
    let fault =
        |step| validate(&world, &steps(&world, step), Rules::Causal).unwrap_err().to_string();
    assert_eq!(
        fault("(go cy hall attic)"),
        "domain:5: step 1, (go cy hall attic), cannot happen: it needs (not (dead cy))"
    );
    assert!(fault("(go ada hall attic)").contains("cannot happen"));
}

#[test]
fn every_misspelling_is_reported_with_its_line_and_the_nearest_name() {
    let domain =
        DOMAIN.replace("(dead ?who))", "(daed ?who))").replace("(at ?who ?to)", "(at ?who ?too)");
    assert_eq!(
        error(&domain, &PROBLEM.replace("(at bo hall)", "(at bo hal)")),
        "domain:6: no fact is called `daed`; did you mean `dead`?\n\
         domain:7: `?too` is not a variable here; did you mean `?to`?\n\
         problem:3: no object is called `hal`; did you mean `hall`?"
    );
}

#[test]
fn each_kind_of_fault_is_named_with_its_place() {
    let in_domain = [
        (
            ":effect (and",
            ":efect (and",
            "domain:7: `:efect` is not supported here; did you mean `:effect`?",
        ),
        (
            "(at ?who ?to)",
            "(at ?to ?who)",
            "domain:7: the `who` of `at` must be of kind `person`, but `to`",
        ),
        ("(at ?who ?to)", "(at ?who)", "domain:7: `at` takes 2 arguments, not 1"),
        ("?to - room", "?to - rom", "domain:5: no type is called `rom`; did you mean `room`?"),
        ("?task)))", "?task))", "domain:1: this `(` is never closed"),
        ("?task)))", "?task))))", "domain:8: there is more after the closing bracket"),
        ("(:constants", "(:functions", "domain:3: `:functions` is not supported here"),
        ("(intends ?who ?task)", "(dead ?task)", "domain:8: `task` is a goal, not a thing"),
        (
            "(:action ask",
            "(:action GO",
            "domain:8: another action is already called `GO`, at domain:5",
        ),
        ("(domain manor)", "(domain inn)", "problem:1: this is a problem of `manor`, not of `inn`"),
    ];
    for (right, wrong, expected) in in_domain {
        let message = error(&DOMAIN.replace(right, wrong), PROBLEM);
        assert!(message.starts_with(expected), "{message}");
    }
    assert_eq!(error(PROBLEM, DOMAIN), "domain:1: expected a domain, but this defines a problem");
    assert_eq!(error("", PROBLEM), "domain:1: there is nothing to read");
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_eq!(error(&"(".repeat(100_000), PROBLEM), "domain:1: brackets nest more than 32 deep");
    assert_eq!(error(&" ".repeat(17 << 20), PROBLEM), "domain:1: the file is over 16 MiB");
    let variables: String = (0..20).map(|index| format!("?v{index} ")).collect();
    let vast = PROBLEM.replace("(?who - person)", &format!("({variables} ?who - person)"));
    assert!(error(DOMAIN, &vast).starts_with("problem:4: the ending ranges over too much"));
}

#[test]
fn a_trigger_that_never_stops_at_the_start_is_named() {
    let axioms = "(:axiom :context (dead ada) :implies (not (dead ada)))
      (:axiom :context (not (dead ada)) :implies (dead ada)) (:action ask";
    let message = error(&DOMAIN.replace("(:action ask", axioms), PROBLEM);
    assert!(message.starts_with("domain:9: the trigger `axiom 2` never stops firing"), "{message}");
}

#[test]
fn the_deepest_world_still_crosses_the_abi_as_json() {
    let nested = (0..27).fold("(intends ?who (not (dead ?who)))".to_owned(), |inner, _| {
        format!("(imply {inner} (dead ?who))")
    });
    let world = read(
        &DOMAIN.replace("(and (at ?who ?from) (not (dead ?who)) (not (= ?who ada)))", &nested),
        PROBLEM,
    )
    .unwrap();
    let json = serde_json::json!({ "setup": { "world": world } }).to_string();
    let copy = serde_json::from_str::<serde_json::Value>(&json).unwrap()["setup"]["world"].take();
    assert_eq!(serde_json::from_value::<World>(copy).unwrap(), world);
}

#[test]
fn a_step_comes_back_from_its_name_whatever_its_things_are_called() {
    let mut world = read(DOMAIN, PROBLEM).unwrap();
    world.things[1].name = r#"Bo "the (Bold)"; \ Jr."#.to_owned();
    let goal = r#"(not (at "Bo \"the (Bold)\"; \\ Jr." hall))"#;
    let named = NamedStep {
        action: "ask".to_owned(),
        args: vec![world.things[1].name.clone(), goal.to_owned()],
    };
    assert_eq!(world.name_step(&world.parse_step(&named).unwrap()), named);
}

#[test]
fn no_damage_to_a_file_makes_the_reader_panic() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let mut read_whole = 0;
    for _ in 0..5_000 {
        let spaced = [DOMAIN, PROBLEM].map(|text| text.replace('(', " ( ").replace(')', " ) "));
        let mut words = spaced.each_ref().map(|text| Vec::from_iter(text.split_whitespace()));
        let damaged = &mut words[random.random_range(0..2)];
        let [from, to] = [(); 2].map(|()| random.random_range(0..damaged.len()));
        match random.random_range(0..3) {
            0 => damaged[to] = damaged[from],
            1 => damaged.swap(from, to),
            _ => _ = damaged.remove(to),
        }
        read_whole += usize::from(read(&words[0].join(" "), &words[1].join(" ")).is_ok());
    }
    assert!((100..2_000).contains(&read_whole), "{read_whole}");
}
