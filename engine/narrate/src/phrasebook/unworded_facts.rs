//! Templates for facts that have none, made from their names.

use storyloom_story::{Predicate, World};

use super::cast::{Cast, Role, is_personage, is_site};
use crate::{
    english::{among, lexicon::*, nouns, verbs, words},
    template::Template,
};

/// The words of a name, with those that were run together set apart: `belongsto`, `forcetravel`.
pub fn unglued(name: &str) -> Vec<String> {
    let mut words = words(name);
    let Some(word) = words.first().cloned() else { return vec!["act".to_owned()] };
    let before = |list: &'static str, fits: &dyn Fn(&str) -> bool| {
        list.split(' ').find_map(|it| Some([it, word.strip_prefix(it).filter(|it| fits(it))?]))
    };
    let after = ["to", "of", "with", "by", "up", "away"].into_iter().find_map(|it| {
        let rest = word.strip_suffix(it).filter(|rest| rest.len() > 2)?;
        let inflected = rest.ends_with('s') && !rest.ends_with("ss") || rest.ends_with("ed");
        let verb = verbs::is_irregular(rest) || rest.ends_with(['e', 'k']);
        (inflected || verb && among(PARTICLES, it)).then_some([rest, it])
    });
    let split = before("has is", &|rest| rest.len() > 4 && rest.ends_with("ed"))
        .or_else(|| before(CAUSING, &|rest| rest.len() > 3 && !among("less ness", rest)))
        .or_else(|| before("for", &|rest| rest == "sale"))
        .or(after);
    if let Some(split) = split {
        words.splice(..1, split.map(str::to_owned));
    }
    words
}

pub fn preposition_of(verb: &str) -> Option<&'static str> {
    let takes = |listed: &str| listed == verb || verbs::past(listed) == verb;
    PREPOSITIONAL.iter().find(|(_, verbs)| verbs.split_whitespace().any(takes)).map(|(it, _)| *it)
}

/// Whether a word can follow "was" with no article.
fn is_adjective(word: &str) -> bool {
    let endings = "able al ed en ful ible ic ing ish ive less most ous side ward y";
    !is_personage(word)
        && !among(RELATIONS, word)
        && !among(MASS, word)
        && (among(ADJECTIVES, word)
            || verbs::is_past(word)
            || word.strip_prefix("un").is_some_and(verbs::is_past)
            || !is_site(word) && endings.split(' ').any(|end| word.ends_with(end)))
}

fn named(predicate: &Predicate) -> Vec<String> {
    let mut words = unglued(&predicate.name);
    if words.len() > 1 && words[0] == "is" {
        words.remove(0);
    }
    words
}

