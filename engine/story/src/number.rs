//! Small bounded numbers, which planners see as plain facts.
//!
//! A number has one predicate for each value but its least. That of a value above the default says
//! "at least this", and any other says "below this", so a state with no facts has the default.
//! Nothing that a user reads should show these predicates: [`World::bound`] turns them back.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    Atom, Condition, Effect, Fact, Literal, NumberId, Origin, Param, PredicateId, ThingId, Wording,
    World,
};

/// A whole number within bounds, for each choice of its arguments: `gold(who)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    /// Its name, which no other number and no fact has.
    pub name: String,
    /// What it is a number of.
    pub params: Vec<Param>,
    /// Its least value.
    pub min: i32,
    /// Its greatest value, which is above the least.
    pub max: i32,
    /// Its value unless the start says otherwise.
    pub default: i32,
    /// The predicate for `min + 1`. Those for the greater values follow it in order.
    pub first: PredicateId,
    /// How to tell it. In each template its own name stands for the amount.
    pub wording: Wording,
    /// Where it was declared.
    pub origin: Origin,
}

/// A number with its arguments: `(gold Ada)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity<T = ThingId> {
    /// Which number.
    pub number: NumberId,
    /// Whose.
    pub args: Vec<T>,
}

/// What a literal of one of a number's predicates says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bound {
    /// The number is this or more.
    AtLeast(i32),
    /// The number is this or less.
    AtMost(i32),
}

impl Bound {
    /// Whether any value within this bound is within the other.
    pub fn implies(self, other: Self) -> bool {
        match (self, other) {
            (Self::AtLeast(own), Self::AtLeast(other)) => own >= other,
            (Self::AtMost(own), Self::AtMost(other)) => own <= other,
            _ => false,
        }
    }
}

impl Number {
    /// The most that a number's greatest value can be above its least.
    pub const WIDEST: i32 = 20;

    /// The values that have a predicate.
    pub fn levels(&self) -> RangeInclusive<i32> {
        self.min + 1..=self.max
    }
}

impl World {
    /// The predicates that are no part of a number.
    pub fn plain_predicates(&self) -> impl Iterator<Item = PredicateId> + Clone {
        (0..self.predicates.len()).map(PredicateId).filter(|&it| self.bound(it, true).is_none())
    }

    /// The number that a predicate belongs to, and the bound that it sets if true, or if not `positive` if false.
    pub fn bound(&self, predicate: PredicateId, positive: bool) -> Option<(NumberId, Bound)> {
        let index = self.numbers.partition_point(|it| it.first <= predicate).checked_sub(1)?;
        let number = &self.numbers[index];
        let offset = i32::try_from(predicate.0 - number.first.0).ok()?;
        let level = Some(number.min + 1 + offset).filter(|&it| it <= number.max)?;
        let bound = match positive == (level > number.default) {
            true => Bound::AtLeast(level),
            false => Bound::AtMost(level - 1),
        };
        Some((NumberId(index), bound))
    }

    /// The literal that sets a bound, or else whether the bound is always met or never.
    pub fn bounded<T: Clone>(
        &self,
        of: &Quantity<T>,
        bound: Bound,
    ) -> Result<Literal<Fact<T>>, bool> {
        let number = &self[of.number];
        let (level, reached) = match bound {
            Bound::AtLeast(least) => (least, true),
            Bound::AtMost(most) => (most.saturating_add(1), false),
        };
        if !number.levels().contains(&level) {
            return Err((level <= number.min) == reached);
        }
        let predicate = PredicateId(number.first.0 + (level - number.min - 1) as usize);
        let atom = Fact { predicate, args: of.args.clone() };
        Ok(Literal { atom, positive: reached == (level > number.default) })
    }

    /// The predicate and sign of the bound that is looser by one than this, unless that is always met.
    pub(crate) fn looser(
        &self,
        predicate: PredicateId,
        positive: bool,
    ) -> Option<(PredicateId, bool)> {
        let (number, bound) = self.bound(predicate, positive)?;
        let looser = match bound {
            Bound::AtLeast(least) => Bound::AtLeast(least - 1),
            Bound::AtMost(most) => Bound::AtMost(most + 1),
        };
        let literal =
            self.bounded::<ThingId>(&Quantity { number, args: Vec::new() }, looser).ok()?;
        Some((literal.atom.predicate, literal.positive))
    }

    /// Whether a conditional effect is the arithmetic of a change: one bound that leads to a tighter.
    pub fn is_arithmetic(&self, condition: &Condition, effects: &[Effect]) -> bool {
        let (condition, held) = match condition {
            Condition::Not(inner) => (&**inner, false),
            plain => (plain, true),
        };
        match (condition, effects) {
            (
                Condition::Atom(Atom::Fact(before), _),
                [Effect::Assert(Literal { atom: Atom::Fact(after), positive }, _)],
            ) => self.outdoes((after, *positive), (before, held)),
            _ => false,
        }
    }

    /// The literals that a step asserts to give a number a value: every one of them that is then true.
    pub fn valued<T: Clone>(&self, of: &Quantity<T>, value: i32) -> Vec<Literal<Fact<T>>> {
        let bound =
            |level| if level <= value { Bound::AtLeast(level) } else { Bound::AtMost(level - 1) };
        self[of.number].levels().filter_map(|level| self.bounded(of, bound(level)).ok()).collect()
    }

    /// A number's value in the state where just these facts hold.
    pub fn value(&self, of: &Quantity, holds: impl Fn(&Fact) -> bool) -> i32 {
        let number = &self[of.number];
        let reached = |&level: &i32| {
            self.bounded(of, Bound::AtLeast(level)).is_ok_and(|it| holds(&it.atom) == it.positive)
        };
        number.levels().rfind(reached).unwrap_or(number.min)
    }

    /// Whether one literal bounds a number more tightly than another does, so that the other goes
    /// without saying.
    pub fn outdoes<T: PartialEq>(&self, one: (&Fact<T>, bool), other: (&Fact<T>, bool)) -> bool {
        let bounds = self.bound(one.0.predicate, one.1).zip(self.bound(other.0.predicate, other.1));
        bounds.is_some_and(|((own, tight), (number, loose))| {
            own == number && one.0.args == other.0.args && tight != loose && tight.implies(loose)
        })
    }
}
