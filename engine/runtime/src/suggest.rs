//! `suggest`: what could follow a text, or come before one.

use std::collections::HashSet;

use storyloom_narrate::Narrator;
use storyloom_sdk::{Answer, Call, Continuation, Request, RequestKind, Spacing};
use storyloom_story::{Step, World};
use storyloom_text::{composed, join};

use crate::{
    Error, Generator, History, Observer, Params, Result, Tell, host::Job, prose, tell::derive,
};

/// How many wordings of an event are tried for one that has not been suggested.
const WORDINGS: usize = 8;

/// The place in a story that a sentence is wanted for. With neither side, it is the opening.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap<'a> {
    /// The text that the sentence comes after. It may stop in mid-sentence.
    pub after: &'a str,
    /// The text that the sentence comes before.
    pub before: &'a str,
}

impl Gap<'_> {
    /// The spaces to add with a suggestion: those that it asks for and the texts do not have.
    pub(crate) fn spacing(self, Continuation { text, spacing, .. }: &Continuation) -> Spacing {
        let needs_space = |first: &str, second: &str, asked: Option<bool>| {
            let is_ink = |character: char| !character.is_whitespace();
            let usual = || join(first, second).len() > first.len() + second.len();
            first.ends_with(is_ink) && second.starts_with(is_ink) && asked.unwrap_or_else(usual)
        };
        Spacing {
            leading: needs_space(self.after, text, spacing.map(|it| it.leading)),
            trailing: needs_space(text, self.before, spacing.map(|it| it.trailing)),
        }
    }
}

impl Generator {
    /// Hands over up to `count` suggestions for a gap, best first, each with its `spacing`.
    ///
    /// Fewer than `count` is no error, and the observer hears why. None at all is.
    pub fn suggest(
        &self,
        Gap { after, before }: Gap,
        count: usize,
        params: &Params,
        observer: &dyn Observer,
        mut each: impl FnMut(Continuation) + Send,
    ) -> Result<()> {
        let planned = self.world().filter(|_| self.plans());
        let options =
            self.options(planned.map_or(RequestKind::Continue, |_| RequestKind::Plan), params)?;
        let before = if before.trim().is_empty() { "" } else { before };
        if !before.is_empty() && (planned.is_some() || !self.plugin().declaration().looks_back) {
            return Err(Error::input(format!(
                "{} cannot suggest what comes before a text; leave out `--before`, or use a model \
                 whose plugin takes it (see `storyloom plugins`)",
                self.name()
            )));
        }
        let mut each = |suggestion: Continuation| {
            let spacing = Some(Gap { after, before }.spacing(&suggestion));
            each(Continuation { spacing, ..suggestion });
        };
        if let Some(world) = planned {
            return self.suggest_events(world, after, count, params, observer, &mut each);
        }
        let request = Request::Continue { after: composed(after), before: composed(before), count };
        let call = Call { request, options, seed: params.seed };
        let mut found = 0;
        let outcome = self.call(&call, &Job::new(observer, params.time_limit), &mut |answer| {
            match answer {
                Answer::Continuation(suggestion) if found < count => each(suggestion),
                _ => return Err(self.stray_answer()),
            }
            found += 1;
            Ok(())
        });
        self.tally(outcome, found, count, "suggestions", observer)
    }

    /// The steps that are read back from some prose about a world.
    pub fn steps_in(
        &self,
        world: &World,
        text: &str,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<Vec<Step>> {
        let mut reader = prose::reader(world, &*self.style(params)?)?;
        Ok(prose::read(&mut reader, text, &Job::new(observer, params.time_limit))?.steps)
    }

    /// A planner reads the story so far, plans on from there, and says the next event.
    fn suggest_events(
        &self,
        world: &World,
        after: &str,
        count: usize,
        params: &Params,
        observer: &dyn Observer,
        each: &mut dyn FnMut(Continuation),
    ) -> Result<()> {
        let style = self.style(params)?;
        let job = Job::new(observer, params.time_limit);
        let reading = prose::read(&mut prose::reader(world, &style)?, after, &job)?;
        reading.doubts.iter().for_each(|it| observer.log(&format!("passed over: {}", it.message)));
        let history = History::Steps(reading.steps.iter().map(|it| world.name_step(it)).collect());
        let (tell, mut plans) = (Tell { count, history, ..Tell::default() }, Vec::new());
        let outcome =
            self.find_plans(world, &tell, params, observer, &mut |plan, _| plans.push(plan));

        // Different events come first, and then other ways to say them.
        let (narrator, mut events) = (Narrator::new(world, &style), HashSet::new());
        let mut ways = Vec::from_iter(plans.iter().map(|plan| {
            let real = (0..plan.events.len()).filter(|&it| plan.events[it].branch.is_none());
            let to_come: Vec<_> = real.skip(reading.steps.len()).take(2).collect();
            (!events.insert(to_come.first().map(|&it| &plan.events[it].step)), plan, to_come)
        }));
        ways.sort_by_key(|&(is_repeat, ..)| is_repeat);
        let mut said = HashSet::new();
        for (index, (_, plan, to_come)) in ways.into_iter().enumerate() {
            let seeds = (0..WORDINGS).map(|it| derive(derive(params.seed, index), it));
            let say =
                |seed| to_come.first().map(|&it| narrator.go_on(&reading, plan, it, seed).text);
            if let Some(text) =
                seeds.map(say).map(Option::unwrap_or_default).find(|it| said.insert(it.clone()))
            {
                let (score, ends_story) = (1.0 / said.len() as f64, to_come.len() < 2);
                let (spacing, source) = (None, None);
                each(Continuation { text, score, ends_story, stands_alone: true, spacing, source });
            }
        }
        self.tally(outcome, said.len(), count, "suggestions", observer)
    }

    /// Running short of answers is an error only when there are none.
    pub(crate) fn tally(
        &self,
        outcome: Result<()>,
        found: usize,
        count: usize,
        plural: &str,
        observer: &dyn Observer,
    ) -> Result<()> {
        let reason = match outcome {
            Ok(()) | Err(Error::Exhausted(_) | Error::Limit(_)) if found == count => return Ok(()),
            // Only a plugin that says so has a proof.
            Ok(()) if found == 0 => return Err(self.fault(format!("it found no {plural}"))),
            Ok(()) => format!("{} has no more", self.name()),
            Err(Error::Exhausted(reason) | Error::Limit(reason)) if found > 0 => reason,
            Err(error) => return Err(error),
        };
        observer.log(&format!("only {found} of {count} {plural}: {reason}"));
        Ok(())
    }
}
