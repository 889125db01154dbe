//! Types, objects, predicates, actions and axioms.

use rustc_hash::FxHashMap;

use super::{Definition, Section, unknown_keyword};
use crate::{
    Action, Condition, Domain, Effect, Kind, KindId, Param, Predicate, Problem, Rules, Thing,
    ThingId, Trigger, World, did_you_mean,
    sexp::{Form, Sexp},
};

const DOMAIN: [&str; 6] =
    [":requirements", ":types", ":constants", ":predicates", ":action", ":axiom"];
const PROBLEM: [&str; 5] = [":domain", ":requirements", ":objects", ":init", ":goal"];
/// Glaive's `western` has `:consent` beside `:agents`; it has no effect there or here.
const ACTION: [&str; 5] = [":parameters", ":precondition", ":effect", ":agents", ":consent"];
const AXIOM: [&str; 3] = [":vars", ":context", ":implies"];
/// Enough to be useful, and few enough that finding the nearest name for each stays quick.
const MOST_PROBLEMS: usize = 50;
const OBJECT: KindId = KindId(0);

/// Builds a world, and goes on past a fault so that one pass finds them all.
pub(super) struct Reader {
    pub world: World,
    kinds: FxHashMap<String, KindId>,
    pub things: FxHashMap<String, ThingId>,
    /// The variables in scope.
    pub scope: Vec<Param>,
    pub problems: Vec<Problem>,
}

impl Reader {
    pub fn read(domain: &Definition, problem: &Definition) -> (World, Vec<Problem>) {
        let intentional = domain.items(":requirements").any(|it| is(it, ":intentionality"));
        let rules = if intentional { Rules::Conflict } else { Rules::Causal };
        let world = World::empty(problem.name, rules, &problem.whole.origin);
        let mut problems = domain.unknown(&DOMAIN);
        problems.extend(problem.unknown(&PROBLEM));
        let (kinds, things, scope) = Default::default();
        let mut reader = Self { world, kinds, things, scope, problems };
        reader.declare_kind("object", domain.whole);
        reader.each(problem.items(":domain"), |_, named| {
            if is(named, domain.name) {
                return Ok(());
            }
            let name = named.word("the domain's name")?;
            Err(named.problem(format!("this is a problem of `{name}`, not of `{}`", domain.name)))
        });
        if !reader.problems.is_empty() {
            return (reader.world, reader.problems);
        }
        reader.each(domain.sections(":types"), Self::types);
        reader.each(domain.sections(":constants"), Self::objects);
        reader.each(problem.sections(":objects"), Self::objects);
        reader.each(domain.items(":predicates"), Self::predicate);
        reader.each(domain.sections(":action"), Self::action);
        reader.each(domain.sections(":axiom"), Self::axiom);
        reader.world.start = reader.each(problem.items(":init"), Self::effects).concat();
        reader.each([problem], Self::goal);
        (reader.world, reader.problems)
    }

