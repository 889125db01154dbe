//! Draws drafts in batches, and keeps those that are sound and new.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use storyloom_sdk::{
    Host, Result,
    network::{Draw, Network, Sampling},
};

use super::{
    brief::Brief,
    draft::{Candidate, Draft},
    flaws::Grade,
};
use crate::{context::Context, options::Decoding};

const MAX_ROWS: usize = 16;
/// A few more rows cost little, and save a second batch when some drafts are flawed.
const SPARE_ROWS: usize = 4;
/// After this many drafts in a row that add nothing, the model has no more to say.
const PATIENCE: usize = 48;
/// The most words between two halves of a sentence.
const BRIDGE: usize = 8;

pub struct Search<'a> {
    pub brief: &'a Brief<'a>,
    pub network: &'a Network,
    pub host: &'a dyn Host,
    sampling: Sampling,
    max_tokens: usize,
    random: ChaCha8Rng,
    pub found: Vec<Candidate<'a>>,
    texts: FxHashSet<String>,
    /// The first of the least bad drafts that were not sound.
    flawed: Option<Candidate<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(
        brief: &'a Brief<'a>,
        network: &'a Network,
        options: &Decoding,
        random: ChaCha8Rng,
        host: &'a dyn Host,
    ) -> Self {
        let Decoding { temperature, top_k, top_p, max_tokens, .. } = *options;
        // A longer sentence of free prose has mostly lost its way.
        let words = if brief.is_formulaic { 120 } else { 32 };
        let max_tokens = max_tokens.unwrap_or(words * brief.per_word);
        let sampling = Sampling { temperature, top_k, top_p };
        let (found, texts, flawed) = Default::default();
        Self { brief, network, host, sampling, max_tokens, random, found, texts, flawed }
    }

    /// Finds up to `count` more candidates that go on from a context.
    pub fn find(&mut self, context: &Context, count: usize) -> Result<()> {
        let goal = self.found.len().saturating_add(count);
        let mut wasted = 0;
        while self.found.len() < goal && wasted < PATIENCE {
            let rows =
                (goal - self.found.len()).saturating_mul(2).saturating_add(SPARE_ROWS + wasted);
            let mut drafts: Vec<_> =
                (0..rows.min(MAX_ROWS)).map(|_| self.draft(context, wasted)).collect();
            context.bookmark.restore(self.network, drafts.len(), self.host)?;
            // Drafts are taken in their rows' order, and not as they end, which would favour the short.
            let mut taken = 0;
            while taken < drafts.len() && self.found.len() < goal {
                if drafts[taken].is_over() {
                    wasted = if self.keep(drafts[taken].finish()) { 0 } else { wasted + 1 };
                    taken += 1;
                } else {
                    self.advance(&mut drafts)?;
                }
            }
        }
        Ok(())
    }

    /// The candidates. If there are none and the search `is_complete`, a flawed one will do.
    pub fn finish(mut self, is_complete: bool) -> Vec<Candidate<'a>> {
        if self.found.is_empty() && is_complete {
            self.found.extend(self.flawed);
        }
        self.found
    }

    fn draft(&mut self, context: &Context, wasted: usize) -> Draft<'a> {
        let mut room = self.max_tokens;
        if !self.brief.far(context.direction).is_finished {
            let longest = BRIDGE * self.brief.per_word;
            room = self.random.random_range(1..=longest.min(room));
        }
        let mut draft = Draft::new(self.brief, context, room, self.random.random::<u32>() as usize);
        // A cold draw that goes round in a loop would do so every time.
        draft.is_steered = wasted >= MAX_ROWS;
        draft
    }

    /// Draws a token for each draft that is not over. Those are the network's rows.
    fn advance(&mut self, drafts: &mut [Draft]) -> Result<()> {
        let Self { network, host, .. } = *self;
        host.go_on()?;
        let mut going: Vec<_> = drafts.iter_mut().filter(|draft| !draft.is_over()).collect();
        let inputs: Vec<_> = going.iter().map(|draft| draft.input).collect();
        let draws =
            going.iter().map(|it| Draw { chance: self.random.random(), forbidden: it.forbidden() });
        let drawn = network.sample(host, &inputs, self.sampling, draws.collect())?;
        going.iter_mut().zip(drawn).for_each(|(draft, (token, score))| draft.push(token, score));

        if (1..going.len()).contains(&going.iter().filter(|draft| draft.is_over()).count()) {
            let states = network.state(host)?;
            let rows = states.chunks(network.description().state()).zip(&going);
            let kept = rows.filter(|(_, draft)| !draft.is_over()).flat_map(|(row, _)| row);
            network.set_state(host, &kept.copied().collect::<Vec<_>>())?;
        }
        Ok(())
    }

    fn keep(&mut self, candidate: Candidate<'a>) -> bool {
        let is_kept = candidate.grade == Grade::Sound && self.texts.insert(candidate.text.clone());
        if is_kept {
            self.found.push(candidate);
        } else if self.flawed.as_ref().is_none_or(|it| candidate.grade > it.grade) {
            self.flawed = Some(candidate);
        }
        is_kept
    }
}
