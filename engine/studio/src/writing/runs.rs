//! A story's text, in stretches that each have one source.

use std::collections::HashMap;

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
