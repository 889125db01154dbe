//! Finds the things that a sentence mentions: by name, by what they are, or by a pronoun.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_story::{Pronoun, ThingId};

use super::token::{self, Class, Token};
use crate::{
    english::{among, lexicon, nouns, nouns::Case, senses},
    phrasebook::{Cast, Role},
    template::Slot,
};

/// A pronoun reaches back through so many sentences.
const MEMORY: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Mention {
    /// The token after it.
    pub end: usize,
    /// What it may mean: the nearest candidates, and for a pronoun then those further back.
    pub candidates: Vec<Vec<ThingId>>,
    pub pronoun: Option<Pronoun>,
    /// The cases that its form allows.
    pub cases: &'static [Case],
    /// Whether it is a `they` that stands for several characters.
    pub group: bool,
    /// In a template, the slot that it is.
    pub slot: Option<usize>,
}

const PLAIN: &[Case] = &[Case::Subject, Case::Object];
const OWNING: &[Case] = &[Case::Possessive];

impl Mention {
    pub fn of_slot(Slot { at, case, .. }: Slot, end: usize) -> Self {
        let cases = if case == Case::Possessive { OWNING } else { PLAIN };
        Self { end, cases, slot: Some(at), ..Self::default() }
    }

    pub fn may_own(&self) -> bool {
        self.cases.contains(&Case::Possessive)
    }

    pub fn may_stand_alone(&self) -> bool {
        self.cases != OWNING
    }

    /// The one thing that it most plainly means.
    pub fn only(&self) -> Option<ThingId> {
        if let [only] = self.candidates.first()?[..] { Some(only) } else { None }
    }
}

/// What some words are the name of.
#[derive(Default)]
struct Entry {
    things: Vec<ThingId>,
    /// Whether the narrator itself uses it. If not, it says what the things are: `knight`.
    exact: bool,
}

/// Every name of every thing, and each beginning of one, less a leading article.
pub struct Names(FxHashMap<String, Entry>);

impl Names {
    pub fn new(cast: &Cast) -> Self {
        let mut names = Self(FxHashMap::default());
        for thing in (0..cast.world.things.len()).map(ThingId) {
            let member = cast.member(thing);
            for name in [&member.first.text, &member.full.text, &member.short.text] {
                names.add(name, thing, true);
            }
            let (description, _) = member
                .first
                .text
                .split_once(" named ")
                .or(member.first.text.split_once(" called "))
                .unzip();
            let head =
                |name: &str| name.split(" of ").next()?.rsplit(' ').next().map(str::to_owned);
            let heads = [&*member.full.text].into_iter().chain(description).filter_map(head);
            let kinds = cast.kind_names(thing).into_iter();
            let vague = |it: &String| among(lexicon::GENERIC, it) || among("item mortal place", it);
            for alias in heads.chain(kinds.filter(|it| !vague(it))) {
                names.add(&alias, thing, false);
            }
            names.add(&cast.world[thing].name, thing, false);
        }
        names
    }

    fn add(&mut self, name: &str, thing: ThingId, exact: bool) {
        let (tokens, mut key) = (token::words(name.trim_end_matches(',')), String::new());
        let article = usize::from(tokens.len() > 1 && tokens[0].class == Class::Article);
        for token in &tokens[article..] {
            self.0.entry(key.clone()).or_default();
            key = key + " " + &token.word;
        }
        let entry = self.0.entry(key).or_default();
        if exact && !entry.exact {
            *entry = Entry { things: Vec::new(), exact };
        }
        if exact == entry.exact && entry.things.last() != Some(&thing) {
            entry.things.push(thing);
        }
    }

    /// The longest name that the tokens begin with, and its length.
    fn find(&self, tokens: &[Token]) -> Option<(&Entry, usize)> {
        let (mut key, mut found) = (String::new(), None);
        for (index, token) in tokens.iter().enumerate() {
            key = key + " " + &token.word;
            let Some(entry) = self.0.get(&key) else { break };
            found = Some((entry, index + 1)).filter(|_| !entry.things.is_empty()).or(found);
        }
        found
    }
}

/// What has been mentioned so far.
#[derive(Default)]
pub struct Memory {
    pub known: FxHashSet<ThingId>,
    /// The things of each recent sentence, the latest first.
    pub recent: VecDeque<Vec<ThingId>>,
}

