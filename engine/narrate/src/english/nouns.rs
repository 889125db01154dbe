//! The forms of nouns, and of a world's pronouns.

use storyloom_story::Pronoun;
use storyloom_text::english::Person;
pub use storyloom_text::english::{Case, nouns::*};

pub fn inflect(pronoun: Pronoun, case: Case) -> &'static str {
    let person = match pronoun {
        Pronoun::She => Person::She,
        Pronoun::He => Person::He,
        Pronoun::They => Person::They,
        Pronoun::It => Person::It,
    };
    person.pronoun(case)
}

/// The plural of a regular noun.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "z", "ch", "sh"].iter().any(|it| noun.ends_with(it)) => {
            format!("{noun}es")
        }
        None => format!("{noun}s"),
    }
}
