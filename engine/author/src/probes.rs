//! Asks the planner about easier worlds. A story in one of them shows what is in the way.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use storyloom_runtime::{Error, Generator, History, Observer, Params, Result, Tell};
use storyloom_story::{
    Condition, Constraint, Demand, Effort, Ending, Event, Origin, Plan, Problem, Rules, Step,
    Validator, World,
};

use crate::{
    Cause, Diagnosis, Verdict,
    outlook::{Conjunct, Outlook},
    warnings::futile_goals,
    words::{LISTED, Words, shared, steps},
};

/// The time for all the probes together, unless the request's own limit is less.
const PATIENCE: Duration = Duration::from_secs(2);
/// How many constraints, or parts of the ending, are left out in turn.
const MOST_TRIES: usize = 12;

/// What a planner makes of a world.
pub enum Answer {
    Story(Plan),
    /// None, for the reason that it gives.
    None(Verdict, String),
}

/// A planner, and what has happened so far.
pub struct Asking<'a> {
    pub planner: &'a Generator,
    pub params: &'a Params,
    pub history: &'a [Step],
    pub observer: &'a dyn Observer,
}

/// Passes on only the wish to stop.
struct Quiet<'a>(&'a dyn Observer);

impl Observer for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

impl Asking<'_> {
    /// Looks for one story. A planner that fails leaves the question open.
    pub fn ask(&self, world: &World, rules: Rules, limit: Duration) -> Result<Answer> {
        let history = History::Steps(self.history.iter().map(|it| world.name_step(it)).collect());
        let tell = Tell { rules: Some(rules), history, ..Tell::default() };
        let params = Params { time_limit: Some(limit), ..self.params.clone() };
        let (planner, mut found) = (self.planner.in_world(world.clone()), None);
        let keep = &mut |plan, _| found = Some(plan);
        let outcome = planner.find_plans(world, &tell, &params, &Quiet(self.observer), keep);
        Ok(match (found, outcome) {
            (_, Err(Error::Interrupted)) => return Err(Error::Interrupted),
            (Some(plan), _) => Answer::Story(plan),
            (None, Err(Error::Exhausted(proof))) => Answer::None(Verdict::Impossible, proof),
            (None, Err(error)) => Answer::None(Verdict::Undecided, error.to_string()),
            (None, Ok(())) => {
                Answer::None(Verdict::Undecided, format!("{} found no story", planner.name()))
            }
        })
    }
}

pub struct Probes<'a> {
    asking: &'a Asking<'a>,
    words: Words<'a>,
    /// The world, less any limits on length that are known to make no difference.
    world: World,
    rules: Rules,
    deadline: Instant,
    diagnosis: Diagnosis,
}

impl<'a> Probes<'a> {
    pub fn new(asking: &'a Asking, world: &'a World, rules: Rules, diagnosis: Diagnosis) -> Self {
        let patience = asking.params.time_limit.map_or(PATIENCE, |limit| limit.min(PATIENCE));
        let (words, deadline) = (Words::new(world), Instant::now() + patience);
        Self { asking, words, world: world.clone(), rules, deadline, diagnosis }
    }

    /// Adds to the diagnosis, from the least change to the world that gives a story. A probe that
    /// returns true has found one.
    pub fn run(mut self) -> Result<Diagnosis> {
        if self.diagnosis.cause == Cause::Motive {
            self.thwarting()?;
        } else if self.diagnosis.cause == Cause::Unknown && !self.length()? {
            // Either change may be the one to make, so both are tried.
            if [self.constraints()?, self.thwarting()?] == [false; 2] {
                self.ending()?;
                self.motives()?;
            }
        }
        if self.diagnosis.verdict == Verdict::Undecided && self.diagnosis.cause != Cause::Length {
            self.note(
                None,
                "nothing is proven, so a story may exist as the world stands".to_owned(),
            );
        }
        Ok(self.diagnosis)
    }