/// How to say that a fact holds.
pub fn statement(cast: &Cast, predicate: &Predicate) -> Template {
    let (words, params) = (named(predicate), &predicate.params);
    let (phrase, first, last) = (words.join(" "), &words[0], &words[words.len() - 1]);
    let rest = words[1..].join(" ");
    let is_place = |slot: usize| cast.role_of(&params[slot]) == Some(Role::Place);
    let linked = among(PREPOSITIONS, last) || among(PARTICLES, last);
    let verb = verbs::from_third_person(first).filter(|_| !among(MUTUAL, first));
    let noun = !is_adjective(first) && !is_adjective(last) && !among(PREPOSITIONS, first);
    let relation = among(RELATIONS, first) || is_personage(first);
    // The text, and the word that links it to a second argument if that is not the usual one.
    let (mut text, link) = match (params.len(), verb) {
        (0, _) if words.len() > 1 => {
            (format!("the {} [be] {last}", words[..words.len() - 1].join(" ")), None)
        }
        (0, _) if noun => (format!("there [be] {}", counted(&phrase)), None),
        (0, _) if verbs::is_past(last) => (format!("everything [be] {phrase}"), None),
        (0, _) => (format!("it [be] {phrase}"), None),
        (3.., Some(verb)) if words.len() == 2 => (format!("{{0}} [{verb}] the {rest}"), Some("of")),
        (1, Some(verb)) if words.len() == 2 && !linked && !is_adjective(last) => {
            (format!("{{0}} [{verb}] {}", counted(last)), None)
        }
        (_, Some(verb)) => {
            let direct =
                linked || verbs::is_past(last) || words.len() == 1 && !among(POSTURES, &verb);
            let link = direct
                .then(|| preposition_of(if rest.is_empty() { &verb } else { last }).unwrap_or(""));
            (format!("{{0}} [{verb}] {rest}"), link)
        }
        (1, _) if noun && among(MASS, last) => (format!("{{0}} [have] {phrase}"), None),
        (1, _) if noun => (format!("{{0}} [be] {}", counted(&phrase)), None),
        _ if relation || noun && last == "of" => (format!("{{0}} [be] the {first}"), Some("of")),
        _ if among(MUTUAL, last) => (format!("{{0}} [be] {phrase}"), Some("with")),
        _ if among(STATES, last) && params.len() > 1 => {
            (format!("{{0}} [be] {phrase}"), Some("to"))
        }
        (2, _)
            if verbs::is_past(last)
                && words.len() == 1
                && !is_place(1)
                && cast.role_of(&params[0]) == Some(Role::Character) =>
        {
            (format!("{{0}} [have] {phrase}"), Some(preposition_of(last).unwrap_or("")))
        }
        (2.., _) if noun && !linked => {
            (format!("{{0}} [have] {}", counted(&phrase)), (!is_place(1)).then_some("for"))
        }
        _ => (format!("{{0}} [be] {phrase}"), (linked || last.ends_with("ing")).then_some("")),
    };
    for (slot, param) in params.iter().enumerate().skip(1) {
        let link = match link.filter(|_| slot == 1) {
            None | Some("for") if among(PREPOSITIONS, &param.name) => &param.name,
            Some(link) => link,
            None if is_place(slot) => "at",
            None => "with",
        };
        text += &format!(" {link} {{{slot}}}");
    }
    Template::numbered(&text)
}

/// A noun with `a` or `an`, if it takes one.
fn counted(noun: &str) -> String {
    if among(MASS, noun) || nouns::is_plural(noun) {
        noun.to_owned()
    } else {
        nouns::indefinite(noun)
    }
}

/// How to say that a fact does not hold, if there is a word for that.
pub fn opposite(predicate: &Predicate) -> Option<Template> {
    let name = named(predicate).join(" ");
    let found = OPPOSITES.iter().find(|(word, _)| predicate.params.len() == 1 && *word == name);
    found.map(|(_, it)| Template::numbered(&format!("{{0}} [be] {it}")))
}

/// What it is to bring a fact about, where English has a better way than "see that it holds".
pub fn aims(world: &World, predicate: &Predicate, positive: bool) -> Vec<Template> {
    let words = unglued(&predicate.name);
    // The verb of the action that `arrested` records.
    let deed = |word: &str| {
        let mut verbs = world.actions.iter().map(|action| unglued(&action.name).swap_remove(0));
        verbs.find(|verb| verbs::participle(verb) == word && !among(STATES, word))
    };
    let texts = match (&*words.join(" "), predicate.params.len(), positive) {
        ("has", 2, true) => vec!["{0} [get] {1}".to_owned(), "[get] {1} for {0}".to_owned()],
        ("at", 2, true) => vec!["{0} [get] to {1}".to_owned(), "[get] {0} to {1}".to_owned()],
        ("alive", 1, false) => vec!["[see] {0} dead".to_owned()],
        ("married" | "married to", 2, true) => vec!["{0} [marry] {1}".to_owned()],
        (word, 1, true) => Vec::from_iter(deed(word).map(|_| format!("[see] {{0}} {word}"))),
        (word, 2, true) if words.len() == 1 && !among(MUTUAL, word) => Vec::from_iter(
            verbs::from_third_person(word)
                .map(|verb| format!("[make] {{0}} {verb} {{1}}"))
                .or_else(|| deed(word).map(|verb| format!("{{0}} [{verb}] {{1}}"))),
        ),
        _ => Vec::new(),
    };
    texts.iter().map(|text| Template::numbered(text)).collect()
}
