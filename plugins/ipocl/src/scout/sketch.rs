//! One relaxed plan, drawn backward through the clauses, with a reason for each actor.

use std::collections::BTreeSet;

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::{Effort, Fact, Halt, Literal, ThingId, ground::Cast};

use super::{
    Scout,
    clauses::{Clauses, Relation, Test},
    depths::{Depth, Item},
    reason::{Candidate, Query, Reason, Reasons, UNEXPLAINED},
    walk::{Order, value},
};

/// The price of using up what another step has used up already.
const SPENT: Depth = 6;
/// The price of needing again what once led to a step with no reason.
const REGRET: Depth = 10;
/// How many plans are drafted for one draw.
const DRAFTS: usize = 6;
/// How many steps for one item are looked at closely.
const SHORTLIST: usize = 12;
/// A step may need an item that is no shallower than so many of its sort further up the chain. That
/// allows a detour for a better reason, but no endless passing round.
const DETOURS: usize = 8;
/// No chain of needs is followed further than this.
const DEEPEST: usize = 300;
/// Each goal begins a new chain, so this bounds them together, and with them the stack.
const MOST_NESTED: usize = 2 * DEEPEST;

/// What one plan has come to so far.
#[derive(Default)]
struct Draft {
    things: BTreeSet<ThingId>,
    actors: BTreeSet<ThingId>,
    /// What has been wanted, and for whose sake.
    wanted: FxHashSet<(Item, Option<ThingId>)>,
    asserted: FxHashSet<Item>,
    spent: FxHashSet<Item>,
    /// How often an actor had no reason for a step.
    unexplained: usize,
}

pub struct Sketch<'a> {
    scout: &'a Scout<'a>,
    reasons: Reasons<'a>,
    daring: u32,
    random: &'a mut ChaCha8Rng,
    draft: Draft,
    /// The chain of needs that is being followed, which a step must not rest on.
    chain: Vec<Item>,
    /// The length of that chain and of those that wait for it.
    nested: usize,
    burdens: FxHashMap<(Item, Option<ThingId>), Depth>,
    /// What is added to the price of each need that has led to a step with no reason.
    regrets: FxHashMap<Item, Depth>,
}

impl<'a> Sketch<'a> {
    pub fn new(
        scout: &'a Scout,
        orders: &'a [Order],
        daring: u32,
        random: &'a mut ChaCha8Rng,
    ) -> Self {
        let (draft, chain, nested, burdens, regrets) = Default::default();
        let reasons = Reasons::new(scout, orders);
        Self { scout, reasons, daring, random, draft, chain, nested, burdens, regrets }
    }

    /// Plans for the targets, and again while some actor is left with no reason. The best is kept.
    pub fn pursue(&mut self, targets: &[Item], effort: &mut Effort) -> Result<(), Halt> {
        let mut best: Option<Draft> = None;
        for _ in 0..DRAFTS {
            targets.iter().try_for_each(|target| self.want(target, None, effort))?;
            let draft = std::mem::take(&mut self.draft);
            let is_sound = draft.unexplained == 0;
            best =
                best.into_iter().chain([draft]).min_by_key(|it| (it.unexplained, it.things.len()));
            if is_sound {
                break;
            }
        }
        self.draft = best.unwrap_or_default();
        Ok(())
    }

    /// Adds all that the plan has met to a cast.
    pub fn cast(self, cast: &mut Cast) {
        let goals = self.draft.asserted.into_iter().filter_map(|item| {
            match self.scout.clauses.relations[item.relation] {
                Relation::Fact(predicate, positive) => {
                    Some(Literal { atom: Fact { predicate, args: item.args }, positive })
                }
                _ => None,
            }
        });
        cast.goals.get_or_insert_default().extend(goals);
        cast.actors.get_or_insert_default().extend(self.draft.actors);
        cast.things.get_or_insert_default().extend(self.draft.things);
    }

    /// Plans for an item that `patron`'s step needs.
    fn want(
        &mut self,
        item: &Item,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        // What is used up can usually be got back without a larger cast, so only a later draw asks.
        let is_spent = self.daring > 2
            && self.chain.len() <= self.daring as usize
            && self.draft.spent.contains(item);
        if is_spent || self.scout.depth(item) > 0 && !self.draft.asserted.contains(item) {
            self.achieve(item, patron, effort)?;
        }
        Ok(())
    }

