//! What the narrator knows of English.

pub mod amounts;
pub mod lexicon;
pub mod nouns;
pub mod senses;

pub use storyloom_text::english::{among, capitalised, verbs};

/// The lower-case words of a name such as `fall-in-love`, `is_open` or `MagicLamp`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphanumeric() || after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        if letter.is_alphanumeric() {
            spaced.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether a word is an adverb that can stand between a subject and its verb.
pub fn is_adverb(word: &str) -> bool {
    among(senses::ADVERBS, word)
        || word.len() > 4 && word.ends_with("ly") && !among("family rally reply supply", word)
}

/// Whether a word is a form of one of the verbs in a list.
pub fn is_form(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|verb| verbs::forms(verb).iter().any(|it| it == word))
}

/// What goes before an item of a list.
pub fn separator(index: usize, length: usize) -> &'static str {
    match index {
        0 => "",
        _ if index + 1 == length => " and ",
        _ => ", ",
    }
}
