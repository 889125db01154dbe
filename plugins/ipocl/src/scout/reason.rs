//! The steps that could bring an item about, and why their actors might take them.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use storyloom_story::{Effort, Halt, Rules, ThingId};

use super::{
    Scout,
    clauses::{Clause, Clauses, Relation, Test},
    depths::{Depth, Item},
    walk::{Order, Walk, value},
};

/// Prices, in the unit of a depth. They rank the reasons that an actor may have for a step.
const INDIRECT: Depth = 2;
const ORDERED: Depth = 4;
pub const UNEXPLAINED: Depth = 60;
/// How many of a character's intentions are planned for, to see what else might serve them.
const STUDIED: usize = 8;

/// A clause with its variables bound.
pub struct Candidate<'c> {
    pub clause: &'c Clause,
    pub binding: Vec<ThingId>,
    pub price: Depth,
}

/// Why an actor would take a step.
#[derive(Clone)]
pub enum Reason {
    /// It supplies the actor's own later step, or the rules ask for no reason.
    Given,
    /// It reaches this intention's goal, or is a means to it.
    Intention(Item),
    /// This character orders it, for this reason.
    Order(ThingId, Box<Reason>),
    None,
}

/// For each item that a character would bring about for some intention: the price, and that.
type Means = FxHashMap<Item, (Depth, Item)>;

/// What is worked out about each character, when it is first needed.
pub struct Reasons<'a> {
    scout: &'a Scout<'a>,
    orders: &'a [Order<'a>],
    means: FxHashMap<ThingId, Means>,
    /// For each character, those who can give it orders, and at what price.
    masters: FxHashMap<ThingId, Rc<[(ThingId, Depth)]>>,
}

/// Which steps a search for candidates is after.
pub struct Query<'q> {
    pub item: &'q Item,
    /// Only the steps that this character takes alone, and those of nobody.
    pub actor: Option<ThingId>,
    /// How many of the cheapest.
    pub count: usize,
}

impl<'a> Reasons<'a> {
    pub fn new(scout: &'a Scout, orders: &'a [Order]) -> Self {
        Self { scout, orders, means: FxHashMap::default(), masters: FxHashMap::default() }
    }