    /// No probe takes more than half of the time that is left.
    fn ask(&self, world: &World, rules: Rules) -> Result<Answer> {
        self.asking.ask(world, rules, self.deadline.saturating_duration_since(Instant::now()) / 2)
    }

    fn story(&self, world: &World, rules: Rules) -> Result<Option<Plan>> {
        Ok(if let Answer::Story(plan) = self.ask(world, rules)? { Some(plan) } else { None })
    }

    fn note(&mut self, origin: Option<Origin>, message: String) {
        self.diagnosis.notes.push(Problem { message, origin });
    }

    fn blame(&mut self, cause: Cause, origin: Option<Origin>, change: &str, plan: &Plan) {
        self.diagnosis.cause = cause;
        self.note(origin, format!("{change}, there is a story of {}", steps(real(plan).count())));
    }

    fn without(&self, is_dropped: impl Fn(&Constraint) -> bool) -> World {
        let mut world = self.world.clone();
        world.constraints.retain(|it| !is_dropped(it));
        world
    }

    fn length(&mut self) -> Result<bool> {
        let is_length =
            |it: &Constraint| matches!(it.demand, Demand::AtLeast(_) | Demand::AtMost(_));
        let limits =
            Vec::from_iter(self.world.constraints.iter().filter(|it| is_length(it)).cloned());
        if limits.is_empty() {
            return Ok(false);
        }
        let free = self.without(is_length);
        let length = match self.ask(&free, self.rules)? {
            Answer::Story(plan) => Some(real(&plan).count()),
            Answer::None(Verdict::Impossible, proof) => {
                (self.diagnosis.verdict, self.diagnosis.summary) = (Verdict::Impossible, proof);
                self.world = free;
                return Ok(false);
            }
            Answer::None(..) => None,
        };
        for Constraint { demand, origin } in limits {
            let limit = format!("a constraint says that {}", self.words.demand(&demand));
            let message = match (length, demand) {
                (Some(length), Demand::AtLeast(least)) if length >= least => continue,
                (Some(length), Demand::AtMost(most)) if length <= most => continue,
                (Some(length), _) => format!("{limit}; there is one of {}", steps(length)),
                (None, _) => format!("{limit}; one of another length may exist"),
            };
            self.diagnosis.cause = Cause::Length;
            self.note(origin, message);
        }
        Ok(length.is_some())
    }

    fn constraints(&mut self) -> Result<bool> {
        let all = self.world.constraints.clone();
        let named = Vec::from_iter(all.iter().filter(|it| !it.demand.moments().is_empty()));
        if named.is_empty() {
            return Ok(false);
        }
        let Some(free) = self.story(&self.without(|it| named.contains(&it)), self.rules)? else {
            return Ok(false);
        };
        for &constraint in named.iter().take(MOST_TRIES) {
            if let Some(plan) = self.story(&self.without(|it| it == constraint), self.rules)? {
                let demand = self.words.demand(&constraint.demand);
                let change = format!("without the constraint that {demand}");
                self.blame(Cause::Constraint, constraint.origin.clone(), &change, &plan);
            }
        }
        if self.diagnosis.cause != Cause::Constraint {
            let change = "with no constraint on what occurs";
            self.blame(Cause::Constraint, named[0].origin.clone(), change, &free);
        }
        Ok(true)
    }

    fn thwarting(&mut self) -> Result<bool> {
        if self.rules != Rules::Intentional {
            return Ok(false);
        }
        let Some(plan) = self.story(&self.world, Rules::Conflict)? else { return Ok(false) };
        let is_imagined = |&step: &usize| plan.events[step].branch.is_some();
        let thwarted = plan.frames.iter().find(|it| it.steps.last().is_some_and(is_imagined));
        // The conflict rules also let a delegate finish a plan, and a story may need only that.
        let Some(frame) = thwarted else {
            self.blame(Cause::Thwarting, None, "under the conflict rules", &plan);
            return Ok(true);
        };
        let change = "if a plan may be thwarted, as under the conflict rules";
        self.blame(Cause::Thwarting, None, change, &plan);
        let (who, goal) = (self.words.thing(frame.actor), self.words.goal(&frame.goal));
        let origin = self.world[frame.actor].origin.clone();
        self.note(
            Some(origin),
            format!("in it, {who} acts on a plan for {goal} and never finishes it"),
        );
        Ok(true)
    }

