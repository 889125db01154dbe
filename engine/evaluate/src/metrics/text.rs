//! Metrics of prose. Words are compared in lower case, and no n-gram runs into the next text.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use storyloom_runtime::{Digest, Error, Observer, Result, Stories};
use storyloom_text::{
    is_function_word,
    names::{Learner, Lexicon},
    words,
};

use super::{Case, Measure, Metric, Scale, WRITING, hits};
use crate::{experiment::Task, statistics::Total};

/// The Levenshtein distance in characters, over the longer length. Two empty texts give 0.
pub fn edit_rate(suggested: &str, kept: &str) -> f64 {
    1.0 - strsim::normalized_levenshtein(suggested, kept)
}

fn hashed(word: &str) -> u64 {
    Digest::of_bytes(word.to_lowercase().as_bytes()).short()
}

fn hashed_words(text: &str) -> Vec<u64> {
    words(text).map(hashed).collect()
}

fn ngrams(text: &str, n: usize) -> Vec<u64> {
    hashed_words(text).windows(n).map(|run| FxBuildHasher.hash_one(run)).collect()
}

fn for_each_story(
    corpus: &Stories,
    observer: &dyn Observer,
    mut visit: impl FnMut(&str),
) -> Result<()> {
    for story in corpus.read() {
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }
        visit(&story?.text);
    }
    Ok(())
}

impl Metric<'static> {
    pub fn edit_rate() -> Self {
        let about = "Characters to change to get the true continuation, over the longer length";
        let measure =
            |case: &Case| Some(Total::one(edit_rate(case.text(), case.item.truth.as_ref()?)));
        let caveat = "The edit rate is against the true continuation: a stand-in for a writer's.";
        let metric = Self::each(about, &[Task::Suggest], measure);
        Self { caveat: Some(caveat.into()), scale: Scale::Fraction, worst: Some(1.0), ..metric }
    }

    pub fn length() -> Self {
        let measure = |case: &Case| Some(Total::one(words(case.text()).count() as f64));
        Self { digits: 1, ..Self::each("Words in an output", WRITING, measure) }
    }

    pub fn unique(n: usize, unit: &'static str) -> Self {
        let units = Box::new(move |case: &Case| Ok(ngrams(case.text(), n)));
        Self::new(
            format!("Different {unit} ÷ all {unit}"),
            WRITING,
            Measure::Pooled { unit, units },
        )
    }

    pub fn overlap() -> Self {
        let content = |text: &str| -> FxHashSet<_> {
            words(text).filter(|word| !is_function_word(word)).map(hashed).collect()
        };
        let about = "Content words in both output and context ÷ those in either";
        let metric = Self::each(about, WRITING, move |case| {
            let (own, mut context) = (content(case.text()), content(&case.item.after));
            context.extend(content(&case.item.before));
            let shared = own.intersection(&context).count();
            (!context.is_empty())
                .then(|| Total::one(shared as f64 / (own.len() + context.len() - shared) as f64))
        });
        Self { scale: Scale::Fraction, ..metric }
    }

    pub fn repetition() -> Self {
        let about = "Share of trigrams that the context, or the output itself, already had";
        let metric = Self::each(about, WRITING, |case| {
            let sides = [&case.item.after, &case.item.before];
            let mut seen = FxHashSet::from_iter(sides.into_iter().flat_map(|it| ngrams(it, 3)));
            Some(hits(ngrams(case.text(), 3).into_iter().map(|run| !seen.insert(run))))
        });
        Self { scale: Scale::Share, ..metric }
    }

    /// A corpus tells names from other words that open a sentence.
    pub fn entities(corpus: Option<&Stories>, observer: &dyn Observer) -> Result<Self> {
        let mut learner = Learner::default();
        if let Some(corpus) = corpus {
            for_each_story(corpus, observer, |text| learner.read([text]))?;
        }
        let lexicon = learner.finish();
        let about = "Share of the output's names that the context has too";
        let metric = Self::each(about, WRITING, move |case| Some(shared_names(&lexicon, case)));
        Ok(Self { scale: Scale::Share, ..metric })
    }

    pub fn rarity(corpus: &Stories, observer: &dyn Observer) -> Result<Self> {
        let mut counts = FxHashMap::<u64, u64>::default();
        for_each_story(corpus, observer, |text| {
            words(text).for_each(|word| *counts.entry(hashed(word)).or_default() += 1);
        })?;
        // One is added to each count, and one for all the words that the corpus lacks.
        let all = (counts.values().sum::<u64>() + counts.len() as u64 + 1) as f64;
        let about = "Mean −ln of a word's frequency in the corpus";
        let metric = Self::each(about, WRITING, move |case| {
            let words = hashed_words(case.text());
            let rarity = |word| (all / (counts.get(word).unwrap_or(&0) + 1) as f64).ln();
            Some(Total { sum: words.iter().map(rarity).sum(), weight: words.len() as f64 })
        });
        Ok(Self { digits: 2, ..metric })
    }

    pub fn copied(corpus: &Stories, n: usize, observer: &dyn Observer) -> Result<Self> {
        let mut known = Vec::new();
        for_each_story(corpus, observer, |text| known.extend(ngrams(text, n)))?;
        known.sort_unstable();
        known.dedup();
        let about = format!("Share of runs of {n} words that the corpus has");
        let metric = Self::each(about, WRITING, move |case| {
            Some(hits(ngrams(case.text(), n).iter().map(|run| known.binary_search(run).is_ok())))
        });
        Ok(Self { scale: Scale::Share, ..metric })
    }
}

/// Characters are matched as the cast has them, and roles and places by their spelling.
fn shared_names(lexicon: &Lexicon, case: &Case) -> Total {
    const OUTPUT: usize = 1;
    let passages = [&*case.item.after, case.text(), &case.item.before];
    let cast = lexicon.cast(passages);
    let characters = cast.mentions.iter().map(|it| (it.passage, it.character.0 as u64));
    let others =
        cast.others.iter().map(|it| (it.passage, hashed(&passages[it.passage][it.range.clone()])));
    let (own, context): (Vec<_>, Vec<_>) = characters.chain(others).partition(|it| it.0 == OUTPUT);
    hits(own.iter().map(|(_, name)| context.iter().any(|(_, known)| known == name)))
}
