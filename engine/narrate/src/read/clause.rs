//! Splits a sentence into clauses, and finds each one's subject and verb.
//!
//! Only a clause's first verb counts. What lies behind it, as in `wanted to slay` and `said that he
//! slew`, is never taken for an event.

use std::ops::Range;

use super::{
    phrase::{Link, Phrase, is_infinitive, phrases},
    token::{Class, Token},
};
use crate::english::{among, nouns, verbs};

#[derive(Clone, Debug)]
pub struct Clause {
    pub tokens: Range<usize>,
    /// The words and marks that tie it to what comes before.
    pub ties: Vec<String>,
    /// Empty if it is left out.
    pub subject: Vec<Phrase>,
    /// Where the predicate begins.
    pub predicate: usize,
    /// The main verb, past any auxiliaries.
    pub verb: Option<usize>,
    pub shape: Shape,
    /// Whether a modal, a denial or speech marks keep it from telling what happens.
    pub unreal: bool,
}

/// What the auxiliaries make of a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Simple,
    /// `had slain`
    Perfect,
    /// `was slain by`
    Passive,
    /// `slaying`, `having slain`
    Participle,
    /// `to slay`
    Infinitive,
}

impl Clause {
    pub fn is_tied_by(&self, words: &str) -> bool {
        self.ties.iter().any(|it| among(words, it))
    }

    /// The tokens after its verb.
    pub fn body(&self) -> Range<usize> {
        self.verb.map_or(self.tokens.end, |verb| verb + 1)..self.tokens.end
    }
}

/// The tokens between two connectives, with those before them.
struct Segment {
    ties: Range<usize>,
    end: usize,
    verb: Option<usize>,
}

/// The positions in a range that are not inside a mention.
pub fn positions(tokens: &[Token], range: Range<usize>) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| Some(tokens.get(at)?.mention.as_ref().map_or(at + 1, |it| it.end));
    std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
}

/// Gives the verb back to a journey that does without it: `ran to the mill, then to the ford`.
pub fn restore_verbs(tokens: &mut Vec<Token>) {
    let mut verb = None;
    let mut at = 0;
    while let [token, next, ..] = &tokens[at..] {
        let onward = next.word == "to" && !is_infinitive(tokens, at + 1);
        if onward && token.word == "then" {
            tokens.splice(at + 1..at + 1, verb.clone());
        } else if token.verb
            && token.class == Class::Word
            && at.checked_sub(1).is_some_and(|it| tokens[it].class != Class::Article)
        {
            verb = Some(token.clone()).filter(|_| onward).or(verb);
        }
        at += 1;
    }
}

pub fn clauses(tokens: &[Token]) -> Vec<Clause> {
    let segments = segments(tokens);
    let (mut clauses, mut waiting) = (Vec::<Clause>::new(), 0);
    for (index, segment) in segments.iter().enumerate() {
        let Some(verb) = segment.verb else { continue };
        // A lone word after `was rich and` is an adjective, whatever it looks like.
        let follows_be = clauses
            .last()
            .and_then(|it| it.verb)
            .is_some_and(|it| among("am are is was were", &tokens[it].word));
        if follows_be
            && positions(tokens, segment.ties.end..segment.end)
                .filter(|&it| tokens[it].class != Class::Mark)
                .count()
                == 1
        {
            continue;
        }
        let mut clause = clause(tokens, segment, verb);
        let before = &segments[waiting..index];
        let taken = gather_subject(tokens, &mut clause, before, segment, clauses.is_empty());
        let start = if clauses.is_empty() { 0 } else { segments[index - taken].ties.start };
        clause.tokens.start = start;
        clause.unreal |= positions(tokens, start..verb).any(|it| tokens[it].is(Class::Denial));
        if let Some(last) = clauses.last_mut() {
            last.tokens.end = start;
        }
        clauses.push(clause);
        waiting = index + 1;
    }
    match clauses.last_mut() {
        Some(last) => last.tokens.end = tokens.len(),
        None => clauses.push(Clause {
            tokens: 0..tokens.len(),
            ties: Vec::new(),
            subject: Vec::new(),
            predicate: tokens.len(),
            verb: None,
            shape: Shape::Simple,
            unreal: tokens.first().is_some_and(|it| it.quoted),
        }),
    }
    clauses
}

fn segments(tokens: &[Token]) -> Vec<Segment> {
    let mut segments = vec![Segment { ties: 0..0, end: 0, verb: None }];
    // The last token that was not an adverb.
    let mut before = None::<&Token>;
    for at in positions(tokens, 0..tokens.len()) {
        let (token, last) = (&tokens[at], segments.len() - 1);
        let segment = &mut segments[last];
        let that = token.word == "that" && at > 0 && tokens[at - 1].word == "so";
        if token.is(Class::Connective) || that {
            match segment.ties.end == at {
                true => (segment.ties.end, segment.end) = (at + 1, at + 1),
                false => segments.push(Segment { ties: at..at + 1, end: at + 1, verb: None }),
            }
            before = None;
            continue;
        }
        segment.end = token.mention.as_ref().map_or(at + 1, |it| it.end);
        if segment.verb.is_none() && is_verb(token, before) {
            segment.verb = Some(at);
        }
        if !token.is(Class::Adverb) && !token.is(Class::Denial) {
            before = Some(token);
        }
    }
    segments
}

