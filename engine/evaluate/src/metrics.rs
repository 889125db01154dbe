//! Measures of a set of texts. They look at words alone, in lower case, and no n-gram runs from one
//! text into the next. A measure of nothing is `None`.

use std::num::NonZeroUsize;

use rustc_hash::{FxHashMap, FxHashSet};
use storyloom_text::words;

/// The mean number of words in a text.
pub fn length(texts: &[String]) -> Option<f64> {
    share(texts.iter().map(|text| words(text).count()).sum(), texts.len())
}

/// Different texts ÷ all texts.
pub fn distinct(texts: &[String]) -> Option<f64> {
    let texts = Vocabulary::default().encode(texts);
    share(texts.iter().collect::<FxHashSet<_>>().len(), texts.len())
}

/// Different n-grams ÷ all n-grams, pooled over the texts.
pub fn unique_ngrams(texts: &[String], n: NonZeroUsize) -> Option<f64> {
    let texts = Vocabulary::default().encode(texts);
    share(ngrams(&texts, n).collect::<FxHashSet<_>>().len(), ngrams(&texts, n).count())
}

/// The share of the texts' n-grams that some source also has.
pub fn copied_ngrams(texts: &[String], sources: &[String], n: NonZeroUsize) -> Option<f64> {
    let mut vocabulary = Vocabulary::default();
    let (texts, sources) = (vocabulary.encode(texts), vocabulary.encode(sources));
    share_found(ngrams(&texts, n), ngrams(&sources, n))
}

/// The share of the texts that are a source, word for word.
pub fn replayed(texts: &[String], sources: &[String]) -> Option<f64> {
    let mut vocabulary = Vocabulary::default();
    let (texts, sources) = (vocabulary.encode(texts), vocabulary.encode(sources));
    share_found(texts.iter().map(Vec::as_slice), sources.iter().map(Vec::as_slice))
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The value at a percent from 0 to 100, on the straight line between the two nearest ranks.
pub fn percentile(mut values: Vec<f64>, percent: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let rank = values.len().checked_sub(1)? as f64 * percent / 100.0;
    let (below, above) = (values.get(rank.floor() as usize)?, values.get(rank.ceil() as usize)?);
    // Between two equal infinities the line would give NaN.
    Some(if below == above { *below } else { below + (above - below) * rank.fract() })
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// Only `sought` is held in a table, since the sources are usually far larger.
fn share_found<'a>(
    sought: impl Iterator<Item = &'a [Word]>,
    sources: impl Iterator<Item = &'a [Word]>,
) -> Option<f64> {
    let mut counts = FxHashMap::<_, usize>::default();
    sought.for_each(|run| *counts.entry(run).or_default() += 1);
    let total = counts.values().sum();
    share(sources.filter_map(|run| counts.remove(run)).sum(), total)
}

fn ngrams(texts: &[Vec<Word>], n: NonZeroUsize) -> impl Iterator<Item = &[Word]> {
    texts.iter().flat_map(move |text| text.windows(n.get()))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Word(u32);

#[derive(Default)]
struct Vocabulary(FxHashMap<String, Word>);

impl Vocabulary {
    fn encode(&mut self, texts: &[String]) -> Vec<Vec<Word>> {
        let mut word = |spelling: &str| {
            let next = Word(self.0.len() as u32);
            *self.0.entry(spelling.to_lowercase()).or_insert(next)
        };
        texts.iter().map(|text| words(text).map(&mut word).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<const N: usize>(texts: [&str; N]) -> [String; N] {
        texts.map(str::to_owned)
    }

    fn n(n: usize) -> NonZeroUsize {
        n.try_into().unwrap()
    }

    #[test]
    fn length_counts_words_and_not_marks() {
        assert_eq!(length(&texts(["Run, fox -- run!", "Don't."])), Some(2.0));
    }

    #[test]
    fn texts_that_differ_only_in_case_or_marks_are_not_distinct() {
        assert_eq!(distinct(&texts(["A fox.", "a FOX!", "A hen.", "A fox ran."])), Some(0.75));
    }

    #[test]
    fn ngrams_are_pooled_but_never_span_two_texts() {
        // abc bca cab abc | bca | bcd | none: 4 different ones among 6.
        let texts = texts(["a b c a b c", "b c a", "b c d", "x y"]);
        assert_eq!(unique_ngrams(&texts, n(3)), Some(4.0 / 6.0));
    }

    #[test]
    fn copying_counts_each_use_of_a_sources_ngram() {
        // ab, ba, ab, bc: the source has ab, and has bc only across two texts.
        let sources = texts(["a b x a b", "c"]);
        assert_eq!(copied_ngrams(&texts(["A b a b c"]), &sources, n(2)), Some(0.5));
    }

    #[test]
    fn only_a_whole_source_counts_as_replayed() {
        let told = texts(["A fox ran.", "A fox.", "a fox ran", "A fox ran off."]);
        assert_eq!(replayed(&told, &texts(["A fox ran."])), Some(0.5));
    }

    #[test]
    fn percentiles_interpolate_between_ranks() {
        let at = |percent| percentile(vec![40.0, 10.0, 30.0, 20.0], percent).unwrap();
        assert_eq!([at(0.0), at(50.0), at(75.0), at(100.0)], [10.0, 25.0, 32.5, 40.0]);
        assert_eq!(percentile(vec![1.0, f64::INFINITY], 100.0), Some(f64::INFINITY));
        assert_eq!(mean(&[1.0, 2.0, 6.0]), Some(3.0));
    }

    #[test]
    fn a_measure_of_nothing_is_not_zero() {
        let short = texts(["too short"]);
        assert_eq!([length(&[]), distinct(&[]), mean(&[]), percentile(vec![], 50.0)], [None; 4]);
        assert_eq!([unique_ngrams(&short, n(3)), copied_ngrams(&short, &short, n(3))], [None; 2]);
    }
}
