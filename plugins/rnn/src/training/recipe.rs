//! The sizes and schedule of a run: the user's options, and the rest to suit the corpus.

use storyloom_sdk::network::{Cache, Cell, Description, Update};

use crate::{
    options::{Softmax, Training},
    text::{Scheme, Unit},
};

/// Fewer steps than this learn too little, so a very small corpus has more epochs.
const LEAST_STEPS: u64 = 1000;
/// Where the tails of an adaptive softmax begin, if the vocabulary goes well past them.
const CUTOFFS: [usize; 3] = [1000, 4000, 16_000];

/// What the defaults go by.
#[derive(Clone, Copy)]
pub struct Size {
    /// In one epoch, which reads each story in each direction.
    pub tokens: u64,
    words: u64,
    unit: Unit,
    is_formulaic: bool,
}

struct Tier {
    embedding: usize,
    hidden: usize,
    layers: usize,
    rows: usize,
    window: usize,
    learning_rate: f32,
    most_epochs: u64,
    /// After the first epoch, training stops at this many words.
    budget: u64,
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub rows: usize,
    pub window: usize,
    /// The update at the schedule's peak.
    pub peak: Update,
    // The rest are counted in steps.
    pub steps: u64,
    pub epoch: u64,
    pub checkpoint: u64,
    pub patience: Option<u64>,
}

impl Size {
    pub fn new(scheme: &Scheme, tokens: u64, is_formulaic: bool) -> Self {
        let words = tokens / (scheme.directions.each().len() * scheme.unit.per_word()) as u64;
        Self { tokens, words, unit: scheme.unit, is_formulaic }
    }

    fn tier(self) -> Tier {
        let (embedding, hidden, layers, rows, window, learning_rate, most_epochs, budget) =
            match self.words {
                ..2_000_000 if self.is_formulaic => (64, 128, 1, 8, 48, 0.012, 60, 1_000_000),
                0..20_000 => (128, 128, 1, 4, 24, 0.006, 8, 160_000),
                20_000..400_000 => (128, 128, 1, 16, 24, 0.01, 8, 2_400_000),
                400_000..20_000_000 => (256, 256, 1, 32, 32, 0.008, 6, 12_000_000),
                20_000_000..200_000_000 => (384, 768, 1, 64, 32, 0.004, 1, 0),
                _ => (512, 1024, 2, 128, 32, 0.0015, 1, 0),
            };
        let tier =
            Tier { embedding, hidden, layers, rows, window, learning_rate, most_epochs, budget };
        match self.unit {
            Unit::Char => Tier { embedding: 64, window: 2 * window, budget: budget / 2, ..tier },
            Unit::Word | Unit::Token => tier,
        }
    }

    pub fn network(self, options: &Training, vocabulary: usize) -> Description {
        let tier = self.tier();
        let mut cutoffs = Vec::from_iter(CUTOFFS.into_iter().filter(|&at| 2 * at <= vocabulary));
        match options.softmax {
            Softmax::Full => cutoffs.clear(),
            Softmax::Adaptive if cutoffs.is_empty() => cutoffs.push(vocabulary / 2),
            Softmax::Adaptive | Softmax::Auto => {}
        }
        Description {
            cell: options.cell.unwrap_or(Cell::Lstm),
            vocabulary,
            embedding: options.embedding.unwrap_or(tier.embedding),
            hidden: options.hidden.unwrap_or(tier.hidden),
            layers: options.layers.unwrap_or(tier.layers),
            tied: options.tied.unwrap_or(true),
            cutoffs,
        }
    }

    /// The cache of a model until validation stories have fitted it.
    pub fn cache(self) -> Cache {
        Cache { size: 1000, sharpness: 0.25, share: if self.is_formulaic { 0.0 } else { 0.1 } }
    }
}

impl Recipe {
    /// `extends` says that the network has been trained before.
    pub fn new(
        options: &Training,
        size: Size,
        network: &Description,
        extends: bool,
        seed: u64,
    ) -> Self {
        let tier = size.tier();
        let window = (options.window.unwrap_or(tier.window) as u64).min(size.tokens);
        let rows = (options.batch.unwrap_or(tier.rows) as u64).min(size.tokens / window);
        let in_steps = |tokens: u64| tokens.div_ceil(rows * window);
        let epoch = in_steps(size.tokens);

        let asked = [options.epochs.map(|epochs| epochs * epoch), options.tokens.map(in_steps)];
        let steps = asked.into_iter().flatten().min().unwrap_or_else(|| {
            let budget = in_steps(tier.budget * size.unit.per_word() as u64);
            let steps = budget.clamp(epoch, tier.most_epochs * epoch);
            // A trained network needs little to learn new text, and more makes it forget the old.
            if extends { steps.min(3 * epoch) } else { steps.max(LEAST_STEPS.min(60 * epoch)) }
        });
        let epochs = steps as f32 / epoch as f32;

        let mut learning_rate = tier.learning_rate;
        learning_rate *= (tier.hidden as f32 / network.hidden as f32).sqrt().min(1.0);
        learning_rate *= if network.cell == Cell::Elman { 0.3 } else { 1.0 };
        learning_rate *= if extends { 0.4 } else { 1.0 };
        let learning_rate = options.learning_rate.unwrap_or(rounded(learning_rate));
        // Text that is read again is learnt by heart, unless something is in the way.
        let dropout =
            if size.is_formulaic { 0.0 } else { (0.1 * epochs.log2() - 0.05).clamp(0.0, 0.3) };
        let weight_decay = (4.0 / (learning_rate * steps as f32)).min(0.1);

        let patience = options.patience.unwrap_or((steps / epoch / 4).max(3));
        let checkpoint = (steps / 500).max(in_steps(1_000_000 * size.unit.per_word() as u64));
        Self {
            rows: rows as usize,
            window: window as usize,
            peak: Update {
                step: 0,
                learning_rate,
                clip: options.clip,
                weight_decay: options.weight_decay.unwrap_or(rounded(weight_decay)),
                dropout: options.dropout.unwrap_or(rounded(dropout)),
                seed,
            },
            steps,
            epoch,
            checkpoint: options.checkpoint.map_or(checkpoint, in_steps),
            patience: (patience > 0).then_some(patience * epoch),
        }
    }

    /// How many tokens so many steps train on.
    pub fn tokens(&self, steps: u64) -> u64 {
        steps * (self.rows * self.window) as u64
    }

    /// The learning rate rises over the run's first fiftieth, then falls in a line to zero.
    pub fn update(&self, step: u64) -> Update {
        let rising = (step + 1) as f32 / self.steps.div_ceil(50) as f32;
        let falling = (self.steps - step) as f32 / self.steps as f32;
        Update { step, learning_rate: self.peak.learning_rate * rising.min(falling), ..self.peak }
    }
}

/// To two figures, so that the log can show it in full.
fn rounded(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
