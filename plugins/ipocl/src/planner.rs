//! The planner as a whole: one story after another, each different, or the reason for no more.

use rand::{RngExt, seq::IndexedRandom};
use storyloom_story::{
    Effort, Halt, Problems, Rules, Step, Story, World,
    ground::{Cast, OpId},
};

use crate::{
    episodes,
    grounding::Grounding,
    no_story::{NoStory, hopeless, unreachable},
    portfolio::{Bans, Portfolio, Search},
    relaxation::{Costs, NEVER},
    search::{Doubts, Finish, Stage},
    troupe,
    variety::{Variety, distance},
};

/// The least that grounding the whole world is allowed, enough for some ten thousand steps.
const GROUNDING: u64 = 1_500_000;
/// The least that searching it is allowed before episodes get a turn.
const SEARCHING: u64 = 8_000_000;
/// A first story that took less work than this is varied by chance.
const SWERVING: u64 = 600_000;
/// After the first story, one set of bans gets this many times the work that the first took.
const PATIENCE: u64 = 3;
/// And the search for one more story as a whole gets this many times as much again.
const PERSISTENCE: u64 = 40;
/// A search with no bans that runs out of work is tried this often, each time with twice as much.
const FREE_TRIES: u32 = 5;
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

/// Tells the stories of one world.
pub struct Planner<'w> {
    settings: Settings,
    stage: Stage<'w>,
    portfolio: Portfolio,
    /// The whole world, once it has been grounded.
    grounding: Option<Grounding>,
    /// What is left to try in it, and why what was tried may have missed a story.
    variety: Variety,
    doubts: Doubts,
    /// The steps that each story so far added to the history.
    told: Vec<Vec<Step>>,
    /// The work that the first story took, and whether it came in episodes.
    work: u64,
    episodic: bool,
}

/// A story, with how many steps were grounded for it and which were banned.
struct Found {
    story: Story,
    grounded: usize,
    bans: Vec<OpId>,
}

impl<'w> Planner<'w> {
    /// A planner that goes on from `history`, whose steps must be able to happen but need no motives.
    pub fn new(world: &'w World, history: &[Step], settings: Settings) -> Result<Self, Problems> {
        let stage = Stage::new(world, settings.rules, history)?;
        Ok(Self {
            settings,
            stage,
            portfolio: Portfolio::new(settings.search, settings.seed),
            grounding: None,
            variety: Variety::new(),
            doubts: Doubts::default(),
            told: Vec::new(),
            work: 0,
            episodic: false,
        })
    }

    /// The next story: one that leaves out some step of each earlier one.
    pub fn tell(&mut self, effort: &mut Effort) -> Result<Told, NoStory> {
        let Found { mut story, grounded, bans } = if self.told.is_empty() {
            let before = effort.spent();
            let mut first = self.first(effort)?;
            self.work = LEAST_WORK.max(effort.spent() - before);
            if !self.settings.shortest && self.work < SWERVING {
                self.swerve(&mut first.story, effort)?;
            }
            first
        } else {
            let allowance = self.work * PATIENCE * PERSISTENCE;
            let found = effort.within(allowance, |effort| self.another(effort));
            // A search that is cut short drops the bans that it was trying.
            self.doubts.inexact |= !matches!(found, Ok(Some(_)));
            found?.flatten().ok_or_else(|| self.why_none())?
        };
        let proven_shortest = self.settings.shortest && self.shorten(&mut story, &bans, effort)?;
        let steps = &story.steps[self.stage.validator.history..];
        if let Some(grounding) = &self.grounding {
            self.variety.tell(grounding, steps);
        }
        for step in steps {
            *self.portfolio.habits.entry(step.clone()).or_default() += 1;
        }
        let distance = self.told.iter().map(|earlier| distance(earlier, steps)).min();
        self.told.push(steps.to_vec());
        let nodes = std::mem::take(&mut self.portfolio.nodes);
        Ok(Told { story, nodes, ground_steps: grounded, distance, proven_shortest })
    }

