//! Turns a formula into a world's condition or goal, with positions for its variables.

use mlua::Result;
use storyloom_story::{
    Atom, AtomPattern, Condition, Domain, Fact, GoalPattern, Literal, Origin, Param, PredicateId,
    Quantity, Term, Variable,
};

use super::{
    draft::Draft,
    encode::Encoder,
    formula::{Argument, Formula, Shape},
    number::{Amount, Comparison},
};

/// The variables that a formula may use. Each method gives nothing for a part that is a mistake.
pub(super) struct Scope<'a> {
    pub draft: &'a Draft,
    /// What messages call the action, trigger, start or ending.
    owner: String,
    pub params: Vec<Param>,
    /// A variable that stands for a term, unless one from this position on has its name.
    alias: Option<(Param, Term, usize)>,
}

impl<'a> Scope<'a> {
    pub fn new(draft: &'a Draft, owner: String, params: &[Param]) -> Self {
        Self { draft, owner, params: params.to_vec(), alias: None }
    }

    pub fn condition(&mut self, formula: &Formula) -> Result<Option<Condition>> {
        self.draft.spend(1)?;
        let origin = &formula.origin;
        Ok(match &formula.shape {
            Shape::Fact(..) | Shape::Wants { .. } | Shape::Delegated { .. } => {
                self.atom(formula)?.map(|atom| Condition::Atom(atom, origin.clone()))
            }
            Shape::Goal(param) => self.variable(param, origin)?.map(Condition::Goal),
            Shape::Same(a, b) => {
                let pair = self.term(a, origin)?.zip(self.term(b, origin)?);
                pair.map(|(a, b)| Condition::Equal(a, b))
            }
            Shape::No(inner) => self.condition(inner)?.map(|inner| Condition::Not(inner.into())),
            Shape::All(parts) => Some(Condition::All(self.conditions(parts)?)),
            Shape::Either(parts) => Some(Condition::Any(self.conditions(parts)?)),
            Shape::Every(params, body) => self
                .within(params, |scope| scope.condition(body))?
                .map(|body| Condition::ForAll(params.clone(), body.into())),
            Shape::Some(params, body) => self
                .within(params, |scope| scope.condition(body))?
                .map(|body| Condition::Exists(params.clone(), body.into())),
            Shape::When(condition, body) => {
                let pair = self.condition(condition)?.zip(self.condition(body)?);
                pair.map(|(given, then)| Condition::Any(vec![Condition::Not(given.into()), then]))
            }
            Shape::Compare(it) => {
                let it = self.comparison(it, origin)?;
                it.map(|it| Encoder { world: &self.draft.world(), origin }.comparison(&it))
            }
            Shape::Require(_) => None,
            Shape::Change(..) => {
                let message = "this changes a number, so it belongs in `makes`; \
                               to test one, write `at_least`, `at_most` or `exactly`";
                self.draft.mistake(origin, message).map(|()| None)?
            }
        })
    }

    fn conditions(&mut self, parts: &[std::rc::Rc<Formula>]) -> Result<Vec<Condition>> {
        parts.iter().filter_map(|part| self.condition(part).transpose()).collect()
    }

    /// What a condition on a variable says of a term. Unless the term always `fits` the variable's
    /// kind, it holds of anything else.
    pub fn condition_of(
        &mut self,
        term: Term,
        param: &Param,
        formula: &Formula,
        fits: bool,
    ) -> Result<Option<Condition>> {
        let (params, at) = (std::slice::from_ref(param), self.params.len());
        if fits {
            self.alias = Some((param.clone(), term, at));
            return self.condition(formula);
        }
        let other = Condition::Not(Condition::Equal(Term::Variable(Variable(at)), term).into());
        let body = self.within(params, |scope| scope.condition(formula))?;
        Ok(body
            .map(|it| Condition::ForAll(params.to_vec(), Condition::Any(vec![other, it]).into())))
    }

    pub fn quantity(
        &self,
        of: &Quantity<Argument>,
        origin: &Origin,
    ) -> Result<Option<Quantity<Term>>> {
        Ok(self.terms(&of.args, origin)?.map(|args| Quantity { number: of.number, args }))
    }

    pub fn amount(&self, amount: &Amount, origin: &Origin) -> Result<Option<Amount<Term>>> {
        Ok(match amount {
            Amount::Fixed(value) => Some(Amount::Fixed(*value)),
            Amount::Of(of) => self.quantity(of, origin)?.map(Amount::Of),
        })
    }

    fn comparison(&self, it: &Comparison, origin: &Origin) -> Result<Option<Comparison<Term>>> {
        let pair = self.amount(&it.greater, origin)?.zip(self.amount(&it.lesser, origin)?);
        Ok(pair.map(|(greater, lesser)| Comparison { greater, lesser, margin: it.margin }))
    }

    pub fn atom(&self, formula: &Formula) -> Result<Option<AtomPattern>> {
        let origin = &formula.origin;
        Ok(match &formula.shape {
            Shape::Fact(predicate, args) => self.fact(*predicate, args, origin)?.map(Atom::Fact),
            Shape::Wants { who, goal } => {
                let pair = self.term(who, origin)?.zip(self.goal(goal)?);
                pair.map(|(who, goal)| Atom::Intends { who, goal })
            }
            Shape::Delegated { by, goal, to } => {
                let all = self.term(by, origin)?.zip(self.goal(goal)?).zip(self.term(to, origin)?);
                all.map(|((by, goal), to)| Atom::Delegated { by, goal, to })
            }
            Shape::Compare(_) => {
                let message = "a comparison can be tested but not made true; \
                               write `set`, `add` or `subtract`";
                self.draft.mistake(origin, message).map(|()| None)?
            }
            _ => {
                let message = "this can be tested but not made true; \
                               an effect is a fact, `wants`, `delegated`, or `no` of one of them";
                self.draft.mistake(origin, message).map(|()| None)?
            }
        })
    }

