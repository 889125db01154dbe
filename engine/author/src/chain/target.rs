//! Where a chain starts: a part of the ending, a moment that the author asks for, or an action.

use storyloom_story::{
    Condition, Effort, Ending, Halt, Moment, Origin, Problem, Rules, Step, StepPattern, Validator,
    Value, World,
    ground::{Formula, Passed},
};

use super::{Chain, Hindrance};
use crate::{
    Cause, Diagnosis, Verdict,
    diagnosis::beginning,
    outlook::{Backward, Conjunct, Lack, Level, Outlook, Range, View, Way},
    words::{LISTED, Words, list},
};

/// The work allowed for explaining what has been proven.
const EXPLAINING: u64 = 20_000_000;
/// The work allowed for checking the targets backward, in a world that is not grounded.
const SHARPENING: u64 = 20_000_000;

/// A proof that no story goes on from a history, if reachability alone gives one. No planner is asked.
pub fn disprove(
    world: &World,
    rules: Rules,
    history: &[Step],
    effort: &mut Effort,
) -> Result<Option<Diagnosis>, Halt> {
    let mut validator = Validator::new(world, rules)?;
    match validator.begin(history) {
        Ok((run, passed)) => {
            let outlook = Outlook::new(validator.simulator, run.last().clone(), rules, effort)?;
            disprove_in(&outlook, &passed, history.len(), effort)
        }
        Err(breach) => Ok(Some(proof(Cause::Constraint, rules, breach.0))),
    }
}

/// The same in an outlook that follows so many steps, in which these moments have passed.
pub fn disprove_in(
    outlook: &Outlook,
    passed: &Passed,
    history: usize,
    effort: &mut Effort,
) -> Result<Option<Diagnosis>, Halt> {
    let words = Words::new(outlook.world);
    let levels = [
        (Level::Possible, Cause::Means),
        (Level::Allowed, Cause::Constraint),
        (Level::Motivated, Cause::Motive),
    ];
    for (level, cause) in levels {
        let Some(mut view) = outlook.view(level, effort)? else { continue };
        if level == Level::Possible && view.exact.is_none() {
            effort.within(SHARPENING, |effort| sharpen(outlook, &mut view, passed, effort))?;
        }
        let mut chain = Chain::new(outlook, &view, &words, beginning(history));
        // Each note stands even if the work runs out, and the first is a proof.
        effort.within(EXPLAINING, |effort| chain.targets(passed, effort))?;
        if level != Level::Possible && !chain.notes.is_empty() && !chain.has_refusal {
            effort.within(EXPLAINING, |effort| chain.first_refusals(effort))?;
        }
        if !chain.notes.is_empty() {
            return Ok(Some(proof(cause, outlook.rules, chain.notes.abridged())));
        }
    }
    Ok(None)
}

/// Checks backward each ending, and each state that a constraint awaits.
pub(super) fn sharpen(
    outlook: &Outlook,
    view: &mut View,
    passed: &Passed,
    effort: &mut Effort,
) -> Result<(), Halt> {
    let (world, monitor) = (outlook.world, outlook.simulator.monitor());
    let mut backward = Backward::new(outlook, &mut view.prospects);
    world.endings.iter().try_for_each(|it| backward.examine(&it.condition, effort))?;
    for (sequence, index) in monitor.awaited(passed) {
        let constraint = &world.constraints[monitor.sequences[sequence].0];
        if let Moment::State(condition) = &constraint.demand.moments()[index] {
            backward.examine(condition, effort)?;
        }
    }
    Ok(())
}

fn proof(cause: Cause, rules: Rules, notes: Vec<Problem>) -> Diagnosis {
    let summary = match cause {
        Cause::Motive => format!("no story exists under the {rules} rules: a motive is missing"),
        Cause::Constraint => "no story exists: a constraint is in the way".to_owned(),
        _ => "no story exists: something that it needs can never come about".to_owned(),
    };
    Diagnosis { verdict: Verdict::Impossible, cause, summary, notes }
}

