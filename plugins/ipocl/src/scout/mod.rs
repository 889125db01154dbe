//! Chooses a small cast from a world that is too large to ground.
//!
//! The scout works backward from the ending through the world's clauses, picking for each literal a
//! shallow step whose actors have a plausible reason, and casts the things that it meets. A story
//! found with that cast is a story of the whole world; if there is none, the scout draws again.

mod clauses;
mod depths;
mod reason;
mod sketch;
mod table;
mod walk;

use clauses::{Clauses, Relation};
use depths::{Depths, Item};
use rand_chacha::ChaCha8Rng;
use sketch::Sketch;
use storyloom_story::{
    Atom, Effort, Halt, Literal, Moment, Rules, Value, World,
    ground::{Cast, Simulator, State},
};
use walk::Order;

use crate::search::Beginning;

/// A world's clauses, with how deep each literal lies from one beginning.
pub struct Scout<'w> {
    world: &'w World,
    rules: Rules,
    clauses: Clauses,
    depths: Depths,
}

impl<'w> Scout<'w> {
    pub fn new(
        simulator: &Simulator<'w>,
        beginning: &Beginning,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let (world, monitor) = (simulator.world(), simulator.monitor());
        let awaited = monitor.awaited(&beginning.passed);
        let moments = awaited
            .map(|(it, index)| &world.constraints[monitor.sequences[it].0].demand.moments()[index]);
        let mut clauses = Clauses::new(world, rules, &Vec::from_iter(moments));
        let nothing = State::default();
        let start = beginning.run.last().changes_from(&nothing).map(|lit| simulator.literal(lit));
        let depths = Depths::new(&mut clauses, world.things.len(), start, effort)?;
        Ok(Self { world, rules, clauses, depths })
    }

    /// The ending, then each awaited moment.
    fn targets(&self) -> impl Iterator<Item = Item> {
        let relations = (0..self.clauses.targets).map(Relation::Target);
        let numbers = relations.filter_map(|it| self.clauses.relations.get_index_of(&it));
        numbers.map(|relation| Item { relation, args: Vec::new() })
    }

    /// Whether it is proven that some target can never come about.
    pub fn is_hopeless(&self) -> bool {
        !self.clauses.grants_goals
            && self.targets().any(|it| self.depths.of(it.relation, &it.args).is_none())
    }

    /// Whether it is proven that a simulator's ending can never hold. Its world may have another
    /// ending than the scout's, but has the same actions.
    pub fn rules_out(&self, other: &Simulator) -> bool {
        !self.clauses.grants_goals
            && !other.ending().evaluate(&|lit| self.allows(other.literal(lit)))
    }

    /// Whether a literal might ever be true.
    pub fn allows(&self, literal: Literal) -> bool {
        let Atom::Fact(fact) = literal.atom else { return true };
        let relation =
            self.clauses.relations.get_index_of(&Relation::Fact(fact.predicate, literal.positive));
        relation.is_none_or(|relation| self.depths.of(relation, &fact.args).is_some())
    }

    /// Adds to a cast the things and goals of one way to the targets. The greater the `daring`, the
    /// more chance decides.
    pub fn draw(
        &self,
        cast: &mut Cast,
        daring: u32,
        random: &mut ChaCha8Rng,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let orders = Vec::from_iter(self.clauses.all.iter().map(Order::new));
        let mut sketch = Sketch::new(self, &orders, daring, random);
        sketch.pursue(&Vec::from_iter(self.targets()), effort)?;
        sketch.cast(cast);
        let moments = self.world.constraints.iter().flat_map(|it| it.demand.moments());
        for moment in moments {
            let Moment::Event(pattern) = moment else { continue };
            for arg in pattern.args.iter().flatten() {
                if let Value::Goal(goal) = arg {
                    cast.goals.get_or_insert_default().insert(goal.clone());
                }
            }
        }
        Ok(())
    }
}
