//! What a variable can stand for: in the whole world, and in a cast drawn from it.

use std::{borrow::Cow, collections::BTreeSet};

use super::join::Join;
use crate::{
    Condition, Domain, Effort, Fact, Halt, KindId, Literal, Param, PredicateId, ThingId, Value,
    World,
};

/// The things of each kind.
#[derive(Clone, Debug)]
pub struct Extents(Vec<Vec<ThingId>>);

impl Extents {
    /// Sorts a world's things into their kinds.
    pub fn new(world: &World) -> Self {
        let lineages: Vec<_> = (0..world.kinds.len()).map(|k| world.lineage(KindId(k))).collect();
        let mut extents = vec![Vec::new(); world.kinds.len()];
        for (index, thing) in world.things.iter().enumerate() {
            for kind in thing.kinds.iter().flat_map(|kind| &lineages[kind.0]) {
                if extents[kind.0].last() != Some(&ThingId(index)) {
                    extents[kind.0].push(ThingId(index));
                }
            }
        }
        Self(extents)
    }

    /// The things that a variable can stand for, in the order of their declaration.
    pub fn things(&self, domain: &Domain) -> Cow<'_, [ThingId]> {
        match domain {
            Domain::Goals => Cow::Borrowed(&[]),
            Domain::Things(kinds) if kinds.len() == 1 => Cow::Borrowed(&self.0[kinds[0].0]),
            Domain::Things(kinds) => {
                let mut things: Vec<_> = kinds.iter().flat_map(|k| self.0[k.0].clone()).collect();
                things.sort();
                things.dedup();
                Cow::Owned(things)
            }
        }
    }

    /// Calls `visit` with `scope` extended by each binding of these variables.
    pub(crate) fn each(
        &self,
        params: &[Param],
        scope: &mut Vec<Value>,
        visit: &mut dyn FnMut(&mut Vec<Value>),
    ) {
        let Some((first, rest)) = params.split_first() else { return visit(scope) };
        for &thing in self.things(&first.domain).iter() {
            scope.push(Value::Thing(thing));
            self.each(rest, scope, visit);
            scope.pop();
        }
    }
}

/// The values that steps may take as arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    /// The things, or `None` for all of them. Quantifiers range over all of them regardless.
    pub things: Option<BTreeSet<ThingId>>,
    /// Those of them that may be actors, or `None` for all.
    pub actors: Option<BTreeSet<ThingId>>,
    /// The goals, or `None` for every literal that could matter.
    pub goals: Option<BTreeSet<Literal<Fact>>>,
}

impl Cast {
    /// The values that a variable can take.
    pub(crate) fn values(
        &self,
        world: &World,
        extents: &Extents,
        domain: &Domain,
        effort: &mut Effort,
    ) -> Result<Vec<Value>, Halt> {
        if let Domain::Things(_) = domain {
            let is_cast =
                |thing: &ThingId| self.things.as_ref().is_none_or(|it| it.contains(thing));
            let things = extents.things(domain);
            return Ok(things.iter().copied().filter(is_cast).map(Value::Thing).collect());
        }
        if let Some(goals) = &self.goals {
            return Ok(goals.iter().cloned().map(Value::Goal).collect());
        }
        // A goal that nothing can change gives no motive, so one of those stands for them all.
        let (rigid, all) = (world.rigid_predicates(), world.reads_goals());
        let mut goals = Vec::new();
        for (index, predicate) in world.predicates.iter().enumerate() {
            if rigid[index] && !all && !goals.is_empty() {
                continue;
            }
            let values =
                predicate.params.iter().map(|it| self.values(world, extents, &it.domain, effort));
            let anything = Condition::All(Vec::new());
            let join = Join::new(values.collect::<Result<_, _>>()?, &anything);
            join.run(&mut Vec::new(), &|_, _, _| true, effort, &mut |scope, effort| {
                let args = scope.iter().filter_map(Value::thing).collect();
                let goal =
                    Literal { atom: Fact { predicate: PredicateId(index), args }, positive: true };
                goals.extend([goal.clone(), goal.negated()].map(Value::Goal));
                effort.hold(goals.len() * 100)
            })?;
        }
        Ok(goals)
    }
}
