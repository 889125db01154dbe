//! The four-point scale of goodness of answer.

use std::str::FromStr;

/// A rating, from 1 for a very bad answer to 4 for a very good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goodness(u8);

impl Goodness {
    /// From the worst to the best.
    pub const ALL: [Self; 4] = [Self(1), Self(2), Self(3), Self(4)];

    /// From 1 to 4.
    pub fn score(self) -> u8 {
        self.0
    }

    /// Such as `somewhat good`.
    pub fn words(self) -> &'static str {
        ["very bad", "somewhat bad", "somewhat good", "very good"][usize::from(self.0 - 1)]
    }

    /// Whether this is its number, its words, or both: `3`, `3.0`, `Somewhat good answer (3)`.
    fn is_written(self, text: &str) -> bool {
        let score = self.0.to_string();
        if let Ok(number) = text.replace(',', ".").parse::<f64>() {
            return number == f64::from(self.0);
        }
        let words = text.split(|it: char| !it.is_alphanumeric());
        words.filter(|it| !["", "answer", &score].contains(it)).eq(self.words().split(' '))
    }
}

impl FromStr for Goodness {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        Self::ALL.into_iter().find(|it| it.is_written(&lower)).ok_or_else(|| {
            let shown = &text[..text.floor_char_boundary(60)];
            let words = Self::ALL.map(Self::words).join(", ");
            format!("`{shown}` is no rating; write 1, 2, 3 or 4, or {words}")
        })
    }
}
