//! `tell` and `check`, with a diagnosis where there is nothing to tell.

use std::{borrow::Cow, time::Duration};

use storyloom_runtime::{
    Continuation, Engine, Error, Gap, Generator, History, Observer, Params, Result, Settings,
    Story, Tell,
};
use storyloom_story::{Effort, Halt, Problem, Rules, World};

use crate::{
    Cause, Diagnosis, Verdict,
    chain::{disprove, disprove_in},
    outlook::Outlook,
    probes::{Answer, Asking, Probes, real},
    warnings::{never_comes, warnings_in},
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
    // A history is read once, since its file may be a pipe.
    let history = match tell.history == History::default() {
        true => Vec::new(),
        false => tell.history.steps(&*as_asked(world, tell)?, engine.settings())?,
    };
    let named = History::Steps(history.iter().map(|step| world.name_step(step)).collect());
    let (mut idle, mut is_eventful) = (None, false);
    let outcome =
        generator.tell(&Tell { history: named, ..tell.clone() }, params, observer, |it| {
            match it.plan.as_ref().filter(|plan| real(plan).count() == history.len()) {
                Some(plan) => idle = Some(plan.clone()),
                None => is_eventful |= idle.is_none(),
            }
            each(it);
        });
    match (outcome, idle.filter(|_| !is_eventful)) {
        (Ok(()), None) => Ok(None),
        (Ok(()), Some(plan)) => {
            Ok(Some(Diagnosis::already_ended(&*as_asked(world, tell)?, &plan, history.len())))
        }
        (Err(error), _) => {
            let asking = Asking { planner: generator, params, history: &history, observer };
            explain(engine, world, tell, &asking, error).map(Some)
        }
    }
}

/// As [`Generator::suggest`], but a planner that finds no way on gives a diagnosis.
pub fn suggest(
    engine: &Engine,
    generator: &Generator,
    gap: Gap,
    count: usize,
    params: &Params,
    observer: &dyn Observer,
    each: impl FnMut(Continuation) + Send,
) -> Result<Option<Diagnosis>> {
    let outcome = generator.suggest(gap, count, params, observer, each);
    match (outcome, generator.world().filter(|_| generator.plans())) {
        (Err(error @ (Error::Exhausted(_) | Error::Limit(_))), Some(world)) => {
            let history = &generator.steps_in(world, gap.after, params, observer)?;
            let asking = Asking { planner: generator, params, history, observer };
            explain(engine, world, &Tell::default(), &asking, error).map(Some)
        }
        (outcome, _) => outcome.map(|()| None),
    }
}

/// The world with a request's constraints, and only the ending that it names.
fn as_asked<'w>(world: &'w World, tell: &Tell) -> Result<Cow<'w, World>> {
    let world = match &tell.ending {
        Some(name) => Cow::Owned(world.toward(world.ending_named(name)?)),
        None => Cow::Borrowed(world),
    };
    match tell.constraints.is_empty() {
        true => Ok(world),
        false => tell.constraints.apply(world.into_owned()).map(Cow::Owned),
    }
}

/// Says why a planner found no story. Any other error is passed on.
fn explain(
    engine: &Engine,
    world: &World,
    tell: &Tell,
    asking: &Asking,
    error: Error,
) -> Result<Diagnosis> {
    let unexplained = match error {
        Error::Exhausted(proof) => unexplained(Verdict::Impossible, proof),
        Error::Limit(limit) => unexplained(Verdict::Undecided, limit),
        error => return Err(error),
    };
    let world = as_asked(world, tell)?;
    let rules = tell.rules.unwrap_or(engine.settings().rules_for(&world));
    let stop = || asking.observer.cancelled();
    let proof = disprove(&world, rules, asking.history, &mut Effort::new(&stop)).map_err(halted)?;
    Probes::new(asking, &world, rules, proof.unwrap_or(unexplained)).run()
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
    review_by(engine, planner(engine, world).as_ref(), world, observer)
}

/// The same with a planner of the caller's, or the reason why there is none.
pub fn review_by(
    engine: &Engine,
    planner: std::result::Result<&Generator, &Error>,
    world: &World,
    observer: &dyn Observer,
) -> Result<Review> {
    let (rules, stop) = (engine.settings().rules_for(world), || observer.cancelled());
    let (mut warnings, proof) = survey(world, rules, &mut Effort::new(&stop)).map_err(halted)?;
    let planner = match planner {
        Ok(planner) => planner,
        Err(error) => {
            let diagnosis = proof.or(Some(unexplained(Verdict::Undecided, error.to_string())));
            return Ok(Review { warnings, diagnosis });
        }
    };
    let limit = engine.settings().time_limit.unwrap_or(GLANCE);
    let params = &Params { time_limit: Some(limit), ..engine.params() };
    let asking = Asking { planner, params, history: &[], observer };
    let diagnosis = match proof {
        Some(proof) => proof,
        None => match asking.ask(world, rules, limit)? {
            Answer::None(verdict, reason) => unexplained(verdict, reason),
            Answer::Story(plan) => {
                unreachable_endings(&asking, world, rules, limit, &mut warnings)?;
                let diagnosis =
                    plan.events.is_empty().then(|| Diagnosis::already_ended(world, &plan, 0));
                return Ok(Review { warnings, diagnosis });
            }
        },
    };
    Ok(Review { warnings, diagnosis: Some(Probes::new(&asking, world, rules, diagnosis).run()?) })
}

/// Adds a warning for each of several endings that has none, and that the planner proves out of reach.
fn unreachable_endings(
    asking: &Asking,
    world: &World,
    rules: Rules,
    limit: Duration,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    let count = world.endings.len();
    for (index, ending) in world.endings.iter().enumerate().filter(|_| count > 1) {
        let lead = never_comes(ending);
        if !warnings.iter().any(|it| it.message.starts_with(&lead))
            && let Answer::None(Verdict::Impossible, _) =
                asking.ask(&world.toward(index), rules, limit / count as u32)?
        {
            let message =
                format!("{lead} in a told story; `tell --ending {:?}` says why", ending.name);
            warnings.push(Problem::at(&ending.origin, message));
        }
    }
    warnings.sort_by_key(|it| it.origin.clone().map(|at| (at.file, at.line)));
    Ok(())
}

/// The warnings and any proof, from one outlook.
fn survey(
    world: &World,
    rules: Rules,
    effort: &mut Effort,
) -> std::result::Result<(Vec<Problem>, Option<Diagnosis>), Halt> {
    let outlook = Outlook::at_start(world, rules, effort)?;
    let proof = match outlook.simulator.monitor().begin(&outlook.start) {
        Ok(passed) => disprove_in(&outlook, &passed, 0, effort)?,
        Err(_) => disprove(world, rules, &[], effort)?,
    };
    Ok((warnings_in(&outlook, effort)?, proof))
}

/// The settings' generator if it plans, and otherwise the default.
pub(crate) fn planner(engine: &Engine, world: &World) -> Result<Generator> {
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
