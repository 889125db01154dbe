//! Conditions and effects, with variables.

use serde::{Deserialize, Serialize};

use crate::{Atom, Fact, Literal, Origin, Param, ThingId};

/// A position among the variables in scope: first the parameters of the action or trigger, then
/// those of each enclosing quantifier, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variable(pub usize);

/// A thing, or a variable that stands for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    /// A particular thing.
    Thing(ThingId),
    /// Whatever the variable is bound to.
    Variable(Variable),
}

/// A goal with variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GoalPattern {
    /// The goal that was passed as an argument.
    Variable(Variable),
    /// All of these at once.
    Literals(Vec<Literal<Fact<Term>>>),
}

/// An atom with variables.
pub type AtomPattern = Atom<Term, GoalPattern>;

/// What must hold for an action, a trigger, a conditional effect or the ending.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// The atom is true.
    Atom(AtomPattern, Origin),
    /// The goal that was passed as an argument is true.
    Goal(Variable),
    /// The two are the same thing.
    Equal(Term, Term),
    /// The condition is false.
    Not(Box<Condition>),
    /// Each holds. The empty list is always true.
    All(Vec<Condition>),
    /// At least one holds.
    Any(Vec<Condition>),
    /// It holds however the new variables are bound.
    ForAll(Vec<Param>, Box<Condition>),
    /// It holds for some binding of the new variables.
    Exists(Vec<Param>, Box<Condition>),
}

/// What an action or a trigger changes, or what the start sets up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// The literal becomes true.
    Assert(Literal<AtomPattern>, Origin),
    /// The goal that was passed as an argument becomes true.
    Goal(Variable),
    /// The effects follow if the condition held beforehand.
    When(Condition, Vec<Effect>),
    /// The effects follow for each binding of the new variables.
    ForAll(Vec<Param>, Vec<Effect>),
}
