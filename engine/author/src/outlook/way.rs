//! The ways in which something can come about: each effect, with all that it rests on.

use storyloom_story::{
    ActionId, AtomPattern, Condition, Effect, Literal, Origin, Param, Term, World, ground::Extents,
};

use super::{Pattern, Range, Relation};

/// One of the conditions that must all hold.
#[derive(Clone, Copy)]
pub struct Conjunct<'w> {
    pub condition: &'w Condition,
    pub positive: bool,
    /// How many variables are in scope where it stands.
    pub depth: usize,
}

impl<'w> Conjunct<'w> {
    pub fn split(condition: &'w Condition, positive: bool, depth: usize) -> Vec<Self> {
        match (condition, positive) {
            (Condition::Not(inner), _) => Self::split(inner, !positive, depth),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                parts.iter().flat_map(|part| Self::split(part, positive, depth)).collect()
            }
            _ => vec![Self { condition, positive, depth }],
        }
    }
}

/// What a way leads to.
#[derive(Clone, Copy)]
pub enum Head<'w> {
    /// The step itself.
    Step,
    Literal(&'w Literal<AtomPattern>),
    /// Whichever goal is passed as an argument.
    Goal,
}

/// An action or a trigger, as far as one of its effects goes.
#[derive(Clone)]
pub struct Way<'w> {
    pub name: &'w str,
    pub origin: &'w Origin,
    /// None for a trigger.
    pub action: Option<ActionId>,
    pub actors: &'w [Term],
    /// Its own variables, and then those of the quantifiers around the effect.
    pub params: Vec<&'w Param>,
    pub needs: Vec<Conjunct<'w>>,
    pub head: Head<'w>,
}

impl<'w> Way<'w> {
    /// The way to take a step of an action.
    pub fn to_step(world: &'w World, id: ActionId) -> Self {
        let action = &world[id];
        let way = Self::new(&action.name, &action.origin, &action.params, &action.precondition);
        Self { action: Some(id), actors: &action.actors, ..way }
    }

    /// A way for each effect in the world.
    pub fn all(world: &'w World) -> Vec<Self> {
        let mut ways = Vec::new();
        for (index, action) in world.actions.iter().enumerate() {
            Self::to_step(world, ActionId(index)).branch(&action.effects, &mut ways);
        }
        for it in &world.triggers {
            Self::new(&it.name, &it.origin, &it.params, &it.condition)
                .branch(&it.effects, &mut ways);
        }
        ways
    }

    fn new(name: &'w str, origin: &'w Origin, params: &'w [Param], needs: &'w Condition) -> Self {
        let needs = Conjunct::split(needs, true, params.len());
        let params = params.iter().collect();
        Self { name, origin, action: None, actors: &[], params, needs, head: Head::Step }
    }

    fn branch(&self, effects: &'w [Effect], ways: &mut Vec<Self>) {
        for effect in effects {
            let mut way = self.clone();
            match effect {
                Effect::Assert(literal, _) => {
                    ways.push(Self { head: Head::Literal(literal), ..way })
                }
                Effect::Goal(_) => ways.push(Self { head: Head::Goal, ..way }),
                Effect::When(condition, inner) => {
                    way.needs.extend(Conjunct::split(condition, true, way.params.len()));
                    way.branch(inner, ways);
                }
                Effect::ForAll(params, inner) => {
                    way.params.extend(params);
                    way.branch(inner, ways);
                }
            }
        }
    }

    /// All that its variables can stand for.
    pub fn scope(&self, extents: &Extents) -> Vec<Range> {
        self.params.iter().map(|param| Range::of(param, extents)).collect()
    }

    /// What its variables must stand for if it is to make the pattern hold.
    pub fn scope_for(&self, pattern: &Pattern, extents: &Extents) -> Option<Vec<Range>> {
        let literal = match self.head {
            Head::Literal(literal) => literal,
            Head::Goal if pattern.relation != Relation::Motive => return Some(self.scope(extents)),
            Head::Goal | Head::Step => return None,
        };
        let (relation, terms) = Relation::of(&literal.atom)?;
        if (relation, literal.positive) != (pattern.relation, pattern.positive) {
            return None;
        }
        let mut scope = self.scope(extents);
        for (term, wanted) in terms.into_iter().zip(&pattern.args) {
            let fitting = Range::of_term(term, &scope).within(wanted);
            if fitting.0.is_empty() {
                return None;
            }
            if let Term::Variable(variable) = term {
                scope[variable.0] = fitting;
            }
        }
        Some(scope)
    }
}