    /// Chooses and takes a step for an item, once for each patron.
    fn achieve(
        &mut self,
        item: &Item,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        if self.chain.len() == DEEPEST
            || self.nested == MOST_NESTED
            || !self.draft.wanted.insert((item.clone(), patron))
        {
            return Ok(());
        }
        self.chain.push(item.clone());
        self.nested += 1;
        if let Some(step) = self.choose(item, patron, effort)? {
            self.take(&step, patron, effort)?;
        }
        self.chain.pop();
        self.nested -= 1;
        Ok(())
    }

    /// The best step for an item, by its depth, its actors' reasons, and those behind its needs.
    fn choose(
        &mut self,
        item: &Item,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<Option<Candidate<'a>>, Halt> {
        let scout = self.scout;
        let chain = Vec::from_iter(self.chain.iter().map(|it| (it, scout.depth(it))));
        let is_regress = |need: Item| {
            let depth = scout.depth(&need);
            let passed = chain.iter().filter(|it| it.0.relation == need.relation && it.1 <= depth);
            self.chain.contains(&need) || passed.count() > DETOURS
        };
        let shortlist = self.reasons.candidates(
            Query { item, actor: None, count: SHORTLIST },
            effort,
            |reasons, step, effort| {
                Ok(reasons.reluctance(step, patron, effort)?
                    + self.random.random_range(0..self.daring - 1))
            },
            |step| !step.needs().any(is_regress),
        )?;
        let mut best: Option<Candidate> = None;
        for mut step in shortlist {
            let bound = best.as_ref().map_or(Depth::MAX, |best| best.price);
            let new = step.binding.iter().filter(|it| !self.draft.things.contains(it)).count();
            let spent = step.uses_up(scout).filter(|it| self.draft.spent.contains(it)).count();
            step.price += new.min(2) as Depth
                + SPENT * spent as Depth
                + self.random.random_range(0..self.daring - 1);
            for need in Vec::from_iter(step.needs()) {
                step.price += self.regrets.get(&need).unwrap_or(&0);
                if step.price < bound {
                    step.price += self.patron(&step, &need, patron, effort)?.0;
                }
            }
            best = if step.price < bound { Some(step) } else { best };
        }
        Ok(best)
    }

