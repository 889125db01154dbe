//! Changes to a sentence's tokens, and the verbs that must change with them.

use storyloom_text::english::{among, capitalised};

use crate::english::{
    Case, Person, Quote, Sentence, Token,
    lists::{CONJUNCTIONS, FUNCTION_WORDS, MODALS, PREPOSITIONS, SPEECH_VERBS, pronoun},
    verbs::{agree, is_past, is_verb_for},
};

pub struct Rewrite<'a> {
    pub sentence: &'a Sentence<'a>,
    /// What each token has become, if it has changed. An empty one is dropped.
    changes: Vec<Option<String>>,
    /// The verbs that change places with the token after them.
    turned: Vec<usize>,
    pub flaws: usize,
    pub mended: bool,
    /// For each [`Person`], whether its pronouns are already known to mean the right character.
    pub settled: [bool; Person::PEOPLE.len()],
}

impl<'a> Rewrite<'a> {
    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        let changes = vec![None; sentence.tokens.len()];
        Self { sentence, changes, turned: Vec::new(), flaws: 0, mended: false, settled: [false; _] }
    }

    /// Replaces a token. Where a sentence or a speech opens, it gets a capital.
    pub fn set(&mut self, at: usize, text: &str) {
        let before = self.sentence.tokens[..at].last();
        let opens =
            |it: &Token| it.quote == Some(Quote::Opens) || it.text.ends_with(['.', '!', '?']);
        let capital = self.sentence.tokens[at].is_capitalised() && before.is_none_or(opens);
        self.changes[at] = Some(if capital { capitalised(text) } else { text.to_owned() });
    }

    pub fn text(&self) -> String {
        let (mut text, mut end) = (String::new(), 0);
        let mut words = Vec::from_iter(
            (self.sentence.tokens.iter().zip(&self.changes))
                .map(|(token, change)| change.as_deref().unwrap_or(token.text)),
        );
        self.turned.iter().for_each(|&verb| words.swap(verb, verb + 1));
        for (token, new) in self.sentence.tokens.iter().zip(words) {
            if !new.is_empty() && !text.is_empty() {
                text += &self.sentence.text[end..token.start];
            }
            text += new;
            end = token.start + token.text.len();
        }
        text
    }

    /// Turns all of one person's pronouns in the narration into another's.
    pub fn change_person(&mut self, from: Person, to: Person) {
        let sentence = self.sentence;
        for (at, _, case) in sentence.pronouns().filter(|&(_, person, _)| person == from) {
            let case = match (from, case) {
                (Person::She, Case::Object) if self.owns(at) => Case::Possessive,
                (Person::He, Case::Possessive) if sentence.word(at, 1).is_none() => Case::Owned,
                (Person::You, Case::Subject) if !self.is_subject(at, at, from) => Case::Object,
                _ => case,
            };
            let clitic = sentence.tokens[at].clitic.replace('’', "'");
            let clitic = agree(&clitic, from, to).unwrap_or(clitic);
            self.set(at, &[to.pronoun(case), &clitic].concat());
            if case == Case::Subject && clitic.is_empty() {
                self.make_agree(at, at, from, to);
            }
        }
        self.settled[from as usize] = true;
        self.mended = true;
    }

    /// Whether the tokens from `first` to `last` are the subject of a verb.
    pub fn is_subject(&self, first: usize, last: usize, person: Person) -> bool {
        let (before, verb) = (self.sentence.word(first, -1), self.verb_after(last));
        let is_verb = |word: &Token| {
            let word = word.plain();
            is_past(&word) || is_verb_for(person, &word) || MODALS.has_word(&word)
        };
        self.is_inverted(first)
            || before.is_none_or(|word| CONJUNCTIONS.has(word.stem) || !PREPOSITIONS.has(word.stem))
                && verb.is_some_and(|at| {
                    let verb = &self.sentence.tokens[at];
                    is_verb(verb) || before.is_none() && !FUNCTION_WORDS.has(verb.stem)
                })
    }

    /// Makes the verbs of a subject, which runs from `first` to `last`, agree with its new person.
    pub fn make_agree(&mut self, first: usize, last: usize, from: Person, to: Person) {
        let sentence = self.sentence;
        let verb = if self.is_inverted(first) { Some(first - 1) } else { self.verb_after(last) };
        let Some(verb) = verb else { return };
        // `Tom and I walk` stays as it is.
        let shared = sentence.word(first, -1).is_some_and(|word| word.text == "and")
            && first == 2
            && sentence.tokens[0].is_capitalised();
        // So does the verb of `shall I say`.
        let inflected = |word: &Token| MODALS.has(word.stem) || among("did didn't", &word.plain());
        let follows_modal = sentence.word(first, -1).is_some_and(inflected);
        if shared || follows_modal {
            return;
        }
        self.conjugate(verb, from, to);
        // `said she` is still written, but `said I` and `said you` are not.
        let follows_speech = sentence.tokens[..verb].last().is_some_and(|it| it.quote.is_some());
        if verb < first
            && follows_speech
            && !to.is_third()
            && SPEECH_VERBS.has(sentence.tokens[verb].stem)
        {
            self.turned.push(verb);
        }
        // Later verbs share the subject until another one comes.
        for at in verb.max(last) + 1..sentence.tokens.len() {
            let (token, before) = (&sentence.tokens[at], &sentence.tokens[at - 1]);
            let linked = matches!(before.text, "and" | "but" | "then" | "or" | ",");
            let is_pronoun = matches!(pronoun(token.stem), Some((_, Case::Subject)));
            if token.depth > 0 || is_pronoun || linked && token.is_determiner() {
                break;
            }
            // What has an object is a verb, though no list has it: `and bolts the door`.
            let governs = sentence.word(at, 1).is_some_and(|it| it.opens_noun_phrase())
                && !FUNCTION_WORDS.has(token.stem)
                && !token.is_capitalised()
                && !token.text.ends_with("ing")
                && token.text.ends_with('s') == from.is_third_singular();
            let present = !is_past(sentence.tokens[verb].text)
                && (governs || is_verb_for(from, &token.plain()));
            if linked && (present || matches!(token.text, "was" | "were")) {
                self.conjugate(at, from, to);
            }
        }
    }

    fn conjugate(&mut self, at: usize, from: Person, to: Person) {
        if let Some(form) = agree(&self.sentence.tokens[at].plain(), from, to) {
            self.set(at, &form);
        }
    }

    /// The first word after a subject that is no adverb.
    fn verb_after(&self, last: usize) -> Option<usize> {
        let mut words = (last + 1..).map_while(|at| Some((at, self.sentence.word(at, 0)?)));
        words.find(|(_, word)| !word.is_adverb()).map(|(at, _)| at)
    }

    /// Whether the verb stands before this word, as in `said she` and `Is he`.
    fn is_inverted(&self, at: usize) -> bool {
        let Some(verb) = self.sentence.word(at, -1) else { return false };
        let auxiliary = ["am", "is", "are", "was", "were", "do", "does", "have", "has"];
        let leads = self.sentence.word(at, -2).is_none_or(|word| CONJUNCTIONS.has(word.stem));
        // In `and begged Jack to stay`, the verb has its subject already.
        let reports = SPEECH_VERBS.has(verb.stem)
            && self.sentence.words().any(|word| word.depth > 0)
            && self.sentence.word(at, -2).is_none_or(|word| !among("and but or who", word.text));
        leads && (reports || auxiliary.contains(&&*verb.plain()))
    }

    /// Whether a `her` is that of `her hat`, and not that of `saw her`.
    fn owns(&self, at: usize) -> bool {
        let Some(next) = self.sentence.word(at, 1) else { return false };
        let after_preposition =
            self.sentence.word(at, -1).is_none_or(|it| PREPOSITIONS.has(it.stem));
        match next.text {
            "own" | "other" | "very" => true,
            "back" | "home" => after_preposition,
            word if word.ends_with("ly") && word != "family" => {
                self.sentence.word(at, 2).is_some_and(|it| !FUNCTION_WORDS.has(it.stem))
            }
            "go" | "come" | "see" | "know" | "take" | "sit" | "eat" => false,
            _ => !FUNCTION_WORDS.has(next.stem),
        }
    }
}
