//! Templates for actions and facts that have none, made from their names and what they do.

use storyloom_story::{Atom, Event, Predicate, ThingId, Value, World};

use crate::{
    cast::{Cast, Role},
    english::{among, lexicon::*, nouns, verbs, words},
    template::Template,
};

/// The words of a name, with a small word that was run into a long one set apart: `belongsto`.
fn unglued(name: &str) -> Vec<String> {
    let mut words = words(name);
    if let [word] = &words[..] {
        let before = ["has", "is"].iter().find_map(|it| {
            let rest =
                word.strip_prefix(it).filter(|rest| rest.len() > 4 && rest.ends_with("ed"))?;
            Some(vec![it.to_string(), rest.to_owned()])
        });
        let after = ["to", "of", "with", "by", "up", "away"].iter().find_map(|it| {
            let rest = word.strip_suffix(it).filter(|rest| rest.len() > 2)?;
            let inflected = rest.ends_with('s') && !rest.ends_with("ss") || rest.ends_with("ed");
            let verb = verbs::irregular_past(rest).is_some() || rest.ends_with(['e', 'k']);
            (inflected || verb && among(PARTICLES, it))
                .then(|| vec![rest.to_owned(), it.to_string()])
        });
        words = before.or(after).unwrap_or(words);
    }
    if words.is_empty() { vec!["act".to_owned()] } else { words }
}

fn preposition_of(verb: &str) -> Option<&'static str> {
    let takes = |listed: &str| listed == verb || verbs::past(listed) == verb;
    PREPOSITIONAL.iter().find(|(_, verbs)| verbs.split_whitespace().any(takes)).map(|(it, _)| *it)
}

/// How to say that a fact holds and, if there is a word for it, that it does not.
pub fn fact(predicate: &Predicate) -> (Template, Option<Template>) {
    let mut words = unglued(&predicate.name);
    if words.len() > 1 && words[0] == "is" {
        words.remove(0);
    }
    let (phrase, last, arity) = (words.join(" "), &words[words.len() - 1], predicate.params.len());
    let verb = verbs::from_third_person(&words[0]).filter(|_| !among(MUTUAL, &words[0]));
    let role = among(RELATIONS, &words[0]) || among(ROLES, &words[0]);
    let is_place = |slot: usize| among(PLACES, &predicate.params[slot].name);
    let deed = arity == 2
        && words.len() == 1
        && last.ends_with("ed")
        && !is_place(1)
        && !among(STATES, last);
    let takes_object = verb.is_some()
        || role
        || deed
        || last.ends_with("ing")
        || [PREPOSITIONS, PARTICLES, MUTUAL].iter().any(|list| among(list, last));
    let mut text = match (arity, verb) {
        (0, _) if words.len() > 1 => {
            format!("the {} [be] {last}", words[..words.len() - 1].join(" "))
        }
        (0, _) => format!("it [be] {phrase}"),
        (_, Some(verb)) if words.len() > 2 || arity < 3 => {
            format!("{{0}} [{verb}] {}", words[1..].join(" "))
        }
        (_, Some(verb)) => format!(
            "{{0}} [{verb}] {}",
            words[1..].iter().map(|it| format!("the {it} of")).collect::<String>()
        ),
        (1, _) if role => format!("{{0}} [be] {}", nouns::indefinite(&phrase)),
        _ if role => format!("{{0}} [be] the {} of", words[0]),
        _ if among(MUTUAL, last) => format!("{{0}} [be] {phrase} with"),
        _ if deed => format!("{{0}} [have] {phrase}"),
        _ => format!("{{0}} [be] {phrase}"),
    };
    for slot in 1..arity {
        let link = match slot {
            1 if takes_object => preposition_of(last).unwrap_or(""),
            _ if is_place(slot) => "at",
            1 if among(STATES, last) => "to",
            _ => "with",
        };
        text += &format!(" {link} {{{slot}}}");
    }
    let opposite = OPPOSITES.iter().find(|(word, _)| arity == 1 && *word == phrase);
    (
        Template::numbered(&text),
        opposite.map(|(_, it)| Template::numbered(&format!("{{0}} [be] {it}"))),
    )
}

