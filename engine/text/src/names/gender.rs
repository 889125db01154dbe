//! The evidence for a character's gender: titles, nouns, the name itself, and pronouns.

use super::{
    Gender,
    lexicon::{Knowledge, Known},
    phrase::{Phrase, Text},
};
use crate::{
    english::Class,
    is_word,
    marks::{is_quote, is_stop},
};

/// How many tokens from a name a pronoun is looked for.
const REACH: usize = 40;

/// Weighed evidence: above zero for male, and below for female.
#[derive(Clone, Copy, Default)]
pub struct Leaning(i64);

impl Leaning {
    pub fn add(&mut self, gender: Option<Gender>, weight: i64) {
        self.0 += gender.map_or(0, |it| if it == Gender::Male { weight } else { -weight });
    }

    pub fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }

    pub fn gender(self) -> Option<Gender> {
        (self.0 != 0).then_some(if self.0 > 0 { Gender::Male } else { Gender::Female })
    }

    /// What a name says by itself.
    pub fn of_name(text: &Text, phrase: Phrase, knowledge: &impl Knowledge) -> Self {
        let mut leaning = Self::default();
        leaning.add(of_title(text, phrase), 1000);
        if let Some(first) = text.words(phrase).next() {
            let class = Class::of(first);
            match knowledge.of(first) {
                _ if class.contains(Class::GIVEN) => leaning.add(of_class(class), 7),
                Known::Name(_, gender) => leaning.add(gender, 3),
                Known::Ordinary | Known::Not => {}
            }
        }
        leaning
    }

    /// Takes in what surrounds one mention. No other name stands within `free`.
    pub fn observe(&mut self, text: &Text, phrase: Phrase, free: std::ops::Range<usize>) {
        let before = |distance| text.before(phrase.start, distance);
        // `a girl named Ada`, `his sister, Ada`
        let linked = matches!(before(1), "named" | "called")
            || (before(1) == "," && text.at(phrase.end) == ",");
        self.add(of_noun(before(1 + usize::from(linked))), 8);
        if before(2) == "name" {
            self.add(of_pronoun(before(3)), 8);
        }

        let is_subject = (text.precedes_verb(phrase) || text.is_possessive(phrase))
            && !Class::of(before(1)).contains(Class::PREPOSITION)
            || Class::of(before(1)).contains(Class::SPEECH) && !is_word(before(2));
        let has_rival = || {
            let earlier = (phrase.start.saturating_sub(REACH)..phrase.start).rev();
            let mut sentence = earlier.take_while(|&at| !text.at(at).starts_with(is_stop));
            sentence.any(|at| {
                at < free.start || of_pronoun(text.at(at)).or(of_noun(text.at(at))).is_some()
            })
        };
        if is_subject || !has_rival() {
            self.add(next_pronoun(text, phrase.end, free.end), 1 + i64::from(is_subject));
        }
    }
}

pub fn of_title(text: &Text, phrase: Phrase) -> Option<Gender> {
    (phrase.start..phrase.name).find_map(|at| of_class(Class::of(text.at(at))))
}

/// The first pronoun in this sentence or the next that nobody else has a claim on.
fn next_pronoun(text: &Text, start: usize, end: usize) -> Option<Gender> {
    let mut stops = 0;
    for at in start..end.min(start + REACH) {
        let token = text.at(at);
        stops += usize::from(token.starts_with(is_stop));
        if stops > 1 || token.starts_with(is_quote) || of_noun(token).is_some() {
            return None;
        }
        if let Some(gender) = of_pronoun(token) {
            // In `Ada saw him`, the object is someone else.
            let next = text.at(at + 1);
            let owns = is_word(next) && !Class::of(next).contains(Class::FUNCTION);
            let is_object = token == "him" || (token == "her" && !owns);
            return (stops > 0 || !is_object).then_some(gender);
        }
    }
    None
}

fn of_pronoun(token: &str) -> Option<Gender> {
    match token {
        "he" | "He" | "him" | "his" | "His" | "himself" => Some(Gender::Male),
        "she" | "She" | "her" | "Her" | "herself" => Some(Gender::Female),
        _ => None,
    }
}

fn of_noun(token: &str) -> Option<Gender> {
    let class = Class::of(token);
    of_class(class).filter(|_| class.intersects(Class::PERSON | Class::TITLE))
}

fn of_class(class: Class) -> Option<Gender> {
    let male = class.contains(Class::MALE).then_some(Gender::Male);
    male.or(class.contains(Class::FEMALE).then_some(Gender::Female))
}