    fn goal(&self, formula: &Formula) -> Result<Option<GoalPattern>> {
        if let Shape::Goal(param) = &formula.shape {
            return Ok(self.variable(param, &formula.origin)?.map(GoalPattern::Variable));
        }
        let mut literals = Vec::new();
        self.goal_literals(formula, &mut literals)?;
        if literals.is_empty() {
            self.draft.mistake(&formula.origin, "this is always so, and cannot be a goal")?;
            return Ok(None);
        }
        Ok(literals.into_iter().collect::<Option<_>>().map(GoalPattern::Literals))
    }

    /// A goal as the argument of an event: one fact about particular things.
    pub fn task(&self, formula: &Formula) -> Result<Option<Literal<Fact>>> {
        let Some(GoalPattern::Literals(literals)) = self.goal(formula)? else { return Ok(None) };
        let [Literal { atom: Fact { predicate, args }, positive }] = &literals[..] else {
            let message = "the goal of an event is one fact, with or without `no`";
            return self.draft.mistake(&formula.origin, message).map(|()| None);
        };
        let things = args.iter().map(|term| match *term {
            Term::Thing(thing) => Some(thing),
            Term::Variable(_) => None,
        });
        let fact = things.collect::<Option<_>>().map(|args| Fact { predicate: *predicate, args });
        Ok(fact.map(|atom| Literal { atom, positive: *positive }))
    }

    fn goal_literals(
        &self,
        formula: &Formula,
        literals: &mut Vec<Option<Literal<Fact<Term>>>>,
    ) -> Result<()> {
        self.draft.spend(1)?;
        let (Formula { shape, origin, .. }, positive) = signed(formula);
        match shape {
            Shape::All(parts) if positive && !parts.is_empty() => {
                return parts.iter().try_for_each(|part| self.goal_literals(part, literals));
            }
            Shape::Fact(predicate, args) => {
                let fact = self.fact(*predicate, args, origin)?;
                literals.push(fact.map(|atom| Literal { atom, positive }));
            }
            Shape::Compare(it) => {
                let Some(it) = self.comparison(it, origin)? else {
                    literals.push(None);
                    return Ok(());
                };
                let literal = Encoder { world: &self.draft.world(), origin }.literal(&it);
                match literal {
                    Some(Ok(it)) => literals.push(Some(if positive { it } else { it.negated() })),
                    Some(Err(always)) if always == positive => {}
                    _ => {
                        literals.push(None);
                        let message = "a goal compares a number with a fixed amount that it can \
                                       reach, as in `at_least(gold(who), 3)`";
                        self.draft.mistake(origin, message)?;
                    }
                }
            }
            _ => {
                literals.push(None);
                let message = "a goal is one or more facts, each with or without `no`, or comparisons, \
                               or else one goal variable";
                self.draft.mistake(origin, message)?;
            }
        }
        Ok(())
    }

    fn fact(
        &self,
        predicate: PredicateId,
        args: &[Argument],
        origin: &Origin,
    ) -> Result<Option<Fact<Term>>> {
        Ok(self.terms(args, origin)?.map(|args| Fact { predicate, args }))
    }

    fn terms(&self, args: &[Argument], origin: &Origin) -> Result<Option<Vec<Term>>> {
        let terms: Vec<_> = args.iter().map(|arg| self.term(arg, origin)).collect::<Result<_>>()?;
        Ok(terms.into_iter().collect())
    }

    pub fn term(&self, argument: &Argument, origin: &Origin) -> Result<Option<Term>> {
        self.draft.spend(1)?;
        Ok(match argument {
            Argument::Thing(id) => Some(Term::Thing(*id)),
            Argument::Variable(param) => match &self.alias {
                Some((own, term, from))
                    if *own == **param && !self.params[*from..].contains(own) =>
                {
                    Some(*term)
                }
                _ => self.variable(param, origin)?.map(Term::Variable),
            },
        })
    }

    pub fn variable(&self, param: &Param, origin: &Origin) -> Result<Option<Variable>> {
        let position = self.params.iter().rposition(|bound| bound == param);
        if position.is_none() {
            let Self { owner, .. } = self;
            let declared = |it: &Param| match &it.domain {
                Domain::Things(kinds) => {
                    format!("`{} \"{}\"`", self.draft.world()[kinds[0]].name, it.name)
                }
                Domain::Goals => format!("`goal \"{}\"`", it.name),
            };
            let own = Vec::from_iter(self.params.iter().map(declared)).join(", ");
            let has = if own.is_empty() { own } else { format!(" (it has {own})") };
            let message = format!(
                "`{}` is not a variable of {owner}; list it there, or bind it with `every` or `some`{has}",
                param.name
            );
            self.draft.mistake(origin, message)?;
        }
        Ok(position.map(Variable))
    }

    pub fn within<T>(
        &mut self,
        params: &[Param],
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.draft.spend(params.len())?;
        let outer = self.params.len();
        self.params.extend_from_slice(params);
        let lowered = lower(self);
        self.params.truncate(outer);
        lowered
    }
}

/// A formula without the `no`s around it, and whether their number was even.
pub(super) fn signed(formula: &Formula) -> (&Formula, bool) {
    match &formula.shape {
        Shape::No(inner) => {
            let (inner, positive) = signed(inner);
            (inner, !positive)
        }
        _ => (formula, true),
    }
}