    /// Reads each item, and records the faults of those that cannot be read.
    pub fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut read: impl FnMut(&mut Self, I) -> Result<T, Problem>,
    ) -> Vec<T> {
        let (mut results, depth) = (Vec::new(), self.scope.len());
        for item in items {
            if self.problems.len() >= MOST_PROBLEMS {
                break;
            }
            match read(self, item) {
                Ok(result) => results.push(result),
                Err(problem) => self.problems.push(problem),
            }
            self.scope.truncate(depth);
        }
        results
    }

    fn declare_kind(&mut self, name: &str, place: &Sexp) -> KindId {
        *self.kinds.entry(name.to_lowercase()).or_insert_with(|| {
            let kinds = &mut self.world.kinds;
            let parents = if kinds.is_empty() { Vec::new() } else { vec![OBJECT] };
            kinds.push(Kind { name: name.to_owned(), parents, origin: place.origin.clone() });
            KindId(kinds.len() - 1)
        })
    }

    fn types(&mut self, section: &Section) -> Result<(), Problem> {
        for (name, parent) in typed_list(section.items)? {
            let kind = self.declare_kind(name.word("a type")?, name);
            if let Some(parent) = parent {
                let parent = self.declare_kind(parent.word("a type")?, parent);
                self.world.kinds[kind.0].parents.insert(0, parent);
            }
        }
        Ok(())
    }

    /// The kinds in `TYPE` or `(either TYPE...)`.
    fn kinds(&self, written: Option<&Sexp>) -> Result<Vec<KindId>, Problem> {
        let Some(written) = written else { return Ok(vec![OBJECT]) };
        let names = match &written.form {
            Form::List(items) if items.len() > 1 && is(&items[0], "either") => &items[1..],
            _ => std::slice::from_ref(written),
        };
        let kind = |name: &Sexp| {
            let word = name.word("a type")?;
            self.kinds.get(&word.to_lowercase()).copied().ok_or_else(|| {
                let hint = did_you_mean(word, self.world.kinds.iter().map(|it| it.name.as_str()));
                name.problem(format!("no type is called `{word}`{hint}"))
            })
        };
        names.iter().map(kind).collect()
    }

    fn objects(&mut self, section: &Section) -> Result<(), Problem> {
        self.each(typed_list(section.items)?, |this, (name, kinds)| {
            let word = name.word("an object")?;
            let things = &mut this.world.things;
            let thing = *this.things.entry(word.to_lowercase()).or_insert_with(|| {
                let (kinds, wording) = Default::default();
                let origin = name.origin.clone();
                things.push(Thing {
                    name: word.to_owned(),
                    kinds,
                    wording,
                    tags: Default::default(),
                    origin,
                });
                ThingId(things.len() - 1)
            });
            let kinds = this.kinds(kinds)?;
            this.world.things[thing.0].kinds.extend(kinds);
            Ok(())
        });
        Ok(())
    }

    fn param(&self, name: &str, kinds: Option<&Sexp>) -> Result<Param, Problem> {
        let is_goal = kinds.is_some_and(|it| is(it, "expression") || is(it, "imposable"));
        let domain = if is_goal { Domain::Goals } else { Domain::Things(self.kinds(kinds)?) };
        Ok(Param { name: name.to_owned(), domain })
    }

    /// Brings `(?name - type ...)` into scope.
    pub fn bind(&mut self, written: &Sexp) -> Result<Vec<Param>, Problem> {
        let mut params: Vec<Param> = Vec::new();
        for (name, kinds) in typed_list(written.list("variables")?)? {
            let word = name.word("a variable")?;
            let Some(bare) = word.strip_prefix('?') else {
                return Err(name.problem(format!("a variable starts with `?`, unlike `{word}`")));
            };
            if params.iter().rev().take(64).any(|param| param.name.eq_ignore_ascii_case(bare)) {
                return Err(name.problem(format!("`{word}` is listed twice")));
            }
            params.push(self.param(bare, kinds)?);
        }
        self.scope.extend(params.clone());
        Ok(params)
    }

    fn predicate(&mut self, written: &Sexp) -> Result<(), Problem> {
        let (name, args) = written.call("a predicate")?;
        let params = typed_list(args)?.into_iter().map(|(arg, kinds)| {
            let word = arg.word("a variable")?;
            match self.things.get(&word.to_lowercase()) {
                // Glaive lets a constant stand here, as in `(open ark)`.
                Some(&thing) if kinds.is_none() => Ok(Param {
                    name: word.to_owned(),
                    domain: Domain::Things(self.world[thing].kinds.clone()),
                }),
                _ => self.param(word.trim_start_matches('?'), kinds),
            }
        });
        let params = params.collect::<Result<Vec<_>, _>>()?;
        let same = |it: &&mut Predicate| {
            it.params.len() == params.len() && it.name.eq_ignore_ascii_case(name)
        };
        // A predicate that is declared again takes the kinds of both declarations.
        if let Some(earlier) = self.world.predicates.iter_mut().find(same) {
            for (earlier, param) in earlier.params.iter_mut().zip(params) {
                if let (Domain::Things(kinds), Domain::Things(mut more)) =
                    (&mut earlier.domain, param.domain)
                {
                    more.retain(|kind| !kinds.contains(kind));
                    kinds.append(&mut more);
                }
            }
            return Ok(());
        }
        let (name, origin) = (name.to_owned(), written.origin.clone());
        self.world.predicates.push(Predicate {
            name,
            params,
            one: None,
            wording: Default::default(),
            origin,
        });
        Ok(())
    }

    fn action(&mut self, section: &Section) -> Result<(), Problem> {
        let nameless = || section.whole.problem("the action has no name");
        let (name, rest) = section.items.split_first().ok_or_else(nameless)?;
        let name = name.word("the action's name")?.to_owned();
        let [params, precondition, effect, agents, _] = fields(rest, ACTION)?;
        let (params, precondition, effects) = self.body(params, precondition, effect)?;
        let agents = agents.map(|agents| agents.list("the agents")).transpose()?;
        let actors = self.each(agents.unwrap_or_default(), |this, agent| this.term(agent));
        let (wording, origin) = (Default::default(), section.whole.origin.clone());
        let action = Action {
            name,
            params,
            actors,
            precondition,
            effects,
            weight: 1.0,
            tags: Default::default(),
            wording,
            origin,
        };
        self.world.actions.push(action);
        Ok(())
    }

    fn axiom(&mut self, section: &Section) -> Result<(), Problem> {
        let [params, context, implies] = fields(section.items, AXIOM)?;
        let (params, condition, effects) = self.body(params, context, implies)?;
        let name = format!("axiom {}", self.world.triggers.len() + 1);
        let origin = section.whole.origin.clone();
        self.world.triggers.push(Trigger { name, params, condition, effects, origin });
        Ok(())
    }

    fn body(
        &mut self,
        params: Option<&Sexp>,
        condition: Option<&Sexp>,
        effect: Option<&Sexp>,
    ) -> Result<(Vec<Param>, Condition, Vec<Effect>), Problem> {
        let params = params.map(|params| self.bind(params)).transpose()?.unwrap_or_default();
        let condition = self.each(condition, Self::condition).pop();
        let effects = self.each(effect, Self::effects).concat();
        Ok((params, condition.unwrap_or(Condition::All(Vec::new())), effects))
    }

    fn goal(&mut self, problem: &Definition) -> Result<(), Problem> {
        let [goal] = problem.items(":goal").collect::<Vec<_>>()[..] else {
            let place = problem.sections(":goal").last().map_or(problem.whole, |it| it.whole);
            return Err(place.problem("a problem has one `(:goal CONDITION)`"));
        };
        self.world.endings[0].origin = goal.origin.clone();
        self.world.endings[0].condition = self.condition(goal)?;
        Ok(())
    }
}

