//! The structure that the validator gives a story, on worked examples. Its verdicts are
//! compared with brute force in the planner's tests.

use storyloom_story::{Effort, PlanRecord, Rejection, Rules, Validator, World, validate};

use crate::{read, steps};

fn bakery(goal: &str) -> World {
    let domain = "(define (domain it) (:constants ada bo)
      (:predicates (flour) (bread) (warm) (fed) (fire))
      (:action starve :effect (intends ada (fed)))
      (:action ask :agents (ada) :effect (intends bo (flour)))
      (:action grind :agents (bo) :effect (flour))
      (:action bake :agents (ada) :precondition (and (flour) (not (fire))) :effect (bread))
      (:action eat :agents (ada) :precondition (bread) :effect (and (fed) (not (bread))))
      (:action burn :effect (and (fire) (not (bread))))
      (:axiom :context (bread) :implies (warm)))";
    read(domain, &format!("(define (problem it) (:goal {goal}))")).unwrap()
}

type Frames = Vec<(String, String, Option<usize>, Vec<usize>)>;

fn frames(record: &PlanRecord) -> Frames {
    record.frames.iter().cloned().map(|it| (it.actor, it.goal, it.motive, it.steps)).collect()
}

#[test]
fn a_request_belongs_to_the_frame_that_its_answer_supplies() {
    let world = bakery("(and (fed) (warm))");
    let plan =
        validate(&world, &steps(&world, "(starve) (ask) (grind) (bake) (eat)"), Rules::Intentional);
    let record = PlanRecord::new(&world, &plan.unwrap());
    let bo = ("bo".into(), "(flour)".into(), Some(1), vec![2]);
    assert_eq!(frames(&record), [bo, ("ada".into(), "(fed)".into(), Some(0), vec![1, 3, 4])]);
    let mut links =
        Vec::from_iter(record.links.iter().map(|it| (it.from, it.to, it.fact.as_str())));
    links.sort_unstable();
    let expected = [
        (None, Some(3), "(not (fire))"),
        (Some(2), Some(3), "(flour)"),
        (Some(3), None, "(warm)"),
        (Some(3), Some(4), "(bread)"),
        (Some(4), None, "(fed)"),
    ];
    assert_eq!(links, expected);
}

#[test]
fn a_motive_must_come_before_the_step_that_it_explains() {
    let world = bakery("(fed)");
    let story = steps(&world, "(ask) (starve) (grind) (bake) (eat)");
    assert!(validate(&world, &story, Rules::Causal).unwrap().frames.is_empty());
    let problems = validate(&world, &story, Rules::Intentional).unwrap_err();
    assert_eq!(problems.to_string(), "domain:4: step 1, (ask), has no motive: ada wants nothing");
}

#[test]
fn a_thwarted_plan_is_kept_and_marked_where_it_forks() {
    let world = bakery("(and (warm) (fire))");
    let story = steps(&world, "(starve) (ask) (grind) (bake) (burn)");
    assert!(validate(&world, &story, Rules::Intentional).is_err());
    let record = PlanRecord::new(&world, &validate(&world, &story, Rules::Conflict).unwrap());
    let told = Vec::from_iter(record.steps.iter().map(|it| (it.step.action.as_str(), it.happens)));
    assert_eq!(told[3..], [("bake", true), ("eat", false), ("burn", true)]);
    assert_eq!(frames(&record)[1], ("ada".into(), "(fed)".into(), Some(0), vec![1, 3, 4]));
}

#[test]
fn a_search_for_branches_that_is_stopped_gives_no_verdict() {
    let world = bakery("(fire)");
    let story = steps(&world, "(starve) (ask) (grind) (bake) (burn)").into();
    let verdict = Validator::new(&world, Rules::Conflict)
        .unwrap()
        .validate(&story, &mut Effort::new(&|| true));
    assert!(matches!(verdict, Err(Rejection::Undecided(_))), "{verdict:?}");
}
