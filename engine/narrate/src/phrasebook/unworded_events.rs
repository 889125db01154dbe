//! Templates for actions that have none, made from their names and what they do.
//!
//! A template names each argument that the state would not settle, so that it can be read back.

use storyloom_story::{Action, Atom, Condition, Domain, Effect, Literal, Term, Variable};

use super::{
    cast::{Cast, Role, SAMPLED},
    unworded_facts::{preposition_of, unglued},
};
use crate::{
    english::{
        among,
        lexicon::*,
        nouns,
        senses::{GIVING, TAKING},
        separator, verbs, words,
    },
    template::Template,
};

/// An argument that a sentence has yet to place.
#[derive(Clone, Copy)]
struct Argument<'a> {
    slot: usize,
    name: &'a str,
    role: Role,
}

#[derive(Clone)]
struct Sentence<'a> {
    cast: &'a Cast<'a>,
    action: &'a Action,
    /// The slot of the first subject.
    doer: usize,
    text: String,
    rest: Vec<Argument<'a>>,
    /// Whether the verb has been given anything to act on.
    complete: bool,
}

/// How to tell an action: with every detail, and then perhaps without the place that is left.
pub fn templates(cast: &Cast, action: &Action) -> Vec<Template> {
    let rest = action.params.iter().enumerate().filter_map(|(slot, param)| {
        Some(Argument { slot, name: &param.name, role: cast.role_of(param)? })
    });
    let (rest, text) = (rest.collect(), String::new());
    let mut sentence = Sentence { cast, action, doer: 0, text, rest, complete: false };
    let words = unglued(&action.name);
    let link = if action.actors.is_empty()
        && (sentence.rest.is_empty() || among(OCCURRENCES, &words[words.len() - 1]))
    {
        sentence.text = format!("there [be] {}", nouns::indefinite(&words.join(" ")));
        sentence.place("at", |it| it.role == Role::Place);
        "involving"
    } else {
        sentence.subject();
        sentence.verb_phrase(&words)
    };
    sentence.objects(&words[0], link);
    let mut templates = vec![sentence.clone().finish(true), sentence.finish(false)];
    templates.dedup();
    templates
}

impl<'a> Sentence<'a> {
    fn subject(&mut self) {
        let slot = |(index, actor): (usize, &Term)| match actor {
            Term::Variable(variable) => variable.0,
            Term::Thing(_) => self.action.params.len() + index,
        };
        let mut slots: Vec<_> = self.action.actors.iter().enumerate().map(slot).collect();
        // Where an item changes hands, the first actor does something to the others, who consent.
        let changes = |item: usize| {
            slots.iter().any(|&it| self.relates(it, item, true) || self.relates(it, item, false))
        };
        if self.rest.iter().any(|it| it.role == Role::Item && changes(it.slot)) {
            slots.truncate(1);
        }
        if slots.is_empty() {
            slots.push(self.rest[0].slot);
        }
        self.rest.retain(|it| !slots.contains(&it.slot));
        self.doer = slots[0];
        self.list(&slots);
    }

    fn list(&mut self, slots: &[usize]) {
        for (index, slot) in slots.iter().enumerate() {
            self.text += &format!("{}{{{slot}}}", separator(index, slots.len()));
        }
    }