/// What it is to bring a fact about, where English has a better way than "see that it holds".
pub fn aims(world: &World, predicate: &Predicate, positive: bool) -> Vec<Template> {
    let words = unglued(&predicate.name);
    // The verb of the action that `arrested` records.
    let deed = |word: &str| {
        let mut verbs = world.actions.iter().map(|action| unglued(&action.name).swap_remove(0));
        verbs.find(|verb| verbs::past(verb) == word && !among(STATES, word))
    };
    let texts = match (&*words.join(" "), predicate.params.len(), positive) {
        ("has", 2, true) => vec!["{0} [get] {1}".to_owned(), "[get] {1} for {0}".to_owned()],
        ("at", 2, true) => vec!["{0} [get] to {1}".to_owned(), "[get] {0} to {1}".to_owned()],
        ("alive", 1, false) => vec!["[see] {0} dead".to_owned()],
        ("married" | "married to", 2, true) => vec!["{0} [marry] {1}".to_owned()],
        (word, 2, true) if words.len() == 1 && !among(MUTUAL, word) => Vec::from_iter(
            verbs::from_third_person(word)
                .map(|verb| format!("[make] {{0}} {verb} {{1}}"))
                .or_else(|| deed(word).map(|verb| format!("{{0}} [{verb}] {{1}}"))),
        ),
        _ => Vec::new(),
    };
    texts.iter().map(|text| Template::numbered(text)).collect()
}

/// An argument that a sentence has yet to place.
#[derive(Clone, Copy)]
struct Argument<'a> {
    slot: usize,
    thing: ThingId,
    param: &'a str,
    role: Role,
}

/// How to tell one event. Its actors are in the slots after its arguments.
pub fn event(cast: &Cast, event: &Event) -> Template {
    let action = &cast.world[event.step.action];
    let (mut rest, mut goal) = (Vec::new(), None);
    for (slot, (value, param)) in event.step.args.iter().zip(&action.params).enumerate() {
        match *value {
            Value::Thing(thing) => rest.push(Argument {
                slot,
                thing,
                param: &param.name,
                role: cast.member(thing).role,
            }),
            Value::Goal(_) => goal = Some(slot),
        }
    }
    let words = unglued(&action.name);
    let mut subject = Vec::new();
    // Where an item is involved, the first actor does something to the others, who consent.
    let together = if rest.iter().any(|it| it.role == Role::Item) { 1 } else { usize::MAX };
    for (index, actor) in event.actors.iter().enumerate().take(together) {
        let listed = rest.iter().position(|it| it.thing == *actor).map(|at| rest.remove(at).slot);
        subject.push((listed.unwrap_or(action.params.len() + index), *actor));
    }
    if subject.is_empty() && rest.is_empty() {
        return Template::numbered(&format!("there [be] {}", nouns::indefinite(&words.join(" "))));
    } else if subject.is_empty() {
        let first = rest.remove(0);
        subject.push((first.slot, first.thing));
    }
    let slots: Vec<_> = subject.iter().map(|(slot, _)| format!("{{{slot}}}")).collect();
    let mut sentence =
        Sentence { cast, event, doer: subject[0].1, text: slots.join(" and "), rest };
    let link = sentence.verb_phrase(&words);
    match goal {
        Some(goal) => {
            sentence.place(link, |it| it.role == Role::Character);
            sentence.text += &format!(" to {{{goal}}}");
        }
        None => sentence.objects(link),
    }
    Template::numbered(&sentence.text)
}

struct Sentence<'a> {
    cast: &'a Cast<'a>,
    event: &'a Event,
    doer: ThingId,
    text: String,
    rest: Vec<Argument<'a>>,
}

