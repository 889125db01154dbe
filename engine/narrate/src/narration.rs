//! Prose, with a record of what each sentence tells.

use storyloom_story::Literal;

/// A story as it is told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Narration {
    /// In order.
    pub sentences: Vec<Sentence>,
}

/// One sentence, and what it tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    /// Its words.
    pub text: String,
    /// The number of its paragraph, from 0.
    pub paragraph: usize,
    /// The events, by their index in the plan. An imagined one is told only as someone's plan.
    pub steps: Vec<usize>,
    /// The facts that it states, and the intentions.
    pub facts: Vec<Literal>,
}

impl Narration {
    /// The paragraphs, with an empty line between them.
    pub fn text(&self) -> String {
        let paragraphs = self.sentences.chunk_by(|a, b| a.paragraph == b.paragraph);
        let join = |all: &[Sentence]| Vec::from_iter(all.iter().map(|it| &*it.text)).join(" ");
        Vec::from_iter(paragraphs.map(join)).join("\n\n")
    }
}