    /// Takes turns between the whole world, which alone can prove that there is no story, and
    /// episodes, which can cope with more. Each turn of the first is longer than the last.
    fn first(&mut self, effort: &mut Effort) -> Result<Found, NoStory> {
        let before = effort.spent();
        let world = self.stage.validator.simulator.world();
        let mut next_allowance = Some(GROUNDING);
        for tries in 0..u32::MAX {
            let spent = effort.spent() - before;
            if let Some(allowance) = next_allowance.filter(|&it| tries == 0 || spent > 3 * it) {
                next_allowance = self.ground_whole(allowance, effort)?.then_some(3 * allowance);
            }
            if self.grounding.is_some() {
                // An earlier turn may have been cut short.
                self.variety = Variety::new();
                let allowance =
                    if episodes::are_several(world) { SEARCHING.max(spent) } else { u64::MAX };
                if let Some(found) =
                    effort.within(allowance, |effort| self.unlike_all(u64::MAX, effort))?
                {
                    return found.ok_or_else(|| self.why_none());
                }
            }
            if let Some(found) = self.in_episodes(tries, effort)? {
                self.episodic = true;
                return Ok(found);
            }
            if tries == 0
                && let Some(why) = hopeless(&self.stage, effort)?
            {
                return Err(why);
            }
        }
        Err(NoStory::Fruitless)
    }

    /// Weights alone lead most seeds to the same few plots, so chance bans up to two of the story's
    /// steps, one after the other, wherever another way is quickly found.
    fn swerve(&mut self, story: &mut Story, effort: &mut Effort) -> Result<(), Halt> {
        let Some(grounding) = &self.grounding else { return Ok(()) };
        let (wanted, mut bans) = (self.portfolio.random.random_range(0..=2), Vec::new());
        let world = self.stage.validator.simulator.world();
        let frequency =
            |it: &Story| it.steps.iter().map(|step| world[step.action].weight).product::<f64>();
        let swerved = effort.within(2 * self.work, |effort| {
            for _ in 0..8 {
                let ops = grounding.ops_of(&story.steps[self.stage.validator.history..]);
                match ops.choose(&mut self.portfolio.random) {
                    Some(&op) if bans.len() < wanted => bans.push(op),
                    _ => break,
                }
                let limits = Bans::on(&bans);
                match troupe::find(&mut self.portfolio, &mut self.stage, grounding, limits, effort)?
                {
                    Finish::Found(other) => {
                        // Metropolis's rule, which keeps a rare action as rare as it was.
                        let odds = frequency(&other) / frequency(story);
                        if odds < 1.0 && !self.portfolio.random.random_bool(odds) {
                            break;
                        }
                        *story = other;
                    }
                    Finish::Exhausted(_) => _ = bans.pop(),
                }
            }
            Ok(())
        });
        // Whatever else ends it, there is a story to tell.
        if let Err(fault @ Halt::Fault(_)) = swerved { Err(fault) } else { Ok(()) }
    }

    /// A story after the first, or `None` if there are no more bans to try.
    fn another(&mut self, effort: &mut Effort) -> Result<Option<Found>, Halt> {
        if self.episodic {
            return (1..)
                .find_map(|tries| self.in_episodes(tries % 4, effort).transpose())
                .transpose();
        }
        // In a rich world, steering clear of well-worn steps is enough, and costs less than bans.
        if let Some(grounding) = self.grounding.as_ref().filter(|_| !self.settings.shortest) {
            let free = Bans::on(&[]);
            let mut tries = (0..FREE_TRIES).map(|tries| {
                effort.within(self.work << tries, |it| {
                    troupe::find(&mut self.portfolio, &mut self.stage, grounding, free, it)
                })
            });
            let finish = tries.find_map(Result::transpose).transpose()?;
            if let Some(Finish::Found(story)) = finish
                && self.is_new(&story)
            {
                return Ok(Some(Found {
                    story,
                    grounded: grounding.causal.operators.len(),
                    bans: Vec::new(),
                }));
            }
        }
        self.unlike_all(self.work * PATIENCE, effort)
    }

