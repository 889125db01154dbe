//! Patterns, lacks, steps and constraints in the world's own words.

use indexmap::IndexSet;
use storyloom_narrate::{Glossary, Mention};
use storyloom_story::{
    Action, Atom, Condition, Demand, Domain, Fact, Goal, KindId, Literal, Moment, Param, Predicate,
    Step, StepPattern, ThingId, Value, World, ground::Extents,
};

use crate::outlook::{Conjunct, Lack, Pattern, Range, Relation};

/// How many items of a list are spelt out.
pub const LISTED: usize = 4;

pub struct Words<'w> {
    world: &'w World,
    extents: Extents,
    glossary: Glossary<'w>,
}

impl<'w> Words<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, extents: Extents::new(world), glossary: Glossary::new(world) }
    }

    pub fn thing(&self, thing: ThingId) -> String {
        self.glossary.name(&Mention::Thing(thing))
    }

    /// A range goes by a kind's name only if it is all of that kind.
    fn mention(&self, range: &Range) -> Mention {
        if let Some(thing) = range.only() {
            return Mention::Thing(thing);
        }
        let mut kinds = (0..self.world.kinds.len()).map(KindId);
        match kinds.rfind(|&kind| *self.extents.things(&Domain::Things(vec![kind])) == *range.0) {
            Some(kind) => Mention::any(&self.world[kind].name),
            None => {
                let names = range.0.iter().map(|&thing| self.thing(thing));
                Mention::Any(format!("one of {}", list(names, "and")))
            }
        }
    }

    /// `"the lord is in some room"`
    pub fn pattern(&self, pattern: &Pattern) -> String {
        // A bare name says more than the narrator's guess at a sentence for it.
        if let Relation::Fact(predicate) = pattern.relation
            && let Predicate { name, params, wording, .. } = &self.world[predicate]
            && params.is_empty()
            && self.world.bound(predicate, true).is_none()
            && wording.says.is_empty()
            && (pattern.positive || wording.says_not.is_empty())
        {
            return quoted(if pattern.positive { name.clone() } else { format!("not {name}") });
        }
        let args = Vec::from_iter(pattern.args.iter().map(|range| self.mention(range)));
        quoted(match pattern.relation {
            Relation::Fact(predicate) => self.glossary.fact(predicate, pattern.positive, &args),
            Relation::Motive => format!("{} has a goal", self.glossary.name(&args[0])),
        })
    }

    fn literal(&self, literal: &Literal<Fact>) -> String {
        self.pattern(&Pattern::exactly(literal))
    }

    pub fn goal(&self, goal: &Goal) -> String {
        list(goal.literals().iter().map(|literal| self.literal(literal)), "and")
    }

    /// What follows "needs".
    pub fn lack(&self, lack: &Lack) -> String {
        match lack {
            Lack::Pattern(pattern, _) => self.pattern(pattern),
            Lack::Either(all) => {
                // "At least one, or at least two" is "at least one".
                let needless = |it: &Lack| all.iter().any(|other| self.is_tighter(it, other));
                list(all.iter().filter(|it| !needless(it)).map(|it| self.lack(it)), "or")
            }
            Lack::Thing(kinds) => {
                let names =
                    list(kinds.iter().map(|&it| format!("`{}`", self.world[it].name)), "or");
                format!("a thing of kind {names} (there is none)")
            }
            Lack::Identity => "things to be the same, or to differ, where they cannot".to_owned(),
        }
    }

    /// Whether two lacks bound one number, and the first more tightly.
    pub fn is_tighter(&self, one: &Lack, other: &Lack) -> bool {
        let fact = |lack: &Lack| match lack {
            Lack::Pattern(Pattern { relation: Relation::Fact(predicate), positive, args }, _) => {
                Some((Fact { predicate: *predicate, args: args.clone() }, *positive))
            }
            _ => None,
        };
        fact(one)
            .zip(fact(other))
            .is_some_and(|(a, b)| self.world.outdoes((&a.0, a.1), (&b.0, b.1)))
    }

    /// A step's arguments, of which those that are `None` are left open.
    fn arguments(&self, action: &Action, args: &[Option<Value>]) -> Vec<Mention> {
        let argument = |(index, param): (usize, &Param)| match (args.get(index), &param.domain) {
            (_, Domain::Goals) => Mention::Goal,
            (Some(Some(Value::Thing(thing))), _) => Mention::Thing(*thing),
            _ => self.mention(&Range::of(param, &self.extents)),
        };
        action.params.iter().enumerate().map(argument).collect()
    }

    /// `"Ada poisons the lord"`
    pub fn event(&self, pattern: &StepPattern) -> String {
        self.clause(pattern, quoted)
    }

    /// `Ada poisons the lord`
    pub fn step(&self, step: &Step) -> String {
        self.clause(&shared(step, []), |words| words)
    }

    fn clause(
        &self,
        StepPattern { action, args }: &StepPattern,
        set: fn(String) -> String,
    ) -> String {
        let words = set(self.glossary.event(*action, &self.arguments(&self.world[*action], args)));
        let goals = Vec::from_iter(args.iter().filter_map(|arg| match arg {
            Some(Value::Goal(goal)) => Some(self.literal(goal)),
            _ => None,
        }));
        match goals.is_empty() {
            true => words,
            false => format!("{words} with the goal {}", list(goals, "and")),
        }
    }

    /// `poison the lord`
    pub fn deed(&self, StepPattern { action, args }: &StepPattern, actor: ThingId) -> String {
        self.glossary.deed(*action, &self.arguments(&self.world[*action], args), actor)
    }

    /// Conditions with no free variable, if they are all plain facts.
    pub fn facts(&self, parts: &[Conjunct]) -> Option<String> {
        let words = parts.iter().map(|part| match part.condition {
            Condition::Atom(atom, _) => Pattern::of(atom, part.positive, &[])
                .filter(|pattern| pattern.relation != Relation::Motive)
                .map(|pattern| self.pattern(&pattern)),
            _ => None,
        });
        Some(list(words.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?, "with"))
    }

    pub fn moment(&self, moment: &Moment) -> String {
        match moment {
            Moment::Event(pattern) => self.event(pattern),
            Moment::State(condition) => {
                self.state(condition).unwrap_or_else(|| "a certain state".to_owned())
            }
        }
    }

    /// A condition with no free variable, if it is plain facts.
    pub fn state(&self, condition: &Condition) -> Option<String> {
        self.facts(&Conjunct::split(condition, true, 0))
    }

    /// A literal, unless it is about a mind.
    pub fn fact(&self, Literal { atom, positive }: &Literal) -> Option<String> {
        let Atom::Fact(fact) = atom else { return None };
        Some(self.literal(&Literal { atom: fact.clone(), positive: *positive }))
    }

    /// What follows "the constraint that".
    pub fn demand(&self, demand: &Demand) -> String {
        let moments = Vec::from_iter(demand.moments().iter().map(|it| self.moment(it)));
        match demand {
            Demand::Never(_) => format!("{} never occurs", moments[0]),
            Demand::InOrder(_) if moments.len() == 1 => format!("{} occurs", moments[0]),
            Demand::InOrder(_) => format!("{} occur in that order", list(moments, "and")),
            Demand::AtLeast(least) => format!("a story has at least {}", steps(*least)),
            Demand::AtMost(most) => format!("a story has at most {}", steps(*most)),
        }
    }
}

/// The pattern that names the arguments on which these steps of one action agree.
pub fn shared<'a>(first: &Step, others: impl IntoIterator<Item = &'a Step>) -> StepPattern {
    let mut args = Vec::from_iter(first.args.iter().cloned().map(Some));
    for step in others {
        for (own, arg) in args.iter_mut().zip(&step.args) {
            own.take_if(|own| own != arg);
        }
    }
    StepPattern { action: first.action, args }
}

fn quoted(words: String) -> String {
    format!("\"{words}\"")
}

pub fn steps(count: usize) -> String {
    format!("{count} step{}", if count == 1 { "" } else { "s" })
}

/// `a, b and c`, without repeats, and cut short if it is long.
pub fn list(items: impl IntoIterator<Item = String>, word: &str) -> String {
    let mut items = Vec::from_iter(IndexSet::<String>::from_iter(items));
    if items.len() > LISTED + 1 {
        let more = items.split_off(LISTED).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {word} {last}", others.join(", ")),
        _ => items.concat(),
    }
}
