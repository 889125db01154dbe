//! Learns a [`Lexicon`] from stories, one at a time and in bounded memory.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Gender, Kind, Lexicon, characters, judge,
    lexicon::{Knowledge, Known},
    phrase::Text,
};

/// How many words of each case are counted at once. Past that, the rarer half is forgotten.
const COUNTED: usize = 200_000;
/// How many of the commonest go into the lexicon.
const ORDINARY_KEPT: usize = 50_000;
const NAMES_KEPT: usize = 20_000;
/// No longer token is counted, in bytes.
const LONGEST: usize = 48;
/// English has a capital on one word in thirty in mid-sentence, and German on one in four.
const GERMAN_SHARE: f64 = 0.15;
/// How many words it takes to tell.
const FAIR_SAMPLE: u64 = 2000;

const KINDS: [Kind; 4] = [Kind::Thing, Kind::Role, Kind::Place, Kind::Person];

/// Counts how a corpus uses its words.
#[derive(Default)]
pub struct Learner {
    lower: FxHashMap<Box<str>, u64>,
    capitalised: FxHashMap<Box<str>, Tally>,
    lower_words: u64,
    inner_capitals: u64,
}

#[derive(Default)]
struct Tally {
    /// Uses as the name of a person or a place.
    uses: u64,
    /// Stories, by the [`Kind`] that each takes the word for.
    kinds: [u64; KINDS.len()],
    /// Stories, by the [`Gender`] that each shows.
    genders: [u64; 2],
}

impl Learner {
    /// Reads one story, given whole as `[text]` or in passages such as its sentences.
    pub fn read<'a>(&mut self, passages: impl IntoIterator<Item = &'a str>) {
        let text = Text::new(passages);
        for (at, &token) in text.tokens.iter().enumerate() {
            if token.starts_with(char::is_lowercase) && token.len() <= LONGEST {
                self.lower_words += 1;
                match self.lower.get_mut(token) {
                    Some(count) => *count += 1,
                    None => drop(self.lower.insert(token.into(), 1)),
                }
            } else if token.len() > 1 && token.starts_with(char::is_uppercase) && !text.opens(at) {
                self.inner_capitals += 1;
            }
        }

        let names = judge::names(&text, self);
        let cast = characters::cast(&text, &names, self);
        let mut mentions = cast.mentions.iter();
        let mut seen = FxHashSet::default();
        for &(phrase, kind) in &names {
            let mention = (kind == Kind::Person).then(|| mentions.next()).flatten();
            let mut gender = mention.and_then(|mention| cast[mention.character].gender);
            for word in text.words(phrase).filter(|word| word.len() <= LONGEST) {
                let tally = self.capitalised.entry(word.into()).or_default();
                tally.uses += u64::from(matches!(kind, Kind::Person | Kind::Place));
                // Only the first word of a name tells its gender.
                let gender = gender.take();
                if seen.insert(word) {
                    tally.kinds[kind as usize] += 1;
                    gender.into_iter().for_each(|gender| tally.genders[gender as usize] += 1);
                }
            }
        }
        if self.lower.len() > COUNTED {
            self.lower = commonest(self.lower.drain(), COUNTED / 2, |&count| count).collect();
        }
        if self.capitalised.len() > COUNTED {
            self.capitalised =
                commonest(self.capitalised.drain(), COUNTED / 2, Tally::stories).collect();
        }
    }

    /// What it has learnt.
    pub fn finish(mut self) -> Lexicon {
        let capitalises_nouns = self.capitalises_nouns();
        let ordinary: FxHashSet<Box<str>> =
            self.capitalised.keys().filter(|it| self.of(it) == Known::Ordinary).cloned().collect();
        let names = self.capitalised.drain().filter(|(word, _)| !ordinary.contains(word));
        let names = commonest(names, NAMES_KEPT, Tally::stories).enumerate();
        let names = names.map(|(rank, (word, tally))| (word, (tally.kind(), tally.gender(), rank)));
        let lower = commonest(self.lower.drain(), ORDINARY_KEPT, |&count| count);
        Lexicon {
            names: names.collect(),
            ordinary: lower.map(|(word, _)| word).collect(),
            capitalises_nouns,
        }
    }
}

/// While learning, only letter case is trusted, so that an early mistake does not feed itself.
impl Knowledge for Learner {
    fn of(&self, word: &str) -> Known {
        let named = || self.capitalised.get(word).map_or(0, |tally| tally.uses);
        match self.lower.get(&*word.to_lowercase()) {
            Some(lower) if lower * 4 >= named() => Known::Ordinary,
            _ => Known::Not,
        }
    }

    fn capitalises_nouns(&self) -> bool {
        let words = self.lower_words + self.inner_capitals;
        words >= FAIR_SAMPLE && self.inner_capitals as f64 > GERMAN_SHARE * words as f64
    }
}

impl Tally {
    fn stories(&self) -> u64 {
        self.kinds.iter().sum()
    }

    fn kind(&self) -> Kind {
        KINDS.into_iter().max_by_key(|&kind| self.kinds[kind as usize]).unwrap_or(Kind::Thing)
    }

    /// The gender that at least three stories in four agree on.
    fn gender(&self) -> Option<Gender> {
        let total: u64 = self.genders.iter().sum();
        let agreed = |&gender: &Gender| total > 0 && self.genders[gender as usize] * 4 >= total * 3;
        [Gender::Male, Gender::Female].into_iter().find(agreed)
    }
}

/// The first so many words by falling count, and then by spelling.
fn commonest<T>(
    words: impl Iterator<Item = (Box<str>, T)>,
    kept: usize,
    count: impl Fn(&T) -> u64,
) -> impl Iterator<Item = (Box<str>, T)> {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable_by(|(a, x), (b, y)| (Reverse(count(x)), a).cmp(&(Reverse(count(y)), b)));
    words.into_iter().take(kept)
}
