//! The validator: the one judge of what counts as a story.
//!
//! Each rule set's definition stands at the top of its file: `run.rs` for `causal`, `frames.rs`
//! for `intentional` and `branch.rs` for `conflict`.

mod branch;
mod frames;
mod imagine;
mod orderings;
mod report;
mod run;
mod shortcut;
mod structure;

use std::sync::Arc;

use branch::Thwarted;
use frames::RunFrame;
use imagine::Act;
pub use imagine::{Imagination, Imagined};
pub use run::Run;

use crate::{
    Branch, Effort, Halt, Origin, Plan, Problem, Problems, Rules, Step, Story, ThingId, World,
    ground::{Breach, Intention, Operator, Passed, Simulator, State},
};

/// The longest story that is judged.
pub const MOST_STEPS: usize = 2_000;

/// Why a list of steps was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// It is no story.
    #[error("{0}")]
    Invalid(Problems),
    /// The search for a thwarted plan that explains one of its steps was cut short.
    #[error("{0}")]
    Undecided(Problem),
}

/// Judges a list of steps, for as long as that takes, and gives its structure if it is a story.
pub fn validate(world: &World, steps: &[Step], rules: Rules) -> Result<Plan, Problems> {
    let story = steps.to_vec().into();
    Validator::new(world, rules)?.validate(&story, &mut Effort::new(&|| false)).map_err(
        |rejection| match rejection {
            Rejection::Invalid(problems) => problems,
            Rejection::Undecided(problem) => problem.into(),
        },
    )
}

/// Judges stories of one world under one rule set.
pub struct Validator<'w> {
    /// Runs the steps.
    pub simulator: Simulator<'w>,
    /// What counts as a story. Under [`Rules::Causal`] a plan has no frames.
    pub rules: Rules,
    /// How many steps at the beginning are history, which needs no motives.
    pub history: usize,
    /// Where each step was written. A problem with a step that has no place here is its action's.
    pub origins: Vec<Origin>,
    /// Where thwarted plans are looked for. If it is not set, the whole world is grounded when the
    /// first is needed.
    pub imagination: Option<Imagination>,
    /// The last run whose steps all happened. The next often begins as it does.
    latest: Run,
}

/// One way in which steps fall short of a story.
#[derive(Clone, Debug)]
enum Fault {
    /// The step after the last of the run cannot happen.
    Impossible(Arc<Operator>),
    /// A moment occurred out of turn, after so many steps.
    Breach(Breach, usize),
    /// A sequence's moment never occurred.
    Awaited(usize, usize),
    Length,
    Ending,
    Orphan(usize, ThingId),
    /// The search for a branch that explains this step was halted.
    Halted(usize, Halt),
}

/// All that the validator makes of some steps.
struct Reading {
    run: Run,
    faults: Vec<Fault>,
    frames: Vec<RunFrame>,
    thwarted: Vec<Thwarted>,
}

impl<'w> Validator<'w> {
    /// A validator with no history. That fails only if a trigger never stops firing.
    pub fn new(world: &'w World, rules: Rules) -> Result<Self, Problem> {
        Ok(Self::of(Simulator::new(world)?, rules))
    }

    /// The same, for a simulator's start, ending and constraints.
    pub fn of(simulator: Simulator<'w>, rules: Rules) -> Self {
        let latest = Run::new(simulator.start().clone());
        Self { simulator, rules, history: 0, origins: Vec::new(), imagination: None, latest }
    }

    /// Gives a story's structure, or all that is wrong with it.
    pub fn validate(&mut self, story: &Story, effort: &mut Effort) -> Result<Plan, Rejection> {
        let reading = self.read(story, true, effort).map_err(|it| Rejection::Invalid(it.into()))?;
        if reading.faults.is_empty() {
            let orderings = orderings::orderings(self, &reading);
            return Ok(structure::plan(&self.simulator, &reading, &orderings));
        }
        Err(report::rejection(self, story, &reading))
    }

