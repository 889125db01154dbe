//! What a clause claims: an action or a fact, and what each of its arguments may be.

use storyloom_story::{
    ActionId, Atom, Effect, Fact, GoalPattern, Literal, Param, PredicateId, Pronoun, Term, ThingId,
    Value, World,
};

use super::mention::Mention;
use crate::{english::nouns::Case, phrasebook::Cast};

/// The most goals that one vague order is spread into.
const MOST_GOALS: usize = 64;

/// What a template is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Event(ActionId),
    /// That a fact holds, or does not.
    Fact(PredicateId, bool),
    /// The goal of making it so.
    Aim(PredicateId, bool),
}

impl Target {
    pub fn params(self, world: &World) -> &[Param] {
        match self {
            Self::Event(action) => &world[action].params,
            Self::Fact(predicate, _) | Self::Aim(predicate, _) => &world[predicate].params,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub target: Target,
    /// For each parameter, what the text allows; `None` if it says nothing.
    pub slots: Vec<Option<Vec<Value>>>,
    /// Among claims that can all be true, the highest wins.
    pub rank: usize,
    /// The action's case whose words it was read from.
    pub case: Option<usize>,
}

impl Claim {
    pub fn new(target: Target, world: &World) -> Self {
        Self { target, slots: vec![None; target.params(world).len()], rank: 0, case: None }
    }

    pub fn is_bound(&self, slot: usize) -> bool {
        self.slots.get(slot).is_some_and(Option::is_some)
    }

    /// Takes a mention to be a slot's, if it can be. As an object, a plain pronoun is not the `doer`.
    pub fn bind(
        &mut self,
        slot: usize,
        mention: &Mention,
        doer: Option<ThingId>,
        cast: &Cast,
    ) -> bool {
        let Some(param) = self.target.params(cast.world).get(slot) else {
            return self.is_actor(slot, mention, cast.world);
        };
        let (kind, bound) = (cast.extents.things(&param.domain), &self.slots[slot]);
        let fits = |it: &Value| match bound {
            Some(values) => values.contains(it),
            None => it.thing().is_some_and(|it| kind.binary_search(&it).is_ok()),
        };
        let doer = doer.filter(|_| {
            bound.is_none() && mention.pronoun.is_some() && mention.cases.contains(&Case::Object)
        });
        for candidates in &mention.candidates {
            let others =
                || candidates.iter().copied().filter(|&it| Some(it) != doer).map(Value::Thing);
            let fitting: Vec<_> = others().filter(fits).collect();
            if !fitting.is_empty() {
                self.slots[slot] = Some(fitting);
                return true;
            }
            // `He` means the nearest man, whether or not that suits; `it` is looser.
            if others().next().is_some() && mention.pronoun != Some(Pronoun::It) && bound.is_none()
            {
                return false;
            }
        }
        false
    }

    /// The slots after an action's parameters are its actors.
    fn is_actor(&self, slot: usize, mention: &Mention, world: &World) -> bool {
        let Target::Event(action) = self.target else { return false };
        let actor = world[action].actors.get(slot - self.slots.len());
        mention.only().is_some_and(|thing| actor == Some(&Term::Thing(thing)))
    }

    /// Those who may be given the goal in a slot.
    pub fn recipients(&self, goal: usize, world: &World) -> Option<Vec<ThingId>> {
        let Target::Event(action) = self.target else { return None };
        let who = world[action].effects.iter().find_map(|effect| match effect {
            Effect::Assert(
                Literal { atom: Atom::Intends { who, goal: GoalPattern::Variable(it) }, .. },
                _,
            ) => (it.0 == goal).then_some(who),
            _ => None,
        });
        match *who? {
            Term::Thing(thing) => Some(vec![thing]),
            Term::Variable(it) => {
                Some(self.slots[it.0].as_ref()?.iter().filter_map(Value::thing).collect())
            }
        }
    }

    /// For each parameter, every thing that it may be. A goal that goes unsaid has no candidates.
    pub fn candidates(&self, cast: &Cast) -> Vec<Vec<Value>> {
        let all = |param: &Param| {
            cast.extents.things(&param.domain).iter().copied().map(Value::Thing).collect()
        };
        let slots = self.slots.iter().zip(self.target.params(cast.world));
        slots.map(|(slot, param)| slot.clone().unwrap_or_else(|| all(param))).collect()
    }

    /// The literals that a claim about a fact or an aim may mean.
    pub fn literals(&self, cast: &Cast) -> Vec<Literal<Fact>> {
        let (Target::Fact(predicate, positive) | Target::Aim(predicate, positive)) = self.target
        else {
            return Vec::new();
        };
        let literal = |args: Vec<Value>| {
            let args = args.iter().filter_map(Value::thing).collect();
            Literal { atom: Fact { predicate, args }, positive }
        };
        combinations(&self.candidates(cast), MOST_GOALS).into_iter().map(literal).collect()
    }
}

/// The first few ways to take one value from each list.
pub fn combinations(lists: &[Vec<Value>], most: usize) -> Vec<Vec<Value>> {
    lists.iter().fold(vec![Vec::new()], |starts, list| {
        let longer = starts.iter().flat_map(|start| {
            list.iter().map(move |it| [&start[..], std::slice::from_ref(it)].concat())
        });
        longer.take(most).collect()
    })
}
