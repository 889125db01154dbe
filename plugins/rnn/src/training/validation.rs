//! What stories that are not trained on show: the loss, and the best settings for the cache.

use storyloom_sdk::{
    Host, Result,
    network::{Cache, Network, PADDING, START, Token},
};

use crate::reader::Bookmark;

/// A row has at least this many tokens, since it starts with no context.
const LEAST_ROW: usize = 2048;
const MOST_ROWS: usize = 32;
const WINDOW: usize = 32;
/// The share with which the cache is tried.
const TRIED_SHARE: f64 = 0.5;

/// Text to be predicted.
pub struct Sample {
    inputs: Vec<Token>,
    targets: Vec<Token>,
}

impl Sample {
    /// None if there is nothing to predict.
    pub fn new(mut tokens: Vec<Token>, target: impl Fn(Token) -> Token) -> Option<Self> {
        let targets: Vec<_> = tokens.iter().skip(1).map(|&token| target(token)).collect();
        tokens.pop();
        targets.iter().any(|&it| it != PADDING).then_some(Self { inputs: tokens, targets })
    }

    /// The mean loss in nats, with no cache. `go_on` is asked before each batch.
    pub fn loss(
        &self,
        network: &Network,
        host: &dyn Host,
        go_on: impl Fn() -> Result<()>,
    ) -> Result<f64> {
        let rows = (self.inputs.len() / LEAST_ROW).clamp(1, MOST_ROWS);
        let length = self.inputs.len().div_ceil(rows);
        Bookmark::blank(network, None).restore(network, rows, host)?;
        let mut sum = 0.0;
        for start in (0..length).step_by(WINDOW) {
            go_on()?;
            let times = start..length.min(start + WINDOW);
            let places = times.flat_map(|time| (0..rows).map(move |row| row * length + time));
            let pair = |place| match self.targets.get(place) {
                Some(&target) => (self.inputs[place], target),
                None => (START, PADDING),
            };
            let (inputs, targets): (Vec<_>, Vec<_>) = places.map(pair).unzip();
            sum -= network.score(host, &inputs, &targets)?.into_iter().map(f64::from).sum::<f64>();
        }
        Ok(sum / self.targets.iter().filter(|&&target| target != PADDING).count() as f64)
    }

    /// The sharpness and share that best predict the first so many tokens.
    pub fn fit(
        &self,
        cache: Cache,
        tokens: usize,
        network: &Network,
        host: &dyn Host,
    ) -> Result<Cache> {
        let targets = &self.targets[..tokens.min(self.targets.len())];
        let chances = |cache| -> Result<Vec<f64>> {
            let scores =
                Bookmark::blank(network, cache).score(network, &self.inputs, targets, host)?;
            Ok(scores.into_iter().map(|score| f64::from(score).exp()).collect())
        };
        let alone = chances(None)?;
        // A probability is linear in the share, so one reading serves for every share.
        let try_sharpness = |sharpness| -> Result<(f64, Cache)> {
            let mixed = chances(Some(Cache { sharpness, share: TRIED_SHARE as f32, ..cache }))?;
            let judge = |percent| {
                let share = f64::from(percent) / 100.0;
                let chance =
                    |(alone, mixed): (&f64, &f64)| alone + (mixed - alone) * share / TRIED_SHARE;
                let score = alone.iter().zip(&mixed).map(|it| chance(it).max(1e-300).ln()).sum();
                (score, Cache { sharpness, share: share as f32, ..cache })
            };
            Ok((1..=50)
                .map(judge)
                .fold(judge(0), |best, next| if next.0 > best.0 { next } else { best }))
        };
        let first = try_sharpness(cache.sharpness)?;
        let mut best = first;
        for factor in [1.5, 1.0 / 1.5] {
            // Once it has climbed one way, the other is downhill.
            if best != first {
                break;
            }
            for _ in 0..8 {
                let next = try_sharpness(best.1.sharpness * factor)?;
                if next.0 <= best.0 {
                    break;
                }
                best = next;
            }
        }
        Ok(best.1)
    }
}
