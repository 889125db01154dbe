//! The steps of a run, with its reports, its validation and its checkpoints.

use std::path::Path;

use storyloom_sdk::{
    Failure, Host, Progress, Result,
    network::{Network, Part, Token},
};

use super::{
    checkpoint::{Best, Standing},
    feed::Feed,
    recipe::Recipe,
    validation::Sample,
};
use crate::{
    files::{self, Tensors},
    model::Settings,
    text::Codec,
};

/// Reading the loss waits for the device, so it is done only after this many steps.
const REPORT: u64 = 32;
/// On how many tokens the newest weights are tried before they are saved.
const TRIAL: usize = 256;

pub struct Run<'a> {
    host: &'a dyn Host,
    out: &'a Path,
    network: &'a Network,
    codec: Codec,
    settings: Settings,
    recipe: Recipe,
    feed: Feed,
    valid: Option<Sample>,
    standing: Standing,
    /// The step up to which the loss has been read.
    reported: u64,
    /// The sum of the losses of this epoch's steps, and their number.
    epoch_loss: (f64, f64),
    /// The step of the checkpoint in `out`.
    saved: Option<u64>,
}

impl<'a> Run<'a> {
    pub fn new(
        host: &'a dyn Host,
        out: &'a Path,
        network: &'a Network,
        (codec, settings): (Codec, Settings),
        recipe: Recipe,
        feed: Feed,
        valid: Vec<Token>,
    ) -> Self {
        let valid = Sample::new(valid, |token| feed.target(token));
        let (standing, reported, epoch_loss, saved) = Default::default();
        Self {
            host,
            out,
            network,
            codec,
            settings,
            recipe,
            feed,
            valid,
            standing,
            reported,
            epoch_loss,
            saved,
        }
    }

    pub fn resume(&mut self, tensors: Tensors) -> Result<()> {
        let standing = Standing::restore(tensors, self.network, self.recipe.rows, self.host)?;
        let Some(standing) = standing else { return Ok(()) };
        if standing.step > self.recipe.steps {
            return Err(files::at(self.out, "it is damaged: its checkpoint is past the run's end"));
        }
        self.host.log(&format!("resuming after {} tokens", self.recipe.tokens(standing.step)));
        (self.reported, self.saved) = (standing.step, Some(standing.step));
        self.standing = standing;
        self.train()
    }

    pub fn train(&mut self) -> Result<()> {
        let ending = self.take_steps().and_then(|()| self.finish());
        if ending == Err(Failure::Cancelled) && self.standing.step > self.saved.unwrap_or(0) {
            self.checkpoint()?;
        }
        ending
    }

    fn take_steps(&mut self) -> Result<()> {
        let Recipe { rows, steps, epoch, checkpoint, patience, .. } = self.recipe;
        loop {
            let step = self.standing.step;
            let is_due = |period| step.is_multiple_of(period);
            if step > self.standing.reviewed
                && (step == steps || is_due(epoch) || is_due(checkpoint))
            {
                self.review()?;
                if step < steps && is_due(checkpoint) {
                    self.checkpoint()?;
                }
            } else if is_due(REPORT) {
                self.report(None)?;
            }
            let Standing { reviewed, best, .. } = &self.standing;
            let stalled = best.as_ref().map_or(0, |best| reviewed.saturating_sub(best.step));
            if step >= steps {
                return Ok(());
            } else if patience.is_some_and(|patience| stalled >= patience) {
                self.host.log("stopping early, as the validation loss no longer falls");
                return Ok(());
            }

            self.host.go_on()?;
            let batch = self.feed.batch(step)?;
            if batch.is_fresh {
                self.network
                    .set_state(self.host, &vec![0.0; rows * self.settings.network.state()])?;
            }
            self.network.train(
                self.host,
                &batch.inputs,
                &batch.targets,
                self.recipe.update(step),
            )?;
            self.standing.step += 1;
        }
    }

    /// Validates, and keeps the weights if they are the best yet.
    fn review(&mut self) -> Result<()> {
        let (host, network, step) = (self.host, self.network, self.standing.step);
        let validate = |valid: &Sample| self.aside(|| valid.loss(network, host, || host.go_on()));
        let valid_loss = self.valid.as_ref().map(|it| self.check(validate(it)?)).transpose()?;
        self.report(valid_loss)?;
        let is_best = |&loss: &f64| self.standing.best.as_ref().is_none_or(|best| loss < best.loss);
        if let Some(loss) = valid_loss.filter(is_best) {
            self.standing.best = None;
            let weights = self.settings.network.weights().into_iter();
            let weights = weights.map(|(weight, _)| network.weights(host, weight, Part::Value));
            self.standing.best =
                Some(Best { step, loss, weights: weights.collect::<Result<_>>()? });
        }
        self.standing.reviewed = step;

        let Recipe { steps, epoch, .. } = self.recipe;
        if step == steps || step.is_multiple_of(epoch) {
            let (sum, count) = std::mem::take(&mut self.epoch_loss);
            let training = (count > 0.0).then(|| format!("training loss {:.3}", sum / count));
            let valid = valid_loss
                .map(|it| format!("validation loss {it:.3} (perplexity {:.1})", it.exp()));
            let losses = Vec::from_iter([training, valid].into_iter().flatten()).join(", ");
            host.log(&format!(
                "epoch {}/{}: {losses}",
                step.div_ceil(epoch),
                steps.div_ceil(epoch)
            ));
        }
        Ok(())
    }

