//! Glaive's six benchmark problems, whose verdicts are known.

use std::{fs, path::PathBuf};

use storyloom_story::{Rules, Step, World, pddl, validate};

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
fn known_solutions_get_their_known_verdicts() {
    let first_orphans = [
        ("space", None),
        ("fantasy", None),
        ("aladdin", Some(2)),
        ("ark", Some(1)),
        ("western", Some(2)),
        ("heist", Some(3)),
    ];
    for (name, orphan) in first_orphans {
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
