//! Items from a corpus: places in its stories, each with its context, its sentence and some foils.
//!
//! The corpus is read twice, first to count the places, and only one story is held at a time.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_runtime::{Digest, Error, Observer, Result, Stories};
use storyloom_text::{Story, paragraphs, words};

use crate::experiment::Item;

/// How many sentences of the corpus are kept to draw foils from.
const POOL: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Foils {
    /// Other stories' sentences.
    Corpus,
    /// The same story's, from outside the context. They share its names and topic.
    Story,
}

#[derive(Clone, Copy)]
pub struct Passages {
    /// With none, every place.
    pub count: Option<usize>,
    /// How many sentences are given before the place, and the fewest that there must be.
    pub context: usize,
    pub least: usize,
    /// How many after it, which there must all be.
    pub ahead: usize,
    /// Whether the only place in a story is its last sentence.
    pub endings: bool,
    pub foils: usize,
    pub foils_from: Foils,
    pub seed: u64,
}

/// A story's sentences, each with whether it opens a paragraph.
struct Sentences(Vec<(String, bool)>);

impl Sentences {
    fn of(story: &Story) -> Self {
        let each = paragraphs(&story.text).into_iter().flat_map(|paragraph| {
            paragraph.into_iter().enumerate().map(|(at, sentence)| (sentence, at == 0))
        });
        Self(each.collect())
    }

    /// A row of stars is no truth, so as a foil it would be known at sight.
    fn has_words(&self, at: usize) -> bool {
        words(&self.0[at].0).next().is_some()
    }

    fn text(&self, range: std::ops::Range<usize>) -> String {
        let join = |text: String, (sentence, opens): &(String, bool)| match *opens {
            true if !text.is_empty() => text + "\n\n" + sentence,
            _ => storyloom_text::join(&text, sentence),
        };
        self.0[range].iter().fold(String::new(), join)
    }
}

impl Passages {
    /// The places are evenly spaced through the corpus, from a start that the seed picks.
    pub fn items(
        self,
        corpus: &Stories,
        observer: &dyn Observer,
    ) -> Result<impl Iterator<Item = Result<Item>> + use<>> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let (mut total, mut pool) = (0, Vec::new());
        for (number, story) in corpus.read().enumerate() {
            if observer.cancelled() {
                return Err(Error::Interrupted);
            }
            let sentences = Sentences::of(&story?);
            for at in self.places(&sentences) {
                total += 1;
                // Each place has the same chance to be in the pool at the end.
                let slot =
                    if pool.len() < POOL { pool.len() } else { random.random_range(0..total) };
                if slot < POOL {
                    pool.resize(pool.len().max(slot + 1), Default::default());
                    pool[slot] = (number, sentences.0[at].0.clone());
                }
            }
        }
        if total == 0 {
            return Err(Error::input(format!("no story in {corpus} is long enough for a passage")));
        }
        let count = self.count.map_or(total, |count| count.min(total));
        let mut due = random.random_range(0..total);
        Ok(corpus.read().enumerate().flat_map(move |(number, story)| {
            let story = match story {
                Ok(story) => story,
                Err(error) => return vec![Err(error)],
            };
            let sentences = Sentences::of(&story);
            let chosen = self.places(&sentences).filter(|_| {
                due += count;
                let is_due = due >= total;
                due %= total;
                is_due
            });
            chosen.map(|at| self.item(number, &story, &sentences, at, &pool)).collect()
        }))
    }

    fn places<'a>(&self, sentences: &'a Sentences) -> impl Iterator<Item = usize> + use<'a> {
        let length = sentences.0.len();
        let end = length.saturating_sub(self.ahead);
        let first = self.least.max(if self.endings { end.saturating_sub(1) } else { 0 });
        // A story with few sentences outside the context may have too few foils of its own.
        let spare = length.saturating_sub(self.context + self.ahead + 1);
        let has_foils = self.foils_from == Foils::Corpus || spare >= 2 * self.foils;
        (first..end).filter(move |&at| has_foils && sentences.has_words(at))
    }

    fn item(
        &self,
        number: usize,
        story: &Story,
        sentences: &Sentences,
        at: usize,
        pool: &[(usize, String)],
    ) -> Result<Item> {
        let (id, truth) = (format!("{}.{}", number + 1, at + 1), &sentences.0[at].0);
        let shown = at.saturating_sub(self.context)..at + 1 + self.ahead;
        let mut random = ChaCha8Rng::seed_from_u64(Digest::of(&(self.seed, &id)).short());
        let candidates: Box<dyn Iterator<Item = &String>> = match self.foils_from {
            Foils::Corpus => {
                // Chance finds foils at once in a large pool, and the sweep finds any in a small.
                let drawn = (0..4 * self.foils).map(|_| &pool[random.random_range(0..pool.len())]);
                Box::new(drawn.chain(pool).filter(|it| it.0 != number).map(|it| &it.1))
            }
            Foils::Story => {
                let mut others =
                    Vec::from_iter((0..sentences.0.len()).filter(|it| !shown.contains(it)));
                others.shuffle(&mut random);
                let others = others.into_iter().filter(|&other| sentences.has_words(other));
                Box::new(others.map(|other| &sentences.0[other].0))
            }
        };
        let mut foils = Vec::new();
        for foil in candidates {
            if foils.len() == self.foils {
                break;
            } else if foil != truth && !foils.contains(foil) {
                foils.push(foil.clone());
            }
        }
        if foils.len() < self.foils {
            let (name, count) = (&story.name, self.foils);
            return Err(Error::input(format!(
                "there are not {count} different foils for `{name}`"
            )));
        }
        Ok(Item {
            id,
            story: story.name.clone(),
            after: sentences.text(shown.start..at),
            before: sentences.text(at + 1..shown.end),
            truth: Some(truth.clone()),
            foils,
            ..Item::default()
        })
    }
}