    /// Writes the action's name as a verb phrase, and gives the word that links it to an object.
    fn verb_phrase(&mut self, words: &[String]) -> &'static str {
        let (verb, last) = (&words[0], &words[words.len() - 1]);
        let known = among(LIGHT, verb) || verbs::is_irregular(verb);
        let ends_in_verb =
            |at| verb.get(at..).is_some_and(|end: &str| end.len() > 3 && verbs::is_irregular(end));
        if words.len() > 1 && among(DEEDS, last) && !known {
            self.text += &format!(" [use] {}", nouns::indefinite(&words.join(" ")));
            return "on";
        } else if self.action.actors.is_empty()
            && words.len() == 1
            && (5..verb.len()).any(ends_in_verb)
        {
            self.text += &format!(" [suffer] {}", nouns::indefinite(verb));
            return "from";
        }
        // An action may be named `walks` or `kidnapped`.
        let plain = verbs::from_third_person(verb).filter(|_| verbs::is_inflected(verb));
        let verb = plain.unwrap_or_else(|| verbs::from_past(verb));
        self.text += &format!(" [{verb}|{}]", verbs::past(&verb));
        let mut link = preposition_of(&verb).unwrap_or("");
        for (index, word) in words.iter().enumerate().skip(1) {
            let describes = words.get(index + 1).is_some_and(|next| self.meant(next).is_some());
            let before = &words[index - 1];
            if among(PREPOSITIONS, word) || among(PARTICLES, word) || among(ARTICLES, word) {
                self.text += &if word == "once" { String::new() } else { format!(" {word}") };
                link = "";
            } else if let Some(slot) = self.meant(word).filter(|_| !among(ARTICLES, before)) {
                self.place("", |it| it.slot == slot);
                link = preposition_of(&verb).unwrap_or("with");
            } else if index == 1 && (among(LEADING, &verb) || among(CAUSING, &verb)) {
                if among(CAUSING, &verb) {
                    self.place("", |it| it.role == Role::Character);
                }
                self.text += &format!(" to {word}");
                link = preposition_of(word).unwrap_or("");
            } else if !describes {
                let bare = index > 1 || among(LIGHT, &verb) || nouns::is_plural(word);
                self.text += &format!(" {}{word}", if bare { "" } else { "the " });
                link = preposition_of(&verb).unwrap_or("with");
            }
        }
        link
    }

    /// The argument that a word of the action's name stands for.
    fn meant(&self, word: &str) -> Option<usize> {
        let things = |it: &Argument| self.cast.extents.things(&self.action.params[it.slot].domain);
        let by_name = self.rest.iter().find(|it| it.name.eq_ignore_ascii_case(word));
        let by_kind = || {
            self.rest.iter().find(|it| {
                things(it).iter().take(SAMPLED).any(|&thing| {
                    let own = words(&self.cast.world[thing].name).pop();
                    self.cast.kind_names(thing).into_iter().chain(own).any(|name| name == word)
                })
            })
        };
        by_name.or_else(by_kind).map(|it| it.slot)
    }

    fn objects(&mut self, verb: &str, link: &str) {
        let last = self.text.rsplit(' ').next().unwrap_or_default().to_owned();
        if among(PREPOSITIONS, &last) {
            _ = self.place("", |it| it.name == last)
                || self.place("", |it| it.role != Role::Place)
                || self.place("", |it| it.name != "from");
            return;
        }
        let other = self.rest.iter().find(|it| it.role == Role::Character).map(|it| it.slot);
        let item = |owner: Option<usize>, made| {
            let mut items = self.rest.iter().filter(|it| it.role == Role::Item);
            items.find(|it| owner.is_some_and(|owner| self.relates(owner, it.slot, made))).copied()
        };
        let upon_other = other.is_some_and(|other| self.relates(self.doer, other, true));
        let given = |it: &Argument| among(GIVING, verb) || self.relates(self.doer, it.slot, false);
        let moved = (item(other, true).filter(given).map(|it| (it, "to")))
            .or(item(Some(self.doer), true).map(|it| (it, "from")))
            .or(item(other, false).filter(|_| among(TAKING, verb)).map(|it| (it, "from")));
        match moved.filter(|(it, _)| !among(PREPOSITIONS, it.name)) {
            Some((item, way)) if link.is_empty() && !upon_other => {
                self.place("", |it| it.slot == item.slot);
                self.place(way, |it| Some(it.slot) == other);
            }
            _ => {
                _ = self.place(link, |it| it.role == Role::Character)
                    || self
                        .place(link, |it| it.role == Role::Item && !among(PREPOSITIONS, it.name));
            }
        }
        self.complete |= link == "with" && self.rest.iter().any(|it| self.is_scene(it));
    }

    /// Adds the places, whatever else is left, and the goal that is passed on.
    fn finish(mut self, with_origin: bool) -> Template {
        let way = |this: &Self, it: &Argument<'a>| match it.name {
            name if among(PREPOSITIONS, name) => Some(name),
            _ if it.role != Role::Place => None,
            _ if this.relates(this.doer, it.slot, true) => Some("to"),
            _ if this.relates(this.doer, it.slot, false) => Some("from"),
            _ => None,
        };
        let arrives = self.rest.iter().any(|it| way(&self, it) == Some("to"));
        let (mut things, mut gains) = (Vec::new(), Vec::new());
        for it in self.rest.clone() {
            let only = self.cast.extents.things(&self.action.params[it.slot].domain).len() == 1;
            let link = match way(&self, &it) {
                Some("from") if !with_origin && arrives && self.is_scene(&it) => continue,
                Some(way) => way,
                None if it.role == Role::Place => match self.is_scene(&it) {
                    true if self.complete => continue,
                    _ if self.complete || among(PLACES, it.name) || !self.text.ends_with(']') => {
                        "at"
                    }
                    _ => "",
                },
                None if only => continue,
                None if it.role == Role::Character || self.relates(self.doer, it.slot, true) => {
                    gains.push(it.slot);
                    continue;
                }
                None => {
                    things.push(it.slot);
                    continue;
                }
            };
            self.place(link, |other| other.slot == it.slot);
        }
        for (link, slots) in [("with", things), ("for", gains)] {
            if !slots.is_empty() {
                let again = self.text.contains(&format!(" {link} {{"));
                self.text += &format!(" {} ", if again && link == "with" { "using" } else { link });
                self.list(&slots);
            }
        }
        let goals =
            self.action.params.iter().enumerate().filter(|(_, it)| it.domain == Domain::Goals);
        for (index, (slot, _)) in goals.enumerate() {
            self.text += &format!(" {}to {{{slot}}}", if index > 0 { "and " } else { "" });
        }
        Template::numbered(&self.text)
    }

    /// Writes the first argument that fits, after `link`, and says whether there was one.
    fn place(&mut self, link: &str, fits: impl Fn(&Argument) -> bool) -> bool {
        let Some(index) = self.rest.iter().position(fits) else { return false };
        self.text += &format!(" {link} {{{}}}", self.rest.remove(index).slot);
        self.complete = true;
        true
    }

    /// Whether an argument is a place where the doer must be.
    fn is_scene(&self, place: &Argument) -> bool {
        let parts = match &self.action.precondition {
            Condition::All(parts) => parts,
            only => std::slice::from_ref(only),
        };
        let locates = |part: &Condition| match part {
            Condition::Atom(Atom::Fact(fact), _) => {
                fact.args == [term(self.doer), term(place.slot)]
                    && among("at in", &self.cast.world[fact.predicate].name)
            }
            _ => false,
        };
        parts.iter().any(locates)
    }

    /// Whether the action makes, or unmakes, a fact about both slots.
    fn relates(&self, a: usize, b: usize, made: bool) -> bool {
        self.action.effects.iter().any(|effect| match effect {
            Effect::Assert(Literal { atom: Atom::Fact(fact), positive }, _) => {
                *positive == made && fact.args.contains(&term(a)) && fact.args.contains(&term(b))
            }
            _ => false,
        })
    }
}

fn term(slot: usize) -> Term {
    Term::Variable(Variable(slot))
}
