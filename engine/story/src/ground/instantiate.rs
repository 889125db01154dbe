//! Turns conditions and effects into formulas over numbered atoms.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Extents, Formula, Intention, Lit, Minds, Outcome, minds::Delegation};
use crate::{Atom, Condition, Effect, Fact, Goal, Literal, PredicateId, Status, Value, World};

/// The atoms met so far, numbered in that order.
#[derive(Clone, Debug)]
pub(super) struct Atoms {
    pub numbered: IndexSet<Atom, FxBuildHasher>,
    pub minds: Minds,
    /// For a bound on a number, the next looser one: by predicate and sign, and as numbered.
    ladder: FxHashMap<(PredicateId, bool), (PredicateId, bool)>,
    looser: FxHashMap<Lit, Lit>,
}

impl Atoms {
    pub fn new(world: &World) -> Self {
        let signed = (0..world.predicates.len())
            .flat_map(|it| [true, false].map(|sign| (PredicateId(it), sign)));
        let ladder = signed.filter_map(|it| Some((it, world.looser(it.0, it.1)?))).collect();
        let (numbered, minds, looser) = Default::default();
        Self { numbered, minds, ladder, looser }
    }

    /// Adds the looser bounds that those among these literals imply.
    pub fn add_implied(&self, lits: &mut Vec<Lit>) {
        let mut next = 0;
        while let Some(lit) = lits.get(next).filter(|_| !self.looser.is_empty()) {
            lits.extend(self.looser.get(lit).filter(|it| !lits.contains(it)));
            next += 1;
        }
    }

    /// Whether a literal is a bound that its number's default meets.
    pub fn is_usual_bound(&self, lit: Lit) -> bool {
        !lit.is_positive() && (self.looser.contains_key(&lit) || self.looser.contains_key(&!lit))
    }

    /// A literal's number. A new intention or delegation is also noted in `minds`.
    pub fn lit(&mut self, literal: Literal) -> Lit {
        let (number, new) = self.numbered.insert_full(literal.atom);
        for positive in [true, false].into_iter().filter(|_| new) {
            if let Atom::Fact(fact) = &self.numbered[number]
                && let Some(&(predicate, sign)) = self.ladder.get(&(fact.predicate, positive))
            {
                let atom = Atom::Fact(Fact { predicate, args: fact.args.clone() });
                let looser = self.lit(Literal { atom, positive: sign });
                self.looser.insert(Lit::new(number, positive), looser);
            }
        }
        if new && !matches!(self.numbered[number], Atom::Fact(_)) {
            let (atom, lit) = (self.numbered[number].clone(), Lit::new(number, true));
            let mut lits = |goal: &Goal| {
                let parts = goal.literals().iter().map(|part| self.lit(part.clone().into()));
                let mut lits = Vec::from_iter(parts);
                self.add_implied(&mut lits);
                lits.into()
            };
            match atom {
                Atom::Intends { who, goal } => {
                    let goal = lits(&goal);
                    self.minds.add_intention(Intention { lit, actor: who, goal });
                }
                Atom::Delegated { by, goal, to } => {
                    let goal = lits(&goal);
                    self.minds.add_delegation(goal, Delegation { lit, by, to });
                }
                Atom::Fact(_) => {}
            }
        }
        Lit::new(number, literal.positive)
    }

    /// Whether a fact, or its negation, passes a test. One that has no number is false.
    pub fn admits(&self, fact: Fact, positive: bool, test: impl Fn(Lit) -> bool) -> bool {
        let number = self.numbered.get_index_of(&Atom::Fact(fact));
        number.map_or(!positive, |number| test(Lit::new(number, positive)))
    }

    /// The condition, or if not `positive` its negation, with quantifiers expanded.
    pub fn formula(
        &mut self,
        extents: &Extents,
        condition: &Condition,
        positive: bool,
        scope: &mut Vec<Value>,
    ) -> Formula {
        let mut parts = Vec::new();
        match condition {
            Condition::Atom(atom, _) => {
                return Formula::Lit(self.lit(Literal { atom: atom.bind(scope), positive }));
            }
            Condition::Goal(variable) => {
                let goal = self.lit(variable.goal(scope).into());
                return Formula::Lit(if positive { goal } else { !goal });
            }
            Condition::Equal(left, right) => {
                let holds = (left.bind(scope) == right.bind(scope)) == positive;
                return if holds { Formula::TRUE } else { Formula::FALSE };
            }
            Condition::Not(inner) => return self.formula(extents, inner, !positive, scope),
            Condition::All(inner) | Condition::Any(inner) => {
                parts.extend(inner.iter().map(|part| self.formula(extents, part, positive, scope)));
            }
            Condition::ForAll(params, inner) | Condition::Exists(params, inner) => {
                extents.each(params, scope, &mut |scope| {
                    parts.push(self.formula(extents, inner, positive, scope));
                });
            }
        }
        let universal = matches!(condition, Condition::All(_) | Condition::ForAll(..));
        if universal == positive { Formula::all(parts) } else { Formula::any(parts) }
    }

    /// The effects, grouped by the condition that each lies under.
    pub fn outcomes(
        &mut self,
        world: &World,
        extents: &Extents,
        effects: &[Effect],
        scope: &mut Vec<Value>,
    ) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::plain(Vec::new())];
        self.gather(world, extents, effects, scope, 0, &mut outcomes);
        outcomes.retain(|outcome| !outcome.lits.is_empty());
        outcomes
    }

    /// Adds effects to the outcome at index `within`, and a new outcome for each condition.
    fn gather(
        &mut self,
        world: &World,
        extents: &Extents,
        effects: &[Effect],
        scope: &mut Vec<Value>,
        within: usize,
        outcomes: &mut Vec<Outcome>,
    ) {
        for effect in effects {
            match effect {
                Effect::Assert(Literal { atom, positive }, _) => {
                    let literal = Literal { atom: atom.bind(scope), positive: *positive };
                    outcomes[within].lits.push(self.lit(literal));
                }
                Effect::Goal(goal) => {
                    let literals = world.literals_for(&Status::Fact(goal.goal(scope)));
                    outcomes[within]
                        .lits
                        .extend(literals.into_iter().map(|it| self.lit(it.into())));
                }
                Effect::When(condition, inner) => {
                    let is_arithmetic = world.is_arithmetic(condition, inner);
                    let condition = self.formula(extents, condition, true, scope);
                    let arithmetic = match condition {
                        Formula::Lit(lit) if is_arithmetic => Some(lit),
                        _ => None,
                    };
                    let condition = Formula::all([outcomes[within].condition.clone(), condition]);
                    if condition != Formula::FALSE {
                        outcomes.push(Outcome { condition, lits: Vec::new(), arithmetic });
                        self.gather(world, extents, inner, scope, outcomes.len() - 1, outcomes);
                    }
                }
                Effect::ForAll(params, inner) => extents.each(params, scope, &mut |scope| {
                    self.gather(world, extents, inner, scope, within, outcomes);
                }),
            }
        }
    }
}
