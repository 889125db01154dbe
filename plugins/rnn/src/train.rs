//! The `train` request: read the corpus, run the epochs, keep a checkpoint.

use std::path::Path;

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use storyloom_sdk::{
    Failure, Host, Progress, Result,
    corpus::{self, Split},
    network::{Network, Part, Token, Weight},
};

use crate::{
    batches::{Batch, Batches},
    files,
    model::Model,
    options::Training,
    reader::Reader,
    recipe::Recipe,
    vocabulary::{Census, STORY, UNKNOWN},
};

pub fn train(out: &Path, options: &Training, seed: u64, host: &dyn Host) -> Result<()> {
    let (mut census, mut reader) = (Census::new(), Reader::default());
    let mut stories =
        read(Split::Train, &mut reader, host, |reader, story| census.count(reader, story))?;
    if stories.is_empty() {
        return Err(Failure::error("the corpus has no stories to train on"));
    }
    let (vocabulary, tokens) = census.finish(options.vocabulary);
    let mut counts = vec![0; vocabulary.spellings().len()];
    counts[STORY as usize] = stories.len();
    for token in stories.iter_mut().flatten() {
        *token = tokens[*token as usize];
        counts[*token as usize] += 1;
    }
    let quotes = reader.style().unwrap_or_default();
    let valid =
        read(Split::Valid, &mut reader, host, |reader, story| vocabulary.encode(reader, story))?;

    let total: usize = counts.iter().sum();
    let recipe = Recipe::new(options, &stories, counts.len());
    let Recipe { description, epochs, rows, window, peak } = &recipe;
    host.log(&format!(
        "{total} tokens of {} kinds; epochs={epochs} embedding={} hidden={} batch={rows} window={window} learning_rate={}",
        description.vocabulary, description.embedding, description.hidden, peak.learning_rate,
    ));
    let model =
        Model::new(Network::create(host, description.clone(), Some(seed))?, vocabulary, quotes);
    let valid = (!valid.is_empty()).then(|| Batches::new(&valid, *rows, *window));
    let mut run = Run { host, out, model: &model, recipe, counts, valid, steps: 0, saved: None };
    let ending = run.train(stories, seed);
    ending.and(model.network.free(host))
}

/// Encodes each story of a split.
fn read(
    split: Split,
    reader: &mut Reader,
    host: &dyn Host,
    mut encode: impl FnMut(&mut Reader, &[Vec<String>]) -> Vec<Token>,
) -> Result<Vec<Vec<Token>>> {
    let stories = corpus::stories(host, split).zip(1..).map(|(story, done)| {
        host.go_on()?;
        host.progress(Progress {
            stage: "reading".into(),
            unit: "stories".into(),
            done,
            ..Progress::default()
        });
        reader.new_paragraph();
        Ok(encode(reader, &story?.paragraphs))
    });
    stories.collect()
}

struct Run<'a> {
    host: &'a dyn Host,
    out: &'a Path,
    model: &'a Model,
    recipe: Recipe,
    /// How often each token comes in the corpus.
    counts: Vec<usize>,
    valid: Option<Batches>,
    /// How many steps have been taken.
    steps: usize,
    saved: Option<Checkpoint>,
}

/// The weights in the model's folder.
#[derive(Clone, Copy)]
struct Checkpoint {
    epoch: usize,
    valid_loss: Option<f64>,
}