impl Chain<'_> {
    /// Explains each target that is out of reach.
    pub(super) fn targets(&mut self, passed: &Passed, effort: &mut Effort) -> Result<(), Halt> {
        let (world, simulator) = (self.outlook.world, &self.outlook.simulator);
        match &world.endings[..] {
            [only] => self.state(
                "the ending needs",
                (&only.condition, simulator.ending()),
                Some(&only.origin),
                effort,
            )?,
            several => self.endings(several, effort)?,
        }
        for (sequence, index) in simulator.monitor().awaited(passed) {
            let (constraint, moments) = &simulator.monitor().sequences[sequence];
            let constraint = &world.constraints[*constraint];
            let origin = constraint.origin.as_ref();
            match (&constraint.demand.moments()[index], &moments[index]) {
                (Moment::State(written), Moment::State(ground)) => {
                    self.state("a constraint needs", (written, ground), origin, effort)?;
                }
                (Moment::Event(pattern), _) => self.event(pattern, origin, effort)?,
                (Moment::State(_), Moment::Event(_)) => {}
            }
        }
        Ok(())
    }

    /// Explains each of several endings, if none can come.
    fn endings(&mut self, endings: &[Ending], effort: &mut Effort) -> Result<(), Halt> {
        let lacks =
            endings.iter().map(|it| self.lacks_of(it, effort)).collect::<Result<Vec<_>, _>>()?;
        if lacks.iter().all(|it| !it.is_empty()) {
            for (ending, lacks) in endings.iter().zip(lacks) {
                let subject = format!("the ending `{}` needs", ending.name);
                self.follow(&subject, &lacks[..1], Some(&ending.origin), effort)?;
            }
        }
        Ok(())
    }

    /// What an ending needs and can never have.
    pub fn lacks_of(&self, ending: &Ending, effort: &mut Effort) -> Result<Vec<Lack>, Halt> {
        self.view.prospects.unmet(&Conjunct::split(&ending.condition, true, 0), &[], effort)
    }

    fn state(
        &mut self,
        subject: &str,
        (written, ground): (&Condition, &Formula),
        origin: Option<&Origin>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let lacks = self.view.prospects.unmet(&Conjunct::split(written, true, 0), &[], effort)?;
        for lack in lacks.chunks(1).take(LISTED) {
            self.follow(subject, lack, origin, effort)?;
        }
        // Patterns do not tell one goal from another, as the ground atoms do.
        if let Some((_, reach)) = self.view.exact.as_ref().filter(|_| lacks.is_empty())
            && let Some(part) =
                ground.conjuncts().iter().find(|part| !part.evaluate(&|lit| reach.allows(lit)))
        {
            let part = self.outlook.simulator.show(part);
            self.notes.end(origin, format!("{subject} {part}, which can never come about"));
        }
        Ok(())
    }

    fn event(
        &mut self,
        pattern: &StepPattern,
        origin: Option<&Origin>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let way = Way::to_step(self.outlook.world, pattern.action);
        let Some(hindrance) = self.hindrance_to(&way, pattern, effort)? else { return Ok(()) };
        self.notes.link(origin, format!("a constraint needs {}", self.words.event(pattern)));
        self.report(&format!("for that, `{}`", way.name), &way, &hindrance, effort)
    }

    /// What hinders the steps that match a pattern, if it is proven that none happens.
    fn hindrance_to(
        &self,
        way: &Way,
        pattern: &StepPattern,
        effort: &mut Effort,
    ) -> Result<Option<Hindrance>, Halt> {
        let mut scope = way.scope(&self.outlook.extents);
        for (range, arg) in scope.iter_mut().zip(&pattern.args) {
            if let Some(Value::Thing(thing)) = arg {
                *range = Range::one(*thing);
            }
        }
        let candidates = self.matching(pattern);
        let may_happen = match self.view.exact {
            Some(_) => self.takes_any(&candidates),
            None => self.view.prospects.narrow(way, scope.clone(), effort)?.is_some(),
        };
        (!may_happen).then(|| self.hindrance(way, &scope, &candidates, effort)).transpose()
    }

    /// The first link of the chain, if it is proven that no step of this pattern ever happens.
    pub fn why_never(
        &self,
        pattern: &StepPattern,
        effort: &mut Effort,
    ) -> Result<Option<String>, Halt> {
        let way = Way::to_step(self.outlook.world, pattern.action);
        Ok(self.hindrance_to(&way, pattern, effort)?.map(|hindrance| match hindrance {
            Hindrance::Needs(lack) if lack.patterns().is_empty() => {
                format!("it needs {}", self.words.lack(&lack))
            }
            Hindrance::Needs(lack) => {
                format!("it needs {}, which is never so", self.words.lack(&lack))
            }
            Hindrance::Misses(lacks) => {
                let lacks = list(lacks.iter().map(|lack| self.words.lack(lack)), "and");
                format!("it never has all that it needs; one way lacks {lacks}")
            }
            Hindrance::Refused(_) => "it is forbidden or has no motive".to_owned(),
            Hindrance::Unknown => "it never has all that it needs".to_owned(),
        }))
    }
}
