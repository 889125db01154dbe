//! Finds one story by giving each suitable search a turn, with twice the allowance each round.
//!
//! A search that is lost in the wrong corner starts again with other weights, so the slow tail of
//! any one search costs little. Allowances count work and not time: one seed, one story.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use storyloom_story::{
    Effort, Halt, MOST_STEPS, Rules, Step, ThingId, Validator, World, ground::OpId,
};

use crate::{
    forward::{Forward, Thwarting},
    grounding::Grounding,
    plan_space,
    relaxation::{Cost, NEVER},
    search::{Attempt, Doubts, Finish, Stage},
};

/// A story whose relaxed plan has more steps than this is first searched for greedily, and does not
/// suit plan-space search.
const LONG: usize = 12;
/// A search that keeps all paths apart never ends without a bound on length, so it gets this much.
const UNBOUNDED_PATHS: u64 = 30_000_000;
/// What a step weighs before chance and habit add to it.
const BASE_WEIGHT: Cost = 10;
/// In a game, what a step of the last plan weighs, and what is taken off for the lead's steps.
const FAVOURED_WEIGHT: Cost = 6;
const LEAD: i32 = 3;
/// The chance in two steps' weights differs much as a logistic variable of this scale does, so
/// taking off this times the logarithm of each one's frequency makes the odds those of the two.
const RARITY: f64 = 2.4;
/// An idle step can stand in a story only if the author asks for it, so it is a last resort.
const IDLE_WEIGHT: Cost = 200;

/// Which search the user asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Search {
    /// Both in turn, where plan-space suits the world.
    #[default]
    Auto,
    /// IPOCL, or under the `causal` rules POCL.
    PlanSpace,
    /// Forward from the start.
    Forward,
}

impl Search {
    /// The rules to search under. Plan-space search thwarts no plan, but an `intentional` story is
    /// a `conflict` story too.
    pub(crate) fn rules(self, asked: Rules) -> Rules {
        if (self, asked) == (Self::PlanSpace, Rules::Conflict) { Rules::Intentional } else { asked }
    }
}

/// One search in the portfolio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    PlanSpace,
    Forward(Forward),
}

/// What a story must avoid.
#[derive(Clone, Copy)]
pub struct Bans<'a> {
    /// Steps that it may not have.
    pub steps: &'a [OpId],
    /// The most steps that it may have, its history included.
    pub length: usize,
}

impl<'a> Bans<'a> {
    /// Bans on these steps, and none on length.
    pub fn on(steps: &'a [OpId]) -> Self {
        Self { steps, length: MOST_STEPS }
    }
}

/// What the searches carry from one story to the next.
pub struct Portfolio {
    pub search: Search,
    pub random: ChaCha8Rng,
    /// How many of the stories so far have each step. Much-used steps weigh more.
    pub habits: FxHashMap<Step, Cost>,
    /// In a game, the steps of the last plan and the character to give a part to. Both weigh less.
    pub favoured: FxHashSet<Step>,
    pub lead: Option<ThingId>,
    /// Whether troupes have lately done better than a search of the whole world.
    pub troupes_first: bool,
    /// The nodes expanded since this was last reset.
    pub nodes: u64,
}

