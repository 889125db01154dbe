//! Splits the words on either side of a verb into noun phrases, each with its preposition.

use std::ops::Range;

use super::{
    mention::Mention,
    token::{Class, Token},
};
use crate::english::{among, senses::TIMES};

/// How a phrase hangs on its verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    Bare,
    To,
    From,
    At,
    With,
    By,
    Of,
    Other,
    /// `down`, with no noun.
    Particle,
    /// `to` and a verb, or a verb in `ing`, with all that follows.
    Infinitive,
}

#[derive(Clone, Debug)]
pub struct Phrase {
    pub link: Link,
    /// Its first token.
    pub start: usize,
    /// The thing that it is about, if that is one of the world's.
    pub thing: Option<Mention>,
    pub owner: Option<Mention>,
    /// Its other words. With no `thing`, the last is its head.
    pub words: Vec<String>,
}

impl Phrase {
    fn new(link: Link, start: usize) -> Self {
        Self { link, start, thing: None, owner: None, words: Vec::new() }
    }

    pub fn head(&self) -> Option<&str> {
        self.words.last().filter(|_| self.thing.is_none()).map(String::as_str)
    }

    fn is_empty(&self) -> bool {
        self.thing.is_none() && self.words.is_empty()
    }
}

fn link(preposition: &str) -> Link {
    match preposition {
        "for" | "into" | "onto" | "to" | "toward" | "towards" => Link::To,
        "from" => Link::From,
        "at" | "in" | "inside" | "on" | "upon" | "within" => Link::At,
        "with" => Link::With,
        "by" => Link::By,
        "of" => Link::Of,
        _ => Link::Other,
    }
}

/// Whether `to` and a verb begin here.
pub fn is_infinitive(tokens: &[Token], at: usize) -> bool {
    let is_verb = |it: &Token| it.mention.is_none() && (it.verb || it.class == Class::Auxiliary);
    tokens[at].word == "to" && tokens.get(at + 1).is_some_and(is_verb)
}

/// The phrases of some tokens, up to `and` or whatever begins a clause inside them.
pub fn phrases(tokens: &[Token], range: Range<usize>) -> Vec<Phrase> {
    let (mut all, mut at) = (vec![Phrase::new(Link::Bare, range.start)], range.start);
    while at < range.end {
        let (token, last) = (&tokens[at], all.len() - 1);
        let (closed, open) = (all[last].thing.is_some(), !all[last].is_empty());
        let mut next = at + 1;
        match token.class {
            _ if let Some(mention) = &token.mention => {
                next = mention.end;
                let is_owner = !mention.may_stand_alone()
                    || mention.may_own()
                        && tokens.get(next).is_some_and(|it| it.class == Class::Word);
                if closed || open && mention.pronoun.is_some() {
                    all.push(Phrase::new(Link::Bare, at));
                }
                let last = all.len() - 1;
                *if is_owner { &mut all[last].owner } else { &mut all[last].thing } =
                    Some(mention.clone());
            }
            _ if is_infinitive(tokens, at) => {
                let words = vec![tokens[at + 1].word.clone()];
                all.pop_if(|it| it.head() == Some("order"));
                all.push(Phrase { words, ..Phrase::new(Link::Infinitive, at) });
                break;
            }
            Class::Word if closed && token.verb && token.word.ends_with("ing") => {
                all.push(Phrase {
                    words: vec![token.word.clone()],
                    ..Phrase::new(Link::Infinitive, at)
                });
                break;
            }
            Class::Connective if among("and or which who", &token.word) => break,
            Class::Article
                if token.word == "that" && open && tokens.get(next).is_some_and(|it| it.verb) =>
            {
                break;
            }
            Class::Particle => {
                let following = tokens.get(next).filter(|_| next < range.end);
                let of = following.is_some_and(|it| it.word == "of");
                let before_noun =
                    following.is_some_and(|it| it.class == Class::Article || it.mention.is_some());
                if of || token.word == "off" && closed && before_noun {
                    next += usize::from(of);
                    all.push(Phrase::new(Link::From, at));
                } else {
                    all.push(Phrase {
                        words: vec![token.word.clone()],
                        ..Phrase::new(Link::Particle, at)
                    });
                    all.push(Phrase::new(Link::Bare, next));
                }
            }
            // In `from under`, the first says which way.
            Class::Preposition if !open && all[last].link != Link::Bare => {}
            Class::Preposition => all.push(Phrase::new(link(&token.word), at)),
            Class::Connective if storyloom_text::is_word(&token.word) => {
                all.push(Phrase::new(Link::Other, at))
            }
            Class::Article | Class::Connective if open => all.push(Phrase::new(Link::Bare, at)),
            Class::Article | Class::Connective | Class::Adverb | Class::Mark | Class::Owner => {}
            _ if closed => {
                all.push(Phrase { words: vec![token.word.clone()], ..Phrase::new(Link::Bare, at) })
            }
            _ => all[last].words.push(token.word.clone()),
        }
        at = next;
    }
    let mut joined = Vec::<Phrase>::new();
    for phrase in all.into_iter().filter(|it| !it.is_empty()) {
        match joined.last_mut().filter(|it| phrase.link == Link::Of && it.head().is_some()) {
            // `the body of the dragon` is `the dragon's body`.
            Some(last) => {
                last.owner = phrase.thing.or(last.owner.take());
                last.words.splice(..0, phrase.words);
            }
            None if phrase.link == Link::Bare
                && phrase.head().is_some_and(|it| among(TIMES, it)) => {}
            None => joined.push(phrase),
        }
    }
    joined
}
