//! The text so far, and what a reader of it would take a pronoun to mean.

use std::mem;

use rustc_hash::FxHashMap;
use storyloom_story::{Pronoun, ThingId};

use crate::{
    Sentence,
    english::{among, capitalised, lexicon, nouns, nouns::Case},
    phrasebook::{Cast, Role},
    style::Voice,
};

/// What one sentence has mentioned.
#[derive(Default)]
struct Mentions {
    /// In order, with repeats.
    things: Vec<ThingId>,
    /// Those that it called by name, and those that the sentence before it did.
    named_before: Vec<ThingId>,

    named: Vec<ThingId>,
    /// Its first subject.
    subject: Option<ThingId>,
    /// Whether it has a noun of the template's own, which `it` might also mean.
    nouns: bool,
}

pub struct Page<'a> {
    cast: &'a Cast<'a>,
    voice: Voice,
    pub sentences: Vec<Sentence>,
    /// For each of those, whether it must come straight after the one before.
    pub leaning: Vec<bool>,
    /// For each thing that has been mentioned, the first sentence to do so.
    pub introduced: FxHashMap<ThingId, usize>,
    /// The sentence in progress.
    pub sentence: Sentence,
    pub leans: bool,
    current: Mentions,
    previous: Mentions,
    /// Whom a reflexive would mean here, and so whom a plain object pronoun could not.
    pub local: Option<ThingId>,
    /// The subject to come, which an opening phrase may call by its pronoun.
    pub coming: Option<ThingId>,
    /// The last subject, if it was called `they`.
    they: Option<ThingId>,
    /// Where the last mention ended, and its case.
    mention: Option<(usize, Case)>,
}

impl<'a> Page<'a> {
    pub fn new(cast: &'a Cast<'a>, voice: Voice) -> Self {
        let (sentences, leaning, introduced, sentence, current, previous) = Default::default();
        let (leans, local, coming, they, mention) = Default::default();
        Self {
            cast,
            voice,
            sentences,
            leaning,
            introduced,
            sentence,
            leans,
            current,
            previous,
            local,
            coming,
            they,
            mention,
        }
    }

    /// Goes on from other prose, which has introduced some things and just mentioned the `last`.
    pub fn resume(&mut self, known: impl IntoIterator<Item = ThingId>, last: &[ThingId]) {
        self.introduced.extend(known.into_iter().map(|thing| (thing, 0)));
        self.previous = Mentions {
            things: last.to_vec(),
            named: last.to_vec(),
            nouns: true,
            ..Mentions::default()
        };
    }

    pub fn has_mentioned(&self, thing: ThingId) -> bool {
        self.current.things.contains(&thing)
    }

    /// Whether a verb would agree with a thing as a plural.
    pub fn is_plural(&self, thing: ThingId) -> bool {
        self.cast.member(thing).plural || self.they == Some(thing)
    }

    /// Writes a template's own words.
    pub fn words(&mut self, text: &str) {
        let owned = self.last_mention() == Some(Case::Possessive);
        self.current.nouns |= owned && !text.trim().is_empty()
            || text.split(' ').any(|word| among(lexicon::ARTICLES, word));
        self.write(text);
    }

    pub fn write(&mut self, text: &str) {
        let sentence = &mut self.sentence.text;
        // An aside's closing comma gives way to any other mark.
        if text.starts_with([',', '.', ';', ':', '!', '?']) && sentence.ends_with(',') {
            sentence.pop();
        }
        let spaced = sentence.is_empty() || sentence.ends_with(' ');
        sentence.push_str(if spaced { text.trim_start() } else { text });
    }

    /// Mentions a thing: by a pronoun if that is clear, unless it must be `named`.
    pub fn mention(&mut self, thing: ThingId, case: Case, named: bool) {
        let member = self.cast.member(thing);
        let determined = self.ends_in_determiner();
        let reflexive = case == Case::Object && self.local == Some(thing) && !named;
        let pronoun = match reflexive {
            _ if determined || named => None,
            true => member.pronoun.or(Some(Pronoun::They)),
            false => self.pronoun(thing, case),
        };
        let text = match pronoun {
            Some(pronoun) => {
                self.leans |= !self.has_mentioned(thing);
                nouns::inflect(pronoun, if reflexive { Case::Reflexive } else { case }).to_owned()
            }
            None => self.name(thing, case, determined),
        };
        self.write(&text);
        self.mention = Some((self.sentence.text.len(), case));
        self.current.things.push(thing);
        self.current.named.extend(pronoun.is_none().then_some(thing));
        if case == Case::Subject {
            self.current.subject.get_or_insert(thing);
            self.they = Some(thing).filter(|_| pronoun == Some(Pronoun::They));
        }
        if case == Case::Subject || case == Case::Object && member.role == Role::Character {
            self.local = Some(thing);
        }
    }

    /// Mentions no thing in particular: `some room`.
    pub fn mention_any(&mut self, noun: &str, case: Case) {
        let name = format!("some {noun}");
        let name = if case == Case::Possessive { nouns::possessive(&name, false) } else { name };
        let text = if self.ends_in_determiner() { self.bare(&name) } else { name };
        self.write(&text);
        self.mention = Some((self.sentence.text.len(), case));
    }

