//! Pronouns take the writer's point of view, and mean someone whom the story has.

use super::rewrite::Rewrite;
use crate::{
    draft::Voice,
    english::{
        Case, Form, Person, Sentence,
        lists::{FUNCTION_WORDS, SPOUSES, person_of, pronoun},
        verbs::Tense::{Past, Present},
    },
};

/// Someone is on stage for about four sentences after they were last mentioned.
const ON_STAGE: f32 = 0.35;

/// With the `same_subject` before it in both stories, a case's `she` means that one still.
pub fn shift(rewrite: &mut Rewrite, voice: &Voice, same_subject: bool) {
    let sentence = rewrite.sentence;
    let mut arrived = Vec::new();
    for (at, from, case) in sentence.pronouns() {
        if std::mem::replace(&mut rewrite.settled[from as usize], true) {
            continue;
        }
        let suits = match from {
            Person::They => voice.narrator != Some(Person::We) || voice.presence(from) >= ON_STAGE,
            Person::He | Person::She => voice.presence(from) >= ON_STAGE,
            _ => {
                voice.narrator == Some(from)
                    || voice.narrator == Some(Person::I) && from == Person::We
            }
        };
        if suits || from.is_third() && (same_subject || has_antecedent(sentence, at, from, case)) {
            continue;
        }
        // A teller's `you` is the reader, and an `I` outside the story's tense is the teller.
        let aside = match from {
            Person::You => voice.narrator.is_none() || (at, case) != (0, Case::Subject),
            Person::I | Person::We => {
                voice.tense.zip(Form::of(sentence).tense) == Some((Past, Present))
            }
            _ => false,
        };
        let to = stand_in(from, voice).filter(|_| !aside);
        match to {
            Some(to)
                if may_change(sentence, from, to) && !arrived.contains(&to) && !rewrite.mended =>
            {
                rewrite.change_person(from, to);
                arrived.push(to);
            }
            None if from.is_third() => {}
            _ => rewrite.flaws += 1,
        }
    }
}

/// Who in the writer's story takes the place of this person in a case.
pub fn stand_in(from: Person, voice: &Voice) -> Option<Person> {
    let plural = matches!(from, Person::We | Person::They);
    match voice.narrator {
        Some(Person::I | Person::We) if plural => Some(Person::We),
        _ if plural => Some(Person::They),
        Some(narrator) => Some(narrator),
        None if from.is_third() && voice.presence(from) >= ON_STAGE => Some(from),
        None => [Person::She, Person::He]
            .into_iter()
            .filter(|&person| voice.presence(person) > 0.0)
            .max_by(|&a, &b| voice.presence(a).total_cmp(&voice.presence(b))),
    }
}

/// Whether a change merges no two people, and neither makes `she` a king nor gives her a wife.
pub fn may_change(sentence: &Sentence, from: Person, to: Person) -> bool {
    let merges = sentence.pronouns().any(|(_, person, _)| person == to);
    let weds = sentence.words().any(|word| SPOUSES.has(word.stem));
    from == to || !(merges || weds || to.is_third_singular() && has_noun(sentence, from))
}

/// Whether the sentence has a noun for this person that is not `his son` or `her mother`.
pub fn has_noun(sentence: &Sentence, person: Person) -> bool {
    sentence.tokens.iter().enumerate().any(|(at, token)| {
        let owner = sentence.word(at, -1).and_then(|word| pronoun(word.stem));
        person_of(token.stem) == Some(person) && owner.is_none()
    })
}

/// Whether the narration before a pronoun has someone whom it could mean.
fn has_antecedent(sentence: &Sentence, place: usize, person: Person, case: Case) -> bool {
    let mut earlier = sentence.narration().take_while(|&(at, _)| at < place);
    earlier.any(|(at, word)| match person_of(word.stem) {
        Some(noun) => noun == person,
        None if word.is_capitalised() && at > 0 => !FUNCTION_WORDS.has(word.stem),
        // The subject of the sentence, as in `The fox shook his head`, but not `The next day he`.
        None => {
            word.is_determiner()
                && pronoun(word.stem).is_none()
                && (case != Case::Subject || place > at + 4)
        }
    })
}
