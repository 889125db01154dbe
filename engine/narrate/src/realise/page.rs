//! The text so far, and what a reader of it would take a pronoun to mean.

use std::{collections::HashSet, mem};

use storyloom_story::{Pronoun, ThingId};

use crate::{
    Narration,
    cast::{Cast, Role},
    english::{among, capitalised, lexicon, nouns, nouns::Case},
};

pub struct Page<'c> {
    cast: &'c Cast<'c>,
    paragraphs: Vec<Vec<String>>,
    sentences: Vec<String>,
    sentence: String,
    introduced: HashSet<ThingId>,
    /// What this sentence has mentioned, and the one before it.
    current: Vec<ThingId>,
    previous: Vec<ThingId>,
    /// What this sentence mentioned before its subject. A reader does not carry that forward.
    opening: Vec<ThingId>,
    /// Whom a reflexive would mean here, and so whom a plain object pronoun could not.
    pub local: Option<ThingId>,
    /// The subject to come, which an opening phrase may call by its pronoun.
    pub coming: Option<ThingId>,
    /// Where the last mention ended.
    mention_end: usize,
    /// Whether that was a possessive.
    owning: bool,
}

impl<'c> Page<'c> {
    pub fn new(cast: &'c Cast) -> Self {
        let (paragraphs, sentences, sentence, introduced, current, previous) = Default::default();
        Self {
            cast,
            paragraphs,
            sentences,
            sentence,
            introduced,
            current,
            previous,
            opening: Vec::new(),
            local: None,
            coming: None,
            mention_end: 0,
            owning: false,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.paragraphs.is_empty() && self.sentences.is_empty() && self.sentence.is_empty()
    }

    pub fn write(&mut self, text: &str) {
        // An aside's closing comma gives way to any other mark.
        if text.starts_with([',', '.', ';', ':', '!', '?']) && self.sentence.ends_with(',') {
            self.sentence.pop();
        }
        self.sentence.push_str(text);
    }

    /// Mentions a thing, and gives whether a verb would agree with the mention as a plural.
    pub fn mention(&mut self, thing: ThingId, case: Case) -> bool {
        self.refer(thing, case, self.pronoun(thing, case))
    }

    /// The same where a pronoun would be wrong: in a list, or before `who`.
    pub fn name(&mut self, thing: ThingId, case: Case) -> bool {
        self.refer(thing, case, None)
    }

    fn refer(&mut self, thing: ThingId, case: Case, pronoun: Option<Pronoun>) -> bool {
        let member = self.cast.member(thing);
        let determined = self.ends_in_determiner();
        let reflexive = case == Case::Object && self.local == Some(thing);
        let pronoun = match reflexive {
            _ if determined => None,
            true => member.pronoun.or(Some(Pronoun::They)),
            false => pronoun,
        };
        let text = match pronoun {
            Some(pronoun) => {
                nouns::inflect(pronoun, if reflexive { Case::Reflexive } else { case }).to_owned()
            }
            None => match (self.introduced.insert(thing), case) {
                (_, Case::Possessive) if determined => self.bare(&member.possessive),
                _ if determined => self.bare(&member.later),
                (true, Case::Possessive)
                    if member.first != member.later && !member.first.contains(',') =>
                {
                    nouns::possessive(&member.first, member.plural)
                }
                (_, Case::Possessive) => member.possessive.clone(),
                (true, _) if member.first.contains(',') => {
                    format!("{},", member.first.trim_end_matches(','))
                }
                (true, _) => member.first.clone(),
                (false, _) => member.later.clone(),
            },
        };
        self.write(&text);
        (self.mention_end, self.owning) = (self.sentence.len(), case == Case::Possessive);
        let list = if self.coming.is_some() { &mut self.opening } else { &mut self.current };
        if !list.contains(&thing) && self.coming != Some(thing) {
            list.push(thing);
        }
        if case == Case::Subject || case == Case::Object && member.role == Role::Character {
            self.local = Some(thing);
        }
        pronoun.map_or(member.plural, |pronoun| pronoun == Pronoun::They)
    }

    fn last_word(&self) -> &str {
        self.sentence.trim_end().rsplit(' ').next().unwrap_or_default()
    }

    fn ends_in_mention(&self) -> bool {
        self.mention_end > 0 && self.sentence.trim_end().len() == self.mention_end
    }

    /// Whether the template has supplied the article, as in `the {item}` and `{who's} {item}`.
    fn ends_in_determiner(&self) -> bool {
        let word = self.last_word();
        match self.ends_in_mention() {
            true => self.owning,
            // "Gave her {item}" needs its article.
            false => among(lexicon::ARTICLES, word) && !among("her some", word),
        }
    }

    /// A name less its article, to follow a determiner. An `a` before it is made to suit it.
    fn bare(&mut self, name: &str) -> String {
        let split = name.split_once(' ').filter(|(article, _)| among(lexicon::ARTICLES, article));
        let noun = split.map_or(name, |(_, noun)| noun);
        if !among("a an", self.last_word()) {
            return noun.to_owned();
        }
        self.sentence.truncate(self.sentence.trim_end().len() - self.last_word().len());
        nouns::indefinite(noun)
    }

    /// The thing's pronoun, if here it could mean nothing else.
    pub fn pronoun(&self, thing: ThingId, case: Case) -> Option<Pronoun> {
        let member = self.cast.member(thing);
        let pronoun = member.pronoun.filter(|_| member.role != Role::Place)?;
        // "Held up it" and "gave him it" are not English.
        if case == Case::Object
            && (self.ends_in_mention() || among(lexicon::PARTICLES, self.last_word()))
        {
            return None;
        }
        let earlier = match self.current.contains(&thing) || self.coming == Some(thing) {
            true => &[][..],
            false if self.previous.contains(&thing) || self.opening.contains(&thing) => {
                &self.previous
            }
            false => return None,
        };
        let is_rival = |&other: &ThingId| {
            let rival = self.cast.member(other);
            other != thing
                && rival.role != Role::Place
                && !(case == Case::Object && self.local == Some(other))
                && rival.pronoun.map_or(member.role == Role::Character, |it| it == pronoun)
        };
        // A singular "they" could be read as any two characters together.
        let others = || self.current.iter().chain(&self.opening).chain(earlier);
        let crowd = pronoun == Pronoun::They
            && others().any(|&it| it != thing && self.cast.is(it, Role::Character));
        (!crowd && !others().any(is_rival)).then_some(pronoun)
    }

    pub fn end_sentence(&mut self) {
        if self.sentence.is_empty() {
            return;
        }
        if !self
            .sentence
            .trim_end_matches(['"', '”', '\'', '’', ')'])
            .ends_with(['.', '!', '?', '…'])
        {
            self.write(".");
        }
        self.sentences.push(capitalised(&mem::take(&mut self.sentence)));
        self.previous = mem::take(&mut self.current);
        self.opening.clear();
        (self.local, self.mention_end) = (None, 0);
    }

    /// Ends the sentence, and lets no later pronoun reach back past it.
    pub fn start_afresh(&mut self) {
        self.end_sentence();
        self.previous.clear();
    }

    pub fn end_paragraph(&mut self) {
        self.start_afresh();
        if !self.sentences.is_empty() {
            self.paragraphs.push(mem::take(&mut self.sentences));
        }
    }

    pub fn finish(self) -> Narration {
        Narration { paragraphs: self.paragraphs }
    }
}
