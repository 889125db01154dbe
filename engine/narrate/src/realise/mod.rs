//! The realiser: gathers speech acts into sentences, and finds the words for each.

mod clause;
mod events;
mod filler;
mod glossary;
mod page;
mod question;
mod serial;
mod situation;
mod states;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;
use storyloom_story::{Plan, PredicateId, ThingId};

pub use filler::Length;
pub use glossary::{Glossary, Mention};
pub use question::Node;

use crate::{
    Narration, Style, Tense,
    discourse::{Motive, Source, Speech, Truth},
    phrasebook::Phrasebook,
    style::{Phrase, Voice},
    template::{Piece, Template},
};
use clause::{Clause, Filler, Form};
use page::Page;

/// The slots of a phrase about a goal.
const WHO: usize = 0;
const WISH: usize = 2;

pub struct Realiser<'a> {
    book: &'a Phrasebook<'a>,
    style: &'a Style,
    plan: &'a Plan,
    tense: Tense,
    page: Page<'a>,
    /// With none, the first template of each list is used.
    random: Option<ChaCha8Rng>,
    /// The template that was last used from each list, by the list's address.
    used: FxHashMap<*const Template, &'a Template>,
    /// What the last sentence was about.
    last: Last,
    /// Whether any event has been told.
    under_way: bool,
    /// The index after that of the last event told.
    now: usize,
    /// The template that told it.
    latest: Option<&'a Template>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Pause,
    Description,
    Want(ThingId, Option<PredicateId>),
    Act(Option<ThingId>),
    Result,
    Ending,
    Other,
}

impl<'a> Realiser<'a> {
    pub fn new(
        book: &'a Phrasebook<'a>,
        style: &'a Style,
        plan: &'a Plan,
        voice: Voice,
        seed: Option<u64>,
    ) -> Self {
        Self {
            book,
            style,
            plan,
            tense: voice.tense,
            page: Page::new(&book.cast, voice),
            random: seed.map(ChaCha8Rng::seed_from_u64),
            used: FxHashMap::default(),
            last: Last::Other,
            under_way: false,
            now: 0,
            latest: None,
        }
    }

