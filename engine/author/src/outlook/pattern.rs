//! Literals whose arguments may be left open.

use std::rc::Rc;

use storyloom_story::{
    Atom, AtomPattern, Fact, Literal, Param, PredicateId, Term, ThingId, ground::Extents,
};

/// The things that an argument may be, in order. A goal variable has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range(pub Rc<[ThingId]>);

impl Range {
    pub fn one(thing: ThingId) -> Self {
        Self([thing].into())
    }

    pub fn of(param: &Param, extents: &Extents) -> Self {
        Self(extents.things(&param.domain).into())
    }

    pub fn of_term(term: Term, scope: &[Self]) -> Self {
        match term {
            Term::Thing(thing) => Self::one(thing),
            Term::Variable(variable) => scope[variable.0].clone(),
        }
    }

    pub fn only(&self) -> Option<ThingId> {
        if let [only] = *self.0 { Some(only) } else { None }
    }

    pub fn has(&self, thing: ThingId) -> bool {
        self.0.binary_search(&thing).is_ok()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().any(|&thing| other.has(thing))
    }

    pub fn within(&self, other: &Self) -> Self {
        Self(self.0.iter().copied().filter(|&thing| other.has(thing)).collect())
    }
}

/// What a pattern says of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Fact(PredicateId),
    /// That a character has some goal.
    Motive,
}

impl Relation {
    /// An atom with its goal forgotten. Nothing is kept of a delegation.
    pub fn of<T: Copy, G>(atom: &Atom<T, G>) -> Option<(Self, Vec<T>)> {
        match atom {
            Atom::Fact(fact) => Some((Self::Fact(fact.predicate), fact.args.clone())),
            Atom::Intends { who, .. } => Some((Self::Motive, vec![*who])),
            Atom::Delegated { .. } => None,
        }
    }
}

/// A set of literals. It holds if any one of them does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub relation: Relation,
    pub positive: bool,
    pub args: Vec<Range>,
}

impl Pattern {
    /// A pattern that holds whenever this literal does, if there is one.
    pub fn of(atom: &AtomPattern, positive: bool, scope: &[Range]) -> Option<Self> {
        let (relation, terms) = Relation::of(atom)?;
        let args = terms.into_iter().map(|term| Range::of_term(term, scope)).collect();
        (positive || relation != Relation::Motive).then_some(Self { relation, positive, args })
    }

    pub fn exactly(Literal { atom, positive }: &Literal<Fact>) -> Self {
        let args = atom.args.iter().copied().map(Range::one).collect();
        Self { relation: Relation::Fact(atom.predicate), positive: *positive, args }
    }

    pub fn motive(who: Range) -> Self {
        Self { relation: Relation::Motive, positive: true, args: vec![who] }
    }

    /// Whether these are the arguments of one of its literals.
    pub fn takes(&self, args: &[ThingId]) -> bool {
        self.args.iter().zip(args).all(|(range, &thing)| range.has(thing))
    }

    pub fn has(&self, literal: &Literal) -> bool {
        let fits = |(relation, args): (_, Vec<_>)| relation == self.relation && self.takes(&args);
        literal.positive == self.positive && Relation::of(&literal.atom).is_some_and(fits)
    }

    /// Whether it has all of the other's literals.
    pub fn covers(&self, other: &Self) -> bool {
        let mut args = self.args.iter().zip(&other.args);
        (self.relation, self.positive) == (other.relation, other.positive)
            && args.all(|(own, other)| other.0.iter().all(|&thing| own.has(thing)))
    }
}
