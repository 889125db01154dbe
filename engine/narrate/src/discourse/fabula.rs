//! What there is to tell: a plan, indexed by what a narrator asks of it.

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::{
    Atom, Bound, Effect, Fact, Frame, Literal, Plan, PredicateId, Quantity, Term, ThingId, Value,
};

use super::{Belief, Motive, Truth};
use crate::{
    english::{among, lexicon::FATAL, words},
    phrasebook::{Phrasebook, Role},
};

/// The frames that pass through one event, by their index in the plan.
#[derive(Clone, Default)]
pub struct Threads {
    pub serves: Vec<usize>,
    pub ends: Vec<usize>,
    pub motivates: Vec<usize>,
}

pub struct Fabula<'b, 'p> {
    pub book: &'b Phrasebook<'b>,
    pub plan: &'p Plan,
    pub threads: Vec<Threads>,
    /// The last event that happens.
    pub last: Option<usize>,
    /// What the ending needs, each with whether an event brought it about.
    pub ending: Vec<(Truth<'p>, bool)>,
    /// The ending that is reached, if it has closing words.
    pub closing: Option<usize>,
    /// The same as `ending`, whichever way round each is put.
    outcomes: FxHashSet<(PredicateId, bool, Vec<ThingId>)>,
    /// Predicates that are true of a whole kind at the start, as being alive is.
    universal: FxHashSet<PredicateId>,
    /// For each thing, the facts of the start that the story rests on and that say where it is,
    /// what it has or who has it.
    situating: FxHashMap<ThingId, Vec<Truth<'p>>>,
    /// What each event supplies to a later one, or to the ending.
    used: FxHashSet<(usize, Truth<'p>)>,
    ordered: FxHashSet<(usize, usize)>,
}

impl<'b, 'p> Fabula<'b, 'p> {
    /// Of the plan's frames, only `frames` are for telling.
    pub fn new(book: &'b Phrasebook<'b>, plan: &'p Plan, frames: &[Frame]) -> Self {
        let mut counts = FxHashMap::<PredicateId, usize>::default();
        for truth in plan.start.iter().filter_map(Truth::about_world) {
            *counts.entry(truth.fact.predicate).or_default() += 1;
        }
        counts.retain(|&predicate, &mut count| match &book.world[predicate].params[..] {
            [only] => count > 1 && count == book.cast.extents.things(&only.domain).len(),
            _ => false,
        });
        let mut this = Self {
            book,
            plan,
            threads: threads(plan, frames),
            last: plan.events.iter().rposition(|event| event.branch.is_none()),
            ending: Vec::new(),
            closing: book.world.ending_of(plan).filter(|&it| !book.closings[it].is_empty()),
            outcomes: FxHashSet::default(),
            universal: counts.into_keys().collect(),
            situating: FxHashMap::default(),
            used: FxHashSet::default(),
            ordered: plan.orderings.iter().copied().collect(),
        };
        let mut seen = FxHashSet::default();
        for link in &plan.links {
            let Some(truth) = Truth::about_world(&link.literal) else { continue };
            this.used.extend(link.from.map(|from| (from, truth)));
            match (link.from, link.to) {
                (from, None) if from.is_some() || truth.holds => {
                    this.ending.push((truth, from.is_some()));
                }
                (None, Some(to)) if plan.events[to].branch.is_none() && seen.insert(truth) => {
                    this.situate(truth);
                }
                _ => {}
            }
        }
        // Of a number, only the bound that came about last is news.
        let mut ending = std::mem::take(&mut this.ending);
        ending.sort_by_key(|&(_, changed)| !changed);
        this.ending = this.distinct(ending, |it| it.0);
        this.outcomes = this.ending.iter().map(|it| either_way(it.0)).collect();
        this
    }

    fn situate(&mut self, truth: Truth<'p>) {
        let (args, cast) = (&truth.fact.args, &self.book.cast);
        let has_item = args.iter().any(|&it| cast.is(it, Role::Item));
        let is_plain = self.book.world.bound(truth.fact.predicate, true).is_none();
        if is_plain && self.is_worth_stating(truth) && (has_item || self.locates(truth.fact)) {
            let located = self.locates(truth.fact);
            for (index, &thing) in args.iter().enumerate() {
                if cast.is(thing, Role::Item) || index == 0 && !cast.is(thing, Role::Place) {
                    let facts = self.situating.entry(thing).or_default();
                    facts.insert(if located { 0 } else { facts.len() }, truth);
                }
            }
        }
    }

    pub fn situating(&self, thing: ThingId) -> &[Truth<'p>] {
        self.situating.get(&thing).map_or(&[], Vec::as_slice)
    }

    pub fn motive(&self, frame: usize) -> Motive<'p> {
        Motive::of(&self.plan.frames[frame])
    }

    /// Whether a fact says where something is.
    pub fn locates(&self, fact: &Fact) -> bool {
        let is_place = |thing| self.book.cast.is(thing, Role::Place);
        matches!(fact.args[..], [thing, place] if !is_place(thing) && is_place(place))
    }

    /// Whether a fact of the start would not go without saying.
    pub fn is_worth_stating(&self, Truth { fact, holds }: Truth) -> bool {
        if let Some((_, bound)) = self.book.world.bound(fact.predicate, holds) {
            return matches!(bound, Bound::AtLeast(1..))
                && self.book.fact(fact.predicate, holds).tellable;
        }
        let is_map = fact.args.len() > 1
            && self.book.world[fact.predicate].wording.says.is_empty()
            && fact.args.iter().all(|&it| self.book.cast.is(it, Role::Place));
        holds
            && self.book.fact(fact.predicate, holds).tellable
            && !self.universal.contains(&fact.predicate)
            && !is_map
    }

    /// Whether an event is in no way bound to follow the one before it.
    pub fn is_apart(&self, before: usize, event: usize) -> bool {
        !self.ordered.contains(&(before, event))
    }

    /// The changes of an event that reach a goal or matter later, and are not left to the ending.
    pub fn results(&self, event: usize) -> Vec<Truth<'p>> {
        let changes = self.plan.events[event].changes.iter().filter_map(Truth::about_world);
        let results = changes.filter(|&change| {
            let mut goals = self.threads[event].ends.iter().flat_map(|&it| self.motive(it).parts());
            let tellable = self.book.fact(change.fact.predicate, change.holds).tellable;
            let told_next = self.last == Some(event) && self.outcomes.contains(&either_way(change));
            !told_next
                && !self.is_left_open(event, change)
                && (goals.any(|part| part == change)
                    || tellable && self.used.contains(&(event, change)))
        });
        self.distinct(results.collect(), |it| *it)
    }

