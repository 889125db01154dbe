//! A game under way, as a planner is told of it.

use serde::{Deserialize, Serialize};

use crate::{
    ActionId, Atom, AtomPattern, Condition, Constraint, Demand, Effect, Fact, Goal, GoalPattern,
    Literal, Moment, NamedStep, Problem, StepPattern, Term, ThingId, Value, World,
    ground::{Simulator, State},
};

/// Takes the place of a world's start, ending and constraints; [`Self::world`] says exactly how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Situation {
    /// How the state differs from the world's first.
    pub changes: Vec<Literal>,
    /// What the game itself has brought about so far, which the world's steps might never have.
    pub imposed: Vec<Literal>,
    /// For each of the world's `in_order` constraints, how many of its moments have occurred.
    pub passed: Vec<usize>,
    /// What to reach.
    pub target: Target,
    /// The endings that must not come about without the target, by index.
    pub avoided: Vec<usize>,
    /// The player's character.
    pub player: ThingId,
    /// What a plan may ask of the player.
    pub part: Part,
    /// What was left of the last plan. Keeping to it keeps the characters from dithering.
    pub earlier: Vec<NamedStep>,
}

/// What a plan in a game is to reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The ending with this index.
    Ending(usize),
    /// A character's goal, with no help from happenings.
    Goal(Goal),
}

/// The player's part in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Steps with motives, as any character's.
    Motivated,
    /// Any steps.
    Free,
    /// None.
    Absent,
}

impl Atom {
    /// The wish for nothing in particular. One who has it needs no motive.
    pub fn whim(who: ThingId) -> Self {
        Self::Intends { who, goal: Goal::from_iter([]) }
    }

    fn pattern(&self) -> AtomPattern {
        let fact = |fact: &Fact| Fact {
            predicate: fact.predicate,
            args: fact.args.iter().copied().map(Term::Thing).collect(),
        };
        let part = |it: &Literal<Fact>| Literal { atom: fact(&it.atom), positive: it.positive };
        let parts = |goal: &Goal| GoalPattern::Literals(goal.literals().iter().map(part).collect());
        match self {
            Self::Fact(it) => Atom::Fact(fact(it)),
            Self::Intends { who, goal } => {
                Atom::Intends { who: Term::Thing(*who), goal: parts(goal) }
            }
            Self::Delegated { by, goal, to } => {
                Atom::Delegated { by: Term::Thing(*by), goal: parts(goal), to: Term::Thing(*to) }
            }
        }
    }
}

impl World {
    /// The effect that asserts a literal.
    pub fn asserting(&self, Literal { atom, positive }: &Literal) -> Effect {
        let literal = Literal { atom: atom.pattern(), positive: *positive };
        Effect::Assert(literal, self.ending_origin().clone())
    }
}

impl Situation {
    /// The world whose stories are the plans that are asked for.
    pub fn world(&self, world: &World) -> Result<World, Problem> {
        let mut simulator = Simulator::new(world)?;
        let state = self.state(&mut simulator);
        let nothing = State::default();
        let start = state.changes_from(&nothing).map(|lit| simulator.literal(lit));
        Ok(World {
            start: start.map(|literal| world.asserting(&literal)).collect(),
            constraints: self.constraints(world),
            ..world.ending_in(self.ending(world))
        })
    }

    /// The state, in the numbering of a simulator of the world.
    pub(crate) fn state(&self, simulator: &mut Simulator) -> State {
        let mut state = simulator.start().clone();
        let whim = Literal { atom: Atom::whim(self.player), positive: self.part == Part::Free };
        for literal in self.changes.iter().chain([&whim]) {
            state.set(simulator.lit(literal.clone()));
        }
        state
    }

    pub(crate) fn ending(&self, world: &World) -> Condition {
        let holds = |Literal { atom, positive }: &Literal<Fact>| {
            let atom = Atom::Fact(atom.clone()).pattern();
            let atom = Condition::Atom(atom, world.ending_origin().clone());
            if *positive { atom } else { Condition::Not(Box::new(atom)) }
        };
        match &self.target {
            Target::Ending(index) => world.endings[*index].condition.clone(),
            Target::Goal(goal) => Condition::All(goal.literals().iter().map(holds).collect()),
        }
    }

    /// The world's constraints as far as they still apply, each in its place, and then the game's.
    pub(crate) fn constraints(&self, world: &World) -> Vec<Constraint> {
        let (mut passed, mut banned) = (self.passed.iter(), Vec::new());
        let mut constraints = world.constraints.clone();
        for Constraint { demand, .. } in &mut constraints {
            match demand {
                Demand::InOrder(moments) => {
                    moments.drain(..moments.len().min(*passed.next().unwrap_or(&0)));
                    // Only the best ending waits for the moments, but nothing may break their order.
                    match self.target {
                        Target::Ending(index) if index == 0 || moments.len() > 1 => {}
                        _ => banned.extend(moments.drain(..).skip(1)),
                    }
                }
                Demand::AtLeast(_) | Demand::AtMost(_) => *demand = Demand::AtLeast(0),
                Demand::Never(_) => {}
            }
        }
        banned.extend(self.avoided.iter().map(|&index| {
            let short = Condition::Not(Box::new(self.ending(world)));
            Moment::State(Condition::All(vec![world.endings[index].condition.clone(), short]))
        }));
        for (index, action) in world.actions.iter().enumerate() {
            let mut ban = |args| {
                banned.push(Moment::Event(StepPattern { action: ActionId(index), args }));
            };
            if action.actors.is_empty() && matches!(self.target, Target::Goal(_)) {
                ban(Vec::new());
            }
            for actor in action.actors.iter().filter(|_| self.part == Part::Absent) {
                match *actor {
                    Term::Thing(thing) if thing == self.player => ban(Vec::new()),
                    Term::Thing(_) => {}
                    Term::Variable(at) => {
                        ban([vec![None; at.0], vec![Some(Value::Thing(self.player))]].concat());
                    }
                }
            }
        }
        let never = |moment| Constraint { demand: Demand::Never(moment), origin: None };
        constraints.extend(banned.into_iter().map(never));
        constraints
    }
}
