//! Articles, number and possessives.

use super::among;

/// Whether a word is `a`, `an` or `the`.
pub fn is_article(word: &str) -> bool {
    among("a an the", word)
}

/// The phrase with `a` or `an` before it, as its first sound requires.
pub fn indefinite(phrase: &str) -> String {
    format!("{} {phrase}", indefinite_article(phrase))
}

/// `a` or `an`, as a phrase's first sound requires.
pub fn indefinite_article(phrase: &str) -> &'static str {
    let lower = phrase.to_lowercase();
    let starts = |list: &str| list.split(' ').any(|start| lower.starts_with(start));
    let vowel = starts("heir honest hono hour unid unim unin oner 8")
        || starts("a e i o u é")
            && !starts("eu ewe once one ubi uku unan uni ura ure uri usa use usu ute uti uto");
    if vowel { "an" } else { "a" }
}

/// Whether a common noun phrase is plural: `guards`, `pieces of eight`.
pub fn is_plural(phrase: &str) -> bool {
    let head = phrase.split(" of ").next().unwrap_or(phrase).rsplit(' ').next().unwrap_or(phrase);
    let singular = ["ss", "us", "is", "'s"].iter().any(|end| head.ends_with(end))
        || among("atlas canvas chaos gas lens mews news", head);
    head.ends_with('s') && !singular
        || among("children folk geese mice people", head)
        || head.ends_with("men") && !among("abdomen omen specimen", head)
}

/// `James's`, or `the guards'`.
pub fn possessive(phrase: &str, plural: bool) -> String {
    format!("{phrase}{}", if plural && phrase.ends_with('s') { "'" } else { "'s" })
}
