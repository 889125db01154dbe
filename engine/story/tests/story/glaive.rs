//! Glaive's six benchmark problems, whose verdicts are known.

use std::{fs, path::PathBuf};

use storyloom_story::{Rules, Step, World, pddl, validate};

const NAMES: [&str; 6] = ["space", "fantasy", "aladdin", "ark", "western", "heist"];

fn benchmark(name: &str) -> Option<(World, Vec<Step>)> {
    let Some(data) = std::env::var_os("STORYLOOM_DATA") else {
        eprintln!("STORYLOOM_DATA is not set, so Glaive's problems are not checked");
        return None;
    };
    let folder = PathBuf::from(data).join("benchmarks/glaive");
    let [domain, problem, solution] = ["domain", "problem", "solution"]
        .map(|part| fs::read_to_string(folder.join(format!("{name}-{part}.pddl"))).unwrap());
    let source = |text| pddl::Source { file: name, text };
    let world = pddl::read(source(&domain), source(&problem)).unwrap();
    let steps = pddl::read_solution(source(&solution), &world).unwrap();
    Some((world, steps))
}

#[test]
fn known_solutions_are_intentional_up_to_their_known_first_orphan() {
    for (name, orphan) in NAMES.into_iter().zip([None, None, Some(2), Some(1), Some(2), Some(3)]) {
        let Some((world, steps)) = benchmark(name) else { return };
        validate(&world, &steps, Rules::Causal).unwrap();
        match (validate(&world, &steps, Rules::Intentional), orphan) {
            (Ok(_), None) => {}
            (Err(problems), Some(step)) => {
                let message = &problems.0[0].message;
                assert!(message.starts_with(&format!("step {step},")), "{name}: {message}");
            }
            (verdict, _) => panic!("{name}: {verdict:?}"),
        }
    }
}

#[test]
fn known_solutions_are_valid_under_conflict_by_their_known_branches() {
    let imagined: [&[&str]; 6] = [
        &[],
        &[],
        &[],
        &["give"],
        &["forcetravel", "tieup", "take", "heal"],
        &["move-once", "buy-dress", "move-once", "buy-dress"],
    ];
    for (name, expected) in NAMES.into_iter().zip(imagined) {
        let Some((world, steps)) = benchmark(name) else { return };
        let plan = validate(&world, &steps, Rules::Conflict).unwrap();
        let events = plan.events.iter().filter(|event| event.branch.is_some());
        let actions: Vec<_> = events.map(|event| world[event.step.action].name.as_str()).collect();
        assert_eq!(actions, expected, "{name}");
    }
}

#[test]
fn western_needs_four_imagined_steps() {
    let Some((mut world, steps)) = benchmark("western") else { return };
    world.imagination = 3;
    assert!(validate(&world, &steps, Rules::Conflict).is_err());
}

#[test]
fn known_solutions_fail_without_a_needed_step_or_motive() {
    // The first of each pair is needed by a later step or the ending; the second gives a motive.
    let removals = [
        ("space", "begin-erupt", None),
        ("fantasy", "steal", None),
        ("aladdin", "pillage", Some("appear-threatening")),
        ("ark", "excavate", None),
        ("western", "die", Some("snakebite")),
        ("heist", "hold-up-bank", Some("hatch-plan")),
    ];
    for (name, needed, motive) in removals {
        let Some((world, steps)) = benchmark(name) else { return };
        for action in [Some(needed), motive].into_iter().flatten() {
            let mut fewer = steps.clone();
            fewer.retain(|step| world[step.action].name != action);
            assert!(validate(&world, &fewer, Rules::Conflict).is_err(), "{name} without {action}");
        }
    }
}

#[test]
fn known_solutions_fail_without_the_motives_of_the_start() {
    use storyloom_story::{Atom, Effect};
    for name in ["fantasy", "ark", "heist"] {
        let (mut world, steps) = match benchmark(name) {
            Some(benchmark) => benchmark,
            None => return,
        };
        world.start.retain(|effect| {
            !matches!(effect, Effect::Assert(literal, _) if matches!(literal.atom, Atom::Intends { .. }))
        });
        validate(&world, &steps, Rules::Causal).unwrap();
        assert!(validate(&world, &steps, Rules::Conflict).is_err(), "{name}");
    }
}
