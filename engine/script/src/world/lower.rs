//! Turns a formula into a world's condition or effects, with positions for its variables.

use mlua::Result;
use storyloom_story::{
    Atom, AtomPattern, Condition, Effect, Fact, GoalPattern, Literal, Origin, Param, PredicateId,
    Term, Variable,
};

use super::{
    draft::Draft,
    formula::{Argument, Formula, Shape},
};

/// The variables that a formula may use. Each method gives nothing for a part that is a mistake.
pub(super) struct Scope<'a> {
    draft: &'a Draft,
    /// What messages call the action, trigger, start or ending.
    owner: String,
    params: Vec<Param>,
}

impl<'a> Scope<'a> {
    pub fn new(draft: &'a Draft, owner: String, params: &[Param]) -> Self {
        Self { draft, owner, params: params.to_vec() }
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
        })
    }

    fn conditions(&mut self, parts: &[std::rc::Rc<Formula>]) -> Result<Vec<Condition>> {
        parts.iter().filter_map(|part| self.condition(part).transpose()).collect()
    }

    pub fn effects(&mut self, formula: &Formula) -> Result<Vec<Effect>> {
        self.draft.spend(1)?;
        let effect = match &formula.shape {
            Shape::All(parts) => {
                let lists: Result<Vec<_>> = parts.iter().map(|part| self.effects(part)).collect();
                return Ok(lists?.into_iter().flatten().collect());
            }
            Shape::Goal(param) => self.variable(param, &formula.origin)?.map(Effect::Goal),
            Shape::Every(params, body) => Some(Effect::ForAll(
                params.clone(),
                self.within(params, |scope| scope.effects(body))?,
            )),
            Shape::When(condition, body) => {
                let (condition, effects) = (self.condition(condition)?, self.effects(body)?);
                condition.map(|condition| Effect::When(condition, effects))
            }
            _ => {
                let (inner, positive) = signed(formula);
                let literal = self.atom(inner)?.map(|atom| Literal { atom, positive });
                literal.map(|literal| Effect::Assert(literal, inner.origin.clone()))
            }
        };
        Ok(effect.into_iter().collect())
    }

    fn atom(&self, formula: &Formula) -> Result<Option<AtomPattern>> {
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
            _ => {
                literals.push(None);
                let message = "a goal is one or more facts, each with or without `no`, \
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
        let terms: Vec<_> = args.iter().map(|arg| self.term(arg, origin)).collect::<Result<_>>()?;
        Ok(terms.into_iter().collect::<Option<_>>().map(|args| Fact { predicate, args }))
    }

    pub fn term(&self, argument: &Argument, origin: &Origin) -> Result<Option<Term>> {
        self.draft.spend(1)?;
        Ok(match argument {
            Argument::Thing(id) => Some(Term::Thing(*id)),
            Argument::Variable(param) => self.variable(param, origin)?.map(Term::Variable),
        })
    }

    fn variable(&self, param: &Param, origin: &Origin) -> Result<Option<Variable>> {
        let position = self.params.iter().rposition(|bound| bound == param);
        if position.is_none() {
            let Self { owner, .. } = self;
            let message = format!(
                "`{}` is not a variable of {owner}; list it there, or bind it with `every` or `some`",
                param.name
            );
            self.draft.mistake(origin, message)?;
        }
        Ok(position.map(Variable))
    }

    fn within<T>(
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
fn signed(formula: &Formula) -> (&Formula, bool) {
    match &formula.shape {
        Shape::No(inner) => {
            let (inner, positive) = signed(inner);
            (inner, !positive)
        }
        _ => (formula, true),
    }
}
