//! A story's text, in stretches that each have one source.

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};

use super::SuggestionId;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Runs(pub Vec<Run>);

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub text: String,
    /// None for the writer's own text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<SuggestionId>,
}

impl Runs {
    pub fn text(&self) -> String {
        self.0.iter().map(|run| run.text.as_str()).collect()
    }

    /// These runs with others in place of a range, which counts UTF-16 units as a browser does.
    /// None if the text has no such range.
    pub fn splice(self, Range { start, end }: Range<usize>, inserted: Self) -> Option<Self> {
        let (head, rest) = self.split(start)?;
        let (_, tail) = rest.split(end.checked_sub(start)?)?;
        let mut runs = Vec::<Run>::new();
        for run in [head, inserted, tail].into_iter().flat_map(|part| part.0) {
            match runs.last_mut() {
                _ if run.text.is_empty() => {}
                Some(last) if last.suggestion == run.suggestion => last.text += &run.text,
                _ => runs.push(run),
            }
        }
        Some(Self(runs))
    }

    fn split(mut self, mut units: usize) -> Option<(Self, Self)> {
        for (index, run) in self.0.iter_mut().enumerate() {
            for (byte, character) in run.text.char_indices() {
                if units == 0 {
                    let rest = Run { text: run.text.split_off(byte), suggestion: run.suggestion };
                    let tail = [rest].into_iter().chain(self.0.split_off(index + 1)).collect();
                    return Some((self, Self(tail)));
                }
                units = units.checked_sub(character.len_utf16())?;
            }
        }
        (units == 0).then_some((self, Self::default()))
    }

    /// What there is of each suggestion: its runs, in the story's order.
    pub fn suggested(&self) -> HashMap<SuggestionId, String> {
        let mut texts = HashMap::<_, String>::new();
        for Run { text, suggestion } in &self.0 {
            suggestion.iter().for_each(|&id| texts.entry(id).or_default().push_str(text));
        }
        texts
    }
}

/// A browser's text box has only `\n`, and a line end that it changed would count as an edit.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
