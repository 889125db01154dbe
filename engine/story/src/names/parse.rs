//! From names, whatever their letter case, to steps, goals and moments.

use super::ANY;
use crate::{
    Action, ActionId, Atom, Condition, Domain, Fact, Literal, Moment, NamedStep, Param, Predicate,
    PredicateId, Problem, Step, StepPattern, Term, ThingId, Value, World, did_you_mean,
    problem::wrong_arity,
    sexp::{self, Sexp},
};

impl World {
    /// The step with these names, whatever their letter case.
    pub fn parse_step(&self, named: &NamedStep) -> Result<Step, Problem> {
        let step = self.action_named(&named.action).and_then(|action| {
            let args = self.arguments(&self[action].name, &self[action].params, &named.args)?;
            Ok(Step { action, args })
        });
        step.map_err(|message| Problem { message, origin: None })
    }

    /// Reads a fact or a bound on a number, under any number of `not`s.
    pub fn parse_literal(&self, text: &str) -> Result<Literal<Fact>, Problem> {
        self.read_literal(&sexp::parse("", text)?)
    }

    /// Reads a constraint's moments, one s-expression each.
    ///
    /// `(ACTION ARG...)` is an event, where `_` or a missing argument matches any. A fact, its
    /// `not`, a comparison such as `(>= (gold Ada) 3)`, or an `and` of these is a state. A name that is both an action's and a fact's means
    /// the action, except inside `and` or `not`.
    pub fn parse_moments(&self, text: &str) -> Result<Vec<Moment>, Problem> {
        let moments = sexp::parse("", &format!("({text}\n)")).and_then(|all| {
            let all = all.list("moments")?.iter().map(|it| self.read_moment(it));
            all.collect::<Result<Vec<_>, _>>()
        });
        let message = match moments {
            Ok(moments) if !moments.is_empty() => return Ok(moments),
            Ok(_) => "expected an event or a fact in brackets".to_owned(),
            Err(problem) => problem.message,
        };
        Err(Problem { message: format!("in `{text}`: {message}"), origin: None })
    }

    fn read_moment(&self, written: &Sexp) -> Result<Moment, Problem> {
        let (name, args) = written.call("an event or a fact")?;
        let is_fact = || {
            let named = same_name(name, "not") || self.predicate_named(name, args.len()).is_ok();
            Ok::<_, Problem>(named || self.read_bounds(written)?.is_some())
        };
        let parts = match self.action_named(name) {
            _ if same_name(name, "and") => args,
            Ok(action) => {
                let pattern = self.pattern(action, args).map_err(|it| written.problem(it))?;
                return Ok(Moment::Event(pattern));
            }
            Err(_) if is_fact()? => std::slice::from_ref(written),
            Err(_) => {
                let facts = self.plain_predicates().map(|it| self[it].name.as_str());
                let hint = did_you_mean(name, facts.chain(self.actions.iter().map(|it| &*it.name)));
                return Err(written.problem(format!("no action or fact is called `{name}`{hint}")));
            }
        };
        let mut literals = Vec::new();
        for part in parts {
            match self.read_bounds(part)? {
                Some(bounds) => literals.extend(bounds),
                None => literals.push(self.read_literal(part)?),
            }
        }
        let conditions = literals.into_iter().map(|literal| {
            let Literal { atom: Fact { predicate, args }, positive } = literal;
            let fact = Fact { predicate, args: args.into_iter().map(Term::Thing).collect() };
            let atom = Condition::Atom(Atom::Fact(fact), self[predicate].origin.clone());
            if positive { atom } else { Condition::Not(Box::new(atom)) }
        });
        Ok(Moment::State(Condition::All(conditions.collect())))
    }

    fn pattern(&self, action: ActionId, args: &[Sexp]) -> Result<StepPattern, String> {
        let Action { name, params, .. } = &self[action];
        if args.len() > params.len() {
            return Err(wrong_arity(name, params.len(), args.len()));
        }
        let args = params.iter().zip(args).map(|(param, arg)| match arg.argument() {
            any if any == ANY => Ok(None),
            arg => self.argument(name, param, &arg).map(Some),
        });
        Ok(StepPattern { action, args: args.collect::<Result<_, _>>()? })
    }

