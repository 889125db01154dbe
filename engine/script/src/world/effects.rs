//! Turns a formula into effects, which keep one-of facts and numbers whole.

use mlua::Result;
use storyloom_story::{Atom, Condition, Effect, Fact, Literal, Origin, Term, Variable};

use super::{
    encode::Encoder,
    exclusion::{Assignment, Given, Target, conjuncts},
    formula::{Formula, Shape},
    lower::{Scope, signed},
    number::{Amount, Change},
};

/// What a formula makes.
#[derive(Default)]
pub(super) struct Making {
    pub effects: Vec<Effect>,
    /// What the rule needs for the effects to make sense, as a transfer needs something to give.
    pub needs: Vec<Condition>,
    pub assignments: Vec<Assignment>,
}

/// What is known where an effect stands.
struct Context<'c> {
    /// The rule's condition. The start has none.
    needs: Option<&'c Condition>,
    /// See [`Assignment::under`].
    under: Vec<(Condition, usize)>,
}

impl Scope<'_> {
    /// The effects of a rule with this condition or, with none, of the start.
    pub fn makes(&mut self, formula: &Formula, needs: Option<&Condition>) -> Result<Making> {
        let mut making = Making::default();
        self.gather(formula, &mut Context { needs, under: Vec::new() }, &mut making)?;
        Ok(making)
    }

    fn gather(
        &mut self,
        formula: &Formula,
        context: &mut Context,
        making: &mut Making,
    ) -> Result<()> {
        self.draft.spend(1)?;
        let (origin, mut inner) = (&formula.origin, Making::default());
        match &formula.shape {
            Shape::All(parts) => {
                parts.iter().try_for_each(|it| self.gather(it, context, making))?
            }
            Shape::Goal(param) => {
                making.effects.extend(self.variable(param, origin)?.map(Effect::Goal))
            }
            Shape::Every(params, body) => {
                self.within(params, |scope| scope.gather(body, context, &mut inner))?;
                let needs = inner.needs.into_iter();
                making.needs.extend(needs.map(|it| Condition::ForAll(params.clone(), it.into())));
                making.effects.push(Effect::ForAll(params.clone(), inner.effects));
            }
            Shape::When(condition, body) => {
                let condition = self.condition(condition)?.unwrap_or(super::rule::NEVER);
                context.under.push((condition.clone(), self.params.len()));
                self.gather(body, context, &mut inner)?;
                context.under.pop();
                let unless =
                    |it| Condition::Any(vec![Condition::Not(condition.clone().into()), it]);
                making.needs.extend(inner.needs.into_iter().map(unless));
                making.effects.push(Effect::When(condition, inner.effects));
            }
            Shape::Require(condition) => making.needs.extend(self.condition(condition)?),
            Shape::Change(of, how, amount) => {
                let Some((of, amount)) =
                    self.quantity(of, origin)?.zip(self.amount(amount, origin)?)
                else {
                    return Ok(());
                };
                let value = match (how, &amount) {
                    (Change::Set, &Amount::Fixed(value)) => Given::Fixed(value),
                    _ if context.needs.is_some() => Given::Worked,
                    _ => {
                        return self.draft.mistake(
                            origin,
                            "the start can only `set` a number, as in `set(gold(ada), 3)`",
                        );
                    }
                };
                let effects =
                    Encoder { world: &self.draft.world(), origin }.change(&of, *how, &amount);
                self.draft
                    .spend(effects.len() * if matches!(amount, Amount::Of(_)) { 20 } else { 1 })?;
                making.effects.extend(effects);
                making.assignments.push(self.assignment(
                    Target::Number(of.number),
                    of.args,
                    value,
                    context,
                    origin,
                ));
            }
            _ => {
                let (formula, positive) = signed(formula);
                let Some(atom) = self.atom(formula)? else { return Ok(()) };
                making.effects.push(Effect::Assert(
                    Literal { atom: atom.clone(), positive },
                    formula.origin.clone(),
                ));
                if let (Atom::Fact(fact), true) = (atom, positive) {
                    self.displace(fact, context, &formula.origin, making);
                }
            }
        }
        making.assignments.extend(inner.assignments);
        Ok(())
    }

    /// For a one-of fact that is made, unmakes the old value: the one that is known, or else any.
    fn displace(&self, new: Fact<Term>, context: &Context, origin: &Origin, making: &mut Making) {
        let world = self.draft.world();
        let predicate = &world[new.predicate];
        let Some(one) = predicate.one.filter(|_| predicate.params.len() == new.args.len()) else {
            return;
        };
        let (mut key, value) = (new.args.clone(), new.args[one]);
        key.remove(one);
        making.assignments.push(self.assignment(
            Target::Fact(new.predicate),
            key,
            Given::Thing(value),
            context,
            origin,
        ));
        let Some(needs) = context.needs else { return };

        let with = |term| {
            let mut fact = new.clone();
            fact.args[one] = term;
            fact
        };
        let unmake = |term| {
            Effect::Assert(
                Literal { atom: Atom::Fact(with(term)), positive: false },
                origin.clone(),
            )
        };
        let conditions = context.under.iter().map(|it| &it.0).chain([needs]);
        let known = conditions.flat_map(|it| conjuncts(it, true)).find_map(|part| match part {
            (Condition::Atom(Atom::Fact(old), _), true) => {
                old.args.get(one).copied().filter(|&it| with(it) == *old)
            }
            _ => None,
        });
        match known {
            Some(old) => making.effects.extend((old != value).then(|| unmake(old))),
            None => {
                let old = Term::Variable(Variable(self.params.len()));
                let differs = Condition::Not(Condition::Equal(old, value).into());
                let each = vec![Effect::When(differs, vec![unmake(old)])];
                making.effects.push(Effect::ForAll(vec![predicate.params[one].clone()], each));
            }
        }
    }

    fn assignment(
        &self,
        target: Target,
        key: Vec<Term>,
        value: Given,
        context: &Context,
        origin: &Origin,
    ) -> Assignment {
        let (params, under) = (self.params.clone(), context.under.clone());
        Assignment { target, key, value, params, under, origin: origin.clone() }
    }
}