    pub fn realise(&mut self, speeches: &[Speech<'a>]) {
        self.open();
        self.remark_on_nothing();
        self.speak(speeches);
    }

    pub fn remark_on_nothing(&mut self) {
        if self.plan.events.is_empty() {
            self.aside(Phrase::Nothing, Vec::new());
        }
    }

    fn speak(&mut self, mut speeches: &[Speech<'a>]) {
        while let [speech, rest @ ..] = speeches {
            // How many of the later speech acts share its sentence.
            let mut more = 0;
            match speech {
                Speech::Pause => {
                    self.page.end_paragraph();
                    self.last = Last::Pause;
                }
                Speech::Announce(truth) => self.announce(*truth),
                Speech::Introduce(thing) => more = self.introduce(*thing, rest),
                Speech::State(_, cue) => more = self.state(*cue, speeches) - 1,
                Speech::Want(motive, source) => more = self.want(*motive, *source, rest),
                Speech::Narrate(told) => more = self.narrate(*told, rest),
                Speech::Attempt { motive, meant, pending } => {
                    self.attempt(*motive, meant, *pending)
                }
                Speech::Conclude(ending) => self.conclude(*ending),
                Speech::Close => self.aside(Phrase::Close, Vec::new()),
            }
            speeches = &rest[more..];
        }
    }

    pub fn finish(self) -> Narration {
        Narration { sentences: self.page.sentences }
    }

    /// One of the style's phrases, if it has it.
    fn phrase(
        &mut self,
        phrase: Phrase,
        fillers: Vec<Filler<'a>>,
        preferred: impl Fn(&Template) -> bool,
    ) -> Option<Clause<'a>> {
        Some(Clause::new(self.choose(self.style.phrase(phrase), preferred)?, fillers))
    }

    /// Clauses inside a phrase that takes nothing else, or bare if the style lacks it.
    fn wrap(&mut self, phrase: Phrase, clauses: Vec<Clause<'a>>) -> Vec<Clause<'a>> {
        let wrapped = self.phrase(phrase, vec![Filler::Clauses(clauses.clone())], |_| true);
        wrapped.map_or(clauses, |it| vec![it])
    }

    /// The same, for a phrase that ties its sentence to the one before.
    fn tie(&mut self, phrase: Phrase, clauses: Vec<Clause<'a>>) -> Vec<Clause<'a>> {
        self.page.leans |= !self.style.phrase(phrase).is_empty();
        self.wrap(phrase, clauses)
    }

    /// Writes a sentence of the story itself.
    fn sentence(&mut self, mut clauses: Vec<Clause<'a>>, about: Last) {
        if self.page.sentences.is_empty() && !self.under_way {
            clauses = self.wrap(Phrase::Begin, clauses);
        }
        self.clauses(&clauses);
        self.page.end_sentence();
        self.last = about;
    }

    /// Writes a sentence that the narrator addresses to the reader, if the style has it.
    fn aside(&mut self, phrase: Phrase, fillers: Vec<Filler<'a>>) {
        if let Some(clause) = self.phrase(phrase, fillers, |_| true) {
            self.clauses(&[clause]);
            self.page.end_sentence();
        }
    }

    /// The first of two phrases that the style has.
    fn either(&self, special: Phrase, usual: Phrase) -> Phrase {
        if self.style.phrase(special).is_empty() { usual } else { special }
    }

    /// What fills a phrase about a goal, and whether the goal is best put as a wish.
    fn goal(&self, who: ThingId, parts: Vec<Truth<'a>>) -> (Vec<Filler<'a>>, bool) {
        let is_state = parts.iter().any(|&part| self.aims_of(part, Some(who)).is_none());
        let aim = Filler::Aim(parts.clone(), Some(who));
        (vec![Filler::one(who), aim, Filler::Wish(parts, who)], is_state)
    }

    fn want(&mut self, motive: Motive<'a>, source: Source, rest: &[Speech<'a>]) -> usize {
        let who = motive.who;
        let more = rest.iter().take(self.style.joins).map_while(|speech| match speech {
            Speech::Want(next, like) if next.who == who && *like == source => Some(*next),
            _ => None,
        });
        let motives: Vec<_> = [motive].into_iter().chain(more).collect();
        let about = motive.parts().next().map(|it| it.fact.predicate);
        let phrase = match (source, self.last) {
            (Source::Reminder, _) => Phrase::WantStill,
            (_, Last::Want(other, theirs)) if other == who || theirs == about => Phrase::WantMore,
            (Source::Given, _) | (_, Last::Want(..)) => Phrase::Want,
            (Source::Event, _) => Phrase::WantNew,
        };
        let phrase = self.either(phrase, Phrase::Want);
        let (fillers, is_state) =
            self.goal(who, motives.iter().flat_map(|it| it.parts()).collect());
        // "Now she had one coin. Now he longed to ..."
        let before =
            self.page.sentences.last().map(|it| it.text.to_lowercase()).unwrap_or_default();
        let echoes = |it: &Template| matches!(&it.pieces[0], Piece::Text(text) if before.starts_with(&**text));
        let suits = |it: &Template| if is_state { it.uses(WISH) } else { !echoes(it) };
        if let Some(clause) = self.phrase(phrase, fillers, suits) {
            self.page.leans |= phrase != Phrase::Want;
            self.page.sentence.facts.extend(motives.iter().map(|it| it.literal()));
            self.sentence(vec![clause], Last::Want(who, about));
        }
        motives.len() - 1
    }

    /// Tells imagined acts only as what their own actor meant to do.
    fn attempt(&mut self, motive: Motive<'a>, meant: &[usize], pending: bool) {
        let who = motive.who;
        let acts = meant.iter().map(|&it| (it, self.event(it, Template::is_simple)));
        let (steps, deeds): (Vec<_>, Vec<_>) =
            acts.filter(|(_, act)| act.subject() == Some(who) && act.is_simple()).unzip();
        let (intent, outcome) = match pending {
            true => (Phrase::StillMeant, Phrase::Unfinished),
            false => (Phrase::Meant, Phrase::Thwarted),
        };
        let fillers = vec![Filler::one(who), Filler::Predicates(deeds, Form::Bare)];
        if let Some(clause) = self.phrase(intent, fillers, |_| true).filter(|_| !steps.is_empty()) {
            self.page.sentence.steps = steps;
            self.sentence(vec![clause], Last::Other);
        }
        let (fillers, _) = self.goal(who, motive.parts().collect());
        if let Some(clause) = self.phrase(outcome, fillers, |_| true) {
            self.page.leans = true;
            self.page.sentence.facts.push(motive.literal());
            self.sentence(vec![clause], Last::Other);
        }
    }
}