    /// Whether a change is to a number that need not be stated yet: the next event changes it too,
    /// or this one's own sentence gives it.
    fn is_left_open(&self, event: usize, change: Truth) -> bool {
        let Some((number, _)) = self.book.world.bound(change.fact.predicate, true) else {
            return false;
        };
        let next = self.plan.events[event + 1..].iter().find(|it| it.branch.is_none());
        let mut later = next.into_iter().flat_map(|it| &it.changes).filter_map(Truth::about_world);
        let says = &self.book.events[self.plan.events[event].step.action.0];
        later.any(|it| self.is_same_number(it, change))
            || says.iter().all(|it| it.guard.values.iter().any(|(of, _)| of.number == number))
    }

    /// Whether two facts are parts of one number of the same things.
    pub fn is_same_number(&self, a: Truth, b: Truth) -> bool {
        let [own, other] =
            [a, b].map(|it| self.book.world.bound(it.fact.predicate, true).map(|it| it.0));
        own.is_some() && own == other && a.fact.args == b.fact.args
    }

    /// If a fact is part of a number, the belief in that number's value before an event.
    pub(super) fn count(&self, Truth { fact, .. }: Truth<'p>, event: usize) -> Option<Belief<'p>> {
        let (number, _) = self.book.world.bound(fact.predicate, true)?;
        let value =
            self.book.value_before(self.plan, event, &Quantity { number, args: fact.args.clone() });
        Some(Belief::Counted(number, &fact.args, value))
    }

    /// The items, less those that only say an earlier one the other way round, or tell its number.
    fn distinct<T>(&self, mut items: Vec<T>, truth: impl Fn(&T) -> Truth<'p>) -> Vec<T> {
        let mut seen = FxHashSet::default();
        items.retain(|item| {
            let truth = truth(item);
            seen.insert(match self.book.world.bound(truth.fact.predicate, true) {
                Some((number, _)) => (self.book.world[number].first, true, truth.fact.args.clone()),
                None => either_way(truth),
            })
        });
        items
    }

    /// Whether telling an event is enough to show that it brings this about.
    ///
    /// An author's sentence conveys the action's unconditional effects. One made from the action's
    /// name conveys only those that move something, or that the name spells out.
    pub fn conveys(&self, event: usize, change: Truth) -> bool {
        let step = &self.plan.events[event].step;
        let action = &self.book.world[step.action];
        let is = |(term, &thing): (&Term, &ThingId)| match *term {
            Term::Thing(named) => named == thing,
            Term::Variable(variable) => step.args[variable.0] == Value::Thing(thing),
        };
        let direct = action.effects.iter().any(|effect| match effect {
            Effect::Assert(Literal { atom: Atom::Fact(fact), positive }, _) => {
                (*positive, fact.predicate) == (change.holds, change.fact.predicate)
                    && fact.args.iter().zip(&change.fact.args).all(is)
            }
            _ => false,
        });
        let spelt = || {
            let name = self.book.world[change.fact.predicate].name.to_lowercase();
            let death = name == if change.holds { "dead" } else { "alive" };
            words(&action.name).iter().any(|word| {
                change.holds && word.len() > 3 && name.contains(word) || death && among(FATAL, word)
            })
        };
        let is_plain = self.book.world.bound(change.fact.predicate, true).is_none();
        direct && is_plain && (!action.wording.says.is_empty() || self.moves(change) || spelt())
    }

    /// Whether a change is that of a journey or a gift, which no style spells out.
    pub fn moves(&self, Truth { fact, holds }: Truth) -> bool {
        let is = |thing, role| self.book.cast.is(thing, role);
        let gains = |owner, item| holds && is(owner, Role::Character) && is(item, Role::Item);
        self.locates(fact) || matches!(fact.args[..], [owner, item] if gains(owner, item))
    }

    /// Whether the event that gave a motive had its goal as an argument, as an order does.
    pub fn is_ordered(&self, motive: Motive) -> bool {
        self.order_slot(motive).is_some()
    }

    /// Whether the sentence that tells that order is sure to say what is ordered.
    pub fn is_voiced(&self, motive: Motive) -> bool {
        self.order_slot(motive).zip(motive.source).is_some_and(|(slot, event)| {
            self.book.events[self.plan.events[event].step.action.0].iter().all(|it| it.uses(slot))
        })
    }

    fn order_slot(&self, motive: Motive) -> Option<usize> {
        self.plan.events[motive.source?].step.args.iter().position(|arg| {
            matches!(arg, Value::Goal(task) if motive.goal.literals() == std::slice::from_ref(task))
        })
    }
}

fn threads(plan: &Plan, frames: &[Frame]) -> Vec<Threads> {
    let mut threads = vec![Threads::default(); plan.events.len()];
    let mut last_tries = FxHashMap::default();
    for (index, frame) in frames.iter().enumerate() {
        let mut real =
            frame.steps.iter().filter(|&&it| plan.events[it].branch.is_none()).peekable();
        let (Some(_), Some(&last)) = (real.peek(), frame.steps.last()) else { continue };
        for &step in real.filter(|&&step| plan.events[step].actors.contains(&frame.actor)) {
            threads[step].serves.push(index);
        }
        threads[last].ends.push(index);
        let last_try = last_tries.entry(Motive::of(frame)).or_insert((last, index));
        *last_try = (last, index).max(*last_try);
        frame.motive.into_iter().for_each(|motive| threads[motive].motivates.push(index));
    }
    // One who goes on pursuing a goal has only changed plans, and is not yet thwarted.
    for (event, threads) in threads.iter_mut().enumerate() {
        if plan.events[event].branch.is_some() {
            threads.ends.retain(|&it| last_tries[&Motive::of(&frames[it])] == (event, it));
        }
    }
    threads
}

fn either_way(Truth { fact, holds }: Truth) -> (PredicateId, bool, Vec<ThingId>) {
    let mut args = fact.args.clone();
    args.sort();
    (fact.predicate, holds, args)
}