    /// The links and frames of steps that need not make a story, up to the first that cannot happen.
    pub fn describe(&mut self, steps: &[Step]) -> Result<Plan, Problem> {
        let run = self.run(steps)?;
        let frames = match self.rules {
            Rules::Causal => Vec::new(),
            rules => run.frames(self.simulator.minds(), rules),
        };
        let reading = Reading { run, faults: vec![], frames, thwarted: vec![] };
        let orderings = orderings::orderings(self, &reading);
        Ok(structure::plan(&self.simulator, &reading, &orderings))
    }

    /// Whether this is a story, with less work than [`Self::validate`] where it is not. If it is,
    /// gives it back with the branches that explain it.
    pub fn accept(&mut self, story: &Story, effort: &mut Effort) -> Result<Option<Story>, Halt> {
        let reading = self.read(story, false, effort)?;
        match reading.faults.into_iter().next() {
            Some(Fault::Halted(_, halt)) => Err(halt),
            Some(_) => Ok(None),
            None => {
                let branches = reading.thwarted.iter().map(Thwarted::branch).collect();
                Ok(Some(Story { steps: story.steps.clone(), branches }))
            }
        }
    }

    /// Takes steps in turn, up to the first that cannot happen.
    fn run(&mut self, steps: &[Step]) -> Result<Run, Problem> {
        let same = self.latest.operators().zip(steps).take_while(|(it, step)| it.step == **step);
        let mut run = self.latest.first(same.count());
        for step in steps.iter().take(MOST_STEPS).skip(run.len()) {
            let operator = self.simulator.shared_operator(step);
            if !run.take(&self.simulator, &operator)? {
                return Ok(run);
            }
        }
        self.latest = run.clone();
        Ok(run)
    }

    /// Runs the beginning of a story: each step must be able to happen, and break no constraint.
    pub fn begin(&mut self, steps: &[Step]) -> Result<(Run, Passed), Problems> {
        let run = self.run(steps)?;
        let fault = match self.follow(&run, steps) {
            Ok(passed) => return Ok((run, passed)),
            Err(fault) => fault,
        };
        Err(report::problem(self, steps, &run, &fault).into())
    }

    /// The last state, if all these steps can happen and they meet the author's constraints.
    pub fn outcome(&mut self, steps: &[Step]) -> Result<Option<State>, Problem> {
        let run = self.run(steps)?;
        let met = self.follow(&run, steps).is_ok_and(|passed| self.unmet(&run, &passed).is_empty());
        Ok(met.then(|| run.last().clone()))
    }

    /// Holds a run against the author's order and bans, and checks that it has all of `steps`.
    fn follow(&mut self, run: &Run, steps: &[Step]) -> Result<Passed, Fault> {
        if steps.len() > MOST_STEPS {
            return Err(Fault::Length);
        }
        let monitor = self.simulator.monitor();
        let mut passed = monitor.begin(run.before(0)).map_err(|it| Fault::Breach(it, 0))?;
        for (index, operator) in run.operators().enumerate() {
            let advanced = monitor.advance(passed, Some(&operator.step), run.before(index + 1));
            passed = advanced.map_err(|it| Fault::Breach(it, index + 1))?;
        }
        let stuck = steps.get(run.len()).map(|step| self.simulator.shared_operator(step));
        stuck.map_or(Ok(passed), |operator| Err(Fault::Impossible(operator)))
    }

    /// What the constraints still ask at the end of a run.
    fn unmet(&self, run: &Run, passed: &Passed) -> Vec<Fault> {
        let monitor = self.simulator.monitor();
        let length = (!monitor.lengths.contains(&run.len())).then_some(Fault::Length);
        monitor
            .awaited(passed)
            .map(|(it, moment)| Fault::Awaited(it, moment))
            .chain(length)
            .collect()
    }

