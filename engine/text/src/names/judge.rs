//! Decides what each capitalised phrase names, from all of its uses in the text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Kind,
    lexicon::{Knowledge, Known},
    phrase::{BREAK, Phrase, Text, is_verb, stem},
};
use crate::{english::Class, is_word, marks::is_quote};

/// How many uses of a name show each cue.
#[derive(Clone, Copy, Default)]
struct Cues {
    uses: u32,
    /// Its capital is not owed to its position.
    inside: u32,
    article: u32,
    place: u32,
    /// It stands where a place is likelier than a person, as in `the walls of Troy`.
    setting: u32,
    /// It speaks, has a title, or is given as a name.
    person: u32,
    /// It does or owns something, or is spoken to.
    agent: u32,
}

impl Cues {
    fn add(&mut self, more: Self) {
        self.uses += more.uses;
        self.inside += more.inside;
        self.article += more.article;
        self.place += more.place;
        self.setting += more.setting;
        self.person += more.person;
        self.agent += more.agent;
    }

    fn animate(&self) -> u32 {
        self.person + self.agent
    }
}

/// The phrases of a text that name something, in order.
pub fn names(text: &Text, knowledge: &impl Knowledge) -> Vec<(Phrase, Kind)> {
    let mut phrases = text.phrases();
    let mut judge = Judge { text, knowledge, inside: FxHashSet::default() };
    for phrase in &phrases {
        let first = phrase.start + usize::from(text.opens(phrase.start));
        if !Class::of(text.before(phrase.start, 1)).contains(Class::DETERMINER) {
            judge.inside.extend((first..phrase.end).map(|at| stem(text.at(at))));
        }
    }
    phrases.iter_mut().for_each(|phrase| *phrase = judge.without_opening_word(*phrase));

    let name = |phrase: Phrase| text.spelling(phrase.name.min(phrase.end - 1)..phrase.end);
    let own: Vec<Cues> = phrases.iter().map(|&phrase| judge.cues(phrase)).collect();
    let mut pooled = FxHashMap::<&str, Cues>::default();
    for (&phrase, &cues) in phrases.iter().zip(&own) {
        pooled.entry(name(phrase)).or_default().add(cues);
    }
    let judged = |(phrase, own)| Some((phrase, judge.kind(phrase, own, pooled[name(phrase)])?));
    phrases.into_iter().zip(own).filter_map(judged).collect()
}

struct Judge<'a, K> {
    text: &'a Text<'a>,
    knowledge: &'a K,
    /// The words that have a capital where only a name would.
    inside: FxHashSet<&'a str>,
}

