//! The continuous cache: tokens of the text so far, each with the hidden values that preceded it.

use std::ops::Range;

use storyloom_sdk::{
    Result,
    network::{self, Description, PADDING, START, Token},
};

use crate::device::{Device, In, Matches, Out, Owned, Store::Replace, Transpose::Right};

/// With fewer tokens than this, a full share would be spent on too few of them.
const FILLED: usize = 100;

pub struct Cache<D: Device> {
    pub settings: network::Cache,
    /// Those of the last batch, after as many from before it as the size allows.
    tokens: Vec<Token>,
    /// A token's entry is this much greater than the token.
    tails: u32,
    // These two have a row for each of the tokens.
    entries: Owned<D>,
    keys: Owned<D>,
    next_keys: Owned<D>,
    products: Owned<D>,
    questions: Owned<D>,
    answers: Owned<D>,
}

impl<D: Device> Cache<D> {
    pub fn new(
        device: &mut D,
        description: &Description,
        settings: network::Cache,
        tokens: Vec<Token>,
        stored_keys: &[f32],
    ) -> Self {
        let [entries, mut keys, next_keys, products, questions, answers] =
            [(); 6].map(|()| device.zeros(0, 1));
        device.upload(&mut keys, stored_keys, description.hidden);
        let tails = description.cutoffs.len() as u32;
        let mut cache = Self {
            settings,
            tokens,
            tails,
            entries,
            keys,
            next_keys,
            products,
            questions,
            answers,
        };
        cache.upload_entries(device);
        cache
    }

    /// The tokens that still count, and their keys.
    pub fn contents(&self, device: &mut D) -> Result<(&[Token], Vec<f32>)> {
        let live = self.live();
        let keys =
            if live.is_empty() { Vec::new() } else { device.read(self.keys.part(self.live()))? };
        Ok((&self.tokens[live], keys))
    }

    /// Takes in a row of tokens, and the hidden values before each.
    pub fn remember(&mut self, device: &mut D, keys: In<D>, tokens: &[Token]) {
        let live = self.live();
        let (kept, all) = (live.len(), live.len() + tokens.len());
        device.shape(&mut self.next_keys, all, keys.columns);
        if kept > 0 {
            device.copy(self.next_keys.part_mut(0..kept), self.keys.part(live.clone()));
        }
        device.copy(self.next_keys.part_mut(kept..all), keys);
        std::mem::swap(&mut self.keys, &mut self.next_keys);
        self.tokens.drain(..live.start);
        self.tokens.extend(tokens);
        self.upload_entries(device);
    }

    /// Mixes its own predictions into the `scores` of the batch that it last remembered.
    pub fn rescore(
        &mut self,
        device: &mut D,
        hidden: In<D>,
        targets: &[Token],
        scores: &mut [f32],
    ) -> Result<()> {
        let spans: Vec<_> = self.spans().skip(self.tokens.len() - targets.len()).collect();
        let question = |(span, target): (&Range<usize>, &Token)| {
            [span.start as u32, span.end as u32, target.saturating_add(self.tails)]
        };
        let questions: Vec<_> = spans.iter().zip(targets).map(question).collect();
        device.upload(&mut self.questions, &questions, 3);

        let products = device.shape(&mut self.products, hidden.rows, self.keys.rows);
        device.matmul(products, hidden, self.keys.all(), Right, Replace);
        let (products, entries) = (self.products.all(), self.entries.all());
        let matches = Matches { products, entries, sharpness: self.settings.sharpness };
        let answers = device.shape(&mut self.answers, hidden.rows, 1);
        device.recall(answers, matches, self.questions.all());

        let recalled = device.read::<f32>(self.answers.all())?.into_iter().zip(spans);
        for ((score, &target), (recalled, span)) in scores.iter_mut().zip(targets).zip(recalled) {
            let share = self.share(&span);
            *score = match recalled * share {
                _ if target == PADDING => 0.0,
                0.0 => (1.0 - share).ln() + *score,
                cached => ((1.0 - share) * score.exp() + cached).ln(),
            };
        }
        Ok(())
    }

    /// Adds its own predictions to a distribution. Returns what the probabilities then sum to.
    pub fn favour(&mut self, device: &mut D, hidden: In<D>, scores: Out<D>) -> f32 {
        let live = self.live();
        let share = self.share(&live);
        if share > 0.0 {
            let products = device.shape(&mut self.products, hidden.rows, live.len());
            device.matmul(products, hidden, self.keys.part(live.clone()), Right, Replace);
            let (products, entries) = (self.products.all(), self.entries.part(live));
            let matches = Matches { products, entries, sharpness: self.settings.sharpness };
            device.favour(scores, matches, share / (1.0 - share));
        }
        1.0 / (1.0 - share)
    }

    fn upload_entries(&mut self, device: &mut D) {
        let entries: Vec<_> = self.tokens.iter().map(|token| token + self.tails).collect();
        device.upload(&mut self.entries, &entries, 1);
    }

    /// The tokens that count once each token has been read.
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (1usize..).zip(&self.tokens).scan(0, |text_start, (end, &token)| {
            if token == START {
                *text_start = end;
            }
            Some(end.saturating_sub(self.settings.size).max(*text_start)..end)
        })
    }

    fn live(&self) -> Range<usize> {
        self.spans().last().unwrap_or_default()
    }

    fn share(&self, span: &Range<usize>) -> f32 {
        self.settings.share * span.len().min(FILLED) as f32 / FILLED as f32
    }
}
