//! Conditions, effects, goals and terms.

use super::Reader;
use crate::{
    Atom, AtomPattern, Condition, Effect, Fact, GoalPattern, Literal, Problem, Term, Variable,
    did_you_mean,
    problem::wrong_arity,
    sexp::{Form, Sexp},
};

impl Reader {
    pub(super) fn condition(&mut self, written: &Sexp) -> Result<Condition, Problem> {
        if let Some(variable) = self.variable(written)? {
            return Ok(Condition::Goal(variable));
        }
        let (head, args) = connective(written, "a condition")?;
        Ok(match head.as_str() {
            "and" => Condition::All(self.each(args, Self::condition)),
            "or" => Condition::Any(self.each(args, Self::condition)),
            "not" => {
                let [inner] = arguments(written)?;
                Condition::Not(Box::new(self.condition(inner)?))
            }
            "imply" => {
                let [premise, conclusion] = arguments(written)?;
                let denied = Condition::Not(Box::new(self.condition(premise)?));
                Condition::Any(vec![denied, self.condition(conclusion)?])
            }
            "=" => {
                let [left, right] = arguments(written)?;
                Condition::Equal(self.term(left)?, self.term(right)?)
            }
            "forall" | "exists" => {
                let [params, inner] = arguments(written)?;
                let params = self.bind(params)?;
                let inner = Box::new(self.condition(inner)?);
                self.scope.truncate(self.scope.len() - params.len());
                let quantifier =
                    if head == "forall" { Condition::ForAll } else { Condition::Exists };
                quantifier(params, inner)
            }
            _ => Condition::Atom(self.atom(written)?, written.origin.clone()),
        })
    }

    pub(super) fn effects(&mut self, written: &Sexp) -> Result<Vec<Effect>, Problem> {
        if let Some(variable) = self.variable(written)? {
            return Ok(vec![Effect::Goal(variable)]);
        }
        let (head, args) = connective(written, "an effect")?;
        let assert =
            |atom, positive| Effect::Assert(Literal { atom, positive }, written.origin.clone());
        Ok(vec![match head.as_str() {
            "and" => return Ok(self.each(args, Self::effects).concat()),
            "not" => {
                let [inner] = arguments(written)?;
                assert(self.atom(inner)?, false)
            }
            "when" => {
                let [condition, inner] = arguments(written)?;
                Effect::When(self.condition(condition)?, self.effects(inner)?)
            }
            "forall" => {
                let [params, inner] = arguments(written)?;
                let params = self.bind(params)?;
                let inner = self.effects(inner)?;
                self.scope.truncate(self.scope.len() - params.len());
                Effect::ForAll(params, inner)
            }
            _ => assert(self.atom(written)?, true),
        }])
    }

    fn atom(&mut self, written: &Sexp) -> Result<AtomPattern, Problem> {
        Ok(match connective(written, "a fact")?.0.as_str() {
            "intends" => {
                let [who, goal] = arguments(written)?;
                Atom::Intends { who: self.term(who)?, goal: self.goal_pattern(goal)? }
            }
            "delegated" => {
                let [by, goal, to] = arguments(written)?;
                let goal = self.goal_pattern(goal)?;
                Atom::Delegated { by: self.term(by)?, goal, to: self.term(to)? }
            }
            _ => Atom::Fact(self.fact(written)?),
        })
    }

    fn goal_pattern(&mut self, written: &Sexp) -> Result<GoalPattern, Problem> {
        match self.variable(written)? {
            Some(variable) => Ok(GoalPattern::Variable(variable)),
            None => self.goal_literals(written).map(GoalPattern::Literals),
        }
    }

    fn goal_literals(&mut self, written: &Sexp) -> Result<Vec<Literal<Fact<Term>>>, Problem> {
        let (head, args) = connective(written, "a goal")?;
        Ok(match head.as_str() {
            "and" => self.each(args, Self::goal_literals).concat(),
            "not" => {
                let [inner] = arguments(written)?;
                vec![Literal { atom: self.fact(inner)?, positive: false }]
            }
            _ => vec![Literal { atom: self.fact(written)?, positive: true }],
        })
    }

    fn fact(&mut self, written: &Sexp) -> Result<Fact<Term>, Problem> {
        const CONNECTIVES: [&str; 10] =
            ["and", "or", "not", "imply", "when", "forall", "exists", "=", "intends", "delegated"];
        let (name, args) = written.call("a fact")?;
        if CONNECTIVES.contains(&name.to_lowercase().as_str()) {
            return Err(
                written.problem(format!("`{name}` cannot stand here; expected a plain fact"))
            );
        }
        let predicate = self.world.predicate_named(name, args.len());
        let terms = self.each(args, |this, arg| this.term(arg));
        let predicate = predicate.map_err(|message| written.problem(message))?;
        // A fact that has lost an argument is left out, so that its arity is not blamed too.
        match self.problems.pop_if(|_| terms.len() < args.len()) {
            Some(problem) => Err(problem),
            None => Ok(Fact { predicate, args: terms }),
        }
    }

    pub(super) fn term(&self, written: &Sexp) -> Result<Term, Problem> {
        if let Some(variable) = self.variable(written)? {
            return Ok(Term::Variable(variable));
        }
        let name = written.word("an object or a variable")?;
        self.things.get(&name.to_lowercase()).copied().map(Term::Thing).ok_or_else(|| {
            let hint = did_you_mean(name, self.world.things.iter().map(|it| it.name.as_str()));
            written.problem(format!("no object is called `{name}`{hint}"))
        })
    }

    /// The variable that this names, if it starts with a question mark.
    fn variable(&self, written: &Sexp) -> Result<Option<Variable>, Problem> {
        let Form::Word(word) = &written.form else { return Ok(None) };
        let Some(name) = word.strip_prefix('?') else { return Ok(None) };
        match self.scope.iter().rposition(|param| param.name.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(Some(Variable(index))),
            None => {
                let known: Vec<_> = self.scope.iter().map(|it| format!("?{}", it.name)).collect();
                let hint = did_you_mean(word, known.iter().map(String::as_str));
                Err(written.problem(format!("`{word}` is not a variable here{hint}")))
            }
        }
    }
}

/// A list's first word in lower case, and the rest. `()` is an empty `and`.
fn connective<'a>(written: &'a Sexp, what: &str) -> Result<(String, &'a [Sexp]), Problem> {
    if written.list(what)?.is_empty() {
        return Ok(("and".to_owned(), &[]));
    }
    written.call(what).map(|(head, args)| (head.to_lowercase(), args))
}

/// Exactly `N` arguments.
fn arguments<const N: usize>(written: &Sexp) -> Result<&[Sexp; N], Problem> {
    let (head, args) = written.call("a list")?;
    args.try_into().map_err(|_| written.problem(wrong_arity(head, N, args.len())))
}
