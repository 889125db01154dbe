//! Matches a clause to a template's by its verb and its phrases, in any order.
//!
//! A writer may leave words out, add some, or use a synonym. But another object, or another
//! destination, makes it another event: `took a look at the lamp` is not `took the lamp`.

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::{Domain, ThingId, Value};

use super::{
    Reader,
    claim::{Claim, Target},
    clause::{self, Clause, Shape},
    idiom,
    mention::Mention,
    phrase::{Link, Phrase, phrases},
    token::{self, Token},
};
use crate::{
    english::{among, is_form, senses, verbs, words},
    phrasebook::{Cast, Role},
    template::Template,
};

/// One clause of a template.
struct Frame {
    target: Target,
    verb: String,
    subject: Vec<Phrase>,
    phrases: Vec<Phrase>,
    /// Whether it tells the event, and is not a flourish such as drawing a sword.
    decisive: bool,
    /// Whether its verb is the one that the action is named for, or a synonym.
    named: bool,
}

#[derive(Default)]
pub struct Frames {
    all: Vec<Frame>,
    /// For each form of a verb, the frames that have it or, with `false`, a synonym.
    by_verb: FxHashMap<String, Vec<(usize, bool)>>,
    /// How each slot hangs on the verb in any template, and the words of all of them.
    links: FxHashMap<Target, Vec<(usize, Link)>>,
    words: FxHashMap<Target, FxHashSet<String>>,
}

/// A clause of prose, with its objects as an active verb would have them.
pub struct Said<'t> {
    tokens: &'t [Token],
    pub verb: &'t str,
    pub subject: Vec<Phrase>,
    pub phrases: Vec<Phrase>,
}

fn synonyms(verb: &str) -> impl Iterator<Item = &'static str> {
    let lists = senses::SYNONYMS.into_iter().filter(move |list| among(list, verb));
    lists.flat_map(str::split_whitespace)
}

/// The phrases after a verb, with `gave him the lamp` made `gave the lamp to him` and the like.
fn objects(tokens: &[Token], verb: usize, end: usize) -> Vec<Phrase> {
    let (mut all, verb) = (phrases(tokens, verb + 1..end), &tokens[verb].word);
    match &mut all[..] {
        [first, second, ..]
            if first.link == Link::Bare && second.link == Link::Bare && first.thing.is_some() =>
        {
            first.link = Link::To;
        }
        [first, ..] if first.link == Link::Bare && is_form(verb, "enter reach") => {
            first.link = Link::To
        }
        [first, ..] if first.link == Link::Bare && is_form(verb, "flee leave") => {
            first.link = Link::From
        }
        [first, ..] if first.link == Link::To && is_form(verb, "reach") => first.link = Link::Other,
        [first, ..] if first.link == Link::At && is_form(verb, "arrive") => first.link = Link::To,
        _ => {}
    }
    all
}

impl Frames {
    /// `name` is the name of the action or the fact that the template is for.
    pub fn add(&mut self, target: Target, template: &Template, name: &str, cast: &Cast) {
        let (tokens, name) = (token::of_template(template), words(name));
        let clauses = clause::clauses(&tokens);
        let last = clauses.iter().rposition(|it| !it.is_tied_by("until which who"));
        let mut subject = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            let Some(at) = clause.verb.filter(|_| !clause.unreal) else { continue };
            let Some(verb) = template.verbs().find(|it| it.past == tokens[at].word) else {
                continue;
            };
            if !clause.subject.is_empty() {
                subject.clone_from(&clause.subject);
            }
            let phrases = objects(&tokens, at, clause.tokens.end);
            let named = name
                .first()
                .is_some_and(|it| *it == verb.base || synonyms(it).any(|it| it == verb.base));
            let mentions_name =
                subject.iter().chain(&phrases).any(|it| it.head().is_some_and(|it| name == [it]));
            let decisive = named || mentions_name || last == Some(index);
            for phrase in subject.iter().chain(&phrases) {
                self.words.entry(target).or_default().extend(phrase.words.iter().cloned());
            }
            let slots = phrases
                .iter()
                .filter_map(|it| Some((it.thing.as_ref().or(it.owner.as_ref())?.slot?, it.link)));
            self.links.entry(target).or_default().extend(slots);
            let others = synonyms(&verb.base).flat_map(verbs::forms).map(|it| (it, false));
            for (form, same) in verb.forms().into_iter().map(|it| (it, true)).chain(others) {
                let frames = self.by_verb.entry(form).or_default();
                if frames.last().is_none_or(|it| it.0 != self.all.len()) {
                    frames.push((self.all.len(), same));
                }
            }
            self.all.push(Frame {
                target,
                verb: verb.base.clone(),
                subject: subject.clone(),
                phrases,
                decisive,
                named,
            });
        }
        // A place that no template mentions is where it happens.
        let links = self.links.entry(target).or_default();
        for (slot, param) in target.params(cast.world).iter().enumerate() {
            if cast.role_of(param) == Some(Role::Place) && links.iter().all(|it| it.0 != slot) {
                links.push((slot, Link::At));
            }
        }
    }
}

