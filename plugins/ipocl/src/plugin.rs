//! The planner as a generator: its options, and its answers in words.

use std::{
    cell::Cell,
    collections::BTreeMap,
    convert::Infallible,
    time::{Duration, Instant},
};

use serde::Deserialize;
use storyloom_sdk::{
    Answer, BUDGET_UNIT, Call, Declaration, Failure, Generator, Host, OptionSpec, OptionType,
    OptionValue, Plotted, Progress, Request, RequestKind, Result, Setup,
};
use storyloom_story::{Effort, Halt, NamedStep, Rules, Story, World};

use crate::{NoStory, Planner, Replanner, Search, Settings, Told, plan_space::CAPACITY};

/// The clock decides only when progress is shown.
const PROGRESS_EVERY: Duration = Duration::from_millis(250);

pub struct Ipocl {
    world: World,
    replanner: Replanner,
}

#[derive(Deserialize)]
struct Options {
    search: Search,
    shortest: bool,
    memory: usize,
}

impl Generator for Ipocl {
    fn describe() -> Declaration {
        let option = |name: &str, accepts, default, help: &str| OptionSpec {
            name: name.to_owned(),
            accepts,
            default: Some(default),
            help: help.to_owned(),
            requests: vec![RequestKind::Plan],
        };
        let choices = ["auto", "plan-space", "forward"].map(String::from).into();
        Declaration {
            name: "ipocl".to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            about: "Plans stories in which every character acts for a reason".to_owned(),
            requests: vec![RequestKind::Plan],
            options: vec![
                option(
                    "search",
                    OptionType::Choice { choices },
                    OptionValue::Text("auto".to_owned()),
                    "IPOCL's plan-space search, forward search, or both in turn",
                ),
                option(
                    "shortest",
                    OptionType::Boolean,
                    OptionValue::Boolean(false),
                    "Go on until the story is proven shortest or the time is up",
                ),
                option(
                    "memory",
                    OptionType::Integer { min: 1, max: 1 << 20 },
                    OptionValue::Integer((Effort::MEMORY >> 20) as i64),
                    "About how many MiB a search may hold",
                ),
            ],
            concurrent: true,
            replans: true,
            ..Declaration::default()
        }
    }

    fn create(setup: Setup, _: &dyn Host) -> Result<Self> {
        let world = setup.world.ok_or_else(|| Failure::error("the planner needs a world"))?;
        Ok(Self { world, replanner: Replanner::default() })
    }

    fn call(&self, call: Call, host: &dyn Host) -> Result<()> {
        let Request::Plan { rules, count, history, budget, situation } = call.request else {
            return Err(Failure::error("the planner only plans"));
        };
        let Options { search, shortest, memory } = call.options.parse()?;
        let settings = Settings { rules, search, shortest, seed: call.seed };
        let report = |unit: &str, done, total| {
            let (stage, unit) = ("planning".to_owned(), unit.to_owned());
            host.progress(Progress { stage, unit, done, total, figures: BTreeMap::new() });
        };
        let (told, shown) = (Cell::new(0), Cell::new(Instant::now()));
        let stop = || {
            if shown.get().elapsed() >= PROGRESS_EVERY {
                shown.set(Instant::now());
                // One search gives no ground for saying how long is left.
                report("stories", told.get() as u64, (count > 1).then_some(count as u64));
            }
            host.cancelled()
        };
        let effort = Effort::new(&stop).with_memory(memory.saturating_mul(1 << 20));
        let effort = &mut budget.into_iter().fold(effort, Effort::with_budget);
        let mut answer = |story: std::result::Result<Told, NoStory>| {
            let story = story.map_err(|why| match (why, budget) {
                (NoStory::Halted(Halt::Spent), Some(nodes)) => {
                    Failure::Limit(format!("the budget of {nodes} nodes ran out"))
                }
                (why, _) => failure(why, told.get(), settings, memory),
            })?;
            if shortest && !story.proven_shortest && (told.get() == 0 || host.cancelled()) {
                let steps = story.story.steps.len();
                host.log(&format!("{steps} steps is the best so far; it is not proven shortest"));
            }
            host.answer(Answer::Plan(self.plotted(&story)));
            told.set(told.get() + 1);
            Ok(())
        };
        let outcome = match situation {
            Some(it) => answer(self.replanner.plan(&self.world, rules, &it, call.seed, effort)),
            None => {
                let mut planner = self.planner(&history, settings)?;
                (0..count).map(|_| planner.tell(effort)).try_for_each(&mut answer)
            }
        };
        effort.budget_spent().into_iter().for_each(|spent| report(BUDGET_UNIT, spent, budget));
        outcome
    }
}

