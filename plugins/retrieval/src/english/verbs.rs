//! Tense, and the agreement of a verb with its subject. Words here are in lower case.

use storyloom_text::english::verbs::{from_third_person, third_person};

use super::{
    Person,
    lists::{COMMON_VERBS, FUNCTION_WORDS, IRREGULAR_PASTS, MODALS},
};

/// The forms for `I`, for `he` and `she`, and for the rest.
const IRREGULAR: [[&str; 3]; 10] = [
    ["am", "is", "are"],
    ["am not", "isn't", "aren't"],
    ["'m", "'s", "'re"],
    ["was", "was", "were"],
    ["wasn't", "wasn't", "weren't"],
    ["have", "has", "have"],
    ["haven't", "hasn't", "haven't"],
    ["'ve", "'s", "'ve"],
    ["do", "does", "do"],
    ["don't", "doesn't", "don't"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tense {
    Past,
    Present,
}

fn column(person: Person) -> usize {
    match person {
        Person::I => 0,
        _ if person.is_third_singular() => 1,
        _ => 2,
    }
}

pub fn is_past(word: &str) -> bool {
    let regular = word.len() > 3
        && word.ends_with("ed")
        && (!word.ends_with("eed") || matches!(word, "agreed" | "decreed" | "freed"))
        && !matches!(word, "hundred" | "naked" | "sacred" | "shed" | "wicked");
    regular || IRREGULAR_PASTS.has_word(word)
}

/// Whether a word is, by itself, most likely a verb in the present tense.
pub fn is_present(word: &str) -> bool {
    matches!(word, "am" | "is" | "are" | "has" | "does" | "isn't" | "doesn't" | "don't")
        || word.ends_with('s') && COMMON_VERBS.has_word(&plain(word))
}

/// Whether a word is most likely a verb that could have this subject.
pub fn is_verb_for(subject: Person, word: &str) -> bool {
    IRREGULAR.iter().any(|forms| forms[column(subject)] == word)
        || match subject.is_third_singular() {
            true => is_present(word),
            false => COMMON_VERBS.has_word(word),
        }
}

/// What a verb becomes when its subject changes, if it changes too.
pub fn agree(verb: &str, from: Person, to: Person) -> Option<String> {
    let form = if let Some(forms) = IRREGULAR.iter().find(|forms| forms[column(from)] == verb) {
        forms[column(to)].to_owned()
    } else if from.is_third_singular() == to.is_third_singular()
        || is_past(verb)
        || MODALS.has_word(verb)
        || FUNCTION_WORDS.has_word(verb) && !matches!(verb, "say" | "says" | "like" | "own")
        || verb.is_empty()
        || !verb.bytes().all(|byte| byte.is_ascii_lowercase())
    {
        return None;
    } else if to.is_third_singular() {
        third_person(verb)
    } else {
        plain(verb)
    };
    (form != verb).then_some(form)
}

fn plain(verb: &str) -> String {
    from_third_person(verb).unwrap_or_else(|| verb.to_owned())
}
