//! What is known of English words without a corpus. The lists are in `english.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

bitflags::bitflags! {
    /// The lists that a word is in.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Class: u32 {
        /// Never a name, however it is written.
        const FUNCTION = 1;
        /// With a capital, it shows that a sentence begins.
        const STARTER = 1 << 1;
        const DETERMINER = 1 << 2;
        const PREPOSITION = 1 << 3;
        /// A verb that can follow its subject, and that its ending does not give away.
        const VERB = 1 << 4;
        const SPEECH = 1 << 5;
        /// What stands before `to` and a place.
        const MOTION = 1 << 6;
        const TITLE = 1 << 7;
        /// A title whose stop never ends a sentence.
        const ABBREVIATED = 1 << 8;
        /// A noun that a name can follow, as in `his friend Tom`.
        const PERSON = 1 << 9;
        const MALE = 1 << 10;
        const FEMALE = 1 << 11;
        const GIVEN = 1 << 12;
        /// A small word inside a name.
        const PARTICLE = 1 << 13;
        const PLACE = 1 << 14;
        const PLACE_NOUN = 1 << 15;
        const PLACE_PREFIX = 1 << 16;
        /// A day, a people, a deity or the like.
        const OTHER = 1 << 17;
        const ABBREVIATION = 1 << 18;
        const NUMBERING = 1 << 19;
    }
}

static CLASSES: LazyLock<FxHashMap<u128, Class>> = LazyLock::new(|| {
    let mut classes = FxHashMap::<_, Class>::default();
    let mut class = Class::empty();
    for line in include_str!("english.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(names) = line.strip_prefix('[') {
            let named = |name| Class::from_name(name).expect("the lists name only classes");
            class = names.trim_end_matches(']').split(' ').map(named).collect();
        } else {
            for key in line.split_whitespace().filter_map(key) {
                *classes.entry(key).or_default() |= class;
            }
        }
    }
    classes
});

impl Class {
    /// The classes of a word in any letter case.
    pub fn of(word: &str) -> Self {
        key(word).and_then(|key| CLASSES.get(&key).copied()).unwrap_or_default()
    }
}

/// Whether a word, in any letter case, is an English article, pronoun, auxiliary or the like.
pub fn is_function_word(word: &str) -> bool {
    Class::of(word).contains(Class::FUNCTION)
}

/// A short word in lower case, packed so that looking it up allocates nothing.
fn key(word: &str) -> Option<u128> {
    let pack = |key, byte: u8| key << 8 | u128::from(byte.to_ascii_lowercase());
    (word.len() <= size_of::<u128>()).then(|| word.bytes().fold(0, pack))
}