    fn action_named(&self, name: &str) -> Result<ActionId, String> {
        position("action", name, self.actions.iter().map(|it| it.name.as_str())).map(ActionId)
    }

    pub(super) fn arguments(
        &self,
        owner: &str,
        params: &[Param],
        args: &[String],
    ) -> Result<Vec<Value>, String> {
        if params.len() != args.len() {
            return Err(wrong_arity(owner, params.len(), args.len()));
        }
        params.iter().zip(args).map(|(param, arg)| self.argument(owner, param, arg)).collect()
    }

    /// Reads one argument of the action or predicate called `owner`.
    fn argument(&self, owner: &str, param: &Param, arg: &str) -> Result<Value, String> {
        let value = match &param.domain {
            Domain::Goals => (sexp::parse("", arg).and_then(|goal| self.read_literal(&goal)))
                .map(Value::Goal)
                .map_err(|problem| format!("in the goal `{arg}`: {}", problem.message))?,
            Domain::Things(_) if arg == ANY && !self.things.iter().any(|it| it.name == ANY) => {
                return Err(format!("`{ANY}` can only stand for an argument of an event"));
            }
            Domain::Things(_) => {
                let things = self.things.iter().map(|thing| thing.name.as_str());
                Value::Thing(ThingId(position("thing", arg, things)?))
            }
        };
        self.fit(owner, param, &value).map(|()| value)
    }

    /// Whether a value is of the kind that a parameter of an action or predicate takes.
    pub(crate) fn fit(&self, owner: &str, param: &Param, value: &Value) -> Result<(), String> {
        match (&param.domain, value) {
            (Domain::Things(kinds), Value::Thing(thing)) if self.is_a(*thing, kinds) => Ok(()),
            (Domain::Goals, Value::Goal(Literal { atom, .. })) => {
                let Predicate { name, params, .. } = &self[atom.predicate];
                if params.len() != atom.args.len() {
                    return Err(wrong_arity(name, params.len(), atom.args.len()));
                }
                let mut args = params.iter().zip(&atom.args);
                args.try_for_each(|(param, &arg)| self.fit(name, param, &Value::Thing(arg)))
            }
            _ => Err(format!(
                "the `{}` of `{owner}` must be {}, and {} is not",
                param.name,
                self.show_domain(&param.domain),
                self.show_value(value)
            )),
        }
    }

    /// Reads a fact, under any number of `not`s.
    pub(super) fn read_literal(&self, written: &Sexp) -> Result<Literal<Fact>, Problem> {
        let (name, args) = written.call("a fact")?;
        if let (true, [inner]) = (same_name(name, "not"), args) {
            return Ok(self.read_literal(inner)?.negated());
        }
        match self.read_bounds(written)?.as_deref() {
            Some([bound]) => return Ok(bound.clone()),
            Some(_) => return Err(written.problem("`=` cannot be used here; write `>=` or `<=`")),
            None => {}
        }
        let args: Vec<_> = args.iter().map(Sexp::argument).collect();
        let fact = self.predicate_named(name, args.len()).and_then(|predicate| {
            let values = self.arguments(name, &self[predicate].params, &args)?;
            Ok(Fact { predicate, args: values.iter().filter_map(Value::thing).collect() })
        });
        Ok(Literal { atom: fact.map_err(|message| written.problem(message))?, positive: true })
    }

    /// The predicate of this name and arity, or else of this name alone.
    pub(crate) fn predicate_named(&self, name: &str, arity: usize) -> Result<PredicateId, String> {
        let ids = Vec::from_iter(self.plain_predicates());
        let predicates = || ids.iter().map(|&it| &self[it]);
        let exact = predicates().position(|p| p.params.len() == arity && same_name(&p.name, name));
        let named = || position("fact", name, predicates().map(|p| p.name.as_str()));
        exact.map_or_else(named, Ok).map(|index| ids[index])
    }
}

fn same_name(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

/// The index of a name among the known ones. `what` says what they are, for the error.
pub(crate) fn position<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    (known.clone().position(|known| same_name(known, name)))
        .ok_or_else(|| format!("no {what} is called `{name}`{}", did_you_mean(name, known)))
}
