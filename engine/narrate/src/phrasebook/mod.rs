//! Every way to say a world's events, facts and goals. Writing and reading both draw on it.

mod cast;
pub mod numbers;
mod unworded_events;
mod unworded_facts;

use storyloom_story::{
    Action, ActionId, Atom, NumberId, Origin, Param, Plan, Predicate, PredicateId, Problem,
    Problems, Quantity, Wording, World,
};

pub use cast::{Cast, Role};
pub use unworded_events::templates as from_action_name;
pub use unworded_facts::statement as from_fact_name;

use crate::template::{Guard, Template, fault};

pub struct Phrasebook<'w> {
    pub world: &'w World,
    pub cast: Cast<'w>,
    /// For each action, the templates that tell it. Its actors are in the slots after its arguments.
    /// Those of its cases come last.
    pub events: Vec<Vec<Template>>,
    /// For each action of which some template depends on the state, those that do not.
    plain: Vec<Option<Vec<Template>>>,
    /// For each predicate, how to deny it and how to affirm it.
    facts: Vec<[FactWords; 2]>,
    /// For each number and each of its values, how to state that.
    values: Vec<Vec<Vec<Template>>>,
    /// The world's own opening words.
    pub opening: Vec<Template>,
    /// For each ending, its closing words.
    pub closings: Vec<Vec<Template>>,
}

/// The words for a fact's holding, or for its not holding.
pub struct FactWords {
    /// Whether it is for telling in passing. A goal or an ending is told regardless.
    pub tellable: bool,
    pub says: Vec<Template>,
    /// What it is to bring it about, where there are words for that.
    pub aims: Vec<Template>,
    /// What anyone can do about any fact: `[see] that {who} [be] rich`.
    pub see_that: Vec<Template>,
}

impl<'w> Phrasebook<'w> {
    /// A template that [`check`] would refuse is passed over.
    pub fn new(world: &'w World) -> Self {
        let cast = Cast::new(world);
        let event = |action: &Action| {
            let usual = variants(world, &action.wording.says, &action.params);
            let mut all = or_else(usual, || from_action_name(&cast, action));
            for (index, case) in action.wording.cases.iter().enumerate() {
                let mut own = variants(world, &case.says, &action.params);
                own.iter_mut().for_each(|it| it.guard.case = Some(index));
                all.append(&mut own);
            }
            all
        };
        let events: Vec<Vec<_>> = world.actions.iter().map(event).collect();
        let is_plain = |it: &Template| it.guard == Guard::default();
        let plain = world.actions.iter().zip(&events).map(|(action, all)| {
            let own = || all.iter().filter(|it| is_plain(it)).cloned().collect();
            (!all.iter().all(is_plain)).then(|| or_else(own(), || from_action_name(&cast, action)))
        });
        let plain = plain.collect();
        let fact = |id| match world.bound(id, false).zip(world.bound(id, true)) {
            Some(both) => <[_; 2]>::from(both).map(|(id, bound)| numbers::bound(world, id, bound)),
            None => fact_words(&cast, &world[id]),
        };
        let facts = (0..world.predicates.len()).map(PredicateId).map(fact).collect();
        let values =
            (0..world.numbers.len()).map(|it| numbers::values(world, NumberId(it))).collect();
        let closings = world.endings.iter().map(|it| variants(world, &it.says, &[])).collect();
        let opening = world.opening.iter().flat_map(|it| variants(world, &it.says, &[])).collect();
        Self { world, cast, events, plain, facts, values, opening, closings }
    }

    /// The templates of an action that are true in any state.
    pub fn plain(&self, action: ActionId) -> &[Template] {
        self.plain[action.0].as_ref().unwrap_or(&self.events[action.0])
    }

    /// How to state that a number has a value.
    pub fn value(&self, number: NumberId, value: i32) -> &[Template] {
        &self.values[number.0][(value - self.world[number].min) as usize]
    }

    /// A number's value just before an event of a plan, or at its end.
    pub fn value_before(&self, plan: &Plan, event: usize, of: &Quantity) -> i32 {
        let state = plan.state_before(event);
        self.world.value(of, |fact| state.contains(&Atom::Fact(fact.clone())))
    }

