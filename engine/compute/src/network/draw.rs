//! Draws each row's token from the distribution, on the device.

use storyloom_sdk::{
    Result,
    network::{Description, Draw, Sampling, Token},
};

use crate::device::{Device, Owned};

pub struct Drawer<D: Device> {
    /// Places in the distribution that must not be drawn.
    forbidden: Owned<D>,
    chances: Owned<D>,
    drawn: Owned<D>,
}

impl<D: Device> Drawer<D> {
    pub fn new(device: &mut D) -> Self {
        let [forbidden, chances, drawn] = [(); 3].map(|()| device.zeros(0, 1));
        Self { forbidden, chances, drawn }
    }

    pub fn prepare(&mut self, device: &mut D, description: &Description, draws: &[Draw]) {
        // The entries before the tokens stand for whole tails.
        let tails = description.cutoffs.len() as u32;
        let mut places = Vec::new();
        for (start, draw) in (0..).step_by(description.entries()).zip(draws) {
            let entries = (0..tails).chain(draw.forbidden.iter().map(|token| tails + token));
            places.extend(entries.map(|entry| start + entry));
        }
        device.upload(&mut self.forbidden, &places, 1);
        let chances: Vec<f32> = draws.iter().map(|draw| draw.chance).collect();
        device.upload(&mut self.chances, &chances, 1);
    }

    /// Each row's token and its score.
    pub fn draw(
        &mut self,
        device: &mut D,
        description: &Description,
        scores: &mut Owned<D>,
        Sampling { temperature, top_k, top_p }: Sampling,
    ) -> Result<Vec<(Token, f32)>> {
        if self.forbidden.rows > 0 {
            device.forbid(scores.all_mut(), self.forbidden.all());
        }
        let top_k = if top_k == 0 { scores.columns } else { top_k.min(scores.columns) };
        let sampling = Sampling { temperature: temperature.max(1e-6), top_k, top_p };
        let drawn = device.shape(&mut self.drawn, scores.rows, 2);
        device.sample(drawn, scores.all(), self.chances.all(), sampling);
        let tails = description.cutoffs.len() as u32;
        let pair = |[entry, score]: [u32; 2]| (entry.saturating_sub(tails), f32::from_bits(score));
        Ok(device.read(self.drawn.all())?.into_iter().map(pair).collect())
    }
}