fn is_verb(token: &Token, before: Option<&Token>) -> bool {
    let word = &*token.word;
    let past = || word.len() > 3 && word.ends_with("ed") || token.verb && verbs::is_past(word);
    match (token.class, before) {
        _ if token.mention.is_some() => false,
        (Class::Auxiliary | Class::Modal, _) => true,
        (Class::Word, None) => token.verb || past(),
        (Class::Word, Some(before)) => match (&before.mention, before.class) {
            (Some(mention), _) => {
                mention.may_stand_alone() && (token.verb || past() || word.ends_with('s'))
            }
            (None, Class::Preposition) => before.word == "to" && token.verb,
            (None, Class::Article | Class::Owner) => false,
            // `The bees wake`
            (None, Class::Word) if token.verb && nouns::is_plural(&before.word) => true,
            (None, _) => past() || token.verb && word.ends_with('s'),
        },
        _ => false,
    }
}

/// The clause of one segment, whose first verb is at `first`.
fn clause(tokens: &[Token], segment: &Segment, first: usize) -> Clause {
    let mut head = phrases(tokens, segment.ties.end..first);
    // `At dawn Aladdin` is one phrase, for want of an article.
    let fronted = head.last().is_some_and(|it| it.thing.is_some() && !it.words.is_empty());
    let mut subject = match head.iter().rposition(|it| it.link == Link::Bare) {
        Some(bare) => Some(head.swap_remove(bare)),
        None => head.pop().filter(|_| fronted),
    };
    // `Everyone but Ada` and `a man like Bram` are neither of them.
    let lead = tokens[segment.ties.start.saturating_sub(1)..first].windows(2);
    let mut lead = lead.map(|it| (&*it[0].word, &it[1]));
    if lead.any(|(word, next)| match &*next.word {
        "but" => among("all anybody anyone everybody everyone", word),
        "except" | "like" => storyloom_text::is_word(word),
        _ => false,
    }) {
        subject.iter_mut().for_each(|it| it.thing = None);
    }
    let is_filler = |it: &Token| it.is(Class::Adverb) || it.is(Class::Denial);
    let adverbs = tokens[segment.ties.end..first].iter().rev().take_while(|it| is_filler(it));
    let (mut verb, mut shape) = (first, Shape::Simple);
    let is_verb = |it: &Token| it.mention.is_none() && (it.verb || verbs::is_past(&it.word));
    while let Some(next) = (verb + 1..segment.end).find(|&it| !is_filler(&tokens[it])) {
        let (word, main) = (&*tokens[verb].word, &tokens[next]);
        let has_agent = || tokens[next..segment.end].iter().any(|it| it.word == "by");
        shape = match word {
            "managed" | "manages" if is_infinitive(tokens, next) => {
                verb = next + 1;
                break;
            }
            // `Used the lamp to summon the genie` says that it was done.
            "used" | "uses"
                if let Some(to) = (next..segment.end)
                    .find(|&it| is_infinitive(tokens, it))
                    .filter(|&it| it > next) =>
            {
                verb = to + 1;
                break;
            }
            _ if !is_verb(main) => break,
            "had" | "has" | "have" | "having" if verbs::is_past(&main.word) => Shape::Perfect,
            "are" | "been" | "is" | "was" | "were" if has_agent() => Shape::Passive,
            "did" | "do" | "does" => Shape::Simple,
            _ => break,
        };
        verb = next;
    }
    if first > 0 && tokens[first - 1].word == "to" {
        shape = Shape::Infinitive;
    } else if tokens[first]
        .word
        .strip_suffix("ing")
        .is_some_and(|it| it.contains(['a', 'e', 'i', 'o', 'u', 'y']))
    {
        shape = Shape::Participle;
    }
    let told = positions(tokens, first..segment.end).take_while(|&it| !is_infinitive(tokens, it));
    Clause {
        tokens: segment.ties.start..segment.end,
        ties: tokens[segment.ties.clone()].iter().map(|it| it.word.clone()).collect(),
        subject: subject.into_iter().collect(),
        predicate: first - adverbs.count(),
        verb: Some(verb),
        shape,
        unreal: tokens[first].quoted
            || tokens[first].is(Class::Modal)
            || told.into_iter().any(|it| tokens[it].is(Class::Denial)),
    }
}

/// Adds to a clause's subject from the segments with no verb before it, and gives how many it took.
fn gather_subject(
    tokens: &[Token],
    clause: &mut Clause,
    before: &[Segment],
    own: &Segment,
    is_first: bool,
) -> usize {
    let ties = |it: &Segment| Vec::from_iter(tokens[it.ties.clone()].iter().map(|it| &*it.word));
    let noun = |it: &Segment| {
        let last = phrases(tokens, it.ties.end..it.end).pop();
        last.filter(|it| it.link == Link::Bare && it.thing.is_some())
    };
    let mut taken = 0;
    if clause.is_tied_by("which who") {
        let last = positions(tokens, 0..own.ties.start).last().unwrap_or_default();
        clause.subject = phrases(tokens, last..own.ties.start);
    } else if clause.subject.is_empty() && (is_first || ties(own) == [","]) {
        // `Aladdin, sword in hand, slew`
        if let Some(at) = before.iter().position(|it| noun(it).is_some()) {
            (clause.subject, taken) = (Vec::from_iter(noun(&before[at])), before.len() - at);
        }
    } else if ties(own) == ["and"] && !clause.subject.is_empty() {
        // `Ada, Bram and Cy ran`
        for segment in before.iter().rev() {
            let Some(phrase) = noun(segment) else { break };
            clause.subject.insert(0, phrase);
            taken += 1;
            if ties(segment) != [","] {
                break;
            }
        }
    }
    if taken > 0 {
        clause.ties = ties(&before[before.len() - taken]).into_iter().map(str::to_owned).collect();
    }
    taken
}
