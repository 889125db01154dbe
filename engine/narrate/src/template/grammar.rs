//! Finds the subject of each of a template's verbs, and so each slot's case.

use super::{Number, Piece, Slot, Template};
use crate::english::{
    among, amounts, is_adverb,
    lexicon::ARTICLES,
    nouns::{self, Case},
};

/// What stands before a verb.
enum Subject {
    /// The slots from this piece on.
    Slots(usize),
    Words(Number),
    /// The subject of the verb before, or one that is understood.
    Shared,
}

impl Template {
    pub(super) fn new(mut pieces: Vec<Piece>) -> Self {
        for index in 0..pieces.len() {
            let named = is_listed(&pieces, index) || index > 1 && is_listed(&pieces, index - 2);
            let qualified = pieces.get(index + 1).and_then(Piece::text).is_some_and(|text| {
                [", wh", " who", " which"].iter().any(|it| text.starts_with(it))
            });
            if let Piece::Slot(slot) = &mut pieces[index] {
                slot.named = named || qualified;
                if slot.case != Case::Possessive {
                    slot.case = if index == 0 { Case::Subject } else { Case::Object };
                }
            }
        }
        let (mut split, mut first) = (None, true);
        let (mut main, mut number) = (true, Number::Singular);
        for index in 0..pieces.len() {
            if !matches!(pieces[index], Piece::Verb(_)) {
                continue;
            }
            match subject(&pieces, index, first) {
                Subject::Shared if index == 0 => split = Some(0),
                Subject::Shared => {}
                Subject::Words(own) => {
                    (main, number) = (first, own);
                    if index == 1 && pieces[0].text().is_some_and(is_noun_phrase) {
                        split = Some(1);
                    }
                }
                Subject::Slots(start) => {
                    let mut numbers = Vec::new();
                    for piece in &mut pieces[start..index] {
                        if let Piece::Slot(slot) = piece {
                            slot.case = Case::Subject;
                            numbers.push(Number::Of(slot.at));
                        }
                    }
                    main = first;
                    number = if numbers.len() == 1 { numbers.remove(0) } else { Number::Plural };
                    if start == 0 {
                        split = Some(index - 1);
                    }
                }
            }
            if let Piece::Verb(verb) = &mut pieces[index] {
                (verb.main, verb.number) = (main, number.clone());
            }
            first = false;
        }
        Self { pieces, split, guard: Default::default() }
    }
}

/// Whether the piece is a slot, and another follows it in a list.
fn is_listed(pieces: &[Piece], index: usize) -> bool {
    let link = |at: usize| match pieces.get(at..) {
        Some([Piece::Slot(_), Piece::Text(gap), Piece::Slot(_), ..]) => gap.as_str(),
        _ => "",
    };
    (index..).step_by(2).map(link).find(|&gap| gap != ", ") == Some(" and ")
}

/// `the old dam`, and not `one night a storm`.
fn is_noun_phrase(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let article = |word: &&str| among(ARTICLES, word);
    (2..=3).contains(&words.len()) && article(&words[0]) && !words[1..].iter().any(article)
}

fn subject(pieces: &[Piece], verb: usize, first: bool) -> Subject {
    let Some(text) = verb.checked_sub(1).and_then(|at| pieces[at].text()) else {
        return Subject::Shared;
    };
    let mut words: Vec<_> = text.split_whitespace().collect();
    while words.pop_if(|it| is_adverb(it) || among("always longer never no", it)).is_some() {}
    let relative = words.pop_if(|it| among("that which who", it)).is_some();
    let slot = |at: Option<usize>| match pieces.get(at?)? {
        Piece::Slot(slot) if slot.case != Case::Possessive => Some::<&Slot>(slot),
        _ => None,
    };
    let word = words.last().map_or("", |it| if relative { it.trim_end_matches(',') } else { it });
    match slot(verb.checked_sub(2)) {
        Some(before) if word.is_empty() && relative => Subject::Words(Number::Of(before.at)),
        Some(_) if word.is_empty() => {
            let mut start = verb - 2;
            // After a verb, `and` more likely joins clauses: `{a} [see] {b} and {c} [run]`.
            while first && start > 1 && is_listed(pieces, start - 2) {
                start -= 2;
            }
            Subject::Slots(start)
        }
        _ if word.is_empty() || word.ends_with(',') || among("and but or", word) => Subject::Shared,
        _ if word.eq_ignore_ascii_case("there") => Subject::Words(match slot(Some(verb + 2)) {
            Some(after) if pieces[verb + 1].text().is_some_and(|it| it.trim().len() < 5) => {
                Number::Of(after.at)
            }
            _ => counted(pieces.get(verb + 1).and_then(Piece::text).unwrap_or_default()),
        }),
        _ => Subject::Words(number(word)),
    }
}

/// The number of what follows `there [be]`: `four casks`, `at least one cask`, `no water`.
fn counted(text: &str) -> Number {
    let mut words = text.split_whitespace();
    let word = words.find(|it| !among("at just least minus most no now only still", it));
    let word = word.unwrap_or_default();
    match amounts::value(word) {
        Some(1) => Number::Singular,
        Some(_) => Number::Plural,
        None => number(word),
    }
}

fn number(word: &str) -> Number {
    let word = word.to_lowercase();
    let plural = nouns::is_plural(&word) || among("they we you", &word);
    if plural { Number::Plural } else { Number::Singular }
}
