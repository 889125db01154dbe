//! Steps, literals, goals and formulas as s-expressions.

use super::ANY;
use crate::{
    Atom, Domain, Fact, Goal, Literal, Moment, NamedStep, Step, StepPattern, ThingId, Value, World,
    ground::{Formula, Simulator, State},
    sexp::quote,
};

impl World {
    /// A step with its action and arguments by name.
    pub fn name_step(&self, step: &Step) -> NamedStep {
        let args = step.args.iter().map(|arg| match arg {
            Value::Thing(thing) => self[*thing].name.clone(),
            Value::Goal(goal) => self.show_part(goal),
        });
        NamedStep { action: self[step.action].name.clone(), args: args.collect() }
    }

    /// A step as an s-expression: `(walk Ada "the mill" "the fair")`.
    pub fn show_step(&self, step: &Step) -> String {
        list(&self[step.action].name, step.args.iter().map(|arg| self.show_value(arg)))
    }

    /// A pattern of steps as an s-expression, with `_` for any argument.
    fn show_pattern(&self, pattern: &StepPattern) -> String {
        let show =
            |arg: &Option<Value>| arg.as_ref().map_or(ANY.to_owned(), |it| self.show_value(it));
        list(&self[pattern.action].name, pattern.args.iter().map(show))
    }

    pub(super) fn show_value(&self, value: &Value) -> String {
        match value {
            Value::Thing(thing) => self.show_thing(*thing),
            Value::Goal(goal) => self.show_part(goal),
        }
    }

    /// A literal as an s-expression.
    pub fn show_literal(&self, literal: &Literal) -> String {
        let atom = match &literal.atom {
            Atom::Fact(fact) => return self.show_fact(fact, literal.positive),
            Atom::Intends { who, goal } => {
                list("intends", [self.show_thing(*who), self.show_goal(goal)])
            }
            Atom::Delegated { by, goal, to } => list(
                "delegated",
                [self.show_thing(*by), self.show_goal(goal), self.show_thing(*to)],
            ),
        };
        signed(atom, literal.positive)
    }

    /// A goal as an s-expression.
    pub(crate) fn show_goal(&self, goal: &Goal) -> String {
        match goal.literals() {
            [only] => self.show_part(only),
            parts => list("and", parts.iter().map(|part| self.show_part(part))),
        }
    }

    pub(super) fn show_part(&self, literal: &Literal<Fact>) -> String {
        self.show_fact(&literal.atom, literal.positive)
    }

    fn show_fact(&self, fact: &Fact, positive: bool) -> String {
        self.show_bound(fact, positive).unwrap_or_else(|| {
            let args = fact.args.iter().map(|&arg| self.show_thing(arg));
            signed(list(&self[fact.predicate].name, args), positive)
        })
    }

    pub(super) fn show_thing(&self, thing: ThingId) -> String {
        quote(&self[thing].name).into_owned()
    }

    /// What a variable can stand for, in words: `a Person or a Beast`.
    pub(crate) fn show_domain(&self, domain: &Domain) -> String {
        match domain {
            Domain::Goals => "a goal".to_owned(),
            Domain::Things(kinds) => {
                let names: Vec<_> = kinds.iter().map(|&k| format!("`{}`", self[k].name)).collect();
                format!("of kind {}", names.join(" or "))
            }
        }
    }
}

impl Simulator<'_> {
    /// A formula as an s-expression, cut short if it is long.
    pub fn show(&self, formula: &Formula) -> String {
        const SHOWN: usize = 4;
        let (word, parts) = match formula {
            Formula::Lit(lit) => return self.world().show_literal(&self.literal(*lit)),
            Formula::All(parts) if parts.len() == 1 => return self.show(&parts[0]),
            Formula::All(parts) => ("and", parts),
            Formula::Any(parts) => ("or", parts),
        };
        let shown: Vec<_> = parts.iter().take(SHOWN).map(|part| self.show(part)).collect();
        format!("({word} {}{})", shown.join(" "), if parts.len() > SHOWN { " ..." } else { "" })
    }

    /// Why a formula is false.
    pub fn lack(&self, formula: &Formula, state: &State) -> String {
        match formula.conjuncts().iter().find(|part| !part.holds(state)) {
            Some(part) if *part != Formula::FALSE => format!("it needs {}", self.show(part)),
            _ => "its conditions rule out these things".to_owned(),
        }
    }

    /// A constraint's moment as an s-expression.
    pub fn show_moment(&self, moment: &Moment<Formula>) -> String {
        match moment {
            Moment::Event(pattern) => self.world().show_pattern(pattern),
            Moment::State(formula) => self.show(formula),
        }
    }
}

pub(super) fn list(head: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!(" {item}")).collect();
    format!("({}{items})", quote(head))
}

fn signed(atom: String, positive: bool) -> String {
    if positive { atom } else { format!("(not {atom})") }
}
