//! The sizes and schedule of a training run: the user's options, and the rest to suit the corpus.

use std::collections::HashSet;

use storyloom_sdk::network::{Cell, Description, Token, Update};

use crate::options::Training;

/// A corpus is gone over again only while all its epochs stay within this many tokens.
const BUDGET: usize = 1_200_000;

/// Fewer steps than this learn too little, so a very small corpus has more epochs.
const LEAST_STEPS: usize = 200;

pub struct Recipe {
    pub description: Description,
    pub epochs: usize,
    pub rows: usize,
    pub window: usize,
    /// The update at the schedule's peak.
    pub peak: Update,
}

impl Recipe {
    pub fn new(options: &Training, stories: &[Vec<Token>], vocabulary: usize) -> Self {
        let tokens = stories.iter().map(|story| story.len() + 1).sum();
        // Repetitive text bears many epochs, and has long-range order to learn in them.
        let repetitive = tokens < BUDGET && is_repetitive(stories, tokens);
        let (embedding, hidden, rows, window, learning_rate, epochs) = match tokens {
            _ if repetitive => (64, 192, 4, 64, 0.0015, 120),
            0..10_000 => (64, 128, 4, 16, 0.004, 3),
            10_000..1_000_000 => (64, 128, 16, 16, 0.006, 3),
            1_000_000..10_000_000 => (96, 192, 64, 16, 0.005, 1),
            _ => (192, 384, 128, 32, 0.003, 1),
        };
        let (rows, window) = (options.batch.unwrap_or(rows), options.window.unwrap_or(window));
        let least_epochs = LEAST_STEPS.div_ceil(tokens.div_ceil(rows * window)).min(50);
        Self {
            description: Description {
                cell: Cell::Elman,
                vocabulary,
                embedding: options.embedding.unwrap_or(embedding),
                hidden: options.hidden.unwrap_or(hidden),
                layers: 1,
                tied: false,
                cutoffs: Vec::new(),
            },
            epochs: options.epochs.unwrap_or(epochs.min(BUDGET / tokens).max(least_epochs)),
            rows,
            window,
            peak: Update {
                learning_rate: options.learning_rate.unwrap_or(learning_rate),
                clip: options.clip,
                step: 0,
                weight_decay: 0.0,
                dropout: 0.0,
                seed: 0,
            },
        }
    }

    /// The learning rate rises over the run's first fiftieth, then falls in a line to zero.
    pub fn update(&self, step: usize, steps: usize) -> Update {
        let rising = (step + 1) as f32 / steps.div_ceil(50) as f32;
        let falling = (steps - step) as f32 / steps as f32;
        Update {
            step: step as u64,
            learning_rate: self.peak.learning_rate * rising.min(falling),
            ..self.peak
        }
    }
}

/// Whether each run of three tokens comes five times on average. In prose, most come once.
fn is_repetitive(stories: &[Vec<Token>], tokens: usize) -> bool {
    let mut trigrams = HashSet::new();
    let mut all = stories.iter().flat_map(|story| story.windows(3));
    all.all(|trigram| !trigrams.insert(trigram) || 5 * trigrams.len() <= tokens)
}
