//! `tell` and `check`, with a diagnosis where there is nothing to tell.

use std::{borrow::Cow, time::Duration};

use storyloom_runtime::{
    Engine, Error, Generator, History, Observer, Params, Result, Settings, Story, Tell,
};
use storyloom_story::{Effort, Halt, Problem, Rules, World, ground::Simulator};

use crate::{
    Cause, Diagnosis, Verdict,
    chain::{disprove, disprove_in},
    outlook::Outlook,
    probes::{Answer, Asking, Probes, real},
    warnings::warnings_in,
};

/// How long a review looks for a story, unless the settings have a time limit.
const GLANCE: Duration = Duration::from_secs(1);

/// As [`Generator::tell`], but a planner that finds no story, or one in which nothing happens, gives
/// a diagnosis. No work is spent on that while there are stories.
pub fn tell(
    engine: &Engine,
    generator: &Generator,
    tell: &Tell,
    params: &Params,
    observer: &dyn Observer,
    mut each: impl FnMut(Story) + Send,
) -> Result<Option<Diagnosis>> {
    let Some(world) = generator.world().filter(|_| generator.plans()) else {
        return generator.tell(tell, params, observer, each).map(|()| None);
    };
    let constrained = || match tell.constraints.is_empty() {
        true => Ok(Cow::Borrowed(world)),
        false => tell.constraints.apply(world.clone()).map(Cow::Owned),
    };
    // A history is read once, since its file may be a pipe.
    let history = match tell.history == History::default() {
        true => Vec::new(),
        false => tell.history.steps(&*constrained()?, engine.settings())?,
    };
    let named = History::Steps(history.iter().map(|step| world.name_step(step)).collect());
    let mut is_idle = false;
    let outcome =
        generator.tell(&Tell { history: named, ..tell.clone() }, params, observer, |it| {
            is_idle |= it.plan.as_ref().is_some_and(|plan| real(plan).count() == history.len());
            each(it);
        });
    let unexplained = match outcome {
        Ok(()) => return Ok(is_idle.then(|| Diagnosis::already_ended(world, history.len()))),
        Err(Error::Exhausted(proof)) => unexplained(Verdict::Impossible, proof),
        Err(Error::Limit(limit)) => unexplained(Verdict::Undecided, limit),
        Err(error) => return Err(error),
    };

    let world = constrained()?;
    let rules = tell.rules.unwrap_or(engine.settings().rules_for(&world));
    let stop = || observer.cancelled();
    let proof = disprove(&world, rules, &history, &mut Effort::new(&stop)).map_err(halted)?;
    let asking = Asking { planner: generator, params, history: &history, observer };
    Probes::new(&asking, &world, rules, proof.unwrap_or(unexplained)).run().map(Some)
}

/// What a look at a well-formed world has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    /// See [`warnings`](crate::warnings).
    pub warnings: Vec<Problem>,
    /// None if a story was found in which something happens.
    pub diagnosis: Option<Diagnosis>,
}

/// Looks a world over, and briefly for a story, under the engine's settings.
pub fn review(engine: &Engine, world: &World, observer: &dyn Observer) -> Result<Review> {
    let (rules, stop) = (engine.settings().rules_for(world), || observer.cancelled());
    let (warnings, proof) = survey(world, rules, &mut Effort::new(&stop)).map_err(halted)?;
    let planner = match planner(engine, world) {
        Ok(planner) => planner,
        Err(error) => {
            let diagnosis = proof.or(Some(unexplained(Verdict::Undecided, error.to_string())));
            return Ok(Review { warnings, diagnosis });
        }
    };
    let limit = engine.settings().time_limit.unwrap_or(GLANCE);
    let params = &Params { time_limit: Some(limit), ..engine.params() };
    let asking = Asking { planner: &planner, params, history: &[], observer };
    let diagnosis = match proof {
        Some(proof) => proof,
        None => match asking.ask(world, rules, limit)? {
            Answer::None(verdict, reason) => unexplained(verdict, reason),
            Answer::Story(plan) => {
                let diagnosis = plan.events.is_empty().then(|| Diagnosis::already_ended(world, 0));
                return Ok(Review { warnings, diagnosis });
            }
        },
    };
    Ok(Review { warnings, diagnosis: Some(Probes::new(&asking, world, rules, diagnosis).run()?) })
}

/// The warnings and any proof, from one outlook.
fn survey(
    world: &World,
    rules: Rules,
    effort: &mut Effort,
) -> std::result::Result<(Vec<Problem>, Option<Diagnosis>), Halt> {
    let simulator = Simulator::new(world)?;
    let start = simulator.start().clone();
    let passed = simulator.monitor().begin(&start);
    let outlook = Outlook::new(simulator, start, rules, effort)?;
    let proof = match passed {
        Ok(passed) => disprove_in(&outlook, &passed, 0, effort)?,
        Err(_) => disprove(world, rules, &[], effort)?,
    };
    Ok((warnings_in(&outlook, effort)?, proof))
}

/// The settings' generator if it plans, and otherwise the default.
fn planner(engine: &Engine, world: &World) -> Result<Generator> {
    let open = |settings: &Settings| engine.open(settings.generator(), Some(world.clone().into()));
    let chosen = open(engine.settings()).ok().filter(Generator::plans);
    chosen.map_or_else(|| open(&Settings::default()), Ok)
}

fn unexplained(verdict: Verdict, summary: String) -> Diagnosis {
    Diagnosis { verdict, cause: Cause::Unknown, summary, notes: Vec::new() }
}

/// Each piece of work has its own allowance, so only the observer or a faulty world halts the whole.
fn halted(halt: Halt) -> Error {
    match halt {
        Halt::Fault(problem) => problem.into(),
        Halt::Stopped | Halt::Spent | Halt::Memory => Error::Interrupted,
    }
}
