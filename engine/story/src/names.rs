//! Steps, literals and goals by name, in both directions.

use crate::{
    ActionId, Atom, Domain, Fact, Goal, Literal, NamedStep, Param, PredicateId, Problem, Step,
    ThingId, Value, World, did_you_mean,
    problem::count,
    sexp::{self, Sexp, quote},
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
        let args = step.args.iter().map(|arg| match arg {
            Value::Thing(thing) => self.show_thing(*thing),
            Value::Goal(goal) => self.show_part(goal),
        });
        list(&self[step.action].name, args)
    }

    /// A literal as an s-expression.
    pub fn show_literal(&self, literal: &Literal) -> String {
        let atom = match &literal.atom {
            Atom::Fact(fact) => self.show_fact(fact),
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
    pub fn show_goal(&self, goal: &Goal) -> String {
        match goal.literals() {
            [only] => self.show_part(only),
            parts => list("and", parts.iter().map(|part| self.show_part(part))),
        }
    }

    fn show_part(&self, literal: &Literal<Fact>) -> String {
        signed(self.show_fact(&literal.atom), literal.positive)
    }

    fn show_fact(&self, fact: &Fact) -> String {
        list(&self[fact.predicate].name, fact.args.iter().map(|&arg| self.show_thing(arg)))
    }

    fn show_thing(&self, thing: ThingId) -> String {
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

    /// The step with these names, whatever their letter case.
    pub fn parse_step(&self, named: &NamedStep) -> Result<Step, Problem> {
        self.step_named(named).map_err(|message| Problem { message, origin: None })
    }

    fn step_named(&self, named: &NamedStep) -> Result<Step, String> {
        let actions = self.actions.iter().map(|action| action.name.as_str());
        let action = ActionId(position("action", &named.action, actions)?);
        let args = self.arguments(&self[action].name, &self[action].params, &named.args)?;
        Ok(Step { action, args })
    }

    fn arguments(
        &self,
        owner: &str,
        params: &[Param],
        args: &[impl AsRef<str>],
    ) -> Result<Vec<Value>, String> {
        if params.len() != args.len() {
            let wanted = count(params.len(), "argument");
            return Err(format!("`{owner}` takes {wanted}, not {}", args.len()));
        }
        let value = |param: &Param, arg: &str| match &param.domain {
            Domain::Goals => (sexp::parse("", arg).and_then(|goal| self.goal_written(&goal)))
                .map(Value::Goal)
                .map_err(|problem| format!("in the goal `{arg}`: {}", problem.message)),
            Domain::Things(kinds) => {
                let things = self.things.iter().map(|thing| thing.name.as_str());
                let thing = ThingId(position("thing", arg, things)?);
                if self.is_a(thing, kinds) {
                    return Ok(Value::Thing(thing));
                }
                let wanted = self.show_domain(&param.domain);
                Err(format!(
                    "the `{}` of `{owner}` must be {wanted}, and `{arg}` is not",
                    param.name
                ))
            }
        };
        params.iter().zip(args).map(|(param, arg)| value(param, arg.as_ref())).collect()
    }

    fn goal_written(&self, goal: &Sexp) -> Result<Literal<Fact>, Problem> {
        let (name, args) = goal.call("a fact")?;
        if let (true, [inner]) = (name.eq_ignore_ascii_case("not"), args) {
            return Ok(self.goal_written(inner)?.negated());
        }
        let args = args.iter().map(|arg| arg.word("a thing")).collect::<Result<Vec<_>, _>>()?;
        let predicate = self.predicate_named(name, args.len()).map_err(|m| goal.problem(m))?;
        let values = self.arguments(name, &self[predicate].params, &args);
        let args =
            values.map_err(|message| goal.problem(message))?.into_iter().filter_map(|value| {
                if let Value::Thing(thing) = value { Some(thing) } else { None }
            });
        Ok(Literal { atom: Fact { predicate, args: args.collect() }, positive: true })
    }

    /// The predicate of this name and arity, or else of this name alone.
    pub(crate) fn predicate_named(&self, name: &str, arity: usize) -> Result<PredicateId, String> {
        let predicates = || self.predicates.iter();
        let exact = predicates().position(|p| p.params.len() == arity && same(&p.name, name));
        let named = || position("fact", name, predicates().map(|p| p.name.as_str()));
        exact.map_or_else(named, Ok).map(PredicateId)
    }
}

fn same(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

fn position<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    (known.clone().position(|known| same(known, name)))
        .ok_or_else(|| format!("no {what} is called `{name}`{}", did_you_mean(name, known)))
}

fn list(head: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: String = items.into_iter().map(|item| format!(" {item}")).collect();
    format!("({}{items})", quote(head))
}

fn signed(atom: String, positive: bool) -> String {
    if positive { atom } else { format!("(not {atom})") }
}
