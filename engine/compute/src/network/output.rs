//! The adaptive softmax (Grave et al.). A full softmax is the case of a head with no tails.
//!
//! A token in a tail has the head's probability of that tail, times its own within the tail. The
//! host knows the targets, so it sends each tail only the positions that need it.

use std::ops::Range;

use storyloom_sdk::{
    Result,
    network::{Cluster, Description, PADDING, Token, Weight},
};

use crate::{
    device::{
        Device, In, MAX_VALUES, Owned,
        Store::{Add, Replace},
        Transpose::{Left, Neither, Right},
    },
    matrix::runs,
    weights::Weights,
};

pub struct Output<D: Device> {
    softmaxes: Vec<Softmax>,
    /// For each softmax in turn, the positions that it predicts.
    positions: Vec<u32>,
    // These three have a row for each of those.
    sources: Owned<D>,
    targets: Owned<D>,
    scores: Owned<D>,
    // The backward pass replaces each of these three with its gradient.
    gathered: Owned<D>,
    projected: Owned<D>,
    logits: Owned<D>,
    distribution: Owned<D>,
}

/// Where one cluster's weights are.
struct Softmax {
    entries: Range<usize>,
    projection: Option<Weight>,
    table: Weight,
    rows: Range<usize>,
    /// Its share of [`Output::positions`].
    work: Range<usize>,
}

/// Where a prediction's gradients are added.
pub struct Learning<'a, D: Device> {
    pub gradients: &'a mut Weights<D>,
    pub top_gradient: &'a mut Owned<D>,
    /// Each target's share in the loss.
    pub scale: f32,
}

impl<D: Device> Output<D> {
    pub fn new(device: &mut D, description: &Description) -> Self {
        let softmax = |(index, Cluster { entries, width }): (usize, Cluster)| {
            let (table, rows) = match description.tied {
                true => (Weight::Embedding, entries.clone()),
                false => (Weight::Output(index), 0..entries.len()),
            };
            let projection = (width != description.hidden).then_some(Weight::Projection(index));
            Softmax { entries, projection, table, rows, work: 0..0 }
        };
        let [sources, targets, scores, gathered, projected, logits, distribution] =
            [(); 7].map(|()| device.zeros(0, 1));
        Self {
            softmaxes: description.clusters().into_iter().enumerate().map(softmax).collect(),
            positions: Vec::new(),
            sources,
            targets,
            scores,
            gathered,
            projected,
            logits,
            distribution,
        }
    }

    /// Shares a batch's targets out among the softmaxes.
    pub fn aim(&mut self, device: &mut D, targets: &[Token]) {
        let mut shares = vec![Vec::new(); self.softmaxes.len()];
        for (position, &target) in (0..).zip(targets).filter(|&(_, &target)| target != PADDING) {
            let entry = self.softmaxes.len() - 1 + target as usize;
            let cluster = self.softmaxes.partition_point(|softmax| softmax.entries.end <= entry);
            shares[cluster]
                .push((position, (entry - self.softmaxes[cluster].entries.start) as u32));
            if cluster > 0 {
                shares[0].push((position, cluster as u32 - 1));
            }
        }
        let mut end = 0;
        for (softmax, share) in self.softmaxes.iter_mut().zip(&shares) {
            softmax.work = end..end + share.len();
            end = softmax.work.end;
        }
        let targets: Vec<u32>;
        (self.positions, targets) = shares.into_iter().flatten().unzip();
        device.upload(&mut self.sources, &self.positions, 1);
        device.upload(&mut self.targets, &targets, 1);
        device.shape(&mut self.scores, end, 1);
    }

