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
        let reflexive = case == Case::Object && self.local == Some(thing);
        let pronoun = match reflexive {
            true => member.pronoun.or(Some(Pronoun::They)),
            false => pronoun,
        };
        let text = match pronoun {
            Some(pronoun) => {
                nouns::inflect(pronoun, if reflexive { Case::Reflexive } else { case }).to_owned()
            }
            None => match (self.introduced.insert(thing), case) {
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
        self.mention_end = self.sentence.len();
        let list = if self.coming.is_some() { &mut self.opening } else { &mut self.current };
        if !list.contains(&thing) && self.coming != Some(thing) {
            list.push(thing);
        }
        if case == Case::Subject || case == Case::Object && member.role == Role::Character {
            self.local = Some(thing);
        }
        pronoun.map_or(member.plural, |pronoun| pronoun == Pronoun::They)
    }

    /// The thing's pronoun, if here it could mean nothing else.
    pub fn pronoun(&self, thing: ThingId, case: Case) -> Option<Pronoun> {
        let member = self.cast.member(thing);
        let pronoun = member.pronoun.filter(|_| member.role != Role::Place)?;
        // "Held up it" and "gave him it" are not English.
        let last_word = self.sentence.trim_end().rsplit(' ').next().unwrap_or_default();
        let after_mention =
            self.mention_end > 0 && self.sentence.trim_end().len() == self.mention_end;
        if case == Case::Object && (after_mention || among(lexicon::PARTICLES, last_word)) {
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
