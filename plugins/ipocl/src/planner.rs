//! The planner as a whole: one story after another, each different, or the reason for no more.

use std::rc::Rc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;
use storyloom_story::{
    Effort, Halt, MOST_STEPS, Moment, Problems, Rules, Step, Story, Validator, World,
    ground::{Cast, OpId, Passed, Reach, Rule, Simulator},
    validate::Imagination,
};

use crate::{
    ground::Ground,
    portfolio::{Bans, Portfolio, Search},
    relaxation::{Costs, NEVER},
    search::{Beginning, Doubts, Finish},
    variety::{Variety, distance},
};

/// After the first story, one set of bans gets this many times the work that the first took.
const PATIENCE: u64 = 3;
/// And the search for one more story as a whole gets this many times as much again.
const PERSISTENCE: u64 = 40;
/// The least that the first story is taken to have cost.
const LEAST_WORK: u64 = 150_000;

/// How to plan.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// What counts as a story.
    pub rules: Rules,
    /// Which search to use.
    pub search: Search,
    /// Whether each story is to be the shortest that differs from those before it.
    pub shortest: bool,
    /// The source of all chance.
    pub seed: u64,
}

/// A story, and how it was come by.
#[derive(Clone, Debug)]
pub struct Told {
    /// Its steps, the history first.
    pub story: Story,
    /// The nodes expanded since the story before.
    pub nodes: u64,
    /// How many steps were grounded.
    pub ground_steps: usize,
    /// Its Jaccard distance in percent from the nearest earlier story.
    pub distance: Option<u64>,
    /// Whether it was proven that there is no shorter one.
    pub proven_shortest: bool,
}

/// Why there is no next story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoStory {
    /// This part of the ending or of a constraint can never come about, for want of a motive if
    /// `unmotivated`.
    Unreachable {
        /// The part, as an s-expression.
        target: String,
        /// Whether it could if nobody needed a reason.
        unmotivated: bool,
    },
    /// A complete search found none.
    Exhausted,
    /// There is none within this many steps.
    Length(usize),
    /// The searches ended, but none of them was complete.
    Unproven,
    /// Many tries gave no new story.
    Fruitless,
    /// Work was halted.
    Halted(Halt),
}

impl From<Halt> for NoStory {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// Tells the stories of one world.
pub struct Planner<'w> {
    settings: Settings,
    portfolio: Portfolio<'w>,
    ground: Option<Rc<Ground>>,
    variety: Variety,
    told: Vec<Vec<Step>>,
    doubts: Doubts,
    /// The work that the first story took.
    work: u64,
}

impl<'w> Planner<'w> {
    /// A planner that goes on from `history`, whose steps must be able to happen but need no motives.
    pub fn new(world: &'w World, history: &[Step], settings: Settings) -> Result<Self, Problems> {
        let mut validator = Validator::new(world, settings.rules)?;
        validator.history = history.len();
        let (run, passed) = validator.begin(history)?;
        let portfolio = Portfolio {
            validator,
            beginning: Beginning { run, passed },
            search: settings.search,
            random: ChaCha8Rng::seed_from_u64(settings.seed),
            habits: FxHashMap::default(),
            nodes: 0,
        };
        let (ground, told, doubts, work) = Default::default();
        Ok(Self { settings, portfolio, ground, variety: Variety::new(), told, doubts, work })
    }

    /// The next story: one that leaves out some step of each earlier one.
    pub fn tell(&mut self, effort: &mut Effort) -> Result<Told, NoStory> {
        let ground = self.ground(effort)?;
        let (before, first) = (effort.spent(), self.told.is_empty());
        let patience = if first { u64::MAX } else { self.work * PATIENCE };
        let allowance = patience.saturating_mul(PERSISTENCE);
        let found = effort.within(allowance, |effort| self.another(&ground, patience, effort))?;
        let (mut story, bans) = found.ok_or(NoStory::Fruitless)?.ok_or_else(|| self.why_none())?;
        if first {
            self.work = LEAST_WORK.max(effort.spent() - before);
        }
        let proven_shortest =
            self.settings.shortest && self.shorten(&ground, &mut story, &bans, effort)?;
        self.variety.retry(bans);

        let steps = &story.steps[self.portfolio.validator.history..];
        let ops = ground.motives.usable.iter().copied();
        self.variety
            .tell(ops.filter(|&op| steps.contains(&ground.task[op].operator.step)).collect());
        for step in steps {
            *self.portfolio.habits.entry(step.clone()).or_default() += 1;
        }
        let distance = self.told.iter().map(|earlier| distance(earlier, steps)).min();
        self.told.push(steps.to_vec());
        let nodes = std::mem::take(&mut self.portfolio.nodes);
        Ok(Told {
            story,
            nodes,
            ground_steps: ground.task.operators.len(),
            distance,
            proven_shortest,
        })
    }

