//! Propositional literals, formulas, rules and states.

use std::ops::Not;

/// A numbered atom, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The literal that affirms or denies the atom with this number.
    pub fn new(atom: usize, positive: bool) -> Self {
        Self((atom as u32) << 1 | u32::from(!positive))
    }

    /// The atom's number.
    pub fn atom(self) -> usize {
        self.0 as usize >> 1
    }

    /// False for a negation.
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// A dense number for tables with a row for each literal.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The atoms that are true. It has no trailing zero words, so equal states compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(Vec<u64>);

impl State {
    /// Whether the literal is true.
    pub fn holds(&self, lit: Lit) -> bool {
        (self.word(lit.atom() / 64) >> (lit.atom() % 64) & 1 == 1) == lit.is_positive()
    }

    /// Whether each of the literals is true.
    pub fn holds_all(&self, lits: &[Lit]) -> bool {
        lits.iter().all(|&lit| self.holds(lit))
    }

    /// Makes the literal true.
    pub fn set(&mut self, lit: Lit) {
        if self.holds(lit) {
            return;
        }
        let word = lit.atom() / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] ^= 1 << (lit.atom() % 64);
        while self.0.pop_if(|word| *word == 0).is_some() {}
    }

    /// The literals that are true here and not in `other`, in order.
    pub fn changes_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Lit> + 'a {
        (0..self.0.len().max(other.0.len())).flat_map(move |index| {
            let word = self.word(index);
            let mut differing = word ^ other.word(index);
            std::iter::from_fn(move || {
                let bit = (differing != 0).then(|| differing.trailing_zeros() as usize)?;
                differing &= differing - 1;
                Some(Lit::new(index * 64 + bit, word >> bit & 1 == 1))
            })
        })
    }

    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

/// A condition with no variables, and negation only in its literals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    /// The literal is true.
    Lit(Lit),
    /// Each part holds.
    All(Vec<Formula>),
    /// Some part holds.
    Any(Vec<Formula>),
}

impl Formula {
    /// Always true.
    pub const TRUE: Self = Self::All(Vec::new());
    /// Never true.
    pub const FALSE: Self = Self::Any(Vec::new());

    /// The conjunction, flattened.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => flat.extend(inner),
                part if part == Self::FALSE => return part,
                part => flat.push(part),
            }
        }
        Self::All(flat)
    }

    /// The disjunction, flattened. A part that is always true does not absorb the others, because
    /// a step needs every true branch.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => flat.extend(inner),
                part => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Any(flat) }
    }

    /// Its value, given that of each literal.
    pub fn evaluate(&self, holds: &impl Fn(Lit) -> bool) -> bool {
        match self {
            Self::Lit(lit) => holds(*lit),
            Self::All(parts) => parts.iter().all(|part| part.evaluate(holds)),
            Self::Any(parts) => parts.iter().any(|part| part.evaluate(holds)),
        }
    }

    /// Whether it is true in a state.
    pub fn holds(&self, state: &State) -> bool {
        self.evaluate(&|lit| state.holds(lit))
    }

    /// Adds the literals that a true formula rests on: those of every true branch.
    pub fn needs(&self, state: &State, needs: &mut Vec<Lit>) {
        match self {
            Self::Lit(lit) => needs.push(*lit),
            Self::All(parts) => parts.iter().for_each(|part| part.needs(state, needs)),
            Self::Any(parts) => (parts.iter().filter(|part| part.holds(state)))
                .for_each(|part| part.needs(state, needs)),
        }
    }

    /// Adds every literal in it.
    pub fn lits(&self, lits: &mut Vec<Lit>) {
        match self {
            Self::Lit(lit) => lits.push(*lit),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.lits(lits)),
        }
    }

    /// The parts that must all hold.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    /// The same formula with each literal replaced.
    pub fn map(&self, replace: &impl Fn(Lit) -> Self) -> Self {
        match self {
            Self::Lit(lit) => replace(*lit),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.map(replace))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.map(replace))),
        }
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::Lit(lit) => Formula::Lit(!*lit),
            Formula::All(parts) => Formula::any(parts.iter().map(Not::not)),
            Formula::Any(parts) => Formula::all(parts.iter().map(Not::not)),
        }
    }
}

/// The literals that an effect asserts, if a condition held beforehand.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// [`Formula::TRUE`] for a plain effect.
    pub condition: Formula,
    /// What is asserted.
    pub lits: Vec<Lit>,
    /// The part of the condition that only works out a number's new value, and so is no need.
    pub arithmetic: Option<Lit>,
}

impl Outcome {
    /// One with no condition.
    pub(super) fn plain(lits: Vec<Lit>) -> Self {
        Self { condition: Formula::TRUE, lits, arithmetic: None }
    }

    /// Adds the literals that `list` finds in its condition, less the arithmetic.
    pub(super) fn needs(&self, needs: &mut Vec<Lit>, list: impl Fn(&Formula, &mut Vec<Lit>)) {
        let first = needs.len();
        list(&self.condition, needs);
        if let Some(at) = needs[first..].iter().position(|&lit| Some(lit) == self.arithmetic) {
            needs.remove(first + at);
        }
    }
}

/// A condition with its effects: the body of a step, or a trigger for particular things.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// When it applies.
    pub condition: Formula,
    /// What it asserts.
    pub outcomes: Vec<Outcome>,
}

impl Rule {
    /// Every literal in its conditions.
    pub fn reads(&self) -> Vec<Lit> {
        let mut lits = Vec::new();
        self.condition.lits(&mut lits);
        self.outcomes.iter().for_each(|outcome| outcome.condition.lits(&mut lits));
        lits
    }

    /// Those of them that it can need.
    pub(super) fn needs(&self) -> Vec<Lit> {
        let mut lits = Vec::new();
        self.condition.lits(&mut lits);
        self.outcomes.iter().for_each(|outcome| outcome.needs(&mut lits, Formula::lits));
        lits
    }

    /// Every literal that it can assert.
    pub fn writes(&self) -> impl Iterator<Item = Lit> {
        self.outcomes.iter().flat_map(|outcome| outcome.lits.iter().copied())
    }

    /// Roughly how many literals it has.
    pub(crate) fn size(&self) -> usize {
        self.condition.conjuncts().len() + self.writes().count()
    }

    /// Replaces the literals whose value is known, and drops what can then never happen.
    pub(super) fn simplify(&mut self, known: &impl Fn(Lit) -> Option<Formula>) {
        let conditions = self.outcomes.iter_mut().map(|outcome| &mut outcome.condition);
        for condition in conditions.chain([&mut self.condition]) {
            *condition = condition.map(&|lit| known(lit).unwrap_or(Formula::Lit(lit)));
        }
        let possible = self.condition != Formula::FALSE;
        self.outcomes.retain(|outcome| possible && outcome.condition != Formula::FALSE);
    }
}
