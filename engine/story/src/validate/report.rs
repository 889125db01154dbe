//! The validator's findings in words.

use super::{Fault, MOST_STEPS, Reading, Rejection, Run, Validator};
use crate::{
    Demand, Halt, Problem, Problems, Rules, Step, Story, ground::Intention, problem::count,
};

pub(super) fn rejection(validator: &Validator, story: &Story, reading: &Reading) -> Rejection {
    let problem = |fault| problem(validator, &story.steps, &reading.run, fault);
    let certain = reading.faults.iter().filter(|fault| !matches!(fault, Fault::Halted(..)));
    match certain.map(problem).collect::<Vec<_>>() {
        problems if problems.is_empty() => Rejection::Undecided(problem(&reading.faults[0])),
        problems => Rejection::Invalid(Problems(problems)),
    }
}

pub(super) fn problem(validator: &Validator, steps: &[Step], run: &Run, fault: &Fault) -> Problem {
    let simulator = &validator.simulator;
    let (world, monitor) = (simulator.world(), simulator.monitor());
    let name = |index: usize| format!("step {}, {},", index + 1, world.show_step(&steps[index]));
    let at_step = |index: usize, cause: &str| {
        let origin = validator.origins.get(index).unwrap_or(&world[steps[index].action].origin);
        Problem::at(origin, format!("{} {cause}", name(index)))
    };
    let at_constraint = |index: usize, message| Problem {
        message,
        origin: world.constraints.get(index).and_then(|it| it.origin.clone()),
    };
    match *fault {
        Fault::Impossible(ref operator) => {
            let lack = simulator.lack(&operator.rule.condition, run.last());
            at_step(run.len(), &format!("cannot happen: {lack}"))
        }
        Fault::Ending => {
            let lack = simulator.lack(simulator.ending(), run.last());
            Problem::at(
                world.ending_origin(),
                match world.endings.len() {
                    1 => format!("the ending is not reached: {lack}"),
                    _ => format!("no ending is reached: {lack}"),
                },
            )
        }
        Fault::Orphan(step, actor) => {
            let wants = |it: &Intention| it.actor == actor && run.before(step).holds(it.lit);
            let who = &world[actor].name;
            let cause = match (simulator.minds().intentions().iter().any(wants), validator.rules) {
                (false, _) => format!("{who} wants nothing"),
                (true, Rules::Conflict) => {
                    format!("it serves no goal that {who} reaches, or would have if not thwarted")
                }
                (true, _) => format!("it serves no goal that {who} holds and then reaches"),
            };
            at_step(step, &format!("has no motive: {cause}"))
        }
        Fault::Halted(step, ref halt) => {
            let limit = if *halt == Halt::Memory { "memory" } else { "time" };
            at_step(
                step,
                &format!("may belong to a thwarted plan, but the search ran out of {limit}"),
            )
        }
        Fault::Breach(breach, taken) => {
            let culprit = taken.checked_sub(1).map_or("the start".to_owned(), name);
            let sequence = monitor.sequences.iter().find(|(index, _)| *index == breach.constraint);
            let never = monitor.never.iter().filter(|(index, _)| *index == breach.constraint);
            let rule = match sequence.map(|(_, all)| &all[breach.moment - 1..=breach.moment]) {
                Some([a, b]) => format!(
                    "{} comes before {}",
                    simulator.show_moment(a),
                    simulator.show_moment(b)
                ),
                _ => never
                    .map(|(_, it)| format!("{} never occurs", simulator.show_moment(it)))
                    .collect(),
            };
            at_constraint(breach.constraint, format!("{culprit} breaks the constraint that {rule}"))
        }
        Fault::Awaited(sequence, index) => {
            let (constraint, moments) = &monitor.sequences[sequence];
            let moment = simulator.show_moment(&moments[index]);
            at_constraint(*constraint, format!("{moment} must occur, and does not"))
        }
        Fault::Length => {
            let length = steps.len();
            let broken = world.constraints.iter().find_map(|it| match it.demand {
                Demand::AtLeast(least) if length < least => {
                    Some(("least", least, it.origin.clone()))
                }
                Demand::AtMost(most) if length > most => Some(("most", most, it.origin.clone())),
                _ => None,
            });
            let (end, limit, origin) = broken.unwrap_or(("most", MOST_STEPS, None));
            let length = count(length, "step");
            Problem { message: format!("the story has {length}; the {end} is {limit}"), origin }
        }
    }
}
