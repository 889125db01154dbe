//! What the games of one world share, and the rules by which a position changes.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use self_cell::self_cell;
use storyloom_narrate::{Narrator, Style};
use storyloom_runtime::{Error, Generator, Params, Result};
use storyloom_story::{
    Atom, Condition, Fact, Literal, Rules, Step, ThingId, Validator, World,
    ground::{Breach, Formula, Lit, Passed, Scene, Simulator, State},
};

use crate::moves::Tasks;

/// A world with its planner and narrator. Any number of games, on any threads, can share one.
pub struct Stage {
    pub(crate) planner: Arc<Generator>,
    pub(crate) params: Params,
    pub(crate) budget: u64,
    pub(crate) spent: AtomicU64,
    pub(crate) rules: Rules,
    pub(crate) start: Position,
    world: Arc<World>,
    machine: Mutex<Housing>,
}

/// How things stand: all that decides what can happen next. Positions of one stage can be compared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) state: State,
    /// How far the author's `must` and `in_order` have come.
    pub(crate) passed: Passed,
}

/// Runs and words a world's steps. It numbers atoms as its games meet them, so nothing that a
/// player sees may depend on the order of [`Lit`]s.
pub(crate) struct Machine<'w> {
    pub world: &'w World,
    pub simulator: Simulator<'w>,
    pub narrator: Narrator<'w>,
    pub endings: Vec<Formula>,
    /// The facts of the start that go without saying.
    pub obvious: State,
    pub tasks: Option<Tasks>,
}

self_cell!(
    struct Housing {
        owner: (Arc<World>, Arc<Style>),
        #[covariant]
        dependent: Machine,
    }
);

/// What a step, or a setting of facts, does to a position.
pub(crate) struct Outcome {
    pub scene: Scene,
    pub passed: Passed,
    /// The ending that it brings about.
    pub ending: Option<usize>,
}

pub(crate) type Attempt = std::result::Result<Outcome, Refusal>;

/// Why something cannot happen.
pub(crate) enum Refusal {
    Unmet,
    Breach(Breach),
}

impl Stage {
    /// The nodes that the planner may spend in one turn, unless a stage is given another budget.
    pub const BUDGET: u64 = 2_000;

    /// A stage for the world that the planner was opened on. `params` give the planner's options,
    /// its time limit and the style; each game has its own seed.
    pub fn new(planner: Arc<Generator>, params: &Params, budget: u64) -> Result<Arc<Self>> {
        let Some(world) = planner.shared_world().filter(|_| planner.plans()) else {
            let name = planner.name();
            return Err(Error::Usage(format!(
                "a game needs a world and a planner, which {name} is not"
            )));
        };
        let rules = planner.rules(&world);
        let mut start = None;
        let machine =
            Housing::try_new((world.clone(), planner.style(params)?), |(world, style)| {
                let mut validator = Validator::of(Simulator::for_game(world)?, rules);
                let (run, passed) = validator.begin(&[])?;
                start = Some(Position { state: run.last().clone(), passed });
                Ok::<_, Error>(Machine::new(validator.simulator, Narrator::new(world, style)))
            })?;
        let start = start.expect("the machine has been built");
        let (params, machine) = (params.clone(), Mutex::new(machine));
        let spent = AtomicU64::new(0);
        Ok(Arc::new(Self { planner, params, budget, spent, rules, start, world, machine }))
    }

    /// Its world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The nodes that the planner has spent on all its games.
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Whether a condition with no free variable holds in a position of this stage.
    pub fn holds(&self, condition: &Condition, position: &Position) -> bool {
        self.with(|machine| machine.simulator.formula(condition).holds(&position.state))
    }

    /// The atoms that are true in a position of this stage, intentions included, in order.
    pub fn atoms(&self, position: &Position) -> Vec<Atom> {
        let literals = self.with(|it| it.changes(&position.state, &State::default()));
        literals.into_iter().map(|literal| literal.atom).collect()
    }

    /// No planner is called in here, so one game's search holds up no other.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let mut housing = self.machine.lock().unwrap_or_else(PoisonError::into_inner);
        housing.with_dependent_mut(|_, machine| work(machine))
    }
}