impl Portfolio {
    pub fn new(search: Search, seed: u64) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        let (habits, favoured) = Default::default();
        Self { search, random, habits, favoured, lead: None, troupes_first: false, nodes: 0 }
    }

    /// Searches until one search finds a story, a decisive one runs out with no doubt of its
    /// exactness, or none is left.
    pub fn find(
        &mut self,
        stage: &mut Stage,
        grounding: &Grounding,
        bans: Bans,
        effort: &mut Effort,
    ) -> Result<Finish, Halt> {
        let monitor = stage.validator.simulator.monitor();
        let (least, most) = (*monitor.lengths.start(), bans.length.min(*monitor.lengths.end()));
        let history = stage.validator.history;
        if most < least.max(history) {
            return Ok(Finish::Exhausted(Doubts { length: true, inexact: false }));
        }
        let (mut methods, mut decisive) = self.methods(grounding, &stage.validator);
        let mut allowance = grounding.stride;
        let mut doubts = Doubts { length: false, inexact: true };
        while !methods.is_empty() {
            // Shortcuts cost much in a large world, so with a cast, thwarting is a last resort.
            let waits = !grounding.is_small
                && allowance < 16 * grounding.stride
                && methods.iter().any(|method| !method.thwarts());
            for method in methods.clone().into_iter().filter(|it| !(waits && it.thwarts())) {
                let weights = self.weights(stage.validator.simulator.world(), grounding, bans);
                let attempt = &mut Attempt {
                    grounding,
                    beginning: &stage.beginning,
                    validator: &mut stage.validator,
                    weights: &weights,
                    lengths: least.saturating_sub(history)..=most - history,
                    random: &mut self.random,
                    nodes: &mut self.nodes,
                };
                // Plan-space search judges every child, and so needs more for the same progress.
                let share = if method == Method::PlanSpace { 4 } else { 1 };
                let finish =
                    effort.within(allowance.saturating_mul(share), |effort| match method {
                        Method::PlanSpace => plan_space::search(attempt, effort),
                        Method::Forward(forward) => forward.search(attempt, effort),
                    });
                let endless = matches!(method, Method::Forward(Forward { merge: false, .. }))
                    && most == MOST_STEPS
                    && allowance > UNBOUNDED_PATHS;
                let own = match finish {
                    Ok(Some(Finish::Found(story))) => return Ok(Finish::Found(story)),
                    Ok(Some(Finish::Exhausted(own))) => own,
                    Ok(None) if !endless => continue,
                    Err(Halt::Memory) if methods.len() == 1 => return Err(Halt::Memory),
                    Ok(None) | Err(Halt::Memory) => Doubts { length: false, inexact: true },
                    Err(halt) => return Err(halt),
                };
                methods.retain(|other| *other != method);
                if !decisive.contains(&method) {
                    continue;
                }
                if !own.inexact {
                    return Ok(Finish::Exhausted(own));
                }
                doubts.length |= own.length;
                let heirs = method.heirs();
                methods.extend(&heirs);
                decisive.extend(heirs);
            }
            // A story with no part for the lead is better than none.
            (allowance, self.lead) = (allowance.saturating_mul(2), None);
        }
        Ok(Finish::Exhausted(doubts))
    }

    /// The searches to begin with, and those of them that can prove that there is no story.
    fn methods(&self, grounding: &Grounding, validator: &Validator) -> (Vec<Method>, Vec<Method>) {
        let (rules, counts) = (validator.rules, !validator.simulator.world().numbers.is_empty());
        let forward =
            |thwarting, greedy| Method::Forward(Forward { thwarting, merge: true, greedy });
        let (strict, greedy) = (forward(Thwarting::Off, false), forward(Thwarting::Off, true));
        let (thwarting, is_long) = (forward(Thwarting::On, false), grounding.distance > LONG);
        let suits = grounding.is_small
            && !is_long
            && !counts
            && grounding.task.operators.iter().all(|it| it.is_plain);
        let decisive = match (self.search, rules) {
            // It thwarts no plan, fires no trigger, and links no bound to a tighter one.
            (Search::PlanSpace, _)
                if rules == Rules::Conflict || counts || !grounding.task.triggers.is_empty() =>
            {
                return (vec![Method::PlanSpace], Vec::new());
            }
            (Search::PlanSpace, _) => return (vec![Method::PlanSpace], vec![Method::PlanSpace]),
            (_, Rules::Conflict) => vec![thwarting],
            (Search::Auto, _) if suits => vec![Method::PlanSpace, strict],
            _ => vec![strict],
        };
        let quick = [
            (is_long, greedy),
            (rules == Rules::Conflict, strict),
            (rules == Rules::Conflict, forward(Thwarting::On, true)),
        ];
        let quick = quick.into_iter().filter_map(|(wanted, method)| wanted.then_some(method));
        (quick.chain(decisive.clone()).collect(), decisive)
    }

    /// Chance favours some steps, and some actors for some actions, which is what makes one seed's
    /// story differ from another's.
    pub fn weights(&mut self, world: &World, grounding: &Grounding, bans: Bans) -> Vec<Cost> {
        let mut weights = vec![NEVER; grounding.task.operators.len()];
        let mut castings = FxHashMap::default();
        for op in grounding.task.ops() {
            let operator = &grounding.task[op].operator;
            let casting = (operator.step.action, operator.actors.first());
            let casting = *castings.entry(casting).or_insert_with(|| {
                let is_lead = self.lead.is_some_and(|lead| operator.actors.first() == Some(&lead));
                let chance =
                    if is_lead { -LEAD } else { self.random.random_range(0..8_u32) as i32 };
                chance + self.rarity(world[operator.step.action].weight)
            });
            let habit = self.habits.get(&operator.step).map_or(0, |uses| 3 * uses.ilog2() + 3);
            let weight = BASE_WEIGHT + habit + self.random.random_range(0..6);
            weights[op.index()] = match self.favoured.contains(&operator.step) {
                true => FAVOURED_WEIGHT,
                false => weight.saturating_add_signed(casting).max(1),
            };
        }
        for op in &grounding.idle {
            weights[op.index()] = weights[op.index()].max(IDLE_WEIGHT);
        }
        grounding.forbidden.iter().chain(bans.steps).for_each(|op| weights[op.index()] = NEVER);
        weights
    }

    /// What an action's frequency adds to the weight of its steps, rounded by chance.
    fn rarity(&mut self, frequency: f64) -> i32 {
        if frequency == 1.0 {
            return 0;
        }
        (self.random.random::<f64>() - RARITY * frequency.ln()).floor() as i32
    }
}

impl Method {
    fn thwarts(self) -> bool {
        matches!(self, Self::Forward(forward) if forward.thwarting != Thwarting::Off)
    }

    /// The searches that can settle what this one left in doubt.
    fn heirs(self) -> Vec<Self> {
        let heir = |thwarting, merge| Self::Forward(Forward { thwarting, merge, greedy: false });
        match self {
            Self::Forward(Forward { thwarting: Thwarting::On, merge: true, .. }) => {
                vec![heir(Thwarting::Lenient, true), heir(Thwarting::On, false)]
            }
            Self::Forward(Forward { thwarting: Thwarting::Off, merge: true, greedy: false }) => {
                vec![heir(Thwarting::Off, false)]
            }
            _ => Vec::new(),
        }
    }
}
