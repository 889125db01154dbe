//! The batch of each step, which follows from the seed and the step's number alone.
//!
//! An epoch cuts the stream into blocks, from a random place. In one round each row has a block,
//! and reads it window by window with its state carried. So it is all one whether the corpus is
//! many stories or one, and only a round is ever in memory.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::{
    Result,
    network::{PADDING, START, Token},
};

use super::{recipe::Recipe, stream::Stream};
use crate::text::{Level, RESERVED, REVERSE, Scheme, UNKNOWN, Unit};

/// About how many tokens a block has.
const BLOCK: usize = 2048;
/// A word that comes once is read as unknown this often, so that the model expects new words.
const HIDDEN_SHARE: f64 = 0.25;

pub struct Feed {
    pub stream: Stream,
    recipe: Recipe,
    ends_stories: bool,
    /// For each token, whether it stands in for unknown ones.
    is_rare: Vec<bool>,
    /// The round in hand, by its first step, and each row's block.
    round: Option<u64>,
    blocks: Vec<Vec<Token>>,
}

pub struct Batch {
    pub inputs: Vec<Token>,
    pub targets: Vec<Token>,
    /// Whether the rows begin new blocks, so that their state means nothing.
    pub is_fresh: bool,
}

impl Feed {
    pub fn new(stream: Stream, recipe: &Recipe, scheme: &Scheme, counts: &[u64]) -> Self {
        let is_rare =
            |(token, &count)| token >= RESERVED && count == 1 && scheme.unit != Unit::Token;
        Self {
            stream,
            recipe: *recipe,
            ends_stories: scheme.marks.contains(&Level::Story),
            is_rare: counts.iter().enumerate().map(is_rare).collect(),
            round: None,
            blocks: Vec::new(),
        }
    }

    /// What the network is to predict where this token comes next.
    pub fn target(&self, token: Token) -> Token {
        if token == REVERSE || (token == START && !self.ends_stories) { PADDING } else { token }
    }

    pub fn batch(&mut self, step: u64) -> Result<Batch> {
        let Recipe { window, peak, .. } = self.recipe;
        let round = Round::of(step, &self.recipe);
        if self.round != Some(round.first_step) {
            let random = |stream| {
                // The network's own draws use the seed as it is.
                let mut random = ChaCha8Rng::seed_from_u64(!peak.seed);
                random.set_stream(stream);
                random
            };
            let cut = random(2 * (step / self.recipe.epoch)).random_range(0..self.stream.len());
            let blocks =
                round.starts.iter().map(|start| self.stream.read(cut + start, round.length + 1));
            self.blocks = blocks.collect::<Result<_>>()?;
            let mut random = random(2 * round.first_step + 1);
            for token in self.blocks.iter_mut().flatten() {
                if self.is_rare[*token as usize] && random.random_bool(HIDDEN_SHARE) {
                    *token = UNKNOWN;
                }
            }
            self.round = Some(round.first_step);
        }
        let start = (step - round.first_step) as usize * window;
        let pairs = (start..start + window)
            .flat_map(|time| self.blocks.iter().map(move |block| (block[time], block[time + 1])));
        let (inputs, targets) = pairs.map(|(input, next)| (input, self.target(next))).unzip();
        Ok(Batch { inputs, targets, is_fresh: start == 0 })
    }
}

/// How often each token will be a target, but never quite zero.
pub fn expected(counts: &[u64]) -> Vec<f32> {
    let mut expected: Vec<_> = counts.iter().map(|&count| count as f32 + 0.01).collect();
    let rare = counts[RESERVED..].iter().filter(|&&count| count == 1).count();
    expected[UNKNOWN as usize] += 0.5 + rare as f32 * HIDDEN_SHARE as f32;
    expected[REVERSE as usize] = 0.01;
    expected
}

struct Round {
    first_step: u64,
    /// Where each row's block begins, counted from the epoch's cut.
    starts: Vec<u64>,
    length: usize,
}

impl Round {
    /// An epoch begins with a short round, of what is left over from whole ones.
    fn of(step: u64, recipe: &Recipe) -> Self {
        let (rows, window) = (recipe.rows as u64, recipe.window as u64);
        let steps = (BLOCK as u64 / window).max(1);
        let (blocks, short) = (recipe.epoch / steps * rows, recipe.epoch % steps);
        let within = step % recipe.epoch;
        let Some(within) = within.checked_sub(short) else {
            let starts = (0..rows).map(|row| (blocks * steps + row * short) * window).collect();
            return Self { first_step: step - within, starts, length: (short * window) as usize };
        };
        let stride = u128::from(golden_stride(blocks));
        let block =
            |row| (u128::from(within / steps * rows + row) * stride % u128::from(blocks)) as u64;
        let starts = (0..rows).map(|row| block(row) * steps * window).collect();
        Self { first_step: step - within % steps, starts, length: (steps * window) as usize }
    }
}

/// Going round by this stride visits every place once, and any few visits are spread evenly.
fn golden_stride(places: u64) -> u64 {
    let is_coprime = |&stride: &u64| {
        let (mut a, mut b) = (places, stride);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    ((places as f64 * 0.618_033_988_75) as u64..).find(is_coprime).unwrap_or(1)
}
