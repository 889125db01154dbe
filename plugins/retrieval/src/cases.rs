//! An open model: the case base, and BM25 search in it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
    fmt::Display,
    path::{Path, PathBuf},
};

use storyloom_sdk::{Failure, Result};
use tantivy::{
    DocAddress, DocId, Index, ReloadPolicy, Searcher, TantivyDocument, Term,
    directory::MmapDirectory,
    fieldnorm::FieldNormReader,
    query::{Bm25Weight, BooleanQuery, ConstScoreQuery, EnableScoring, Query, TermQuery},
    schema::{IndexRecordOption, Value},
};

use crate::{
    layout::{self, Fields, INDEX, Manifest},
    read_only::ReadOnly,
};

/// Scores are rounded to this step, so that equal sentences tie whatever order they were summed in.
const SCORE_STEP: f32 = 1.0 / 1024.0;

pub struct Cases {
    model: PathBuf,
    searcher: Searcher,
    fields: Fields,
}

/// One sentence of the corpus.
pub struct Sentence {
    pub text: String,
    pub story: String,
    pub ends_story: bool,
}

/// The sentences that a search ranks.
pub enum Search {
    /// Those with a successor and any of these terms, by BM25.
    Like(BTreeSet<String>),
    /// Those that open a story, all with score 0.
    Openings,
    /// Those that do not, all with score 0.
    Successors,
}

/// A sentence that a search found. Better ones compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    steps: u32,
    lot: u64,
    pub sentence: DocId,
}

impl Hit {
    pub fn score(self) -> f32 {
        self.steps as f32 * SCORE_STEP
    }
}

impl Cases {
    pub fn open(model: &Path) -> Result<Self> {
        Manifest::check(model)?;
        let open = || -> tantivy::Result<_> {
            let index = Index::open(ReadOnly(MmapDirectory::open(model.join(INDEX))?))?;
            Ok(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher())
        };
        let searcher = open().map_err(|cause| damaged(model, cause))?;
        let (schema, fields) = layout::schema();
        if *searcher.schema() != schema || searcher.segment_readers().len() != 1 {
            return Err(damaged(model, "retrieval did not write it"));
        }
        Ok(Self { model: model.into(), searcher, fields })
    }

    /// The best `limit` hits, best first. The seed orders equal scores, across the whole corpus.
    pub fn search(&self, search: &Search, limit: usize, seed: u64) -> Result<Vec<Hit>> {
        let mut best = BinaryHeap::new();
        let mut collect = |sentence, score: f32| {
            let steps = (score / SCORE_STEP).round() as u32;
            let hit = Hit { steps, lot: mix(mix(seed) ^ u64::from(sentence)), sentence };
            if best.len() < limit {
                best.push(Reverse(hit));
            } else if let Some(mut worst) = best.peek_mut().filter(|worst| worst.0 < hit) {
                *worst = Reverse(hit);
            }
            // Tantivy skips scores up to the one returned, and a tie with the worst must be seen.
            let worst = best.peek().filter(|_| best.len() == limit);
            worst.map_or(f32::MIN, |worst| worst.0.score() - SCORE_STEP)
        };
        let segment = self.searcher.segment_reader(0);
        (self.query(search).weight(EnableScoring::enabled_from_searcher(&self.searcher)))
            .and_then(|weight| weight.for_each_pruning(f32::MIN, segment, &mut collect))
            .map_err(|cause| damaged(&self.model, cause))?;
        Ok(best.into_sorted_vec().into_iter().map(|Reverse(hit)| hit).collect())
    }

    pub fn sentence(&self, id: DocId) -> Result<Sentence> {
        let document: TantivyDocument = (self.searcher.doc(DocAddress::new(0, id)))
            .map_err(|cause| damaged(&self.model, cause))?;
        let read = || {
            Some(Sentence {
                text: document.get_first(self.fields.text)?.as_str()?.to_owned(),
                story: document.get_first(self.fields.story)?.as_str()?.to_owned(),
                ends_story: document.get_first(self.fields.ends)?.as_bool()?,
            })
        };
        read().ok_or_else(|| damaged(&self.model, "a sentence lacks a field"))
    }

    /// The BM25 score that a text would get for a query, by this corpus's statistics.
    pub fn relevance(&self, query: &BTreeSet<String>, text: &str) -> Result<f64> {
        let mut counts = BTreeMap::<String, u32>::new();
        layout::terms(text).for_each(|term| *counts.entry(term).or_default() += 1);
        let length = FieldNormReader::fieldnorm_to_id(counts.values().sum());
        let mut sum = 0.0;
        for (term, &count) in counts.iter().filter(|(term, _)| query.contains(*term)) {
            let weight = Bm25Weight::for_terms(&self.searcher, &[self.term(term)])
                .map_err(|cause| damaged(&self.model, cause))?;
            sum += f64::from(weight.score(length, count));
        }
        Ok(sum)
    }

    /// Queries are built from terms, so nothing that a writer types is ever query syntax.
    fn query(&self, search: &Search) -> Box<dyn Query> {
        let by_place = |opens| {
            let term = Term::from_field_bool(self.fields.opens, opens);
            let query = TermQuery::new(term, IndexRecordOption::Basic);
            Box::new(ConstScoreQuery::new(Box::new(query), 0.0))
        };
        match search {
            Search::Like(terms) => Box::new(BooleanQuery::new_multiterms_query(
                terms.iter().map(|term| self.term(term)).collect(),
            )),
            Search::Openings => by_place(true),
            Search::Successors => by_place(false),
        }
    }

    fn term(&self, term: &str) -> Term {
        Term::from_field_text(self.fields.terms, term)
    }
}

fn damaged(model: &Path, cause: impl Display) -> Failure {
    Failure::Error(format!("cannot read the index in {}: {cause}", model.display()))
}

/// SplitMix64's output function: a lot for each sentence that does not depend on which were skipped.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