impl Run<'_> {
    fn train(&mut self, mut stories: Vec<Vec<Token>>, seed: u64) -> Result<()> {
        // The network starts as the unigram model, and has only context to learn.
        let bias: Vec<f32> = self.counts.iter().map(|&count| (count as f32 + 0.5).ln()).collect();
        self.model.network.set_weights(self.host, Weight::OutputBias, Part::Value, &bias)?;

        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for epoch in 1..=self.recipe.epochs {
            stories.shuffle(&mut random);
            let mut batches = Batches::new(&stories, self.recipe.rows, self.recipe.window);
            // Words that come once stand in, now and then, for those that the corpus lacks.
            for token in batches.text_mut() {
                if *token > UNKNOWN && self.counts[*token as usize] == 1 && random.random_bool(0.25)
                {
                    *token = UNKNOWN;
                }
            }
            match self.epoch(epoch, &batches) {
                Err(Failure::Cancelled) if self.steps > 0 => {
                    if !self.passed_over(epoch - 1) {
                        self.save(Checkpoint { epoch, valid_loss: None }, &batches)?;
                    }
                    return Err(Failure::Cancelled);
                }
                ending => ending?,
            }
        }
        self.passed_over(self.recipe.epochs);
        Ok(())
    }

    /// Whether an earlier epoch did better than this finished one. If so, tells the user which.
    fn passed_over(&self, finished: usize) -> bool {
        let better = self.saved.filter(|saved| saved.epoch < finished);
        if let Some(Checkpoint { epoch, .. }) = better {
            self.host.log(&format!("kept epoch {epoch}, which had the least validation loss"));
        }
        better.is_some()
    }

    fn epoch(&mut self, epoch: usize, batches: &Batches) -> Result<()> {
        let (host, network) = (self.host, &self.model.network);
        let stage = format!("epoch {epoch}/{}", self.recipe.epochs);
        let (all_steps, mut steps) = (self.recipe.epochs * batches.iter().len(), self.steps);
        let loss = self.pass(&stage, batches, |batch| {
            let update = self.recipe.update(steps, all_steps);
            steps += 1;
            network.train(host, &batch.inputs, &batch.targets, update)?;
            Ok(network.loss(host)?.into())
        });
        self.steps = steps;
        let mut line = format!("{stage}: training loss {:.3}", loss?);

        let validate = |valid| self.pass("validating", valid, |batch| self.loss(batch));
        let valid_loss = self.valid.as_ref().map(validate).transpose()?;
        if let Some(loss) = valid_loss {
            line += &format!(", validation loss {loss:.3} (perplexity {:.1})", loss.exp());
        }
        host.log(&line);
        match self.saved.and_then(|saved| saved.valid_loss).zip(valid_loss) {
            Some((best, loss)) if best < loss => Ok(()),
            _ => self.save(Checkpoint { epoch, valid_loss }, batches),
        }
    }

    /// Takes each batch through `step`, which gives its loss. Returns the mean loss.
    fn pass(
        &self,
        stage: &str,
        batches: &Batches,
        mut step: impl FnMut(&Batch) -> Result<f64>,
    ) -> Result<f64> {
        self.clear_state(batches)?;
        let (mut done, mut sum, mut recent) = (0, 0.0, 0.0);
        for (count, batch) in (1..).zip(batches.iter()) {
            self.host.go_on()?;
            let loss = self.check(step(&batch)?)?;
            done += batch.tokens;
            sum += loss * batch.tokens as f64;
            recent += (loss - recent) / f64::from(count).min(20.0);
            self.host.progress(Progress {
                stage: stage.into(),
                unit: "tokens".into(),
                done: done as u64,
                total: Some(batches.tokens() as u64),
                figures: [("loss".into(), recent)].into(),
            });
        }
        Ok(sum / done as f64)
    }

    fn save(&mut self, checkpoint: Checkpoint, batches: &Batches) -> Result<()> {
        // A step's loss is from before its update, so nothing has yet tried the newest weights.
        self.clear_state(batches)?;
        for batch in batches.iter().take(1) {
            self.check(self.loss(&batch)?)?;
        }
        files::save(self.out, self.model, self.host)?;
        self.saved = Some(checkpoint);
        Ok(())
    }

    fn clear_state(&self, batches: &Batches) -> Result<()> {
        let zeros = vec![0.0; batches.rows * self.recipe.description.hidden];
        self.model.network.set_state(self.host, &zeros)
    }

    fn loss(&self, batch: &Batch) -> Result<f64> {
        let scores = self.model.network.score(self.host, &batch.inputs, &batch.targets)?;
        Ok(-scores.into_iter().map(f64::from).sum::<f64>() / batch.tokens as f64)
    }

    /// Stops a run that has diverged. As tanh saturates, its loss may be huge and yet finite.
    fn check(&self, loss: f64) -> Result<f64> {
        let guessing = (self.counts.len() as f64).ln();
        if loss < 10.0 + 3.0 * guessing {
            return Ok(loss);
        }
        let kept = match self.saved {
            Some(Checkpoint { epoch, .. }) => format!("the model of epoch {epoch} is kept"),
            None => "no model was saved".into(),
        };
        Err(Failure::Error(format!(
            "training diverged: the loss is {loss:.1}, where guessing would give {guessing:.1}; {kept}. Try a learning_rate below {}",
            self.recipe.peak.learning_rate,
        )))
    }
}
