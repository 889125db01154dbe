//! The plain facts that comparisons and changes become. [`storyloom_story::Number`] has the encoding.

use storyloom_story::{
    Atom, Bound, Condition, Effect, Fact, Literal, Origin, Quantity, Term, World,
};

use super::number::{Amount, Change, Comparison};

/// Turns numbers, whose variables have their positions by now, into facts.
pub(super) struct Encoder<'a> {
    pub world: &'a World,
    pub origin: &'a Origin,
}

impl Encoder<'_> {
    /// The one literal that a comparison with a fixed amount comes to, or whether it always holds.
    pub fn literal(&self, it: &Comparison<Term>) -> Option<Result<Literal<Fact<Term>>, bool>> {
        match (&it.greater, &it.lesser) {
            (Amount::Of(of), Amount::Fixed(least)) => {
                Some(self.world.bounded(of, Bound::AtLeast(least + it.margin)))
            }
            (Amount::Fixed(most), Amount::Of(of)) => {
                Some(self.world.bounded(of, Bound::AtMost(most - it.margin)))
            }
            _ => None,
        }
    }

    pub fn comparison(&self, it: &Comparison<Term>) -> Condition {
        match (&it.greater, &it.lesser) {
            // Some value lies between the two.
            (Amount::Of(greater), Amount::Of(lesser)) => {
                let number = &self.world[lesser.number];
                let between = (number.min..=number.max).filter_map(|value| {
                    self.within(&[
                        (greater, Bound::AtLeast(value + it.margin)),
                        (lesser, Bound::AtMost(value)),
                    ])
                });
                Condition::Any(between.collect())
            }
            _ => self.condition(self.literal(it).unwrap_or(Err(false))),
        }
    }

    pub fn change(&self, of: &Quantity<Term>, how: Change, amount: &Amount<Term>) -> Vec<Effect> {
        let by = match amount {
            Amount::Fixed(by) => *by,
            Amount::Of(source) => {
                let number = &self.world[source.number];
                let cases = (number.min..=number.max).filter_map(|value| {
                    let is = self.within(&[
                        (source, Bound::AtLeast(value)),
                        (source, Bound::AtMost(value)),
                    ])?;
                    Some(Effect::When(is, self.change(of, how, &Amount::Fixed(value))))
                });
                return cases.collect();
            }
        };
        let rise = match how {
            Change::Set => {
                return self.world.valued(of, by).into_iter().map(|it| self.assert(it)).collect();
            }
            Change::Add => by,
            Change::Subtract => -by,
        };
        // What was at least 2 is at least 3 after a rise of 1, and likewise downwards.
        let effects = self.world[of.number].levels().filter(|_| rise != 0).filter_map(|level| {
            let (before, after) = match rise > 0 {
                true => (Bound::AtLeast(level - rise), Bound::AtLeast(level)),
                false => (Bound::AtMost(level - 1 - rise), Bound::AtMost(level - 1)),
            };
            let effect = self.assert(self.world.bounded(of, after).ok()?);
            match self.world.bounded(of, before) {
                Err(always) => always.then_some(effect),
                literal => Some(Effect::When(self.condition(literal), vec![effect])),
            }
        });
        effects.collect()
    }

    /// That all these bounds are met, unless one never is.
    fn within(&self, bounds: &[(&Quantity<Term>, Bound)]) -> Option<Condition> {
        let literals =
            Vec::from_iter(bounds.iter().map(|&(of, bound)| self.world.bounded(of, bound)));
        let possible = !literals.contains(&Err(false));
        let open = literals.into_iter().filter(|it| it.is_ok());
        possible.then(|| Condition::All(open.map(|it| self.condition(it)).collect()))
    }

    fn condition(&self, literal: Result<Literal<Fact<Term>>, bool>) -> Condition {
        match literal {
            Ok(Literal { atom, positive }) => {
                let atom = Condition::Atom(Atom::Fact(atom), self.origin.clone());
                if positive { atom } else { Condition::Not(atom.into()) }
            }
            Err(true) => Condition::All(Vec::new()),
            Err(false) => Condition::Any(Vec::new()),
        }
    }

    fn assert(&self, Literal { atom, positive }: Literal<Fact<Term>>) -> Effect {
        Effect::Assert(Literal { atom: Atom::Fact(atom), positive }, self.origin.clone())
    }
}
