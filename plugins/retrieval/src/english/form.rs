//! How a sentence is told, apart from what it tells.

use super::{
    Case, Person, Sentence, Token,
    lists::{COMMON_VERBS, FUNCTION_WORDS, MODALS, SPEECH_VERBS, pronoun},
    verbs::{Tense, is_past, is_present, is_verb_for},
};

use crate::terms::Term;

#[derive(Clone, Copy)]
pub struct Form {
    /// That of the narration's first verb.
    pub tense: Option<Tense>,
    /// For each [`Person`], whether the narration has one of its pronouns.
    pub persons: [bool; Person::PEOPLE.len()],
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
        Self {
            tense: tense(sentence),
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

fn tense(sentence: &Sentence) -> Option<Tense> {
    let surely_past =
        || sentence.narration().any(|(_, it)| matches!(it.text, "was" | "were" | "had"));
    sentence.narration().find_map(|(at, token)| {
        let before = sentence.word(at, -1);
        // `the locked door`, `their watches`
        if before.is_some_and(Token::opens_noun_phrase) {
            return None;
        } else if is_past(token.text) {
            return Some(Tense::Past);
        }
        let subject =
            before.filter(|word| word.clitic.is_empty()).and_then(|word| pronoun(word.stem));
        let is_open_class = !FUNCTION_WORDS.has(token.stem)
            && !token.text.ends_with("ly")
            && token.text.bytes().all(|byte| byte.is_ascii_lowercase());
        let present = match subject {
            Some((Person::You, _)) => COMMON_VERBS.has(token.stem) || is_present(token.text),
            Some((person, Case::Subject)) => {
                is_verb_for(person, token.text)
                    || is_open_class
                        && token.text.ends_with('s') == person.is_third_singular()
                        && !surely_past()
            }
            // `deep sighs were heard`
            _ => is_present(token.text) && !(is_open_class && surely_past()),
        };
        // In `would he go`, the tense is not that of `go`.
        let follows_modal = || sentence.word(at, -2).is_some_and(|word| MODALS.has(word.stem));
        (present && !follows_modal()).then_some(Tense::Present)
    })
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
