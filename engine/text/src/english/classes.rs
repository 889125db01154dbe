//! Classes of English words. The lists are in `classes.txt`.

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
        /// It opens a noun phrase, and is nothing else.
        const DETERMINER = 1 << 2;
        /// It governs a noun phrase.
        const PREPOSITION = 1 << 3;
        /// A verb that can follow its subject, and that its ending does not give away.
        const VERB = 1 << 4;
        /// A verb of saying.
        const SPEECH = 1 << 5;
        /// What stands before `to` and a place.
        const MOTION = 1 << 6;
        /// A rank or a form of address, which can stand before a name.
        const TITLE = 1 << 7;
        /// A title whose stop never ends a sentence.
        const ABBREVIATED = 1 << 8;
        /// A noun that a name can follow, as in `his friend Tom`.
        const PERSON = 1 << 9;
        /// It means a man or a boy.
        const MALE = 1 << 10;
        /// It means a woman or a girl.
        const FEMALE = 1 << 11;
        /// A given name.
        const GIVEN = 1 << 12;
        /// A small word inside a name.
        const PARTICLE = 1 << 13;
        /// A well-known place.
        const PLACE = 1 << 14;
        /// A noun that can end a place's name.
        const PLACE_NOUN = 1 << 15;
        /// One that can begin it.
        const PLACE_PREFIX = 1 << 16;
        /// A day, a people, a deity or the like.
        const OTHER = 1 << 17;
        /// An abbreviation that may end a sentence.
        const ABBREVIATION = 1 << 18;
        /// An abbreviation that stands before a number.
        const NUMBERING = 1 << 19;
        /// A function word that can still be part of a noun phrase, as in `her two sons`.
        const NOMINAL = 1 << 20;
    }
}

static CLASSES: LazyLock<FxHashMap<u128, Class>> = LazyLock::new(|| {
    let mut classes = FxHashMap::<_, Class>::default();
    for (key, class) in listed().filter_map(|(word, class)| Some((key(word)?, class))) {
        *classes.entry(key).or_default() |= class;
    }
    classes
});

/// Each word of each list, with that list's classes.
fn listed() -> impl Iterator<Item = (&'static str, Class)> {
    include_str!("classes.txt").split("\n[").skip(1).flat_map(|list| {
        let (names, words) = list.split_once(']').expect("a list has a heading");
        let named = |name| Class::from_name(name).expect("the lists name only classes");
        let class: Class = names.split(' ').map(named).collect();
        let lines = words.lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(str::split_whitespace).map(move |word| (word, class))
    })
}

impl Class {
    /// The classes of a word in any letter case.
    pub fn of(word: &str) -> Self {
        key(word).and_then(|key| CLASSES.get(&key).copied()).unwrap_or_default()
    }

    /// The words that have all of these classes, and none of those.
    pub fn words(self, except: Self) -> impl Iterator<Item = &'static str> {
        let words = listed().filter(move |(_, class)| class.intersects(self)).map(|(word, _)| word);
        words
            .filter(move |word| Self::of(word).contains(self) && !Self::of(word).intersects(except))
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