    /// Finds every fault if `thorough`, and otherwise stops after the first.
    fn read(
        &mut self,
        story: &Story,
        thorough: bool,
        effort: &mut Effort,
    ) -> Result<Reading, Problem> {
        let run = self.run(&story.steps)?;
        let mut reading = Reading { run, faults: vec![], frames: vec![], thwarted: vec![] };
        let run = &reading.run;
        let mut faults = match self.follow(run, &story.steps) {
            Ok(passed) => self.unmet(run, &passed),
            Err(fault) => return Ok(Reading { faults: vec![fault], ..reading }),
        };
        faults.extend((!self.simulator.ending().holds(run.last())).then_some(Fault::Ending));
        if self.rules != Rules::Causal && (thorough || faults.is_empty()) {
            reading.frames = run.frames(self.simulator.minds(), self.rules);
            for (step, actor) in run.orphans(&reading.frames, self.history) {
                if self.simulator.minds().free(run.before(step)).any(|free| free == actor) {
                    continue;
                }
                match self.explain(run, step, actor, &story.branches, &mut reading.thwarted, effort)
                {
                    Ok(true) => continue,
                    Ok(false) => reading.faults.push(Fault::Orphan(step, actor)),
                    Err(Halt::Fault(problem)) => return Err(problem),
                    Err(halt) => {
                        reading.faults.push(Fault::Halted(step, halt));
                        break;
                    }
                }
                if !thorough {
                    break;
                }
            }
        }
        reading.faults.append(&mut faults);
        Ok(reading)
    }

    /// Looks for a branch that explains a step: among those in use, then those offered, then all.
    fn explain(
        &mut self,
        run: &Run,
        step: usize,
        actor: ThingId,
        offered: &[Branch],
        thwarted: &mut Vec<Thwarted>,
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        if self.rules != Rules::Conflict {
            return Ok(false);
        }
        let simulator = &mut self.simulator;
        for known in thwarted.iter_mut() {
            if known.explain(simulator, step, actor, effort)?.is_yes() {
                return Ok(true);
            }
        }
        for branch in offered.iter().filter(|it| (step + 1..=run.len()).contains(&it.fork)) {
            let steps = branch.steps.iter().take(simulator.world().imagination + 1);
            let imagined: Vec<Arc<Operator>> =
                steps.map(|it| simulator.shared_operator(it)).collect();
            if let Some(mut new) = Thwarted::new(simulator, run.first(branch.fork), &imagined)?
                && new.explain(simulator, step, actor, effort)?.is_yes()
            {
                thwarted.push(new);
                return Ok(true);
            }
        }
        let wants = |it: &Intention| it.actor == actor && run.before(step).holds(it.lit);
        if !simulator.minds().intentions().iter().any(wants) {
            return Ok(false);
        }
        let imagination = Imagination::of(&mut self.imagination, simulator, effort)?;
        // The latest fork comes first: there the plan was given up.
        for length in 1..=simulator.world().imagination {
            for fork in (step + 1..=run.len()).rev() {
                let act = Act { run: &run.first(fork), step, actor };
                if let Imagined::Branch(new) =
                    imagination.find(simulator, act, length, false, effort)?
                {
                    thwarted.push(new);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Looks for a branch that forks at the end of a run and explains one of its steps for an actor.
    /// If `hasty`, it stops at the first that fails only for a shortcut.
    pub fn imagine(
        &mut self,
        run: &Run,
        step: usize,
        actor: ThingId,
        hasty: bool,
        effort: &mut Effort,
    ) -> Result<Imagined<Branch>, Halt> {
        let simulator = &mut self.simulator;
        let imagination = Imagination::of(&mut self.imagination, simulator, effort)?;
        let mut verdict = Imagined::Nothing;
        for length in 1..=simulator.world().imagination {
            match imagination.find(simulator, Act { run, step, actor }, length, hasty, effort)? {
                Imagined::Branch(found) => return Ok(Imagined::Branch(found.branch())),
                Imagined::Shortcut if hasty => return Ok(Imagined::Shortcut),
                Imagined::Shortcut => verdict = Imagined::Shortcut,
                Imagined::Nothing => {}
            }
        }
        Ok(verdict)
    }
}
