//! Plans in a game, which asks again and again from different states of one world.
//!
//! The world is grounded once, for all that a player with no need of motives could lead to. A
//! grounding depends only on its key and never changes, so no plan depends on earlier requests.

use std::sync::{Arc, Mutex, PoisonError};

use self_cell::self_cell;
use storyloom_story::{
    Action, Atom, Condition, Constraint, Demand, Effort, Halt, Literal, Moment, Part, Problems,
    Rules, Situation, Story, Target, ThingId, Validator, World,
    ground::{Cast, OpId, Reach, Simulator},
};

use crate::{
    NoStory, Search, Told, episodes,
    grounding::Grounding,
    no_story::unreachable,
    portfolio::{Bans, Portfolio},
    search::{Finish, Stage},
    troupe,
};

/// The work allowed for a grounding that is kept, which no budget counts.
const GROUNDING: u64 = 12_000_000;
/// How often a world too large for that is tried in episodes.
const TRIES: u32 = 8;
/// How many groundings are kept.
const KEPT: usize = 8;

/// What a grounding depends on.
#[derive(Clone, PartialEq)]
struct Key {
    rules: Rules,
    player: ThingId,
    /// What has come about that no step could have brought about.
    surprises: Vec<Literal>,
}

struct Grounded<'w> {
    simulator: Simulator<'w>,
    grounding: Grounding,
    reach: Reach,
}

self_cell!(
    struct Kept {
        owner: World,
        #[covariant]
        dependent: Grounded,
    }
);

/// Plans for any number of games of one world.
#[derive(Default)]
pub struct Replanner {
    /// The latest used come last. `None` is a world too large to ground.
    kept: Mutex<Vec<(Key, Option<Arc<Kept>>)>>,
}

impl Replanner {
    /// A story of [`Situation::world`]. Every call must be given the same `world`.
    pub fn plan(
        &self,
        world: &World,
        rules: Rules,
        situation: &Situation,
        seed: u64,
        effort: &mut Effort,
    ) -> Result<Told, NoStory> {
        let mut portfolio = Portfolio::new(Search::Forward, seed);
        portfolio.lead = (situation.part == Part::Motivated).then_some(situation.player);
        portfolio.favoured = situation.earlier.iter().flat_map(|it| world.parse_step(it)).collect();
        let (story, ground_steps) = match self.covering(world, rules, situation, effort)? {
            Some(kept) => kept.borrow_dependent().plan(world, situation, &mut portfolio, effort)?,
            None => {
                let world = situation.world(world).map_err(Halt::Fault)?;
                let stage = Stage::new(&world, rules, &[]).map_err(fault)?;
                let mut tries =
                    (0..TRIES).map(|it| episodes::plan(&stage, &mut portfolio, it, effort));
                tries.find_map(Result::transpose).ok_or(NoStory::Fruitless)??
            }
        };
        let nodes = portfolio.nodes;
        Ok(Told { story, nodes, ground_steps, distance: None, proven_shortest: false })
    }

    /// A grounding that has every step that could follow the situation. What the game has imposed
    /// is tried first, since that seldom changes and the rest follows from it.
    fn covering(
        &self,
        world: &World,
        rules: Rules,
        situation: &Situation,
        effort: &Effort,
    ) -> Result<Option<Arc<Kept>>, Halt> {
        let mut key = Key { rules, player: situation.player, surprises: Vec::new() };
        let mut kept = self.get(world, &key, effort)?;
        for literals in [&situation.imposed, &situation.changes] {
            let Some(grounded) = kept.as_ref().map(|it| it.borrow_dependent()) else { break };
            let known = key.surprises.len();
            key.surprises.extend(literals.iter().filter(|it| !grounded.covers(it)).cloned());
            if key.surprises.len() > known {
                kept = self.get(world, &key, effort)?;
            }
        }
        Ok(kept)
    }

    fn get(&self, world: &World, key: &Key, effort: &Effort) -> Result<Option<Arc<Kept>>, Halt> {
        let all = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().iter().find(|it| it.0 == *key).map(|it| it.1.clone());
        let kept = match known {
            Some(kept) => kept,
            None => match Kept::try_new(key.world(world), |it| Grounded::new(it, key, effort)) {
                Ok(kept) => Some(Arc::new(kept)),
                Err(Halt::Spent | Halt::Memory) => None,
                Err(halt) => return Err(halt),
            },
        };
        let mut all = all();
        all.retain(|it| it.0 != *key);
        all.push((key.clone(), kept.clone()));
        if all.len() > KEPT {
            all.remove(0);
        }
        Ok(kept)
    }
}