impl<'w> Machine<'w> {
    fn new(mut simulator: Simulator<'w>, narrator: Narrator<'w>) -> Self {
        let world = simulator.world();
        let endings = world.endings.iter().map(|it| simulator.formula(&it.condition)).collect();
        let obvious = simulator.start().clone();
        let mut machine = Self { world, simulator, narrator, endings, obvious, tasks: None };
        let start = machine.changes(&machine.obvious, &State::default());
        let intentions = start.iter().filter(|it| !matches!(it.atom, Atom::Fact(_))).cloned();
        for literal in
            Vec::from_iter(intentions).into_iter().chain(machine.narrator.remarkable(start))
        {
            machine.obvious.set(!machine.simulator.lit(literal));
        }
        machine
    }

    /// What these numbers stand for, in order.
    pub fn literals(&self, lits: impl IntoIterator<Item = Lit>) -> Vec<Literal> {
        let mut literals = Vec::from_iter(lits.into_iter().map(|it| self.simulator.literal(it)));
        literals.sort();
        literals
    }

    /// The literals that hold in one state and not in another, in order.
    pub fn changes(&self, after: &State, before: &State) -> Vec<Literal> {
        self.literals(after.changes_from(before))
    }

    pub fn is_true(&self, literal: &Literal, state: &State) -> bool {
        self.simulator.known(literal).map_or(!literal.positive, |lit| state.holds(lit))
    }

    pub fn are_true(&self, literals: &[Literal<Fact>], state: &State) -> bool {
        literals.iter().all(|it| self.is_true(&it.clone().into(), state))
    }

    pub fn actors(&mut self, step: &Step) -> Vec<ThingId> {
        self.simulator.shared_operator(step).actors.clone()
    }

    /// Takes a step if it can happen. That fails only if a trigger never stops firing.
    pub fn take(&mut self, step: &Step, from: &Position) -> Result<Attempt> {
        let operator = self.simulator.shared_operator(step);
        let scene = self.simulator.attempt(&operator, &from.state)?;
        Ok(scene.ok_or(Refusal::Unmet).and_then(|scene| self.outcome(Some(step), scene, from)))
    }

    /// Makes literals true, as a step would.
    pub fn impose(&mut self, literals: Vec<Literal<Fact>>, from: &Position) -> Result<Attempt> {
        let lits = literals.into_iter().map(|it| self.simulator.lit(it.into())).collect();
        Ok(self.outcome(None, self.simulator.impose(lits, &from.state)?, from))
    }

    fn outcome(&self, step: Option<&Step>, scene: Scene, from: &Position) -> Attempt {
        let passed = self.simulator.monitor().advance(from.passed.clone(), step, &scene.after);
        let passed = passed.map_err(Refusal::Breach)?;
        let comes_true = |it: &Formula| it.holds(&scene.after) && !it.holds(&from.state);
        let ending = match self.is_complete(&scene.after, &passed) {
            true => Some(0),
            false => (1..self.endings.len()).find(|&it| comes_true(&self.endings[it])),
        };
        Ok(Outcome { scene, passed, ending })
    }

    /// Whether the best ending holds, with every moment that the author asks for behind it.
    pub fn is_complete(&self, state: &State, passed: &Passed) -> bool {
        self.endings[0].holds(state) && self.simulator.monitor().awaited(passed).next().is_none()
    }

    /// Whether a step was meant to change something and has not.
    pub fn is_idle(&self, step: &Step, outcome: &Outcome, from: &Position) -> bool {
        !self.world[step.action].effects.is_empty()
            && (&outcome.scene.after, &outcome.passed) == (&from.state, &from.passed)
    }

    /// A refusal in words. `step` is none where facts were set.
    pub fn explain(&mut self, refusal: &Refusal, step: Option<&Step>, from: &Position) -> String {
        match (refusal, step) {
            (Refusal::Breach(breach), _) => {
                let origin = self.world.constraints[breach.constraint].origin.as_ref();
                let place = origin.map_or_else(String::new, |it| format!(" at {it}"));
                format!("it would break the constraint{place}")
            }
            (Refusal::Unmet, step) => {
                let condition = step.map(|it| self.simulator.operator(it).rule.condition);
                self.simulator.lack(&condition.unwrap_or(Formula::FALSE), &from.state)
            }
        }
    }
}

impl Outcome {
    pub fn position(&self) -> Position {
        Position { state: self.scene.after.clone(), passed: self.passed.clone() }
    }
}
