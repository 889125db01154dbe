//! What is known of English without a corpus: word classes, and the forms of verbs, nouns and pronouns.

mod classes;
pub mod nouns;
mod pronouns;
pub mod verbs;

pub use classes::{Class, is_function_word};
pub use pronouns::{Case, Person};

/// What can cling to a name or a pronoun, the possessive first.
pub const CLITICS: [&str; 6] = ["'s", "'d", "'ll", "'m", "'re", "'ve"];

/// Words that begin with an apostrophe, which would otherwise open a speech.
pub(crate) const ELISIONS: &str = "em til tis twas twere twill twould";

/// Whether a list with spaces between its words has this one, in any letter case.
pub fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The text with its first letter a capital.
pub fn capitalised(text: &str) -> String {
    match text.char_indices().find(|(_, letter)| letter.is_alphanumeric()) {
        Some((at, first)) => {
            format!("{}{}{}", &text[..at], first.to_uppercase(), &text[at + first.len_utf8()..])
        }
        None => text.to_owned(),
    }
}