    /// Whether it leaves out some step of each story told.
    fn is_new(&self, story: &Story) -> bool {
        let added = &story.steps[self.stage.validator.history..];
        !self.told.iter().any(|earlier| earlier.iter().all(|step| added.contains(step)))
    }

    /// Tries to ground the whole world, and says whether more work might yet do it.
    fn ground_whole(&mut self, allowance: u64, effort: &mut Effort) -> Result<bool, NoStory> {
        let blank = self.stage.validator.simulator.clone();
        let rules = self.settings.search.rules(self.settings.rules);
        let grounding = effort
            .within(allowance, |it| Grounding::new(&mut self.stage, &Cast::default(), rules, it));
        let Ok(Some(grounding)) = grounding else {
            // Forget the atoms that it numbered.
            self.stage.validator.simulator = blank;
            return match grounding {
                Ok(_) => Ok(true),
                Err(Halt::Memory) => Ok(false),
                Err(halt) => Err(halt.into()),
            };
        };
        // What is out of reach under stricter rules than those asked for proves nothing.
        if rules == self.settings.rules
            && let Some(why) = unreachable(&self.stage, &grounding)
        {
            return Err(why);
        }
        self.grounding = Some(grounding);
        Ok(false)
    }

    /// One try at a new story in episodes.
    fn in_episodes(&mut self, tries: u32, effort: &mut Effort) -> Result<Option<Found>, Halt> {
        let found = episodes::plan(&self.stage, &mut self.portfolio, tries, effort)?;
        let found = found.filter(|(story, _)| self.is_new(story));
        Ok(found.map(|(story, grounded)| Found { story, grounded, bans: Vec::new() }))
    }

    /// Searches the whole world under bans that rule out each story told.
    fn unlike_all(&mut self, patience: u64, effort: &mut Effort) -> Result<Option<Found>, Halt> {
        let Some(grounding) = &self.grounding else { return Ok(None) };
        let targets = grounding
            .targets(self.stage.validator.simulator.monitor(), &self.stage.beginning.passed);
        let mut costs = Costs::new(&grounding.graph);
        let mut reachable = |bans: &[OpId], effort: &mut Effort| {
            costs.explore(&grounding.task.start, &grounding.unit_weights(bans));
            effort.spend(grounding.graph.size())?;
            Ok(targets.iter().all(|&target| costs.of(target) != NEVER))
        };
        while let Some(bans) =
            self.variety.next(&mut self.portfolio.random, effort, &mut reachable)?
        {
            let limits = Bans::on(&bans);
            match effort.within(patience, |it| {
                troupe::find(&mut self.portfolio, &mut self.stage, grounding, limits, it)
            })? {
                Some(Finish::Found(story)) => {
                    self.variety.retry(bans.clone());
                    return Ok(Some(Found {
                        story,
                        grounded: grounding.causal.operators.len(),
                        bans,
                    }));
                }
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
        story: &mut Story,
        bans: &[OpId],
        effort: &mut Effort,
    ) -> Result<bool, Halt> {
        let Some(grounding) =
            self.grounding.as_ref().filter(|_| self.told.is_empty() || !self.episodic)
        else {
            return Ok(false);
        };
        while let Some(length) = story.steps.len().checked_sub(1) {
            match self.portfolio.find(
                &mut self.stage,
                grounding,
                Bans { steps: bans, length },
                effort,
            ) {
                Ok(Finish::Found(shorter)) => *story = shorter,
                Ok(Finish::Exhausted(doubts)) => return Ok(!doubts.inexact && bans.is_empty()),
                Err(fault @ Halt::Fault(_)) => return Err(fault),
                Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The verdict once there is nothing left to try.
    fn why_none(&self) -> NoStory {
        let lengths = self.stage.validator.simulator.monitor().lengths.clone();
        match self.doubts {
            Doubts { inexact: true, .. } if !self.told.is_empty() => NoStory::Fruitless,
            Doubts { inexact: true, .. } => NoStory::Unproven,
            Doubts { length: true, .. } => NoStory::Length(lengths),
            Doubts { .. } => NoStory::Exhausted,
        }
    }
}
