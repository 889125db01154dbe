//! The place in a story that a sentence is wanted for, and as much around it as a model is shown.

use storyloom_text::{ends_sentence, sentences};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub after: &'a str,
    pub before: &'a str,
}

impl<'a> Place<'a> {
    /// Keeps the `most` characters nearest to the place. The later text gets a quarter of them, or
    /// what the earlier leaves.
    pub fn new(after: &'a str, before: &'a str, most: usize) -> Self {
        let (after, before) = (after.trim_start(), before.trim());
        let before = head(before, (most - after.chars().take(most).count()).max(most / 4));
        Self { after: tail(after, most - before.chars().count()), before }
    }

    /// The sentence that the earlier text stops in the middle of.
    pub fn unfinished(self) -> Option<String> {
        sentences(self.after).pop().filter(|_| !ends_sentence(self.after))
    }

    /// Whether a story could be over here.
    pub fn may_end(self) -> bool {
        self.before.is_empty() && !self.after.is_empty() && ends_sentence(self.after)
    }
}

/// The first characters of a text, up to a word's end if there is one.
fn head(text: &str, most: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(most) else { return text };
    text[..end].rsplit_once(char::is_whitespace).map_or(&text[..end], |(whole, _)| whole)
}

/// The last characters of a text, from a sentence's start if there is one in their first half.
fn tail(text: &str, most: usize) -> &str {
    let Some((at, cut)) = text.char_indices().nth_back(most) else { return text };
    let kept = &text[at + cut.len_utf8()..];
    let mut spaces =
        kept.match_indices(char::is_whitespace).map(|it| it.0).filter(|&at| at < kept.len() / 2);
    let start = spaces.clone().find(|&at| at > 0 && ends_sentence(&kept[..at]));
    kept[start.or_else(|| spaces.next()).unwrap_or(0)..].trim_start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_nearest_to_the_place_is_kept_in_whole_words() {
        let (after, before) = ("Long ago it rained. Zoë woke. She ran", "It was late at night.");
        let kept = |most| {
            let Place { after, before } = Place::new(after, before, most);
            (after, before)
        };
        assert_eq!(kept(100), (after, before));
        assert_eq!(kept(32), ("Zoë woke. She ran", "It was"));
        assert_eq!(Place::new("雨が降った", "", 3).after, "降った");
    }
}
