//! A world as Horn clauses with variables. They allow all that the world does, and a little more.

use indexmap::IndexSet;
use storyloom_story::{
    Atom, Condition, Domain, Effect, Fact, GoalPattern, Literal, Moment, Param, PredicateId, Rules,
    Term, ThingId, Value, Variable, World, ground::Extents,
};

/// A condition gets a clause for each alternative, up to this many. The rest stay within a clause.
const MOST_ALTERNATIVES: usize = 16;

/// What a clause can speak of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// A predicate, affirmed or denied.
    Fact(PredicateId, bool),
    /// A character, then the arguments of each part of a goal with this shape.
    Intends(Vec<(PredicateId, bool)>),
    /// A character can be given any goal.
    Biddable,
    /// A character has some goal.
    Motivated,
    /// The ending, or one of the author's moments.
    Target(usize),
}

/// A relation, by its number, with arguments.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub relation: usize,
    pub args: Vec<Term>,
}

/// One conjunct of a clause's body.
#[derive(Clone, Debug)]
pub enum Test {
    Holds(Pattern),
    Equal(Term, Term, bool),
    /// One of these conjunctions.
    Any(Vec<Vec<Test>>),
}

impl Test {
    /// Whether any pattern or equality in it passes a check of its relation and its terms.
    pub fn mentions(&self, check: &impl Fn(Option<usize>, &[Term]) -> bool) -> bool {
        match self {
            Self::Holds(pattern) => check(Some(pattern.relation), &pattern.args),
            Self::Equal(left, right, _) => check(None, &[*left, *right]),
            Self::Any(alternatives) => alternatives.iter().flatten().any(|it| it.mentions(check)),
        }
    }
}

/// One effect of an action or trigger, under one alternative of its conditions.
pub struct Clause {
    /// The things that each variable can stand for.
    pub domains: Vec<Vec<ThingId>>,
    pub head: Pattern,
    pub body: Vec<Test>,
    /// Those who do it.
    pub actors: Vec<Term>,
    /// Everything that the action asserts without condition.
    pub effects: Vec<Pattern>,
}

pub struct Clauses {
    pub relations: IndexSet<Relation>,
    pub all: Vec<Clause>,
    /// How many targets there are.
    pub targets: usize,
    /// Whether an action makes its goal argument true, which no clause says.
    pub grants_goals: bool,
}

impl Clauses {
    /// The targets are the ending and then these moments.
    pub fn new(world: &World, rules: Rules, moments: &[&Moment]) -> Self {
        let relations = IndexSet::from([Relation::Motivated]);
        let clauses =
            Self { relations, all: Vec::new(), targets: 1 + moments.len(), grants_goals: false };
        let (scope, domains, actors, effects) = Default::default();
        let mut writer = Writer {
            extents: Extents::new(world),
            rules,
            clauses,
            scope,
            domains,
            actors,
            effects,
        };
        for action in &world.actions {
            let bodies = writer.begin(
                &action.params,
                &[],
                &action.actors,
                &action.precondition,
                &action.effects,
            );
            writer.effects(&action.effects, &bodies);
        }
        for trigger in &world.triggers {
            let bodies =
                writer.begin(&trigger.params, &[], &[], &trigger.condition, &trigger.effects);
            writer.effects(&trigger.effects, &bodies);
        }
        let ending = Moment::State(world.ending());
        for (index, moment) in [&ending].into_iter().chain(moments.iter().copied()).enumerate() {
            let bodies = match moment {
                Moment::State(condition) => writer.begin(&[], &[], &[], condition, &[]),
                Moment::Event(pattern) => {
                    let it = &world[pattern.action];
                    writer.begin(
                        &it.params,
                        &pattern.args,
                        &it.actors,
                        &it.precondition,
                        &it.effects,
                    )
                }
            };
            let head = writer.pattern(Relation::Target(index), Vec::new());
            writer.write(&head, &bodies);
        }
        writer.clauses
    }

    /// The number of [`Relation::Motivated`].
    pub const MOTIVATED: usize = 0;
}

/// Alternatives, each a conjunction.
type Bodies = Vec<Vec<Test>>;

struct Writer {
    extents: Extents,
    rules: Rules,
    clauses: Clauses,
    /// What each of the world's variables in scope has become. A goal has become nothing.
    scope: Vec<Option<Term>>,
    domains: Vec<Vec<ThingId>>,
    actors: Vec<Term>,
    effects: Vec<Pattern>,
}

impl Writer {
    /// Starts on an action, a trigger or a target, and gives its condition's alternatives.
    fn begin(
        &mut self,
        params: &[Param],
        given: &[Option<Value>],
        actors: &[Term],
        condition: &Condition,
        effects: &[Effect],
    ) -> Bodies {
        self.scope.clear();
        self.domains.clear();
        self.bind(params);
        for (term, value) in self.scope.iter().zip(given) {
            if let (Some(Term::Variable(variable)), Some(Value::Thing(thing))) = (term, value) {
                self.domains[variable.0] = vec![*thing];
            }
        }
        self.actors = self.terms(actors);
        self.effects = Vec::from_iter(effects.iter().filter_map(|effect| self.head(effect)));
        let motive =
            |&actor| Test::Holds(Pattern { relation: Clauses::MOTIVATED, args: vec![actor] });
        let motives =
            vec![self.actors.iter().filter(|_| self.rules != Rules::Causal).map(motive).collect()];
        both(&motives, &self.bodies(condition, true))
    }

    fn bind(&mut self, params: &[Param]) {
        for param in params {
            let is_thing = param.domain != Domain::Goals;
            self.scope.push(is_thing.then_some(Term::Variable(Variable(self.domains.len()))));
            self.domains.extend(is_thing.then(|| self.extents.things(&param.domain).into_owned()));
        }
    }

