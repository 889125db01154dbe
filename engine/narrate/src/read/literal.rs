//! Matches a template word for word, in any tense. Articles, commas and adverbs are passed over.

use rustc_hash::FxHashMap;
use storyloom_story::{Domain, ThingId, Value, World};

use super::{
    Reader,
    claim::{Claim, Target},
    mention::Mention,
    token::{self, Class, Token},
};
use crate::{
    english::nouns::Case,
    template::{Piece, Slot, Template},
};

/// The most adjectives that are passed over before a name.
const ADJECTIVES: usize = 2;

#[derive(Clone)]
enum Element {
    /// Any one of these.
    Word(Vec<String>),
    Slot(Slot),
}

pub struct Pattern {
    target: Option<Target>,
    /// The action's case that it belongs to.
    case: Option<usize>,
    /// The slots of its subject. If there are any, the elements begin with its predicate.
    subjects: Vec<usize>,
    elements: Vec<Element>,
    /// Whether anything may follow it.
    open: bool,
}

impl Pattern {
    /// What it claims before any slot is filled, unless it is an aside.
    fn claim(&self, world: &World) -> Option<Claim> {
        Some(Claim { case: self.case, ..Claim::new(self.target?, world) })
    }
}

/// Patterns, by each word that they can begin with. The empty word is for those that begin with a slot.
#[derive(Default)]
pub struct Patterns {
    all: Vec<Pattern>,
    by_word: FxHashMap<String, Vec<usize>>,
}

/// Some claims that are read from the same tokens, and where those end.
pub type Found = (Vec<Claim>, usize);

impl Patterns {
    pub fn add(&mut self, target: Target, template: &Template) {
        let subjects = template.subjects();
        let pieces = template
            .halves()
            .filter(|_| !subjects.is_empty())
            .map_or(&template.pieces[..], |it| it.1);
        self.push(Pattern {
            target: Some(target),
            case: template.guard.case,
            subjects,
            elements: elements(pieces),
            open: false,
        });
    }

    /// Adds a phrase of the narrator's own, which is known by its words up to the first slot.
    pub fn add_aside(&mut self, template: &Template) {
        let slot = template.pieces.iter().position(|it| matches!(it, Piece::Slot(_)));
        let elements = elements(&template.pieces[..slot.unwrap_or(template.pieces.len())]);
        let (subjects, open) = (Vec::new(), slot.is_some());
        self.push(Pattern { target: None, case: None, subjects, elements, open });
    }

    fn push(&mut self, pattern: Pattern) {
        let mut firsts = match pattern.elements.first() {
            Some(Element::Word(words)) => words.clone(),
            Some(Element::Slot(_)) => vec![String::new()],
            None => Vec::new(),
        };
        firsts.sort();
        firsts.dedup();
        firsts.into_iter().for_each(|it| self.by_word.entry(it).or_default().push(self.all.len()));
        self.all.push(pattern);
    }

    /// Those that may begin at a token, or past the adverbs there.
    fn at(&self, tokens: &[Token], at: usize) -> impl Iterator<Item = &Pattern> {
        let rest = &tokens[at.min(tokens.len())..];
        let passed = rest.iter().take_while(|it| is_passed(it) || it.is(Class::Adverb)).count();
        let words = rest.iter().take(passed + 1).map(|it| &*it.word).chain([""]);
        words.filter_map(|word| self.by_word.get(word)).flatten().map(|&it| &self.all[it])
    }
}

fn elements(pieces: &[Piece]) -> Vec<Element> {
    let mut elements = Vec::new();
    let word = |it: &str| Element::Word(vec![it.to_owned()]);
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                let words = token::words(text).into_iter().filter(|it| !is_passed(it));
                elements.extend(words.map(|it| word(&it.word)));
            }
            Piece::Verb(verb) if !verb.denied => elements.push(Element::Word(verb.forms())),
            Piece::Verb(verb) if verb.base == "be" => {
                elements.extend([Element::Word(verb.forms()), word("not")])
            }
            Piece::Verb(verb) => {
                let does = Element::Word(["did", "do", "does"].map(str::to_owned).into());
                elements.extend([does, word("not"), word(&verb.base)]);
            }
            Piece::Slot(slot) => elements.push(Element::Slot(*slot)),
        }
    }
    elements
}

fn is_passed(token: &Token) -> bool {
    token.is(Class::Article) && token.word != "that" || token.is(Class::Mark) || token.word == ","
}

/// Whether a clause can end before this token.
pub fn is_break(tokens: &[Token], at: usize) -> bool {
    let mut rest = tokens[at..].iter().skip_while(|it| it.is(Class::Adverb));
    rest.next().is_none_or(|it| it.is(Class::Connective) || it.is(Class::Mark))
}

