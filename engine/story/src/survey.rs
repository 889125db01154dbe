//! Questions about a world as a whole, answered from its actions' text.

use crate::{Atom, Condition, Effect, Literal, Moment, World};

impl World {
    /// Every effect of an action or trigger, nested ones included.
    fn effects(&self) -> Vec<&Effect> {
        let actions = self.actions.iter().flat_map(|action| &action.effects);
        let mut all: Vec<_> =
            actions.chain(self.triggers.iter().flat_map(|t| &t.effects)).collect();
        let mut next = 0;
        while let Some(effect) = all.get(next) {
            if let Effect::When(_, inner) | Effect::ForAll(_, inner) = effect {
                all.extend(inner);
            }
            next += 1;
        }
        all
    }

    /// For each predicate, whether it is the same in every state.
    pub(crate) fn rigid_predicates(&self) -> Vec<bool> {
        let mut rigid = vec![true; self.predicates.len()];
        for effect in self.effects() {
            match effect {
                Effect::Assert(Literal { atom: Atom::Fact(fact), .. }, _) => {
                    rigid[fact.predicate.0] = false;
                }
                Effect::Goal(_) => rigid.fill(false),
                _ => {}
            }
        }
        rigid
    }

    /// Whether a goal that is passed as an argument can do more than give someone a motive.
    pub(crate) fn reads_goals(&self) -> bool {
        fn reads(condition: &Condition) -> bool {
            match condition {
                Condition::Atom(Atom::Fact(_), _) | Condition::Equal(..) => false,
                Condition::Atom(..) | Condition::Goal(_) => true,
                Condition::All(parts) | Condition::Any(parts) => parts.iter().any(reads),
                Condition::Not(inner) => reads(inner),
                Condition::ForAll(_, inner) | Condition::Exists(_, inner) => reads(inner),
            }
        }
        let mut moments = self.constraints.iter().flat_map(|it| it.demand.moments());
        self.endings.iter().any(|ending| reads(&ending.condition))
            || self.actions.iter().any(|action| reads(&action.precondition))
            || self.triggers.iter().any(|trigger| reads(&trigger.condition))
            || moments.any(|moment| match moment {
                Moment::State(condition) => reads(condition),
                Moment::Event(step) => step.args.iter().flatten().any(|arg| arg.thing().is_none()),
            })
            || self.effects().into_iter().any(|effect| match effect {
                Effect::When(condition, _) => reads(condition),
                Effect::Assert(literal, _) => {
                    !literal.positive && !matches!(literal.atom, Atom::Fact(_))
                }
                Effect::Goal(_) => true,
                Effect::ForAll(..) => false,
            })
    }
}