    fn name(&mut self, thing: ThingId, case: Case, determined: bool) -> String {
        let member = self.cast.member(thing);
        let is_new = !self.introduced.contains_key(&thing);
        self.introduced.entry(thing).or_insert(self.sentences.len());
        let name = match is_new {
            true if !(determined || member.is_described() && case == Case::Possessive) => {
                &member.first
            }
            false if self.voice.short_names => &member.short,
            _ => &member.full,
        };
        let text = if case == Case::Possessive { &name.possessive } else { &name.text };
        match determined {
            true => self.bare(text),
            false if is_new && text.contains(',') => format!("{},", text.trim_end_matches(',')),
            false => text.clone(),
        }
    }

    fn last_word(&self) -> &str {
        self.sentence.text.trim_end().rsplit(' ').next().unwrap_or_default()
    }

    /// The case of the mention that the sentence ends in.
    fn last_mention(&self) -> Option<Case> {
        self.mention.filter(|it| it.0 == self.sentence.text.trim_end().len()).map(|it| it.1)
    }

    /// Whether the template has supplied the article, as in `the {item}` and `{who's} {item}`.
    fn ends_in_determiner(&self) -> bool {
        let word = self.last_word();
        match self.last_mention() {
            Some(case) => case == Case::Possessive,
            // "Gave her {item}" needs its article.
            None => among(lexicon::ARTICLES, word) && !among("her some", word),
        }
    }

    /// A name less its article, to follow a determiner. An `a` before it is made to suit it.
    fn bare(&mut self, name: &str) -> String {
        let split = name.split_once(' ').filter(|(article, _)| among(lexicon::ARTICLES, article));
        let noun = split.map_or(name, |(_, noun)| noun);
        if !among("a an", self.last_word()) {
            return noun.to_owned();
        }
        self.sentence.text.truncate(self.sentence.text.trim_end().len() - self.last_word().len());
        nouns::indefinite(noun)
    }

    /// Whether a thing's pronoun could be taken to mean the other.
    pub fn is_rival(&self, thing: ThingId, other: ThingId) -> bool {
        let (member, rival) = (self.cast.member(thing), self.cast.member(other));
        other != thing
            && match (member.pronoun, rival.role) {
                (_, Role::Place) => false,
                // A `they` could be read as any two characters together.
                (Some(Pronoun::They), Role::Character) => true,
                _ if rival.pronoun.is_none() => member.role == Role::Character,
                _ => rival.pronoun == member.pronoun,
            }
    }

    /// The thing's pronoun, if here it could mean nothing else.
    fn pronoun(&self, thing: ThingId, case: Case) -> Option<Pronoun> {
        let member = self.cast.member(thing);
        let pronoun = member.pronoun.filter(|_| member.role != Role::Place)?;
        // "Held up it" and "gave him it" are not English.
        let adjoins = self.last_mention().is_some() || among(lexicon::PARTICLES, self.last_word());
        if case == Case::Object && adjoins {
            return None;
        }
        let (current, previous) = (&self.current, &self.previous);
        let is_rival = |&other: &ThingId| self.is_rival(thing, other);
        let latest = current.things.iter().rposition(|&it| it == thing);
        if let Some(latest) =
            latest.filter(|_| case == Case::Possessive && self.local == Some(thing))
        {
            return (!current.things[latest..].iter().any(is_rival)).then_some(pronoun);
        }
        // Only a subject goes on and on as a pronoun, so that no name is left far behind.
        let named = previous.named.contains(&thing) || previous.named_before.contains(&thing);
        let is_near = previous.things.contains(&thing) && (named || case == Case::Subject);
        let reaches = self.voice.far_pronouns && (pronoun, case) != (Pronoun::It, Case::Possessive);
        // A reader does not know that the genie is `it`, and would take "his" for its own.
        let doer = self
            .local
            .filter(|&it| it != thing && self.cast.member(it).pronoun == Some(Pronoun::It));
        if case == Case::Possessive && doer.is_some_and(|it| self.cast.is(it, Role::Character)) {
            return None;
        }
        let earlier = match latest {
            Some(_) => None,
            None if self.coming == Some(thing) => Some(previous),
            None if reaches && is_near => Some(previous),
            None => return None,
        };
        // In "Bram asked Cy to help him", Cy would have been "himself".
        let exempt = self.local.filter(|_| case == Case::Object && current.subject == Some(thing));
        let is_clear = |said: &Mentions| {
            let has_place = || said.things.iter().any(|&it| self.cast.is(it, Role::Place));
            let crowded = said.nouns || said.subject != Some(thing) && has_place();
            !(pronoun == Pronoun::It && crowded
                || said.things.iter().filter(|&&it| Some(it) != exempt).any(is_rival))
        };
        (is_clear(current) && earlier.is_none_or(is_clear)).then_some(pronoun)
    }

    pub fn end_sentence(&mut self) {
        let end = self.sentence.text.trim_end_matches(['"', '”', '\'', '’', ')']);
        if !end.ends_with(['.', '!', '?', '…']) {
            self.write(".");
        }
        let next = Sentence { paragraph: self.sentence.paragraph, ..Sentence::default() };
        let sentence = mem::replace(&mut self.sentence, next);
        self.sentences.push(Sentence { text: capitalised(&sentence.text), ..sentence });
        self.leaning.push(mem::take(&mut self.leans));
        self.current.named_before = mem::take(&mut self.previous.named);
        self.previous = mem::take(&mut self.current);
        (self.local, self.they, self.mention) = (None, None, None);
    }

    /// Lets no later pronoun reach back past here.
    pub fn start_afresh(&mut self) {
        self.previous = Mentions::default();
    }

    pub fn end_paragraph(&mut self) {
        self.start_afresh();
        self.sentence.paragraph = self.sentences.last().map_or(0, |last| last.paragraph + 1);
    }
}
