//! The story crate through its public API.

mod glaive;
mod reading;
mod rules;

use storyloom_story::{Problems, Step, World, pddl};

fn read(domain: &str, problem: &str) -> Result<World, Problems> {
    let source = |file, text| pddl::Source { file, text };
    pddl::read(source("domain", domain), source("problem", problem))
}

fn steps(world: &World, text: &str) -> Vec<Step> {
    let text = &format!("(define (plan it) (:steps {text}))");
    pddl::read_solution(pddl::Source { file: "plan", text }, world).unwrap()
}
