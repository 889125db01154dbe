//! What a world keeps from the player.

use storyloom_story::{Atom, Condition, Effect, Fact, Goal, Literal, Step, ground::State};

use crate::stage::Machine;

impl Machine<'_> {
    /// Whether the `secret` of a step's action holds in a state.
    pub(crate) fn is_secret(&self, step: &Step, state: &State) -> bool {
        let secret = self.world[step.action].wording.secret.as_ref();
        secret.is_some_and(|it| self.simulator.holds(it, &step.args, state))
    }

    /// Whether to tell a goal would give away an action that is always secret.
    pub(crate) fn is_telltale(&self, goal: &Goal) -> bool {
        let always = Some(Condition::All(Vec::new()));
        let mut secrets = self.world.actions.iter().filter(|it| it.wording.secret == always);
        secrets.any(|action| goal.literals().iter().any(|part| may_make(&action.effects, part)))
    }
}

/// Judged by the fact's name and sign alone.
fn may_make(effects: &[Effect], part: &Literal<Fact>) -> bool {
    effects.iter().any(|effect| match effect {
        Effect::Assert(Literal { atom: Atom::Fact(fact), positive }, _) => {
            (fact.predicate, *positive) == (part.atom.predicate, part.positive)
        }
        Effect::When(_, inner) | Effect::ForAll(_, inner) => may_make(inner, part),
        Effect::Assert(..) | Effect::Goal(_) => false,
    })
}