impl Memory {
    /// Marks the mentions of the next sentence.
    pub fn mark(&mut self, tokens: &mut [Token], names: &Names, cast: &Cast) {
        self.recent.truncate(MEMORY);
        self.recent.push_front(Vec::new());
        let mut at = 0;
        while at < tokens.len() {
            let found = match tokens[at].class {
                Class::Pronoun => self.pronoun(&tokens[at].word, at + 1, cast),
                _ => self.name(tokens, at, names),
            };
            let Some(mut mention) = found else {
                at += 1;
                continue;
            };
            if tokens.get(mention.end).is_some_and(|it| it.class == Class::Owner) {
                (mention.end, mention.cases) = (mention.end + 1, OWNING);
            }
            mention.only().into_iter().for_each(|thing| self.note(thing));
            let end = mention.end;
            tokens[at].mention = Some(mention);
            at = end;
        }
    }

    pub fn note(&mut self, thing: ThingId) {
        self.known.insert(thing);
        if let Some(current) = self.recent.front_mut().filter(|it| !it.contains(&thing)) {
            current.push(thing);
        }
    }

    fn name(&self, tokens: &[Token], at: usize, names: &Names) -> Option<Mention> {
        let (entry, length) = names.find(&tokens[at..])?;
        let (token, before) = (&tokens[at], at.checked_sub(1).map(|it| &tokens[it]));
        let is_noun = before.is_some_and(|it| {
            matches!(it.class, Class::Article | Class::Owner | Class::Preposition)
                || it.class == Class::Word && it.mention.is_none() && entry.exact
                || among("his its their", &it.word)
        });
        // `will` and `rose` are names only where they look like nouns.
        if length == 1 && (token.verb || token.class != Class::Word) && !token.capital && !is_noun {
            return None;
        }
        let (mut things, mut end) = (entry.things.clone(), at + length);
        match before.filter(|it| it.mention.is_none()).map_or("", |it| &it.word) {
            "another" | "different" => things.retain(|it| !self.known.contains(it)),
            word if among(senses::SHAMS, word) && !token.capital => things.clear(),
            _ => {}
        }
        if things.is_empty() {
            return None;
        }
        // `a knight named Aladdin`, `the knight Aladdin`
        let named = usize::from(tokens.get(end).is_some_and(|it| among("named called", &it.word)));
        if let Some((own, length)) = names.find(&tokens[end + named..])
            && let [thing] = own.things[..]
            && things.contains(&thing)
        {
            (things, end) = (vec![thing], end + named + length);
        }
        let article =
            tokens[at.saturating_sub(3)..at].iter().rfind(|it| it.class == Class::Article);
        if things.len() > 1 && article.is_some_and(|it| it.word == "the") {
            let known: Vec<_> =
                things.iter().copied().filter(|it| self.known.contains(it)).collect();
            things = if known.is_empty() { things } else { known };
        }
        Some(Mention { end, candidates: vec![things], cases: PLAIN, ..Mention::default() })
    }

    fn pronoun(&self, word: &str, end: usize, cast: &Cast) -> Option<Mention> {
        const CASES: [Case; 4] = [Case::Subject, Case::Object, Case::Possessive, Case::Reflexive];
        let is = |&(pronoun, case): &(Pronoun, usize)| nouns::inflect(pronoun, CASES[case]) == word;
        let all = [Pronoun::She, Pronoun::He, Pronoun::They, Pronoun::It].into_iter();
        let forms: Vec<_> =
            all.flat_map(|it| [0, 1, 2, 3].map(|case| (it, case))).filter(is).collect();
        let (&(pronoun, first), &(_, last)) = forms.first().zip(forms.last())?;
        let cases = &CASES[first..=last];
        let fits = |&thing: &ThingId| match cast.member(thing) {
            member if member.role == Role::Place => false,
            member if member.pronoun.is_some() => member.pronoun == Some(pronoun),
            _ => matches!(pronoun, Pronoun::She | Pronoun::He) || cases == [Case::Reflexive],
        };
        let tiers = self.recent.iter().map(|things| things.iter().copied().filter(fits).collect());
        let mut candidates: Vec<Vec<_>> = tiers.filter(|it: &Vec<_>| !it.is_empty()).collect();
        let group = pronoun == Pronoun::They && candidates.is_empty();
        if group {
            let mut sentences = self.recent.iter().take(2).map(|things| {
                Vec::from_iter(things.iter().copied().filter(|&it| cast.is(it, Role::Character)))
            });
            candidates.extend(sentences.find(|characters| characters.len() > 1));
        }
        Some(Mention { end, candidates, pronoun: Some(pronoun), cases, group, slot: None })
    }
}