impl Ipocl {
    fn planner(&self, history: &[NamedStep], settings: Settings) -> Result<Planner<'_>> {
        if let (Search::PlanSpace, Some(trigger)) = (settings.search, self.world.triggers.first()) {
            return Err(Failure::Error(format!(
                "{}: plan-space search cannot plan with triggers; use search=auto or search=forward",
                trigger.origin
            )));
        }
        let history =
            history.iter().map(|step| self.world.parse_step(step).map_err(Failure::error));
        let history = history.collect::<Result<Vec<_>>>()?;
        Planner::new(&self.world, &history, settings).map_err(|problems| {
            // With no history, only the start itself can be at fault.
            if history.is_empty() {
                Failure::Exhausted(format!("no story exists: {problems}"))
            } else {
                Failure::error(problems)
            }
        })
    }

    fn plotted(&self, told: &Told) -> Plotted {
        let Ok(Story { steps, branches }) =
            told.story.try_map(|step| Ok::<_, Infallible>(self.world.name_step(step)));
        let stats = [("nodes", told.nodes), ("ground_steps", told.ground_steps as u64)];
        let stats = stats.into_iter().chain(told.distance.map(|it| ("distance", it)));
        Plotted { steps, branches, stats: stats.map(|(name, it)| (name.to_owned(), it)).collect() }
    }
}

/// Only a proof is [`Failure::Exhausted`].
fn failure(why: NoStory, told: usize, settings: Settings, memory: usize) -> Failure {
    let rules = settings.rules;
    let (none, another) =
        if told == 0 { ("no story", "one") } else { ("no other story", "another") };
    match why {
        NoStory::Unreachable(target) => Failure::Exhausted(format!(
            "no story exists under the {rules} rules: no steps that are allowed lead to {target}"
        )),
        NoStory::Exhausted if told == 0 => Failure::Exhausted(format!(
            "no story exists under the {rules} rules: every course of events was tried"
        )),
        NoStory::Exhausted => Failure::Exhausted(
            "no other story exists, but for ones that repeat every step of one of these".to_owned(),
        ),
        NoStory::Length(lengths) => {
            let (least, most) = lengths.into_inner();
            let range = match least {
                0 => format!("at most {most}"),
                _ if least == most => format!("exactly {most}"),
                _ => format!("from {least} to {most}"),
            };
            Failure::Limit(format!(
                "the limit on length was reached: {none} has {range} step{}; a longer one may exist",
                if most == 1 { "" } else { "s" }
            ))
        }
        NoStory::Unproven if settings.search == Search::PlanSpace => Failure::Limit(format!(
            "plan-space search found no story, which is no proof, since it {}holds at most \
             {CAPACITY} steps; try search=auto",
            match rules {
                Rules::Causal => "",
                Rules::Intentional => "keeps opposed frames apart and ",
                Rules::Conflict => "thwarts no plan and ",
            }
        )),
        NoStory::Unproven => Failure::Limit(
            "each story found had a step that an idle or roundabout plan alone explains, and the \
             search reached its limit; with a limit on length it is complete"
                .to_owned(),
        ),
        NoStory::Fruitless | NoStory::Halted(Halt::Spent) => {
            Failure::Limit(format!("many more tries gave {none}, though {another} may exist"))
        }
        NoStory::Halted(Halt::Memory) => Failure::Limit(format!(
            "the search reached its memory limit of {memory} MiB (the option `memory`) with {none}; \
             {another} may exist"
        )),
        NoStory::Halted(Halt::Stopped) => Failure::Cancelled,
        NoStory::Halted(Halt::Fault(problem)) => Failure::error(problem),
    }
}
