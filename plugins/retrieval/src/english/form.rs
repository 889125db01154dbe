//! How a sentence is told, apart from what it tells.

use super::{
    Case, Person, Sentence, Token,
    lists::{COMMON_VERBS, FUNCTION_WORDS, SPEECH_VERBS},
    verbs::{Tense, is_past, is_present},
};

use crate::terms::Term;

#[derive(Clone, Copy)]
pub struct Form {
    /// That of the narration's first verb.
    pub tense: Option<Tense>,
    /// For each [`Person`], whether the narration has one of its pronouns.
    pub persons: [bool; Person::ALL.len()],
    pub starts_spoken: bool,
    pub ends_spoken: bool,
    /// The noun that it opens with: `hen` in `The old hen sat`.
    pub subject: Option<Term>,
    pub has_speech: bool,
    /// The word for whoever it says is speaking.
    pub speaker: Option<Term>,
    pub asks: bool,
    /// It ends with a colon, and so announces a speech.
    pub announces: bool,
    pub words: usize,
}

impl Form {
    pub fn of(sentence: &Sentence) -> Self {
        let mut persons = [false; _];
        sentence.pronouns().for_each(|(_, person, _)| persons[person as usize] = true);
        let tense = sentence.narration().find_map(|(at, token)| {
            let subject = sentence.word(at, -1).and_then(|word| Person::of(word.stem));
            let plain = matches!(subject, Some((_, Case::Subject))) && COMMON_VERBS.has(token.stem);
            let present = plain || is_present(token.text);
            (is_past(token.text).then_some(Tense::Past)).or(present.then_some(Tense::Present))
        });
        Self {
            tense,
            persons,
            starts_spoken: sentence.words().next().is_some_and(|word| word.depth > 0),
            ends_spoken: sentence.words().next_back().is_some_and(|word| word.depth > 0),
            has_speech: sentence.words().any(|word| word.depth > 0),
            speaker: speaker(sentence),
            subject: subject(sentence),
            asks: sentence.text.contains('?'),
            announces: sentence.text.trim_end_matches(['-', '—']).ends_with(':'),
            words: sentence.words().count(),
        }
    }

    pub fn has(&self, person: Person) -> bool {
        self.persons[person as usize]
    }
}

fn subject(sentence: &Sentence) -> Option<Term> {
    sentence.word(0, 0).filter(|word| word.is_determiner())?;
    let words = (1..).map_while(|at| sentence.word(at, 0));
    let ends =
        |word: &Token| FUNCTION_WORDS.has(word.stem) || is_past(word.text) || is_present(word.text);
    words.take_while(|word| !ends(word)).last().map(|word| word.stem)
}

/// The last word of the subject of the last verb of speech: `king` in `said the old king`.
fn speaker(sentence: &Sentence) -> Option<Term> {
    let (verb, _) = sentence.narration().filter(|(_, word)| SPEECH_VERBS.has(word.stem)).last()?;
    if let Some(subject) = sentence.word(verb, -1).filter(|word| word.depth == 0) {
        return (subject.text != "and").then_some(subject.stem);
    }
    let first = sentence.word(verb, 1)?;
    let rest = (2..).map_while(|offset| sentence.word(verb, offset));
    let rest = rest.take_while(|word| !FUNCTION_WORDS.has(word.stem) && !word.text.ends_with("ly"));
    Some(rest.last().unwrap_or(first).stem)
}
