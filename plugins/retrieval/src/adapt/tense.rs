//! Narration in the past tense becomes the present, if every verb and its subject can be told.

use storyloom_text::{
    english::{
        among,
        nouns::is_plural,
        verbs::{is_irregular, participle, third_person, with_past},
    },
    names::Lexicon,
};

use super::rewrite::Rewrite;
use crate::english::{
    Case, Form, Person, Sentence, Token,
    lists::{COMMON_VERBS, CONJUNCTIONS, FUNCTION_WORDS, MODALS, SPEECH_VERBS, pronoun},
    verbs::{Tense, agree, is_past},
};

/// Each past with the present that `they` takes.
const AUXILIARIES: [(&str, &str); 13] = [
    ("was", "are"),
    ("were", "are"),
    ("wasn't", "aren't"),
    ("weren't", "aren't"),
    ("had", "have"),
    ("hadn't", "haven't"),
    ("did", "do"),
    ("didn't", "don't"),
    ("could", "can"),
    ("couldn't", "can't"),
    ("would", "will"),
    ("wouldn't", "won't"),
    ("quoth", "say"),
];

/// A verb after one of these has no tense of its own.
const GOVERNORS: &str =
    "be been being did didn't had hadn't have having to was wasn't were weren't";

/// These place a sentence in the past, or make its past a supposition.
const ANCHORS: &str = "afterwards ago formerly if next once though unless used wished yesterday";

pub fn present(sentence: &Sentence, lexicon: &Lexicon) -> Option<String> {
    let is_anchor = |word: &Token| among(ANCHORS, word.text) || word.clitic.ends_with('d');
    if Form::of(sentence).tense == Some(Tense::Present)
        || sentence.narration().any(|(_, word)| is_anchor(word))
    {
        return None;
    }
    let mut rewrite = Rewrite::new(sentence);
    let mut subjects = Vec::new();
    // Whether a participle came last, so that `and bound` may be another.
    let mut compound = false;
    for (at, token) in sentence.narration() {
        let word = token.plain();
        let auxiliary = AUXILIARIES.iter().find(|(past, _)| *past == word);
        if auxiliary.is_none() && !is_past(token.text) {
            continue;
        }
        let first =
            (0..at).rev().take_while(|&at| sentence.tokens[at].is_adverb()).last().unwrap_or(at);
        let before = sentence.word(first, -1);
        if before.is_some_and(|it| among(GOVERNORS, &it.plain()) || MODALS.has(it.stem)) {
            compound = true;
            continue;
        } else if before.is_some_and(|it| it.opens_noun_phrase() && it.text != "her") {
            continue;
        }
        let verb = auxiliary.map(|it| it.1.to_owned()).or_else(|| plain(&word, lexicon))?;
        let may_be_participle = auxiliary.is_none() && participle(&verb) == word;
        let linked = before.is_some_and(|it| among("and but or", it.text));
        let subject = match &subjects[..] {
            [one, rest @ ..] if linked => {
                let clear = rest.iter().all(|it| it == one) && !(compound && may_be_participle);
                clear.then_some(*one)
            }
            _ if before.is_none() && SPEECH_VERBS.has(token.stem) => speaker(sentence, at),
            _ if matches!(&*word, "were" | "weren't") => Some(Person::They),
            // `was` shows its own number.
            earlier => subject(sentence, first, earlier.is_empty(), may_be_participle).or((word
                == "was"
                && sentence.word(at, 1).is_some_and(|it| it.text != "I")
                && !sentence.tokens[..at].iter().any(|it| it.text == "I"))
            .then_some(Person::It)),
        }?;
        let form = match auxiliary {
            Some(_) => agree(&verb, Person::They, subject),
            None => subject.is_third_singular().then(|| third_person(&verb)),
        };
        rewrite.set(at, &form.unwrap_or(verb));
        if word == "could" && sentence.word(at, 1).is_some_and(|next| next.text == "not") {
            rewrite.set(at, "cannot");
            rewrite.set(at + 1, "");
        }
        subjects.push(subject);
        compound = false;
    }
    Some(rewrite.text())
}

/// The one verb with this past that English or the corpus is known to have.
fn plain(past: &str, lexicon: &Lexicon) -> Option<String> {
    let mut verbs = Vec::from_iter(with_past(past));
    if let Some(at) = verbs.iter().position(|it| is_irregular(it) || COMMON_VERBS.has_word(it)) {
        return Some(verbs.swap_remove(at));
    }
    verbs.retain(|verb| lexicon.is_ordinary(verb));
    verbs.pop().filter(|_| verbs.is_empty())
}

/// The subject that ends before a token, if it is a pronoun, or a plain noun phrase that begins a clause.
fn subject(
    sentence: &Sentence,
    end: usize,
    is_first: bool,
    may_be_participle: bool,
) -> Option<Person> {
    let last = sentence.word(end, -1).filter(|word| word.clitic.is_empty())?;
    let mut start = end - 1;
    let person = match pronoun(last.stem) {
        Some((Person::You, Case::Subject)) => Person::You,
        Some((person, Case::Subject)) => return Some(person),
        _ if among(
            "everybody everyone everything it nobody nothing somebody someone something",
            last.text,
        ) =>
        {
            Person::It
        }
        _ if FUNCTION_WORDS.has(last.stem) => return None,
        _ => {
            let is_inside = |word: &Token| {
                !FUNCTION_WORDS.has(word.stem) && !is_past(word.text) && !word.text.ends_with("ing")
            };
            while sentence.word(start, -1).is_some_and(is_inside) {
                start -= 1;
            }
            if sentence.word(start, -1).is_some_and(Token::opens_noun_phrase) {
                start -= 1;
            } else if !last.is_capitalised() {
                return None;
            }
            number(last)?
        }
    };
    let leads = match sentence.word(start, -1) {
        // `The fox and the hen sat`
        Some(word) if among("and nor or", word.text) => {
            sentence.word(start, -2).is_none() && (start == 1 || !is_first)
        }
        Some(word) => CONJUNCTIONS.has(word.stem),
        // `He stood, his eyes fixed on her`
        None => is_first || !may_be_participle,
    };
    leads.then_some(person)
}

/// The subject that follows a verb of speech.
fn speaker(sentence: &Sentence, verb: usize) -> Option<Person> {
    let first = sentence.word(verb, 1).filter(|_| sentence.words().any(|word| word.depth > 0))?;
    if let Some((person, Case::Subject)) = pronoun(first.stem) {
        return Some(person);
    }
    let words = Vec::from_iter((2..).map_while(|offset| sentence.word(verb, offset)));
    let length =
        words.iter().take_while(|it| !FUNCTION_WORDS.has(it.stem) && !it.is_adverb()).count();
    let joined = words.get(length).is_some_and(|word| word.text == "and");
    number(words[..length].last().unwrap_or(&first)).filter(|_| !joined)
}

fn number(noun: &Token) -> Option<Person> {
    if among("all both deer fish sheep some three two", noun.text) {
        return None;
    }
    match (is_plural(noun.text), noun.is_capitalised()) {
        (false, _) => Some(Person::It),
        (true, false) => Some(Person::They),
        // `James`, or `the Dwarfs`
        (true, true) => None,
    }
}
