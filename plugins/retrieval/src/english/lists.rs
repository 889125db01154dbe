//! Classes of English words as terms: the engine's lists, and the few that only retrieval needs.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use storyloom_text::english::{Class, among, verbs::IRREGULARS};

use super::{Case, Person};
use crate::terms::{Term, WordSet};

type List = LazyLock<WordSet>;

const CONJUNCTION_WORDS: &str = "although and as because but how however if nor now once or since \
    so than that then though unless until till what when whenever where whereupon whether which \
    while who whom whose why yet";

const ADVERB_WORDS: &str = "again ago almost alone already also always away back even ever here \
    home indeed just never not often only perhaps quite rather seldom sometimes soon still there \
    therefore thus today together tomorrow tonight too very well yesterday";

const MODAL_WORDS: &str = "can cannot can't could couldn't may might must mustn't ought shall \
    shan't should shouldn't will won't would wouldn't";

/// A list of the engine's, and some more words.
fn extended(words: impl Iterator<Item = &'static str>, more: &'static str) -> WordSet {
    words.chain(more.split_whitespace()).collect()
}

pub static DETERMINERS: List =
    List::new(|| extended(Class::DETERMINER.words(Class::empty()), "her that"));
pub static PREPOSITIONS: List =
    List::new(|| extended(Class::PREPOSITION.words(Class::empty()), "down out unto up"));
pub static CONJUNCTIONS: List = List::new(|| WordSet::new(CONJUNCTION_WORDS));
pub static ADVERBS: List = List::new(|| WordSet::new(ADVERB_WORDS));
pub static MODALS: List = List::new(|| WordSet::new(MODAL_WORDS));

/// Words that say nothing of what a story is about. Terms are cut at apostrophes, so `didn` is one.
pub static FUNCTION_WORDS: List = List::new(|| {
    let own =
        [CONJUNCTION_WORDS, ADVERB_WORDS, MODAL_WORDS].into_iter().flat_map(str::split_whitespace);
    extended(
        Class::FUNCTION.words(Class::NOMINAL).chain(own),
        "am be been being didn doesn don isn ll own re said same say says unto ve wasn",
    )
});

/// Past tenses that do not end in `ed`, but for those that are more often another word.
pub static IRREGULAR_PASTS: List = List::new(|| {
    let others = "bet could ground might must rent rid shed should wed would wound";
    extended(
        IRREGULARS.values().map(|forms| forms[0]).filter(|past| !among(others, past)),
        "didn't dreamt forgave hadn't leant learnt overtook quoth smelt understood wasn't were \
         weren't withdrew",
    )
});

/// Verbs that are seldom anything else, in their plain form.
pub static COMMON_VERBS: List = List::new(|| {
    WordSet::new(
        "add answer arrive ask become begin believe bring buy call carry catch climb close come \
         cry decide disappear draw drink drive drop eat enter fall feel fetch fill find fly follow \
         forget get give go grab grow hear hide hold hope hurry jump keep kiss knock know laugh \
         lean learn leave lie lift listen live look lose love make meet move need nod offer open \
         pay pick pour pull push reach remember reply return ride rise run say see seem sell send \
         shake shout sigh sing sit sleep smile speak stand stare start stay step stop take talk \
         tell think throw try turn understand wait wake walk want wash watch wave wear weep \
         whisper wish wonder write",
    )
});

/// Verbs that may stand before their speaker: `said she`.
pub static SPEECH_VERBS: List = List::new(|| {
    extended(
        Class::SPEECH.words(Class::empty()),
        "answer answers ask cry reply returned say thought",
    )
});

/// Words that show the gender of whoever they are said of.
pub static SPOUSES: List =
    List::new(|| WordSet::new("beard bride bridegroom husband married marry wife"));

pub static ARCHAISMS: List =
    List::new(|| WordSet::new("canst dost doth hast hath shalt thee thine thou thy wilt ye"));

static MEN: List = List::new(|| extended(nouns(Class::MALE), "fisherman huntsman"));
static WOMEN: List = List::new(|| nouns(Class::FEMALE).collect());

/// The common nouns of a gender that are seldom verbs.
fn nouns(gender: Class) -> impl Iterator<Item = &'static str> {
    gender.words(Class::GIVEN | Class::ABBREVIATED).filter(|noun| !among("count miss", noun))
}

/// The person of a pronoun other than `it`, and the first of the cases that are spelt so.
pub fn pronoun(word: Term) -> Option<(Person, Case)> {
    use Case::*;
    static FORMS: LazyLock<FxHashMap<Term, (Person, Case)>> = LazyLock::new(|| {
        let cases = [Reflexive, Owned, Possessive, Object, Subject];
        let all = Person::PEOPLE.into_iter().flat_map(|person| cases.map(|case| (person, case)));
        all.map(|(person, case)| (Term::new(person.pronoun(case)), (person, case))).collect()
    });
    FORMS.get(&word).copied()
}

/// `He` for a noun such as `king`, and `She` for one such as `girl`.
pub fn person_of(noun: Term) -> Option<Person> {
    MEN.has(noun).then_some(Person::He).or(WOMEN.has(noun).then_some(Person::She))
}