impl Reader<'_> {
    /// The events that a clause best fits or, if there are none, the facts. `Some` of nothing is a
    /// flourish from a template, which is understood and claims nothing.
    pub(super) fn loosely(
        &self,
        tokens: &[Token],
        clause: &Clause,
        subject: &[Phrase],
    ) -> Option<Vec<Claim>> {
        let verb = clause.verb?;
        let mut said = Said {
            tokens,
            verb: &tokens[verb].word,
            subject: subject.to_vec(),
            phrases: objects(tokens, verb, clause.tokens.end),
        };
        if clause.shape == Shape::Passive {
            let agent =
                said.phrases.remove(said.phrases.iter().position(|it| it.link == Link::By)?);
            let patients = std::mem::replace(&mut said.subject, vec![agent]);
            said.phrases
                .splice(..0, patients.into_iter().map(|it| Phrase { link: Link::Bare, ..it }));
        }
        let is_told = |target| !matches!(target, Target::Aim(..));
        let mut fits = self.fits(&said, is_told);
        if fits.is_empty() {
            fits = self.fits(&idiom::plainly(said)?, is_told);
        }
        let key = |(frame, _, shared): &(&Frame, Claim, usize)| {
            (frame.decisive, matches!(frame.target, Target::Event(_)), *shared)
        };
        let best = fits.iter().map(key).max()?;
        Some(
            fits.into_iter().filter(|it| key(it) == best && it.0.decisive).map(|it| it.1).collect(),
        )
    }

    /// Each frame that fits, with its claim and how many of its words the clause shares.
    fn fits(&self, said: &Said, wanted: impl Fn(Target) -> bool) -> Vec<(&Frame, Claim, usize)> {
        let frames = self.frames.by_verb.get(said.verb).into_iter().flatten();
        let frames = frames.map(|&(index, same)| (&self.frames.all[index], same));
        let mut fits = Vec::new();
        for (frame, same) in frames.filter(|it| wanted(it.0.target)) {
            // In `Jasmine married the king`, she is the template's second subject.
            for turn in 0..frame.subject.len().max(1) {
                let fit = self.fit(frame, said, turn, same);
                fits.extend(fit.map(|(claim, shared)| (frame, claim, shared)));
            }
        }
        fits
    }

    fn fit(&self, frame: &Frame, said: &Said, turn: usize, same: bool) -> Option<(Claim, usize)> {
        let cast = &self.book.cast;
        let mut claim = Claim::new(frame.target, cast.world);
        claim.rank = 4 * usize::from(same) + 2 * usize::from(frame.named) + usize::from(turn == 0);
        let slot = |it: &Phrase| it.thing.as_ref().and_then(|it| it.slot);
        let mut own = frame.subject.clone();
        own.rotate_left(turn);
        if said.subject.len() > own.len().max(1)
            || said.subject.is_empty()
                && !own.is_empty()
                && !matches!(frame.target, Target::Aim(..))
        {
            return None;
        }
        for (own, given) in own.iter().zip(&said.subject) {
            let fits = match (slot(own), &given.thing) {
                (Some(slot), Some(thing)) => claim.bind(slot, thing, None, cast),
                _ => own.head().is_some() && own.head() == given.head(),
            };
            fits.then_some(())?;
        }
        let partners = own.iter().skip(said.subject.len()).filter_map(slot);
        let mut links: Vec<_> =
            frame.phrases.iter().filter_map(|it| Some((slot(it)?, it.link))).collect();
        links.extend(partners.flat_map(|slot| [(slot, Link::Bare), (slot, Link::With)]));
        links.extend(self.frames.links.get(&frame.target).into_iter().flatten());

        let doer = said.subject.first().and_then(|it| it.thing.as_ref()?.only());
        let known =
            |word: &str| self.frames.words.get(&frame.target).is_some_and(|it| it.contains(word));
        let goal = frame.target.params(cast.world).iter().position(|it| it.domain == Domain::Goals);
        let (mut evidence, mut strays) = (said.subject.len(), 0);
        for phrase in &said.phrases {
            let is_known = phrase.head().is_some_and(known);
            // `From the dragon's hoard` is from the dragon, but `to the king's servant` is not to him.
            let owner = phrase
                .owner
                .as_ref()
                .filter(|it| (is_known || phrase.link == Link::From) && it.only() != doer);
            let mut place = |mention: &Mention| {
                let mut slots = links.iter().filter(|it| it.1 == phrase.link);
                slots.any(|&(slot, _)| {
                    !claim.is_bound(slot) && !mention.group && claim.bind(slot, mention, doer, cast)
                })
            };
            match (phrase.thing.as_ref().or(owner).map(&mut place), phrase.link) {
                (Some(true), _) => evidence += 1,
                (None, Link::Infinitive) if let Some(slot) = goal => {
                    let doers = claim.recipients(slot, cast.world);
                    claim.slots[slot] =
                        Some(self.loose_goals(said.tokens, phrase.start + 1, doers)?);
                }
                (None, _) if is_known => evidence += 1,
                // `On Jasmine` has some part in it, or else it is another event.
                (Some(false), Link::At | Link::With | Link::Other)
                    if let Some(thing) =
                        phrase.thing.as_ref().filter(|it| self.is_character(it)) =>
                {
                    // But what is done `near the dragon` is not done to it.
                    let is_object = |at| {
                        frame.phrases.iter().any(|it| it.link == Link::Bare && slot(it) == Some(at))
                    };
                    let mut slots = (0..claim.slots.len()).filter(|&it| !is_object(it));
                    slots.find(|&it| !claim.is_bound(it) && claim.bind(it, thing, doer, cast))?;
                    evidence += 1;
                }
                (None, Link::Particle)
                    if among(senses::MOTION, &frame.verb) || phrase.head() == Some("back") => {}
                (_, Link::Bare | Link::To | Link::From | Link::Particle) => return None,
                _ => strays += 1,
            }
        }
        let words: FxHashSet<_> = said.phrases.iter().flat_map(|it| &it.words).collect();
        let (mut shared, mut dropped) = (0, 0);
        for phrase in frame.phrases.iter().filter(|it| it.head().is_some()) {
            let vague = among(senses::VAGUE, &frame.verb)
                && !(frame.named && self.has_object(frame, &claim));
            match phrase.link {
                _ if phrase.words.iter().any(|it| words.contains(it)) => shared += 1,
                Link::Infinitive if goal.is_some() => {}
                Link::Bare | Link::Infinitive => return None,
                Link::Particle if !among(senses::MOTION, &frame.verb) => return None,
                _ if vague && !among(senses::MOTION, &frame.verb) => return None,
                _ => dropped += 1,
            }
        }
        let is_substitute = strays > 0 && dropped > 0 && !frame.named;
        let needed = 2.min(frame.subject.len() + frame.phrases.len());
        (evidence >= needed && !is_substitute && goal.is_none_or(|it| claim.is_bound(it)))
            .then_some((claim, shared))
    }

    fn is_character(&self, mention: &Mention) -> bool {
        mention
            .candidates
            .iter()
            .take(1)
            .flatten()
            .any(|&it| self.book.cast.is(it, Role::Character))
    }

    /// Whether a claim has the thing that a frame's verb acts on.
    fn has_object(&self, frame: &Frame, claim: &Claim) -> bool {
        let mut objects = frame.phrases.iter().filter(|it| it.link == Link::Bare);
        objects
            .any(|it| it.thing.as_ref().and_then(|it| it.slot).is_some_and(|it| claim.is_bound(it)))
    }

    /// The goals that the verb at a token may begin.
    fn loose_goals(
        &self,
        tokens: &[Token],
        verb: usize,
        doers: Option<Vec<ThingId>>,
    ) -> Option<Vec<Value>> {
        if let Some((goals, _)) = self
            .goals(tokens, verb, doers.clone())
            .filter(|it| super::literal::is_break(tokens, it.1))
        {
            return Some(goals);
        }
        let end = (verb..tokens.len())
            .find(|&it| tokens[it].is(token::Class::Connective))
            .unwrap_or(tokens.len());
        let thing = doers.map(|it| Mention { candidates: vec![it], ..Mention::default() });
        let subject = Vec::from_iter(thing.map(|it| Phrase {
            link: Link::Bare,
            start: verb,
            thing: Some(it),
            owner: None,
            words: Vec::new(),
        }));
        let said =
            Said { tokens, verb: &tokens[verb].word, subject, phrases: objects(tokens, verb, end) };
        let fits = self.fits(&said, |target| matches!(target, Target::Aim(..)));
        let mut goals: Vec<_> =
            fits.iter().flat_map(|it| it.1.literals(&self.book.cast)).map(Value::Goal).collect();
        goals.sort();
        goals.dedup();
        (!goals.is_empty()).then_some(goals)
    }
}
