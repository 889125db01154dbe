//! Intentions and delegations, indexed by their goals.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Lit, State};
use crate::{Rules, ThingId};

/// An `intends` atom taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Intention {
    /// The atom itself.
    pub lit: Lit,
    /// Who wants.
    pub actor: ThingId,
    /// What is wanted: all of these.
    pub goal: Arc<[Lit]>,
}

/// A `delegated` atom taken apart, less its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Delegation {
    /// The atom itself.
    pub lit: Lit,
    /// Who gave the order.
    pub by: ThingId,
    /// Who was given it.
    pub to: ThingId,
}

/// An intention for which some step is a final step.
#[derive(Clone, Debug, PartialEq)]
pub struct Fulfilment {
    /// The intention.
    pub intention: Intention,
    /// What the step needs as a final step: the goal's other literals, and any `delegated` fact.
    pub needs: Vec<Lit>,
}

/// Every intention and delegation that has been numbered.
#[derive(Clone, Debug, Default)]
pub struct Minds {
    intentions: Vec<Intention>,
    /// Each character who may be free of motives, with the atom that says so.
    whims: Vec<(ThingId, Lit)>,
    wanting: FxHashMap<Lit, Vec<usize>>,
    delegations: FxHashMap<Arc<[Lit]>, Vec<Delegation>>,
}

impl Minds {
    pub(super) fn add_intention(&mut self, intention: Intention) {
        self.whims.extend(intention.goal.is_empty().then_some((intention.actor, intention.lit)));
        for &lit in intention.goal.iter() {
            self.wanting.entry(lit).or_default().push(self.intentions.len());
        }
        self.intentions.push(intention);
    }

    pub(super) fn add_delegation(&mut self, goal: Arc<[Lit]>, delegation: Delegation) {
        self.delegations.entry(goal).or_default().push(delegation);
    }

    /// All the intentions.
    pub fn intentions(&self) -> &[Intention] {
        &self.intentions
    }

    /// The number of a character's [`whim`](crate::Atom::whim), if it has one.
    pub fn whim(&self, actor: ThingId) -> Option<Lit> {
        self.whims.iter().find(|it| it.0 == actor).map(|it| it.1)
    }

    /// The characters who need no motive in a state.
    pub fn free<'a>(&'a self, state: &'a State) -> impl Iterator<Item = ThingId> + 'a {
        self.whims.iter().filter(|it| state.holds(it.1)).map(|it| it.0)
    }

    /// The intentions whose goal has this literal.
    pub(crate) fn wanting(&self, lit: Lit) -> impl Iterator<Item = &Intention> {
        self.wanting.get(&lit).into_iter().flatten().map(|&index| &self.intentions[index])
    }

    /// Every delegation of an intention's goal.
    pub(crate) fn delegations(&self, intention: &Intention) -> impl Iterator<Item = &Delegation> {
        self.delegations.get(&intention.goal).into_iter().flatten()
    }

    /// The holder's own `delegated` facts through which the goal passes to one of `actors`.
    pub fn orders(
        &self,
        intention: &Intention,
        actors: &[ThingId],
        holds: impl Fn(Lit) -> bool,
    ) -> Vec<Lit> {
        let all = || self.delegations(intention);
        let mut passing = actors.to_vec();
        let joins =
            |passing: &[ThingId], it: &Delegation| passing.contains(&it.to) && holds(it.lit);
        while let Some(next) = all().find(|it| joins(&passing, it) && !passing.contains(&it.by)) {
            passing.push(next.by);
        }
        let own = all().filter(|it| it.by == intention.actor && joins(&passing, it));
        own.map(|it| it.lit).collect()
    }

    /// The intentions for which a step by `actors`, from one state to another, is a final step:
    /// the intention stands, the goal is false before and true after, and the step is the holder's
    /// or, under [`Rules::Conflict`], that of someone to whom the holder has passed the goal.
    pub fn fulfilled(
        &self,
        rules: Rules,
        actors: &[ThingId],
        before: &State,
        after: &State,
    ) -> Vec<Fulfilment> {
        let mut fulfilled: Vec<Fulfilment> = Vec::new();
        for intention in after.changes_from(before).flat_map(|lit| self.wanting(lit)) {
            if !before.holds(intention.lit)
                || !after.holds_all(&intention.goal)
                || fulfilled.iter().any(|it| it.intention.lit == intention.lit)
            {
                continue;
            }
            let mut needs = match rules {
                Rules::Conflict => self.orders(intention, actors, |lit| before.holds(lit)),
                Rules::Causal | Rules::Intentional => Vec::new(),
            };
            if actors.contains(&intention.actor) || !needs.is_empty() {
                needs.extend(intention.goal.iter().filter(|&&lit| before.holds(lit)));
                fulfilled.push(Fulfilment { intention: intention.clone(), needs });
            }
        }
        fulfilled
    }
}
