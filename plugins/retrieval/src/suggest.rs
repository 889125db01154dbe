//! Continuing a text with the successors of its best matches.

use std::collections::HashSet;

use serde::Deserialize;
use storyloom_sdk::{Answer, Continuation, Host, Result, Source};

use crate::{
    cases::{Cases, Hit, Search},
    layout::terms,
};

/// Only so many of the last words are matched, since search slows with the square of their number.
const MAX_QUERY_WORDS: usize = 256;

/// The options that the declaration gives for `continue`.
#[derive(Deserialize)]
pub struct Options {
    context: usize,
    repeats: bool,
}

pub fn suggest(
    cases: &Cases,
    after: &str,
    count: usize,
    options: &Options,
    seed: u64,
    host: &dyn Host,
) -> Result<()> {
    let sentences = storyloom_text::sentences(after);
    let mut suggester = Suggester { cases, count, seed, host, taken: HashSet::new() };
    if !options.repeats {
        suggester.taken.extend(sentences.iter().map(|sentence| identity(sentence)));
    }
    let searches = if sentences.is_empty() {
        vec![Search::Openings]
    } else {
        let context = &sentences[sentences.len().saturating_sub(options.context)..];
        let words: Vec<_> = context.iter().flat_map(|sentence| terms(sentence)).collect();
        let query = words.into_iter().rev().take(MAX_QUERY_WORDS).collect();
        vec![Search::Like(query), Search::Successors]
    };
    for search in &searches {
        if suggester.answer(search)? {
            return Ok(());
        }
    }
    // The text already has every sentence that could follow.
    let end = Continuation {
        text: String::new(),
        score: 0.0,
        ends_story: true,
        stands_alone: true,
        source: None,
    };
    host.answer(Answer::Continuation(end));
    Ok(())
}

/// Sentences that differ only in their marks or letter case count as one.
fn identity(sentence: &str) -> String {
    terms(sentence).collect::<Vec<_>>().join(" ")
}

struct Suggester<'a> {
    cases: &'a Cases,
    count: usize,
    seed: u64,
    host: &'a dyn Host,
    /// The [`identity`] of each sentence that is not to be suggested (again).
    taken: HashSet<String>,
}

impl Suggester<'_> {
    /// Answers with up to `count` new sentences, and says whether the request is met.
    fn answer(&mut self, search: &Search) -> Result<bool> {
        let (mut answered, mut seen) = (0, 0);
        let mut limit = self.count.saturating_add(4);
        loop {
            let hits = self.cases.search(search, limit, self.seed)?;
            for &hit in hits.iter().skip(seen) {
                if answered == self.count {
                    break;
                }
                self.host.go_on()?;
                if let Some(continuation) = self.continuation(search, hit)? {
                    self.host.answer(Answer::Continuation(continuation));
                    answered += 1;
                }
            }
            if answered == self.count {
                return Ok(true);
            } else if hits.len() < limit {
                return Ok(answered > 0);
            }
            (seen, limit) = (limit, limit.saturating_mul(8));
        }
    }

    fn continuation(&mut self, search: &Search, hit: Hit) -> Result<Option<Continuation>> {
        let matched = matches!(search, Search::Like(_)).then_some(hit.sentence);
        let sentence = self.cases.sentence(hit.sentence + u32::from(matched.is_some()))?;
        if !self.taken.insert(identity(&sentence.text)) {
            return Ok(None);
        }
        let matched = matched.map(|id| self.cases.sentence(id)).transpose()?;
        Ok(Some(Continuation {
            text: sentence.text.clone(),
            score: hit.score().into(),
            ends_story: sentence.ends_story,
            stands_alone: true,
            source: Some(Source {
                story: sentence.story,
                matched: matched.map(|m| m.text),
                original: sentence.text,
            }),
        }))
    }
}
