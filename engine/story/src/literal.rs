//! What can be true at one moment of a story.
//!
//! The types are generic in their arguments, so that the patterns in an action, which have
//! variables, share their shape.

use serde::{Deserialize, Serialize};

use crate::{PredicateId, ThingId};

/// A predicate with its arguments: `(at ada mill)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact<T = ThingId> {
    /// The relation.
    pub predicate: PredicateId,
    /// What it relates.
    pub args: Vec<T>,
}

/// A fact about the world, or about a character's mind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Atom<T = ThingId, G = Goal> {
    /// A fact about the world.
    Fact(Fact<T>),
    /// A motive.
    Intends {
        /// The character.
        who: T,
        /// What the character wants.
        goal: G,
    },
    /// A record that one character has passed a goal to another.
    Delegated {
        /// Who gave the order.
        by: T,
        /// What was asked for.
        goal: G,
        /// Who was given it.
        to: T,
    },
}

/// An atom, or its negation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal<A = Atom> {
    /// What is affirmed or denied.
    pub atom: A,
    /// False for a negation.
    pub positive: bool,
}

impl<A> Literal<A> {
    /// The literal that holds when this one does not.
    pub fn negated(self) -> Self {
        Self { atom: self.atom, positive: !self.positive }
    }
}

impl From<Literal<Fact>> for Literal {
    fn from(literal: Literal<Fact>) -> Self {
        Self { atom: Atom::Fact(literal.atom), positive: literal.positive }
    }
}

/// What a character can want: literals about the world, all at once.
///
/// They are kept sorted, so that equal goals compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Goal(Vec<Literal<Fact>>);

impl Goal {
    /// The parts of the goal.
    pub fn literals(&self) -> &[Literal<Fact>] {
        &self.0
    }
}

impl FromIterator<Literal<Fact>> for Goal {
    fn from_iter<I: IntoIterator<Item = Literal<Fact>>>(literals: I) -> Self {
        let mut literals: Vec<_> = literals.into_iter().collect();
        literals.sort();
        literals.dedup();
        Self(literals)
    }
}

/// An argument of a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    /// A character, place or object.
    Thing(ThingId),
    /// A goal that the step passes on, as an order does. It is always one literal.
    Goal(Literal<Fact>),
}

impl Value {
    /// The thing, unless it is a goal.
    pub fn thing(&self) -> Option<ThingId> {
        match self {
            Self::Thing(thing) => Some(*thing),
            Self::Goal(_) => None,
        }
    }
}
