//! A world's words for one fact or step, outside any story.

use storyloom_story::{ActionId, Plan, PredicateId, Term, ThingId, World};

use super::{Clause, Filler, Form, Realiser};
use crate::{
    Style, Tense,
    english::{nouns::Case, words},
    phrasebook::Phrasebook,
    style::Voice,
    template::Template,
};

/// An argument of a fact or a step, which may be left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mention {
    /// This thing.
    Thing(ThingId),
    /// Anything that this noun names.
    Any(String),
    /// Any goal.
    Goal,
}

impl Mention {
    /// Anything of the kind with this name.
    pub fn any(kind: &str) -> Self {
        Self::Any(words(kind).join(" "))
    }
}

/// Words things for messages: in the present tense, with full names and no full stop.
pub struct Glossary<'w> {
    book: Phrasebook<'w>,
    style: Style,
    nothing: Plan,
}

impl<'w> Glossary<'w> {
    /// The words of a world.
    pub fn new(world: &'w World) -> Self {
        let (start, events, links, frames, orderings) = Default::default();
        let nothing = Plan { start, events, links, frames, orderings };
        Self { book: Phrasebook::new(world), style: Style::default(), nothing }
    }

    /// `the lord`, `some room`
    pub fn name(&self, it: &Mention) -> String {
        self.say(std::slice::from_ref(it), |realiser, _| match it {
            Mention::Thing(thing) => realiser.page.mention(*thing, Case::Object, true),
            Mention::Any(noun) => realiser.page.mention_any(noun, Case::Object),
            Mention::Goal => realiser.page.write("some goal"),
        })
    }

    /// `the lord is in some room`
    pub fn fact(&self, predicate: PredicateId, holds: bool, args: &[Mention]) -> String {
        let template = &self.book.fact(predicate, holds).says[0];
        self.say(args, |realiser, fillers| realiser.clauses(&[Clause::new(template, fillers)]))
    }

    /// `Ada poisons the lord`
    pub fn event(&self, action: ActionId, args: &[Mention]) -> String {
        let template = &self.book.plain(action)[0];
        self.say(&self.with_actors(action, args), |realiser, fillers| {
            realiser.clauses(&[Clause::new(template, fillers)]);
        })
    }

    /// What a step is for one of its actors to do: `poison the lord`.
    pub fn deed(&self, action: ActionId, args: &[Mention], actor: ThingId) -> String {
        let slots = self.with_actors(action, args);
        let is_own = |it: &&Template| {
            it.subjects().into_iter().any(|slot| slots.get(slot) == Some(&Mention::Thing(actor)))
        };
        let Some(template) = self.book.plain(action).iter().find(is_own) else {
            return format!("see that {}", self.event(action, args));
        };
        self.say(&slots, |realiser, fillers| {
            realiser.predicate(&Clause::new(template, fillers), Form::Bare, Some(actor));
        })
    }

    /// What fills the slots of an action's templates.
    fn with_actors(&self, action: ActionId, args: &[Mention]) -> Vec<Mention> {
        let actors = self.book.world[action].actors.iter().map(|actor| match *actor {
            Term::Thing(thing) => Mention::Thing(thing),
            Term::Variable(variable) => args[variable.0].clone(),
        });
        args.iter().cloned().chain(actors).collect()
    }

    fn say<'a>(
        &'a self,
        args: &'a [Mention],
        write: impl FnOnce(&mut Realiser<'a>, Vec<Filler<'a>>),
    ) -> String {
        let voice = Voice { tense: Tense::Present, ..Voice::default() };
        let mut realiser = Realiser::new(&self.book, &self.style, &self.nothing, voice, None);
        let fillers = args.iter().map(|arg| match arg {
            Mention::Thing(thing) => {
                realiser.page.resume([*thing], &[]);
                Filler::one(*thing)
            }
            Mention::Any(noun) => Filler::Any(noun),
            Mention::Goal => Filler::AnyAim,
        });
        let fillers = fillers.collect();
        write(&mut realiser, fillers);
        realiser.page.sentence.text.trim_end_matches([' ', ',', '.']).to_owned()
    }
}