    /// Scores the targets that were last aimed at.
    pub fn predict(
        &mut self,
        device: &mut D,
        weights: &Weights<D>,
        top: In<D>,
        mut learning: Option<Learning<D>>,
    ) {
        let Self { softmaxes, sources, targets, scores, gathered, projected, logits, .. } = self;
        for softmax in softmaxes.iter().filter(|softmax| !softmax.work.is_empty()) {
            let Softmax { entries, projection, table, rows, work } = softmax;
            let out = device.shape(gathered, work.len(), top.columns);
            device.gather(out, top, sources.part(work.clone()));
            let features = match softmax.project(device, weights, gathered.all(), projected) {
                true => &mut *projected,
                false => &mut *gathered,
            };

            for run in runs(work.len(), MAX_VALUES / entries.len()) {
                softmax.logits(device, weights, features.part(run.clone()), logits);
                let places = work.start + run.start..work.start + run.end;
                device.softmax_loss(
                    logits.all_mut(),
                    scores.part_mut(places.clone()),
                    weights[Weight::OutputBias].part(entries.clone()),
                    targets.part(places),
                    learning.as_ref().map_or(0.0, |learning| learning.scale),
                );
                let Some(Learning { gradients, .. }) = &mut learning else { continue };
                let bias = gradients[Weight::OutputBias].part_mut(entries.clone());
                device.column_sums(bias, logits.all());
                let gradient = gradients[*table].part_mut(rows.clone());
                device.matmul(gradient, logits.all(), features.part(run.clone()), Left, Add);
                let table = weights[*table].part(rows.clone());
                device.matmul(features.part_mut(run), logits.all(), table, Neither, Replace);
            }

            let Some(Learning { gradients, top_gradient, .. }) = &mut learning else { continue };
            if let Some(projection) = *projection {
                let gradient = gradients[projection].all_mut();
                device.matmul(gradient, projected.all(), gathered.all(), Left, Add);
                let projection = weights[projection].all();
                device.matmul(gathered.all_mut(), projected.all(), projection, Neither, Replace);
            }
            device.scatter(top_gradient.all_mut(), gathered.all(), sources.part(work.clone()));
        }
    }

    /// The terms of the last prediction's log-probabilities, in no useful order.
    pub fn scores(&self) -> In<'_, D> {
        self.scores.all()
    }

    /// The last prediction's log-probability at each position.
    pub fn read_scores(&self, device: &mut D, positions: usize) -> Result<Vec<f32>> {
        let mut scores = vec![0.0; positions];
        if !self.positions.is_empty() {
            for (&position, term) in self.positions.iter().zip(device.read::<f32>(self.scores())?) {
                scores[position as usize] += term;
            }
        }
        Ok(scores)
    }

    /// The log-probability of every entry, for each row of `top`.
    pub fn distribution(
        &mut self,
        device: &mut D,
        weights: &Weights<D>,
        top: In<D>,
    ) -> &mut Owned<D> {
        let Self { softmaxes, projected, logits, distribution, .. } = self;
        let bias = &weights[Weight::OutputBias];
        device.shape(distribution, top.rows, bias.rows);
        for (index, softmax) in softmaxes.iter().enumerate() {
            let is_projected = softmax.project(device, weights, top, projected);
            softmax.logits(
                device,
                weights,
                if is_projected { projected.all() } else { top },
                logits,
            );
            let (bias, first) = (bias.part(softmax.entries.clone()), softmax.entries.start);
            let tail = index.checked_sub(1);
            device.log_softmax(distribution.all_mut(), logits.all(), bias, first, tail);
        }
        distribution
    }
}

impl Softmax {
    /// Brings hidden values to this cluster's width, unless they have it. Says whether it did.
    fn project<D: Device>(
        &self,
        device: &mut D,
        weights: &Weights<D>,
        hidden: In<D>,
        projected: &mut Owned<D>,
    ) -> bool {
        let Some(projection) = self.projection else { return false };
        let out = device.shape(projected, hidden.rows, weights[projection].rows);
        device.matmul(out, hidden, weights[projection].all(), Right, Replace);
        true
    }

    fn logits<D: Device>(
        &self,
        device: &mut D,
        weights: &Weights<D>,
        features: In<D>,
        logits: &mut Owned<D>,
    ) {
        let out = device.shape(logits, features.rows, self.entries.len());
        device.matmul(out, features, weights[self.table].part(self.rows.clone()), Right, Replace);
    }
}
