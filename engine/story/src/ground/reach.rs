//! The literals that might be true, if nothing is ever undone.

use super::{Lit, Rule, State};

/// A growing set of literals that starts as one state.
#[derive(Clone, Debug)]
pub struct Reach {
    /// The atoms that might be true.
    ever: State,
    /// The atoms that cannot be false.
    always: State,
    size: usize,
}

impl Reach {
    /// The literals of a state.
    pub fn new(state: &State) -> Self {
        Self { ever: state.clone(), always: state.clone(), size: 0 }
    }

    /// Whether the literal might be true.
    pub fn allows(&self, lit: Lit) -> bool {
        if lit.is_positive() { self.ever.holds(lit) } else { self.always.holds(lit) }
    }

    /// Adds a literal.
    pub fn add(&mut self, lit: Lit) {
        if !self.allows(lit) {
            self.size += 1;
            if lit.is_positive() { self.ever.set(lit) } else { self.always.set(lit) }
        }
    }

    /// How many literals have been added.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds what a rule might assert, and says whether it has no more to give.
    pub fn fire(&mut self, rule: &Rule) -> bool {
        if !rule.condition.evaluate(&|lit| self.allows(lit)) {
            return false;
        }
        let mut spent = true;
        for outcome in &rule.outcomes {
            if outcome.condition.evaluate(&|lit| self.allows(lit)) {
                outcome.lits.iter().for_each(|&lit| self.add(lit));
            } else {
                spent = false;
            }
        }
        spent
    }
}