    /// The needs of a conjunction, with the cheapest of each set of alternatives, and their price;
    /// or nothing, if it cannot be met.
    fn settle(
        &mut self,
        tests: &[Test],
        step: &Candidate,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<Option<(Depth, Vec<Item>)>, Halt> {
        let (mut price, mut needs) = (0, Vec::new());
        for test in tests {
            let part = match test {
                Test::Holds(pattern) if pattern.relation == Clauses::MOTIVATED => continue,
                Test::Holds(pattern) => {
                    let need = pattern.bind(&step.binding);
                    let Some(depth) = self.scout.depths.of(need.relation, &need.args) else {
                        return Ok(None);
                    };
                    let regret = self.regrets.get(&need).copied().unwrap_or(0);
                    Some((depth + regret + self.patron(step, &need, patron, effort)?.0, vec![need]))
                }
                Test::Equal(left, right, equal) => {
                    let same = value(*left, &step.binding) == value(*right, &step.binding);
                    (same == *equal).then_some((0, Vec::new()))
                }
                Test::Any(alternatives) => {
                    let all = alternatives.iter().map(|it| self.settle(it, step, patron, effort));
                    let best = all
                        .collect::<Result<Vec<_>, _>>()?
                        .into_iter()
                        .flatten()
                        .min_by_key(|it| it.0);
                    // What already holds of everyone else brings nobody into the cast.
                    best.map(|(price, needs)| (price, if price == 0 { Vec::new() } else { needs }))
                }
            };
            let Some((more, items)) = part else { return Ok(None) };
            price += more;
            needs.extend(items);
        }
        Ok(Some((price, needs)))
    }

    /// For whose sake a step's need is best met, and at what price. What nobody's step needs is for
    /// whoever needs that step.
    fn patron(
        &mut self,
        step: &Candidate,
        need: &Item,
        own: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(Depth, Option<ThingId>), Halt> {
        if self.scout.depth(need) == 0 || self.draft.asserted.contains(need) {
            return Ok((0, step.actors().next().or(own)));
        }
        // A step whose motive has yet to be given may be in another's service, and lean on that other.
        let mut leans = own.is_some() || step.clause.actors.is_empty();
        for actor in step.actors() {
            let (_, reason) = self.reasons.reason(step, actor, own, effort)?;
            leans &= matches!(reason, Reason::Intention(it) if self.scout.depth(&it) > 0);
        }
        let leaning = leans.then_some((2 * step.actors().count() as Depth, own));
        let patrons = step.actors().map(|it| (0, Some(it))).chain(leaning);
        let mut best = (Depth::MAX, own);
        for (price, patron) in patrons {
            best = best.min((price + self.burden(need.clone(), patron, effort)?, patron));
        }
        Ok(best)
    }

    /// The price of the reasons for the best way to an item.
    fn burden(
        &mut self,
        item: Item,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<Depth, Halt> {
        let key = (item, patron);
        if let Some(&known) = self.burdens.get(&key) {
            return Ok(known);
        }
        let query = Query { item: &key.0, actor: None, count: 1 };
        let reluctance = |reasons: &mut Reasons, step: &Candidate, effort: &mut Effort| {
            reasons.reluctance(step, patron, effort)
        };
        let is_straight =
            |step: &Candidate| !step.is_detour(self.scout, self.scout.depth(&key.0) + 1);
        let best = self.reasons.candidates(query, effort, reluctance, is_straight)?;
        let burden = best
            .first()
            .map_or(Ok(UNEXPLAINED), |step| self.reasons.reluctance(step, patron, effort))?;
        self.burdens.insert(key, burden);
        Ok(burden)
    }

    /// Casts a step, and plans for its needs and its actors' reasons.
    fn take(
        &mut self,
        step: &Candidate,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        self.draft.things.extend(&step.binding);
        self.draft.actors.extend(step.actors());
        let chosen = self.settle(&step.clause.body, step, patron, effort)?;
        for need in chosen.into_iter().flat_map(|(_, needs)| needs) {
            self.draft.things.extend(&need.args);
            let (_, patron) = self.patron(step, &need, patron, effort)?;
            self.want(&need, patron, effort)?;
        }
        self.draft.asserted.extend(step.effects());
        self.draft.spent.extend(step.uses_up(self.scout));
        for actor in step.actors() {
            let (_, reason) = self.reasons.reason(step, actor, patron, effort)?;
            if let Reason::None = reason {
                self.draft.unexplained += 1;
                self.chain
                    .iter()
                    .for_each(|it| *self.regrets.entry(it.clone()).or_default() += REGRET);
            }
            self.motivate(actor, reason, patron, effort)?;
        }
        Ok(())
    }

    /// Plans for an actor to be given a goal, and to reach it.
    fn motivate(
        &mut self,
        actor: ThingId,
        reason: Reason,
        patron: Option<ThingId>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let intention = match reason {
            Reason::Given => return Ok(()),
            Reason::Order(master, reason) => {
                self.scout
                    .biddable(actor)
                    .iter()
                    .try_for_each(|it| self.want(it, Some(master), effort))?;
                return self.motivate(master, *reason, patron, effort);
            }
            Reason::Intention(intention) => intention,
            // Only a later draw gambles on a goal that seems to have nothing to do with the step.
            Reason::None => match self
                .scout
                .depths
                .intentions
                .get(&actor)
                .and_then(|all| all.choose(self.random))
            {
                Some(any) if self.chain.len() < self.daring as usize => any.clone(),
                _ => return Ok(()),
            },
        };
        self.draft.things.extend(&intention.args);
        self.want(&intention, patron, effort)?;
        let chain = std::mem::take(&mut self.chain);
        for part in self.scout.goal(&intention).into_iter().filter(|it| !chain.contains(it)) {
            self.want(&part, Some(actor), effort)?;
        }
        self.chain = chain;
        Ok(())
    }
}