    fn terms(&self, terms: &[Term]) -> Vec<Term> {
        let term = |&term: &Term| match term {
            Term::Variable(variable) => self.scope[variable.0],
            thing => Some(thing),
        };
        terms.iter().filter_map(term).collect()
    }

    fn pattern(&mut self, relation: Relation, args: Vec<Term>) -> Pattern {
        Pattern { relation: self.clauses.relations.insert_full(relation).0, args }
    }

    fn fact(&mut self, fact: &Fact<Term>, positive: bool) -> Pattern {
        self.clauses.relations.insert(Relation::Fact(fact.predicate, !positive));
        self.pattern(Relation::Fact(fact.predicate, positive), self.terms(&fact.args))
    }

    fn head(&mut self, effect: &Effect) -> Option<Pattern> {
        let Effect::Assert(Literal { atom, positive }, _) = effect else { return None };
        match atom {
            Atom::Fact(fact) => Some(self.fact(fact, *positive)),
            Atom::Intends { who, goal: GoalPattern::Variable(_) } if *positive => {
                Some(self.pattern(Relation::Biddable, self.terms(&[*who])))
            }
            Atom::Intends { who, goal: GoalPattern::Literals(parts) } if *positive => {
                let shape = parts.iter().map(|part| (part.atom.predicate, part.positive)).collect();
                let args =
                    [*who].into_iter().chain(parts.iter().flat_map(|it| it.atom.args.clone()));
                Some(self.pattern(Relation::Intends(shape), self.terms(&Vec::from_iter(args))))
            }
            Atom::Intends { .. } | Atom::Delegated { .. } => None,
        }
    }

    fn bodies(&mut self, condition: &Condition, positive: bool) -> Bodies {
        let mut parts = Vec::new();
        let is_conjunction =
            matches!(condition, Condition::All(_) | Condition::ForAll(..)) == positive;
        match condition {
            Condition::Atom(Atom::Fact(fact), _) => {
                return vec![vec![Test::Holds(self.fact(fact, positive))]];
            }
            Condition::Atom(..) | Condition::Goal(_) => return vec![Vec::new()],
            Condition::Equal(left, right) => {
                let terms = self.terms(&[*left, *right]);
                return vec![vec![Test::Equal(terms[0], terms[1], positive)]];
            }
            Condition::Not(inner) => return self.bodies(inner, !positive),
            Condition::All(inner) | Condition::Any(inner) => {
                parts.extend(inner.iter().map(|part| self.bodies(part, positive)));
            }
            Condition::ForAll(params, inner) | Condition::Exists(params, inner) => {
                let depth = self.scope.len();
                if is_conjunction {
                    self.expand(params, inner, positive, &mut parts);
                } else if params.iter().all(|it| !self.extents.things(&it.domain).is_empty()) {
                    self.bind(params);
                    parts.push(self.bodies(inner, positive));
                }
                self.scope.truncate(depth);
            }
        }
        if is_conjunction {
            return parts.into_iter().fold(vec![Vec::new()], |mut all, part| {
                match &part[..] {
                    [only] => all.iter_mut().for_each(|body| body.extend_from_slice(only)),
                    _ => all = both(&all, &part),
                }
                all
            });
        }
        let all = parts.concat();
        if all.len() <= MOST_ALTERNATIVES { all } else { vec![vec![Test::Any(all)]] }
    }

    /// The bodies of a condition for each binding of some variables.
    fn expand(
        &mut self,
        params: &[Param],
        inner: &Condition,
        positive: bool,
        parts: &mut Vec<Bodies>,
    ) {
        let Some((first, rest)) = params.split_first() else {
            // An existential variable for each binding would be too many to search.
            let variables = self.domains.len();
            let bodies = self.bodies(inner, positive);
            let body = if bodies.len() == 1 { bodies } else { vec![vec![Test::Any(bodies)]] };
            parts.extend((self.domains.len() == variables).then_some(body));
            return self.domains.truncate(variables);
        };
        for thing in self.extents.things(&first.domain).into_owned() {
            self.scope.push(Some(Term::Thing(thing)));
            self.expand(rest, inner, positive, parts);
            self.scope.pop();
        }
    }

    fn effects(&mut self, effects: &[Effect], bodies: &Bodies) {
        for effect in effects {
            let (scope, variables) = (self.scope.len(), self.domains.len());
            match effect {
                Effect::Assert(..) => {
                    self.head(effect).iter().for_each(|head| self.write(head, bodies))
                }
                Effect::Goal(_) => self.clauses.grants_goals = true,
                Effect::When(condition, inner) => {
                    let bodies = both(bodies, &self.bodies(condition, true));
                    self.effects(inner, &bodies);
                }
                Effect::ForAll(params, inner) => {
                    self.bind(params);
                    self.effects(inner, bodies);
                }
            }
            self.scope.truncate(scope);
            self.domains.truncate(variables);
        }
    }

    fn write(&mut self, head: &Pattern, bodies: &Bodies) {
        self.clauses.all.extend(bodies.iter().map(|body| Clause {
            domains: self.domains.clone(),
            head: head.clone(),
            body: body.clone(),
            actors: self.actors.clone(),
            effects: self.effects.clone(),
        }));
    }
}

/// The conjunction of two conditions.
fn both(first: &Bodies, second: &Bodies) -> Bodies {
    if first.len() * second.len() > MOST_ALTERNATIVES {
        return both(first, &vec![vec![Test::Any(second.clone())]]);
    }
    first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], b].concat())).collect()
}
