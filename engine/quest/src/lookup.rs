//! Finds the question that someone has typed.

use std::{cmp::Reverse, collections::HashSet};

use crate::{Category, Quest, Question, Selection};

/// Far above any question that is printed.
const MOST_TYPED_BYTES: usize = 2000;
/// How many questions a miss offers.
const OFFERED: usize = 3;
/// Leaving one of these out asks something else.
const DENIALS: [&str; 4] = ["not", "no", "never", "t"];

/// Why typed words gave no question. Each lists some that could be asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// They fit all of these.
    Ambiguous(Vec<Question>),
    /// They fit none, and these are the nearest.
    Unknown(Vec<Question>),
}

impl Quest {
    /// The one question that has the typed words in their order. Letter case, marks and articles
    /// do not count, other words may be left out, and a slip of one letter is forgiven.
    pub fn find(&self, typed: &str) -> Result<Question, Miss> {
        let all = Category::ALL.into_iter().flat_map(|it| self.questions(it, Selection::All));
        let mut all = Vec::from_iter(all.map(|question| (words(&question.text), question)));
        let known = HashSet::<_>::from_iter(all.iter().flat_map(|it| it.0.iter().cloned()));
        let typed = words(&typed[..typed.floor_char_boundary(MOST_TYPED_BYTES)]);
        // A word that the story has is no slip, though it be one letter from another.
        let is = |typed: &String, word: &String| {
            typed == word
                || (typed.len() > 4
                    && typed.len().abs_diff(word.len()) < 4
                    && !known.contains(typed)
                    && strsim::osa_distance(typed, word) == 1)
        };
        let fits = |words: &[String]| {
            let mut rest = typed.iter().peekable();
            let may_go = |word: &String| {
                rest.next_if(|it| is(it, word)).is_some() || !DENIALS.contains(&word.as_str())
            };
            words.iter().all(may_go) && rest.peek().is_none()
        };
        let mut fitting = Vec::from_iter(all.iter().filter(|it| fits(&it.0)));
        // Best is a question with no word left out, and then one that begins as the typed one does.
        let rank = |words: &[String]| {
            let alike = typed.iter().zip(words).take_while(|(typed, word)| is(typed, word));
            (words.len() == typed.len(), alike.count())
        };
        let best = fitting.iter().map(|it| rank(&it.0)).max();
        fitting.retain(|it| Some(rank(&it.0)) == best);
        match &fitting[..] {
            [(_, question)] => Ok(question.clone()),
            [] => {
                all.sort_by_cached_key(|(words, _)| {
                    let shared = typed.iter().filter(|it| words.iter().any(|word| is(it, word)));
                    (Reverse(shared.count()), words.len())
                });
                Err(Miss::Unknown(all.into_iter().take(OFFERED).map(|it| it.1).collect()))
            }
            several => Err(Miss::Ambiguous(several.iter().map(|it| it.1.clone()).collect())),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase);
    // A story that is told in the present is asked about in the present.
    let in_past = |word: String| match &*word {
        "do" | "does" => "did".to_owned(),
        "is" => "was".to_owned(),
        "are" => "were".to_owned(),
        _ => word,
    };
    words.filter(|word| !["", "a", "an", "the"].contains(&word.as_str())).map(in_past).collect()
}
