//! What each clause of a sentence says, before the state is consulted.

use std::ops::Range;

use super::{
    Reader,
    claim::{Claim, Target},
    clause::{self, Clause, Shape, positions},
    hedge::is_hedged,
    literal::Found,
    phrase::{Phrase, is_infinitive},
    token::{Class, Token},
};
use crate::english::{among, verbs};

/// What some of a sentence's tokens say.
pub struct Part {
    pub tokens: Range<usize>,
    pub meaning: Meaning,
    /// Whether it may only recall an event that has been told: `after he had slain the dragon`.
    pub recalls: bool,
}

pub enum Meaning {
    /// One of these is claimed.
    Claims(Vec<Claim>),
    /// A wish, a plan, a denial or an introduction: understood, and no event.
    Remark,
    /// It adds colour to the rest, or says nothing by itself.
    Nothing,
    /// It tells of something that the world does not have.
    Unknown,
}

/// What carries from one clause to the next.
#[derive(Default)]
struct Thread {
    subject: Vec<Phrase>,
    /// The subject to go back to after a clause with `who`.
    outer: Option<Vec<Phrase>>,
    /// Whether an infinitive is open, which a plain verb after `and` would carry on.
    infinitive: bool,
    /// Whether the clauses are what someone said, thought or supposed.
    reported: bool,
    /// Whether no main clause has come yet.
    opening: bool,
}

impl Reader<'_> {
    /// The parts of a sentence, in the order in which they say that things happen.
    pub(super) fn parts(&self, tokens: &[Token]) -> Vec<Part> {
        let all = 0..tokens.len();
        if self.is_aside(tokens) || tokens.last().is_some_and(|it| it.word == "?" && !it.quoted) {
            return vec![Part { tokens: all, meaning: Meaning::Remark, recalls: false }];
        }
        let clauses = clause::clauses(tokens);
        let mut thread = Thread { opening: true, ..Thread::default() };
        let (mut parts, mut done) = (Vec::<Part>::new(), 0);
        // Where the parts of the last clause begin, and whether it said `before`.
        let mut last = (0, false);
        for (index, clause) in clauses.iter().enumerate() {
            if clause.verb.is_some_and(|verb| verb < done) {
                continue;
            }
            let is_real = thread.enter(tokens, clause, clauses.get(index + 1));
            let start = parts.len();
            let recalls = clause.shape != Shape::Simple && clause.shape != Shape::Passive
                || clause.is_tied_by("after because since");
            let mut add = |tokens, meaning| parts.push(Part { tokens, meaning, recalls });
            let found =
                if is_real { self.told(tokens, clause, &thread.subject) } else { Vec::new() };
            done = found.iter().map(|it| it.1).max().unwrap_or(clause.tokens.start);
            if found.is_empty() {
                add(clause.tokens.clone(), self.untold(tokens, clause, &thread, is_real));
                thread.leave(tokens, clause, clause.body().start);
                continue;
            }
            let claims = || found.iter().flat_map(|it| &it.0);
            let is_event = claims().any(|it| matches!(it.target, Target::Event(_)));
            if is_event && is_hedged(tokens, &clauses, index) {
                add(clause.tokens.clone(), Meaning::Unknown);
                continue;
            }
            thread.infinitive = claims()
                .flat_map(|it| it.slots.iter().flatten().flatten())
                .any(|it| it.thing().is_none());
            thread.opening &=
                clause.shape == Shape::Participle || clause.is_tied_by("after because before when");
            for (claims, end) in found {
                add(
                    clause.tokens.start..end,
                    if claims.is_empty() { Meaning::Remark } else { Meaning::Claims(claims) },
                );
            }
            // `Slew the dragon and the genie` is not all read.
            let rest = done..clauses
                .iter()
                .map(|it| it.tokens.end)
                .find(|&end| end >= done)
                .unwrap_or(done);
            let mut more = positions(tokens, rest.clone())
                .skip_while(|&it| !among("and or", &tokens[it].word));
            if is_event && more.any(|it| tokens[it].mention.is_some() || tokens[it].is(Class::Word))
            {
                add(rest.clone(), Meaning::Unknown);
            }
            thread.leave(tokens, clause, done.min(clause.tokens.end));
            let is_earlier = index > 0
                && clause.is_tied_by("after because")
                && !clause.is_tied_by("and but so ;");
            if is_earlier || last.1 && clause.is_tied_by(",") {
                parts[last.0..].rotate_left(start - last.0);
            }
            last = (start, index == 0 && clause.is_tied_by("before"));
        }
        parts
    }

    /// The claims of a clause that tells how things are: one list for each of those who act alone.
    fn told(&self, tokens: &[Token], clause: &Clause, subject: &[Phrase]) -> Vec<Found> {
        let whole = positions(tokens, clause.tokens.start..clause.predicate + 1)
            .take_while(|&it| {
                it < tokens.len() && !tokens[it].is(Class::Denial) || it == clause.tokens.start
            })
            .filter(|&it| it == clause.tokens.start || !tokens[it - 1].is(Class::Owner))
            .filter_map(|it| self.predicates(tokens, it, &[]))
            .max_by_key(|it| it.1)
            .filter(|it| clause.verb.is_none_or(|verb| verb < it.1));
        if let Some(found) = whole {
            return vec![found];
        }
        let mut subject = subject.to_vec();
        // `They` may be the two that a template names.
        if let [Phrase { thing: Some(they), .. }] = &subject[..]
            && they.group
        {
            let each = they.candidates.iter().flatten().map(|&it| {
                let thing = super::mention::Mention {
                    candidates: vec![vec![it]],
                    group: false,
                    ..they.clone()
                };
                Phrase { thing: Some(thing), ..subject[0].clone() }
            });
            subject = each.collect();
        }
        let read = |subject: &[Phrase], loose: bool| {
            if loose {
                let end =
                    positions(tokens, clause.body()).find(|&it| among("and or", &tokens[it].word));
                let claims = self.loosely(tokens, clause, subject).filter(|_| !clause.unreal)?;
                return Some((claims, end.unwrap_or(clause.tokens.end)));
            }
            let things: Vec<_> =
                subject.iter().map(|it| it.thing.as_ref()).collect::<Option<_>>()?;
            let denied =
                tokens[clause.tokens.start..clause.predicate].iter().any(|it| it.is(Class::Denial));
            let main = clause.verb.filter(|_| !clause.unreal && clause.shape != Shape::Passive);
            let mut starts = [clause.predicate]
                .into_iter()
                .chain(main)
                .filter(|_| !denied && !things.is_empty());
            starts.find_map(|it| self.predicates(tokens, it, &things))
        };
        let attempt = |loose| {
            let each = || subject.chunks(1).map(|it| read(it, loose)).collect::<Option<Vec<_>>>();
            read(&subject, loose).map(|it| vec![it]).or_else(|| each().filter(|it| it.len() > 1))
        };
        attempt(false).or_else(|| attempt(true)).unwrap_or_default()
    }

    /// What to make of a clause that fits no template.
    fn untold(&self, tokens: &[Token], clause: &Clause, thread: &Thread, is_real: bool) -> Meaning {
        let Some(verb) = clause.verb else { return Meaning::Nothing };
        let own = &tokens[clause.tokens.clone()];
        let is_named = |it: &Token| it.mention.as_ref().is_some_and(|it| !it.candidates.is_empty());
        let concerns_world =
            own.iter().any(is_named) || thread.subject.iter().any(|it| it.thing.is_some());
        let wishes =
            tokens[clause.tokens.start..=verb].iter().any(|it| self.wishes.contains(&it.word));
        let is_state = tokens[verb].is(Class::Auxiliary);
        let introduces = verb > 0
            && tokens[verb - 1].word == "there"
            && tokens[clause.body()].iter().any(is_named);
        match clause.shape {
            _ if concerns_world && (wishes || clause.unreal || is_state && introduces) => {
                Meaning::Remark
            }
            Shape::Infinitive | Shape::Participle => Meaning::Nothing,
            _ if !is_real || is_state || clause.unreal => Meaning::Nothing,
            _ => Meaning::Unknown,
        }
    }
}

