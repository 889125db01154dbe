//! The parts of an ending, each of which can have an episode of its own.

use storyloom_story::{
    Atom, Condition, Domain, Fact, GoalPattern, Literal, Term, ThingId, Variable, World,
};

use crate::search::Stage;

/// The most parts that a world's ending can have.
pub fn count(world: &World) -> usize {
    let count = |part: &Condition| instances(part, world).map_or(1, |all| all.len().max(1));
    conjuncts(&world.ending()).into_iter().map(count).sum()
}

/// The parts that must all hold. What is asked of every thing of a kind has a part for each that
/// lacks it when the stage begins, after one for all that have it.
pub fn of(ending: &Condition, stage: &Stage) -> Vec<Condition> {
    let split = |part: &Condition| {
        let Some(instances) = instances(part, stage.validator.simulator.world()) else {
            return vec![part.clone()];
        };
        let mut simulator = stage.validator.simulator.clone();
        let holds = |it: &Condition| simulator.formula(it).holds(stage.beginning.run.last());
        let (met, unmet): (Vec<_>, Vec<_>) = instances.into_iter().partition(holds);
        let met = (!met.is_empty() || unmet.is_empty()).then_some(Condition::All(met));
        met.into_iter().chain(unmet).collect()
    };
    conjuncts(ending).into_iter().flat_map(split).collect()
}

fn conjuncts(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        part => vec![part],
    }
}

/// A universal condition, for each thing that its first variable can stand for.
fn instances(condition: &Condition, world: &World) -> Option<Vec<Condition>> {
    let Condition::ForAll(params, body) = condition else { return None };
    let (first, rest) = params.split_first()?;
    let Domain::Things(kinds) = &first.domain else { return None };
    let instance = |thing| match (rest, Binding(thing).condition(body)) {
        ([], body) => body,
        (_, body) => Condition::ForAll(rest.to_vec(), Box::new(body)),
    };
    Some(world.things_of(kinds).into_iter().map(instance).collect())
}

/// Puts a thing in the place of the first variable, and moves the others up.
struct Binding(ThingId);

impl Binding {
    fn condition(&self, condition: &Condition) -> Condition {
        let each = |all: &[Condition]| all.iter().map(|it| self.condition(it)).collect();
        let inner = |it| Box::new(self.condition(it));
        match condition {
            Condition::Atom(atom, origin) => {
                let atom = match atom {
                    Atom::Fact(fact) => Atom::Fact(self.fact(fact)),
                    Atom::Intends { who, goal } => {
                        Atom::Intends { who: self.term(*who), goal: self.goal(goal) }
                    }
                    Atom::Delegated { by, goal, to } => Atom::Delegated {
                        by: self.term(*by),
                        goal: self.goal(goal),
                        to: self.term(*to),
                    },
                };
                Condition::Atom(atom, origin.clone())
            }
            Condition::Goal(variable) => Condition::Goal(Variable(variable.0 - 1)),
            Condition::Equal(a, b) => Condition::Equal(self.term(*a), self.term(*b)),
            Condition::Not(it) => Condition::Not(inner(it)),
            Condition::All(all) => Condition::All(each(all)),
            Condition::Any(all) => Condition::Any(each(all)),
            Condition::ForAll(params, it) => Condition::ForAll(params.clone(), inner(it)),
            Condition::Exists(params, it) => Condition::Exists(params.clone(), inner(it)),
        }
    }

    fn goal(&self, goal: &GoalPattern) -> GoalPattern {
        let literal =
            |it: &Literal<Fact<Term>>| Literal { atom: self.fact(&it.atom), positive: it.positive };
        match goal {
            GoalPattern::Variable(variable) => GoalPattern::Variable(Variable(variable.0 - 1)),
            GoalPattern::Literals(all) => GoalPattern::Literals(all.iter().map(literal).collect()),
        }
    }

    fn fact(&self, fact: &Fact<Term>) -> Fact<Term> {
        Fact {
            predicate: fact.predicate,
            args: fact.args.iter().map(|&it| self.term(it)).collect(),
        }
    }

    fn term(&self, term: Term) -> Term {
        match term {
            Term::Variable(Variable(0)) => Term::Thing(self.0),
            Term::Variable(Variable(index)) => Term::Variable(Variable(index - 1)),
            thing @ Term::Thing(_) => thing,
        }
    }
}