    pub fn fact(&self, predicate: PredicateId, holds: bool) -> &FactWords {
        &self.facts[predicate.0][usize::from(holds)]
    }
}

fn fact_words(cast: &Cast, predicate: &Predicate) -> [FactWords; 2] {
    let (wording, parse) = (&predicate.wording, |texts| parse(texts, &predicate.params));
    let own = !wording.says.is_empty();
    let says = or_else(parse(&wording.says), || vec![from_fact_name(cast, predicate)]);
    let says_not = or_else(parse(&wording.says_not), || {
        let opposite = unworded_facts::opposite(predicate).filter(|_| !own);
        or_else(Vec::from_iter(opposite), || says.iter().map(Template::undone).collect())
    });
    // Where an author has chosen which facts get words, the others are for the planner alone.
    let tellable = own || !cast.worded && wording.origin.is_none();
    let words = |holds, tellable, says: Vec<Template>, aims| FactWords {
        tellable,
        aims: or_else(parse(aims), || match own {
            true => Vec::new(),
            false => unworded_facts::aims(cast.world, predicate, holds),
        }),
        see_that: says.iter().map(|it| it.after("[see]")).collect(),
        says,
    };
    [
        words(false, tellable || !wording.says_not.is_empty(), says_not, &wording.aims_not),
        words(true, tellable, says, &wording.aims),
    ]
}

pub fn parse(texts: &[String], params: &[Param]) -> Vec<Template> {
    texts.iter().flat_map(|text| Template::parse(text, params)).collect()
}

/// The same for an action or an ending, whose templates may have amounts.
pub fn variants(world: &World, texts: &[String], params: &[Param]) -> Vec<Template> {
    texts.iter().flat_map(|text| Template::variants(world, text, params)).flatten().collect()
}

fn or_else(own: Vec<Template>, made: impl FnOnce() -> Vec<Template>) -> Vec<Template> {
    if own.is_empty() { made() } else { own }
}

/// Finds each template of a world that the narrator could not use.
pub fn check(world: &World) -> Result<(), Problems> {
    let mut problems = Vec::new();
    for it in &world.predicates {
        problems.extend(faults(&it.wording, &it.origin, |text| {
            Ok(vec![Template::parse(text, &it.params)?])
        }));
    }
    for (index, it) in world.numbers.iter().enumerate() {
        let read =
            |text: &str| Ok(vec![Template::of_number(world, NumberId(index), text, it.max, None)?]);
        problems.extend(faults(&it.wording, &it.origin, read));
    }
    for it in &world.actions {
        problems.extend(faults(&it.wording, &it.origin, |text| {
            Template::variants(world, text, &it.params)
        }));
    }
    let opening = world.opening.iter().map(|it| (&it.says, &it.origin));
    for (says, origin) in opening.chain(world.endings.iter().map(|it| (&it.says, &it.origin))) {
        let wording = Wording { says: says.clone(), ..Wording::default() };
        problems.extend(faults(&wording, origin, |text| Template::variants(world, text, &[])));
    }
    if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
}

fn faults(
    wording: &Wording,
    declared: &Origin,
    read: impl Fn(&str) -> Result<Vec<Template>, String>,
) -> Vec<Problem> {
    let statements = [&wording.says, &wording.says_not, &wording.reads].into_iter();
    let statements = statements.chain(wording.cases.iter().map(|it| &it.says)).flatten();
    let aims = wording.aims.iter().chain(&wording.aims_not);
    let texts = statements.map(|text| (text, false)).chain(aims.map(|text| (text, true)));
    let faults = texts.filter_map(|(text, is_aim): (&String, _)| {
        let why = match read(text) {
            Ok(aims)
                if is_aim && aims.iter().any(|it| it.subject().is_none() && !it.is_predicate()) =>
            {
                "an aim starts with `[verb]` or with `{variable} [verb]`".to_owned()
            }
            Ok(_) => return None,
            Err(why) => why,
        };
        Some(fault(wording.origin.as_ref().unwrap_or(declared), text, &why))
    });
    faults.collect()
}