impl<'a> Sentence<'a> {
    /// Writes the action's name as a verb phrase, and gives the word that links it to an object.
    fn verb_phrase(&mut self, words: &[String]) -> &'static str {
        let (verb, last) = (&words[0], &words[words.len() - 1]);
        let known = among(LIGHT, verb) || verbs::irregular_past(verb).is_some();
        let ends_in_verb = |at| {
            verb.get(at..)
                .is_some_and(|end: &str| end.len() > 3 && verbs::irregular_past(end).is_some())
        };
        if words.len() > 1 && among(DEEDS, last) && !known {
            self.text += &format!(" [use] {}", nouns::indefinite(&words.join(" ")));
            return "on";
        } else if self.event.actors.is_empty()
            && words.len() == 1
            && (5..verb.len()).any(ends_in_verb)
        {
            self.text += &format!(" [suffer] {}", nouns::indefinite(verb));
            return "from";
        }
        // An action may be named `walks` or `kidnapped`.
        let plain = verbs::from_third_person(verb).filter(|_| verbs::is_inflected(verb));
        let verb = plain.as_ref().unwrap_or(verb);
        self.text += &match verbs::is_inflected(verb) {
            true => format!(" [{verb}|{verb}]"),
            false => format!(" [{verb}]"),
        };
        let mut link = preposition_of(verb).unwrap_or("");
        for (index, word) in words.iter().enumerate().skip(1) {
            let cast = self.cast;
            let means = |it: &Argument| {
                it.param.eq_ignore_ascii_case(word) || cast.kind_names(it.thing).contains(word)
            };
            if among(PREPOSITIONS, word) || among(PARTICLES, word) {
                self.text += &format!(" {word}");
                link = "";
                continue;
            } else if index == 1 && among(LEADING, verb) {
                self.text += &format!(" to {word}");
                link = preposition_of(word).unwrap_or("");
                continue;
            } else if self.place("", means).is_none() {
                let bare = index > 1 || among(LIGHT, verb) || nouns::is_plural(word);
                self.text += &format!(" {}{word}", if bare { "" } else { "the " });
            }
            link = preposition_of(verb).unwrap_or("with");
        }
        link
    }

    fn objects(&mut self, link: &str) {
        let other = self.rest.iter().find(|it| it.role == Role::Character).map(|it| it.thing);
        let items = || self.rest.iter().filter(|it| it.role == Role::Item).map(|it| it.thing);
        let gained = items().find(|&item| self.relates(self.doer, item, true));
        let passed = items().find(|&item| other.is_some_and(|it| self.relates(it, item, true)));
        let mut placed = true;
        match gained.or(passed) {
            Some(item) if link.is_empty() && (other.is_none() || items().count() == 1) => {
                self.place("", |it| it.thing == item);
                self.place(if gained.is_some() { "from" } else { "to" }, |it| {
                    it.role == Role::Character
                });
            }
            _ => match self.place(link, |it| it.role == Role::Character) {
                Some(other) if link.is_empty() => {
                    let item = self.rest.iter().find(|it| it.role == Role::Item);
                    let left = item.is_some_and(|it| self.relates(other, it.thing, false));
                    self.place(if left { "from" } else { "with" }, |it| it.role == Role::Item);
                }
                Some(_) => {}
                None => placed = self.place(link, |it| it.role == Role::Item).is_some(),
            },
        }
        for place in self.rest.clone().into_iter().filter(|it| it.role == Role::Place) {
            let link = match place.param {
                _ if self.text.rsplit(' ').next().is_some_and(|it| among(PREPOSITIONS, it))
                    && place.param != "from" =>
                {
                    ""
                }
                _ if self.text.rsplit(' ').next().is_some_and(|it| among(PREPOSITIONS, it)) => {
                    continue;
                }
                word if among(PREPOSITIONS, word) => word,
                _ if self.relates(self.doer, place.thing, true) => "to",
                _ if self.relates(self.doer, place.thing, false) => "from",
                _ if placed => continue,
                word if among(PLACES, word) || !link.is_empty() => "at",
                _ => "",
            };
            self.place(link, |it| it.slot == place.slot);
        }
    }

    /// Writes the first argument that fits, after `link`.
    fn place(&mut self, link: &str, fits: impl Fn(&Argument) -> bool) -> Option<ThingId> {
        let argument = self.rest.remove(self.rest.iter().position(fits)?);
        self.text += &format!(" {link} {{{}}}", argument.slot);
        Some(argument.thing)
    }

    /// Whether the event makes, or unmakes, a fact about both.
    fn relates(&self, a: ThingId, b: ThingId, made: bool) -> bool {
        self.event.changes.iter().any(|change| {
            change.positive == made
                && matches!(&change.atom, Atom::Fact(fact) if fact.args.contains(&a) && fact.args.contains(&b))
        })
    }
}