    fn ground(&mut self, effort: &mut Effort) -> Result<Rc<Ground>, NoStory> {
        if let Some(ground) = &self.ground {
            return Ok(Rc::clone(ground));
        }
        let Portfolio { validator, beginning, .. } = &mut self.portfolio;
        let rules = match (self.settings.rules, self.settings.search) {
            (Rules::Conflict, Search::PlanSpace) => Rules::Intentional,
            (rules, _) => rules,
        };
        let start = beginning.run.last();
        let ground = Ground::new(&mut validator.simulator, start, &Cast::default(), rules, effort)?;
        validator.imagination = Some(Imagination::new(Rc::clone(&ground.task)));
        if rules == self.settings.rules
            && let Some(reason) = unreachable(&ground, &validator.simulator, &beginning.passed)
        {
            return Err(reason);
        }
        Ok(Rc::clone(self.ground.insert(Rc::new(ground))))
    }

    /// A story unlike those told, with the bans that it was found under.
    fn another(
        &mut self,
        ground: &Ground,
        patience: u64,
        effort: &mut Effort,
    ) -> Result<Option<(Story, Vec<OpId>)>, Halt> {
        let Portfolio { validator, beginning, .. } = &self.portfolio;
        let targets = ground.targets(validator.simulator.monitor(), &beginning.passed);
        let mut costs = Costs::new(&ground.graph);
        let mut reachable = |bans: &[OpId], effort: &mut Effort| {
            let mut weights = vec![1; ground.task.operators.len()];
            ground.forbidden.iter().chain(bans).for_each(|op| weights[op.index()] = NEVER);
            costs.explore(&ground.task.start, &weights);
            effort.spend(ground.graph.size())?;
            Ok(targets.iter().all(|&target| costs.of(target) != NEVER))
        };
        while let Some(bans) =
            self.variety.next(&mut self.portfolio.random, effort, &mut reachable)?
        {
            let limits = Bans { steps: &bans, length: MOST_STEPS };
            match effort.within(patience, |effort| self.portfolio.find(ground, limits, effort))? {
                Some(Finish::Found(story)) => return Ok(Some((story, bans))),
                Some(Finish::Exhausted(doubts)) => {
                    self.doubts.length |= doubts.length;
                    self.doubts.inexact |= doubts.inexact;
                }
                None => self.doubts.inexact = true,
            }
            self.variety.rule_out(bans);
        }
        Ok(None)
    }

    /// Replaces a story with ever shorter ones, and says whether the last is proven shortest.
    fn shorten(
        &mut self,
        ground: &Ground,
        story: &mut Story,
        bans: &[OpId],
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        while let Some(length) = story.steps.len().checked_sub(1) {
            match self.portfolio.find(ground, Bans { steps: bans, length }, effort) {
                Ok(Finish::Found(shorter)) => *story = shorter,
                Ok(Finish::Exhausted(doubts)) => return Ok(!doubts.inexact && bans.is_empty()),
                Err(fault @ Halt::Fault(_)) => return Err(fault),
                Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    fn why_none(&self) -> NoStory {
        let most = *self.portfolio.validator.simulator.monitor().lengths.end();
        match self.doubts {
            Doubts { inexact: true, .. } if !self.told.is_empty() => NoStory::Fruitless,
            Doubts { inexact: true, .. } => NoStory::Unproven,
            Doubts { length: true, .. } => NoStory::Length(most),
            Doubts { .. } => NoStory::Exhausted,
        }
    }
}

/// A part of the ending, or a moment of the author's, that not even the relaxation reaches.
fn unreachable(ground: &Ground, simulator: &Simulator, passed: &Passed) -> Option<NoStory> {
    let mut costs = Costs::new(&ground.graph);
    costs.explore(&ground.task.start, &vec![1; ground.task.operators.len()]);
    let mut causal = Reach::new(&ground.task.start);
    let operators = || ground.task.operators.iter().map(|it| &it.operator);
    let rules = operators().map(|it| &it.rule).chain(&ground.task.triggers);
    rules.flat_map(Rule::writes).for_each(|lit| causal.add(lit));

    let monitor = simulator.monitor();
    let ending = simulator.ending().conjuncts().iter().map(|part| Moment::State(part.clone()));
    let awaited = monitor.awaited(passed).map(|(it, index)| monitor.sequences[it].1[index].clone());
    ending.chain(awaited).find_map(|moment| {
        let reached = |node| costs.of(node) != NEVER;
        let (motivated, possible) = match &moment {
            Moment::State(formula) => {
                let lit = |lit| ground.task.start.holds(lit) || reached(ground.graph.lit(lit));
                (formula.evaluate(&lit), formula.evaluate(&|lit| causal.allows(lit)))
            }
            Moment::Event(pattern) => {
                let mut ops =
                    ground.task.ops().filter(|&op| pattern.matches(&ground.task[op].operator.step));
                (
                    ops.any(|op| reached(ground.graph.op(op))),
                    operators().any(|it| pattern.matches(&it.step)),
                )
            }
        };
        let target = simulator.show_moment(&moment);
        (!motivated).then_some(NoStory::Unreachable { target, unmotivated: possible })
    })
}
