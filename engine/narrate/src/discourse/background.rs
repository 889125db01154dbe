//! Which facts of the start to tell, and when: those that the story rests on, as late as will do.

use std::collections::{HashMap, HashSet};

use storyloom_story::{Domain, Event, Fact, Goal, Plan, PredicateId, ThingId, Value};

use super::about_world;
use crate::cast::{Cast, Role};

pub struct Background<'c, 'p> {
    cast: &'c Cast<'c>,
    /// Facts that some event needs, that still hold, and that the reader lacks.
    untold: HashSet<&'p Fact>,
    /// For each thing that is yet to appear, the facts that say where it is or who has it.
    situating: HashMap<ThingId, Vec<&'p Fact>>,
}

impl<'c, 'p> Background<'c, 'p> {
    pub fn new(cast: &'c Cast, plan: &'p Plan) -> Self {
        let mut counts: HashMap<PredicateId, usize> = HashMap::new();
        for literal in plan.start.iter().filter_map(about_world) {
            *counts.entry(literal.atom.predicate).or_default() += 1;
        }
        // What is true of everyone, such as being alive, goes without saying.
        counts.retain(|&predicate, &mut count| match &cast.world[predicate].params[..] {
            [only] => matches!(&only.domain, Domain::Things(kinds) if count > 1 && count == cast.world.things_of(kinds).len()),
            _ => false,
        });
        let mut this = Self { cast, untold: HashSet::new(), situating: HashMap::new() };
        let real = |to: Option<usize>| to.is_some_and(|to| plan.events[to].branch.is_none());
        let links = plan.links.iter().filter(|link| link.from.is_none() && real(link.to));
        for literal in links.filter_map(|link| about_world(&link.literal)).filter(|it| it.positive)
        {
            let fact = literal.atom;
            if this.is_tellable(fact)
                && !counts.contains_key(&fact.predicate)
                && this.untold.insert(fact)
            {
                let located = this.locates(fact);
                for (index, &thing) in fact.args.iter().enumerate() {
                    if cast.is(thing, Role::Item) || index == 0 && located {
                        this.situating.entry(thing).or_default().push(fact);
                    }
                }
            }
        }
        this
    }

    fn is_tellable(&self, fact: &Fact) -> bool {
        let is_map =
            fact.args.len() > 1 && fact.args.iter().all(|&it| self.cast.is(it, Role::Place));
        !self.cast.world[fact.predicate].wording.says.is_empty() || !self.cast.worded && !is_map
    }

    fn locates(&self, fact: &Fact) -> bool {
        matches!(fact.args[..], [who, place] if !self.cast.is(who, Role::Place) && self.cast.is(place, Role::Place))
    }

    /// What the reader must know to follow this event and these goals, gathered by subject.
    pub fn before(
        &mut self,
        event: &'p Event,
        goals: impl Iterator<Item = &'p Goal>,
    ) -> Vec<&'p Fact> {
        let mut things = event.actors.clone();
        for arg in &event.step.args {
            match arg {
                Value::Thing(thing) => things.push(*thing),
                Value::Goal(goal) => things.extend(&goal.atom.args),
            }
        }
        things.extend(goals.flat_map(Goal::literals).flat_map(|part| &part.atom.args));
        let needs = event.needs.iter().filter_map(about_world).map(|need| need.atom);
        let needs: Vec<_> = needs.filter(|need| self.untold.remove(need)).collect();
        things.extend(needs.iter().flat_map(|need| &need.args));

        let (mut facts, mut order) = (needs, HashMap::new());
        let mut next = 0;
        while let Some(&thing) = things.get(next) {
            order.entry(thing).or_insert(next);
            next += 1;
            for fact in self.situating.remove(&thing).unwrap_or_default() {
                if self.untold.remove(fact) {
                    things.extend(&fact.args);
                    facts.push(fact);
                }
            }
        }
        // Those who are only now appearing come first, each beginning with where it is.
        let located = facts.iter().filter(|fact| self.locates(fact));
        let new: HashSet<_> = located.map(|fact| fact.args[0]).collect();
        facts.sort_by_key(|fact| {
            (fact.args.first().map(|it| (!new.contains(it), order[it])), !self.locates(fact))
        });
        facts
    }

    /// What an event changes is no longer background.
    pub fn after(&mut self, event: &'p Event) {
        for change in event.changes.iter().filter_map(about_world) {
            self.untold.remove(change.atom);
        }
    }
}