    /// The cheapest steps that assert an item, cheapest first. A step's price is the depth of its
    /// needs and the `surcharge` on who does what. `admit` may refuse a step.
    pub fn candidates(
        &mut self,
        Query { item, actor, count }: Query,
        effort: &mut Effort,
        mut surcharge: impl FnMut(&mut Self, &Candidate, &mut Effort) -> Result<Depth, Halt>,
        mut admit: impl FnMut(&Candidate) -> bool,
    ) -> Result<Vec<Candidate<'a>>, Halt> {
        let mut best: Vec<Candidate> = Vec::new();
        let ceiling = |best: &[Candidate]| best.get(count - 1).map_or(Depth::MAX, |it| it.price);
        for order in self.orders.iter().filter(|it| it.clause.head.relation == item.relation) {
            let (clause, mut walk) = (order.clause, Walk::new(&self.scout.depths, order));
            let actors = clause.actors.iter().filter_map(|term| Some((term, actor.as_ref()?)));
            if !clause
                .head
                .args
                .iter()
                .zip(&item.args)
                .chain(actors)
                .all(|(&term, &thing)| walk.fix(term, thing))
            {
                continue;
            }
            walk.begin(order.deed, ceiling(&best), effort, &mut |walk, sum, effort| {
                effort.spend(10)?;
                let deed = Candidate { clause, binding: walk.binding.clone(), price: sum };
                let sum = sum + surcharge(self, &deed, effort)?;
                walk.extend(
                    order.deed..order.len(),
                    sum,
                    ceiling(&best),
                    effort,
                    &mut |walk, price, _| {
                        let step = Candidate { clause, binding: walk.binding.clone(), price };
                        if admit(&step) {
                            best.insert(best.partition_point(|other| other.price <= price), step);
                            best.truncate(count);
                        }
                        Ok(ceiling(&best))
                    },
                )
            })?;
        }
        Ok(best)
    }

    /// The price of all the actors' reasons for a step that `patron` needs.
    pub fn reluctance(
        &mut self,
        step: &Candidate,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<Depth, Halt> {
        step.actors().map(|actor| Ok(self.reason(step, actor, patron, effort)?.0)).sum()
    }

    /// The cheapest reason that an actor could have for a step, with its price.
    pub fn reason(
        &mut self,
        step: &Candidate,
        actor: ThingId,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(Depth, Reason), Halt> {
        let mut best = self.own_reason(step, actor, patron, effort)?;
        for &(master, depth) in self.masters(actor, effort)?.iter() {
            if depth + ORDERED < best.0 {
                let (price, reason) = self.own_reason(step, master, patron, effort)?;
                let price = price.min(UNEXPLAINED / 2) + depth + ORDERED;
                if price < best.0 {
                    best = (price, Reason::Order(master, Box::new(reason)));
                }
            }
        }
        Ok(best)
    }

    /// Why a character would want a step taken.
    fn own_reason(
        &mut self,
        step: &Candidate,
        who: ThingId,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(Depth, Reason), Halt> {
        if patron == Some(who) || self.scout.rules == Rules::Causal {
            return Ok((0, Reason::Given));
        }
        if !self.means.contains_key(&who) {
            let means = self.find_means(who, effort)?;
            self.means.insert(who, means);
        }
        effort.spend(3 * step.clause.effects.len())?;
        let best =
            step.effects().filter_map(|effect| self.means[&who].get(&effect)).min_by_key(|it| it.0);
        Ok(best.map_or((UNEXPLAINED, Reason::None), |(price, it)| {
            (price + 1, Reason::Intention(it.clone()))
        }))
    }

    fn masters(
        &mut self,
        actor: ThingId,
        effort: &mut Effort,
    ) -> Result<Rc<[(ThingId, Depth)]>, Halt> {
        if let Some(masters) = self.masters.get(&actor) {
            return Ok(Rc::clone(masters));
        }
        let mut masters: Vec<(ThingId, Depth)> = Vec::new();
        if let Some(item) = &self.scout.biddable(actor) {
            let all = Query { item, actor: None, count: 500 };
            for order in self.candidates(all, effort, |_, _, _| Ok(0), |_| true)? {
                let new =
                    order.actors().next().filter(|master| masters.iter().all(|it| it.0 != *master));
                masters.extend(new.map(|master| (master, order.price)));
            }
        }
        Ok(Rc::clone(self.masters.entry(actor).or_insert(masters.into())))
    }

    /// What an actor's goals are, and what the actor would bring about on the straightest way to each.
    fn find_means(&mut self, actor: ThingId, effort: &mut Effort) -> Result<Means, Halt> {
        let (scout, mut means) = (self.scout, Means::default());
        let intentions = scout.depths.intentions.get(&actor).map_or(&[][..], Vec::as_slice);
        // A goal that holds already is no reason to do anything.
        let is_open = |it: &&Item| scout.goal(it).iter().any(|part| scout.depth(part) > 0);
        let intentions = Vec::from_iter(intentions.iter().filter(is_open));
        for &intention in &intentions {
            let price = scout.depth(intention);
            for part in scout.goal(intention) {
                means.entry(part).or_insert_with(|| (price, intention.clone()));
            }
        }
        for &intention in intentions.iter().take(STUDIED) {
            let mut pending = scout.goal(intention);
            while let Some(item) = pending.pop() {
                let depth = scout.depth(&item);
                let query = Query { item: &item, actor: Some(actor), count: 1 };
                let is_straight = |step: &Candidate| !step.is_detour(scout, depth);
                for step in self.candidates(query, effort, |_, _, _| Ok(0), is_straight)? {
                    for need in step.needs().filter(|need| scout.depth(need) > 0) {
                        means.entry(need).or_insert_with_key(|need| {
                            pending.push(need.clone());
                            (scout.depth(intention) + INDIRECT, intention.clone())
                        });
                    }
                }
            }
        }
        Ok(means)
    }
}

impl Scout<'_> {
    /// An item's depth. One that cannot be reached is not worth planning for, and counts as given.
    pub(super) fn depth(&self, item: &Item) -> Depth {
        self.depths.of(item.relation, &item.args).unwrap_or(0)
    }

    pub(super) fn biddable(&self, actor: ThingId) -> Option<Item> {
        let relation = self.clauses.relations.get_index_of(&Relation::Biddable)?;
        self.depths.of(relation, &[actor]).map(|_| Item { relation, args: vec![actor] })
    }

    /// The parts of an intention's goal that some clause speaks of.
    pub(super) fn goal(&self, intention: &Item) -> Vec<Item> {
        let relations = &self.clauses.relations;
        let Relation::Intends(shape) = &relations[intention.relation] else { return Vec::new() };
        let mut args = intention.args[1..].iter().copied();
        let parts = shape.iter().filter_map(|&(predicate, positive)| {
            let args = args.by_ref().take(self.world[predicate].params.len()).collect();
            Some(Item {
                relation: relations.get_index_of(&Relation::Fact(predicate, positive))?,
                args,
            })
        });
        parts.collect()
    }
}

impl Candidate<'_> {
    pub fn actors(&self) -> impl Iterator<Item = ThingId> {
        self.clause.actors.iter().map(|&actor| value(actor, &self.binding))
    }

    pub fn needs(&self) -> impl Iterator<Item = Item> {
        self.clause.body.iter().filter_map(|test| match test {
            Test::Holds(it) if it.relation != Clauses::MOTIVATED => Some(it.bind(&self.binding)),
            _ => None,
        })
    }

    pub fn effects(&self) -> impl Iterator<Item = Item> {
        self.clause.effects.iter().chain([&self.clause.head]).map(|it| it.bind(&self.binding))
    }

    /// Whether it gets an item of this depth from one of the same sort that is no shallower.
    pub fn is_detour(&self, scout: &Scout, depth: Depth) -> bool {
        self.needs()
            .any(|need| need.relation == self.clause.head.relation && scout.depth(&need) >= depth)
    }

    /// The needs that it also undoes, but for one that it merely moves on.
    pub fn uses_up(&self, scout: &Scout) -> impl Iterator<Item = Item> {
        let relations = &scout.clauses.relations;
        self.needs().filter(|need| need.relation != self.clause.head.relation).filter(move |need| {
            let Relation::Fact(predicate, positive) = relations[need.relation] else {
                return false;
            };
            let opposite = Relation::Fact(predicate, !positive);
            self.effects().any(|it| relations[it.relation] == opposite && it.args == need.args)
        })
    }
}
