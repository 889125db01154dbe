//! Every way to say a world's events, facts and goals. Writing and reading both draw on it.

mod cast;
mod unworded_events;
mod unworded_facts;

use storyloom_story::{Action, Origin, Param, Predicate, Problem, Problems, Wording, World};

pub use cast::{Cast, Role};
pub use unworded_events::templates as from_action_name;
pub use unworded_facts::statement as from_fact_name;

use crate::template::{Template, fault};

pub struct Phrasebook<'w> {
    pub world: &'w World,
    pub cast: Cast<'w>,
    /// For each action, the templates that tell it. Its actors are in the slots after its arguments.
    pub events: Vec<Vec<Template>>,
    /// For each predicate, how to deny it and how to affirm it.
    facts: Vec<[FactWords; 2]>,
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
            or_else(parse(&action.wording.says, &action.params), || from_action_name(&cast, action))
        };
        let events = world.actions.iter().map(event).collect();
        let facts = world.predicates.iter().map(|it| fact_words(&cast, it)).collect();
        Self { world, cast, events, facts }
    }

    pub fn fact(&self, predicate: storyloom_story::PredicateId, holds: bool) -> &FactWords {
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

fn or_else(own: Vec<Template>, made: impl FnOnce() -> Vec<Template>) -> Vec<Template> {
    if own.is_empty() { made() } else { own }
}

/// Finds each template of a world that the narrator could not use.
pub fn check(world: &World) -> Result<(), Problems> {
    let facts = world.predicates.iter().map(|it| faults(&it.wording, &it.params, &it.origin));
    let actions = world.actions.iter().map(|it| faults(&it.wording, &it.params, &it.origin));
    let problems: Vec<_> = facts.chain(actions).flatten().collect();
    if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
}

fn faults(wording: &Wording, params: &[Param], declared: &Origin) -> Vec<Problem> {
    let statements = [&wording.says, &wording.says_not, &wording.reads].into_iter().flatten();
    let aims = wording.aims.iter().chain(&wording.aims_not);
    let texts = statements.map(|text| (text, false)).chain(aims.map(|text| (text, true)));
    let faults = texts.filter_map(|(text, is_aim): (&String, _)| {
        let why = match Template::parse(text, params) {
            Ok(aim) if is_aim && aim.subject().is_none() && !aim.is_predicate() => {
                "an aim starts with `[verb]` or with `{variable} [verb]`".to_owned()
            }
            Ok(_) => return None,
            Err(why) => why,
        };
        Some(fault(wording.origin.as_ref().unwrap_or(declared), text, &why))
    });
    faults.collect()
}
