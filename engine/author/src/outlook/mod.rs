//! What may ever come about in a world, if nothing is ever undone.
//!
//! A world is `grounded` if that is quick. A larger one gets coarser `prospects`, which allow more
//! until they are sharpened `backward`. Either way, what is not allowed is proven impossible.

mod backward;
mod grounded;
mod lack;
mod pattern;
mod prospects;
mod way;

use std::collections::BTreeSet;

pub use backward::Backward;
pub use grounded::Grounded;
pub use lack::Lack;
pub use pattern::{Pattern, Range, Relation};
pub use prospects::Prospects;
use storyloom_story::{
    ActionId, Effort, Halt, Rules, ThingId, World,
    ground::{Extents, Lit, Reach, Simulator, State},
};
pub use way::{Conjunct, Head, Way};

/// The work allowed for grounding, enough for some twenty thousand steps, and for doing without.
const GROUNDING: u64 = 4_000_000;
const WIDENING: u64 = 20_000_000;

/// Which steps count. Each level has fewer than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// All that can happen.
    Possible,
    /// Those that no constraint forbids.
    Allowed,
    /// Those for which each actor can also have a motive.
    Motivated,
}

pub struct Outlook<'w> {
    pub world: &'w World,
    pub rules: Rules,
    pub simulator: Simulator<'w>,
    pub extents: Extents,
    pub ways: Vec<Way<'w>>,
    pub grounded: Option<Grounded>,
    pub start: State,
}

/// The outlook at one level.
pub struct View<'a> {
    pub level: Level,
    pub prospects: Prospects,
    /// The same exactly, if the world is grounded.
    pub exact: Option<(&'a Grounded, Reach)>,
}

impl<'w> Outlook<'w> {
    pub fn new(
        mut simulator: Simulator<'w>,
        start: State,
        rules: Rules,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let grounded =
            match effort.within(GROUNDING, |it| Grounded::new(&mut simulator, &start, rules, it)) {
                Err(Halt::Memory) => None,
                other => other?,
            };
        let world = simulator.world();
        let (extents, ways) = (Extents::new(world), Way::all(world));
        Ok(Self { world, rules, simulator, extents, ways, grounded, start })
    }

    /// The same from a world's start.
    pub fn at_start(world: &'w World, rules: Rules, effort: &mut Effort) -> Result<Self, Halt> {
        let simulator = Simulator::new(world)?;
        let start = simulator.start().clone();
        Self::new(simulator, start, rules, effort)
    }

    /// None if the world is too large to tell anything at this level.
    pub fn view(&self, level: Level, effort: &mut Effort) -> Result<Option<View<'_>>, Halt> {
        if let Some(grounded) = &self.grounded {
            let reach = grounded.reach(level);
            let atoms = (0..grounded.task.lit_count / 2).map(|atom| Lit::new(atom, true));
            let prospects = Prospects::new(&self.simulator, &reach, atoms);
            return Ok(Some(View { level, prospects, exact: Some((grounded, reach)) }));
        }
        if level == Level::Allowed {
            return Ok(None);
        }
        let nothing = State::default();
        let atoms = self.start.changes_from(&nothing);
        let first = Prospects::new(&self.simulator, &Reach::new(&self.start), atoms);
        let needs_goals = level == Level::Motivated && self.rules != Rules::Causal;
        let prospects = effort.within(WIDENING, |it| first.widen(&self.ways, needs_goals, it))?;
        Ok(prospects.map(|prospects| View { level, prospects, exact: None }))
    }

    /// Everyone who might take a step, given these prospects.
    pub fn actors(
        &self,
        prospects: &Prospects,
        effort: &mut Effort,
    ) -> Result<BTreeSet<ThingId>, Halt> {
        let mut actors = BTreeSet::new();
        for index in 0..self.world.actions.len() {
            let way = Way::to_step(self.world, ActionId(index));
            if let Some(scope) = prospects.narrow(&way, way.scope(&self.extents), effort)? {
                way.actors.iter().for_each(|&it| actors.extend(&*Range::of_term(it, &scope).0));
            }
        }
        Ok(actors)
    }

    /// Each way that could make a pattern hold, with what its variables must then stand for.
    pub fn ways_to(&self, pattern: &Pattern) -> Vec<(&Way<'w>, Vec<Range>)> {
        let ways = self.ways.iter();
        ways.filter_map(|way| Some((way, way.scope_for(pattern, &self.extents)?))).collect()
    }
}