impl Key {
    /// The world with a free player, last actions that bring the surprises about, and last
    /// constraints that give each ending a place among the moments.
    fn world(&self, world: &World) -> World {
        let mut world = world.clone();
        let whim = Literal { atom: Atom::whim(self.player), positive: true };
        world.start.push(world.asserting(&whim));
        // One action each, since adding would win over deleting.
        for surprise in &self.surprises {
            world.actions.push(Action {
                name: String::new(),
                params: Vec::new(),
                actors: Vec::new(),
                precondition: Condition::All(Vec::new()),
                effects: vec![world.asserting(surprise)],
                weight: 1.0,
                tags: Default::default(),
                wording: Default::default(),
                origin: world.ending_origin().clone(),
            });
        }
        let moments = world.endings.iter().map(|it| vec![Moment::State(it.condition.clone())]);
        let moments = moments.map(|it| Constraint { demand: Demand::InOrder(it), origin: None });
        world.constraints.extend(Vec::from_iter(moments));
        world
    }
}

impl<'w> Grounded<'w> {
    fn new(world: &'w World, key: &Key, effort: &Effort) -> Result<Self, Halt> {
        let mut stage = Stage::new(world, key.rules, &[]).map_err(fault)?;
        let grounded = effort.apart().within(GROUNDING, |effort| {
            let grounding = Grounding::new(&mut stage, &Cast::default(), key.rules, effort)?;
            let reach = grounding.motives.reach(&grounding.task, key.rules, effort)?;
            Ok((grounding, reach))
        });
        let (grounding, reach) = grounded?.ok_or(Halt::Spent)?;
        Ok(Self { simulator: stage.validator.simulator, grounding, reach })
    }

    fn covers(&self, literal: &Literal) -> bool {
        self.simulator.known(literal).map_or(!literal.positive, |lit| self.reach.allows(lit))
    }

    fn plan(
        &self,
        world: &World,
        situation: &Situation,
        portfolio: &mut Portfolio,
        effort: &mut Effort,
    ) -> Result<(Story, usize), NoStory> {
        let mut simulator = self.simulator.clone();
        simulator.situate(world, situation);
        let validator = Validator::of(simulator, self.grounding.rules);
        let mut stage = Stage::of(validator, &[]).map_err(fault)?;
        let simulator = &stage.validator.simulator;
        let graph = &self.grounding.graph;
        let (sequences, endings) = graph.moments.split_at(simulator.monitor().sequences.len());
        let ending = match &situation.target {
            Target::Ending(index) => endings[*index].clone(),
            Target::Goal(goal) => {
                let lits =
                    goal.literals().iter().map(|it| self.simulator.known(&it.clone().into()));
                let nodes = lits.map(|lit| Some(graph.lit(lit?))).collect::<Option<_>>();
                nodes.ok_or(NoStory::Fruitless)?
            }
        };
        let left = sequences.iter().zip(&simulator.monitor().sequences);
        let moments = left.map(|(all, (_, left))| all[all.len() - left.len()..].to_vec()).collect();
        let mut grounding = self.grounding.redirected(&mut stage, ending, moments);
        effort.spend(4 * graph.size() + 10 * grounding.task.operators.len())?;

        let task = &self.grounding.task;
        let is_surprise = |&op: &OpId| task[op].operator.step.action.0 >= world.actions.len();
        grounding.forbidden.extend(task.ops().filter(is_surprise));
        if let Some(why) = unreachable(&stage, &grounding) {
            return Err(why);
        }
        match troupe::find(portfolio, &mut stage, &grounding, Bans::on(&[]), effort)? {
            Finish::Found(story) => Ok((story, grounding.causal.operators.len())),
            Finish::Exhausted(doubts) if doubts.inexact => Err(NoStory::Unproven),
            Finish::Exhausted(_) => Err(NoStory::Exhausted),
        }
    }
}

fn fault(mut problems: Problems) -> Halt {
    Halt::Fault(problems.0.remove(0))
}