    fn motives(&mut self) -> Result<()> {
        if self.rules == Rules::Causal {
            return Ok(());
        }
        let Some(plan) = self.story(&self.world, Rules::Causal)? else { return Ok(()) };
        self.blame(Cause::Motive, None, "if nobody needed a motive", &plan);
        let taken = Vec::from_iter(real(&plan).map(|event| event.step.clone()));
        let plan = Validator::new(&self.world, self.rules)?.describe(&taken)?;
        // A character's last such act is what the earlier ones were for.
        let mut blamed = Vec::new();
        for (index, event) in plan.events.iter().enumerate().skip(self.asking.history.len()).rev() {
            for &actor in &event.actors {
                let serves =
                    plan.frames.iter().any(|it| it.actor == actor && it.steps.contains(&index));
                if !serves && !blamed.contains(&actor) && blamed.len() < LISTED {
                    blamed.push(actor);
                    let who = self.words.thing(actor);
                    let deed = self.words.deed(&shared(&event.step, []), actor);
                    let message = format!(
                        "in it, {who} has to {deed}, which serves no goal that {who} reaches"
                    );
                    self.note(Some(self.world[event.step.action].origin.clone()), message);
                }
            }
        }
        let stop = || self.asking.observer.cancelled();
        let outlook = Outlook::at_start(&self.world, self.rules, &mut Effort::new(&stop));
        let futile = outlook.map(|it| futile_goals(&it, &self.words)).unwrap_or_default();
        self.diagnosis.notes.extend(futile.into_iter().take(LISTED));
        Ok(())
    }

    fn ending(&mut self) -> Result<()> {
        let (endings, mut tries) = (self.world.endings.clone(), 0..MOST_TRIES);
        for ending in &endings {
            let subject = match endings.len() {
                1 => "the ending".to_owned(),
                _ => format!("the ending `{}`", ending.name),
            };
            self.parts_of(ending, &subject, &mut tries)?;
        }
        Ok(())
    }

    /// Leaves out each part of an ending in turn, for as long as there are tries.
    fn parts_of(&mut self, ending: &Ending, subject: &str, tries: &mut Range<usize>) -> Result<()> {
        let parts = Conjunct::split(&ending.condition, true, 0);
        for ((index, part), _) in parts.iter().enumerate().filter(|_| parts.len() > 1).zip(tries) {
            let others = parts.iter().enumerate().filter(|&(other, _)| other != index);
            let others = others.map(|(_, it)| match it.positive {
                true => it.condition.clone(),
                false => Condition::Not(Box::new(it.condition.clone())),
            });
            let easier = self.world.ending_in(Condition::All(others.collect()));
            // That nothing need happen without the one part that is new is no news.
            if let Some(plan) = self.story(&easier, self.rules)?
                && real(&plan).count() > self.asking.history.len()
            {
                let words = self.words.facts(&[*part]).unwrap_or(format!("its part {}", index + 1));
                let origin = match part.condition {
                    Condition::Atom(_, origin) => origin.clone(),
                    _ => ending.origin.clone(),
                };
                let change = format!("if {subject} did not need {words}");
                self.blame(Cause::Ending, Some(origin), &change, &plan);
            }
        }
        Ok(())
    }
}

/// The events that happen.
pub fn real(plan: &Plan) -> impl Iterator<Item = &Event> {
    plan.events.iter().filter(|event| event.branch.is_none())
}
