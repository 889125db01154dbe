//! How many rounds of steps it takes to reach each literal, found without grounding the steps.
//!
//! A clause's head is bound first. If it is already reached, or once one witness is found, the rest
//! of its bindings are skipped, so the work follows the number of literals and not that of steps.

use rustc_hash::FxHashMap;
use storyloom_story::{Atom, Effort, Halt, Literal, ThingId};

use super::{
    clauses::{Clauses, Pattern, Relation, Test},
    table::Table,
    walk::{Order, Walk, value},
};

/// A relation's number and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub relation: usize,
    pub args: Vec<ThingId>,
}

pub type Depth = u32;

pub struct Depths {
    /// For each relation, the arguments that are reached. A negation is not listed if it is true
    /// at the start.
    reached: Vec<Table>,
    /// For each negated fact's relation, the affirmed one.
    affirmed: Vec<Option<usize>>,
    /// For each character, the goals that can be held, shallowest first.
    pub intentions: FxHashMap<ThingId, Vec<Item>>,
}

impl Pattern {
    pub fn bind(&self, binding: &[ThingId]) -> Item {
        Item {
            relation: self.relation,
            args: self.args.iter().map(|&it| value(it, binding)).collect(),
        }
    }
}

impl Depths {
    /// `start` has the atoms that are true at first.
    pub fn new(
        clauses: &mut Clauses,
        things: usize,
        start: impl Iterator<Item = Literal>,
        effort: &mut Effort,
    ) -> Result<Self, Halt> {
        let mut fresh = Vec::from_iter(start.filter_map(|literal| item(clauses, literal.atom)));
        let relations = &clauses.relations;
        let affirmed = relations.iter().map(|relation| match *relation {
            Relation::Fact(predicate, false) => {
                relations.get_index_of(&Relation::Fact(predicate, true))
            }
            _ => None,
        });
        let (reached, intentions) =
            (vec![Table::new(things); relations.len()], FxHashMap::default());
        let mut depths = Self { reached, affirmed: affirmed.collect(), intentions };
        let plans = Vec::from_iter(clauses.all.iter().map(Order::new));
        let mut grown = vec![true; relations.len()];
        for depth in 0.. {
            for item in fresh.drain(..) {
                depths.add(relations, item, depth, &mut grown);
            }
            effort.hold(depths.reached.iter().map(|it| it.count * 100).sum())?;
            let has_grown =
                |test: &Test| test.mentions(&|relation, _| relation.is_some_and(|it| grown[it]));
            let due = plans.iter().filter(|it| depth == 0 || it.clause.body.iter().any(has_grown));
            for order in due {
                depths.find_heads(order, &mut fresh, effort)?;
            }
            grown.fill(false);
            if fresh.is_empty() {
                break;
            }
        }
        Ok(depths)
    }

    /// Adds each head of a clause that is not yet reached and has a witness.
    fn find_heads(
        &self,
        order: &Order,
        fresh: &mut Vec<Item>,
        effort: &mut Effort,
    ) -> Result<(), Halt> {
        let (head, rest) = (&order.clause.head, order.head..order.len());
        Walk::new(self, order).begin(order.head, Depth::MAX, effort, &mut |walk, _, effort| {
            if walk.depth(head).is_none()
                && walk.extend(rest.clone(), 0, Depth::MAX, effort, &mut |_, _, _| Ok(0))? == 0
            {
                fresh.push(head.bind(&walk.binding));
            }
            effort.hold(fresh.len() * 100).map(|()| Depth::MAX)
        })?;
        Ok(())
    }

    fn add(
        &mut self,
        relations: &indexmap::IndexSet<Relation>,
        item: Item,
        depth: Depth,
        grown: &mut [bool],
    ) {
        if self.reached[item.relation].get(&item.args).is_some() {
            return;
        }
        self.reached[item.relation].insert(&item.args, depth);
        grown[item.relation] = true;
        if let Relation::Intends(_) | Relation::Biddable = relations[item.relation] {
            let who = item.args[0];
            self.add(
                relations,
                Item { relation: Clauses::MOTIVATED, args: vec![who] },
                depth,
                grown,
            );
            if relations[item.relation] != Relation::Biddable {
                self.intentions.entry(who).or_default().push(item);
            }
        }
    }

    /// A relation's table, if that lists all that is reached.
    pub fn table(&self, relation: usize) -> Option<&Table> {
        self.affirmed[relation].is_none().then(|| &self.reached[relation])
    }

    /// An item's depth, if it can be reached.
    #[inline]
    pub fn of(&self, relation: usize, args: &[ThingId]) -> Option<Depth> {
        match self.affirmed[relation] {
            Some(affirmed) if self.reached[affirmed].get(args) != Some(0) => Some(0),
            _ => self.reached[relation].get(args),
        }
    }
}

fn item(clauses: &mut Clauses, atom: Atom) -> Option<Item> {
    let (relation, args) = match atom {
        Atom::Fact(fact) => (Relation::Fact(fact.predicate, true), fact.args),
        Atom::Intends { who, goal } => {
            let shape = goal.literals().iter().map(|it| (it.atom.predicate, it.positive)).collect();
            let args = goal.literals().iter().flat_map(|it| it.atom.args.iter().copied());
            (Relation::Intends(shape), [who].into_iter().chain(args).collect())
        }
        Atom::Delegated { .. } => return None,
    };
    Some(Item { relation: clauses.relations.insert_full(relation).0, args })
}
