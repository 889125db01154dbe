//! `score`: how well texts follow a context, one by one or in sum.

use serde::Serialize;
use storyloom_sdk::{Answer, Call, Request, RequestKind, Score};
use storyloom_text::composed;

use crate::{Error, Generator, Observer, Params, Result, Stories, corpus, host::Job};

/// The scores of many stories, taken together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// How many stories there were.
    pub stories: u64,
    /// The sum of their scores.
    pub score: f64,
    /// From a language model, how many tokens it predicted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    /// From a language model, `exp(-score / tokens)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub perplexity: Option<f64>,
    /// From a language model, the share of the tokens that were outside its vocabulary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_rate: Option<f64>,
}

impl Generator {
    /// One score for each text, in order. With no `after`, each text is a whole story.
    pub fn score(
        &self,
        after: Option<&str>,
        texts: Vec<String>,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<Vec<Score>> {
        self.score_batch(after, texts, params, &Job::new(observer, params.time_limit))
    }

    /// Scores a corpus of any size, a batch at a time.
    pub fn score_stories(
        &self,
        after: Option<&str>,
        stories: &Stories,
        params: &Params,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let job = Job::new(observer, params.time_limit);
        let mut reader = stories.read();
        let (mut count, mut score, mut tokens, mut unknown) = (0, 0.0, Some(0), Some(0));
        let add = |sum: Option<u64>, more: Option<u64>| sum?.checked_add(more?);
        loop {
            let batch = corpus::batch(&mut reader)?;
            if batch.is_empty() {
                break;
            }
            let texts = batch.into_iter().map(|story| story.text);
            for one in self.score_batch(after, texts.collect(), params, &job)? {
                count += 1;
                score += one.score;
                (tokens, unknown) = (add(tokens, one.tokens), add(unknown, one.unknown));
            }
        }
        if count == 0 {
            return Err(Error::input("there are no stories to score"));
        }
        let per_token = |sum: f64| tokens.filter(|&n| n > 0).map(|n| sum / n as f64);
        Ok(Summary {
            stories: count,
            score,
            tokens,
            perplexity: per_token(-score).map(f64::exp),
            unknown_rate: unknown.and_then(|unknown| per_token(unknown as f64)),
        })
    }

    fn score_batch(
        &self,
        after: Option<&str>,
        texts: Vec<String>,
        params: &Params,
        job: &Job,
    ) -> Result<Vec<Score>> {
        let asked = texts.len();
        let call = Call {
            options: self.options(RequestKind::Score, params)?,
            request: Request::Score {
                after: after.map(composed),
                texts: texts.into_iter().map(composed).collect(),
            },
            seed: params.seed,
        };
        let mut scores = Vec::with_capacity(asked);
        self.call(&call, job, &mut |answer| {
            let Answer::Score(score) = answer else { return Err(self.stray_answer()) };
            scores.push(score);
            Ok(())
        })?;
        if scores.len() != asked {
            return Err(self.fault(format!("it gave {} scores for {asked} texts", scores.len())));
        }
        Ok(scores)
    }
}
