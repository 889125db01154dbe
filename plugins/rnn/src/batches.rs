//! Stories as rows of tokens, cut into the windows of truncated back-propagation.

use storyloom_sdk::network::{PADDING, Token};

use crate::vocabulary::STORY;

/// Stories end to end, folded into rows. Each batch takes up each row where the last left off.
pub struct Batches {
    /// With [`STORY`] before and after each story.
    text: Vec<Token>,
    pub rows: usize,
    window: usize,
}

pub struct Batch {
    pub inputs: Vec<Token>,
    pub targets: Vec<Token>,
    /// How many of the targets are not padding.
    pub tokens: usize,
}

impl Batches {
    pub fn new<'a>(
        stories: impl IntoIterator<Item = &'a Vec<Token>>,
        rows: usize,
        window: usize,
    ) -> Self {
        let mut text = vec![STORY];
        for story in stories {
            text.extend(story);
            text.push(STORY);
        }
        // A row that is shorter than a window would lose its context for nothing.
        Self { rows: rows.min(text.len() / window).max(1), text, window }
    }

    pub fn text_mut(&mut self) -> &mut [Token] {
        &mut self.text
    }

    /// How many tokens are predicted.
    pub fn tokens(&self) -> usize {
        self.text.len() - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Batch> {
        let length = self.tokens().div_ceil(self.rows);
        (0..length).step_by(self.window).map(move |start| {
            let times = start..length.min(start + self.window);
            let places = times.flat_map(|time| (0..self.rows).map(move |row| row * length + time));
            let pair = |place| match self.text.get(place + 1) {
                Some(&target) => (self.text[place], target),
                None => (STORY, PADDING),
            };
            let (inputs, targets): (_, Vec<_>) = places.map(pair).unzip();
            let tokens = targets.iter().filter(|&&target| target != PADDING).count();
            Batch { inputs, targets, tokens }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_token_is_predicted_once_from_the_one_before_it_in_its_row() {
        let batches = Batches::new(&[vec![5, 6, 7], vec![8, 9]], 2, 3);
        let found: Vec<_> =
            batches.iter().map(|batch| (batch.inputs, batch.targets, batch.tokens)).collect();
        let first = (vec![STORY, STORY, 5, 8, 6, 9], vec![5, 8, 6, 9, 7, STORY], 6);
        assert_eq!(found, [first, (vec![7, STORY], vec![STORY, PADDING], 1)]);
    }
}