impl Thread {
    /// Takes up a clause's subject, and says whether the clause could tell what is so.
    fn enter(&mut self, tokens: &[Token], clause: &Clause, next: Option<&Clause>) -> bool {
        let Some(verb) = clause.verb.map(|it| &tokens[it]) else { return !clause.unreal };
        let own = !clause.subject.is_empty();
        let resumes =
            clause.is_tied_by("; but so") || self.opening && own && clause.is_tied_by(",");
        self.reported &= !resumes;
        if clause.is_tied_by("if lest or that unless whether")
            || next.is_some_and(|it| it.is_tied_by("if or unless"))
        {
            (self.reported, self.opening) = (true, false);
        }
        let outer = self.outer.take();
        if clause.is_tied_by("which who") {
            self.outer = Some(std::mem::replace(&mut self.subject, clause.subject.clone()))
                .filter(|it| !it.is_empty());
        } else if own {
            (self.subject, self.infinitive) = (clause.subject.clone(), false);
        } else if let Some(outer) =
            outer.filter(|_| clause.is_tied_by(",") && clause.is_tied_by("and but"))
        {
            self.subject = outer;
        } else if self.subject.is_empty() && clause.shape == Shape::Participle {
            self.subject = next.map_or(Vec::new(), |it| it.subject.clone());
        }
        // `Wanted to slay the dragon and take the lamp`, and `as instructed`.
        let is_plain = !verbs::is_inflected(&verb.word);
        let carries_on = !own
            && (self.infinitive && is_plain || clause.is_tied_by("as") || self.subject.is_empty());
        !(self.reported || carries_on || verb.quoted || clause.shape == Shape::Infinitive)
    }

    /// Notes what a clause leaves open in its tokens from `rest` on.
    fn leave(&mut self, tokens: &[Token], clause: &Clause, rest: usize) {
        let mut rest = positions(tokens, rest..clause.tokens.end).peekable();
        self.infinitive |= clause.shape == Shape::Infinitive || clause.unreal;
        while let Some(at) = rest.next() {
            self.infinitive |= is_infinitive(tokens, at);
            let is_finite = |it: &Token| {
                it.is(Class::Modal)
                    || it.is(Class::Auxiliary)
                    || it.is(Class::Word) && verbs::is_past(&it.word)
            };
            let has_verb = tokens[at].mention.is_some()
                && rest.peek().is_some_and(|&it| is_finite(&tokens[it]));
            let begins_clause = rest
                .peek()
                .is_some_and(|&it| tokens[it].mention.is_some() || tokens[it].is(Class::Article));
            self.reported |= has_verb || tokens[at].word == "that" && begins_clause;
        }
        self.opening &= clause.subject.is_empty() || clause.is_tied_by("after because before when");
    }
}
