//! A planner's stories: plan, validate, narrate.

use std::{collections::BTreeMap, fmt::Display};

use storyloom_narrate::{Narrator, Order, Telling, arrange};
use storyloom_sdk::{Answer, Call, Plotted, Request, RequestKind};
use storyloom_story::{Effort, NamedStep, Plan, Rejection, Rules, Step, Validator, World};

use super::{Story, Tell, derive};
use crate::{
    Error, Generator, Observer, Params, Result, Silent,
    history::continues,
    host::{Job, SEARCH_LIMIT},
};

impl Generator {
    pub(super) fn plan_stories(
        &self,
        tell: &Tell,
        params: &Params,
        observer: &dyn Observer,
        found: &mut usize,
        each: &mut (dyn FnMut(Story) + Send),
    ) -> Result<()> {
        let name = self.name();
        if !tell.opening.is_empty() {
            return Err(Error::Usage(format!(
                "{name} is a planner and takes no opening; `--generator MODEL` names a text model"
            )));
        }
        let Some(world) = self.world.as_deref() else {
            return Err(Error::Usage(format!(
                "{name} is a planner: name a world for it to tell (see `storyloom tell --help`)"
            )));
        };
        let style = self.style(params)?;
        self.find_endings(world, tell, params, observer, &mut |plan, ending, stats| {
            let telling = Telling { seed: derive(params.seed, *found), ..Telling::default() };
            let narration = match world.endings.len() {
                1 => Narrator::new(world, &style).narrate(&plan, telling),
                _ => Narrator::new(&world.toward(ending), &style).narrate(&plan, telling),
            };
            each(Story { ending: Some(ending), ..Story::told(plan, narration, stats) });
            *found += 1;
        })
    }

    /// Hands over each plan once it has been validated, with each thread of it together. Those
    /// toward better endings come first.
    pub fn find_plans(
        &self,
        world: &World,
        tell: &Tell,
        params: &Params,
        observer: &dyn Observer,
        each: &mut (dyn FnMut(Plan, BTreeMap<String, u64>) + Send),
    ) -> Result<()> {
        self.find_endings(world, tell, params, observer, &mut |plan, _, stats| each(plan, stats))
    }

    /// One call to the planner, within a budget of nodes. `each` says whether more plans are wanted.
    pub fn search(
        &self,
        world: &World,
        tell: &Tell,
        params: &Params,
        budget: Option<u64>,
        observer: &dyn Observer,
        each: &mut (dyn FnMut(Plan, BTreeMap<String, u64>) -> bool + Send),
    ) -> Result<()> {
        // A planner reads all constraints from its world, so the caller's need one of their own.
        let constrained;
        let planner = if tell.constraints.is_empty() {
            self
        } else {
            constrained = self.in_world(tell.constraints.apply(world.clone())?);
            &constrained
        };
        let world = planner.world().unwrap_or(world);
        let history = tell.history.steps(world, &self.settings)?;
        let named = history.iter().map(|step| world.name_step(step)).collect();
        let rules = tell.rules.unwrap_or(self.settings.rules_for(world));
        let call = Call {
            options: self.options(RequestKind::Plan, params)?,
            request: Request::Plan {
                rules,
                count: tell.count,
                history: named,
                budget,
                situation: None,
            },
            seed: params.seed,
        };
        let job = Job::new(observer, params.time_limit.or(Some(SEARCH_LIMIT)));
        let mut found = 0;
        planner.call(&call, &job, &mut |answer| {
            let Answer::Plan(Plotted { steps, branches, stats }) = answer else {
                return Err(self.stray_answer());
            };
            if found == tell.count {
                return Err(self.stray_answer());
            }
            let story = storyloom_story::Story { steps, branches };
            let plan = self.judge(world, rules, &history, &story)?;
            found += 1;
            match each(arrange(&plan, Order::Threads), stats) || found == tell.count {
                true => Ok(()),
                false => Err(Error::Limit("no more stories are wanted".to_owned())),
            }
        })
    }

    /// No planner is taken at its word. A story that comes as the search is stopped is still
    /// wanted, so this has a clock of its own.
    pub(crate) fn judge(
        &self,
        world: &World,
        rules: Rules,
        history: &[Step],
        story: &storyloom_story::Story<NamedStep>,
    ) -> Result<Plan> {
        let invalid = |cause: &dyn Display| {
            self.fault(format!("it returned a story that breaks the {rules} rules:\n{cause}"))
        };
        let story = story.try_map(|step| world.parse_step(step)).map_err(|it| invalid(&it))?;
        continues(world, &story.steps, history).map_err(|it| self.fault(it.message))?;
        let job = Job::new(&Silent, Some(SEARCH_LIMIT));
        let stop = || job.go_on().is_err();
        let mut validator = Validator::new(world, rules)?;
        validator.history = history.len();
        validator.validate(&story, &mut Effort::new(&stop)).map_err(|rejection| match rejection {
            Rejection::Invalid(problems) => invalid(&problems),
            Rejection::Undecided(problem) => Error::Limit(problem.to_string()),
        })
    }
}
