//! A story world as plain data.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Assertion, Condition, Constraint, Effect, Ending, KindId, Number, Opening, Origin, Tags, Term,
    ThingId, ThingWording, Wording,
};

/// Everything that a planner and a narrator know of a world.
///
/// A reader calls [`World::check`] before it hands one out; the rest of the crate relies on that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The title.
    pub name: String,
    /// What counts as a story here, unless the caller says otherwise.
    pub rules: Rules,
    /// The kinds of thing.
    pub kinds: Vec<Kind>,
    /// The characters, places and objects.
    pub things: Vec<Thing>,
    /// The relations that facts are made from.
    pub predicates: Vec<Predicate>,
    /// The numbers, in the order of their predicates.
    pub numbers: Vec<Number>,
    /// What can be done, and what can happen.
    pub actions: Vec<Action>,
    /// What follows by itself, at the start and after each step.
    pub triggers: Vec<Trigger>,
    /// Applied to a state in which nothing is true, these give the first state.
    pub start: Vec<Effect>,
    /// Words that set the scene, before anything else is told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// How a story may end, the best first. There is at least one.
    #[serde(flatten, with = "crate::ending::wire")]
    pub endings: Vec<Ending>,
    /// What else the author asks of a story.
    pub constraints: Vec<Constraint>,
    /// The author's story tests.
    pub assertions: Vec<Assertion>,
    /// The character whom a player plays, unless another is chosen.
    pub player: Option<ThingId>,
    /// The lines at which the stock library declared something, which the world need not use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kits: Vec<Origin>,
    /// Under [`Rules::Conflict`], the most steps that a thwarted plan may lack.
    pub imagination: usize,
}

/// A type of thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kind {
    /// Its name.
    pub name: String,
    /// The kinds that its things also belong to.
    pub parents: Vec<KindId>,
    /// Where it was declared.
    pub origin: Origin,
}

/// A character, place or object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// Its name, unique in the world whatever the letter case.
    pub name: String,
    /// The kinds that it was declared with.
    pub kinds: Vec<KindId>,
    /// How to mention it.
    pub wording: ThingWording,
    /// What a game is told of it.
    pub tags: Tags,
    /// Where it was declared.
    pub origin: Origin,
}

/// A named variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// Its name, without PDDL's question mark.
    pub name: String,
    /// What it can stand for.
    pub domain: Domain,
}

/// What a variable can stand for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Domain {
    /// A thing of any of these kinds.
    Things(Vec<KindId>),
    /// One well-typed literal about the world. Only an action's parameter can be a goal.
    Goals,
}

/// A relation between things.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predicate {
    /// Its name. Two predicates share one only if they take different numbers of arguments.
    pub name: String,
    /// What it relates.
    pub params: Vec<Param>,
    /// For a one-of fact, the parameter that has at most one value for each choice of the others.
    /// The world's effects already unmake the old value.
    pub one: Option<usize>,
    /// How to tell that it holds.
    pub wording: Wording,
    /// Where it was declared.
    pub origin: Origin,
}

/// Something that characters do or, with no actors, a happening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// Its name, unique in the world whatever the letter case.
    pub name: String,
    /// What a step of it must be given.
    pub params: Vec<Param>,
    /// The characters who each need a motive for it.
    pub actors: Vec<Term>,
    /// When it can happen.
    pub precondition: Condition,
    /// What it changes. Where it both adds and deletes a fact, adding wins.
    pub effects: Vec<Effect>,
    /// How often it is chosen, against 1 for an ordinary action. It is positive and finite.
    pub weight: f64,
    /// What a game is told of each step of it; see [`World::tags_of`].
    pub tags: Tags,
    /// How to tell it.
    pub wording: Wording,
    /// Where it was declared.
    pub origin: Origin,
}

/// A rule that fires whenever its condition holds and its effects would change something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    /// Its name, for messages.
    pub name: String,
    /// Its variables.
    pub params: Vec<Param>,
    /// When it fires.
    pub condition: Condition,
    /// What it changes.
    pub effects: Vec<Effect>,
    /// Where it was declared.
    pub origin: Origin,
}

/// What counts as a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rules {
    /// Every step can happen and the ending holds (POCL).
    Causal,
    /// Also, each actor's step serves a goal that the actor was given and reaches (IPOCL).
    Intentional,
    /// As `Intentional`, but a character's plan may be thwarted (CPOCL, Glaive).
    Conflict,
}

impl Rules {
    /// Every rule set.
    pub const ALL: [Self; 3] = [Self::Causal, Self::Intentional, Self::Conflict];

    /// The name that users write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Causal => "causal",
            Self::Intentional => "intentional",
            Self::Conflict => "conflict",
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Rules {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|rules| rules.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                format!(
                    "no rules are called `{name}`; choose {}",
                    Self::ALL.map(Self::name).join(", ")
                )
            },
        )
    }
}

impl World {
    /// The default for [`Self::imagination`]: the least that admits Glaive's `western` story.
    pub const IMAGINATION: usize = 4;
    /// The most that it can be.
    pub const MOST_IMAGINATION: usize = 16;

    /// A world with nothing in it, whose ending always holds.
    pub fn empty(name: &str, rules: Rules, origin: &Origin) -> Self {
        Self {
            name: name.to_owned(),
            rules,
            kinds: Vec::new(),
            things: Vec::new(),
            predicates: Vec::new(),
            numbers: Vec::new(),
            actions: Vec::new(),
            triggers: Vec::new(),
            start: Vec::new(),
            endings: vec![Ending::plain(Condition::All(Vec::new()), origin)],
            assertions: Vec::new(),
            opening: None,
            player: None,
            kits: Vec::new(),
            constraints: Vec::new(),
            imagination: Self::IMAGINATION,
        }
    }

    /// A kind and then its ancestors, nearest first.
    pub(crate) fn lineage(&self, kind: KindId) -> Vec<KindId> {
        let mut lineage = indexmap::IndexSet::from([kind]);
        let mut next = 0;
        while let Some(&kind) = lineage.get_index(next) {
            lineage.extend(&self[kind].parents);
            next += 1;
        }
        lineage.into_iter().collect()
    }

    /// Whether every `kind` is also an `ancestor`. A kind is its own ancestor.
    pub fn descends(&self, kind: KindId, ancestor: KindId) -> bool {
        self.lineage(kind).contains(&ancestor)
    }

    /// Whether a thing belongs to any of these kinds.
    pub fn is_a(&self, thing: ThingId, kinds: &[KindId]) -> bool {
        self[thing].kinds.iter().any(|&own| kinds.iter().any(|&kind| self.descends(own, kind)))
    }

    /// The things that belong to any of these kinds, in the order of their declaration.
    pub fn things_of(&self, kinds: &[KindId]) -> Vec<ThingId> {
        (0..self.things.len()).map(ThingId).filter(|&thing| self.is_a(thing, kinds)).collect()
    }
}
