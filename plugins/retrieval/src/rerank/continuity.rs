//! Lapses of continuity: what would make a reader stop, however many words a sentence shares.

use std::io;

use storyloom_text::{english::nouns::is_plural, names::Kind};

use super::Reranker;
use crate::{
    adapt::LONGEST,
    case::Case,
    draft::{Member, Side, nearness},
    english::{
        Form, Person, Sentence, Speech, Token,
        lists::{ARCHAISMS, FUNCTION_WORDS, person_of, pronoun},
        verbs::{is_past, is_present},
    },
    terms::Term,
};

/// A noun that clumps so much belongs to particular stories, as `hermit` does and `door` does not.
const PARTICULAR: f32 = 0.75;

/// So many sentences introduce a story.
const INTRODUCTION: u64 = 3;

/// Someone who was last mentioned so many sentences away has left the scene.
const SCENE: usize = 15;

/// After so many sentences of bare speech, a reader has lost track of who is speaking.
const UNATTRIBUTED: usize = 4;

impl Reranker<'_> {
    pub(super) fn lapses(&self, case: &Case, sentence: &Sentence, form: Form) -> io::Result<usize> {
        let voice = &self.voice;
        let under_way = self.draft.outwards(Side::Earlier).nth(3 * INTRODUCTION as usize).is_some();
        let archaic =
            |word: &Token| ARCHAISMS.has(word.stem) && !voice.capitals.contains_key(&word.stem);
        let answers =
            sentence.narration().any(|(_, word)| matches!(word.text, "answered" | "replied"));
        let previous = |test: &dyn Fn(Form) -> bool| voice.previous.is_some_and(test);
        let newcomers = Vec::from_iter(sentence.words().filter(|word| {
            voice.awaits(word) && self.model.lexicon.kind(word.bare()) == Some(Kind::Person)
        }));
        let absent = |person| {
            let named = |member: &Member| {
                member.person == Some(person) && member.is_named_in(sentence.text)
            };
            form.has(person)
                && newcomers.is_empty()
                && voice.presence(person) < nearness(SCENE / 2)
                && !voice.cast.iter().any(named)
                && !sentence.words().any(|word| person_of(word.stem) == Some(person))
        };
        let talking = !voice.speech.open.is_empty()
            || voice.leads_into_speech
            || previous(&|it| it.announces)
            || voice.previous.into_iter().chain(voice.next).any(|it| it.has_speech);
        let lapses = [
            // Speech with no speaker needs a conversation, and a new one starts at its own beginning.
            !talking && sentence.narration().next().is_none(),
            voice.speech.open.is_empty() && !case.parse().before.open.is_empty(),
            voice.tense.zip(form.tense).is_some_and(|(ours, theirs)| ours != theirs),
            (under_way || voice.narrator.is_some()) && (absent(Person::He) || absent(Person::She)),
            self.lacks_group(sentence),
            // A regular comes on stage by a sentence that brought them on in its own story.
            newcomers.iter().any(|word| case.follows(word.bare())),
            voice.unattributed >= UNATTRIBUTED
                && voice.speech.open.is_empty()
                && sentence.narration().next().is_none(),
            under_way && case.place() < INTRODUCTION,
            sentence.words().any(archaic),
            // A speech under way already has its speaker.
            !voice.speech.open.is_empty() && sentence.narration().next().is_some(),
            previous(&|it| it.announces && (!form.starts_spoken || form.speaker.is_some())),
            previous(&|it| answers && !it.has_speech),
            previous(&|it| it.has_speech && it.speaker.is_some() && it.speaker == form.speaker),
        ];
        Ok(lapses.into_iter().filter(|&lapse| lapse).count() + self.unintroduced(case, sentence)?)
    }

    /// Whether it says `they` before any noun, where the last sentences have only one of anything.
    fn lacks_group(&self, sentence: &Sentence) -> bool {
        let first = sentence
            .narration()
            .find(|(_, word)| word.is_determiner() || pronoun(word.stem).is_some());
        let has_group = |text: &str| {
            let sentence =
                Sentence::new(&text[..text.floor_char_boundary(LONGEST)], Speech::default());
            sentence.tokens.array_windows().any(|[first, second]| match first.text {
                "and" => second.is_determiner() || second.is_capitalised(),
                _ => {
                    is_plural(second.text)
                        && !is_present(second.text)
                        && !FUNCTION_WORDS.has(second.stem)
                }
            })
        };
        matches!(first.and_then(|(_, word)| pronoun(word.stem)), Some((Person::They, _)))
            && self.voice.presence(Person::They) == 0.0
            && self.voice.cast.len() < 2
            && self.draft.has(Side::Earlier)
            && !self.draft.outwards(Side::Earlier).take(3).any(has_group)
    }

    /// How many people and particular things it calls `the` or `his`, which the scene does not have.
    fn unintroduced(&self, case: &Case, sentence: &Sentence) -> io::Result<usize> {
        let mut count = 0;
        for (at, token) in sentence.tokens.iter().enumerate() {
            if !token.is_determiner()
                || matches!(&*token.plain(), "a" | "an" | "some" | "any" | "no")
            {
                continue;
            }
            let words = (1..=3).map_while(|offset| sentence.word(at, offset));
            for word in
                words.take_while(|word| !FUNCTION_WORDS.has(word.stem) && !is_past(word.text))
            {
                if self.voice.awaits(word) {
                    continue;
                }
                let forms = [word.bare().trim_end_matches('s'), &format!("{}s", word.bare())]
                    .map(Term::new);
                let uses =
                    forms.into_iter().chain([word.stem]).filter_map(|term| self.topic.get(term));
                let nearest = uses.map(|used| used.nearness).reduce(f32::max);
                let strange = match (person_of(word.stem), nearest) {
                    (Some(_), _) => nearest.is_none_or(|nearest| nearest < nearness(SCENE)),
                    (None, Some(_)) => false,
                    (None, None) => {
                        self.model.index.spread(word.stem)?.clumping > Some(PARTICULAR)
                            && !case.introduces(word.bare())
                    }
                };
                count += usize::from(strange);
            }
        }
        Ok(count)
    }
}
