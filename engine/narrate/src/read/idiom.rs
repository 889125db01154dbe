//! Puts a phrasal verb, or one that is seen from the other side, as a plain verb would say it.

use super::{
    loose::Said,
    phrase::{Link, Phrase},
};
use crate::english::is_form;

/// Verbs, the word that goes with them, and the one verb that says the same.
const PHRASALS: [(&str, &str, &str); 6] = [
    ("gather pick scoop snatch", "up", "take"),
    ("bear carry", "off", "take"),
    ("cut gun hack shoot strike", "down", "kill"),
    ("finish kill", "off", "kill"),
    ("find make pick wend", "way", "go"),
    ("wake", "up", "wake"),
];

pub fn plainly(mut said: Said) -> Option<Said> {
    if is_form(said.verb, "accept receive") {
        let from = said.phrases.iter().position(|it| it.link == Link::From)?;
        let giver = vec![said.phrases.remove(from)];
        let takers = std::mem::replace(&mut said.subject, giver);
        said.phrases.extend(takers.into_iter().map(|it| Phrase { link: Link::To, ..it }));
        said.verb = "give";
        return Some(said);
    }
    let mut fitting = PHRASALS.iter().filter(|it| is_form(said.verb, it.0));
    let (at, plain) = fitting.find_map(|&(_, word, plain)| {
        Some((said.phrases.iter().position(|it| it.head() == Some(word))?, plain))
    })?;
    said.phrases.remove(at);
    said.verb = plain;
    Some(said)
}