    /// Reads the loss of the steps since the last report.
    fn report(&mut self, valid_loss: Option<f64>) -> Result<()> {
        let step = self.standing.step;
        let steps = (step - std::mem::replace(&mut self.reported, step)) as f64;
        let mut figures = Vec::from_iter(valid_loss.map(|loss| ("validation_loss".into(), loss)));
        if steps > 0.0 {
            let loss = self.check(self.network.loss(self.host)?.into())?;
            self.epoch_loss = (self.epoch_loss.0 + loss * steps, self.epoch_loss.1 + steps);
            figures.push(("loss".into(), loss));
        }
        self.host.progress(Progress {
            stage: "training".into(),
            unit: "tokens".into(),
            done: self.recipe.tokens(step),
            total: Some(self.recipe.tokens(self.recipe.steps)),
            figures: figures.into_iter().collect(),
        });
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<()> {
        self.try_weights()?;
        let tensors = self.standing.checkpoint(self.network, self.recipe.rows, self.host);
        let note = serde_json::to_string(&self.standing).map_err(Failure::error)?;
        files::save(self.out, &self.codec, &self.settings, tensors, Some(note))?;
        self.saved = Some(self.standing.step);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let (host, network) = (self.host, self.network);
        if let Some(best) =
            self.standing.best.as_ref().filter(|best| best.step < self.standing.step)
        {
            host.log(&format!(
                "kept the weights from epoch {}, which had the least validation loss",
                best.step.div_ceil(self.recipe.epoch)
            ));
            for ((weight, _), values) in
                self.settings.network.weights().into_iter().zip(&best.weights)
            {
                network.set_weights(host, weight, Part::Value, values)?;
            }
        }
        self.try_weights()?;
        if let Some(valid) = self.valid.as_ref().filter(|_| self.settings.cache.size > 0) {
            // The fit reads its sample several times, and should cost little beside the run.
            let tokens =
                (self.recipe.tokens(self.standing.step) / 300).clamp(2000, 20_000) as usize;
            let cache = self.aside(|| valid.fit(self.settings.cache, tokens, network, host))?;
            host.log(&format!(
                "cache_share={} cache_sharpness={:.3}",
                cache.share, cache.sharpness
            ));
            self.settings.cache = cache;
        }
        files::save(self.out, &self.codec, &self.settings, self.standing.model(network, host), None)
    }

    /// A step's loss is from before its update, so nothing has yet tried the newest weights.
    fn try_weights(&mut self) -> Result<()> {
        if self.reported < self.standing.step {
            self.report(None)?;
        }
        let tokens = self.feed.stream.read(0, TRIAL)?;
        let Some(trial) = Sample::new(tokens, |token| self.feed.target(token)) else {
            return Ok(());
        };
        self.check(self.aside(|| trial.loss(self.network, self.host, || Ok(())))?).map(drop)
    }

    /// Lends the network out, and leaves its rows where they were.
    fn aside<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let state = self.network.state(self.host)?;
        if state.iter().any(|value| !value.is_finite()) {
            self.check(f64::NAN)?;
        }
        let outcome = work();
        self.network.set_cache(self.host, None, &[])?;
        self.network.set_state(self.host, &state)?;
        outcome
    }

    /// Stops a run that has diverged. As tanh saturates, its loss may be huge and yet finite.
    fn check(&self, loss: f64) -> Result<f64> {
        let guessing = (self.settings.network.vocabulary as f64).ln();
        if loss < 10.0 + 3.0 * guessing {
            return Ok(loss);
        }
        let kept = match self.saved {
            Some(step) => {
                format!("the checkpoint after {} tokens is kept", self.recipe.tokens(step))
            }
            None => "no model was saved".into(),
        };
        Err(Failure::Error(format!(
            "training diverged: the loss is {loss:.1}, where guessing would give {guessing:.1}; \
             {kept}. Try a learning_rate below {}",
            self.recipe.peak.learning_rate,
        )))
    }
}