/// Keeps the claims that reach furthest.
fn keep_longest(found: &mut Option<Found>, claim: Claim, end: usize) {
    match found {
        Some((claims, longest)) if *longest == end && !claims.contains(&claim) => {
            claims.push(claim)
        }
        Some((_, longest)) if *longest >= end => {}
        _ => *found = Some((vec![claim], end)),
    }
}

impl Reader<'_> {
    /// Whether the sentence is one of a style's own, which tell nothing of the world.
    pub(super) fn is_aside(&self, tokens: &[Token]) -> bool {
        self.asides.at(tokens, 0).any(|pattern| {
            let end = self.follow(pattern, tokens, 0, None, None);
            end.is_some_and(|end| pattern.open || tokens[end..].iter().all(is_passed))
        })
    }

    /// The statements and events whose predicates begin at a token, and suit these subjects.
    pub(super) fn predicates(
        &self,
        tokens: &[Token],
        at: usize,
        subjects: &[&Mention],
    ) -> Option<Found> {
        let (mut found, cast) = (None, &self.book.cast);
        for pattern in
            self.statements.at(tokens, at).filter(|it| it.subjects.len() == subjects.len())
        {
            let Some(mut claim) = pattern.claim(cast.world) else {
                continue;
            };
            let doer = subjects.first().and_then(|it| it.only());
            if pattern
                .subjects
                .iter()
                .zip(subjects)
                .all(|(&slot, it)| claim.bind(slot, it, None, cast))
                && let Some(end) = self.follow(pattern, tokens, at, Some(&mut claim), doer)
                && is_break(tokens, end)
            {
                keep_longest(&mut found, claim, end);
            }
        }
        found
    }

    /// The goals that are said at a token, as what one of the `doers` is to do, and where they end.
    pub(super) fn goals(
        &self,
        tokens: &[Token],
        at: usize,
        doers: Option<Vec<ThingId>>,
    ) -> Option<(Vec<Value>, usize)> {
        let (mut found, cast) = (None, &self.book.cast);
        let doers = doers.map(|it| Mention { candidates: vec![it], ..Mention::default() });
        let doer = doers.as_ref().and_then(Mention::only);
        for pattern in self.aims.at(tokens, at) {
            let Some(mut claim) = pattern.claim(cast.world) else {
                continue;
            };
            let mut subject = pattern.subjects.iter().zip(&doers);
            if subject.all(|(&slot, it)| claim.bind(slot, it, None, cast))
                && let Some(end) = self.follow(pattern, tokens, at, Some(&mut claim), doer)
            {
                keep_longest(&mut found, claim, end);
            }
        }
        let (claims, end) = found?;
        let mut goals: Vec<_> =
            claims.iter().flat_map(|it| it.literals(cast)).map(Value::Goal).collect();
        goals.sort();
        goals.dedup();
        Some((goals, end))
    }

    /// Goes through a pattern's elements, and gives where they end if all are there.
    fn follow(
        &self,
        pattern: &Pattern,
        tokens: &[Token],
        mut at: usize,
        mut claim: Option<&mut Claim>,
        mut doer: Option<ThingId>,
    ) -> Option<usize> {
        let cast = &self.book.cast;
        let skip = |at: usize, until: &dyn Fn(&Token) -> bool| {
            (at..tokens.len()).find(|&it| {
                until(&tokens[it]) || !(is_passed(&tokens[it]) || tokens[it].is(Class::Adverb))
            })
        };
        for element in &pattern.elements {
            let slot = match element {
                Element::Word(words) => {
                    at = skip(at, &|it| words.contains(&it.word))
                        .filter(|&it| words.contains(&tokens[it].word))?
                        + 1;
                    continue;
                }
                Element::Slot(slot) => slot,
            };
            let claim = claim.as_deref_mut()?;
            let param = claim.target.params(cast.world).get(slot.at);
            if param.is_some_and(|it| it.domain == Domain::Goals) {
                let (goals, end) = self.goals(tokens, at, claim.recipients(slot.at, cast.world))?;
                (claim.slots[slot.at], at) = (Some(goals), end);
                continue;
            }
            at = skip(at, &|_| false)?;
            let described = at > 0 && tokens[at - 1].is(Class::Article);
            let adjectives = tokens[at..]
                .iter()
                .take(ADJECTIVES)
                .take_while(|it| described && it.is(Class::Word));
            let mention = tokens.get(at + adjectives.count())?.mention.as_ref()?;
            let suits = if slot.case == Case::Possessive {
                mention.may_own()
            } else {
                mention.may_stand_alone()
            };
            let barred = doer.filter(|_| slot.case == Case::Object);
            if !suits || mention.group || !claim.bind(slot.at, mention, barred, cast) {
                return None;
            }
            // In `he paid, and she blessed him`, the second clause has its own doer.
            if slot.case == Case::Subject {
                doer = mention.only();
            }
            at = mention.end;
        }
        Some(at)
    }
}
