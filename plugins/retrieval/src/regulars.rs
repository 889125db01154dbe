//! The names that recur from story to story, in a series, fan fiction or the stories of one world.
//!
//! To a draft that is set among them they are no strangers, even before it has met them.

use std::{collections::BTreeMap, io};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use storyloom_text::names::{Kind, Lexicon};

use crate::{
    case::Case,
    draft::{Draft, Member, Side, Voice},
    english::{Sentence, Speech, lists::FUNCTION_WORDS},
    gather::MAX_QUERY_WORDS,
    index::Index,
    terms::{Term, identity, terms},
};

/// At most so many stories are read, and so many sentences in all.
const STORIES: u64 = 500;
const SENTENCES: u64 = 100_000;

/// A regular is in one story in so many, and in this number at least.
const ONE_IN: usize = 10;
const FEWEST: usize = 3;

/// A sentence that the corpus has is among so many best matches of its own words.
const MATCHES: usize = 8;

/// Each capitalised word that recurs, with the stories of the sample that have it, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Regulars(BTreeMap<String, Vec<u64>>);

impl Regulars {
    /// There are none unless most stories have a regular character: folk tales that share a Jack
    /// and a King do not share a world.
    pub fn learn(index: &Index, lexicon: &Lexicon) -> io::Result<Self> {
        let sample = index.stories.min(STORIES);
        let mut uses = FxHashMap::<String, Vec<u64>>::default();
        for story in 0..sample {
            let first = index.story(story * index.stories / sample)?.start;
            for (text, _) in index.passage(first, 0, SENTENCES / sample)?.sentences() {
                for (at, word) in Sentence::new(text, Speech::default()).words().enumerate() {
                    if word.is_capitalised()
                        && !FUNCTION_WORDS.has(word.stem)
                        && (at > 0 || lexicon.kind(word.bare()).is_some())
                    {
                        let stories = uses.entry(word.bare().to_owned()).or_default();
                        if stories.last() != Some(&story) {
                            stories.push(story);
                        }
                    }
                }
            }
        }
        let sample = sample as usize;
        uses.retain(|_, stories| stories.len() >= FEWEST.max(sample.div_ceil(ONE_IN)));
        let people = uses.iter().filter(|(word, _)| lexicon.kind(word) == Some(Kind::Person));
        let peopled = FxHashSet::from_iter(people.flat_map(|(_, stories)| stories)).len();
        Ok(if 2 * peopled > sample { Self(uses.into_iter().collect()) } else { Self::default() })
    }

    /// Those who belong in a draft: none, unless it is set in their world.
    pub fn of(
        &self,
        draft: &Draft,
        voice: &Voice,
        index: &Index,
        lexicon: &Lexicon,
    ) -> io::Result<FxHashSet<Term>> {
        if self.0.is_empty() {
            return Ok(FxHashSet::default());
        }
        let leads = self.leads(voice, lexicon);
        let all = leads.is_empty() && opens_as_corpus(draft, voice, index)?;
        // A corpus may hold several series, and a draft is only in that of its leads.
        let belongs = |stories: &[u64]| {
            all || leads.iter().any(|lead| {
                let shared = lead.iter().filter(|story| stories.binary_search(story).is_ok());
                ONE_IN * shared.count() >= lead.len()
            })
        };
        let belonging = self.0.iter().filter(|(_, stories)| belongs(stories));
        Ok(belonging.map(|(word, _)| Term::new(word)).collect())
    }

    /// The stories of each regular whose name sets a draft in the corpus's world.
    fn leads(&self, voice: &Voice, lexicon: &Lexicon) -> Vec<&[u64]> {
        if voice.cast.is_empty() {
            let is_place =
                |word: &str| voice.capitals.get(&Term::new(word)) == Some(&Some(Kind::Place));
            let places = self.0.iter().filter(|(word, _)| is_place(word));
            return places.map(|(_, stories)| stories.as_slice()).collect();
        }
        let stories = |member: &Member| {
            let name = member.words().find(|word| lexicon.kind(word) == Some(Kind::Person))?;
            let recurs = member.words().all(|word| self.0.contains_key(word));
            self.0.get(name).filter(|_| recurs).map(Vec::as_slice)
        };
        let leads = Vec::from_iter(voice.cast.iter().filter_map(stories));
        // One such name in a larger cast is a coincidence.
        if leads.len() > 1 || voice.cast.len() <= 2 { leads } else { Vec::new() }
    }
}

/// Whether a draft's first sentence is one of the corpus's and has all of its cast, as when `tell`
/// has chosen an opening that names no regular.
fn opens_as_corpus(draft: &Draft, voice: &Voice, index: &Index) -> io::Result<bool> {
    let first = draft.outwards(Side::Earlier).last();
    let has_cast = |text: &&str| voice.cast.iter().all(|member| member.is_named_in(text));
    let Some(first) = first.filter(has_cast) else { return Ok(false) };
    let query = index.query(terms(first).into_iter().take(MAX_QUERY_WORDS).map(|it| (it, 1.0)))?;
    for hit in index.search(&query, MATCHES, 0, |_| Ok(true))? {
        if identity(Case::read(index, hit.sentence, 0, 0)?.text()) == identity(first) {
            return Ok(true);
        }
    }
    Ok(false)
}