impl<K: Knowledge> Judge<'_, K> {
    fn is_ordinary(&self, word: &str) -> bool {
        let common = Class::VERB | Class::MOTION | Class::TITLE | Class::PERSON | Class::PLACE_NOUN;
        Class::of(word).intersects(common) || self.knowledge.of(word) == Known::Ordinary
    }

    /// `Poor Hans` is Hans, unless the text also has `Poor` in mid-sentence.
    fn without_opening_word(&self, phrase: Phrase) -> Phrase {
        let first = self.text.at(phrase.start);
        let second = self.text.at(phrase.start + 1);
        let belongs = Class::TITLE | Class::GIVEN | Class::PLACE_PREFIX;
        let is_spare = phrase.end - phrase.start > 1
            && second.starts_with(char::is_uppercase)
            && self.text.opens(phrase.start)
            && !Class::of(first).intersects(belongs)
            && !self.inside.contains(first)
            && (self.is_ordinary(first) || self.is_inflected(first));
        if is_spare { self.text.phrase(phrase.start + 1, phrase.end) } else { phrase }
    }

    /// Whether a word that is not known has the ending of an ordinary one.
    fn is_inflected(&self, word: &str) -> bool {
        let endings = ["ly", "ing", "ed", "ness", "tion", "ment", "ous", "ful", "less"];
        !Class::of(word).contains(Class::GIVEN)
            && self.knowledge.of(word) == Known::Not
            && ((word.len() > 5 && endings.iter().any(|ending| word.ends_with(ending)))
                || word.strip_suffix('s').is_some_and(|one| self.is_ordinary(one)))
    }

    fn cues(&self, phrase: Phrase) -> Cues {
        let text = self.text;
        let [one, two] = [1, 2].map(|distance| text.before(phrase.start, distance));
        let (near, far, next) = (Class::of(one), Class::of(two), text.at(phrase.end));
        let ordinary = text.words(phrase).all(|word| self.is_ordinary(word));
        let (possessive, acts) = (text.is_possessive(phrase), text.precedes_verb(phrase));
        let set_off = !is_word(one) && !is_word(next);
        // Verse that has been unwrapped has a capital after each line's comma.
        let opens =
            text.opens(phrase.start) || (ordinary && matches!(one, "," | ";") && !set_off && !acts);

        let introduced = matches!(one, "named" | "called" | "christened")
            || (two == "name" && matches!(one, "is" | "was"));
        let apposed = near.intersects(Class::PERSON | Class::TITLE);
        let titled = phrase.start < phrase.name && phrase.name < phrase.end;
        let speaks = (near.contains(Class::SPEECH) && !is_word(two))
            || (Class::of(next).contains(Class::SPEECH)
                && !text.at(phrase.start).ends_with("ing")
                && (one.starts_with(is_quote) || !is_word(text.at(phrase.end + 1))));
        let after_adjective = is_word(one)
            && !(apposed || acts && one.ends_with("ed"))
            && !near.intersects(Class::FUNCTION | Class::VERB)
            && far.contains(Class::DETERMINER);
        let article = near.contains(Class::DETERMINER)
            || (ordinary && !introduced && (one == "her" || after_adjective));
        let located = match one.to_ascii_lowercase().as_str() {
            "in" | "into" | "near" | "across" | "throughout" => true,
            "to" | "from" | "for" => far.contains(Class::MOTION),
            "at" => matches!(two, "arrived" | "lived" | "stayed" | "worked" | "works" | "was"),
            "of" => {
                far.contains(Class::PLACE_NOUN)
                    || (far.contains(Class::TITLE) && two.starts_with(char::is_uppercase))
            }
            _ => {
                introduced
                    && (2..=3).any(|distance| {
                        Class::of(text.before(phrase.start, distance)).contains(Class::PLACE_NOUN)
                    })
            }
        };
        let beyond = text.at(phrase.end + 1);
        let joined = opens && next == "and" && beyond.starts_with(char::is_uppercase);
        let addressed =
            one == "," && set_off && (next == "!" || next == "?" || beyond.starts_with(is_quote));
        let setting = matches!(one, "of" | "at" | "on" | "through" | "over") && !is_verb(two);
        let governed = near.contains(Class::PREPOSITION);
        Cues {
            uses: 1,
            inside: (!opens).into(),
            article: (article && !titled).into(),
            place: (located && !possessive).into(),
            person: (!article && !located && (titled || speaks || introduced || apposed)).into(),
            setting: setting.into(),
            agent: (possessive || joined || addressed || (acts && !governed)).into(),
        }
    }

    fn kind(&self, phrase: Phrase, own: Cues, all: Cues) -> Option<Kind> {
        let words = self.text.words(phrase);
        let (Some(first), Some(last)) = (words.clone().next(), words.clone().last()) else {
            return (own.inside + own.agent > 0).then_some(Kind::Role);
        };
        let (head, tail) = (Class::of(first), Class::of(last));
        let (single, titled) = (phrase.end - phrase.name == 1, phrase.start < phrase.name);
        let ordinary = words.clone().all(|word| self.is_ordinary(word));
        let given = head.contains(Class::GIVEN);
        let known = match self.knowledge.of(last) {
            _ if tail.contains(Class::PLACE) => Some(Kind::Place),
            Known::Name(kind, _) if !given => Some(kind),
            _ => None,
        };
        if single && !titled && own.inside == 0 && !self.opens_with_name(phrase, own, all) {
            return None;
        }

        let is_thing = words.clone().map(Class::of).any(|class| {
            class.contains(Class::OTHER) && !(class.contains(Class::GIVEN) && all.animate() > 0)
        });
        let named_as_place = (!single && head.contains(Class::PLACE_PREFIX))
            || (!single && !given && tail.contains(Class::PLACE_NOUN))
            || (known == Some(Kind::Place) && all.place >= all.person);
        let abbreviated = Class::of(self.text.at(phrase.start)).contains(Class::ABBREVIATED);
        Some(if is_thing && !abbreviated {
            Kind::Thing
        } else if titled {
            if all.place > all.animate() { Kind::Place } else { Kind::Person }
        } else if named_as_place && all.person == 0 {
            Kind::Place
        } else if tail.contains(Class::TITLE) && !given
            || (ordinary
                && Class::of(self.text.before(phrase.start, 1)).contains(Class::DETERMINER))
            || (all.article * 3 > all.uses && (ordinary || !given))
        {
            Kind::Role
        } else if all.place > all.animate() && (known != Some(Kind::Person) || all.place > 1) {
            Kind::Place
        } else if given {
            Kind::Person
        } else if self.knowledge.capitalises_nouns() {
            return (all.person > 0 && all.person * 3 > all.uses).then_some(Kind::Person);
        } else if all.animate() == 0 {
            let is_people =
                ["ish", "ese", "ical", "ans", "men"].iter().any(|it| last.ends_with(it));
            known.unwrap_or(match () {
                _ if ordinary || is_people => Kind::Thing,
                _ if all.setting == all.uses => Kind::Place,
                _ => Kind::Person,
            })
        } else {
            Kind::Person
        })
    }

    /// Whether a lone word, whose capital shows nothing, is a name all the same.
    fn opens_with_name(&self, phrase: Phrase, own: Cues, all: Cues) -> bool {
        let (word, next) = (stem(self.text.at(phrase.start)), self.text.at(phrase.end));
        let class = Class::of(word);
        let attested = class.contains(Class::GIVEN) || self.inside.contains(word);
        if self.is_ordinary(word) {
            let stands_alone =
                own.animate() > 0 || next == "and" || (all.inside > 0 && !is_word(next));
            return (attested || all.person > 0) && stands_alone;
        }
        let unfinished = next == BREAK && phrase.end + 1 == self.text.tokens.len();
        attested
            || class.intersects(Class::PLACE | Class::OTHER)
            || self.knowledge.of(word) != Known::Not
            || all.person > 0
            || (!self.is_inflected(word) && (all.agent > 0 || unfinished))
    }
}
