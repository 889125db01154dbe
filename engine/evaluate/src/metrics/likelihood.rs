//! Metrics of scores: perplexity, choosing among continuations, and a judge's view of an output.

use storyloom_runtime::Error;

use super::{Case, Measure, Metric, Needs, Scale};
use crate::{
    experiment::{Subject, Task},
    statistics::Total,
};

const SCORING: &[Task] = &[Task::Score];

/// What a language model's choices are ranked by. Any other generator's go by their scores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Criterion {
    Score,
    PerToken,
    /// The score, less the score with no context.
    Lift,
}

impl Criterion {
    pub const NAMES: [(&str, Self); 3] =
        [("score", Self::Score), ("per_token", Self::PerToken), ("lift", Self::Lift)];

    /// The places, from 1, that the truth shares with the foils that tie with it.
    fn places(self, case: &Case) -> Option<std::ops::Range<usize>> {
        let alone = case.further.first().map_or(&[][..], |output| output.scores());
        let merits = case.output.scores().iter().enumerate().map(|(at, it)| match self {
            Self::Score => it.score,
            Self::PerToken => it.score / it.tokens.unwrap_or(1).max(1) as f64,
            Self::Lift => it.score - alone.get(at).map_or(0.0, |alone| alone.score),
        });
        let merits = Vec::from_iter(merits);
        case.merits.get_or_init(|| merits.clone());
        let (truth, foils) = merits.split_first().filter(|(_, foils)| !foils.is_empty())?;
        let above = foils.iter().filter(|foil| *foil > truth).count();
        let level = foils.iter().filter(|foil| *foil == truth).count();
        Some(above + 1..above + level + 2)
    }

    /// A tie counts as the mean over the ways to break it.
    fn metric(self, about: &str, scale: Scale, merit: fn(usize) -> f64) -> Metric<'static> {
        let by = match self {
            Self::Score => "score",
            Self::PerToken => "score a token",
            Self::Lift => "score less that with no context",
        };
        let metric = Metric::each(format!("{about}, by {by}"), SCORING, move |case| {
            let places = self.places(case)?;
            Some(Total::one(places.clone().map(merit).sum::<f64>() / places.len() as f64))
        });
        let needs = if self == Self::Lift { Needs::Unprompted } else { Needs::Nothing };
        Metric { scale, needs, worst: Some(0.0), ..metric }
    }
}

impl Metric<'static> {
    pub fn accuracy(by: Criterion) -> Self {
        by.metric("How often the truth ranks first", Scale::Share, |place| f64::from(place == 1))
    }

    pub fn reciprocal_rank(by: Criterion) -> Self {
        by.metric("Mean of 1 ÷ the truth's rank", Scale::Fraction, |place| 1.0 / place as f64)
    }

    pub fn perplexity() -> Self {
        let metric = Self::each("Perplexity of the true continuations", SCORING, |case| {
            let truth = case.output.scores().first()?;
            Some(Total { sum: -truth.score, weight: truth.tokens? as f64 })
        });
        Self { digits: 1, scale: Scale::Perplexity, ..metric }
    }

    pub fn unknown() -> Self {
        let metric =
            Self::each("Share of the truth's tokens outside the vocabulary", SCORING, |case| {
                let truth = case.output.scores().first()?;
                Some(Total { sum: truth.unknown? as f64, weight: truth.tokens? as f64 })
            });
        Self { scale: Scale::Share, ..metric }
    }

    pub fn fit(judge: Subject) -> Self {
        let identity = &judge.identity;
        let (plugin, hash) = (identity.plugin.clone(), identity.model.unwrap_or(identity.library));
        let caveat = format!("The judge of fit is {plugin} {hash:.8}, which is none of the rows.");
        let measure = move |case: &Case| {
            let [own, other] = &case.further[..] else { return Ok(None) };
            let ([own], [other]) = (own.scores(), other.scores()) else { return Ok(None) };
            let Some(tokens) = own.tokens else {
                return Err(Error::input(format!(
                    "the judge of `fit` must be a language model, and {plugin} counts no tokens"
                )));
            };
            Ok((tokens > 0).then(|| Total::one((own.score - other.score) / tokens as f64)))
        };
        let about = "How much likelier a judge finds the output after its own story than after \
                     another, in nats a token";
        let metric = Self::new(about, &[Task::Suggest], Measure::Each(Box::new(measure)));
        Self { caveat: Some(caveat), needs: Needs::Judge(Box::new(judge)), ..metric }
    }
}
