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