fn is(sexp: &Sexp, word: &str) -> bool {
    matches!(&sexp.form, Form::Word(own) if own.eq_ignore_ascii_case(word))
}

/// Pairs each name in `a b - type c` with its type, if it has one.
fn typed_list(mut items: &[Sexp]) -> Result<Vec<(&Sexp, Option<&Sexp>)>, Problem> {
    let mut pairs = Vec::new();
    while let Some(dash) = items.iter().position(|item| is(item, "-")) {
        let kind = items.get(dash + 1).ok_or_else(|| items[dash].problem("no type follows `-`"))?;
        pairs.extend(items[..dash].iter().map(|name| (name, Some(kind))));
        items = &items[dash + 2..];
    }
    pairs.extend(items.iter().map(|name| (name, None)));
    Ok(pairs)
}

/// The value after each of these keywords.
fn fields<'a, const N: usize>(
    items: &'a [Sexp],
    keywords: [&str; N],
) -> Result<[Option<&'a Sexp>; N], Problem> {
    let mut values = [None; N];
    for pair in items.chunks(2) {
        let keyword = pair[0].word(&format!("a keyword such as `{}`", keywords[1]))?;
        let index = keywords.iter().position(|known| known.eq_ignore_ascii_case(keyword));
        let index = index.ok_or_else(|| unknown_keyword(&pair[0], keyword, &keywords))?;
        let value =
            pair.get(1).ok_or_else(|| pair[0].problem(format!("`{keyword}` has no value")))?;
        if values[index].replace(value).is_some() {
            return Err(pair[0].problem(format!("`{keyword}` is given twice")));
        }
    }
    Ok(values)
}
